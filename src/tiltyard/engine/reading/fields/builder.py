"""What each rule of orders.lark means: a row of choices."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from tiltyard.engine.reading.fields.vocabulary import OPTIONS, is_a_switch
from tiltyard.engine.reading.phrases import CLOSE, COMMA, END, LINE, STOP, Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.sheets import Field

OPPOSITES = {"yes": "no", "no": "yes"}
_JOINS = {"AND", "THEN", "COMMA"}
_CHANGES = ("from", "swap", "switch", "change", "trade")


class Choice(NamedTuple):
    field: str  # none, for a person or an answer that stands alone
    value: str  # none either, for a swap
    phrases: tuple[Phrase, ...]
    is_denied: bool = False
    owner: str = ""  # the member of a team whose field it is

    @property
    def key(self) -> str:
        return f"{self.owner}'s {self.field}" if self.owner else self.field

    def unplaced(self, why: str) -> Unplaced:
        return unplaced(self.phrases, why)


Choices = tuple[Choice, ...]
Span = Sequence[Phrase]


class Builder:
    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.fields = fields

    def start(self, _: Span, *items: Choices) -> Iterator[Choices]:
        yield tuple(chain(*items))

    def setting(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        (fits,) = _values(span, *OPTIONS)
        is_compared = span[0].tokens[0].said.endswith(("than", "instead of"))
        is_answered = _of(span, "ANSWER") or _denies(span)
        if is_answered and not is_compared:  # "counter: no" is of the switch
            fits = [one for one in fits if one[1] in OPPOSITES] or fits
        if span[-1].kind == "ANSWER" and len(_of(span, "ANSWER")) > 1:
            is_a_change = span[-2].tokens[0].said.endswith(" to") or span[-1].follows("to")
            span = [one for one in span if one is not span[-2]] if is_a_change else []
        for field, value in fits if span and _is_one_clause(span) else ():
            if _denies(span) and value in OPPOSITES:
                yield (_choice(span, field, OPPOSITES[value]),)
            else:
                yield (_choice(span, field, value, _denies(span)),)

    def none(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        (field,) = _values(span, "FIELD")
        if "none" in self.fields[field].options and _denies(span) and _is_one_clause(span):
            yield (_choice(span, field, "none"),)

    def change(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        first, second = _of(span, *OPTIONS)
        for field, old in first.tokens[0].value if _is_one_clause(span) else ():
            for value in (value for name, value in second.tokens[0].value if name == field):
                if is_a_switch(self.fields[field]) and value not in OPPOSITES:
                    yield (_choice(span, field, value),)
                elif first.follows(*_CHANGES) and second.follows("to", "for"):
                    yield _choice(span, field, old, True), _choice(span, field, value)

    def both(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        switches = [name for name, one in self.fields.items() if is_a_switch(one)]
        if len(switches) == 2:
            yield tuple(_choice(span, name, _answer(span)) for name in switches)

    def job(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        (person, *replaced), (first, *others) = _values(span, "PERSON"), _of(span, "JOB")
        both = all(x.links & _JOINS or x.tokens[0].value == first.tokens[0].value for x in others)
        own = [span[0], *span[3:]] if replaced else span
        if both and (replaced or _is_one_clause([x for x in span if x not in others])):
            yield tuple(_choice(span, x, person, _denies(own)) for x in _values(span, "JOB"))

    def anyone(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        said = [x.tokens[0].said for x in _of(span, "OPTION")] or [_answer(span)]
        shares = span[-1].kind == "ANSWER" and span[1].links == {"AND"}  # "rally and coach: no"
        if said[0] in ("yes", "no", "best") and _is_one_clause(span[1:] if shares else span):
            yield tuple(_choice(span, one, said[0]) for one in _values(span, "JOB"))

    def row(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        if [one.gap for one in span[1:]] == [COMMA, CLOSE, COMMA] and "COLON" in span[2].links:
            yield _cell(span[0], span[2]), _cell(span[1], span[3])

    def player(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        yield (_choice(span, "", _values(span, "PERSON")[0], _denies(span)),)

    def answer(self, span: Span, phrase: Phrase) -> Iterator[Choices]:
        if phrase.gap == END:
            yield (_choice(span, "", _answer(span)),)

    def swap(self, span: Span, _: Phrase) -> Iterator[Choices]:
        yield (_choice(span, "", ""),)


def _choice(span: Span, field: str, value: str, is_denied: bool = False) -> Choice:
    return Choice(field, value, tuple(span), is_denied, "".join(_values(span, "OWNER")))


def _cell(label: Phrase, value: Phrase) -> Choice:
    name, said = label.tokens[0].value, value.tokens[0].value
    if label.kind == "JOB":
        return Choice(name, said, (label, value))
    field, meant = name[0]
    return Choice(field, OPPOSITES[meant] if _denies([value]) else meant, (label, value))


def _of(span: Span, *kinds: str) -> list[Phrase]:
    return [one for one in span if one.kind in kinds]


def _values(span: Span, *kinds: str) -> list[Any]:
    return [one.tokens[0].value for one in _of(span, *kinds)]


def _denies(span: Span) -> bool:
    return any(one.tokens[0].kind in ("NOT", "NO", "NOBODY") for one in span)


def _answer(span: Span) -> str:
    return "no" if _denies(span) else "yes"


def _is_one_clause(span: Span) -> bool:
    """A job may have its person after a comma or on the next line."""
    heads = span[0].kind in ("FIELD", "JOB") and span[0].gap >= STOP
    return all(one.gap < COMMA or (heads and one.gap in (COMMA, LINE)) for one in span[1:])
