"""What the day's event does, as its entry in the catalogue says. An event goes by its name."""

from collections.abc import Iterator
from itertools import groupby

from tiltyard.rulesets.kingdom.entries import DEEDS, WARES, Happening, Traits
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.text import listing, plural


def days(house: House, event: str) -> int:
    return house.happening(event).days or house.event_days


def in_joust(house: House, event: str | None, knight: Knight) -> Knight:
    """The knight with what the event gives to all who ride."""
    happening = house.happening(event)
    return knight if not event or happening.after else _affected(event, happening, knight)


def after(house: House, event: str | None, knight: Knight, deed: str) -> Knight:
    """The knight with what an action leaves them for their next joust."""
    happening = house.happening(event)
    return _affected(event, happening, knight) if event and deed in happening.after else knight


def _affected(event: str, happening: Happening, knight: Knight) -> Knight:
    """The same event never counts twice."""
    if any(numbers := happening.numbers):
        others = (one for one in knight.conditions if one[0] != event)
        knight = knight.changed(conditions=(*others, (event, numbers)))
    return knight.changed(poisoned=True) if happening.poisons else knight


def effect(house: House, event: str) -> str:
    happening = house.happening(event)
    does = "; ".join(_effects(house, happening)) or "nothing changes in the lists"
    return f"{does}, {plural(happening.days, 'day')} at most" if happening.days else does


def _effects(house: House, happening: Happening) -> Iterator[str]:
    if words := modifiers(house, happening):
        deeds = listing((DEEDS[deed] for deed in happening.after), "or")
        yield f"{deeds} brings {words} next joust" if happening.after else f"{words} for all"
    for wares, amount in happening.percent_off.items():
        off = house.amount(amount)
        yield f"{WARES[wares]} are {abs(off)}% {'dearer' if off < 0 else 'off'}"
    for wares, amount in happening.times_price.items():
        yield f"{WARES[wares]} cost {house.amount(amount)} times their price"
    for wares in happening.on_sale:
        yield f"{WARES[wares]} are for sale"
    if crowd := house.amount(happening.crowd):
        yield f"the crowd is {abs(crowd)} {'larger' if crowd > 0 else 'smaller'}"
    if happening.bars:
        yield f"no {listing((DEEDS[deed] for deed in happening.bars), 'or')}"


def modifiers(house: House, happening: Happening) -> str:
    """Such as "-1 Balance and Eye, +2 Muscle"; empty if it has none."""
    amounts = dict(zip(Traits.model_fields, happening.numbers, strict=True))
    for trait in ("balance", "eye") if happening.poisons else ():
        amounts[trait] -= house.poison
    return ", ".join(
        f"{amount:+} {listing(trait.title() for trait in traits)}"
        for amount, traits in groupby(filter(amounts.get, amounts), amounts.__getitem__)
    )
