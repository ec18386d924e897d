"""Finding sheets in a spreadsheet's export: a row of field names, then a row a sheet."""

import csv
import io
import re
from itertools import islice
from typing import Any

from tiltyard.errors import Refused
from tiltyard.sheets.form import NAME, Form
from tiltyard.sheets.post import MAX_LINE, FieldLine, SheetLines
from tiltyard.text import closest, fold, quote, tidy

_TITLE_ROWS = 30  # how far down the header may stand
_FORMULA = re.compile(r"[=@]|[+-](?![0-9]+$)")


def as_cell(text: str) -> str:
    """Text that no spreadsheet will run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _from_cell(cell: str) -> str:
    text = tidy(cell.strip().replace("\n", "; "))
    return text[1:] if text.startswith("'") and text[1:2] in tuple("=@+-") else text


def find_rows(text: str, form: Form[Any]) -> list[SheetLines] | None:
    """A block for each row, or None if the text is not a table."""
    lines = io.StringIO(text, newline=None).readlines()
    for top, line in enumerate(islice(lines, _TITLE_ROWS)):
        for delimiter in ",;\t|":
            header = [tidy(cell) for cell in next(csv.reader([line[:20_000]], delimiter=delimiter))]
            known = sum(bool(form.find(cell)) for cell in header)
            if known >= min(3, 1 + len(form.fields)) and not any(
                ":" in cell[:-1] for cell in header
            ):
                return _rows(lines[top + 1 :], top + 1, delimiter, header, form)
    return None


def _rows(
    lines: list[str], above: int, delimiter: str, header: list[str], form: Form[Any]
) -> list[SheetLines]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    blocks = []
    line = above + 1
    try:
        for row in reader:
            cells = [_from_cell(cell) for cell in row]
            if any(cell.strip("-:` ") for cell in cells) and cells != header:
                blocks.append(_block(line, cells, header, form))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise Refused(f"line {line} can't be read as CSV: {error}") from error
    while len(blocks) > 1 and _is_totals(blocks[-1]):
        totals = blocks.pop()
        blocks[-1].warnings += [*totals.warnings, (totals.line, "a row of totals was passed over")]
    return blocks


def _is_totals(block: SheetLines) -> bool:
    names = [fold(entry.value) for entry in block.entries if entry.field is NAME]
    return any(name in ("total", "totals", "grandtotal", "sum", "average") for name in names)


def _block(line: int, cells: list[str], header: list[str], form: Form[Any]) -> SheetLines:
    block = SheetLines()
    if any(cells[len(header) :]):
        message = "the row has more cells than the header; put quotes around a cell with a comma"
        block.errors.append((line, message))
    for label, value in zip(header, cells, strict=False):
        if not value:
            continue
        # Several columns of one kind are often numbered: Teammate 1, Teammate 2.
        one = form.find(label) or form.find(label.rstrip("0123456789")) or form.other(label, value)
        if one is None:
            near = closest(label, (one.name for one in form.all_fields), 0.65)
            fix = f"did you mean {near}?" if near else "it was passed over"
            message = f"no field called {quote(label)}; {fix}"
            if not block.take_misspelt(form.find(near or ""), value, line, message):
                block.warnings.append((line, message))
        elif len(value) > MAX_LINE:
            block.errors.append((line, f"{label} is longer than {MAX_LINE:,} characters"))
        elif block.has(one.name) and not one.repeats:
            block.errors.append((line, f"two columns give {one.name}; keep one"))
        else:
            block.entries.append(FieldLine(one, value, line))
    block.line = line
    return block
