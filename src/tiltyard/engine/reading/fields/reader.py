"""From a message's words to the options that it chooses, by way of every reading."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tiltyard.engine.orders import Order
from tiltyard.engine.reading.chat import Selection, read_past_chat
from tiltyard.engine.reading.fields import checks, leftovers
from tiltyard.engine.reading.fields.builder import Builder, Choices
from tiltyard.engine.reading.fields.names import with_names, with_rival
from tiltyard.engine.reading.fields.pairs import with_pairs
from tiltyard.engine.reading.fields.vocabulary import FIELDS, for_form, is_a_switch
from tiltyard.engine.reading.phrases import END, phrases
from tiltyard.engine.reading.readings import Reading, readings
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    Token,
    Unplaced,
    slips,
    speaks,
    split,
)
from tiltyard.engine.reading.versions import IN_FULL, Version, read_versions
from tiltyard.engine.reading.word_list import ENGLISH
from tiltyard.sheets import Field, Form
from tiltyard.text import unknown

Fields = Mapping[str, Field]


def read_fields(
    form: Form[Any], text: str, names: Collection[str], lineup: str, rival: str
) -> Order:
    fields = {one.name: one for one in form.orders}
    vocabulary, pairs = for_form(form)
    vocabulary = vocabulary.with_people({*names, rival} - {""}, over={FILLER, OTHER})
    tokens = vocabulary.tokens(text)
    tokens = with_pairs(tokens if rival in names else with_rival(tokens, rival), pairs)
    plain = ENGLISH.with_senses(with_names(text, tokens, owners=bool(lineup)))
    tokens = FIELDS.with_senses(FIELDS.with_senses(plain, "others") if speaks(plain) else plain)
    _check_values(text, tokens, fields)
    try:
        order, selection = read_past_chat(tokens, FIELDS, partial(_read, fields, lineup))
        given = {key.rpartition("'s ")[2] for key in order.plan}
        leftovers.check_unset(plain, {x for x in fields if is_a_switch(fields[x])} - given)
    except Unplaced as error:
        if error.why == FIELDS.advice:
            _find_cause(text, tokens, fields)
        named = (x for x in tokens if x.kind in FIELDS.set("anchors") and not error.holds(x))
        raise error.refusal(text, (text[x.start : x.end] for x in named)) from None
    if not order.plan:
        raise unknown("order", text, [x for one in form.orders for x in (one.name, *one.options)])
    return replace(order, slips=slips(text, selection.kept))


def _read(fields: Fields, lineup: str, selection: Selection) -> Iterator[Reading[Order]]:
    def parse(words: list[Token]) -> list[Choices]:
        # These rules keep to one clause by themselves, so they need no marks around them.
        said = [replace(one, firmest=END) for one in phrases(__package__, "phrases", words)]
        return readings(__package__, "orders", said, Builder(fields))

    def read(choices: Choices, version: Version, old: Order | None) -> Reading[Order]:
        checks.check_moments(choices)
        earlier = old.plan if old else {}
        plan = checks.plan_of(choices, fields, lineup, {} if "all" in version.force else earlier)
        if earlier.keys() - plan.keys():
            raise choices[0].unplaced(IN_FULL)
        doubt = checks.doubt(choices) or next(leftovers.doubts(version.words), None)
        return Reading(Order(plan), doubt, checks.is_strained(choices))

    for reading in read_versions(selection, parse, read) or [Reading(Order())]:
        leftovers.check_chat(reading.meaning.plan, selection, fields.keys())
        yield reading


def _find_cause(text: str, tokens: Sequence[Token], fields: Fields) -> None:
    """Of an order that fits no rule: an unknown option, as in "Wombat stance", or a condition."""
    for clause in split(tokens, LINKS):
        match [one for one in clause if one.kind not in LINKS | {FILLER}]:
            case [word, label] if (word.kind, label.kind) == (OTHER, "FIELD"):
                said = text[word.start : word.end]
                raise unknown(label.value.lower(), said, fields[label.value].options)
        if FIELDS.fits("supposing", clause):
            raise Unplaced.of(clause, checks.NO_CONDITIONS).refusal(text, ())


def _check_values(text: str, tokens: Sequence[Token], fields: Fields) -> None:
    """After a field's name and a colon, an unknown word is no option."""
    for label, mark, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        name = label.value[0][0] if label.kind == "OPTION" else label.value
        is_a_label = label.kind == "FIELD" or (label.kind == "OPTION" and is_a_switch(fields[name]))
        if is_a_label and mark.kind == "COLON" and value.kind in (OTHER, "VAGUE"):
            raise unknown(name.lower(), text[value.start : value.end], fields[name].options)
