"""Weighing a Kingdom knight's training and shopping, in compiled loops.

It knows no rule: it is handed what each drill and each offer adds to a kit, and what it costs.
Worth is counted in the logarithm of the title's chance, roughly.
"""

from math import exp, log

import numpy as np

from tiltyard.rulesets.kingdom.bot.chance_table import KIT, Table, chances
from tiltyard.rulesets.kingdom.bot.outlook import Prospect
from tiltyard.solver.compiling import compiled
from tiltyard.solver.matrix import Floats, Ints

# A row is a kit, and then what it cost and how many trades it took. An offer is what it adds to
# such a row, and then the stall that makes it.
COST, TRADES, STALL = KIT, KIT + 1, KIT + 2
# What a day may add to a kit is a table of offers too, with these places.
IDLE, DRILLS, BLESSINGS, AFTERMATH = 0, 1, 5, 9

HOPE = 0.02  # added to every chance, so that a hopeless joust doesn't outweigh all the rest
FUSS = 0.015  # the least that a trade must be worth
STEP = 0.004  # the least chance that a dearer basket must add

Market = tuple[Ints, Ints, int]  # the offers of the lances' stall, those of the rest, and the purse
Outlook = tuple[Ints, Ints, int]  # a Prospect's foes and others as rows, and its later rounds


@compiled()
def plan_rest(
    table: Table,
    kits: Ints,
    prospect: Prospect,
    days: Ints,
    drills: tuple[int, int],
    markets: tuple[Market, Market],
    errands: tuple[bool, bool],
    thrift: float,
) -> tuple[Ints, tuple[float, ...], float, float]:
    """The offer to take from each stall; with those, the worth of each drill and of a blessing;
    the worth of what the event adds to an action; and the chance of losing a later joust.

    `markets` are the knight's and the next foe's, and `errands` says which of them goes shopping.
    The knight shops as after the best of the `days` in the range `drills`. `thrift` is what a
    ducat kept is worth.
    """
    kit, foes, others, later = _seen(kits, prospect)
    (market, their_market), (shops, foe_shops) = markets, errands
    taken = np.empty(0, np.int64)
    if foe_shops:
        theirs = (kit, others[:0], later)
        foes, _, _ = _shop(table, theirs, foes[:1], days[DRILLS:BLESSINGS], their_market, thrift)
    outlook = (foes, others, later)
    if shops:
        some = days[drills[0] : drills[1]]
        kit, drill, taken = _shop(table, outlook, kit, some, market, thrift)
        for part in range(KIT):  # new gear may call for other training
            kit[0, part] -= some[drill, part]
    now, then = _weigh(table, outlook, _sums(kit, days))

    def lasting(day: int) -> float:
        return float(now[day] - now[IDLE] + later * (then[day] - then[IDLE]))

    trained = (lasting(DRILLS), lasting(DRILLS + 1), lasting(DRILLS + 2), lasting(DRILLS + 3))
    blessed = now[BLESSINGS:AFTERMATH].mean() - now[IDLE]
    return taken, (*trained, blessed), now[AFTERMATH] - now[IDLE], max(1 - exp(then[IDLE]), 0.0)


@compiled()
def choose(table: Table, kits: Ints, prospect: Prospect, offers: Ints) -> int:
    kit, foes, others, later = _seen(kits, prospect)
    return _best(table, (foes, others, later), _sums(kit, offers), 0.0)


@compiled()
def _seen(kits: Ints, prospect: Prospect) -> tuple[Ints, Ints, Ints, int]:
    place, foes, others, later = prospect
    return _rows(kits, np.full(1, place)), _rows(kits, foes), _rows(kits, others), later


@compiled()
def _rows(rows: Ints, places: Ints) -> Ints:
    """As `rows[places]`, which takes Numba far longer to compile."""
    some = np.empty((len(places), STALL), np.int64)
    for at in range(len(places)):
        for column in range(STALL):
            some[at, column] = rows[places[at], column]
    return some


