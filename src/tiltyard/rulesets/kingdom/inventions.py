"""The GM's inventions in play: which new house rules fit, and prizes."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear, market
from tiltyard.rulesets.kingdom.entries import Traits
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.text import look_up, quote, tidy, whole_number

Gift = tuple[dict[str, Any], dict[str, str]]  # as `Tournament.gift` gives it

_SPENT = {
    "the sheets are made; correct a sheet instead": (
        *("stat_points", "stat_cap", "purse", "ducats_per_wealth"),
    ),
    "the maidens have come": ("maidens", "maiden_names", "named_maidens"),
}
_FIELDS = {"lance": "Lances", "armour": "Armor", "steed": "Horse", "artifact": "Magical Items"}
_DUCATS = re.compile(r"(?i)\+?([0-9][0-9,]*) ?(?:ducats?|d|gold|coins?)?\.?")
_ONE_OFF = re.compile(r"([^:(]+?) ?(?:[:(,]|\bwith\b| (?=[+-]))(.*(?<![x0-9])[0-9].*?)\)?\.?")
_BONUS = re.compile(r"(?i)([+-]? ?[0-9]+) ?(?:to |vs\.? )?(\D+)|(\D+?):? ?([+-]? ?[0-9]+)")
_SEAT = dict.fromkeys(("unseating", "unseating roll", "against unseating"), "Seat")


def misfits(old: House, new: House, knights: Iterable[Knight], jousting: bool) -> Iterator[str]:
    """Why a tournament in play can't go on under the new rules."""
    for cause, names in _SPENT.items():
        for name in (name for name in names if getattr(old, name) != getattr(new, name)):
            yield f"{name.replace('_', ' ')} can't change now: {cause}"
    if jousting and (new.bouts < old.bouts or old.stances.keys() - new.stances.keys()):
        yield "a joust is under way; wait for its end to take away bouts or stances"
    for knight in knights:
        if knight.homeland and knight.homeland not in new.homelands:
            yield f"{knight.homeland} can't be removed: {knight.name} comes from there"
        for ware in dict.fromkeys(market.belongings(knight)):
            if ware.name not in gear.catalogue(new, ware.kind):
                yield f"{ware.name} can't be removed while {knight.name} owns it"
            if ware.tip and ware.tip not in new.tips:
                yield f"the {ware.tip} tip can't be removed while {knight.name} owns one"


def gift(house: House, words: str) -> Gift:
    """Ducats, a ware of the catalogue, or a new item with its modifiers."""
    words = re.sub("[\u2212\u2013]", "-", tidy(words[:500]))
    if found := _DUCATS.fullmatch(words):
        return {}, {"Ducats": str(whole_number(found[1], 1, 1_000_000))}
    if (found := _ONE_OFF.fullmatch(words)) and not _is_ware(house, found[1]):
        return _one_off(found[1], found[2])
    if found and "(" not in words:  # a ware's own numbers may follow it
        words = re.sub(r"(?::|,? (?=[+-][0-9]))(.*[A-Za-z].*)", r" (\1)", words, count=1)
    hint = 'give ducats, a ware, or an item with a new name, such as "Lucky Spur: +1 Eye"'
    try:
        ware, number, _ = listed = gear.read_ware(house, words)
    except Refused as error:
        raise Refused(*error.args, hint) from None
    if any(gear.false_claims(house, listed)):
        raise Refused(f"{ware} gives {gear.effects(*gear.items(house, ware))}", hint)
    if number > 1 and ware.kind != "lance":
        raise Refused(f"a knight has use for only one {ware}")
    return {}, {_FIELDS[ware.kind]: f"{ware} x{number}" if number > 1 else str(ware)}


def _is_ware(house: House, name: str) -> bool:
    try:
        return bool(gear.read_ware(house, name))
    except Refused:
        return False


def _one_off(name: str, bonuses: str) -> Gift:
    name, traits = re.sub(r"(?i)^(?:an?|the) ", "", name).replace("\u2019", "'"), _traits(bonuses)
    if not re.fullmatch(r"\w[\w '-]{0,39}", name):
        raise Refused(f"{quote(name)} can't name an item; use up to 40 letters and spaces")
    entry = traits.model_dump(exclude_defaults=True) | {"price": 0, "one_off": True}
    return {"artifacts": {name: entry}}, {_FIELDS["artifact"]: name}


def _traits(text: str) -> Traits:
    amounts: dict[str, int] = {}
    for part in filter(str.strip, re.split(r"(?i)[,;&]|\band\b", text)):
        if not (found := _BONUS.fullmatch(part.strip())):
            raise Refused(f"can't read {quote(part)}; write such as +1 Eye, -1 Balance")
        trait = look_up("stat", found[2] or found[3], map(str.title, Traits.model_fields), _SEAT)
        if trait.lower() in amounts:
            raise Refused(f"{trait} is given twice")
        amounts[trait.lower()] = whole_number(found[1] or found[4], -100, 100)
    return Traits(**amounts)
