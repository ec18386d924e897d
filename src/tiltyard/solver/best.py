"""Best play in any contest with open choices. It may loop, and it may have counters.

Counters only grow, so each pair of counts is solved by itself, the highest first.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from tiltyard.engine import Position
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.solver.compiling import compiled
from tiltyard.solver.counting import room_left, spreads
from tiltyard.solver.graph import Options, explorer_for, open_options
from tiltyard.solver.iteration import carry, settle
from tiltyard.solver.lookahead import following, win_after
from tiltyard.solver.matrix import Floats, Ints, solve_game, workspace
from tiltyard.solver.pieces import Pieces
from tiltyard.solver.solution import ENDLESS, Endings, Solution

MAX_WORK = 2e9  # links followed at one pair of counts: a few seconds


class BestPlay:
    """The value of every position that play can reach from the start, or from one other."""

    def __init__(self, contest: AnyContest, position: Position) -> None:
        self.contest = contest
        start = contest.place({})
        self.lowest = (
            min(start.counts[0], position.counts[0]),
            min(start.counts[1], position.counts[1]),
        )
        room = room_left(contest.counters, self.lowest)
        self.pieces = pieces = Pieces(contest, [start.state, position.state], room)
        # Each exit's place, and its node's, or else -1 less the winner.
        self.exits = np.array(
            [
                (at, to if isinstance(to, int) else -1 - to[0])
                for (to, _), at in pieces.exits.items()
            ],
            np.int64,
        ).reshape(-1, 2)
        self.spreads = spreads([counts for _, counts in pieces.exits], room)
        self.values = np.zeros((*room, pieces.size))
        self._solve()
        self._place_of = lru_cache(maxsize=8192)(pieces.place_of)
        self.mixes = lru_cache(maxsize=8192)(self._mixes)

    def _solve(self) -> None:
        arrays = self.pieces.arrays
        # A small contest can afford more digits.
        tolerance = min(1e-14 * max(len(arrays.nodes), 10) ** 1.25, 1e-8)
        most_sweeps = int(MAX_WORK / (len(arrays.links) + 100))
        for i, j in reversed(list(np.ndindex(self.values.shape[:2]))):
            _value_exits(self.values, i, j, self.exits, self.spreads)
            if not settle(arrays, self.values[i, j], tolerance, most_sweeps):
                raise Refused("best play is out of reach: this contest can go on for too long")

    def _cell(self, counts: tuple[int, int]) -> tuple[int, int]:
        first, second = self.values.shape[:2]
        i, j = counts[0] - self.lowest[0], counts[1] - self.lowest[1]
        return min(i, first - 1), min(j, second - 1)

    def covers(self, position: Position) -> bool:
        try:
            if min(self._cell(position.counts)) < 0:
                return False
            self.win_at(position)
        except KeyError:
            return False
        return True

    def win_at(self, position: Position) -> float:
        place = self._place_of(position.state)
        if place is None:
            return self.mixes(position.state, position.counts)[0]
        return 0.5 + float(self.values[(*self._cell(position.counts), place)])

    def _mixes(
        self, state: Any, counts: tuple[int, int]
    ) -> tuple[float, tuple[Options, Options], list[list[float]]]:
        """The matrix game at a position: its value, and both sides' options and best mixes."""
        contest, position = self.contest, Position(state, counts)
        options = open_options(contest, state, 0), open_options(contest, state, 1)
        rows, columns = map(len, options)
        dice = explorer_for(contest, self.pieces.parts)
        wins = [win_after(contest, position, both, dice, self.win_at) for both in product(*options)]
        mixes = np.empty((2, size := max(rows, columns)))
        table = np.array(wins).reshape(rows, columns)
        return solve_game(table, rows, columns, mixes, *workspace(size)), options, mixes.tolist()

    def endings(self, position: Position) -> Endings:
        mass = np.zeros_like(self.values)
        endings: Endings = defaultdict(float)
        self._reach_hubs(position, 1.0, mass, endings)
        taken, lost = np.zeros(len(self.exits)), 0.0
        for i, j in np.ndindex(mass.shape[:2]):
            if mass[i, j].any():
                lost += carry(self.pieces.arrays, self.values[i, j], mass[i, j])
                _take_exits(mass, i, j, self.exits, self.spreads, taken)
        for (to, _), chance in zip(self.pieces.exits, taken.tolist(), strict=True):
            if not isinstance(to, int):
                endings[to] += chance
        if lost:
            endings[0, ENDLESS] = endings[1, ENDLESS] = lost / 2
        return dict(endings)

    def _reach_hubs(self, position: Position, chance: float, mass: Floats, ends: Endings) -> None:
        if position.verdict:
            ends[position.verdict[:2]] += chance
        elif (place := self._place_of(position.state)) is not None:
            mass[(*self._cell(position.counts), place)] += chance
        else:
            _, options, mixes = self.mixes(position.state, position.counts)
            dice = explorer_for(self.contest, self.pieces.parts)
            answers = (zip(options[side], mixes[side], strict=False) for side in (0, 1))
            onward = [
                (ours * theirs * share, after)
                for (first, ours), (second, theirs) in product(*answers)
                for share, after in following(self.contest, position, (first, second), dice)
                if after[:2] != position[:2]
            ]
            whole = sum(share for share, _ in onward)
            for share, after in onward:
                self._reach_hubs(after, chance * share / whole, mass, ends)


class BestSolution(Solution):
    def __init__(self, play: BestPlay, position: Position) -> None:
        self.play, self.position = play, position
        self.win = play.win_at(position)

    def endings(self) -> Endings:
        return self.play.endings(self.position)

    def mix_at(self, position: Position, side: int) -> dict[str, float]:
        _, options, mixes = self.play.mixes(position.state, position.counts)
        return {one: share for one, share in zip(options[side], mixes[side], strict=False) if one}


@compiled()
def _value_exits(values: Floats, i: int, j: int, exits: Ints, spreads: Floats) -> None:
    first, second, _ = values.shape
    for way in range(len(exits)):
        place, to, value = exits[way, 0], exits[way, 1], 0.0
        if to < 0:
            value = (to + 1.5) * _fits(spreads, way, first - i, second - j)
        else:
            for a in range(first - i):
                part = spreads[way, 0, a]
                if part:
                    for b in range(int(a == 0), second - j):  # adding nothing is no exit
                        value += part * spreads[way, 1, b] * values[i + a, j + b, to]
        values[i, j, place] = value


@compiled()
def _take_exits(mass: Floats, i: int, j: int, exits: Ints, spreads: Floats, taken: Floats) -> None:
    first, second, _ = mass.shape
    for way in range(len(exits)):
        flow, to = mass[i, j, exits[way, 0]], exits[way, 1]
        if to < 0:
            taken[way] += flow * _fits(spreads, way, first - i, second - j)
        elif flow:
            for a in range(first - i):
                for b in range(int(a == 0), second - j):
                    mass[i + a, j + b, to] += flow * spreads[way, 0, a] * spreads[way, 1, b]


@compiled()
def _fits(spreads: Floats, way: int, first: int, second: int) -> float:
    """The chance that a verdict's counts come out as they did, with so much room left."""
    ours = theirs = 0.0
    for amount in range(first):
        ours += spreads[way, 0, amount]
    for amount in range(second):
        theirs += spreads[way, 1, amount]
    return ours * theirs
