"""A contest's states and the ways between them, found by running its step."""

from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from tiltyard.engine import Verdict
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.solver.explorer import Count, Explorer

MAX_STATES = 200_000

Ending = tuple[int, str]  # the winner, and how
Edge = tuple[float, int | Ending, tuple[Count, ...]]  # to a state by its place, or to an ending
Options = tuple[str | None, ...]


class Node(NamedTuple):
    options: tuple[Options, Options]  # one alone where a side has orders or no question
    edges: list[list[Edge]]  # for each pair of options, row by row


@dataclass
class Graph:
    places: dict[Any, int]  # the start is at 0
    nodes: list[Node]

    @property
    def has_choices(self) -> bool:
        return any(len(node.edges) > 1 for node in self.nodes)


def explore(contest: AnyContest, start: Any) -> Graph:
    contest = contest.on_orders()
    first, second = contest.counters
    dice = Explorer((first.limit is not None, second.limit is not None))
    states, places, nodes = [start], {start: 0}, []
    for state in states:
        options = (_options(contest, state, 0), _options(contest, state, 1))
        rows = []
        for choices in product(*options):
            edges: list[Edge] = []
            for chance, result, counts in dice.paths(contest.step, state, choices, dice):
                if type(result) is Verdict:
                    edges.append((chance, result[:2], counts))
                    continue
                place = places.setdefault(result, len(states))
                if place == len(states):
                    states.append(result)
                edges.append((chance, place, counts))
            rows.append(edges)
        nodes.append(Node(options, rows))
        if len(states) > MAX_STATES:
            raise Refused(f"exact odds stop at {MAX_STATES:,} positions, and this has more")
    return Graph(places, nodes)


def _options(contest: AnyContest, state: Any, side: int) -> Options:
    question = contest.ask(state, side)
    if question is None:
        return (None,)
    ordered = contest.standing(state, side)
    return tuple(question.options) if ordered is None else (ordered,)
