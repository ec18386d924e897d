"""All that one line says, found by the game's vocabulary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiltyard.sheets.draft import Unplaced
from tiltyard.sheets.fields import NAME, Field
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, Trust
from tiltyard.sheets.markup import Line
from tiltyard.sheets.numbers import REMARK, numbers_in
from tiltyard.sheets.words import TOPIC, is_sentence
from tiltyard.text import fold, without_brackets

_BOUNDARY = re.compile(r"[:=](?![/>])| \| | [-/] |[,;.] ")
_LAST_WORDS = re.compile(r"(?<![\w'])(?=[^\W\d_][\w' ]*(?:_+ ?)?$)")
_STAT_REMARK = re.compile(r"\(((?:[A-Z]\w+ [0-9]+(?:, | and |, and )?){3,})\)")
_HE_OR_SHE = re.compile(r"[.!] (?=(?:He|She|His|Her|I|My)\b)")
_OPENING = re.compile(r"[^\W\d_][^\W\d]*(?: [^\W\d]+){0,2}")


class Part(NamedTuple):
    label: str  # empty for what stands before the first label
    value: str
    text: str  # both, as they stand


@dataclass
class Scan:
    entries: list[FieldLine] = field(default_factory=list)
    section: str = ""  # the one that the line ends in
    is_known: bool = False  # it has a sheet's words, even if it gives no value
    is_simple: bool = False  # it is one label with its value, or has no label
    first_value: str = ""  # what stands between the first label and the next
    strays: int = 0  # numbers without a name
    unknown: list[Unplaced] = field(default_factory=list)
    aside: str = ""  # the word that opens another's numbers, such as a horse's
    after_aside: list[FieldLine] = field(default_factory=list)
    caption: str = ""  # an unknown label before its numbers


def scan(line: Line, form: Form[Any], section: str) -> Scan:
    found = Scan(section=section)
    parts = list(_parts(line.text, form))
    found.is_simple, found.first_value = len(parts) == 1, parts[0].value.rstrip(" |")
    rest: list[str] = []

    def flush() -> None:
        if rest:
            _take_numbers(" ".join(rest).rstrip(" ;|"), line, form, found)
            rest.clear()

    for label, value, text in parts:
        one = form.known(label)
        if form.is_heading(label) and not (one and one.reads(value)):
            flush()
            found.section, found.is_known = fold(without_brackets(label)), True
            rest.append(_closed(value))
        elif one and not one.is_number:
            flush()
            entry = FieldLine(one, value.strip(" ,;|/-"), line.number)
            (found.after_aside if found.aside else found.entries).append(entry)
        elif label and not one and form.passes_over(label) and is_sentence(value):
            found.is_known = True
        else:
            found.is_known |= bool(label) and form.passes_over(label)
            rest.append(_closed(text))
    flush()
    return found


def _closed(part: str) -> str:
    """A part that ends in a mark, so that its last words don't run into the next label."""
    part = part.lstrip(" |").rstrip()
    return part if part.endswith(("|", ",", ".", ";")) else f"{part};"


def _masked(text: str) -> str:
    """The text with its remarks blanked, and all else in its place."""
    return REMARK.sub(lambda remark: "_" * len(remark[0]), text)


def _parts(text: str, form: Form[Any]) -> Iterator[Part]:
    """The line, cut before each label."""
    start = value_at = 0
    label = ""
    for at, name, after, in_column in _labels(text, form):
        one = form.known(label)
        if at < value_at or (one and at > 0 and not _ends(one, name, in_column, form)):
            continue
        if one is NAME and not text[value_at:at].strip():
            continue
        if at:
            yield Part(label, text[value_at:at].strip(), text[start:at])
        start, label, value_at = at, name, after
    yield Part(label, text[value_at:].strip(), text[start:])


