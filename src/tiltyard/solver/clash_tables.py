"""A clash's rules as arrays: its blows once for the house rules, its states once for a shape."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from tiltyard.engine import ClashRules, Verdict
from tiltyard.solver.explorer import Explorer
from tiltyard.solver.matrix import Floats, Ints

Ending = tuple[tuple[Any, float], ...]  # verdicts with their chances


class BlowTable(NamedTuple):
    """A side's parts are what it adds to each margin as the striker, and then as the target."""

    weights: Ints  # [number, part]
    stances: Ints  # [stance, part]
    spans: Ints  # [margin, (lowest, highest)]
    chances: Floats  # [the margins' cell, row by row; blow]
    blows: list[Hashable]


class Games(NamedTuple):
    """The different games of a shape, each after all that can follow it. The start is last.

    A game is its lot, which is the chance of winning there and then, and a term for each pair
    of blows after which play goes on.
    """

    rows: Ints  # [game, (each side's posture, each side's situation, lot, where its terms end)]
    terms: Ints  # [term, (first's blow, second's blow, the game that follows)]
    lots: Ints  # [lot, each side's posture]
    payoffs: Floats  # [lot, first's blow, second's blow]


class Shape(NamedTuple):
    games: Games
    places: dict[Any, int]  # of states, in the next two
    game_of: Ints  # [state]
    after: Ints  # [state, first's blow, second's blow]: a place among the endings, then the states
    verdicts: list[Verdict]  # the first side's wins come first
    tosses: Floats  # rows of an ending, a verdict and its chance there, since a coin may decide


@lru_cache(maxsize=16)
def blow_table(rules: ClashRules) -> BlowTable:
    dice = Explorer()
    cells = [dice.outcomes(rules.blow, margins) for margins in product(*rules.spans)]
    blows = list(dict.fromkeys(blow for cell in cells for blow in cell))
    stances = np.array(list(rules.stances.values()), np.int64)
    nothing, units = [0] * stances.shape[1], np.eye(stances.shape[1], dtype=np.int64).tolist()
    weights = np.array(
        [[*rules.margins(unit, nothing), *rules.margins(nothing, unit)] for unit in units], np.int64
    )
    return BlowTable(
        weights,
        stances @ weights,
        np.array([(span[0], span[-1]) for span in rules.spans], np.int64),
        np.array([[cell.get(blow, 0.0) for blow in blows] for cell in cells]),
        blows,
    )


@lru_cache(maxsize=1024)
def shape_of(rules: ClashRules, shape: Hashable, start: Any) -> Shape:
    blows = blow_table(rules).blows
    pairs = list(product(blows, repeat=2))
    dice = Explorer()
    endings: dict[Ending, int] = {}
    places: dict[Any, int] = {}
    rows: list[list[int]] = []

    def visit(state: Any) -> int:
        if state not in places:
            row = []
            for pair in pairs:
                results = dice.outcomes(rules.judge, shape, state, pair)
                if isinstance(result := next(iter(results)), Verdict):
                    row.append(~endings.setdefault(tuple(results.items()), len(endings)))
                else:
                    row.append(visit(result))
            places[state] = len(rows)
            rows.append(row)
        return places[state]

    visit(start)
    payoffs = [sum(chance * (1 - end.winner) for end, chance in one) for one in endings]
    games, game_of = _merged(
        rules, shape, dict(zip(places, rows, strict=True)), payoffs, len(blows)
    )
    after = np.array(rows, np.int64).reshape(-1, len(blows), len(blows))
    after = np.where(after < 0, ~after, after + len(endings))
    every = dict.fromkeys(end for one in endings for end, _ in one)
    verdicts = {end: at for at, end in enumerate(sorted(every, key=attrgetter("winner")))}
    tosses = [(at, verdicts[end], chance) for one, at in endings.items() for end, chance in one]
    game_at = np.array(game_of, np.int64)
    return Shape(games, places, game_at, after, list(verdicts), np.array(tosses))


def _merged(
    rules: ClashRules,
    shape: Hashable,
    states: dict[Any, list[int]],
    payoffs: list[float],
    blows: int,
) -> tuple[Games, list[int]]:
    """States that differ only in what can no longer matter are one game."""
    lots: dict[tuple[tuple[int, ...], tuple[float, ...]], int] = {}
    games: dict[Hashable, int] = {}
    game_of: list[int] = []
    rows: list[tuple[int, ...]] = []
    terms: list[tuple[int, ...]] = []
    for state, row in states.items():
        postures = (rules.posture(state, 0), rules.posture(state, 1))
        won = tuple(payoffs[~to] if to < 0 else 0.0 for to in row)
        lot = lots.setdefault((postures, won), len(lots))
        head = (*postures, *(rules.situation(shape, state, side) for side in (0, 1)), lot)
        onward = tuple((*divmod(at, blows), game_of[to]) for at, to in enumerate(row) if to >= 0)
        game_of.append(games.setdefault((head, onward), len(games)))
        if len(rows) < len(games):
            terms += onward
            rows.append((*head, len(terms)))
    table = Games(
        np.array(rows, np.int64),
        np.array(terms, np.int64).reshape(-1, 3),
        np.array([postures for postures, _ in lots], np.int64),
        np.array([won for _, won in lots], np.float64).reshape(-1, blows, blows),
    )
    return table, game_of
