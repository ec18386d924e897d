"""From a message's words to the options that it chooses, by way of every reading."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tiltyard.engine.orders import Order
from tiltyard.engine.reading.chat import Chat, Selection, check_one_day, check_words
from tiltyard.engine.reading.fields import plans
from tiltyard.engine.reading.fields.builder import Builder, Choices
from tiltyard.engine.reading.fields.clause import Clause, Role
from tiltyard.engine.reading.fields.doubts import doubts
from tiltyard.engine.reading.fields.mentions import Mentions
from tiltyard.engine.reading.fields.roles import give_roles
from tiltyard.engine.reading.fields.senses import check_values, tokens_of
from tiltyard.engine.reading.fields.sharing import doubt_of_sharing
from tiltyard.engine.reading.fields.subjects import clauses_in, hero_of
from tiltyard.engine.reading.fields.vocabulary import FIELDS, NAMED
from tiltyard.engine.reading.phrases import END, phrases
from tiltyard.engine.reading.readings import Reading, readings, two_meanings
from tiltyard.engine.reading.tokens import FILLER, LINKS, OTHER, Token, Unplaced, slips
from tiltyard.engine.reading.versions import Version, read_versions
from tiltyard.errors import Refused
from tiltyard.sheets import Field, Form
from tiltyard.text import unknown

_MARKS = LINKS | {"FIX", FILLER}
_UNREAD = {"HINT", "MOMENT", "MENTION", "BOUT"}  # even in an order; other steps account for them


def read_fields(
    form: Form[Any], text: str, sides: tuple[str, str], mates: Collection[str], lineup: str
) -> Order:
    fields = {one.name: one for one in form.orders}
    tokens = tokens_of(form, text, sides, mates, has_owners=bool(lineup))
    check_values(text, tokens, fields)
    hero = hero_of(tokens)
    clauses = clauses_in(tokens, hero)
    give_roles(clauses, is_a_story=bool(hero))
    selection = _selection(clauses)
    try:
        check_words(tokens, FIELDS)
        if doubt := next(doubts(clauses), None):
            raise doubt
        _check_days(clauses)
        order = _agreed(_readings(selection, fields, lineup))
        if doubt := next(Mentions(clauses, order.plan, fields).unsettled(), None):
            raise doubt
    except Unplaced as error:
        error.why = error.why or FIELDS.advice
        named = (x for x in selection.kept if x.kind in {*NAMED, "PERSON"} and not error.holds(x))
        raise error.refusal(text, dict.fromkeys(text[x.start : x.end] for x in named)) from None
    if not order.plan:
        raise unknown("order", text, [x for one in form.orders for x in (one.name, *one.options)])
    return replace(order, slips=slips(text, selection.kept))


def _check_days(clauses: Sequence[Clause]) -> None:
    if orders := [one for one in clauses if one.role is Role.ORDER]:
        span = clauses[: clauses.index(orders[-1]) + 1]
        check_one_day(orders[0].tokens, (x.tokens for x in span if x.role is not Role.REMARK))


def _selection(clauses: Sequence[Clause]) -> Selection:
    """The grammar sees the orders, and only the marks of the other clauses."""
    kept = []
    for clause in clauses:
        for word in clause.tokens:
            is_read = clause.role is Role.ORDER and word.kind not in _UNREAD
            kept.append(word if is_read or word.kind in _MARKS else word._replace(kind=OTHER))
    left = [Chat(one.tokens, False) for one in clauses if one.role is not Role.ORDER]
    return Selection(kept, left)


def _readings(
    selection: Selection, fields: Mapping[str, Field], lineup: str
) -> list[Reading[Order]]:
    def parse(words: list[Token]) -> list[Choices]:
        # These rules keep to one clause by themselves, so they need no marks around them.
        said = [replace(one, firmest=END) for one in phrases(__package__, "phrases", words)]
        return readings(__package__, "orders", said, Builder(fields))

    def read(choices: Choices, version: Version, old: Order | None) -> Reading[Order]:
        earlier = old.plan if old else {}
        plan = plans.plan_of(choices, fields, lineup, earlier)
        plans.check_correction(choices, version.force, earlier, plan)
        return Reading(Order(earlier | plan), doubt_of_sharing(choices), plans.is_strained(choices))

    return read_versions(selection, parse, read)


def _agreed(found: Sequence[Reading[Order]]) -> Order:
    best = min(found, key=lambda one: bool(one.doubt), default=Reading(Order()))
    if best.doubt:
        raise best.doubt
    if other := next((one for one in found if one.meaning != best.meaning), None):
        raise Refused(two_meanings(best.meaning, other.meaning))
    return best.meaning
