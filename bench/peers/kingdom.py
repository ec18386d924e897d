"""The standard Kingdom joust for OpenSpiel and for Icepool. Strikes are kept from pair to pair."""

from functools import cache
from itertools import product

import numpy as np
import pyspiel
from open_spiel.python.algorithms import lp_solver

WON, LOST, COIN = (9, 1, 0, 0), (9, -1, 0, 0), (9, 0, 0, 0)  # states are (bout, lead, broken x2)
BLOWS = [(0, 0, 0), *((2 - broke, broke, unseats) for broke in (0, 1) for unseats in (0, 1))]


def rider(knight, lance, stance):
    house, (wood, tip) = knight.house, knight.lances[lance]
    gear = [house.stances[stance], house.woods[wood], *([house.tips[tip]] if tip else [])]
    gear += [house.armours[knight.armour], house.steeds[knight.steed]]
    traits = ("balance", "build", "eye", "muscle", "protection", "endurance", "seat")
    return {x: getattr(knight, x, 0) + sum(getattr(item, x) for item in gear) for x in traits}


def margins(striker, target):
    return (
        striker["eye"] + target["build"] - target["balance"],
        striker["muscle"] + target["protection"] > striker["endurance"],
        striker["muscle"] - target["protection"] - 2 * target["build"] - target["seat"],
    )


@cache
def strike(aim, strained, force):
    """A die of (points, broke, unseats)."""
    import icepool  # here, so that a script that asks only OpenSpiel doesn't wait for it

    def blow(hit, tails, unseats):
        broke = int(strained and tails)
        return (2 - broke, broke, int(unseats)) if hit else (0, 0, 0)

    dice = (icepool.d10 + aim > icepool.d6, icepool.coin(1, 2), icepool.d6 + force > 0)
    return icepool.map(blow, *dice).simplify()


@cache
def strike_chances(aim, strained, force):
    """Of each of the BLOWS."""
    hit = sum(mine + aim > theirs for mine in range(1, 11) for theirs in range(1, 7)) / 60
    breaks, fall = strained / 2, sum(die + force > 0 for die in range(1, 7)) / 6
    return [1 - hit, *(hit * x * y for x in (1 - breaks, breaks) for y in (1 - fall, fall))]


def after(state, given, taken, lances):
    bout, lead = state[0] + 1, state[1] + given[0] - taken[0]
    broken = (state[2] + given[1], state[3] + taken[1])
    if given[2] != taken[2]:
        return WON if given[2] else LOST
    if given[2]:
        lead = lead or taken[1] - given[1]
    elif bout < 5 and broken[0] < lances[0] and broken[1] < lances[1]:
        return (bout, lead, *broken)
    return WON if lead > 0 else LOST if lead < 0 else COIN


def best_play(first, second):
    """Memoised recursion. OpenSpiel is called only for games that have no saddle point."""
    lances, stances = (len(first.lances), len(second.lances)), list(first.house.stances)

    @cache
    def blows(ours, theirs):
        sides = (
            [rider(first, ours, x) for x in stances],
            [rider(second, theirs, x) for x in stances],
        )
        cells = [
            (strike_chances(*margins(a, b)), strike_chances(*margins(b, a)))
            for a, b in product(*sides)
        ]
        return np.einsum("cx,cy->cxy", *np.array(cells).swapaxes(0, 1)).reshape(4, 4, -1)

    @cache
    def value(state):
        if state[0] == 9:
            return (state[1] + 1) / 2
        values = [value(after(state, *pair, lances)) for pair in product(BLOWS, repeat=2)]
        wins = blows(*state[2:]) @ values
        if wins.max(axis=0).min() - (floor := wins.min(axis=1).max()) < 1e-12:
            return floor
        return lp_solver.solve_zero_sum_matrix_game(pyspiel.create_matrix_game(wins, -wins))[2]

    return value((0, 0, 0, 0))


def fixed_stances(first, second):
    import icepool

    lances = (len(first.lances), len(second.lances))
    plans = [knight.orders["Stances"].split(", ") for knight in (first, second)]

    @cache
    def blows(bout, ours, theirs):
        a, b = rider(first, ours, plans[0][bout]), rider(second, theirs, plans[1][bout])
        return strike(*margins(a, b)), strike(*margins(b, a))

    def bout(state):
        if state[0] == 9:
            return state
        dice = blows(state[0], *state[2:])
        return icepool.map(lambda a, b: after(state, a, b, lances), *dice, star=False)

    end = icepool.Die([(0, 0, 0, 0)]).map(bout, repeat=5, star=False)
    return float(end.probability(WON) + end.probability(COIN) / 2)
