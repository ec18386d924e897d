"""A Kingdom bot's shopping.

Each change to one part of the kit is weighed alone. Their gains are then taken to add up, to find
the best few baskets that the purse allows, and those are weighed again as wholes.
"""

from collections import Counter
from functools import lru_cache
from math import inf
from operator import add, itemgetter, sub
from typing import Any, NamedTuple, TypeVar

from tiltyard.bots.outlook import Outlook
from tiltyard.bots.scales import Kit, Rack
from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight, Lance, Numbers, armoury
from tiltyard.rulesets.kingdom.market import Happening
from tiltyard.rulesets.kingdom.orders import Trade

FUSS = 0.004  # the least gain that a change is worth
LONGEST_RACK = 3
BASKETS = 3

Offer = TypeVar("Offer", bound=tuple[Any, ...])  # its cost, its gain, and what else


class Owned(NamedTuple):
    lances: Rack
    armour: str | None
    steed: str | None
    artifacts: tuple[str, ...]
    left_off: tuple[str, ...]


def owned_by(knight: Knight) -> Owned:
    return Owned(knight.lances, knight.armour, knight.steed, knight.artifacts, knight.left_off)


class Change(NamedTuple):
    """To one part of the kit. A negative cost brings ducats in."""

    cost: int
    trades: tuple[Trade, ...] = ()
    adds: Numbers = ()
    rack: Rack = ()


class Basket(NamedTuple):
    cost: int
    gain: float
    changes: tuple[Change, ...]

    @property
    def trades(self) -> tuple[Trade, ...]:
        """What brings ducats in comes first, so that the purse never runs dry on the way."""
        changes = sorted(self.changes, key=lambda change: change.cost)
        return tuple(trade for change in changes for trade in change.trades)


@lru_cache(maxsize=8192)
def baskets(
    outlook: Outlook, event: Happening | None, kit: Kit, owned: Owned, ducats: int
) -> list[Basket]:
    """Those that fit the knight to ride and gain more than any cheaper one, cheapest first."""
    found = [Basket(0, 0.0, ())]
    for part in _weighed_changes(outlook, event, kit, owned, ducats):
        # Most sums are dropped, so only those on the frontier become baskets.
        sums = [
            (old.cost + new.cost, old.gain + new.gain, old, new) for old in found for new in part
        ]
        found = [
            Basket(cost, gain, old.changes + new.changes)
            for cost, gain, old, new in _frontier(sums)
        ]
    return found


def shortlist(found: list[Basket], ducats: int, thrift: float) -> list[Basket]:
    """The best that the purse allows, best first. `thrift` is what a ducat kept is worth."""
    allowed = [basket for basket in found if basket.cost <= ducats]
    return sorted(allowed, key=lambda basket: thrift * basket.cost - basket.gain)[:BASKETS]


def best_of(outlook: Outlook, kit: Kit, some: list[Basket], thrift: float) -> Basket:
    """Weighs each again, as a whole and against the rest of the field too."""
    if len(some) == 1:
        return some[0]
    worths = outlook.worth([changed(kit, *basket.changes) for basket in some])
    return max(
        zip(worths, some, strict=True),
        key=lambda one: one[0] - thrift * one[1].cost - FUSS * _count(one[1]),
    )[1]


def _count(basket: Basket) -> int:
    return sum(bool(change.trades) for change in basket.changes)


def _weighed_changes(
    outlook: Outlook, event: Happening | None, kit: Kit, owned: Owned, ducats: int
) -> list[list[Basket]]:
    """For each part of the kit, the changes that no cheaper one beats."""
    house = outlook.house
    spare = sum(market.resale(house, Ware("lance", *lance)) for lance in owned.lances)
    price_of = _lance_prices(house, event)
    means = max(ducats + spare, 0 if owned.lances else 2 * min(price_of.values()))
    parts = [
        [change for change in part if change.cost <= means]
        for part in _gear_changes(house, event, owned._replace(lances=()))
    ]
    # Each lance is tried in first place. The few that are good for their price then make racks.
    trials = [
        Change(price, rack=(x, *kit.rack[1:])) for x, price in price_of.items() if price <= means
    ]
    now, *worths = outlook.worth(
        [kit, *(changed(kit, x) for part in (*parts, trials) for x in part)]
    )
    gains = iter(worths)
    *weighed, tried = (
        _frontier([Basket(x.cost, next(gains) - now - FUSS * bool(x.trades), (x,)) for x in part])
        for part in (*parts, trials)
    )
    good = [basket.changes[0].rack[0] for basket in tried]
    racks = [_restock(house, event, owned.lances, rack) for rack in _racks(owned.lances, good)]
    racks = [change for change in racks if change.cost <= means]
    worths = outlook.worth([changed(kit, change) for change in racks]) if racks else []
    gained = zip(racks, worths, strict=True)
    return [
        *weighed,
        [Basket(x.cost, worth - now - FUSS * bool(x.trades), (x,)) for x, worth in gained],
    ]


