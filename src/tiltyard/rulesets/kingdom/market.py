"""Buying and selling, at the prices of the day's event."""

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


def _percent(amount: int, percent: int) -> int:
    return (amount * percent + 50) // 100


@lru_cache(maxsize=64)
def prices(house: House, event: str | None) -> dict[Ware, int]:
    """All that is for sale today."""

    happening = house.happening(event)

    def today(wares: str, item: Item) -> int:
        price, kinds = item.price, (wares, "dwarven") if item.dwarven else (wares,)
        for kind in kinds:
            price *= house.amount(happening.times_price.get(kind, 1))
        for kind in kinds:
            price = _percent(price, 100 - house.amount(happening.percent_off.get(kind, 0)))
        return price

    tips = {None: 0} | {name: today("tips", tip) for name, tip in house.tips.items()}
    artifacts = house.common_artifacts() if "artifacts" in happening.on_sale else ()
    return {
        **{
            Ware("lance", name, tip): today("woods", wood) + extra
            for name, wood in house.woods.items()
            for tip, extra in tips.items()
        },
        **{Ware("armour", name): today("armours", item) for name, item in house.armours.items()},
        **{Ware("steed", name): today("steeds", item) for name, item in house.steeds.items()},
        **{Ware("artifact", name): today("artifacts", house.artifacts[name]) for name in artifacts},
    }


def has_bargains(house: House, event: str | None) -> bool:
    """Whether it is a day to buy gear that lasts, as lances' wood doesn't."""
    happening = house.happening(event)
    off = happening.percent_off.items()
    return bool(happening.on_sale) or any(x != "woods" and house.amount(n) >= 0 for x, n in off)


def middling_lance(house: House) -> Lance:
    usual = prices(house, None)
    lances = sorted((ware for ware in usual if ware.kind == "lance"), key=usual.__getitem__)
    return lances[len(lances) // 2].lance


@lru_cache(maxsize=1024)
def resale(house: House, ware: Ware) -> int:
    return _percent(gear.list_price(house, ware), house.resale_percent)


def can_be_sold(house: House, ware: Ware) -> bool:
    return ware.kind != "artifact" or not house.artifacts[ware.name].one_off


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


def deal(house: House, event: str | None, knight: Knight, trade: Trade) -> Knight:
    """The knight after one trade, the trade-in made already."""
    verb, ware = trade
    if verb == "sell":
        return _sell(house, knight, ware)
    price = prices(house, event).get(ware)
    if price is None:
        fairs = [name for name in house.day_events if ware in prices(house, name)]
        when = f"sold only during {listing(fairs, 'or')}" if fairs else "not for sale"
        raise Refused(f"{ware} is {when}")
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
    if not can_be_sold(house, ware):
        raise Refused(f"{ware} is a prize, and no dealer takes it; leave it off instead")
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
