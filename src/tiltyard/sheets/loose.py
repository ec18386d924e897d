"""Adding to a sheet what its lists, sentences and later edits say."""

import re
from collections import defaultdict
from typing import Any

from tiltyard.sheets.doubts import note_unread
from tiltyard.sheets.fields import NAME
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.hearsay import Hearsay
from tiltyard.sheets.markup import Line
from tiltyard.sheets.scan import scan
from tiltyard.text import fold, quote

_STYLES = ("Sir", "Ser", "Syr", "Dame", "Lady", "Lord", "The", "Young", "Old", "Our")


def add_loose(block: SheetLines, loose: list[FieldLine]) -> None:
    """Fill the fields that no label gave."""
    by_field: defaultdict[str, list[FieldLine]] = defaultdict(list)
    for entry in loose:
        by_field[entry.field.name].append(entry)
    for name, entries in by_field.items():
        one, given = entries[0].field, block.first(name)
        best = min(entry.trust for entry in entries)
        first, *rest = (entry for entry in entries if entry.trust == best)
        if one.repeats:
            block.add(*(entry for entry in entries if not (given and entry.is_told)))
        elif given and given.value:
            is_inside = first.line > block.entries[0].line
            if best == Trust.LISTED and is_inside and not _agree(given, first):
                cause = f"{quote(first.value)} was passed over: line {given.line} gives {name}"
                (block.errors if one.lists else block.warnings).append((first.line, cause))
        elif one.lists:
            block.add(first._replace(value="; ".join(entry.value for entry in (first, *rest))))
            for entry in entries:
                if entry.trust > best:
                    block.warnings.append((entry.line, f"{quote(entry.value)} was passed over"))
        else:
            block.add(first)
            if other := next((entry for entry in rest if not _agree(first, entry)), None):
                cause = f"{name} could be {quote(first.value)} or {quote(other.value)}"
                block.errors.append((other.line, f'{cause}; write "{name}: ..."'))


def own_hearsay(block: SheetLines, heard: Hearsay, form: Form[Any]) -> list[FieldLine]:
    """Its values, if it is said of the entrant by name. Any other is passed over."""
    name = block.first(NAME.name)
    who = [fold(word) for word in heard.who.removesuffix("'s").split() if word not in _STYLES]
    if who and (not name or any(fold(word).startswith(who[0]) for word in name.value.split())):
        said = scan(Line(heard.line, heard.clause, heard.clause), form, "").entries
        return [one._replace(trust=Trust.PROSE) for one in said]
    cause = f"{quote(heard.clause)} was passed over; if it is to count, give it a line"
    block.warnings.append((heard.line, cause))
    if heard.is_unclear:
        note_unread(block, heard.line, heard.clause, form)
    return []


def add_edits(block: SheetLines, edits: list[FieldLine]) -> None:
    """A remark such as "EDIT: Eye 3" counts. One in a sentence must agree with the sheet."""
    for name, edit in {edit.field.name: edit for edit in edits}.items():
        given = block.first(name)
        if given and _agree(given, edit):
            continue
        if edit.trust <= Trust.BARE and not edit.field.repeats:
            block.keep([*(one for one in block.entries if one.field.name != name), edit])
            block.warnings.append((edit.line, f"{name} is {edit.value}, as this edit says"))
        elif given and edit.field.lists and _names_no_more(edit.value, given.value):
            block.warnings.append((edit.line, f"this edit to {name} was taken as made already"))
        else:
            cause = f"this edit seems to change {name}; make the change in the sheet itself"
            block.errors.append((edit.line, cause))


def _names_no_more(words: str, given: str) -> bool:
    names = re.findall(r"\b[A-Z][a-z]+|[0-9]+|\b(?:another|second|spare|tip)", words) or [words]
    return all(name.lower() in given.lower() for name in names)


def _agree(first: FieldLine, second: FieldLine) -> bool:
    one = first.field
    if not (one.reads(first.value) and one.reads(second.value)):
        return False
    return bool(one.read(first.value) == one.read(second.value))
