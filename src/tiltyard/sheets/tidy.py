"""Sheets that are all "Field: value" lines, as Tiltyard writes them. They need no search."""

import re
from typing import Any

from tiltyard.sheets.fields import NAME, Field
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines
from tiltyard.sheets.words import is_sentence
from tiltyard.text import fold, tidy, without_brackets

_LINE = re.compile(r"([A-Za-z][A-Za-z ]{0,40}):(?: (\w[\w ,;()+'-]{0,200}|[+-][0-9]+))? *\r?")
_NUMBER = re.compile(r"[+-]?[0-9]+")
_FEWEST = 4  # lines of a sheet; fewer may be prose that looks like one


def find_tidy(text: str, form: Form[Any]) -> list[SheetLines]:
    """A block for each sheet, or none if any line might mean more than it says."""
    blocks: list[SheetLines] = []
    section = ""
    for number, line in enumerate(text.split("\n"), 1):
        if line in ("", "\r"):
            continue
        if not (found := _LINE.fullmatch(line)):
            return []
        label, value = found[1], tidy(found[2] or "")
        if not value and fold(label) in form.sections:
            section = fold(label)
            continue
        if (one := form.known(label)) is NAME:
            blocks.append(SheetLines())
            section = ""
        if not (one and blocks and _is_plain(one, value, form) and form.belongs(one, section)):
            return []
        if blocks[-1].has(one.name) and not one.repeats:
            return []
        blocks[-1].add(FieldLine(one, value, number))
    is_whole = all(sum(bool(one.value) for one in block.entries) >= _FEWEST for block in blocks)
    return blocks if is_whole else []


def _is_plain(one: Field, value: str, form: Form[Any]) -> bool:
    if any(one is source for source in form.sources):
        return False  # its heading may change its meaning
    if one.is_number or not value:
        return not value or bool(_NUMBER.fullmatch(value))
    if one.listed_under or one in form.orders:
        return not is_sentence(value)
    has_more = re.search(r"[,;-] .*\b[0-9]|[,;-]$", without_brackets(value))
    return not (has_more or is_sentence(value) or re.search(r"\([A-Za-z ]+ [+-]?[0-9]", value))
