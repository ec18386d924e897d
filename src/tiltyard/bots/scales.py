"""The scales on which Kingdom's bots weigh a joust: a table of exact chances, filled as needed.

A kit is all of a knight that the scales see: what they add to each margin of a blow, and whether
they have a spare lance, which counts as a twin of the one in hand. Maidens are left out, and the
table has only every few margins of aim. That keeps it so small that a forecast soon knows it all.
"""

from functools import lru_cache
from itertools import product
from math import ceil, exp, isnan, log
from typing import Any

import numpy as np
from numba import njit

from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Shape, Tilt, lists
from tiltyard.rulesets.kingdom.plan import plan_of
from tiltyard.solver.clash_kernel import solve_pair
from tiltyard.solver.clash_tables import blow_table, shape_of
from tiltyard.solver.matrix import Floats, Ints

AIM, STRAIN, FORCE = range(MARGINS := 3)  # a kit has each as the striker, and then as the target
SPARE = 2 * MARGINS
KIT = SPARE + 1

AIMS = 6  # the margins of aim in the table
MOST_SWING = 4  # of a margin, by both stances; house rules past that would swell the table
HEDGE = 0.05  # keeps the odds of a sure joust finite

# The table's log odds, by [each side's (spare, strain, force), each side's aim]; each margin's
# lowest value, its number of steps and their size; and what the solver needs.
Scales = tuple[Floats, Ints, Any]


@lru_cache(maxsize=4)
def scales_for(house: House) -> Scales:
    rules, plans = lists(house), np.array([plan_of(house, None, None, None)] * 2, np.int64)
    table = blow_table(rules)
    swings = table.stances[:, None, :MARGINS] + table.stances[:, MARGINS:]
    swings = swings.clip(-MOST_SWING, MOST_SWING)
    lows, highs = table.spans[:, 0] - swings.max((0, 1)), table.spans[:, 1] - swings.min((0, 1))
    steps = highs - lows + 1
    axes = np.column_stack((lows, steps, (ceil((steps[AIM] - 1) / (AIMS - 1)), 1, 1)))
    games = [shape_of(rules, Shape(x, None), Tilt()).games for x in product((1, 2), (1, 2))]
    starts = np.cumsum([(0, 0, 0, 0), *(list(map(len, one)) for one in games)], axis=0)
    joined = tuple(map(np.concatenate, zip(*games, strict=True)))
    size = 2 * steps[STRAIN] * steps[FORCE]
    odds = np.full((size, size, AIMS, AIMS), np.nan, np.float32)
    return odds, axes, (plans, table[1:4], joined, starts)


@njit(cache=True, error_model="numpy")
def chances(scales: Scales, kits: Ints, rivals: Ints) -> Floats:
    """Each kit's mean chance against the rivals, when both play best."""
    odds, axes, _ = scales
    wins = np.zeros(len(kits))
    for at in range(len(kits)):
        for rival in range(len(rivals)):
            ours, low, past = _blow(axes, kits, at, rivals, rival)
            theirs, left, beyond = _blow(axes, rivals, rival, kits, at)
            mean = 0.0
            for row in (low, low + 1):
                for column in (left, left + 1):
                    share = (past if row > low else 1 - past) * (
                        beyond if column > left else 1 - beyond
                    )
                    if share:
                        if isnan(odds[ours, theirs, row, column]):
                            _fill(scales, (ours, row), (theirs, column))
                        mean += share * odds[ours, theirs, row, column]
            wins[at] += ((1 + 2 * HEDGE) / (1 + exp(-mean)) - HEDGE) / len(rivals)
    return wins


@njit(cache=True, error_model="numpy", inline="always")
def _blow(axes: Ints, strikers: Ints, at: int, targets: Ints, on: int) -> tuple[int, int, float]:
    """Its place in the table, the aim there just below its own, and how far it is to the next."""

    def level(margin: int) -> int:
        amount = strikers[at, margin] + targets[on, MARGINS + margin]
        return min(max(amount - axes[margin, 0], 0), axes[margin, 1] - 1)

    aim, strain = level(AIM) / axes[AIM, 2], level(STRAIN)
    spare = strikers[at, SPARE] * (strain > 0)  # no use behind a lance that nothing strains
    place = (spare * axes[STRAIN, 1] + strain) * axes[FORCE, 1] + level(FORCE)
    return place, int(aim), aim - int(aim)


@njit(cache=True)
def _fill(scales: Scales, one: tuple[int, int], other: tuple[int, int]) -> None:
    odds, axes, (plans, blows, (rows, terms, lots, payoffs), starts) = scales
    (ours, row), (theirs, column) = sides = (one, other) if one <= other else (other, one)
    parts, lances = np.empty((2, 2 * MARGINS), np.int64), np.empty(2, np.int64)
    for side, (place, aim) in enumerate(sides):
        place, force = divmod(place, axes[FORCE, 1])
        spare, strain = divmod(place, axes[STRAIN, 1])
        lances[side] = 1 + spare
        for margin, level in enumerate((aim, strain, force)):
            at = side * MARGINS + margin
            parts[0, at] = parts[1, at] = axes[margin, 0] + level * axes[margin, 2]
    shape = 2 * lances[0] + lances[1] - 3
    a, b = starts[shape], starts[shape + 1]
    games = (rows[a[0] : b[0]], terms[a[1] : b[1]], lots[a[2] : b[2]], payoffs[a[3] : b[3]])
    nothing = np.zeros((lances[1], 2 * MARGINS), np.int64)
    win = solve_pair(parts[: lances[0]], nothing, plans, blows, games)[0]
    odds[ours, theirs, row, column] = log((win + HEDGE) / (1 - win + HEDGE))
    odds[theirs, ours, column, row] = -odds[ours, theirs, row, column]
