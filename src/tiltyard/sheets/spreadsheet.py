"""Finding sheets in a spreadsheet's export: a row of field names, then a row a sheet."""

import csv
import io
import re
from itertools import islice, zip_longest
from typing import Any

from tiltyard.errors import AtLine, Message, Refused
from tiltyard.sheets.fields import MAX_LINE, NAME, Field
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines
from tiltyard.text import fold, tidy, without_brackets

_TITLE_ROWS = 30  # how far down the header may stand
_ASKING = (
    r"(?i)\b(?:what is|what's|which|choose|pick|enter|your|preferred|starting|points(?: in)?"
    r"|skill|score|stat|value|rating)\b|\b[0-9] (?=tip)"
)
_BONUS = re.compile(r"(?i) (?:bonus|modifier|mod)\b")
_TOTALS = ("total", "totals", "grandtotal", "sum", "average")
_FORMULA = re.compile(r"[=@]|[+-](?![0-9]+$)")


def as_cell(text: str) -> str:
    """Text that no spreadsheet will run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _from_cell(cell: str) -> str:
    text = tidy(cell.strip().replace("\n", "; "))
    return text[1:] if text.startswith("'") and text[1:2] in tuple("=@+-") else text


def find_rows(text: str, form: Form[Any]) -> list[SheetLines]:
    """A block for each row. A text that is no table is read as a post."""
    lines = io.StringIO(text, newline=None).readlines()
    for top, line in enumerate(islice(lines, _TITLE_ROWS)):
        for delimiter in ",;\t|":
            header = [tidy(cell) for cell in next(csv.reader([line[:20_000]], delimiter=delimiter))]
            if not any(_column(cell, form) is NAME for cell in header):
                header = [NAME.name if fold(one) == fold(form.noun) else one for one in header]
            if _is_header(header, delimiter, form):
                return _rows(lines[top + 1 :], top + 1, delimiter, header, form)
    columns = _columns(lines, form)
    return _as_post(text, form) if columns is None else columns


def _as_post(text: str, form: Form[Any]) -> list[SheetLines]:
    from tiltyard.sheets.post import find_blocks  # slow to import

    return find_blocks(text, form)


def _column(label: str, form: Form[Any]) -> Field | None:
    """The field of a column, whose heading may be a form's question: "What is your name?"."""
    row = re.search(r"\[([^\[\]]+)\]$", label)  # of a grid, as in "Stats [Eye]"
    words = row[1] if row else re.sub(_ASKING, "", label)
    bonus = _BONUS.sub("", words) if form.has_signs else ""
    return form.known(label) or form.known(words) or form.find(bonus)


def _is_header(cells: list[str], delimiter: str, form: Form[Any]) -> bool:
    """Whether a row heads whole sheets. Any other table is a part of a post."""
    known = {one.name for cell in cells if (one := _column(cell, form))}
    if len(known) < min(3, 1 + len(form.fields)) or any(":" in cell[:-1] for cell in cells):
        return False
    required = {one.name for one in form.fields if one.required}
    return bool(required and required < known) or (NAME.name in known and delimiter != "|")


def _columns(lines: list[str], form: Form[Any]) -> list[SheetLines] | None:
    """A table on its side: a row a field, and a column a sheet."""
    from tiltyard.sheets.markup import plain  # slow to import

    filled = [line.strip().strip("|") for line in lines[:300] if re.search(r"\w", line)]
    for delimiter in ",;\t|" if len(lines) < 300 else "":
        if not all(delimiter in line for line in filled):
            continue
        rows = [next(csv.reader([line[:20_000]], delimiter=delimiter)) for line in filled]
        labels = [plain(row[0]) for row in rows]
        names = [row for row, label in zip(rows, labels, strict=True) if form.find(label) is NAME]
        if len(names) != 1 or any(":" in label[:-1] for label in labels):
            continue
        count = sum(map(bool, map(str.strip, names[0][1:])))
        if count > 1 and not any(
            form.known(cell) or form.passes_over(cell) for cell in names[0][1:]
        ):
            top = rows.index(names[0])
            columns = list(zip_longest(*rows[top:], fillvalue=""))[1:]
            return [
                _block(1, list(map(_from_cell, one)), labels[top:], form)
                for one in columns
                if one[0].strip()
            ]
        if delimiter in ",;":
            return _as_post("\n".join(" | ".join(row) for row in rows), form)
    return None


def _rows(
    lines: list[str], above: int, delimiter: str, header: list[str], form: Form[Any]
) -> list[SheetLines]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    blocks, totals, line = [], set(), above + 1
    try:
        for row in reader:
            cells = [_from_cell(cell) for cell in row]
            if any(cell.strip("-:` ") for cell in cells) and cells != header:
                blocks.append(_block(line, cells, header, form))
                name = blocks[-1].first(NAME.name)
                totals |= {line} if fold(name.value if name else cells[0]) in _TOTALS else set()
            line = above + reader.line_num + 1
    except csv.Error as error:
        where = AtLine(line, "", instead="a row")
        raise Refused(Message(where, f" can't be read as CSV: {error}")) from error
    while len(blocks) > 1 and blocks[-1].line in totals:
        last = blocks.pop()
        blocks[-1].warnings += [*last.warnings, (last.line, "a row of totals was passed over")]
    return blocks


def _cell(one: Field, value: str, line: int, form: Form[Any]) -> list[FieldLine]:
    """A cell's value, or its several, as Armor has in "10+6"."""
    is_plain = not one.is_number or one.reads(value)
    spotted = [] if is_plain else form.spot(f"{one.name}: {value}", "")[0]
    found = [FieldLine(form.known(name) or one, words, line) for name, words in spotted]
    return found or [FieldLine(one, value, line)]


def _place(label: str) -> int:
    return int("".join(re.findall("[0-9]{1,3}", without_brackets(label))[:1]) or 0)


def _block(line: int, cells: list[str], header: list[str], form: Form[Any]) -> SheetLines:
    block = SheetLines()
    if any(cells[len(header) :]):
        message = "the row has more cells than the header; put quotes around a cell with a comma"
        block.errors.append((line, message))
    # "Tip 1" follows "Lance 1", wherever its column is.
    for label, value in sorted(zip(header, cells, strict=False), key=lambda one: _place(one[0])):
        if not value:
            continue
        one = _column(label, form) or (None if _BONUS.search(label) else form.other(label, value))
        if one is None and form.passes_over(label):
            continue
        if one is None and form.is_heading(label):  # a cell that lists gear or skills
            inner = _as_post(f"Name: -\n{label}: {value}", form)[0].entries[1:]
            block.add(*(entry._replace(line=line) for entry in inner))
        elif one is None and (base := form.known(_BONUS.sub("", label))):
            cause = f"{label} was passed over; give the whole number in a column called {base.name}"
            block.warnings.append((line, cause))
        elif one is None:
            meant, message = form.nearest(label)
            if not block.take_misspelt(meant, value, line, message):
                block.warnings.append((line, message))
        elif len(value) > MAX_LINE:
            block.errors.append((line, f"{label} is longer than {MAX_LINE:,} characters"))
        elif one.lists and (first := block.first(one.name)):
            others = [entry for entry in block.entries if entry is not first]
            block.keep([*others, first._replace(value=f"{first.value}; {value}")])
        elif block.has(one.name) and not one.repeats:
            block.errors.append((line, f"two columns give {one.name}; keep one"))
        else:
            block.add(*_cell(one, value, line, form))
    block.line = line
    return block
