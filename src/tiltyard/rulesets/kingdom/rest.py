"""What a knight does between jousts: the day's action, trade, and readying their gear."""

from collections import Counter
from collections.abc import Sequence

from tiltyard.dice import Dice
from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import happenings, market
from tiltyard.rulesets.kingdom.events import (
    Affected,
    Blessed,
    Courted,
    SharedTime,
    Traded,
    Trained,
    Wore,
)
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade
from tiltyard.text import listing, look_up

# Balance is the one stat that never harms its owner.
NEUTRAL_ACTION = Action("train", "Balance")

TRAINING = [Action("train", stat) for stat in JOUSTING_STATS]
SHARING, SERVICES = Action("share time"), Action("attend services")


def open_actions(
    house: House, event: str | None, knight: Knight, free: list[Maiden]
) -> list[Action]:
    courting = [Action("court", maiden.name) for maiden in free if not knight.maiden]
    actions, barred = [*TRAINING, *courting, SHARING, SERVICES], house.happening(event).bars
    return [action for action in actions if action.deed not in barred] if barred else actions


def settle_action(
    house: House, event: str | None, knight: Knight, action: Action, free: list[Maiden]
) -> Action:
    """The action in full and as properly spelt, or why it can't be done today."""
    deed, target = action
    if deed in house.happening(event).bars:
        deeds = dict.fromkeys(one.deed for one in open_actions(house, event, knight, free))
        fix = f"{listing(deeds, 'or')} instead" if deeds else "there is only trade today"
        raise Refused(f"nobody may {deed} during {event}; {fix}")
    if deed == "train" and not target:
        raise Refused(f"say what to train: {listing(JOUSTING_STATS, 'or')}")
    if deed != "court":
        return action
    if knight.maiden or not free:
        cause = f"{knight.name} has {knight.maiden}" if knight.maiden else "no maiden is free"
        raise Refused(f"{cause}; choose another action than courting")
    names = [maiden.name for maiden in free]
    if not target and len(free) > 1:
        raise Refused(f"say whom to court: {listing(names, 'or')}")
    spellings = [
        (spelling, maiden.name)
        for maiden in free
        for name in {maiden.name, maiden.name.split(maxsplit=1)[-1], *maiden.name.split()}
        for spelling in (name, f"{name} of {maiden.homeland}")
    ] + [(maiden.homeland, maiden.name) for maiden in free]
    uses = Counter(spelling for spelling, _ in set(spellings))
    also = {spelling: name for spelling, name in spellings if uses[spelling] == 1}
    return Action(deed, look_up("free maiden", target or names[0], names, also))


def act(
    house: House,
    event: str | None,
    entrant: Id,
    knight: Knight,
    action: Action,
    maidens: list[Maiden],
    dice: Dice,
) -> Knight:
    name, (deed, target), happening = knight.name, action, house.happening(event)
    affected = deed in happening.after
    # The words for time with the crowd tell of plain poison themselves.
    poisoned = (
        affected and deed == "share time" and happening.poisons and not any(happening.numbers)
    )
    if deed == "train" and target:
        knight = trained(house, knight, target)
        dice.tell(Trained(name, target, getattr(knight, target.lower())))
    elif deed == "court" and target:
        courting = next(maiden.courting for maiden in maidens if maiden.name == target)
        courting[entrant] = courting.get(entrant, 0) + house.courting
        dice.tell(Courted(name, target, courting[entrant]))
    elif deed == "share time":
        knight = knight.changed(shared_time=True)
        dice.tell(SharedTime(name, house.sharing_multiplier, house.poison * poisoned))
    else:
        stat = dice.pick(name, "blessing", JOUSTING_STATS)
        knight = knight.changed(blessings=(*knight.blessings, stat))
        dice.tell(Blessed(name, stat, house.blessing))
    if event and affected and not poisoned and (words := happenings.modifiers(house, happening)):
        dice.tell(Affected(name, event, words))
    return happenings.after(house, event, knight, deed)


def trained(house: House, knight: Knight, stat: str) -> Knight:
    return knight.changed(**{stat.lower(): getattr(knight, stat.lower()) + house.training})


def outfit(
    house: House, event: str | None, knight: Knight, order: DayOrder, dice: Dice | None = None
) -> Knight:
    """The knight after the order's trades and changes of gear. With `dice`, those are told."""
    for wish in sales_first(knight, order.trades):
        for trade in market.with_trade_in(knight, wish):
            before, knight = knight, market.deal(house, event, knight, trade)
            if dice:
                change = knight.ducats - before.ducats
                dice.tell(Traded(knight.name, trade.verb, str(trade.ware), change))
    if order.lances != knight.lances[: len(order.lances)]:
        others = list(knight.lances)
        for lance in order.lances:
            if lance not in others:
                owned = listing(map(str, knight.lances))
                raise Refused(f"{knight.name} has no {lance} to put in order, only {owned}")
            others.remove(lance)
        knight = knight.changed(lances=(*order.lances, *others))
    for name, on in order.wear:
        if name not in knight.artifacts:
            raise Refused(f"{knight.name} doesn't own {name}")
        if on != (name in knight.worn):
            off = tuple(other for other in knight.left_off if other != name)
            knight = knight.changed(left_off=off if on else (*off, name))
            if dice:
                dice.tell(Wore(knight.name, name, on))
    return knight


def sales_first(knight: Knight, trades: tuple[Trade, ...]) -> Sequence[Trade]:
    """Sales of what the knight owns come first, wherever they stand in the order."""
    if len(trades) < 2:
        return trades
    return sorted(trades, key=lambda x: x.verb == "buy" or not market.owns(knight, x.ware))


def cheapest_kit(house: House, event: str | None, knight: Knight) -> tuple[Trade, ...]:
    """The cheapest of whatever the knight lacks to ride, as far as the purse goes."""
    prices = market.prices(house, event)
    trades, ducats = [], knight.ducats
    for kind in knight.lacking:
        ware = min((ware for ware in prices if ware.kind == kind), key=prices.__getitem__)
        if prices[ware] <= ducats:
            trades.append(Trade("buy", ware))
            ducats -= prices[ware]
    return tuple(trades)
