"""Best play by backward induction, for any contest that has choices and no loops."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

import numpy as np

from tiltyard.errors import Refused
from tiltyard.solver.graph import Edge, Graph
from tiltyard.solver.matrix import Floats, solve_game, workspace
from tiltyard.solver.solution import Endings, Solution


class InductionSolution(Solution):
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.order = _last_first(graph)
        self.values: dict[int, float] = {}
        self.mixes: dict[int, Floats] = {}
        for place in self.order:
            node = graph.nodes[place]
            rows, columns = map(len, node.options)
            wins = np.array([self._value(edges) for edges in node.edges]).reshape(rows, columns)
            mixes = self.mixes[place] = np.empty((2, size := max(rows, columns)))
            self.values[place] = solve_game(wins, rows, columns, mixes, *workspace(size))
        self.win = self.values[0]

    def _value(self, edges: list[Edge]) -> float:
        return sum(
            chance * (self.values[to] if isinstance(to, int) else 1 - to[0])
            for chance, to, _ in edges
        )

    def endings(self) -> Endings:
        reached: dict[Any, float] = defaultdict(float, {0: 1.0})
        for place in reversed(self.order):
            node, mixes = self.graph.nodes[place], self.mixes[place]
            shares = product(*(mixes[side, : len(node.options[side])] for side in (0, 1)))
            for (first, second), edges in zip(shares, node.edges, strict=True):
                for chance, to, _ in edges:
                    reached[to] += reached[place] * float(first * second) * chance
        return {to: chance for to, chance in reached.items() if isinstance(to, tuple)}

    def mix(self, state: Any, side: int) -> dict[str, float]:
        place = self.graph.places[state]
        shares = zip(self.graph.nodes[place].options[side], self.mixes[place][side], strict=False)
        return {option: float(share) for option, share in shares if option}


def _last_first(graph: Graph) -> list[int]:
    edges = [[edge for row in node.edges for edge in row] for node in graph.nodes]
    why = Refused(
        "best play is solved only for contests without loops or counters that end them; "
        "give both sides standing orders"
    )
    if any(counts for row in edges for _, _, counts in row):
        raise why
    after = {
        place: {to for _, to, _ in row if isinstance(to, int)} for place, row in enumerate(edges)
    }
    try:
        return list(TopologicalSorter(after).static_order())
    except CycleError:
        raise why from None
