"""Weighing a Kingdom knight's training and shopping, in compiled loops.

It knows no rule: it is handed what each drill and each offer adds to a kit, and what it costs.
Worth is counted in the logarithm of the title's chance, roughly.
"""

from math import exp, log

import numpy as np
from numba import njit

from tiltyard.bots.outlook import View
from tiltyard.bots.scales import KIT, Scales, chances
from tiltyard.solver.matrix import Floats, Ints

# An offer is a row: what it adds to a kit, and then these. A market is the offers of the lances'
# stall, and those of all the others. A basket is the sum of one offer from each stall, and lists
# them from its column STALL on.
COST, TRADES, STALL = KIT, KIT + 1, KIT + 2

HOPE = 0.02  # added to every chance, so that a hopeless joust doesn't outweigh all the rest
FUSS = 0.004  # the least that a trade must be worth

# What a day may add to a kit is a table of offers too, with these rows.
IDLE, DRILLS, BLESSINGS, POISON = 0, 1, 5, 9

Market = tuple[Ints, Ints, int]  # the lances' stall, all the other stalls, and the purse
Outlook = tuple[Ints, Ints, int]  # a View's foes and others as kits, and its later rounds


@njit(cache=True)
def plan_rest(
    scales: Scales,
    kits: Ints,
    view: View,
    days: Ints,
    drills: tuple[int, int],
    markets: tuple[Market, Market],
    errands: tuple[bool, bool],
    thrift: float,
) -> tuple[Ints, tuple[float, ...]]:
    """A basket, and with it the worth of each drill, of a blessing and of poison, and the chance
    of losing a later joust.

    `markets` are the knight's and the next foe's, and `errands` says which of them goes shopping.
    The knight shops as after the best of the `days` in the range `drills`. `thrift` is what a
    ducat kept is worth.
    """
    kit, (foes, others, later) = kits[view[0]], _outlook(kits, view)
    basket = np.zeros(STALL, np.int64)
    if errands[1]:
        theirs = (kits[view[0] : view[0] + 1], others[:0], later)
        foes = _shop(scales, theirs, foes[0], days[DRILLS:BLESSINGS], markets[1], thrift)[1]
    outlook = (foes, others, later)
    if errands[0]:
        basket = _shop(scales, outlook, kit, days[drills[0] : drills[1]], markets[0], thrift)[0]
    # New gear may call for other training.
    now, then = _weigh(scales, outlook, _plus(kit, basket.reshape(1, -1))[0], days)

    def lasting(day: int) -> float:
        return float(now[day] - now[IDLE] + later * (then[day] - then[IDLE]))

    trained = (lasting(DRILLS), lasting(DRILLS + 1), lasting(DRILLS + 2), lasting(DRILLS + 3))
    blessed, losing = now[BLESSINGS:POISON].mean() - now[IDLE], max(1 - exp(then[IDLE]), 0.0)
    return basket, (*trained, blessed, now[POISON] - now[IDLE], losing)


@njit(cache=True)
def choose(scales: Scales, kits: Ints, view: View, offers: Ints) -> int:
    return _best(scales, _outlook(kits, view), kits[view[0]], offers, 0.0)


@njit(cache=True)
def _outlook(kits: Ints, view: View) -> Outlook:
    return _rows(kits, view[1]), _rows(kits, view[2]), view[3]


@njit(cache=True)
def _rows(table: Ints, places: Ints) -> Ints:
    """As `table[places]`, which takes Numba far longer to compile."""
    rows = np.empty((len(places), table.shape[1]), np.int64)
    for at in range(len(places)):
        for column in range(table.shape[1]):
            rows[at, column] = table[places[at], column]
    return rows


@njit(cache=True)
def _plus(kit: Ints, offers: Ints) -> Ints:
    """The kit with each offer."""
    kits = np.empty((len(offers), KIT), np.int64)
    for at in range(len(kits)):
        for part in range(KIT):
            kits[at, part] = kit[part] + offers[at, part]
    return kits


@njit(cache=True)
def _weigh(scales: Scales, outlook: Outlook, kit: Ints, offers: Ints) -> tuple[Floats, Floats]:
    """The kit's worth with each offer, in the next joust and in any one later joust."""
    foes, others, _ = outlook
    kits = _plus(kit, offers)
    now = chances(scales, kits, foes)
    then = chances(scales, kits, others) if len(others) else now.copy()
    for at in range(len(kits)):
        now[at], then[at] = log(now[at] + HOPE), log(then[at] + HOPE)
    return now, then


@njit(cache=True)
def _best(scales: Scales, outlook: Outlook, kit: Ints, offers: Ints, thrift: float) -> int:
    now, then = _weigh(scales, outlook, kit, offers)
    chosen, most = 0, -np.inf
    for at in range(len(offers)):
        price = thrift * offers[at, COST] + FUSS * offers[at, TRADES]
        worth = now[at] + outlook[2] * then[at] - price
        if worth > most + 1e-9:
            chosen, most = at, worth
    return chosen


@njit(cache=True)
def _shop(
    scales: Scales, outlook: Outlook, kit: Ints, drills: Ints, market: Market, thrift: float
) -> tuple[Ints, Ints]:
    """The best basket for the kit after its best drill, and that kit with it, as a list of one.

    If the purse can't make the knight fit to ride, the basket is empty.
    """
    drilled = _plus(kit, drills)[_best(scales, outlook, kit, drills, thrift)]
    baskets = _baskets(scales, outlook[0], drilled, market[:2], market[2])
    if not len(baskets):
        baskets = np.zeros((1, STALL), np.int64)
    at = _best(scales, outlook, drilled, baskets, thrift)
    return baskets[at], _plus(drilled, baskets[at : at + 1])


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
        baskets = _frontier(fuller[:count], chances(scales, _plus(kit, fuller[:count]), foes))
    return baskets


@njit(cache=True)
def _frontier(baskets: Ints, wins: Floats) -> Ints:
    """Those that win enough more than any cheaper one."""
    kept, count = np.empty(len(baskets), np.int64), 0
    for at in range(len(baskets)):
        wins[at] -= FUSS / 2 * baskets[at, TRADES]
        for old in range(count):
            if baskets[kept[old], COST] <= baskets[at, COST] and wins[kept[old]] > wins[at] - FUSS:
                break
        else:
            left = 0
            for old in range(count):
                if baskets[kept[old], COST] < baskets[at, COST] or wins[kept[old]] > wins[at]:
                    kept[left] = kept[old]
                    left += 1
            kept[left], count = at, left + 1
    return _rows(baskets, kept[:count])
