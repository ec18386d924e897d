"""A day's order as a form with only legal answers."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from tiltyard.engine import MenuItem, Option, Planned
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear, happenings, market, rest
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight, Lance
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.orders import REST_DAY, Action, DayOrder, Trade
from tiltyard.rulesets.kingdom.plan import (
    AHEAD,
    BEHIND,
    BEST,
    PLAN_FIELDS,
    STANCES,
    WHEN_AHEAD,
    WHEN_BEHIND,
    Case,
    Plan,
    plan_in,
)

_WHENS = {AHEAD: WHEN_AHEAD, BEHIND: WHEN_BEHIND}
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


class Firsts(NamedTuple):
    lances: tuple[Lance, ...]


def order_of(parts: Sequence[Hashable]) -> DayOrder:
    return DayOrder(
        _plan_of(parts),
        next((one for one in parts if isinstance(one, Action)), None),
        tuple(one for one in parts if isinstance(one, Trade)),
        next((one.lances for one in parts if isinstance(one, Firsts)), ()),
        tuple((one.artifact, one.on) for one in parts if isinstance(one, Wear)),
    )


def _plan_of(parts: Sequence[Hashable]) -> dict[str, str]:
    fields = {one.field: one.value for one in parts if isinstance(one, Planned)}
    bouts = {one.number: one.stance for one in parts if isinstance(one, Bout)}
    cases = [one for one in parts if isinstance(one, Case)]
    if not bouts and not cases:
        return fields
    if 1 not in bouts:
        raise Refused("choose a stance for the first bout")
    stances = [bouts[1]]
    for bout in range(2, max(bouts) + 1):
        stances.append(bouts.get(bout, stances[-1]))
    if cases:  # they ask more than who leads, and so come first
        cases += [Case(fields.pop(when), lead) for lead, when in _WHENS.items() if when in fields]
    return {STANCES: Plan(tuple(stances), tuple(cases)).spelling(len(stances))} | fields


def parts_of(house: House, order: DayOrder) -> list[Hashable]:
    parts = _plan_parts(house, order.plan)
    parts += [order.action] if order.action else []
    parts += [Firsts(order.lances)] if order.lances else []
    return [*parts, *order.trades, *(Wear(*both) for both in order.wear)]


def _plan_parts(house: House, orders: dict[str, str]) -> list[Hashable]:
    if STANCES not in orders:
        return [Planned(*both) for both in orders.items()]
    fields = {field: value for field, value in orders.items() if field not in PLAN_FIELDS}
    by_bout, cases = plan_in(orders)
    # The boxes for who leads are tried last, so only the last cases can go in them.
    while cases and cases[-1] == Case(*cases[-1][:2]) and cases[-1].lead in _WHENS:
        fields[_WHENS[cases[-1].lead]], cases = cases[-1].stance, cases[:-1]
    stances = by_bout + by_bout[-1:] * (house.bouts - len(by_bout))
    bouts = (Bout(*both) for both in enumerate(stances, 1))
    return [*bouts, *dict.fromkeys(cases), *(Planned(*both) for both in fields.items())]


def item_for(part: Hashable, does: str = "") -> MenuItem:
    """The item that a part belongs to, with that part as its only option."""
    match part:
        case Bout(number, stance):
            does = "the solver's mix" if stance == BEST else does
            option = Option(f"bout {number}: {stance}", stance, does, part)
            return MenuItem(f"Bout {number}", [option], plans=True)
        case Planned(field, value):
            option = Option(f"{field}: {value}", value, does, part)
            blank = "no order" if field == REST_DAY else "keep to the plan"
            return MenuItem(field, [option], blank, plans=True)
        case Case():
            option = Option(str(part), "keep this condition", does, part)
            return MenuItem(str(part), [option], "drop it", plans=True)
        case Trade(verb, ware):
            option = Option(f"{verb} {ware}", str(ware), does, part)
            return MenuItem(verb.title(), [option], "nothing", many=True)
        case Firsts(lances):
            names = list(map(str, lances))
            option = Option(f"lances: {', '.join(names)}", ", then ".join(names), does, part)
            return MenuItem("First lance", [option], "keep the order")
        case Wear(name, on):
            words = f"{'wear' if on else 'leave off'} {name}"
            return MenuItem(name, [Option(words, words, does, part)], "no change")
    return MenuItem("Action", [Option(str(part), str(part), does, part)])


def _menu(offers: Iterable[tuple[Hashable, str]]) -> list[MenuItem]:
    """Of parts, each with what it does."""
    items: dict[str, MenuItem] = {}
    choices: dict[str, list[Option]] = {}
    for part, does in offers:
        item = item_for(part, does)
        items[item.what] = item
        choices.setdefault(item.what, []).extend(item.choices)
    return [item._replace(choices=choices[what]) for what, item in items.items()]


def _plan_menu(house: House) -> list[MenuItem]:
    stances = {name: gear.effects(traits) for name, traits in house.stances.items()}.items()
    bouts = [(Bout(n, x), does) for n in range(1, house.bouts + 1) for x, does in stances]
    whens = [(Planned(when, x), does) for when in _WHENS.values() for x, does in stances]
    return _menu([*bouts, *whens])


def standing(house: House) -> list[MenuItem]:
    first, *later = _plan_menu(house)
    later = [one._replace(blank=one.blank or "as in the bout before") for one in later]
    actions = (*rest.TRAINING, Action("court"), rest.SHARING, rest.SERVICES)
    rest_days = _menu((Planned(REST_DAY, str(action)), "") for action in actions)
    return [first._replace(blank="no order"), *later, *rest_days]


def joust_day(house: House, knight: Knight) -> list[MenuItem]:
    return _plan_menu(house) + _gear(house, knight)


def rest_day(house: House, event: str | None, knight: Knight, free: list[Maiden]) -> list[MenuItem]:
    happening = house.happening(event)
    effects = {
        "court": f"+{house.courting} on her next choice",
        "share time": f"{house.sharing_multiplier} times the next joust's winnings",
        "attend services": f"+{house.blessing} to a random stat for the next joust",
    }

    def doing(action: Action) -> tuple[Action, str]:
        does = effects.get(action.deed)
        does = does or f"+{house.training} for good: {STAT_EFFECTS[action.target or '']}"
        if action.deed in happening.after and (words := happenings.modifiers(house, happening)):
            does += f"; and from {event}, {words} next joust"
        return action, does

    owned = [ware for ware in market.belongings(knight) if market.can_be_sold(house, ware)]
    sales = [
        (Trade("sell", ware), f"brings {market.resale(house, ware):,} ducats")
        for ware in dict.fromkeys(owned)
    ]
    means = knight.ducats + sum(market.resale(house, ware) for ware in owned)
    purchases = [
        (Trade("buy", ware), f"{price:,} ducats: {gear.effects(*gear.items(house, ware))}")
        for ware, price in market.prices(house, event).items()
        if price <= means and (ware.kind == "lance" or ware not in owned)
    ]
    actions = map(doing, rest.open_actions(house, event, knight, free))
    return _menu([*actions, *sales, *purchases]) + _gear(house, knight)


def _gear(house: House, knight: Knight) -> list[MenuItem]:
    menu = []
    if len(lances := dict.fromkeys(knight.lances)) > 1:
        effects = {x: gear.effects(*gear.items(house, gear.Ware("lance", *x))) for x in lances}
        menu += _menu((Firsts((x,)), effects[x]) for x in lances)
    for name in dict.fromkeys(knight.artifacts):
        does = gear.effects(house.artifacts[name])
        (item,) = _menu([(Wear(name, True), does), (Wear(name, False), "")])
        menu.append(item._replace(blank="keep it on" if name in knight.worn else "keep it off"))
    return menu
