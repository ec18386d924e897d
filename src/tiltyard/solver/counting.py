"""What a step's counts come to, wherever the counters stand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from tiltyard.dice import Counter
from tiltyard.solver.matrix import Floats


@dataclass(eq=False, slots=True)  # compared by identity, as hashing the chances would be slow
class Count:
    """What a path adds to a side's counter.

    The running sum of `added` is the chance that the path is taken with so much room left.
    Unless the side is `out`, that makes it the chance of each amount.
    """

    side: int
    out: bool  # on this path the counter reached its limit
    added: Floats


Counts = tuple[Count, ...]  # at most one for each side
Counters = tuple[Counter, Counter]


def counts_for(side: int, amounts: Sequence[int], chances: Sequence[float]) -> Counts:
    """Adding one of these amounts: short of the limit and then, unless all are 0, reaching it."""
    short = np.bincount(amounts, chances).astype(np.float64)
    short /= short.sum()  # so that a lone amount has a chance of exactly 1
    reaching = -short
    reaching[0] += 1.0
    return (Count(side, False, short), Count(side, True, reaching))[: len(short)]


@lru_cache(maxsize=4096)
def joined(counts: Counts, count: Count) -> Counts:
    """A path's counts, with one more."""
    for at, earlier in enumerate(counts):
        if earlier.side == count.side:
            both = Count(count.side, count.out, np.convolve(earlier.added, count.added))
            return (*counts[:at], both, *counts[at + 1 :])
    return (*counts, count)


def mixed(weights: dict[Count, float]) -> Count:
    """One count for several of the same side and outcome."""
    first, *others = weights
    if not others:
        return first
    added = np.zeros(max([len(count.added) for count in weights]))
    for count, weight in weights.items():
        added[: len(count.added)] += weight * count.added
    return Count(first.side, first.out, added / sum(weights.values()))


def room_left(counters: Counters, counts: tuple[int, int]) -> list[int]:
    """How many values each counter can yet take. One without a limit is of no account."""
    return [
        1 if counter.limit is None else max(counter.limit - count, 1)
        for counter, count in zip(counters, counts, strict=True)
    ]


def chance_of_nothing(counts: Counts) -> float:
    nothing = 1.0
    for count in counts:
        nothing *= count.added.item(0)
    return nothing


def spreads(paths: Sequence[Counts], room: list[int]) -> Floats:
    """What each path adds, as far as there is room, by [path, side, amount]."""
    rows = np.zeros((len(paths), 2, width := max(room)))
    rows[:, :, 0] = 1.0
    for at, counts in enumerate(paths):
        for count in counts:
            rows[at, count.side, : len(count.added)] = count.added[:width]
    return rows


def totals(
    counts: Counts, before: tuple[int, int], counters: Counters
) -> Iterator[tuple[float, tuple[int, int]]]:
    """Where the counters may stand after a path that counted so, each with its chance."""
    room, ways = room_left(counters, before), [[(0, 1.0)], [(0, 1.0)]]
    for count in counts:
        fitting = count.added[: room[count.side]].tolist()
        ways[count.side] = (
            [(room[count.side], sum(fitting))] if count.out else [*enumerate(fitting)]
        )
    for (first, chance), (second, share) in product(*ways):
        if chance * share > 0:
            yield chance * share, (before[0] + first, before[1] + second)
