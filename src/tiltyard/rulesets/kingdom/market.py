"""The events of the day, and what they do to buying and selling."""

from enum import StrEnum
from functools import lru_cache
from typing import TypeVar

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House, Item
from tiltyard.rulesets.kingdom.knight import MAX_LANCES, Knight, Lance
from tiltyard.rulesets.kingdom.orders import Trade
from tiltyard.text import listing

T = TypeVar("T")


class Happening(StrEnum):
    """The seven events."""

    POISONING = "Alcohol Poisoning"
    DWARVES = "Dwarven Caravan"
    ELVES = "Elven Woodcharmers"
    STAMPEDE = "Equine Stampede"
    DIGNITARIES = "Foreign Dignitaries"
    MURDER = "Murder Most Foul"
    ZYRTEC = "Zyrtec Has Come"

    def effect(self, house: House) -> str:
        return {
            self.POISONING: f"time with the crowd costs {house.poison} Eye and Balance next joust",
            self.DWARVES: f"tips and metal armour are {house.dwarven_discount}% off",
            self.ELVES: f"lance woods are {house.elven_discount}% off",
            self.STAMPEDE: f"steeds cost {house.stampede_multiplier} times their price",
            self.DIGNITARIES: f"the crowd is {house.dignitaries} larger",
            self.MURDER: "no courting, time with the crowd or services",
            self.ZYRTEC: "magical items are for sale",
        }[self]


HAPPENINGS = tuple(Happening)


def _percent(amount: int, percent: int) -> int:
    return (amount * percent + 50) // 100


@lru_cache(maxsize=64)
def prices(house: House, event: Happening | None) -> dict[Ware, int]:
    """All that is for sale today."""

    def today(item: Item, elven: bool = False) -> int:
        if elven and event is Happening.ELVES:
            return _percent(item.price, 100 - house.elven_discount)
        if item.dwarven and event is Happening.DWARVES:
            return _percent(item.price, 100 - house.dwarven_discount)
        return item.price

    tips = {None: 0} | {name: today(tip) for name, tip in house.tips.items()}
    stampede = house.stampede_multiplier if event is Happening.STAMPEDE else 1
    artifacts = house.artifacts if event is Happening.ZYRTEC else {}
    return {
        **{
            Ware("lance", name, tip): today(wood, elven=True) + extra
            for name, wood in house.woods.items()
            for tip, extra in tips.items()
        },
        **{Ware("armour", name): today(item) for name, item in house.armours.items()},
        **{Ware("steed", name): today(item) * stampede for name, item in house.steeds.items()},
        **{Ware("artifact", name): today(item) for name, item in artifacts.items()},
    }


def middling_lance(house: House) -> Lance:
    usual = prices(house, None)
    lances = sorted((ware for ware in usual if ware.kind == "lance"), key=usual.__getitem__)
    return lances[len(lances) // 2].lance


@lru_cache(maxsize=1024)
def resale(house: House, ware: Ware) -> int:
    return _percent(gear.list_price(house, ware), house.resale_percent)


def belongings(knight: Knight) -> list[Ware]:
    wares = [Ware("lance", *lance) for lance in knight.lances]
    wares += [Ware("armour", knight.armour)] if knight.armour else []
    wares += [Ware("steed", knight.steed)] if knight.steed else []
    return wares + [Ware("artifact", name) for name in knight.artifacts]


def owns(knight: Knight, ware: Ware) -> bool:
    match ware.kind:
        case "lance":
            return ware[1:] in knight.lances
        case "artifact":
            return ware.name in knight.artifacts
    return ware.name == (knight.armour if ware.kind == "armour" else knight.steed)


def with_trade_in(knight: Knight, trade: Trade) -> list[Trade]:
    """A knight has one armour and one steed, so buying another first sells the old."""
    kind = trade.ware.kind
    old = trade.verb == "buy" and kind in ("armour", "steed") and getattr(knight, kind)
    return [Trade("sell", Ware(kind, old)), trade] if old else [trade]


def deal(house: House, event: Happening | None, knight: Knight, trade: Trade) -> Knight:
    """The knight after one trade, the trade-in made already."""
    verb, ware = trade
    if verb == "sell":
        return _sell(house, knight, ware)
    price = prices(house, event).get(ware)
    if price is None:
        raise Refused(f"{ware} is sold only while Zyrtec is here")
    if price > knight.ducats:
        raise Refused(
            f"{ware} costs {price:,} ducats and {knight.name} would have {knight.ducats:,}; "
            "buy less, or sell something first"
        )
    ducats = knight.ducats - price
    match ware.kind:
        case "lance" if len(knight.lances) >= MAX_LANCES:
            raise Refused(f"the squires carry at most {MAX_LANCES} lances")
        case "lance":
            return knight.changed(ducats=ducats, lances=(*knight.lances, ware.lance))
        case "armour":
            return knight.changed(ducats=ducats, armour=ware.name)
        case "steed":
            return knight.changed(ducats=ducats, steed=ware.name)
    return knight.changed(ducats=ducats, artifacts=(*knight.artifacts, ware.name))


def _sell(house: House, knight: Knight, ware: Ware) -> Knight:
    if not owns(knight, ware):
        owned = listing(map(str, belongings(knight)))
        raise Refused(f"{knight.name} has no {ware} to sell, only {owned}")
    ducats = knight.ducats + resale(house, ware)
    match ware.kind:
        case "lance":
            return knight.changed(ducats=ducats, lances=_less(knight.lances, ware.lance))
        case "armour":
            return knight.changed(ducats=ducats, armour=None)
        case "steed":
            return knight.changed(ducats=ducats, steed=None)
    kept = _less(knight.artifacts, ware.name)
    left_off = tuple(name for name in knight.left_off if name in kept)
    return knight.changed(ducats=ducats, artifacts=kept, left_off=left_off)


def _less(things: tuple[T, ...], one: T) -> tuple[T, ...]:
    """Without the last of that kind, so that the order of the first ones stands."""
    at = len(things) - 1 - things[::-1].index(one)
    return things[:at] + things[at + 1 :]
