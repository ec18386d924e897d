"""All that a Kingdom knight can do about their gear on a rest day, as offers for a bot to weigh."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.bot.chances import SPARE, kits_under
from tiltyard.rulesets.kingdom.gear import Kind, Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight, Lance, armoury
from tiltyard.solver.matrix import Ints

Wares = tuple[Ware, ...]

# An offer's row is what it changes in a kit, and then its cost after sales, and the trades.
KIT, COST, TRADES = slice(0, -2), -2, -1


class Stall(NamedTuple):
    offers: Sequence[Wares]  # each is all that the knight would then own of the stall's wares
    rows: Ints
    cheapest: int


def stalls_for(house: House, event: str | None, knight: Knight) -> list[Stall]:
    """That of lances, that of armour and steed, and one for each magical item."""
    event, on_sale = _market(house, event)
    stalls = [
        _lances(house, event, knight.lances),
        _armour_and_steed(house, event, knight.armour, knight.steed),
    ]
    for name in dict.fromkeys((*knight.artifacts, *on_sale)):
        if market.can_be_sold(house, item := Ware("artifact", name)):
            worn = name not in knight.left_off
            stalls.append(_item(house, event, item, knight.artifacts.count(name), worn))
    return stalls


def without(wares: Iterable[Ware], others: Iterable[Ware]) -> list[Ware]:
    left = list(wares)
    for ware in others:
        if ware in left:
            left.remove(ware)
    return left


@lru_cache(maxsize=64)
def _market(house: House, event: str | None) -> tuple[str | None, list[str]]:
    """The event, unless it changes no price, and the magical items on sale."""
    prices = market.prices(house, event)
    on_sale = [ware.name for ware in prices if ware.kind == "artifact"]
    return event if prices != market.prices(house, None) else None, on_sale


@lru_cache(maxsize=2048)
def _lances(house: House, event: str | None, rack: tuple[Lance, ...]) -> Stall:
    """Keep some; or buy one, to ride alone or before a spare: the old first, or else a twin."""
    owned = tuple(Ware("lance", *lance) for lance in rack)
    kept = dict.fromkeys(filter(None, (owned, owned[:1], owned[1:], owned[1:] + owned[:1])))
    new, alone = _replacements(house, event, "lance", owned)
    spared = alone.copy()
    spared[:, SPARE] += 1
    spared[:, COST] += market.resale(house, owned[0]) if owned else alone[:, COST]
    offers = [*kept, *new, *(one + (owned[:1] or one) for one in new)]
    return _stall(offers, np.vstack([*(_row(house, event, owned, x) for x in kept), alone, spared]))


@lru_cache(maxsize=512)
def _armour_and_steed(
    house: House, event: str | None, armour: str | None, steed: str | None
) -> Stall:
    def choices(kind: Kind, name: str | None) -> tuple[list[Wares], Ints]:
        owned = (Ware(kind, name),) if name else ()
        new, rows = _replacements(house, event, kind, owned)
        return ([owned, *new], np.pad(rows, ((1, 0), (0, 0)))) if name else (new, rows)

    (armours, first), (steeds, second) = choices("armour", armour), choices("steed", steed)
    rows = (first[:, None] + second).reshape(-1, first.shape[1])
    return _stall([one + other for one in armours for other in steeds], rows)


@lru_cache(maxsize=512)
def _item(house: House, event: str | None, item: Ware, count: int, worn: bool) -> Stall:
    """Leave things as they are; or else buy the item, or sell one."""
    owned, changed = (item,) * count, (item,) * abs(count - 1)
    rows = np.array([_row(house, event, owned, offer) for offer in (owned, changed)])
    rows[:, KIT] *= worn
    return _stall([owned, changed], rows)


def _stall(offers: list[Wares], rows: Ints) -> Stall:
    return Stall(offers, rows, int(rows[:, COST].min()))


def _replacements(
    house: House, event: str | None, kind: Kind, owned: Wares
) -> tuple[list[Wares], Ints]:
    """Each other ware of its kind, in place of all that are owned."""
    offers, rows = _catalogue(house, event, kind)
    others = [at for at, (ware,) in enumerate(offers) if ware not in owned]
    rows = rows[others]
    rows[:, :TRADES] += _row(house, event, owned, ())[:TRADES] if owned else 0
    return [offers[at] for at in others], rows


@lru_cache(maxsize=64)
def _catalogue(house: House, event: str | None, kind: Kind) -> tuple[list[Wares], Ints]:
    offers: list[Wares] = [(ware,) for ware in market.prices(house, event) if ware.kind == kind]
    return offers, np.array([_row(house, event, (), offer) for offer in offers])


def _row(house: House, event: str | None, old: Wares, new: Wares) -> Ints:
    """For having the new wares in place of the old, all of one kind."""
    cost = sum(market.prices(house, event)[ware] for ware in without(new, old))
    cost -= sum(market.resale(house, ware) for ware in without(old, new))
    kind = (old + new)[0].kind if old or new else "artifact"
    return np.array([*_adds(house, kind, new) - _adds(house, kind, old), cost, new != old])


def _adds(house: House, kind: Kind, wares: Wares) -> Ints:
    """What the first adds to a kit. Further lances are spares, and an item's copies add nothing."""
    kits, numbers = kits_under(house), armoury(house)
    if kind == "lance":
        return kits.adds(numbers.lance(wares[0].lance if wares else kits.middling), len(wares) > 1)
    known = {"armour": numbers.armours, "steed": numbers.steeds, "artifact": numbers.artifacts}
    return kits.adds([known[kind][ware.name] for ware in wares[:1]])