def _racks(old: Rack, good: list[Lance]) -> list[Rack]:
    racks = [old, old[:-1], old[1:], old[1:] + old[:1]]
    for lance in good[:1] + good[1:][-2:]:
        racks += [(lance, *old), (*old, lance), (lance, *old[1:]), (lance, *old[:-1])]
        racks += [(lance, lance), (lance, good[0])] if len(old) < 2 else []
    return [x for x in dict.fromkeys(racks) if 0 < len(x) <= max(LONGEST_RACK, len(old))]


@lru_cache(maxsize=16384)
def _restock(house: House, event: Happening | None, old: Rack, new: Rack) -> Change:
    sold = [Ware("lance", *lance) for lance in (Counter(old) - Counter(new)).elements()]
    bought = [Ware("lance", *lance) for lance in (Counter(new) - Counter(old)).elements()]
    prices = market.prices(house, event)
    cost = sum(map(prices.__getitem__, bought)) - sum(market.resale(house, x) for x in sold)
    trades = (*(Trade("sell", x) for x in sold), *(Trade("buy", x) for x in bought))
    return Change(cost, trades, rack=new)


@lru_cache(maxsize=64)
def _lance_prices(house: House, event: Happening | None) -> dict[Lance, int]:
    return {x.lance: price for x, price in market.prices(house, event).items() if x.kind == "lance"}


@lru_cache(maxsize=1024)
def _gear_changes(house: House, event: Happening | None, owned: Owned) -> list[list[Change]]:
    prices, numbers, parts = market.prices(house, event), armoury(house), []
    for kind, old, shelf in (
        ("armour", owned.armour, numbers.armours),
        ("steed", owned.steed, numbers.steeds),
    ):
        wares = {ware.name: ware for ware in prices if ware.kind == kind}
        refund = market.resale(house, wares.pop(old)) if old else 0
        part = [Change(0)] if old else []
        for name, ware in wares.items():
            adds = tuple(map(sub, shelf[name][1], shelf[old][1])) if old else shelf[name][1]
            part.append(Change(prices[ware] - refund, (Trade("buy", ware),), adds))
        parts.append(part)
    for ware, price in prices.items():
        if ware.kind == "artifact" and ware.name not in owned.artifacts:
            bought = Change(price, (Trade("buy", ware),), numbers.artifacts[ware.name][1])
            parts.append([Change(0), bought])
    for name in dict.fromkeys(owned.artifacts):
        ware = Ware("artifact", name)
        missed = owned.artifacts.count(name) == 1 and name not in owned.left_off
        adds = tuple(-number * missed for number in numbers.artifacts[name][1])
        parts.append([Change(0), Change(-market.resale(house, ware), (Trade("sell", ware),), adds)])
    return parts


def changed(kit: Kit, *changes: Change) -> Kit:
    body, rack, favoured = kit
    for change in changes:
        body = tuple(map(add, body, change.adds)) if change.adds else body
        rack = change.rack or rack
    return Kit(body, rack, favoured)


def _frontier(offers: list[Offer]) -> list[Offer]:
    """Those that gain more than any cheaper one, cheapest first."""
    by_gain = sorted(offers, key=itemgetter(1), reverse=True)
    kept, most = [], -inf
    for offer in sorted(by_gain, key=itemgetter(0)):
        if offer[1] > most + 1e-9:
            kept.append(offer)
            most = offer[1]
    return kept
