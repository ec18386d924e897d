"""A day's order as a form with only legal answers."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from tiltyard.engine import MenuItem, Option, Planned
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear, happenings, market, rest
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight, Lance
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade
from tiltyard.rulesets.kingdom.plan import STANCES, WHEN_AHEAD, WHEN_BEHIND

_PURCHASES = 3  # boxes on the form; a typed order may buy more
STAT_EFFECTS = {
    "Balance": "harder to hit",
    "Build": "harder to unseat, but easier to hit",
    "Eye": "likelier to hit",
    "Muscle": "likelier to unseat, but harder on lances",
    "Renown": "draws bets, crowds and maidens",
    "Wealth": "more ducats to start with",
}


class Bout(NamedTuple):
    number: int
    stance: str


class Wear(NamedTuple):
    artifact: str
    on: bool


def order_of(parts: Sequence[Hashable]) -> DayOrder:
    bouts = sorted(one for one in parts if isinstance(one, Bout))
    if [one.number for one in bouts] != list(range(1, len(bouts) + 1)):
        raise Refused("choose a stance for every bout")
    plan = {STANCES: ", ".join(one.stance for one in bouts)} if bouts else {}
    return DayOrder(
        plan | {one.field: one.value for one in parts if isinstance(one, Planned)},
        next((one for one in parts if isinstance(one, Action)), None),
        tuple(one for one in parts if isinstance(one, Trade)),
        tuple(one for one in parts if isinstance(one, Lance)),
        tuple((one.artifact, one.on) for one in parts if isinstance(one, Wear)),
    )


def parts_of(house: House, order: DayOrder) -> list[Hashable]:
    parts: list[Hashable] = [Planned(*both) for both in order.plan.items() if both[0] != STANCES]
    if STANCES in order.plan:
        stances = order.plan[STANCES].split(", ")
        stances += stances[-1:] * (house.bouts - len(stances))
        parts += (Bout(*both) for both in enumerate(stances, 1))
    parts += [order.action] if order.action else []
    return [*parts, *order.trades, *order.lances[:1], *(Wear(*both) for both in order.wear)]


def joust_day(house: House, knight: Knight) -> list[MenuItem]:
    stances = {name: gear.effects(traits) for name, traits in house.stances.items()}.items()
    menu = []
    for bout in range(1, house.bouts + 1):
        options = [Option(f"bout {bout}: {x}", x, does, Bout(bout, x)) for x, does in stances]
        menu.append(MenuItem(f"Bout {bout}", options, plans=True))
    for when in (WHEN_AHEAD, WHEN_BEHIND):
        options = [Option(f"{when}: {x}", x, does, Planned(when, x)) for x, does in stances]
        menu.append(MenuItem(when, options, "keep to the plan", plans=True))
    return menu + _gear(house, knight)


def rest_day(house: House, event: str | None, knight: Knight, free: list[Maiden]) -> list[MenuItem]:
    happening = house.happening(event)
    effects = {
        "court": f"+{house.courting} on her next choice",
        "share time": f"{house.sharing_multiplier} times the next joust's winnings",
        "attend services": f"+{house.blessing} to a random stat for the next joust",
    }

    def doing(action: Action) -> Option:
        does = effects.get(action.deed)
        does = does or f"+{house.training} for good: {STAT_EFFECTS[action.target or '']}"
        if action.deed in happening.after and (words := happenings.modifiers(house, happening)):
            does += f"; and from {event}, {words} next joust"
        return Option(str(action), str(action), does, action)

    def trading(trade: Trade, does: str) -> Option:
        return Option(f"{trade.verb} {trade.ware}", str(trade.ware), does, trade)

    owned = [ware for ware in market.belongings(knight) if market.can_be_sold(house, ware)]
    sales = [
        trading(Trade("sell", ware), f"brings {market.resale(house, ware):,} ducats")
        for ware in dict.fromkeys(owned)
    ]
    means = knight.ducats + sum(market.resale(house, ware) for ware in owned)
    purchases = [
        trading(Trade("buy", ware), f"{price:,} ducats: {gear.effects(*gear.items(house, ware))}")
        for ware, price in market.prices(house, event).items()
        if price <= means and (ware.kind == "lance" or ware not in owned)
    ]
    actions = list(map(doing, rest.open_actions(house, event, knight, free)))
    return [
        *([MenuItem("Action", actions)] if actions else []),
        MenuItem("Sell", sales, "nothing"),
        *(MenuItem(f"Buy {box + 1}", purchases, "nothing") for box in range(_PURCHASES)),
        *_gear(house, knight),
    ]


def _gear(house: House, knight: Knight) -> list[MenuItem]:
    menu = []
    if len(lances := dict.fromkeys(knight.lances)) > 1:
        effects = {x: gear.effects(*gear.items(house, gear.Ware("lance", *x))) for x in lances}
        firsts = [Option(f"lances: {x}", str(x), effects[x], x) for x in lances]
        menu.append(MenuItem("First lance", firsts, "keep the order"))
    for name in dict.fromkeys(knight.artifacts):
        on, off = f"wear {name}", f"leave off {name}"
        both = [
            Option(on, on, gear.effects(house.artifacts[name]), Wear(name, True)),
            Option(off, off, "", Wear(name, False)),
        ]
        menu.append(MenuItem(name, both if name in knight.worn else both[::-1]))
    return menu
