"""Exact odds and best play for any contest. Nothing here knows a rule."""

from tiltyard.engine import Clash, Position
from tiltyard.engine.match import AnyContest
from tiltyard.solver.chain import ChainSolution
from tiltyard.solver.clash import ClashSolution
from tiltyard.solver.graph import explore
from tiltyard.solver.induction import InductionSolution
from tiltyard.solver.solution import ENDLESS, Decided, Solution

__all__ = ["ENDLESS", "Solution", "solve"]


def solve(contest: AnyContest, position: Position | None = None) -> Solution:
    """Solve from a position, or the start. Sides follow their standing orders, else play best."""
    if position and position.verdict:
        return Decided(position.verdict)
    if isinstance(contest, Clash):
        return ClashSolution(contest, position.state if position else contest.start())
    position = position or contest.place({})
    graph = explore(contest, position.state)
    if graph.has_choices:
        return InductionSolution(graph)
    return ChainSolution(graph, contest.counters, position.counts)
