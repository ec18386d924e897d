"""Exact odds for play with loops and counters, where no choice is left open.

The graph leaves the counters out. Between two counts it is the same wherever they stand, so its
loops are eliminated once, and a sweep then carries the chances over the counters' grid.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tiltyard.dice import Counter
from tiltyard.errors import Refused, Remedy
from tiltyard.solver.compiling import compiled
from tiltyard.solver.counting import Counts, chance_of_nothing, room_left, spreads
from tiltyard.solver.graph import Ending, Graph
from tiltyard.solver.matrix import Floats, Ints
from tiltyard.solver.solution import ENDLESS, Endings, Solution

MAX_WORK = 3e9  # multiplications: a few seconds
MAX_POSITIONS = 2e7  # held at once, at 32 bytes each


class StepCounts(NamedTuple):
    """What one step counts."""

    number: int
    nothing: float  # the chance that it adds nothing
    out: bool


class ChainSolution(Solution):
    def __init__(
        self, graph: Graph, counters: tuple[Counter, Counter], counts: tuple[int, int]
    ) -> None:
        room = room_left(counters, counts)
        ways = _Ways(graph)
        entries = {0: 0}  # the states that play comes back to after a count
        exits = np.array(
            [
                (entries.setdefault(to, len(entries)) if isinstance(to, int) else -1, tally)
                for to, tally in ways.exits
            ],
            np.int64,
        ).reshape(-1, 2)
        cells, goes_on = room[0] * room[1], exits[:, 0] >= 0
        if cells * len(exits) > MAX_POSITIONS:
            raise _out_of_reach(graph, room)
        added = spreads(list(ways.tallies), room)
        adds = _added(added[exits[goes_on, 1]], room)
        if cells * (adds.chances.size + len(entries) * len(exits) / 10) > MAX_WORK:
            raise _out_of_reach(graph, room)
        moves, leaving, stuck = _eliminate(_array(ways.stays), np.array(ways.leaks))
        flows = np.zeros((len(entries), len(exits) + 1))
        _find_flows(flows, np.array(list(entries)), moves, leaving, stuck, _array(ways.leaves))
        mass = _sweep(room, flows[:, :-1][:, goes_on], exits[goes_on, 0], adds)

        # An exit that ends play does so where its counts fit the room that is left.
        fits = added.cumsum(axis=2)
        first, second = (fits[:, side, room[side] - 1 :: -1] for side in (0, 1))
        fitting = np.einsum("tje,tj->te", np.einsum("ti,ije->tje", first, mass), second)
        taken = (fitting[exits[:, 1]] * flows[:, :-1].T).sum(axis=1)
        endless = mass.sum(axis=(0, 1)) @ flows[:, -1]
        self._endings: Endings = defaultdict(float)
        for (to, _), chance in zip(ways.exits, taken.tolist(), strict=True):
            if not isinstance(to, int):
                self._endings[to] += chance
        if endless:
            self._endings[0, ENDLESS] = self._endings[1, ENDLESS] = float(endless) / 2
        self.win = sum(chance for (side, _), chance in self._endings.items() if side == 0) + 0.0

    def endings(self) -> Endings:
        return dict(self._endings)


def _out_of_reach(graph: Graph, room: Sequence[int]) -> Refused:
    return Refused(
        f"exact odds are out of reach: {len(graph):,} positions at each of "
        f"{room[0]:,} by {room[1]:,} scores or wounds",
        remedy=Remedy.SAMPLE,
    )


class _Ways:
    """A graph's edges: those that leave the counters alone, and those that count or end play."""

    def __init__(self, graph: Graph) -> None:
        self.stays: list[float] = []  # links between states, laid end to end
        self.leaves: list[float] = []  # the same, from a state to an exit
        self.leaks: list[float] = []  # each state's chance of taking any exit
        self.exits: dict[tuple[int | Ending, int], int] = {}  # by where to, and the tally
        self.tallies: dict[Counts, StepCounts] = {(): StepCounts(0, 1.0, False)}
        for place, edges in enumerate(graph):
            leak = 0.0
            for chance, to, counts in edges:
                goes_on = type(to) is int
                if goes_on and not counts:
                    self.stays += place, to, chance  # type: ignore[arg-type]
                    continue
                number, nothing, out = self.tallies.get(counts) or self._tally(counts)
                if goes_on and out:
                    raise ValueError("a step whose counter reached its limit must give a verdict")
                if goes_on and nothing:
                    self.stays += place, to, chance * nothing  # type: ignore[arg-type]
                if not out:  # its twin that stops short of the limit has the same chance
                    leak += chance * (1 - nothing * goes_on)
                self.leaves += place, self.exits.setdefault((to, number), len(self.exits)), chance
            self.leaks.append(leak)

    def _tally(self, counts: Counts) -> StepCounts:
        nothing = chance_of_nothing(counts)
        out = any(count.out for count in counts)
        return self.tallies.setdefault(counts, StepCounts(len(self.tallies), nothing, out))


