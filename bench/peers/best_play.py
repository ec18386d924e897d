"""Best play in Spearfall: whole fights, and a small one beside OpenSpiel's value iteration.

The small fight is to one point, with no teammates, the approach Perception and two stances.
Its model for OpenSpiel is written apart from the rule set, so equal answers check both.
"""

import time
from collections import Counter
from functools import cache
from itertools import product
from statistics import fmean

import pyspiel
from open_spiel.python.algorithms.value_iteration import value_iteration

import tiltyard
from tiltyard.api.odds import Odds
from tiltyard.rulesets.spearfall.fight import Fight

STANCES = ("Aggressive", "Counter")
FAILED, MADE, NATURAL = range(3)
FACES = range(1, 21)
CHANCE, BOTH = pyspiel.PlayerId.CHANCE, pyspiel.PlayerId.SIMULTANEOUS

KIND = pyspiel.GameType(
    short_name="small_spearfall",
    long_name="A small Spearfall fight",
    dynamics=pyspiel.GameType.Dynamics.SIMULTANEOUS,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
LIMITS = pyspiel.GameInfo(
    num_distinct_actions=2,
    max_chance_outcomes=22,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=10_000,
)


def shares(outcomes):
    tally = Counter(outcomes)
    return [(outcome, count / tally.total()) for outcome, count in tally.items()]


def rules_for(fighters):
    """The mover and the moves at a position: (phase, side, approaches, stances, total)."""
    stances = [fighters[0].house.stances[name] for name in STANCES]

    def approach(side):
        skill = fighters[side].skill("Perception")
        return [NATURAL if die == 20 else int(die + skill >= 13) for die in FACES]

    @cache
    def moves(position):
        phase, side, made, taken, total = position

        def to(phase, side=0, total=0):
            return phase, side, made, taken, total

        def bonus(side):
            return fighters[side].attack + 2 * bool(made[side]) + stances[taken[side]].hit

        def initiative(side):
            dice = map(max, product(FACES, FACES)) if made[side] == NATURAL else FACES
            edge = fighters[side].initiative + stances[taken[side]].initiative
            return shares(die + edge for die in dice)

        foe = 1 - side
        if phase == "approach":
            rolls = product(approach(0), approach(1))
            return CHANCE, shares(("stance", 0, both, (), 0) for both in rolls)
        if phase == "stance":
            return BOTH, [("initiative", 0, made, both, 0) for both in product((0, 1), repeat=2)]
        if phase == "initiative":
            rolls = product(initiative(0), initiative(1))
            first = sum(p * q * ((a > b) + (a == b) / 2) for (a, p), (b, q) in rolls)
            return CHANCE, [(to("attack", 0), first), (to("attack", 1), 1 - first)]
        if phase == "attack":
            ac = fighters[foe].ac + 2 * bool(made[foe]) + stances[taken[foe]].ac
            totals = [die + bonus(side) for die in range(2, 20)]
            ends = [to("hit", foe, one) if one >= ac else to("miss", foe) for one in totals]
            return CHANCE, shares([to("miss", foe), *ends, won(side)])
        if phase == "miss":
            return side, [to("attack", side), to("initiative")]
        if phase == "hit":
            return side, [to("dodge", side, total), to("parry", side, total)]
        dodge = fighters[side].skill("Perception"), START
        skill, saved = dodge if phase == "dodge" else (bonus(side) + 2, to("initiative"))
        return CHANCE, shares(saved if die + skill > total else won(foe) for die in FACES)

    return moves


def won(side):
    return "over", side, (), (), 0


START = ("approach", 0, (), (), 0)


class SmallFight(pyspiel.Game):
    def __init__(self, fighters):
        super().__init__(KIND, LIMITS, {})
        self.moves = rules_for(fighters)

    def new_initial_state(self):
        return Standing(self)


class Standing(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.position = START

    def moves(self):
        return self.get_game().moves(self.position)

    def is_terminal(self):
        return self.position[0] == "over"

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.moves()[0]

    def _legal_actions(self, player):
        return [0, 1]

    def chance_outcomes(self):
        return [(at, chance) for at, (_, chance) in enumerate(self.moves()[1])]

    def _apply_action(self, action):
        mover, moves = self.moves()
        self.position = moves[action][0] if mover == CHANCE else moves[action]

    def _apply_actions(self, actions):
        self.position = self.moves()[1][2 * actions[0] + actions[1]]

    def returns(self):
        first = (1.0 - 2 * self.position[1]) * self.is_terminal()
        return [first, -first]

    def __str__(self):
        return str(self.position)


def open_spiel(first, second):
    game = SmallFight((first, second))
    values = value_iteration(game, -1, 1e-8, cyclic_game=True)
    return (1 + sum(values[str(to)] * chance for to, chance in game.moves(START)[1])) / 2


def ours(first, second):
    house = first.house
    small = {
        "points_to_win": 1,
        "approaches": {"Perception": house.approaches["Perception"]},
        "stances": {name: house.stances[name] for name in STANCES},
        "crowd_skill": "Perception",
        "dodge_skills": ("Perception",),
    }
    fight = Fight(first.public(), second.public(), house.model_copy(update=small))
    return Odds(fight.freed(0, 1)).win


def whole_fights(pairs):
    """The mean and the longest CPU time for a standard fight in which both sides play best."""
    times = []
    for pair in pairs:
        began = time.process_time()
        tiltyard.odds(*(one.with_orders({"Tactics": "best"}) for one in pair))
        times.append(time.process_time() - began)
    return fmean(times), max(times)
