"""The table of exact chances in a joust that Kingdom's bots go by, filled as needed.

A kit is all of a knight that the table sees: what they add to each margin of a blow, and whether
they have a spare lance, which counts as a twin of the one in hand. Maidens are left out, and the
table has only every few margins of aim. That keeps it so small that a forecast soon knows it all.
"""

import threading
from collections.abc import Callable
from functools import lru_cache
from math import ceil, sqrt
from typing import Any, TypeVar

import numpy as np

from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Shape, Tilt, lists
from tiltyard.solver.clash import Variants
from tiltyard.solver.clash_tables import blow_table, shape_of
from tiltyard.solver.compiling import compiled
from tiltyard.solver.matrix import Floats, Ints

R = TypeVar("R")

AIM, STRAIN, FORCE = range(MARGINS := 3)  # a kit has each as the striker, and then as the target
SPARE = 2 * MARGINS
KIT = SPARE + 1

AIMS = 6  # the margins of aim in the table
MOST_SWING = 4  # of a margin, by both stances; house rules past that would swell the table
# A chance is kept as an edge, which runs nearly straight with aim. An endless edge would stand for
# a chance this far from a half.
REACH = 0.6
UNKNOWN, WANTED, SOLVED = range(3)

Table = tuple[Floats, Any, Ints, Ints]  # as in ChanceTable: edges, states, axes and misses


class ChanceTable:
    """A blow's place in the table stands for its (spare, strain, force)."""

    def __init__(self, house: House) -> None:
        self.rules = lists(house)
        self.blows = blows = blow_table(self.rules)
        swings = blows.stances[:, None, :MARGINS] + blows.stances[:, MARGINS:]
        swings = swings.clip(-MOST_SWING, MOST_SWING)
        lows = blows.spans[:, 0] - swings.max((0, 1))
        counts = blows.spans[:, 1] - swings.min((0, 1)) - lows + 1
        strides = (ceil((counts[AIM] - 1) / (AIMS - 1)), 1, 1)
        self.axes = np.column_stack((lows, counts, strides))  # by margin
        self.places = (2, counts[STRAIN], counts[FORCE])
        size = 2 * counts[STRAIN] * counts[FORCE]
        self.edges = np.zeros((size, size, AIMS, AIMS), np.float32)  # by places, and then by aims
        self.states = np.full((size, size), UNKNOWN, np.int8)
        self.misses = np.zeros(1, np.int64)
        self.table = (self.edges, self.states, self.axes, self.misses)
        self.lock = threading.Lock()

    def run(self, work: Callable[..., R], *args: Any) -> R:
        """Run compiled work on the table, and again until it has missed no joust there.

        Solving them in the work itself would double the time that it takes to compile.
        """
        with self.lock:
            result = work(self.table, *args)
            while self.misses[0]:
                self._fill()
                result = work(self.table, *args)
        return result

    def _fill(self) -> None:
        """A joust is always solved from the same end, so no result depends on what came first."""
        wanted = np.sort(np.argwhere(self.states == WANTED))
        spares, strains, forces = np.unravel_index(wanted, self.places)
        levels = np.empty((len(wanted), AIMS, AIMS, 2, MARGINS), np.int64)
        levels[..., AIM] = np.moveaxis(np.indices((AIMS, AIMS)), 0, -1)
        levels[..., STRAIN], levels[..., FORCE] = strains[:, None, None], forces[:, None, None]
        margins = self.axes[:, 0] + levels * self.axes[:, 2]
        for ours, theirs in set(map(tuple, spares.tolist())):
            some = (spares == (ours, theirs)).all(axis=1)
            leads = self._solve(margins[some].reshape(-1, 2 * MARGINS), 1 + ours, 1 + theirs) - 0.5
            edges = (leads / np.sqrt(REACH**2 - leads**2)).reshape(-1, AIMS, AIMS)
            first, second = wanted[some].T
            self.edges[second, first], self.edges[first, second] = -edges.swapaxes(1, 2), edges
            self.states[second, first] = self.states[first, second] = SOLVED
        self.misses[0] = 0

    def _solve(self, parts: Ints, ours: int, theirs: int) -> Floats:
        """With these counts of lances, against a knight who adds nothing."""
        games = shape_of(self.rules, Shape((ours, theirs), None), Tilt()).games
        plans = np.array((self.rules.best, self.rules.best), np.int64)
        nothing = np.zeros((theirs, 2 * MARGINS), np.int64)
        racks = np.arange(len(parts)).repeat(ours).reshape(-1, ours)
        return Variants(nothing, plans, self.blows[1:4], games[:]).wins(parts, racks)


chance_table = lru_cache(maxsize=4)(ChanceTable)


@compiled(error_model="numpy")
def chances(table: Table, kits: Ints, rivals: Ints) -> Floats:
    """Each kit's mean chance against the rivals, when both play best."""
    edges, states, axes, misses = table
    wins = np.zeros(len(kits))
    for rival in range(len(rivals)):
        for at in range(len(kits)):
            ours, row, past = _blow(axes, kits, at, rivals, rival)
            theirs, column, beyond = _blow(axes, rivals, rival, kits, at)
            if states[ours, theirs] != SOLVED:
                states[ours, theirs] = WANTED
                misses[0] += 1
            near, far = edges[ours, theirs, row, column], edges[ours, theirs, row + 1, column]
            near += beyond * (edges[ours, theirs, row, column + 1] - near)
            far += beyond * (edges[ours, theirs, row + 1, column + 1] - far)
            edge = near + past * (far - near)
            wins[at] += (0.5 + edge * REACH / sqrt(1 + edge * edge)) / len(rivals)
    return wins


@compiled(error_model="numpy", inline="always")
def _blow(axes: Ints, strikers: Ints, at: int, targets: Ints, on: int) -> tuple[int, int, float]:
    """Its place in the table, the aim there just below its own, and how far it is to the next."""

    def level(margin: int) -> int:
        amount = strikers[at, margin] + targets[on, MARGINS + margin]
        return int(max(min(amount - axes[margin, 0], axes[margin, 1] - 1), 0))

    aim, strain = level(AIM) / axes[AIM, 2], level(STRAIN)
    spare = strikers[at, SPARE] * (strain > 0)  # no use behind a lance that nothing strains
    below = min(int(aim), AIMS - 2)
    return (spare * axes[STRAIN, 1] + strain) * axes[FORCE, 1] + level(FORCE), below, aim - below
