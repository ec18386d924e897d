"""Headings that no game lists. What stands under one is the entrant's, another's, or in doubt."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from tiltyard.errors import AtLine, Message
from tiltyard.sheets.asides import Aside
from tiltyard.sheets.fields import NAME
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines
from tiltyard.sheets.hearsay import NOT_NOW
from tiltyard.sheets.loose import EDIT, agree
from tiltyard.sheets.markup import Line
from tiltyard.sheets.scan import scan
from tiltyard.sheets.titles import CERTAIN, LIKELY, title_of
from tiltyard.sheets.words import (
    KIN,
    NAME_WORDS,
    NOT_CURRENT,
    OTHER_TIME,
    PERSON,
    TOPIC,
    name_parts,
)
from tiltyard.text import fold, quote, without_brackets

_LONGEST = 40  # lines that are looked at below a heading
_remembered = lru_cache(maxsize=4 * _LONGEST)  # so that each is worked out once
_FORMER = re.compile(
    rf"(?i)\b(?:{NOT_CURRENT}) "
    r"(?:\w+ )?(?:sheet|version|stats|build|character|numbers|skills|experience)\b"
    r"|\b(?:last|next) year"
    r"|\bmy (?:other|old|last|previous)\b|\bas a (?:squire|page|boy|girl|youth)\b|\bwish ?list"
    r"|^(?:goals|old|previously)$|\((?:old|outdated|retired|deceased|planned)\)|\bnot entering"
    r"|^(?:while|when|if) (?!mounted|on |s?he )"
)
# These head a new character's numbers too, so they are former only beside later ones.
_AT_FIRST = re.compile(r"(?i)\b(?:starting|initial|original|creation|chargen|defaults?|base)\b")
_OTHER_TIME = re.compile(OTHER_TIME, re.IGNORECASE)
_ROLE = (
    r"(?:^|[(,:-] ?)(?:(?:the|elder|older|younger|foster) )?{0}s?(?:$|[):,]| -| \()"
    r"|\b(?:his|her|my|\w+'s) (?:\w+ )?{1}\b"
)
# As in "Chaplain" or "Odo (page)", and not "Brother Odo" or "Aldo, son of Ector".
_IS_ROLE = re.compile(_ROLE.format(PERSON, PERSON), re.IGNORECASE)
_IS_KIN = re.compile(_ROLE.format(KIN, PERSON), re.IGNORECASE)  # "Priest" may be an entrant
_OWNED = r"'s (?i:(?:\w+ )?(?:skills|stats|statistics|sheet|numbers|attributes|scores|abilities))"
_HAS_PERSON = re.compile(rf"(?i)\b(?:{PERSON}|sir|ser|dame)s?\b(?:{_OWNED}|(?!'s| of ))")
_LIKE_A_NAME = re.compile(rf"^(?:{NAME_WORDS}|(?:His|Her|My|The) \w+)(?:$|,| \(| -)|{_OWNED}")
_NAMES_ONE = re.compile(rf"[^:]+: ({NAME_WORDS}), ")  # "Ward: Alys, Singing 12"
_HEADING = re.compile(r"(?:[^\d:|]|: (?=\D*$)){2,70}?(?:, (?:aged? )?[0-9]{1,2}| [0-9]{3})?:?")
_CAPTION = re.compile(r"([^\d:|]{2,50}?)(?::| -| \||,) (?=.*[0-9])")


class Whose(Enum):
    OWN = auto()
    LIKELY_OWN = auto()
    UNCLEAR = auto()
    OTHERS = auto()


class Section(NamedTuple):
    line: Line
    heading: str
    length: int  # in lines, with the heading
    entries: list[FieldLine]
    is_named: bool  # it has a Name line or a title
    after: set[str]  # the fields below it, down to where another sheet may begin

    def whose(self, name: str, had: dict[str, FieldLine], form: Form[Any]) -> Whose:
        """In a sheet of this name, which has these values so far."""
        heading, given = self.heading, {one.field.name for one in self.entries}
        if _FORMER.search(heading):
            return Whose.OTHERS
        is_unarmed = form.arms and given.isdisjoint(form.arms) and _HAS_PERSON.search(heading)
        goes_on = is_unarmed and self.after and self.after.isdisjoint(had)
        if len(had.keys() & (given | self.after)) > 2 and not goes_on:  # it is a whole sheet
            return Whose.OTHERS if _IS_KIN.search(heading) and not self.is_named else Whose.OWN
        if _OTHER_TIME.fullmatch(heading) and all(x.field not in form.orders for x in self.entries):
            return Whose.OTHERS
        if _AT_FIRST.search(heading) and self._differs(had):
            return Whose.OTHERS
        is_label = _is_label(heading, self.line)
        if _IS_ROLE.search(heading) and (len(had) > 3 or (len(given) < 4 and not is_label)):
            return Whose.UNCLEAR if is_label else Whose.OTHERS
        is_amid = len(had) > 3 or (name and len(given) < 4 and _is_marked(self.line))
        return self._amid(name, had, form) if is_amid and NAME.name not in given else Whose.OWN

    def report(self, whose: Whose, block: SheetLines, is_expected: bool) -> None:
        what = ", ".join(dict.fromkeys(one.field.name for one in self.entries))
        where, number = f"under {quote(self.heading)}", self.line.number
        if whose is Whose.LIKELY_OWN:
            block.warnings.append((number, f"counted for this sheet {where}: {what}"))
        elif whose is Whose.UNCLEAR:
            fix = "drop the heading if they are this sheet's, or else the numbers"
            block.errors.append((number, f"the numbers {where} may be another's; {fix}"))
        elif is_expected:
            block.notes.append(Message(f"passed over {where}", AtLine(number), f": {what}"))
        else:
            fix = "if they are this sheet's, drop the heading"
            block.warnings.append((number, f"passed over {where}: {what}; {fix}"))

    def _differs(self, had: dict[str, FieldLine]) -> bool:
        """Whether it gives a number that the sheet has already, with another value."""
        numbers = (one for one in self.entries if one.field.is_number and not one.field.repeats)
        return any(not agree(was, one) for one in numbers if (was := had.get(one.field.name)))

    def _amid(self, name: str, had: dict[str, FieldLine], form: Form[Any]) -> Whose:
        """For a heading that names no role, in a sheet that has begun."""
        heading, is_topic = self.heading, _names_topic(self.heading)
        numbers = [one for one in self.entries if one.field.is_number]
        is_apart = self.length > 1 and (
            _is_marked(self.line) or self.line.after_gap or self.line.text.endswith(":")
        )
        if is_apart and not is_topic and self._differs(had):
            return Whose.OTHERS
        if name_parts(heading.replace("'s ", " "))[:1] in (name_parts(name)[:1], ["knight"]):
            return Whose.OWN
        if _HAS_PERSON.search(heading):
            return Whose.OTHERS
        if is_topic and not re.search(_OWNED, heading):
            return Whose.OWN
        if (named := _NAMES_ONE.match(self.line.text)) and not form.known(named[1]) and numbers:
            return Whose.OTHERS
        is_name = _LIKE_A_NAME.search(heading) and not form.is_minor(heading)
        lacks = [x.field for x in self.entries if x.field.repeats or x.field.name not in had]
        is_first = not any(one.field.is_number for one in had.values())
        if is_first or any(one.required or one.name in form.arms for one in lacks):
            return Whose.LIKELY_OWN if is_name and numbers and is_apart else Whose.OWN
        if is_name and self.length == 1 and any(one.field.name in had for one in numbers):
            return Whose.OTHERS
        if is_name and numbers and (is_apart or self.length == 1):
            return Whose.UNCLEAR
        is_odd = (
            (is_name or is_apart) if numbers else is_apart and (is_name or _is_marked(self.line))
        )
        return Whose.LIKELY_OWN if lacks and is_odd else Whose.OWN


def section_at(lines: list[Line], at: int, form: Form[Any], seen: set[str]) -> Section | None:
    """The values that a line heads, or that follow its first words, as in "Odo: Sword 10"."""
    line, below = lines[at], lines[at + 1 : at + _LONGEST]
    caption = _CAPTION.match(line.text)
    if _is_heading(line, form):
        heading, body = line.text.rstrip(":"), _body(line, below, form, seen)
        length = 1 + len(body)
    elif re.match(NOT_NOW, line.text, re.IGNORECASE):
        return None  # it is hearsay
    elif caption and _is_heading(line._replace(text=caption[1], is_item=False), form):
        heading, body, length = caption[1], [line._replace(text=line.text[caption.end() :])], 1
    else:
        return None
    is_label = _is_label(heading, line)
    aside = form.aside_in(heading)
    if aside and (is_label or aside[0] == without_brackets(heading) or form.fields_of(aside[0])):
        return None
    entries = _entries(body, form)
    if not entries or (is_label and entries[0].line != line.number + 1):
        return None
    after = {one.field.name for one in _entries(_sheet(below[length - 1 :], form), form)}
    is_named = any(one.field is NAME for one in entries) or _sheet(body, form) != body
    return Section(line, heading, length, entries, is_named, after)


def closes(line: Line, aside: Aside, form: Form[Any]) -> bool:
    """Whether it is a heading that ends a squire's lines. Below "Horses" it may be one's name."""
    is_level = not aside.fields and _level(line) <= _level(aside.line) < 7
    return _is_topic(line, form) or (is_level and _is_heading(line, form))


def _is_topic(line: Line, form: Form[Any]) -> bool:
    """Whether it heads a part of the entrant's own sheet, as "== Arms and Harness ==" does."""
    if not (_is_marked(line) and _is_heading(line, form) and _names_topic(line.text)):
        return False
    return not (_HAS_PERSON.search(line.text) or form.aside_in(line.text))


