"""Exact odds for play with loops and counters, where no choice is left open.

The graph leaves the counters out. Between two counts it is the same wherever they stand, so one
linear solve says how play leaves it, and a sweep then carries the chances over the counters' grid.
"""

from collections import defaultdict

import numpy as np
from numba import njit
from scipy.sparse import csc_array, csgraph, identity
from scipy.sparse.linalg import splu

from tiltyard.dice import Counter
from tiltyard.solver.explorer import Count
from tiltyard.solver.graph import Ending, Graph
from tiltyard.solver.matrix import Floats, Ints
from tiltyard.solver.solution import ENDLESS, Endings, Solution

Counts = tuple[Count, ...]
Exit = tuple[int | Ending, Counts]  # a step that ends the contest or moves a counter

NEVER: Exit = ((0, ENDLESS), ())


class ChainSolution(Solution):
    def __init__(
        self, graph: Graph, counters: tuple[Counter, Counter], counts: tuple[int, int]
    ) -> None:
        room = [
            1 if counter.limit is None else max(counter.limit - count, 1)
            for counter, count in zip(counters, counts, strict=True)
        ]
        exits, entries, shares = _ways_out(graph)
        spreads: dict[tuple[Counts, bool], Floats] = {}
        keys = [(counted, isinstance(to, int)) for to, counted in exits]
        for counted, goes_on in dict.fromkeys(keys):
            spreads[counted, goes_on] = _spread(counted, room, goes_on)
        targets = np.array([entries[to] if isinstance(to, int) else -1 for to, _ in exits])
        taken = _sweep(shares, targets, np.array([spreads[key] for key in keys]), *room)
        self._endings: Endings = defaultdict(float)
        for (to, _), chance in zip(exits, taken.tolist(), strict=True):
            if not isinstance(to, int):
                self._endings[to] += chance
        if endless := self._endings.pop((0, ENDLESS), 0.0):
            self._endings[0, ENDLESS] = self._endings[1, ENDLESS] = endless / 2
        self.win = sum(chance for (side, _), chance in self._endings.items() if side == 0) + 0.0

    def endings(self) -> Endings:
        return dict(self._endings)


def _ways_out(graph: Graph) -> tuple[list[Exit], dict[int, int], Floats]:
    """The exits, the states that play comes back to, and how often each takes each exit."""
    size = len(graph.nodes)
    exits = {NEVER: 0}
    entries = {0: 0}
    stays: list[tuple[int, int, float]] = []
    leaves: list[tuple[int, int, float]] = []
    for place, node in enumerate(graph.nodes):
        for chance, to, counts in node.edges[0]:
            if isinstance(to, int):
                still = _chance_of_nothing(counts) if counts else 1.0
                if still:
                    stays.append((place, to, chance * still))
                if still == 1.0:
                    continue
                entries.setdefault(to, len(entries))
            leaves.append((place, exits.setdefault((to, counts), len(exits)), chance))
    stuck = _stuck(size, stays, {place for place, _, _ in leaves})
    stays = [stay for stay in stays if stay[0] not in stuck]
    leaves += [(place, 0, 1.0) for place in stuck]
    starts = np.zeros((size, len(entries)))
    starts[list(entries), range(len(entries))] = 1.0
    visits = splu((identity(size) - _sparse(stays, size, size).T).tocsc()).solve(starts)
    shares = (_sparse(leaves, size, len(exits)).T @ visits).T
    return list(exits), entries, np.ascontiguousarray(shares)


def _chance_of_nothing(counts: Counts) -> float:
    chance = 1.0
    for count in counts:
        if count.out:
            raise ValueError("a step whose counter reached its limit must return a verdict")
        chance *= dict(count.amounts).get(0, 0.0)
    return chance


def _sparse(cells: list[tuple[int, int, float]], rows: int, columns: int) -> csc_array:
    row, column, value = np.array(cells).reshape(-1, 3).T
    return csc_array((value, (row.astype(np.int32), column.astype(np.int32))), (rows, columns))


def _stuck(size: int, stays: list[tuple[int, int, float]], doors: set[int]) -> set[int]:
    """The states from which no exit can be reached."""
    ways = _sparse([*stays, *((door, size, 1.0) for door in doors)], size + 1, size + 1)
    free = csgraph.breadth_first_order(ways.T, size, return_predecessors=False)
    return set(range(size)).difference(free.tolist())


def _spread(counts: Counts, room: list[int], goes_on: bool) -> Floats:
    """A row for each side. If play goes on: the chance of adding each amount to its counter.

    If it ends: the chance, from each place of the counter, that the limit is reached as counted.
    """
    width = max(room)
    rows = np.zeros((2, width))
    for side in (0, 1):
        added = np.eye(1, width)[0]
        for count in counts:
            if count.side == side:
                amounts = np.zeros(width)
                for amount, chance in count.amounts:
                    if amount < width:
                        amounts[amount] = chance
                after = np.convolve(added, amounts)[:width]
                added = added - after if count.out else after
        rows[side, : room[side]] = (
            added[: room[side]] if goes_on else np.cumsum(added[: room[side]])[::-1]
        )
    return rows


@njit(cache=True, fastmath=True)
def _sweep(shares: Floats, targets: Ints, spreads: Floats, first: int, second: int) -> Floats:
    """How often each exit that ends the contest is taken. Counters only grow, so one pass does."""
    entries, exits = shares.shape
    mass = np.zeros((entries, first, second))
    mass[0, 0, 0] = 1.0
    taken, flow = np.zeros(exits), np.empty(exits)
    reach = np.zeros((exits, 2), np.int64)  # past this, a spread is all zeros
    for way in range(exits):
        for side in range(2):
            for amount in range(spreads.shape[2]):
                if spreads[way, side, amount]:
                    reach[way, side] = amount + 1
    for i in range(first):
        for j in range(second):
            flow[:] = 0.0
            for entry in range(entries):
                here = mass[entry, i, j]
                if here:
                    for way in range(exits):
                        flow[way] += here * shares[entry, way]
            for way in range(exits):
                if targets[way] < 0:
                    taken[way] += flow[way] * spreads[way, 0, i] * spreads[way, 1, j]
                elif flow[way]:
                    # What adds nothing lands on this cell, already done: the solve counted it.
                    for a in range(min(reach[way, 0], first - i)):
                        part = flow[way] * spreads[way, 0, a]
                        for b in range(min(reach[way, 1], second - j)):
                            mass[targets[way], i + a, j + b] += part * spreads[way, 1, b]
    return taken
