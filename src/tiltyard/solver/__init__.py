"""Exact odds and best play for any contest. Nothing here knows a rule."""

import pkgutil
from collections import deque
from collections.abc import Iterable
from functools import cache

from tiltyard.engine import Clash, Position
from tiltyard.engine.match import AnyContest, questions
from tiltyard.solver.best import BestPlay, BestSolution
from tiltyard.solver.chain import ChainSolution
from tiltyard.solver.clash import ClashSolution
from tiltyard.solver.graph import explore, explorer_for, open_options
from tiltyard.solver.lookahead import win_after
from tiltyard.solver.solution import ENDLESS, Decided, Solution

__all__ = ["ENDLESS", "Solution", "option_wins", "solve"]

MOST_KEPT = 2e7  # values, at eight bytes each: enough for every pair in a small field

_kept: deque[BestPlay] = deque(maxlen=64)


def solve(contest: AnyContest, position: Position | None = None) -> Solution:
    """Solve from a position, or the start. Sides follow their standing orders, else play best."""
    if position and position.verdict:
        return Decided(position.verdict)
    if isinstance(contest, Clash):
        return ClashSolution(contest, position.state if position else contest.start())
    position = position or contest.place({})
    if contest.solved_by:
        own: Solution = pkgutil.resolve_name(contest.solved_by)(contest, position)
        return own
    if graph := explore(contest, position.state):
        return ChainSolution(graph, contest.counters, position.counts)
    return BestSolution(_best_play(contest, position), position)


def _best_play(contest: AnyContest, position: Position) -> BestPlay:
    for play in list(_kept):
        if play.contest.is_same(contest) and play.covers(position):
            return play
    play = BestPlay(contest, position)
    if contest.keeps_solution:
        _kept.appendleft(play)
        while sum(one.values.size for one in list(_kept)) > MOST_KEPT:
            _kept.pop()
    return play


def option_wins(
    contest: AnyContest, position: Position, side: int, solution: Solution
) -> dict[str, float]:
    """The side's chance after each of its options, with play as in `solution` from then on.

    Where the choice is secret, the other side answers by its orders, or else by its best mix.
    """
    asked, state = questions(contest, position), position.state
    if side not in asked:
        return {}
    replies: Iterable[tuple[str | None, float]] = [(None, 1.0)]
    if 1 - side in asked:
        only = open_options(contest, state, 1 - side)[0]
        replies = solution.mix_at(position, 1 - side).items() or [(only, 1.0)]

    @cache
    def win_at(after: Position) -> float:
        if isinstance(solution, BestSolution) and solution.play.covers(after):
            return solution.play.win_at(after)
        return solve(contest, after).win

    dice, wins = explorer_for(contest), {}
    for option in asked[side].options:
        win = 0.0
        for reply, share in replies:
            if share:
                choices = (reply, option) if side else (option, reply)
                win += share * win_after(contest, position, choices, dice, win_at)
        wins[option] = min(max(1 - win if side else win, 0.0), 1.0)
    return wins
