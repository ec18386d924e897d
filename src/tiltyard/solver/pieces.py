"""A contest with open choices as arrays, in which equal pieces of play are stored once.

Everything that has a value has a place in one row of values:

- a node: a state that play comes round to, one of the contest's `hubs`;
- a game: one step's choices and chances, shared by all states of one `likeness`;
- a slot: the first, second... hub of whichever node is being worked out;
- an exit: a way out of the present counts, by counting or by a verdict.

A node's piece is its own game and those that follow before play is at a hub again.
"""

from collections.abc import Hashable
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from tiltyard.engine import Verdict
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.solver.counting import Counts, chance_of_nothing
from tiltyard.solver.explorer import Explorer
from tiltyard.solver.graph import Ending, explorer_for, open_options
from tiltyard.solver.matrix import Floats, Ints

SLOTS = 8  # they have the first places
MAX_PATHS = 800_000  # runs of a step: some ten seconds
MAX_CELLS = 4096  # pairs of options at one choice
MAX_VALUES = 1.5e7  # places at all counts: up to half a minute's work


class Arrays(NamedTuple):
    nodes: Ints  # place, first hub's place, hubs, and the range of its piece in `steps`
    steps: Ints  # games, each after those that it leads to
    games: Ints  # place, rows, columns, first cell
    cell_starts: Ints  # where the edges of each pair of options begin
    chances: Floats  # of each edge
    targets: Ints
    link_starts: Ints  # where each node's links begin
    links: Ints  # the slots, nodes and exits by which play leaves a node's piece
    linked: Ints  # the same, with a node in place of each slot


class _Piece(NamedTuple):
    place: int
    steps: list[int]
    links: list[int]


class Pieces:
    def __init__(self, contest: AnyContest, starts: list[Any], room: list[int]) -> None:
        self.contest, self.room = contest, room
        self.size = SLOTS
        self.first_hubs: dict[tuple[Hashable, ...], int] = {}  # by the likenesses of all
        self.exits: dict[tuple[int | Ending, Counts], int] = {}
        self.parts: dict[Any, Any] = {}  # of rules, as the explorer worked them out
        self.arrays = _Builder(self).build(starts)

    def place_of(self, state: Any) -> int | None:
        """None for a state between hubs, and a KeyError for one that play was not to reach."""
        hubs = self.contest.hubs(state)
        first = self.first_hubs[tuple(map(self.contest.likeness, hubs))]
        return first + hubs.index(state) if state in hubs else None


