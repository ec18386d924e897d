"""What each rule of orders.lark means: a row of choices."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from tiltyard.engine.reading.fields.vocabulary import is_a_switch
from tiltyard.engine.reading.phrases import COMMA, LINE, STOP, Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.sheets import Field

_OPPOSITES = {"yes": "no", "no": "yes"}
_JOINS = {"AND", "THEN", "COMMA"}


class Choice(NamedTuple):
    field: str  # none, for a person who is only named
    value: str  # none, for the moment at which the field's choice comes up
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
        (option,), named = _of(span, "OPTION"), _values(span, "FIELD")
        fits = [one for one in option.tokens[0].value if named in ([], [one[0]])]
        if _of(span, "ANSWER") or _denies(span):  # "counter: no" is of the switch
            fits = [one for one in fits if one[1] in _OPPOSITES] or fits
        if span[-1].kind == "ANSWER" and len(_of(span, "ANSWER")) > 1:  # "from yes to no"
            span = [one for one in span if one is not span[-2]] if span[-1].follows("to") else []
        for field, value in fits if span and _is_one_clause(span) else ():
            if _denies(span) and value in _OPPOSITES:
                yield (_choice(span, field, _OPPOSITES[value]),)
            else:
                yield (_choice(span, field, value, _denies(span)),)

    def none(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        (field,) = _values(span, "FIELD")
        if "none" in self.fields[field].options and _denies(span) and _is_one_clause(span):
            yield (_choice(span, field, "none"),)

    def change(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        first, second = _of(span, "OPTION")
        for field, old in first.tokens[0].value if _is_one_clause(span) else ():
            for value in (value for name, value in second.tokens[0].value if name == field):
                if is_a_switch(self.fields[field]) and value not in _OPPOSITES:
                    yield (_choice(span, field, value),)
                elif second.follows("to", "for") and _values(span, "FIELD") in ([], [field]):
                    yield _choice(span, field, old, True), _choice(span, field, value)

    def job(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        (person,), (first, *others) = _values(span, "PERSON"), _of(span, "JOB")
        both = all(x.links & _JOINS or x.tokens[0].value == first.tokens[0].value for x in others)
        if both and (_is_told(span) or _is_one_clause([x for x in span if x not in others])):
            yield tuple(_choice(span, x, person, _denies(span)) for x in _values(span, "JOB"))

    def anyone(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        said = [x.tokens[0].said for x in _of(span, "OPTION")] or ["no" if _denies(span) else "yes"]
        if said[0] in ("yes", "no", "best") and _is_one_clause(span):
            yield tuple(_choice(span, one, said[0]) for one in _values(span, "JOB"))

    def player(self, span: Span, *_: Phrase) -> Iterator[Choices]:
        yield (_choice(span, "", _values(span, "PERSON")[0], _denies(span)),)

    def moment(self, span: Span, phrase: Phrase) -> Iterator[Choices]:
        yield (_choice(span, phrase.values("MOMENT")[0], ""),)


def _choice(span: Span, field: str, value: str, is_denied: bool = False) -> Choice:
    return Choice(field, value, tuple(span), is_denied, "".join(_values(span, "OWNER")))


def _of(span: Span, kind: str) -> list[Phrase]:
    return [one for one in span if one.kind == kind]


def _values(span: Span, kind: str) -> list[str]:
    return [one.tokens[0].value for one in _of(span, kind)]


def _denies(span: Span) -> bool:
    return any(one.tokens[0].kind in ("NOT", "NO", "NOBODY") for one in span)


def _is_told(span: Span) -> bool:
    """As a job is in "Oda rises and rallies" and "Oda, rally"."""
    acts = span[1].tokens[0].said.partition(" ")[0].endswith("s")
    opens = span[0].kind == "PERSON" and span[0].gap >= STOP
    return opens and span[1].links == {"AND" if acts else "COMMA"}


def _is_one_clause(span: Span) -> bool:
    """A label may have its value on the next line."""
    heads = span[0].kind in ("FIELD", "JOB") and span[0].gap >= LINE
    return all(one.gap < COMMA or (heads and one.gap in (COMMA, LINE)) for one in span[1:])
