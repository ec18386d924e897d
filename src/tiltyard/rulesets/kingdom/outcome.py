"""What a rest day's order would leave a knight with."""

from tiltyard.rulesets.kingdom import market, rest
from tiltyard.rulesets.kingdom.day_order import DayOrder
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight, armoury, summed
from tiltyard.text import listing


def warnings(knight: Knight, order: DayOrder) -> list[str]:
    """It goes by no prices, so it also serves an order that is given ahead."""
    owned = market.belongings(knight)
    for wish in rest.sales_first(knight, order.trades):
        if wish.verb == "sell":
            if wish.ware in owned:
                owned.remove(wish.ware)
        elif wish.ware.kind in ("armour", "steed"):  # the old one is traded in
            owned = [*(ware for ware in owned if ware.kind != wish.ware.kind), wish.ware]
        else:
            owned.append(wish.ware)
    kinds = {ware.kind for ware in owned}
    if not (lacking := [kind for kind in ("lance", "armour", "steed") if kind not in kinds]):
        return []
    return [
        f"this leaves {knight.name} with no {listing(lacking, 'or')}, "
        "and whoever comes to a joust like that forfeits it"
    ]


def figures(house: House, event: str | None, knight: Knight, order: DayOrder) -> dict[str, int]:
    """The purse, and the stats with all gear and the first lance. A blessing is still to come."""
    if order.action and order.action.deed == "train" and order.action.target:
        knight = rest.trained(house, knight, order.action.target)
    knight, gear = rest.outfit(house, event, knight, order), armoury(house)
    numbers = summed(gear.body(knight) + (gear.lance(knight.lances[0]) if knight.lances else []))
    stats = zip((*JOUSTING_STATS, "Protection"), numbers, strict=False)
    return {"ducats": knight.ducats, **dict(stats), "lances": len(knight.lances)}
