"""A clash's rules as arrays: its blows once for the house rules, its states once for a shape."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tiltyard.engine import ClashRules, Verdict
from tiltyard.solver.explorer import Explorer
from tiltyard.solver.matrix import Floats, Ints

Lottery = tuple[tuple[Any, float], ...]  # verdicts with their chances


class BlowTable(NamedTuple):
    weights: Ints  # [striker or target, margin, number]
    stances: Ints  # [stance, number]
    spans: Ints  # [margin, (lowest, highest)]
    chances: Floats  # [the margins' cell, row by row; blow]


class StateTable(NamedTuple):
    """Endings come first, then the states, each after all that can follow it. The start is last."""

    after: Ints  # [state, first's blow * blows + second's blow]: a place among endings and states
    postures: Ints  # [state, side]
    situations: Ints  # [state, side]
    payoffs: Floats  # [ending]: the first side's chance


class Shape(NamedTuple):
    table: StateTable
    places: dict[Any, int]  # of states, in the table
    endings: list[Lottery]


@lru_cache(maxsize=16)
def blow_table(rules: ClashRules) -> tuple[BlowTable, list[Hashable]]:
    dice = Explorer()
    cells = [dice.outcomes(rules.blow, margins) for margins in product(*rules.spans)]
    blows = list(dict.fromkeys(blow for cell in cells for blow in cell))
    stances = np.array(list(rules.stances.values()), np.int64)
    nothing, units = [0] * stances.shape[1], np.eye(stances.shape[1], dtype=np.int64).tolist()
    weights = [
        [rules.margins(unit, nothing) for unit in units],
        [rules.margins(nothing, unit) for unit in units],
    ]
    table = BlowTable(
        np.array(weights, np.int64).transpose(0, 2, 1).copy(),
        stances,
        np.array([(span[0], span[-1]) for span in rules.spans], np.int64),
        np.array([[cell.get(blow, 0.0) for blow in blows] for cell in cells]),
    )
    return table, blows


@lru_cache(maxsize=1024)
def shape_of(rules: ClashRules, shape: Hashable, start: Any) -> Shape:
    pairs = list(product(blow_table(rules)[1], repeat=2))
    dice = Explorer()
    endings: dict[Lottery, int] = {}
    places: dict[Any, int] = {}
    rows: list[list[int]] = []

    def visit(state: Any) -> int:
        if state not in places:
            row = []
            for blows in pairs:
                results = dice.outcomes(rules.judge, shape, state, blows)
                if isinstance(result := next(iter(results)), Verdict):
                    row.append(~endings.setdefault(tuple(results.items()), len(endings)))
                else:
                    row.append(visit(result))
            places[state] = len(rows)
            rows.append(row)
        return places[state]

    visit(start)
    after = np.array(rows, np.int64)
    table = StateTable(
        np.where(after < 0, ~after, after + len(endings)),
        np.array([[rules.posture(state, side) for side in (0, 1)] for state in places], np.int64),
        np.array([[rules.situation(state, side) for side in (0, 1)] for state in places], np.int64),
        np.array([sum(chance * (1 - end.winner) for end, chance in one) for one in endings]),
    )
    return Shape(table, places, list(endings))
