"""All that a Kingdom knight can do to their kit, as the offers that `weighing` reads."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from operator import sub
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom import happenings, market, rest
from tiltyard.rulesets.kingdom.bot.chance_table import SPARE
from tiltyard.rulesets.kingdom.bot.planning import AFTERMATH, BLESSINGS, COST, DRILLS, STALL, TRADES
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import lists
from tiltyard.rulesets.kingdom.knight import (
    JOUSTING_STATS,
    Knight,
    Lance,
    Numbers,
    Rider,
    Source,
    armoury,
    summed,
)
from tiltyard.rulesets.kingdom.orders import DayOrder, Trade
from tiltyard.solver.clash_tables import blow_table
from tiltyard.solver.matrix import Ints

Rack = tuple[Lance, ...]
Trades = tuple[Trade, ...]
Names = tuple[str, ...]

NOTHING = (0,) * len(Rider._fields)
MOST_WARES = 200_000  # in all the stalls of lances that are remembered
MOST_WORN = 8  # magical items of which every choice is tried


class Offer(NamedTuple):
    adds: Numbers = NOTHING
    cost: int = 0  # a negative one brings ducats in
    trades: Trades = ()


class Gear(NamedTuple):
    """The stalls of armour, of steeds, and of each magical item."""

    table: Ints
    offers: list[Offer]


class LancePurchases(NamedTuple):
    """Every way to buy some number of one lance."""

    table: Ints
    purchases: list[tuple[Trades, Rack]]


class Lances(NamedTuple):
    """The stall of lances: each way to thin the rack, with each purchase of lances."""

    table: Ints
    ways: list[tuple[Trades, Rack, LancePurchases]]  # the sales, and what is kept

    def offer(self, at: int) -> tuple[Trades, Rack]:
        for sales, kept, purchases in self.ways:
            if at < len(purchases.purchases):
                trades, bought = purchases.purchases[at]
                return sales + trades, bought + kept
            at -= len(purchases.purchases)
        raise IndexError(at)


def basket(lances: Lances, gear: Gear, taken: list[int]) -> tuple[Trades, Rack]:
    """What brings ducats in comes first, so that the purse never runs dry on the way."""
    trades, rack = lances.offer(taken[0]) if taken else ((), ())
    for at in taken[1:]:
        _, cost, more = gear.offers[at]
        trades = more + trades if cost < 0 else trades + more
    return trades, rack


class Offers:
    """Remembers the offers under one house's rules, since knights come with the same gear."""

    def __init__(self, house: House) -> None:
        self.house, self.armoury = house, armoury(house)
        # From a rider's numbers and their spare lance to a row.
        self.weights = np.pad(blow_table(lists(house)).weights, ((0, 1), (0, STALL - SPARE)))
        self.weights[-1, SPARE] = 1
        usual = market.prices(house, None)
        self.price_changers = {x for x in house.day_events if market.prices(house, x) != usual}
        self.middling = market.middling_lance(house)
        drilled = (rest.trained(house, Knight(name=""), stat) for stat in JOUSTING_STATS)
        days = [NOTHING] * AFTERMATH
        days[DRILLS:BLESSINGS] = [summed(self.armoury.body(knight)) for knight in drilled]
        days[BLESSINGS:AFTERMATH] = [numbers for _, numbers in self.armoury.blessings.values()]
        self.days = lru_cache(128)(lambda aftermath: self._table(map(Offer, [*days, aftermath])))
        self.lances = lru_cache(MOST_WARES // len(usual))(self._lance_stall)
        self.gear = lru_cache(4096)(self._gear_stalls)
        self.purchases = lru_cache(16)(self._lance_purchases)
        self.ways_to_wear = lru_cache(256)(self._ways_to_wear)

    def kits(self, knights: Iterable[Knight]) -> Ints:
        numbers: list[int] = []
        for knight in knights:
            numbers += summed(self.armoury.body(knight) + self._in_hand(knight.lances))
            numbers.append(len(knight.lances) > 1)
        rows = np.array(numbers, np.int64).reshape(-1, len(self.weights))
        return np.asarray(rows.dot(self.weights))

    def aftermath(self, event: str | None, knight: Knight) -> Numbers:
        """What the event would add to this knight after an action that it follows."""
        if not (deeds := self.house.happening(event).after):
            return NOTHING
        after = happenings.after(self.house, event, knight, deeds[0])
        return tuple(map(sub, summed(self.armoury.body(after)), summed(self.armoury.body(knight))))

    def stalls(self, event: str | None, knight: Knight) -> tuple[Lances, Gear]:
        event = event if event in self.price_changers else None
        gear = self.gear(event, knight.armour, knight.steed, knight.artifacts, knight.left_off)
        return self.lances(event, knight.lances), gear

    def _lance_stall(self, event: str | None, old: Rack) -> Lances:
        """Keep some lances, or buy one to ride with, alone or before a spare."""
        tables, ways, now = [], [], summed(self._in_hand(old))
        thinned = [(kept, 0) for kept in (old, old[:1], old[1:], old[1:] + old[:1]) if kept]
        for kept, number in dict.fromkeys([*thinned, ((), 1), (old[:1], 1 if old else 2)]):
            sold = list(old)
            for lance in kept:
                sold.remove(lance)
            sales = tuple(Trade("sell", Ware("lance", *lance)) for lance in sold)
            refund = sum(market.resale(self.house, sale.ware) for sale in sales)
            held = NOTHING if number else summed(self._in_hand(kept))
            row = self._table([Offer(tuple(map(sub, held, now)), -refund, sales)])
            row[0, SPARE] = (len(kept) + number > 1) - (len(old) > 1)
            purchases = self.purchases(event, number)
            tables.append(purchases.table + row)
            ways.append((sales, kept, purchases))
        return Lances(np.concatenate(tables), ways)

    def _lance_purchases(self, event: str | None, number: int) -> LancePurchases:
        if not number:
            return LancePurchases(self._table([Offer()]), [((), ())])
        offers, purchases = [], []
        for ware, price in market.prices(self.house, event).items():
            if ware.kind == "lance":
                trades, rack = (Trade("buy", ware),) * number, (ware.lance,) * number
                offers.append(Offer(summed(self._in_hand(rack)), price * number, trades))
                purchases.append((trades, rack))
        return LancePurchases(self._table(offers), purchases)

    def _in_hand(self, rack: Rack) -> list[Source]:
        """A knight with no lance is weighed with the middling one that they will have bought."""
        return self.armoury.lance(rack[0] if rack else self.middling)

    def _gear_stalls(
        self,
        event: str | None,
        armour: str | None,
        steed: str | None,
        artifacts: Names,
        left_off: Names,
    ) -> Gear:
        house, numbers, prices = self.house, self.armoury, market.prices(self.house, event)
        stalls = []
        for kind, old, purchases in (
            ("armour", armour, numbers.armours),
            ("steed", steed, numbers.steeds),
        ):
            wares = {ware.name: ware for ware in prices if ware.kind == kind}
            refund = market.resale(house, wares.pop(old)) if old else 0
            stalls.append([Offer()] if old else [])
            for name, ware in wares.items():
                adds = tuple(map(sub, purchases[name][1], purchases[old][1] if old else NOTHING))
                stalls[-1].append(Offer(adds, prices[ware] - refund, (Trade("buy", ware),)))
        for ware, price in prices.items():
            if ware.kind == "artifact" and ware.name not in artifacts:
                bought = Offer(numbers.artifacts[ware.name][1], price, (Trade("buy", ware),))
                stalls.append([Offer(), bought])
        for name in dict.fromkeys(artifacts):
            ware = Ware("artifact", name)
            missed = artifacts.count(name) == 1 and name not in left_off
            adds = tuple(-number * missed for number in numbers.artifacts[name][1])
            sold = Offer(adds, -market.resale(house, ware), (Trade("sell", ware),))
            stalls.append([Offer(), sold] if market.can_be_sold(house, ware) else [Offer()])
        offers = [offer for stall in stalls for offer in stall]
        table = self._table(offers)
        table[:, STALL] = [at for at, stall in enumerate(stalls, 1) for _ in stall]
        return Gear(table, offers)

    def _ways_to_wear(self, artifacts: Names, left_off: Names) -> tuple[Ints, list[DayOrder]]:
        """Each order changes some of the items, and the first changes none."""
        changes = [(name, name in left_off) for name in dict.fromkeys(artifacts)][:MOST_WORN]
        orders = [
            DayOrder(wear=wear)
            for count in range(len(changes) + 1)
            for wear in combinations(changes, count)
        ]
        knight = Knight(name="", artifacts=artifacts, left_off=left_off)
        kits = self.kits(rest.outfit(self.house, None, knight, order) for order in orders)
        return kits - self.kits([knight]), orders

    def _table(self, offers: Iterable[Offer]) -> Ints:
        adds, costs, trades = zip(*offers, strict=True)
        table = np.zeros((len(adds), STALL + 1), np.int64)
        table[:, :STALL] = np.dot(adds, self.weights[:-1])
        table[:, COST], table[:, TRADES] = costs, list(map(bool, trades))
        return table


offers_under = lru_cache(maxsize=4)(Offers)
