"""A tie's exact chances, put together from those of its fights."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from tiltyard.engine import Position, Verdict
from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.tie import Standing, Tie
from tiltyard.solver import ENDLESS, Solution, solve
from tiltyard.solver.matrix import solve_game, workspace
from tiltyard.solver.solution import Endings

MOST_WORK = 3000  # fights and namings to work out: some seconds


class _Naming(NamedTuple):
    endings: Endings
    mixes: tuple[dict[str, float], dict[str, float]]


class TieSolution(Solution):
    """Best play in a fight is for that fight alone. A freed side is free in the fight under way
    and in naming fighters; its later fights are weighed on its orders, which is far quicker.
    """

    def __init__(self, tie: Tie, position: Position) -> None:
        self.tie = tie
        self.state: Standing = position.state

    @cached_property
    def win(self) -> float:  # type: ignore[override]  # a bot needs only the mixes
        return _win(self.endings())

    def endings(self) -> Endings:
        state = self.state
        if not state.ring:
            return self._naming(state).endings
        return self._after(state, solve(self.tie.fight(state), state.in_the_fight).endings())

    def mix_at(self, position: Position, side: int) -> dict[str, float]:
        state: Standing = position.state
        if state.ring:
            return solve(self.tie.fight(state), state.in_the_fight).mix_at(state.in_the_fight, side)
        return self._naming(state).mixes[side]

    def _after(self, state: Standing, fight: Endings) -> Endings:
        return _mixed((chance, self._rest(state, *ending)) for ending, chance in fight.items())

    def _rest(self, state: Standing, winner: int, how: str) -> Endings:
        if how == ENDLESS:
            return {(winner, how): 1.0}
        after = self.tie.after_fight(state, winner, how)
        if isinstance(after, Verdict):
            return {(after.winner, after.how): 1.0}
        return self._naming(after).endings

    def _naming(self, state: Standing) -> _Naming:
        solved = self.tie.solved
        if (key := (state, self.tie.free)) not in solved:
            solved[key] = self._solve_naming(state)
        naming: _Naming = solved[key]
        return naming

    def _solve_naming(self, state: Standing) -> _Naming:
        rows, columns = self._options(state, 0), self._options(state, 1)
        pairs = product(rows.values(), columns.values())
        cells = [self._from_the_start(state._replace(fighters=pair)) for pair in pairs]
        wins = np.array(list(map(_win, cells))).reshape(len(rows), len(columns))
        mixes = np.ones((2, size := max(len(rows), len(columns))))
        if size > 1:
            solve_game(wins, len(rows), len(columns), mixes, *workspace(size))
        first, second = mixes[0, : len(rows)].tolist(), mixes[1, : len(columns)].tolist()
        shares = (ours * theirs for ours, theirs in product(first, second))
        ours, theirs = (
            {name: share for name, share in zip(names, mix, strict=True) if share}
            for names, mix in ((rows, first), (columns, second))
        )
        return _Naming(_mixed(zip(shares, cells, strict=True)), (ours, theirs))

    def _options(self, state: Standing, side: int) -> dict[str, int]:
        able, ordered = self.tie.may_fight(state, side), self.tie.ordered(state, side)
        return {ordered: able[ordered]} if ordered else able

    def _from_the_start(self, state: Standing) -> Endings:
        fight, solved = self.tie.fight(state, freely=False), self.tie.solved
        if fight not in solved:
            solved[fight] = solve(fight).endings()
        if len(solved) > MOST_WORK:
            raise Refused(
                "this tie's odds are out of reach: its teams can line up in too many ways"
            )
        return self._after(state, solved[fight])


def _win(endings: Endings) -> float:
    return sum(chance for (winner, _), chance in endings.items() if winner == 0)


def _mixed(parts: Iterable[tuple[float, Endings]]) -> Endings:
    mixed: Endings = defaultdict(float)
    for share, endings in parts:
        for ending, chance in endings.items():
            mixed[ending] += share * chance
    return dict(mixed)
