"""Tables in a post, and labels above their values, rewritten as labels beside their values."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

from tiltyard.sheets.fields import NAME
from tiltyard.sheets.form import Form
from tiltyard.sheets.markup import Line
from tiltyard.sheets.wraps import rejoined
from tiltyard.text import fold, without_brackets

_MOST_STACKED = 12  # lines of labels
_NUMBER = re.compile(r"[+-]?[0-9]+(?:d6)?(?: ?\([^()]*\))?")
_SLASHED = re.compile(r"(?:[^/:]{1,30}: |\w+ \()?((?:[A-Za-z]+ ?/ ?)+[A-Za-z]+)\)?:? ([-+0-9/ ]+)")
_SUM = re.compile(r"([A-Za-z ]*[A-Za-z])[ |]+([+-]?[0-9]+)(?:[ |]+([+-]?[0-9]+))+")
_BASE_AND_TOTAL = r"(?i)\w*[ |]*(?:base|points)\b.* (?:total|current|final|with gear)"
_ROLE = re.compile(r"[^\d():]{2,40} \((?:his |her |my )?([A-Za-z]+)(?:, (?:aged? )?[0-9]+)?\):?")


def unfolded(lines: list[Line], form: Form[Any]) -> Iterator[Line]:
    at = 0
    while at < len(lines):
        rows, used = _table(lines, at, form) or _stacked(lines, at, form) or _one(lines, at, form)
        at += used
        if rows:
            rows[-1], used = rejoined(rows[-1], lines, at, form)
            at += used
        yield from rows


def _is_label(text: str, form: Form[Any]) -> bool:
    return len(text) < 40 and bool(form.known(text) or form.passes_over(text))


def _written(line: Line, text: str) -> Line:
    return line._replace(typed=text, text=text)


def _beside(labels: list[str], values: list[str]) -> str:
    pairs = zip(labels, values, strict=True)
    return " | ".join(f"{label.rstrip(':')}: {value}" for label, value in pairs)


def _one(lines: list[Line], at: int, form: Form[Any]) -> tuple[list[Line], int]:
    line = lines[at]
    below = lines[at + 1].text if at + 1 < len(lines) else ""
    one = form.find(line.text) if ":" not in line.typed else None
    is_needed = one and (one.required or one.unique or one is NAME) and not one.is_number
    if one and is_needed and one.reads(below) and not _is_label(below.partition(":")[0], form):
        line = _written(line, f"{line.text}:")  # a label that stands above its value
    elif at > 2 and (role := _ROLE.fullmatch(line.text)) and form.aside_in(role[1]):
        line = _written(line, role[1])  # "Tom (squire)" heads Tom's numbers
    elif slashed := _SLASHED.fullmatch(line.text):
        labels, values = slashed[1].split("/"), _NUMBER.findall(slashed[2])
        if len(labels) == len(values):
            line = _written(line, _beside([label.strip() for label in labels], values))
    return [line], 1


def _stacked(lines: list[Line], at: int, form: Form[Any]) -> tuple[list[Line], int] | None:
    """Lines of labels, and then as many numbers, wherever the lines of either break."""
    heads: list[tuple[Line, list[str]]] = []
    for line in lines[at : at + _MOST_STACKED]:
        words = [line.text] if _is_label(line.text, form) else line.text.split()
        if not (words and all(_is_label(one, form) for one in words)):
            break
        heads.append((line, words))
    count, text, end = sum(len(words) for _, words in heads), "", at + len(heads)
    for line in lines[end : end + 2 * count]:
        more = f"{text} {line.text}"
        if not line.text or _NUMBER.sub("", more).strip() or len(_NUMBER.findall(more)) > count:
            break
        text, end = more, end + 1
    if not count or len(_NUMBER.findall(text)) < count:
        return None
    values = iter(_NUMBER.findall(text))
    rows = [_written(x, _beside(words, list(islice(values, len(words))))) for x, words in heads]
    return rows, end - at


def _table(lines: list[Line], at: int, form: Form[Any]) -> tuple[list[Line], int] | None:
    text = lines[at].text
    if re.search(r"[0-9]|: ", without_brackets(text)):
        return None
    labels = text.split(" | ") if " | " in text else re.split("[ ,/]+", text)
    if " | " in text and any(
        fold(one) in form.gear_columns for one in (*labels, "".join(labels[:2]))
    ):
        # Each row reads as an item of a list.
        return [_written(lines[at], one) for one in labels[:1] if form.is_heading(one)], 1
    if re.fullmatch(_BASE_AND_TOTAL, text):  # points that are spent exclude gear
        below = takewhile(lambda x: _SUM.fullmatch(x.text) or not x.text, lines[at + 1 : at + 40])
        which = r"\1: \2" if form.unset_is_zero else r"\1: \3"
        sums = [_written(one, _SUM.sub(which, one.text)) for one in below]
        return sums, 1 + len(sums)
    if len(labels) < 2 or sum(_is_label(one, form) for one in labels) < max(2, len(labels) * 0.6):
        return None
    rows: list[Line] = []
    used = 1
    while at + used < len(lines):
        line = lines[at + used]
        first = line.text.partition(" | ")[0]
        if (
            rows
            and line.after_gap
            and (_is_label(first, form) or not re.search("[0-9]", line.text))
        ):
            break  # another table, which may have as many columns
        if line.text and not (row := _row(labels, line.text, form)):
            break
        if line.text:
            rows.append(_written(line, row)._replace(after_gap=lines[at].after_gap))
        used += 1
    return (rows, used) if rows else None


def _row(labels: list[str], text: str, form: Form[Any]) -> str:
    """The row with its labels, or nothing if it is no row of this table."""
    cells = text.split(" | ")
    if not _NUMBER.sub("", text).strip(" |,/"):
        cells = _NUMBER.findall(text)
    elif fold(cells[0]) in form.sections:  # a caption, as in "Save | +5 | +1"
        columns = labels if _is_label(labels[0], form) else labels[1:]
        fits = len(columns) == len(cells) - 1
        return f"{cells[0]}: {_beside(columns, cells[1:])}" if fits else ""
    elif ": " in text or sum(bool(form.known(cell)) for cell in cells) > 1:
        return ""
    elif form.known(cells[0]) and not any(map(form.known, labels)):
        return ""  # "Race | Human" heads no table
    return _beside(labels, cells) if len(cells) == len(labels) else ""