def _ends(one: Field, label: str, in_column: bool, form: Form[Any]) -> bool:
    """Whether a label ends a field's value. An order or a teammate may name fields itself."""
    if one in form.orders or one.listed_under:
        following = form.known(label)
        return in_column or bool(following and (following in form.orders or following is one))
    return True


def _labels(text: str, form: Form[Any]) -> Iterator[tuple[int, str, int, bool]]:
    """Where each label begins, the label, where its value begins, and if it opens a column."""
    masked, last, in_column = _masked(text), 0, True
    for mark in (*_BOUNDARY.finditer(masked), None):
        end = mark.start() if mark else len(text)
        if mark and mark[0] in ":=":
            if opening := _bare_label(text, masked, last, in_column, form):
                yield opening
            for word in _LAST_WORDS.finditer(masked, max(last, end - 40), end):
                name = text[word.start() : end].strip()
                whole = not text[last : word.start()].strip()
                if _is_label(name, form) or (whole and in_column and last and name.istitle()):
                    is_first = whole or (last and text[last - 1] in ":=")
                    if is_first or not _is_qualified(text[last : word.start()], name, form):
                        yield word.start(), name, mark.end(), whole and in_column
                    break
        elif opening := _bare_label(text, masked, last, in_column, form):
            yield opening
        if mark:
            last, in_column = mark.end(), mark[0] == " | "


def _is_qualified(before: str, label: str, form: Form[Any]) -> bool:
    """Whether words make the label after them another, as "Spell" does "Attack"."""
    if any(form.known(name) is form.known(label) for name, _ in form.spot(before, "")[0]):
        return True  # "Teak lance with iron tip: ..."
    return not re.search("[0-9]", before) and len(before.split()) < 3


def _is_label(name: str, form: Form[Any]) -> bool:
    return bool(form.known(name) or form.is_heading(name) or form.passes_over(name))


def _bare_label(
    text: str, masked: str, at: int, in_column: bool, form: Form[Any]
) -> tuple[int, str, int, bool] | None:
    """A label with no colon, at the start of a line, a column or a clause."""
    if not (opening := _OPENING.match(masked, at)):
        return None
    words = opening[0].split(" ")
    for count in range(len(words), 0, -1):
        name = " ".join(words[:count])
        rest = text[at + len(name) : at + len(name) + 200]
        one, ordinal = form.known(name), re.match(r" #?[0-9](?= [|-] )", rest)
        if (
            ordinal
            and one
            and not one.is_number
            and form.known(f"{name} 1")
            and name[-1] not in "sS"
        ):
            name, rest = name + ordinal[0], rest[ordinal.end() :]  # "Lance 2 | Teak" is one lance
        value = rest.lstrip(" |-")
        after = at + len(name) + len(rest) - len(value)
        if value[:1] in (":", "=") or rest[:1] == "'" or (not value and _is_label(name, form)):
            return None
        if not value or value.startswith("or "):
            continue
        if fold(name) in form.sections and not (one and one.is_number):
            is_value = re.match(r"[+-][0-9]+(?:$|[,;]| \|)", value)  # "Con 14 | Save +5"
            is_prose = name.islower() and re.match(r"(?:against|to|on|with|that|from) ", value)
            if (in_column or name.istitle()) and not (is_value or is_prose):
                return at, name, after, in_column
        elif one and not one.is_number:
            first = value.split(" | ")[0]
            may_follow = rest.startswith((" | ", " - ")) or _may_follow(one, first, form)
            is_topic = fold(name) == "character" and TOPIC.fullmatch(first)  # "Character Details"
            if in_column and may_follow and not (is_topic or is_sentence(first)):
                return at, name, after, in_column
        elif (one or form.passes_over(name)) and re.match(r"[-+]?[0-9]", value):
            is_effect = not in_column and rest.lstrip()[0] in "+-"  # "Courier, Balance +1"
            return None if is_effect else (at, name, at + len(name), in_column)
    return None


def _may_follow(one: Field, value: str, form: Form[Any]) -> bool:
    if one is NAME:
        return value.istitle()
    return one not in form.orders and one.reads(value) and not one.reads("Any Words")