@compiled()
def _sums(rows: Ints, offers: Ints) -> Ints:
    """Each row with each offer."""
    sums = np.empty((len(rows) * len(offers), STALL), np.int64)
    for row in range(len(rows)):
        for at in range(len(offers)):
            for column in range(STALL):
                sums[row * len(offers) + at, column] = rows[row, column] + offers[at, column]
    return sums


@compiled()
def _weigh(table: Table, outlook: Outlook, rows: Ints) -> tuple[Floats, Floats]:
    """Each row's worth in the next joust, and in any one later joust."""
    foes, others, _ = outlook
    now = chances(table, rows, foes)
    then = chances(table, rows, others) if len(others) else now.copy()
    for at in range(len(rows)):
        now[at], then[at] = log(now[at] + HOPE), log(then[at] + HOPE)
    return now, then


@compiled()
def _best(table: Table, outlook: Outlook, rows: Ints, thrift: float) -> int:
    now, then = _weigh(table, outlook, rows)
    later, chosen, most = outlook[2], 0, -np.inf
    for at in range(len(rows)):
        worth = now[at] + later * then[at] - thrift * rows[at, COST] - FUSS * rows[at, TRADES]
        if worth > most + 1e-9:
            chosen, most = at, worth
    return chosen


@compiled()
def _shop(
    table: Table, outlook: Outlook, kit: Ints, drills: Ints, market: Market, thrift: float
) -> tuple[Ints, int, Ints]:
    """The kit after its best drill and its best basket; that drill; and the offers in the basket.

    Baskets are filled stall by stall, and only those that beat every cheaper one go on. If the
    purse can't make the knight fit to ride, nothing is taken.
    """
    lances, gear, ducats = market
    drilled = _sums(kit, drills)
    drill = _best(table, outlook, drilled, thrift)
    stalls = gear[-1, STALL] + 1
    cheapest, ends = np.full(stalls, 2**40), np.zeros(stalls, np.int64)
    for offers in (lances, gear):
        for at in range(len(offers)):
            cheapest[offers[at, STALL]] = min(cheapest[offers[at, STALL]], offers[at, COST])
            ends[offers[at, STALL]] = at + 1
    rows, taken = drilled[drill : drill + 1], np.empty((1, stalls), np.int64)
    if cheapest.sum() > ducats:
        return rows, drill, taken[0, :0]
    for stall in range(stalls):
        first = ends[stall - 1] if stall > 1 else 0
        offers = (gear if stall else lances)[first : ends[stall]]
        sums = _sums(rows, offers)
        kept = _frontier(table, outlook[0], sums, ducats - cheapest[stall + 1 :].sum())
        rows, before, taken = _rows(sums, kept), taken, np.empty((len(kept), stalls), np.int64)
        for at in range(len(kept)):
            for earlier in range(stall):
                taken[at, earlier] = before[kept[at] // len(offers), earlier]
            taken[at, stall] = first + kept[at] % len(offers)
    at = _best(table, outlook, rows, thrift)
    return rows[at : at + 1], drill, taken[at]


@compiled()
def _frontier(table: Table, foes: Ints, rows: Ints, means: int) -> Ints:
    """The places of the rows within those means that win enough more than any cheaper one."""
    allowed, count = np.empty(len(rows), np.int64), 0
    for at in range(len(rows)):
        allowed[count] = at
        count += rows[at, COST] <= means
    wins = chances(table, _rows(rows, allowed[:count]), foes)
    # Those kept so far have their chances at the front of `wins`, which has been read already.
    kept, costs, size = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for new in range(count):
        # Around an even chance, a gain in chance is half the gain in worth.
        cost, win = rows[allowed[new], COST], wins[new] - FUSS / 2 * rows[allowed[new], TRADES]
        beaten = False
        for old in range(size):
            beaten |= (costs[old] <= cost) & (wins[old] > win - STEP)
        if not beaten:
            left = 0
            for old in range(size):
                kept[left], costs[left], wins[left] = kept[old], costs[old], wins[old]
                left += (costs[old] < cost) | (wins[old] > win)
            kept[left], costs[left], wins[left], size = allowed[new], cost, win, left + 1
    return kept[:size]
