"""Weighing a Kingdom knight's training and shopping, in compiled loops.

It knows no rule: it is handed what each drill and each offer adds to a kit, and what it costs.
Worth is counted in the logarithm of the title's chance, roughly.
"""

from math import log

import numpy as np
from numba import njit

from tiltyard.bots.scales import KIT, Scales, chances
from tiltyard.solver.matrix import Floats, Ints

# An offer is a row: what it adds to a kit, and then these. A market is the offers of the lances'
# stall, and those of all the others. A basket is the sum of one offer from each stall, and lists
# them from its column STALL on.
COST, TRADES, STALL = KIT, KIT + 1, KIT + 2

HOPE = 0.02  # added to every chance, so that a hopeless joust doesn't outweigh all the rest
FUSS = 0.004  # the least that a trade must be worth

# The next foes, some of the rest of the field, and how many rounds come after the next joust.
Outlook = tuple[Ints, Ints, int]


@njit(cache=True)
def plus(kit: Ints, changes: Ints) -> Ints:
    """The kit with each change."""
    kits = np.empty((len(changes), KIT), np.int64)
    for at in range(len(kits)):
        for part in range(KIT):
            kits[at, part] = kit[part] + changes[at, part]
    return kits


@njit(cache=True)
def weigh(scales: Scales, outlook: Outlook, kit: Ints, changes: Ints) -> Floats:
    """The kit's worth with each change, in [the next joust, any one later joust]."""
    foes, others, _ = outlook
    kits = plus(kit, changes)
    now = chances(scales, kits, foes)
    then = chances(scales, kits, others) if len(others) else now
    worths = np.empty((2, len(kits)))
    for at in range(len(kits)):
        worths[0, at], worths[1, at] = log(now[at] + HOPE), log(then[at] + HOPE)
    return worths


@njit(cache=True)
def best(scales: Scales, outlook: Outlook, kit: Ints, offers: Ints, thrift: float) -> int:
    """The offer that is worth the most. `thrift` is what a ducat kept is worth."""
    worths, chosen, most = weigh(scales, outlook, kit, offers), 0, -np.inf
    for at in range(len(offers)):
        price = thrift * offers[at, COST] + FUSS * offers[at, TRADES]
        worth = worths[0, at] + outlook[2] * worths[1, at] - price
        if worth > most + 1e-9:
            chosen, most = at, worth
    return chosen


@njit(cache=True)
def shop(
    scales: Scales,
    outlook: Outlook,
    kit: Ints,
    drills: Ints,
    market: tuple[Ints, Ints],
    ducats: int,
    thrift: float,
) -> tuple[Ints, Ints]:
    """The best basket for the kit after its best drill, and that kit with it, as a list of one.

    If the purse can't make the knight fit to ride, the basket is empty.
    """
    drilled = plus(kit, drills)[best(scales, outlook, kit, drills, thrift)]
    baskets = _baskets(scales, outlook[0], drilled, market, ducats)
    if not len(baskets):
        baskets = np.zeros((1, STALL), np.int64)
    at = best(scales, outlook, drilled, baskets, thrift)
    return baskets[at], plus(drilled, baskets[at : at + 1])


@njit(cache=True)
def _baskets(scales: Scales, foes: Ints, kit: Ints, market: tuple[Ints, Ints], ducats: int) -> Ints:
    """Those within the purse that beat every cheaper one against the foes."""
    stalls = market[-1][-1, STALL] + 1
    cheapest, sizes = np.full(stalls, 2**40), np.zeros(stalls, np.int64)
    for offers in market:
        for at in range(len(offers)):
            cheapest[offers[at, STALL]] = min(cheapest[offers[at, STALL]], offers[at, COST])
            sizes[offers[at, STALL]] += 1
    baskets = np.zeros((1, STALL + stalls), np.int64)
    for stall in range(stalls):
        offers, means = market[min(stall, 1)], ducats - cheapest[stall + 1 :].sum()
        first = sizes[1:stall].sum()
        fuller, count = np.empty((len(baskets) * sizes[stall], STALL + stalls), np.int64), 0
        for old in range(len(baskets)):
            for new in range(first, first + sizes[stall]):
                if baskets[old, COST] + offers[new, COST] <= means:
                    for column in range(STALL + stalls):
                        fuller[count, column] = baskets[old, column]
                    for column in range(STALL):
                        fuller[count, column] += offers[new, column]
                    fuller[count, STALL + stall] = new
                    count += 1
        baskets = _frontier(fuller[:count], chances(scales, plus(kit, fuller[:count]), foes))
    return baskets


@njit(cache=True)
def _frontier(baskets: Ints, wins: Floats) -> Ints:
    """Those that win more than any cheaper one."""
    kept, count = np.empty(len(baskets), np.int64), 0
    for at in range(len(baskets)):
        wins[at] -= FUSS / 2 * baskets[at, TRADES]
        for old in range(count):
            if baskets[kept[old], COST] <= baskets[at, COST] and wins[kept[old]] > wins[at] - 1e-9:
                break
        else:
            left = 0
            for old in range(count):
                if baskets[kept[old], COST] < baskets[at, COST] or wins[kept[old]] > wins[at]:
                    kept[left] = kept[old]
                    left += 1
            kept[left], count = at, left + 1
    frontier = np.empty((count, baskets.shape[1]), np.int64)
    for at in range(count):
        for column in range(baskets.shape[1]):
            frontier[at, column] = baskets[kept[at], column]
    return frontier