def _array(links: list[float]) -> Floats:
    return np.array(links, np.float64).reshape(-1, 3)


class Added(NamedTuple):
    """What the exits add to the two counters, where they add anything."""

    first: Ints  # [amount]
    second: Ints
    chances: Floats  # [amount, exit]


def _added(spreads: Floats, room: Sequence[int]) -> Added:
    first, second = spreads[:, 0, : room[0]], spreads[:, 1, : room[1]]
    possible = first.T @ second
    possible[0, 0] = 0.0  # adding nothing is a loop, which is eliminated with the rest
    ours, theirs = possible.nonzero()
    return Added(ours, theirs, (first[:, ours] * second[:, theirs]).T)


def _sweep(room: Sequence[int], flows: Floats, leads_to: Ints, adds: Added) -> Floats:
    """How often play arrives at each entry, by [first count, second count, entry].

    Counters only grow, so the cells with one sum of counts depend only on those with less.
    """
    width, entries = 2 * room[1], len(flows)  # a margin of zeros lies above and to the left
    mass = np.zeros((2 * room[0] * width, entries))
    leaving = np.zeros((len(mass), len(leads_to)))
    start, behind = room[0] * width + room[1], adds.first * width + adds.second
    arrives, step = np.eye(entries)[leads_to], width - 1  # from a cell to the next of its sum
    sources = np.arange(room[0])[:, None] * step + start - behind
    mass[start, 0], leaving[start] = 1.0, flows[0]
    for both in range(1, room[0] + room[1] - 1):
        low, high = max(both - room[1] + 1, 0), min(both + 1, room[0])  # of the first count
        cells = slice(start + both + low * step, start + both + high * step, step)
        before = leaving[both:].take(sources[low:high], axis=0)
        mass[cells] = arrived = np.einsum("cax,ax->cx", before, adds.chances) @ arrives
        leaving[cells] = arrived @ flows
    return mass.reshape(-1, width, entries)[room[0] :, room[1] :].copy()


@compiled(steps=lambda stays, leaks: 3 * len(stays) + len(leaks) ** 2 / 5 + len(leaks) ** 3 / 1000)
def _eliminate(stays: Floats, leaks: Floats) -> tuple[Floats, Floats, Floats]:
    """Fold each state's loops through later states into it, last first.

    Returns the moves that, made in order, turn arrivals at each state into visits; each state's
    chance of leaving for good; and which states have no way out. That chance is summed, never
    taken from 1, so a very long fight loses no precision and an endless one shows as exactly 0.
    """
    size = len(leaks)
    leaving, stuck, row = np.empty(size), np.zeros(size), np.zeros(size)
    back, onward = [(0, 0, 0.0)], [(0, 0, 0.0)]  # a move of nothing fixes their type
    spans = np.zeros((size, 2), np.int64)  # where each state's moves lie in `back`
    unread = len(stays)
    for state in range(size - 1, -1, -1):
        while unread and stays[unread - 1, 0] == state:
            unread -= 1
            row[int(stays[unread, 1])] += stays[unread, 2]
        for later in range(size - 1, state, -1):
            if row[later]:
                share, row[later] = row[later], 0.0
                onward.append((state, later, share))
                leaks[state] += share * leaks[later] / leaving[later]
                for at in range(spans[later, 0], spans[later, 1]):
                    row[back[at][1]] += share * back[at][2]
        row[state] = 0.0
        leaving[state] = leaks[state] + row[:state].sum()
        if not leaving[state]:
            leaving[state] = leaks[state] = stuck[state] = 1.0
        spans[state, 0] = len(back)
        for earlier in range(state):
            if row[earlier]:
                back.append((state, earlier, row[earlier] / leaving[state]))
                row[earlier] = 0.0
        spans[state, 1] = len(back)
    moves = np.empty((len(back) + len(onward), 3))
    for at, (source, target, share) in enumerate(back):
        moves[at, 0], moves[at, 1], moves[at, 2] = source, target, share
    for at, (source, target, share) in enumerate(onward):
        moves[-1 - at, 0], moves[-1 - at, 1] = source, target
        moves[-1 - at, 2] = share / leaving[source]
    return moves, leaving, stuck


@compiled(steps=lambda flows, entries, *links: 3 * len(entries) * sum(map(len, links)))
def _find_flows(
    flows: Floats, entries: Ints, moves: Floats, leaving: Floats, stuck: Floats, leaves: Floats
) -> None:
    """From each entry, how often each exit is taken before the next count; last, that none is."""
    for entry in range(len(entries)):
        visits = np.zeros(len(leaving))
        visits[entries[entry]] = 1.0
        for at in range(len(moves)):
            visits[int(moves[at, 1])] += visits[int(moves[at, 0])] * moves[at, 2]
        for state in range(len(visits)):
            visits[state] /= leaving[state]
            flows[entry, -1] += visits[state] * stuck[state]
        for at in range(len(leaves)):
            flows[entry, int(leaves[at, 1])] += visits[int(leaves[at, 0])] * leaves[at, 2]