def _is_label(heading: str, line: Line) -> bool:
    """Such as "Father: Ector", which may head nothing."""
    return ": " in heading and not _is_marked(line)


def _names_topic(text: str) -> bool:
    return bool(TOPIC.search(without_brackets(text)))


def _is_marked(line: Line) -> bool:
    typed = line.typed
    if ": " in line.text and re.search(r"[]>*'_]:|:[\[<*'_]", typed):
        return False  # only its label is bold
    is_framed = not (typed[0].isalnum() or typed[-1].isalnum() or typed[-1] == ":" or line.is_item)
    return line.is_stressed or is_framed or typed[:2] in ("--", "++", "+-") or line.text.isupper()


@_remembered
def _is_heading(line: Line, form: Form[Any]) -> bool:
    text, label = line.text, line.text.partition(":")[0]
    if text.endswith(":") and _IS_KIN.search(text) and not re.search("[0-9]", text):
        return True  # "Here are the numbers for his chaplain:"
    if not text or len(text.split()) > 9 or text[-1] in ".!?":
        return False
    if not _HEADING.fullmatch(without_brackets(text)):
        return _is_marked(line) and text.endswith(")") and bool(_FORMER.search(text))
    if form.known(label) or form.is_heading(label) or _values(line, form):
        return False
    if ": " in text or form.passes_over(label) or (line.is_item and not _is_marked(line)):
        return bool(_IS_ROLE.search(text)) and (line.after_gap or _is_marked(line))
    return True


