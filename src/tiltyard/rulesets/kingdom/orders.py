"""Reading a knight's orders: for a day, and standing."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import get_args

from tiltyard.engine.reading.markup import own_words
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, REST_DAY, Action, DayOrder, Deed, Trade
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS
from tiltyard.rulesets.kingdom.plan import BEST, PLAN_FIELDS, STANCES, plan_in
from tiltyard.sheets import Field
from tiltyard.text import quote

__all__ = ["REST_DAY", "Action", "DayOrder", "Trade", "read_action", "read_order"]

_PLAIN_ACTIONS = [*map(Action, get_args(Deed)), *(Action("train", x) for x in JOUSTING_STATS)]
_ACTIONS = {str(action).lower(): action for action in _PLAIN_ACTIONS}


def read_order(house: House, message: str) -> DayOrder:
    """Such as "Eagle, Lion; Boar when behind", or "train Eye; sell Chainmail; buy 2 Teak"."""
    return parse_order(house, own_words(message))


def parse_order(
    house: House, text: str, own: str = "", rival: str = "", field: Iterable[str] = ()
) -> DayOrder:
    """Of a message's own words, which may name the sender's knight, the opponent or any other."""
    if not text:
        return DayOrder()
    # What is written plainly needs no grammar, which takes a moment to load.
    if stances := _plain_list(house, text):
        return DayOrder({STANCES: stances})
    if stances := _spelt_plan(house, text.removeprefix(f"{STANCES}: ")):
        return DayOrder({STANCES: stances})
    if action := _ACTIONS.get(text.lower()):
        return DayOrder(action=action)
    from tiltyard.rulesets.kingdom.reading.day import read_day

    return read_day(house, text, own, rival, field)


def _plain_list(house: House, text: str) -> str:
    known = {name.lower(): name for name in (*house.stances, BEST)}
    words = [word.strip().lower() for word in text.split(",")]
    fits = len(words) <= house.bouts and all(word in known for word in words)
    return ", ".join(known[word] for word in words) if fits else ""


def _spelt_plan(house: House, text: str) -> str:
    """The text, if it is a plan just as a receipt spells it."""
    with suppress(ValueError):
        plan = plan_in({STANCES: text})
        named = {*plan.by_bout, *(case.stance for case in plan.cases)}
        bouts = {len(plan.by_bout), *(bout for case in plan.cases for bout in case.bouts)}
        fits = named <= {*house.stances, BEST} and bouts <= {*range(1, house.bouts + 1)}
        if fits and plan.spelling(house.bouts) == text:
            return text
    return ""


def read_action(text: str) -> Action:
    """A standing action in its proper spelling."""
    deed, _, maiden = text.partition(" ")
    return Action("court", maiden or None) if deed == "court" else _ACTIONS[text.lower()]


def _read_rest_day(house: House, text: str) -> str:
    order = read_order(house, text)
    if order.action in (None, NO_ACTION) or order != DayOrder(action=order.action):
        raise Refused(
            f"{quote(text)} is no action; write train Eye, court, share time or attend services"
        )
    return str(order.action)


def _read_stances(house: House, text: str) -> str:
    order = read_order(house, text)
    if STANCES not in order.plan or order != DayOrder(order.plan):
        raise Refused(f"{quote(text)} is not a plan of stances; write as in Eagle, Eagle, Lion")
    return plan_in(order.plan).spelling(house.bouts)


def _read_stance(house: House, text: str) -> str:
    if (stance := _read_stances(house, text)) not in (*house.stances, BEST):
        raise Refused(f"{quote(text)} is not one stance; a fuller plan goes under {STANCES}")
    return stance


def standing_orders(house: House) -> tuple[Field, ...]:
    """The sheet's fields for them."""
    stances = {name: gear.effects(traits) for name, traits in house.stances.items()}
    stances[BEST] = "the best mix"
    by_bout, ahead, behind = PLAN_FIELDS
    return (
        Field(by_bout, partial(_read_stances, house), ("Stance",), options=stances),
        Field(ahead, partial(_read_stance, house), ("If Ahead",), options=stances),
        Field(behind, partial(_read_stance, house), ("If Behind",), options=stances),
        Field(REST_DAY, partial(_read_rest_day, house), ("Rest Days",)),
    )
