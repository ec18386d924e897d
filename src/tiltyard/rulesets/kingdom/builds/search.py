"""The exact search for the best builds against a field.

Racks grow a lance at a time. The start of a rack, counted as winning wherever it would need its
next lance, bounds all racks that begin so. One is dropped only once its bound shows that it can
neither make the list nor beat the best rack of its own body.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom.builds.space import Builds
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.solver import solve
from tiltyard.solver.clash import Variants
from tiltyard.solver.matrix import Floats, Ints

TIE = 1e-11  # chances closer than this are equal
BODIES_A_TASK = 192
CELLS_A_BATCH = 1_000_000  # racks times opponents, which is what takes memory


class Found(NamedTuple):
    knight: Knight
    win: float


class Task(NamedTuple):
    parts: Ints  # [body, part]
    purses: Ints
    bars: Floats  # what a rack of each body must exceed


@dataclass(frozen=True)
class Sweep:
    """All racks of one length, against opponents whose shares sum to one."""

    field: Sequence[Knight]
    shares: Floats
    knight: Knight  # any with that many lances
    first: Sequence[int]
    lance_parts: Ints
    lance_prices: Ints

    def __call__(self, task: Task) -> dict[int, tuple[float, list[int]]]:
        """The best rack of each body that has one over its bar."""
        foes = [Variants.of(Joust(self.knight, foe, self.knight.house)) for foe in self.field]
        length = len(self.knight.lances)
        kinds, bars = len(self.lance_prices), task.bars.copy()
        postures = (task.parts[:, None] + self.lance_parts).reshape(-1, task.parts.shape[1])
        batch = max(CELLS_A_BATCH // (kinds * len(foes)), 1)
        best: dict[int, tuple[float, list[int]]] = {}

        def grow(bodies: Ints, racks: Ints, purses: Ints, bounds: Floats) -> None:
            held = racks.shape[1]
            spare = (length - held - 1) * self.lance_prices[0]
            allowed = purses[:, None] >= self.lance_prices + spare
            if held < len(self.first):
                allowed &= np.arange(kinds) == self.first[held]
            parents, lances = np.nonzero(allowed)
            bodies, bounds = bodies[parents], bounds[parents]
            racks = np.column_stack((racks[parents], bodies * kinds + lances))
            purses = purses[parents] - self.lance_prices[lances]
            totals, alive = bounds @ self.shares, np.arange(len(racks))
            for at, foe in enumerate(foes):
                wins = foe.wins(postures, racks[alive])
                totals[alive] += self.shares[at] * (wins - bounds[alive, at])
                bounds[alive, at] = wins
                alive = alive[totals[alive] > bars[bodies[alive]]]
                if not len(alive):
                    return
            if held + 1 < length:
                for some in np.split(alive, range(batch, len(alive), batch)):
                    grow(bodies[some], racks[some], purses[some], bounds[some])
                return
            # Of equal racks the cheapest is kept.
            for at in alive[np.lexsort((-purses[alive], -totals[alive].round(11)))].tolist():
                if totals[at] > bars[body := int(bodies[at])]:
                    bars[body] = totals[at] + TIE
                    best[body] = (float(totals[at]), (racks[at] % kinds).tolist())

        count = len(bars)
        grow(
            np.arange(count),
            np.empty((count, 0), np.int64),
            task.purses,
            np.ones((count, len(foes))),
        )
        return best


def search(
    builds: Builds,
    field: Sequence[Knight],
    shares: Floats,
    lances: int,
    top: int,
    workers: Workers,
    over: float = -1.0,
    stage: str = "",
) -> list[Found]:
    """The `top` bodies that differ in their chance and exceed `over`, each with its best rack."""
    wins = np.full(len(builds.parts), -1.0)
    racks: dict[int, list[int]] = {}

    def leaders() -> list[int]:
        """Of bodies with one chance, the one with the most ducats left."""
        order = np.argsort(-wins, kind="stable")[: np.count_nonzero(wins > over)]
        steps = np.flatnonzero(-np.diff(wins[order]) > TIE)[:top] + 1
        return [
            max(equals.tolist(), key=lambda body: _thrift(builds.knight(body, racks[body])))
            for equals in np.split(order, steps)[:top]
            if len(equals)
        ]

    def floor() -> float:
        return wins[best[-1]] - 2 * TIE if len(best := leaders()) == top else over

    def sweep(length: int, floor: float, label: str, every: int = 1) -> None:
        knight = replace(builds.stats[0], lances=(builds.lances[0],) * length)
        order = _hardest_first([builds.knight(x, racks[x]) for x in leaders()[:1]], field, shares)
        foes = [field[at] for at in order]
        work = Sweep(
            foes, shares[order], knight, builds.first, builds.lance_parts, builds.lance_prices
        )
        bodies = np.flatnonzero(builds.purses >= length * builds.lance_prices[0])[::every]
        size = max(BODIES_A_TASK * 8 // max(len(field), 8), 8)
        groups = np.split(bodies, range(size, len(bodies), size))
        bars = np.maximum(wins + TIE, floor)
        tasks = [Task(builds.parts[some], builds.purses[some], bars[some]) for some in groups]
        for some, found in zip(groups, workers.map(stage + label, work, tasks), strict=True):
            for at, (win, rack) in found.items():
                wins[some[at]], racks[int(some[at])] = win, rack

    lengths = range(max(len(builds.first), 1), lances + 1)
    if over < 0:  # a sample sets a first floor
        sweep(lengths[0], over, "A first look", every=23)
    while True:
        highest = over
        for length in lengths:
            highest = max(highest, now := floor())
            sweep(length, now, f"Racks of {length}")
        # Leaders that came to share one chance leave room below a floor that was used.
        if floor() >= highest - TIE:
            return [Found(builds.knight(x, racks[x]), float(wins[x])) for x in leaders()]


def _thrift(knight: Knight) -> tuple[int, int, int]:
    return -len(knight.lances), knight.renown, knight.ducats


def _hardest_first(leader: Sequence[Knight], field: Sequence[Knight], shares: Floats) -> list[int]:
    """The opponents in the order that ends a weak build's hopes soonest."""

    def loss(at: int) -> float:
        lost = sum(1 - solve(Joust(one, field[at], one.house)).win for one in leader)
        return float(shares[at] * (lost + 0.25))

    return sorted(range(len(field)), key=loss, reverse=True)