def _entries(lines: list[Line], form: Form[Any]) -> list[FieldLine]:
    return [one for line in lines for one in _values(line, form)]


@_remembered
def _values(line: Line, form: Form[Any]) -> list[FieldLine]:
    return [one for one in scan(line, form, "").entries if one.value]


def _level(line: Line) -> int:
    """As the marks of a wiki or of Markdown give it. Any other heading is below them all."""
    return len(line.typed) - len(line.typed.lstrip("#=+")) or 9


def _body(heading: Line, below: list[Line], form: Form[Any], seen: set[str]) -> list[Line]:
    """Down to the next heading that the sheet has not `seen`; if unmarked, its paragraph only."""
    has_text, has_begun, is_marked = False, False, _is_marked(heading)
    for at, line in enumerate(below):
        one = form.known(line.text.partition(":")[0])
        if form.is_heading(line.text) or (_is_marked(line) and _is_heading(line, form)):
            is_first = (
                not has_text
                and _level(line) > 6
                and (_level(heading) < 7 or _is_topic(line, form) or form.is_heading(line.text))
            )
            is_over = not (
                _level(heading) < _level(line) < 7 or is_first or fold(line.text) in seen
            )
        elif line.after_gap and (has_begun and title_of(line, "", form) if is_marked else has_text):
            is_over = True
        else:
            is_over = has_begun and (one is NAME or one in form.orders or not line.text)
        if is_over or EDIT.match(line.text):
            return below[:at]
        has_text = has_text or bool(line.text)
        has_begun = has_begun or one is NAME or bool(re.search("[0-9]", line.text))
    return below


def _sheet(below: list[Line], form: Form[Any]) -> list[Line]:
    """Down to where another sheet may begin."""
    return list(takewhile(lambda line: not _may_begin(line, form), below))


@_remembered
def _may_begin(line: Line, form: Form[Any]) -> bool:
    title = title_of(line, "", form)
    if title and title.strength >= (LIKELY if line.after_gap else CERTAIN):
        return not _is_topic(line, form)
    return form.known(line.text.partition(":")[0]) is NAME
