"""The scales on which Kingdom's bots weigh a joust: a table of exact chances, filled as needed.

A kit is all of a knight that the scales see: what they add to each margin of a blow, and whether
they have a spare lance, which counts as a twin of the one in hand. Maidens are left out, and the
table has only every few margins of aim. That keeps it so small that a forecast soon knows it all.
"""

from functools import lru_cache
from math import ceil, isnan, sqrt
from typing import Any

import numpy as np
from numba import njit
from numba.typed import List

from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Shape, Tilt, lists
from tiltyard.solver.clash_kernel import solve_pair
from tiltyard.solver.clash_tables import blow_table, shape_of
from tiltyard.solver.matrix import Floats, Ints

AIM, STRAIN, FORCE = range(MARGINS := 3)  # a kit has each as the striker, and then as the target
SPARE = 2 * MARGINS
KIT = SPARE + 1

AIMS = 6  # the margins of aim in the table
# A chance is kept as an edge, which runs nearly straight with aim. An endless edge would stand for
# a chance this far from a half.
REACH = 0.6
MOST_SWING = 4  # of a margin, by both stances; house rules past that would swell the table

# An entry for each pair of lance counts. All hold the same edges, NaN until solved, by [each side's
# (spare, strain, force), each side's aim], and the same axes: each margin's lowest value, number of
# values and stride. Then come the solver's own tables for those counts.
Scales = Any


@lru_cache(maxsize=4)
def scales_for(house: House) -> Scales:
    rules = lists(house)
    table, plans = blow_table(rules), np.array((rules.best, rules.best), np.int64)
    swings = table.stances[:, None, :MARGINS] + table.stances[:, MARGINS:]
    swings = swings.clip(-MOST_SWING, MOST_SWING)
    lows, highs = table.spans[:, 0] - swings.max((0, 1)), table.spans[:, 1] - swings.min((0, 1))
    steps = highs - lows + 1
    axes = np.column_stack((lows, steps, (ceil((steps[AIM] - 1) / (AIMS - 1)), 1, 1)))
    games = (shape_of(rules, Shape((a, b), None), Tilt()).games for a in (1, 2) for b in (1, 2))
    size = 2 * steps[STRAIN] * steps[FORCE]
    known = np.full((size, size, AIMS, AIMS), np.nan, np.float32)
    return _listed(tuple((known, axes, plans, table[1:4], one[:]) for one in games))


@njit(cache=True)
def _listed(shapes: tuple[Any, ...]) -> Scales:
    """Numba takes its own kind of list in at once, but a tuple array by array."""
    return List(shapes)


@njit(cache=True, error_model="numpy")
def chances(scales: Scales, kits: Ints, rivals: Ints) -> Floats:
    """Each kit's mean chance against the rivals, when both play best."""
    known, axes = scales[0][:2]
    wins, edges = np.zeros(len(kits)), np.empty(len(kits))
    for rival in range(len(rivals)):
        for _attempt in range(2):
            for at in range(len(kits)):
                ours, row, past = _blow(axes, kits, at, rivals, rival)
                theirs, column, beyond = _blow(axes, rivals, rival, kits, at)
                near, far = known[ours, theirs, row, column], known[ours, theirs, row + 1, column]
                near += beyond * (known[ours, theirs, row, column + 1] - near)
                far += beyond * (known[ours, theirs, row + 1, column + 1] - far)
                edges[at] = near + past * (far - near)
            if not isnan(edges.sum()):
                break
            for at in range(len(kits)):
                ours, row, _ = _blow(axes, kits, at, rivals, rival)
                theirs, column, _ = _blow(axes, rivals, rival, kits, at)
                for corner in range(4 if isnan(edges[at]) else 0):
                    _fill(scales, (ours, row + corner // 2), (theirs, column + corner % 2))
        for at in range(len(kits)):
            wins[at] += (0.5 + edges[at] * REACH / sqrt(1 + edges[at] ** 2)) / len(rivals)
    return wins


@njit(cache=True, error_model="numpy", inline="always")
def _blow(axes: Ints, strikers: Ints, at: int, targets: Ints, on: int) -> tuple[int, int, float]:
    """Its place in the table, the aim there just below its own, and how far it is to the next."""

    def level(margin: int) -> int:
        amount = strikers[at, margin] + targets[on, MARGINS + margin]
        return int(max(min(amount - axes[margin, 0], axes[margin, 1] - 1), 0))

    aim, strain = level(AIM) / axes[AIM, 2], level(STRAIN)
    spare = strikers[at, SPARE] * (strain > 0)  # no use behind a lance that nothing strains
    place = (spare * axes[STRAIN, 1] + strain) * axes[FORCE, 1] + level(FORCE)
    below = max(min(int(aim), AIMS - 2), 0)
    return max(place, 0), below, aim - below


@njit(cache=True)
def _fill(scales: Scales, one: tuple[int, int], other: tuple[int, int]) -> None:
    """Always solved from the same end, so that no result depends on what was asked first."""
    known, axes = scales[0][:2]
    (ours, row), (theirs, column) = sides = (one, other) if one <= other else (other, one)
    if not isnan(known[ours, theirs, row, column]):
        return
    parts, lances = np.empty((2, 2 * MARGINS), np.int64), np.empty(2, np.int64)
    for side, (place, aim) in enumerate(sides):
        place, force = divmod(place, axes[FORCE, 1])
        spare, strain = divmod(place, axes[STRAIN, 1])
        lances[side] = 1 + spare
        for margin, level in enumerate((aim, strain, force)):
            at = side * MARGINS + margin
            parts[0, at] = parts[1, at] = axes[margin, 0] + level * axes[margin, 2]
    plans, blows, games = scales[2 * lances[0] + lances[1] - 3][2:]
    nothing = np.zeros((lances[1], 2 * MARGINS), np.int64)
    win = solve_pair(parts[: lances[0]], nothing, plans, blows, games)[0]
    edge = (win - 0.5) / sqrt(REACH**2 - (win - 0.5) ** 2)
    known[theirs, ours, column, row], known[ours, theirs, row, column] = -edge, edge
