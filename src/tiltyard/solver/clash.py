"""Best play in a clash, for one pair or for many variants of the first side at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from tiltyard.engine import Clash, Verdict
from tiltyard.solver.clash_kernel import Blows, Games, draw_pair, reach, solve_pair, solve_variants
from tiltyard.solver.clash_tables import blow_table, shape_of
from tiltyard.solver.matrix import Floats, Ints
from tiltyard.solver.solution import Endings, Solution

AnyClash = Clash[Any, Any, Any]


class ClashSolution(Solution):
    def __init__(self, contest: AnyClash, start: Any) -> None:
        self.stances, self.tabled = contest.rules.stances, contest.tabled
        self.shape = shape_of(contest.rules, contest.shape, contest.tabled(start))
        table, first = blow_table(contest.rules), contest.postures(0)
        parts = np.array([*first, *contest.postures(1)], np.int64).dot(table.weights)
        self.win, self.struck, self.mixes = solve_pair(
            parts[: len(first)], parts[len(first) :], _plans(contest), table[1:4], self.shape[0][:]
        )

    @cached_property
    def _reached(self) -> tuple[Floats, Floats]:
        games, _, game_of, after, _, tosses = self.shape
        return reach(self.struck, self.mixes, games.rows, game_of, after, tosses)

    def endings(self) -> Endings:
        endings: Endings = defaultdict(float)
        for verdict, chance in zip(self.shape.verdicts, self._reached[0].tolist(), strict=True):
            endings[verdict.winner, verdict.how] += chance
        return dict(endings)

    def mix(self, state: Any, side: int) -> dict[str, float]:
        game = self.shape.game_of[self.shape.places[self.tabled(state)]]
        shares = self.mixes[game, side].tolist()
        return dict(zip(self.stances, shares, strict=True))

    def uses(self, side: int) -> dict[str, float]:
        """How many times the side takes each stance, on average."""
        return dict(zip(self.stances, self._reached[1][side].tolist(), strict=True))


def draw_ending(contest: AnyClash, point: float) -> tuple[float, Verdict]:
    """The first side's chance, and a verdict with its last state.

    For a random point from 0 up to 1, each verdict comes as often as play gives it.
    """
    rules, first = contest.rules, contest.postures(0)
    table, shape = blow_table(rules), shape_of(rules, contest.shape, contest.start())
    win, drawn = draw_pair(
        np.array([*first, *contest.postures(1)], np.int64),
        len(first),
        table.weights,
        _plans(contest),
        table[1:4],
        shape.games[:],
        (shape.game_of, shape.after, shape.tosses),
        point,
    )
    return win, shape.verdicts[drawn]


class Variants(NamedTuple):
    """A clash whose first side may have other numbers. The plans and the shape stay as they are."""

    second: Ints
    plans: Ints
    blows: Blows
    games: Games

    @classmethod
    def of(cls, contest: AnyClash) -> "Variants":
        table = blow_table(contest.rules)
        second = np.array(contest.postures(1), np.int64) @ table.weights
        games = shape_of(contest.rules, contest.shape, contest.start()).games
        return cls(second, _plans(contest), table[1:4], games[:])

    def wins(self, parts: Ints, racks: Ints) -> Floats:
        """The first side's chance with each rack. Racks that play the same are solved once.

        `parts` are numbers times the `blow_table`'s weights, and a rack names one of their rows
        for each posture. If it stops short, the answer bounds from above all that begin so.
        """
        return solve_variants(parts, racks, *self)


def _plans(contest: AnyClash) -> Ints:
    return _array((contest.plan(0), contest.plan(1)))


@lru_cache(maxsize=256)
def _array(rows: tuple[Sequence[int], ...]) -> Ints:
    size = max(map(len, rows))
    return np.array([[*row, *[-1] * (size - len(row))] for row in rows], np.int64)
