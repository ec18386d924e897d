"""The states of a contest on standing orders, and the ways between them, found by running it."""

from typing import Any

from tiltyard.engine import Verdict
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.solver.counting import Counts
from tiltyard.solver.explorer import Explorer

MAX_STATES = 200_000

Ending = tuple[int, str]  # the winner, and how
Edge = tuple[float, int | Ending, Counts]  # to a state by its place, or to an ending
Options = tuple[str | None, ...]
Graph = list[list[Edge]]  # each state's edges; the start is at 0


def explorer_for(contest: AnyContest, parts: dict[Any, Any] | None = None) -> Explorer:
    first, second = contest.counters
    return Explorer((first.limit is not None, second.limit is not None), parts)


def explore(contest: AnyContest, start: Any) -> Graph | None:
    """None if play comes to a choice that standing orders leave open."""
    contest = contest.on_orders()
    dice = explorer_for(contest)
    states, places, graph = [start], {start: 0}, []
    for state in states:
        first, second = open_options(contest, state, 0), open_options(contest, state, 1)
        if len(first) > 1 or len(second) > 1:
            return None
        edges: list[Edge] = []
        for chance, result, counts in dice.paths(contest.step, state, first + second, dice):
            if type(result) is Verdict:
                edges.append((chance, result[:2], counts))
                continue
            place = places.setdefault(result, len(states))
            if place == len(states):
                states.append(result)
            edges.append((chance, place, counts))
        graph.append(edges)
        if len(states) > MAX_STATES:
            raise Refused(f"exact odds stop at {MAX_STATES:,} positions, and this has more")
    return graph


def open_options(contest: AnyContest, state: Any, side: int) -> Options:
    """One alone where the side has orders, or no question."""
    question = contest.ask(state, side)
    if question is None:
        return (None,)
    ordered = contest.ordered(state, side)
    return tuple(question.options) if ordered is None else (ordered,)
