"""From a message's words to the options that it chooses, by way of every reading."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from typing import Any

from tiltyard.engine.orders import Order
from tiltyard.engine.reading.chat import Selection, read_past_chat, versions
from tiltyard.engine.reading.fields import checks
from tiltyard.engine.reading.fields.pairs import with_pairs
from tiltyard.engine.reading.fields.rules import Builder, Choices
from tiltyard.engine.reading.fields.vocabulary import FIELDS, for_form, is_a_switch
from tiltyard.engine.reading.phrases import END, phrases
from tiltyard.engine.reading.readings import Reading, outcomes, readings
from tiltyard.engine.reading.tokens import FILLER, OTHER, Token, Unplaced, slips, speaks
from tiltyard.engine.reading.word_list import ENGLISH
from tiltyard.sheets import Field, Form
from tiltyard.text import unknown

_LABELS = ("COLON", "DASH", "ARROW")


def read_fields(form: Form[Any], text: str, names: Collection[str], lineup: str) -> Order:
    fields = {one.name: one for one in form.orders}
    vocabulary, pairs = for_form(form)
    tokens = with_pairs(vocabulary.with_people(names, over={FILLER, OTHER}).tokens(text), pairs)
    tokens = ENGLISH.with_senses(_with_names(text, tokens, owners=bool(lineup)))
    tokens = FIELDS.with_senses(FIELDS.with_senses(tokens, "others") if speaks(tokens) else tokens)
    _check_values(text, tokens, fields)
    try:
        order, selection = read_past_chat(tokens, FIELDS, partial(_read, fields, lineup))
    except Unplaced as error:
        named = (x for x in tokens if x.kind in FIELDS.set("anchors") and not error.holds(x))
        raise error.refusal(text, (text[x.start : x.end] for x in named)) from None
    if not order.plan:
        raise unknown("order", text, [x for one in form.orders for x in (one.name, *one.options)])
    return replace(order, slips=slips(text, selection.kept))


def _read(
    fields: Mapping[str, Field], lineup: str, selection: Selection
) -> Iterator[Reading[Order]]:
    found = [Reading(Order())]

    def add(afresh: bool, choices: Choices) -> Iterator[Reading[Order]]:
        checks.check_moments(choices)
        for old, doubt in found:
            plan = checks.plan_of(choices, fields, lineup, {} if afresh else old.plan)
            if old.plan.keys() - plan.keys():
                raise choices[0].unplaced("what does it replace? Write the changed order in full")
            yield Reading(Order(plan), doubt or next(checks.doubts(choices, selection), None))

    for force, words in versions(selection):
        # These rules keep to one clause by themselves.
        said = [replace(one, firmest=END) for one in phrases(__package__, "phrases", words)]
        ways = readings(__package__, "orders", said, Builder(fields))
        plain = outcomes([ways[0]], lambda _: [x for x in ways if not checks.is_strained(x)])
        try:
            found = outcomes(plain or ways, partial(add, "all" in force))
        except Unplaced:
            found = outcomes(ways, partial(add, "all" in force))
    for reading in found:
        checks.check_chat(reading.meaning.plan, selection, fields)
        yield reading


def _with_names(text: str, tokens: Sequence[Token], owners: bool) -> list[Token]:
    """Unknown words that stand where a name does are one. The game says if there is no such."""
    marked = list(tokens)
    for at, (one, after) in enumerate(pairwise(tokens)):
        typed = text[one.start : one.end]
        is_owned = after.kind in ("FIELD", "OPTION") and typed.lower().endswith(("'s", "\u2019s"))
        if owners and is_owned and one.kind in ("PERSON", OTHER):
            marked[at] = one._replace(kind="OWNER", value=one.value or typed[:-2])
        elif one.kind == OTHER and one.capital and one.before and after.kind == "JOB":
            marked[at] = one._replace(kind="PERSON", value=typed)
        elif one.kind == "JOB" and after.kind in _LABELS:
            if run := [*takewhile(lambda x: x.kind == OTHER, tokens[at + 2 :])]:
                name = run[0]._replace(kind="PERSON", value=text[run[0].start : run[-1].end])
                marked[at + 2 : at + 2 + len(run)] = (
                    name,
                    *(x._replace(kind=FILLER) for x in run[1:]),
                )
    return marked


def _check_values(text: str, tokens: Sequence[Token], fields: Mapping[str, Field]) -> None:
    """After a field's name and a colon, an unknown word is no option."""
    for label, mark, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        name = label.value[0][0] if label.kind == "OPTION" else label.value
        is_a_label = label.kind == "FIELD" or (label.kind == "OPTION" and is_a_switch(fields[name]))
        if is_a_label and mark.kind == "COLON" and value.kind in (OTHER, "VAGUE"):
            raise unknown(name.lower(), text[value.start : value.end], fields[name].options)
