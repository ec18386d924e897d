"""What a knight takes on to the next tournament."""

from collections.abc import Collection

from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import STATS, Knight


def knight_for(house: House, now: Knight, entered: Knight, carry: Collection[str]) -> Knight:
    """What is not carried is as they `entered`. Nothing that waited for a joust lasts."""
    trained, geared = (now if what in carry else entered for what in ("training", "gear"))
    owners = (geared, entered, now)
    artifacts = tuple(name for name in geared.artifacts if name in house.artifacts)
    return Knight(
        name=now.name,
        player=now.player,
        orders=now.orders,
        house=house,
        homeland=now.homeland,
        lances=tuple(ware.lance for ware in _kit(house, "lance", owners)),
        armour=_kit(house, "armour", owners)[0].name,
        steed=_kit(house, "steed", owners)[0].name,
        artifacts=artifacts,
        left_off=tuple(name for name in geared.left_off if name in artifacts),
        ducats=(now if "purses" in carry else entered).ducats,
    ).changed(**{stat: getattr(trained, stat) for stat in map(str.lower, STATS)})


def _kit(house: House, kind: str, owners: tuple[Knight, ...]) -> list[Ware]:
    """That of the first who has any, as lances break and house rules remove things."""
    prices = {
        ware: price for ware, price in market.prices(house, None).items() if ware.kind == kind
    }
    for owner in owners:
        if wares := [ware for ware in market.belongings(owner) if ware in prices]:
            return wares
    return [min(prices, key=prices.__getitem__)]