def _take_numbers(text: str, line: Line, form: Form[Any], found: Scan) -> None:
    """Take what has no label of its own: numbers by their names, and values by their words."""
    if found.aside:
        found.after_aside += _entries(text, line, form, found)
    elif aside := form.aside_in(_masked(text)):
        found.entries += _entries(text[: aside.start()], line, form, found)
        found.aside, found.is_known = aside[0], True
        found.after_aside += _after_aside(text[aside.end() :], line, form, found)
    else:
        found.entries += _entries(text, line, form, found)


def _after_aside(text: str, line: Line, form: Form[Any], found: Scan) -> list[FieldLine]:
    """What may be the entrant's own again: another column, or a sentence that no horse fits."""
    theirs, _, columns = text.partition(" | ")
    if columns:
        has_numbers = any(pair.field for pair in numbers_in(theirs, form, "").pairs)
        if has_numbers and not found.entries:
            return []  # the whole line is theirs
        return _entries(columns, line, form, found)
    again, fields = _HE_OR_SHE.search(text), form.fields_of(found.aside)
    entries = _entries(text[again.end() :], line, form, found) if again and fields else []
    return entries if any(one.field.name not in fields for one in entries) else []


def _entries(text: str, line: Line, form: Form[Any], found: Scan) -> list[FieldLine]:
    label, colon, value = _masked(text).partition(":")
    is_captioned = bool(colon and value) and not re.search("[0-9]", label)
    if is_captioned and not (_is_label(text[: len(label)], form) or form.spot(label, "")[0]):
        found.caption = text[: len(label)]
    is_prose = not line.is_item and (is_sentence(text) or bool(found.caption))
    spotted, rest = form.spot(text, found.section)
    found.is_known |= rest != text
    text = _STAT_REMARK.sub(r", \1,", rest) if is_prose else rest
    trust = Trust.PROSE if is_prose else Trust.LISTED
    fields = ((form.known(name), words) for name, words in spotted)
    entries = [FieldLine(one, words, line.number, trust) for one, words in fields if one]
    pairs, passed, other_words, strays = numbers_in(text, form, found.section)
    named = [pair for pair in pairs if pair.field]
    is_list = other_words <= 2 * (len(named) + passed) - 1 or (
        len(named) > 2 and all(pair.field and pair.field.reads(pair.value) for pair in named)
    )
    if found.caption and any(pair.value[0] in "+-" for pair in named) and not form.has_signs:
        is_list = False  # modifiers, as in a table of the rules
    found.is_known |= bool(passed) and is_list
    found.strays += strays
    for pair in pairs:
        may_be_other = found.section.endswith("skills") or (named and is_list)
        one = pair.field or (form.other(pair.label, pair.value) if may_be_other else None)
        if not one or not one.is_number or (not pair.field and not pair.label[0].isupper()):
            found.strays += not one
            if not (one or spotted or is_sentence(text)) and len(pair.label.split()) < 3:
                found.unknown.append(Unplaced(line.number, pair.label, pair.value))
        elif not form.belongs(one, found.section) and re.fullmatch("[1-5]", pair.value):
            found.is_known = True  # so many spears
        elif pair.has_colon or "d" not in pair.value or one.reads("1d6"):
            is_firm = is_list or (pair.has_colon and not pair.in_prose) or not pair.field
            is_firm |= text.startswith(f"{pair.label} {pair.value} (") and not is_prose
            is_firm = is_firm and not (pair.in_prose and len(named) < 3)
            firm = Trust.LABELLED if pair.has_colon else Trust.BARE
            trust = firm if is_firm and form.belongs(one, found.section) else Trust.PROSE
            is_modifier = trust == Trust.PROSE and pair.value[0] == "+" and not form.has_signs
            if not is_modifier:
                entries.append(FieldLine(one, pair.value, line.number, trust))
    return entries
