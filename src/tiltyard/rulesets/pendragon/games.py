"""The games of skill: archery, falconry and performance."""

from collections.abc import Mapping
from typing import NamedTuple

from tiltyard.dice import Dice
from tiltyard.engine import Choices, Contest, Position, Verdict
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    PASSING,
    SUCCESS,
    Grade,
    Opposed,
    check_roll,
    grade_of,
    oppose,
)
from tiltyard.rulesets.pendragon.duel import SIDES, one_more
from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.knight import BIRD, Knight
from tiltyard.rulesets.pendragon.positions import read_position
from tiltyard.text import plural


class Score(NamedTuple):
    won: tuple[int, int] = (0, 0)


class GameOfSkill(Contest[Knight, House, Score]):
    """Rounds of opposed checks until one side has won enough. A fumble loses at any score."""

    skill: str
    goal: int
    unit = "round"
    ending: str

    @property
    def voice(self) -> str:
        """Which wording its events get."""
        return self.skill

    def start(self) -> Score:
        return Score()

    def terms(self) -> tuple[str, ...]:
        return (self.skill, f"first to {plural(self.goal, self.unit)}")

    def opening(self, dice: Dice) -> Score:
        dice.tell(events.TermsCried(self.terms()))
        return self.start()

    def heading(self, position: Position) -> str:
        return f"Round {position.passes + 1}"

    def step(self, state: Score, choices: Choices, dice: Dice) -> Score | Verdict:
        checks = dice.part(self.round)
        fumblers = [side for side in SIDES if checks.grades[side] is FUMBLE]
        for side in fumblers:
            dice.tell(events.Fumbled(self.voice, self.names[side]))
        if len(fumblers) == 1:
            return self.after_fumble(state, 1 - fumblers[0])
        if fumblers:
            dice.tell(events.Missed("fumbles", *self.names))
            return state
        return self.after_round(state, checks, dice)

    def round(self, dice: Dice) -> Opposed:
        a, b = (check_roll(one.name, self.skill, one.numbers[self.skill]) for one in self.sheets)
        return oppose(dice, a, b, bare=True)

    def after_fumble(self, state: Score, winner: int) -> Score | Verdict:
        return Verdict(winner, "fumble")

    def after_round(self, state: Score, checks: Opposed, dice: Dice) -> Score | Verdict:
        side = checks.winner
        if side is None:
            dice.tell(events.Missed(self.voice + " tie" * checks.tied, *self.names))
            return state
        how = self.voice + " critical" * (checks.grades[side] is CRITICAL)
        dice.tell(events.RoundWon(how, self.names[side], self.names[1 - side]))
        return self.award(state, side)

    def award(self, state: Score, side: int) -> Score | Verdict:
        after = Score(one_more(state.won, side))
        return Verdict(side, self.ending, after) if after.won[side] == self.goal else after

    def score(self, state: Score, side: int, count: int) -> str:
        return plural(state.won[side], self.unit)

    def place(self, facts: Mapping[str, str]) -> Position:
        """From score=2-1."""
        (score,), _ = read_position(facts, {"score": self.goal}, self.counters)
        return Position(Score(score), score)


class Archery(GameOfSkill):
    title, skill, ending = "Archery", "Bow", "shooting"

    def __init__(self, first: Knight, second: Knight, house: House) -> None:
        super().__init__(first, second, house)
        self.goal = house.archery_to_win


class ArcheryByHits(Archery):
    """Every success scores."""

    unit = "hit"

    def after_round(self, state: Score, checks: Opposed, dice: Dice) -> Score | Verdict:
        hitters = [side for side in SIDES if checks.grades[side] in PASSING]
        won = state.won
        for side in hitters:
            won = one_more(won, side)
            dice.count(side, 1)  # for the score, as level scores past the goal are all one state
        if len(hitters) == 1:
            dice.tell(events.RoundWon("hit", self.names[hitters[0]], self.names[1 - hitters[0]]))
        else:
            dice.tell(events.Missed("hits" if hitters else self.voice, *self.names))
        if max(won) < self.goal:
            return Score(won)
        if won[0] == won[1]:
            return Score((self.goal, self.goal))
        return Verdict(int(won[1] > won[0]), self.ending)

    def score(self, state: Score, side: int, count: int) -> str:
        return plural(count, self.unit)


class Falconry(GameOfSkill):
    title, skill, ending = "Falconry", "Falconry", "the better catch"

    def __init__(self, first: Knight, second: Knight, house: House) -> None:
        super().__init__(first, second, house)
        self.goal = house.falconry_to_win

    def terms(self) -> tuple[str, ...]:
        form = "the long form" if self.house.long_falconry else self.skill
        return form, "the better catch wins" if self.goal == 1 else super().terms()[1]


class LongFalconry(Falconry):
    voice = "hunt"

    def round(self, dice: Dice) -> Opposed:
        first, second = (dice.part(self._hunt, side) for side in SIDES)
        rank = (FUMBLE, FAILURE, SUCCESS, CRITICAL).index
        winner = None if first is second else int(rank(second) > rank(first))
        return Opposed(winner, (first, second))

    def _hunt(self, dice: Dice, side: int) -> Grade:
        """The catch as a grade: a critical for fine prey, a success for common."""
        knight, house = self.sheets[side], self.house
        name, numbers = knight.name, knight.numbers
        flushed = grade_of(dice, check_roll(name, "Hunting", numbers["Hunting"]))
        if flushed not in PASSING:
            dice.tell(events.Hawked("no prey", name, ""))
            return FAILURE
        fine = flushed is CRITICAL
        prey, avoidance = ("heron", house.fine_prey) if fine else ("rabbit", house.common_prey)
        dice.tell(events.Hawked("fine prey" if fine else "common prey", name, prey))
        loosed = grade_of(dice, check_roll(name, "Falconry", numbers["Falconry"]))
        if loosed is FAILURE:
            dice.tell(events.Hawked("balked", name, prey))
        if loosed not in PASSING:
            return loosed
        bird = check_roll(name, BIRD, numbers.get(BIRD, house.bird))
        taken = dice.part(oppose, bird, check_roll("", "Avoidance", avoidance), True).winner == 0
        dice.tell(events.Hawked("taken" if taken else "escaped", name, prey))
        return flushed if taken else FAILURE


class Performance(GameOfSkill):
    title, unit, ending = "Performance", "piece", "the judges' favour"

    def __init__(self, first: Knight, second: Knight, house: House) -> None:
        super().__init__(first, second, house)
        self.skill, self.goal = house.performance_skill, house.pieces // 2 + 1

    def terms(self) -> tuple[str, ...]:
        house = self.house
        pieces = f"the best of {house.pieces} pieces" if house.pieces > 1 else "one piece"
        return (self.skill, pieces, *([f'on the theme "{house.theme}"'] if house.theme else []))

    def heading(self, position: Position) -> str:
        return f"Piece {sum(position.state.won) + 1}" if self.house.pieces > 1 else ""

    def after_fumble(self, state: Score, winner: int) -> Score | Verdict:
        """Each piece is its own contest, so a fumble loses only that."""
        result = self.award(state, winner)
        return result._replace(how="fumble") if isinstance(result, Verdict) else result
