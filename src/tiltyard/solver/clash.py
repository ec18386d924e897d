"""Best play in a clash, for one pair or for many variants of the first side at once."""

from collections import defaultdict
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tiltyard.engine import Clash, Verdict
from tiltyard.solver.clash_kernel import Blows, Games, reach, solve_pair, solve_variants
from tiltyard.solver.clash_tables import blow_table, shape_of
from tiltyard.solver.matrix import Floats, Ints
from tiltyard.solver.solution import Endings, Solution

AnyClash = Clash[Any, Any, Any]


class ClashSolution(Solution):
    def __init__(self, contest: AnyClash, start: Any) -> None:
        self.stances = contest.rules.stances
        self.shape = shape_of(contest.rules, contest.shape, start)
        table, first = blow_table(contest.rules), contest.postures(0)
        parts = np.dot(np.array([*first, *contest.postures(1)], np.int64), table.weights)
        self.win, self.struck, self.mixes = solve_pair(
            parts[: len(first)], parts[len(first) :], _plans(contest), table[1:4], self.shape[0][:]
        )

    @cached_property
    def _reached(self) -> tuple[Floats, Floats]:
        games, _, game_of, after, endings = self.shape
        return reach(self.struck, self.mixes, games.rows, game_of, after, len(endings))

    def endings(self) -> Endings:
        endings: Endings = defaultdict(float)
        for lottery, share in zip(self.shape.endings, self._reached[0].tolist(), strict=True):
            for verdict, chance in lottery:
                endings[verdict.winner, verdict.how] += share * chance
        return dict(endings)

    def mix(self, state: Any, side: int) -> dict[str, float]:
        shares = self.mixes[self.shape.game_of[self.shape.places[state]], side].tolist()
        return dict(zip(self.stances, shares, strict=True))

    def uses(self, side: int) -> dict[str, float]:
        """How many times the side takes each stance, on average."""
        return dict(zip(self.stances, self._reached[1][side].tolist(), strict=True))

    @cached_property
    def _ladder(self) -> Floats:
        ladder = self._reached[0].cumsum()
        return np.asarray(ladder / ladder[-1])

    def draw(self, luck: Random) -> Verdict:
        """A verdict with its last state, as often as play gives it."""
        lottery = self.shape.endings[self._ladder.searchsorted(luck.random(), "right")]
        verdicts, chances = zip(*lottery, strict=True)
        verdict: Verdict = luck.choices(verdicts, chances)[0] if len(lottery) > 1 else verdicts[0]
        return verdict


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

    def facing(self, parts: Ints) -> "Variants":
        """The same against a second side with other parts."""
        return Variants(parts, *self[1:])

    def wins(self, parts: Ints, racks: Ints) -> Floats:
        """The first side's chance with each rack. Racks that play the same are solved once.

        `parts` are numbers times the `blow_table`'s weights, and a rack names one of their rows
        for each posture. If it stops short, the answer bounds from above all that begin so.
        """
        return solve_variants(parts, racks, *self)


def _plans(contest: AnyClash) -> Ints:
    return np.array((contest.plan(0), contest.plan(1)), np.int64)
