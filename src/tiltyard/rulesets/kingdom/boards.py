"""The public boards: knights, purses, maidens and the market."""

from collections import Counter
from collections.abc import Iterable

from tiltyard.engine import Table
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.events import Presented, Standing
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import STATS, Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.market import prices


def lance_names(knight: Knight) -> tuple[str, ...]:
    return tuple(f"{tip.lower()}-tipped {wood}" if tip else wood for wood, tip in knight.lances)


def rack(lances: Iterable[str]) -> str:
    counted = Counter(lances).items()
    return ", ".join(name + f" x{count}" * (count > 1) for name, count in counted) or "none"


def presented(knight: Knight) -> Presented:
    return Presented(
        knight.name,
        knight.player,
        knight.homeland or "",
        tuple(getattr(knight, stat.lower()) for stat in STATS),
        lance_names(knight),
        knight.armour or "no armour",
        knight.steed or "no",
        knight.ducats,
    )


def standing(knight: Knight) -> Standing:
    return Standing(knight.name, knight.ducats, knight.renown, lance_names(knight), knight.maiden)


def purses(knights: Iterable[Standing]) -> Table:
    rows = tuple(
        (one.knight, f"{one.ducats:,}", str(one.renown), rack(one.lances), one.maiden or "")
        for one in knights
    )
    return Table("Purses and lances", ("Knight", "Ducats", "Renown", "Lances", "Maiden"), rows)


def maidens(maidens: Iterable[Maiden], knights: Iterable[Knight]) -> Table:
    favourites = {knight.maiden: knight.name for knight in knights}
    rows = tuple(
        (f"{maiden.name} of {maiden.homeland}", favourites.get(maiden.name, "nobody yet"))
        for maiden in maidens
    )
    return Table("Maidens", ("Maiden", "Favours"), rows)


def market(house: House, event: str | None) -> list[Table]:
    today = prices(house, event)
    wood = next(iter(house.woods))
    tips = tuple(
        (
            f"{name} Tip",
            f"+{today[Ware('lance', wood, name)] - today[Ware('lance', wood)]}",
            gear.effects(tip),
        )
        for name, tip in house.tips.items()
    )
    titles = {"lance": "lances", "armour": "armour", "steed": "steeds", "artifact": "magical items"}
    tables = []
    for kind, title in titles.items():
        rows = tuple(
            (ware.name, f"{price:,}", gear.effects(*gear.items(house, ware)))
            for ware, price in today.items()
            if ware.kind == kind and not ware.tip
        )
        if rows:
            rows += tips if kind == "lance" else ()
            tables.append(Table(f"Market: {title}", ("Item", "Ducats", "Gives"), rows))
    return tables
