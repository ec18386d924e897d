"""What a step's counts come to, wherever the counters stand."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from tiltyard.dice import Counter
from tiltyard.solver.explorer import Count
from tiltyard.solver.matrix import Floats

Counts = tuple[Count, ...]
Counters = tuple[Counter, Counter]


def room_left(counters: Counters, counts: tuple[int, int]) -> list[int]:
    """How many values each counter can yet take. One without a limit is of no account."""
    return [
        1 if counter.limit is None else max(counter.limit - count, 1)
        for counter, count in zip(counters, counts, strict=True)
    ]


def chance_of_nothing(counts: Counts) -> float:
    nothing = 1.0
    for count in counts:
        nothing *= dict(count.amounts).get(0, 0.0)
    return nothing


def spread(counts: Counts, room: list[int]) -> Floats:
    """For each side, the chance of adding each amount to its counter.

    For a side that is counted out, the running sum of its row is the chance of that with so
    much room left.
    """
    width = max(room)
    rows = np.zeros((2, width))
    rows[:, 0] = 1.0
    for side, amounts, out in counts:
        added = [0.0] * (max(amounts)[0] + 1)
        for amount, chance in amounts:
            added[amount] = chance
        after = np.convolve(rows[side], added[:width])[:width]
        rows[side] = rows[side] - after if out else after
    return rows


def totals(
    counts: Counts, before: tuple[int, int], counters: Counters
) -> Iterator[tuple[float, tuple[int, int]]]:
    """Where the counters may stand after a path that counted so, each with its chance."""
    for amounts in product(*(count.amounts for count in counts)):
        after, chance = list(before), 1.0
        for (side, _, out), (amount, share) in zip(counts, amounts, strict=True):
            after[side] += amount
            chance *= share * (out == (after[side] >= (counters[side].limit or 0)))
        if chance:
            yield chance, (after[0], after[1])