class _Builder:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.contest = pieces, pieces.contest
        self.dice: Explorer = explorer_for(self.contest, pieces.parts)
        self.waiting: list[tuple[int, tuple[Any, ...], tuple[Hashable, ...]]] = []
        self.places: dict[Any, int] = {}  # of the hubs that have been met
        self.known: dict[Hashable, _Piece] = {}
        self.games: list[int] = []
        self.cell_starts = [0]
        self.chances: list[float] = []
        self.targets: list[int] = []
        self.paths = 0
        self.most_places = int(MAX_VALUES / prod(pieces.room))

    def build(self, starts: list[Any]) -> Arrays:
        for state in starts:
            self._node(self.contest.hubs(state)[0])
            self._piece(state, self.contest.hubs(state), self.contest.likeness(state))
        nodes: list[int] = []
        steps: list[int] = []
        links: list[int] = []
        link_starts, first_steps = [0], {}
        for first, hubs, likenesses in self.waiting:  # which grows as it is read
            for at, likeness in enumerate(likenesses):
                piece = self.known.get(likeness) or self._piece(hubs[at], hubs, likeness)
                if piece.place not in first_steps:
                    first_steps[piece.place] = len(steps)
                    steps += piece.steps
                begin = first_steps[piece.place]
                nodes += first + at, first, len(hubs), begin, begin + len(piece.steps)
                links += piece.links
                link_starts.append(len(links))
        table, ways = _ints(nodes).reshape(-1, 5), _ints(links)
        first_hubs = np.repeat(table[:, 1], np.diff(link_starts))
        return Arrays(
            table,
            _ints(steps),
            _ints(self.games).reshape(-1, 4),
            _ints(self.cell_starts),
            np.array(self.chances),
            _ints(self.targets),
            _ints(link_starts),
            ways,
            np.where(ways < SLOTS, ways + first_hubs, ways).astype(np.uint32),
        )

    def _new_places(self, number: int = 1) -> int:
        self.pieces.size += number
        if self.pieces.size > self.most_places:
            first, second = self.pieces.room
            raise _out_of_reach(
                f"over {self.most_places:,} positions at each of {first:,} by {second:,} "
                "scores or wounds"
            )
        return self.pieces.size - number

    def _node(self, state: Any, hubs: tuple[Any, ...] = ()) -> int:
        if place := self.places.get(state):
            return place
        hubs = hubs or self.contest.hubs(state)
        if state not in hubs or len(hubs) > SLOTS:
            raise ValueError(f"play must come to other hubs at one of them, of up to {SLOTS}")
        likenesses = tuple(map(self.contest.likeness, hubs))
        if not (first := self.pieces.first_hubs.get(likenesses)):
            first = self.pieces.first_hubs[likenesses] = self._new_places(len(hubs))
            self.waiting.append((first, hubs, likenesses))
        place = self.places[state] = first + hubs.index(state)
        return place

    def _exit(self, to: int | Ending, counts: Counts) -> int:
        exits = self.pieces.exits
        return exits.get((to, counts)) or exits.setdefault((to, counts), self._new_places())

    def _piece(self, state: Any, hubs: tuple[Any, ...], likeness: Hashable) -> _Piece:
        if piece := self.known.get(likeness):
            return piece
        options = [open_options(self.contest, state, side) for side in (0, 1)]
        if len(options[0]) * len(options[1]) > MAX_CELLS:
            raise _out_of_reach(f"a choice of {len(options[0])} by {len(options[1])} options")
        inner: dict[int, _Piece] = {}
        cells = [self._edges(state, choices, hubs, inner) for choices in product(*options)]
        number, place = len(self.games) // 4, self._new_places()
        self.games += place, len(options[0]), len(options[1]), len(self.cell_starts) - 1
        for edges in cells:
            self.targets += edges
            self.chances += edges.values()
            self.cell_starts.append(len(self.targets))
        steps = dict.fromkeys([step for one in inner.values() for step in one.steps])
        links = set().union(*cells, *[one.links for one in inner.values()]).difference(inner)
        piece = self.known[likeness] = _Piece(place, [*steps, number], sorted(links))
        return piece

    def _edges(
        self, state: Any, choices: Any, hubs: tuple[Any, ...], inner: dict[int, _Piece]
    ) -> dict[int, float]:
        """The chance of each place after one step. Pieces on the way are added to `inner`."""
        contest, places, again = self.contest, self.places, 0.0
        edges: dict[int, float] = {}
        paths = self.dice.paths(contest.step, state, choices, self.dice)
        for chance, result, counts in paths:
            if type(result) is Verdict:
                to = self._exit(result[:2], counts)
            elif counts:
                if any(count.out for count in counts):
                    raise ValueError("a step whose counter reached its limit must give a verdict")
                node, nothing = self._node(result), chance_of_nothing(counts)
                if nothing:
                    edges[node] = edges.get(node, 0.0) + chance * nothing
                if nothing == 1:
                    continue
                to = self._exit(node, counts)
            elif result in hubs:
                to = hubs.index(result)
            elif place := places.get(result):
                to = place
            elif (others := contest.hubs(result)) != hubs:
                to = self._node(result, others)
            elif result == state:  # as when a tie is rolled again
                again += chance
                continue
            else:
                piece = self._piece(result, hubs, contest.likeness(result))
                to, inner[piece.place] = piece.place, piece
            edges[to] = edges.get(to, 0.0) + chance
        self.paths += len(paths)
        if self.paths > MAX_PATHS:
            raise _out_of_reach(f"over {MAX_PATHS:,} moves")
        return {to: chance / (1 - again) for to, chance in edges.items()} if again else edges


def _out_of_reach(size: str) -> Refused:
    return Refused(f"best play is out of reach: this contest has {size}; give standing orders")


def _ints(numbers: list[int]) -> Ints:
    return np.array(numbers, np.uint32)  # unsigned, so that compiled code indexes with no test
