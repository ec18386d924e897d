"""Finding sheets in a forum post: `Field: value` lines among prose and markup."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiltyard.errors import Refused
from tiltyard.sheets.form import NAME, Field, Form
from tiltyard.sheets.lines import (
    CELL,
    Numbered,
    is_sentence,
    passages,
    plain_value,
    split_line,
    unbulleted,
)
from tiltyard.text import closest, fold, quote, tidy, without_brackets

MAX_LINE = 2000  # no field is longer, so a longer line is prose
_LINE_END = re.compile(r"\r\r\n|\r\n|[\n\r\u2028\u2029\x85]")
_DASHED = re.compile(r"([^:]{1,40}?) ?(?:-|\u2013|\u2014) (.+)")  # as in "Name - Aldo"
_FEWEST_LOST = 4  # so many doubtful lines together are a sheet that was not understood


class FieldLine(NamedTuple):
    field: Field
    value: str
    line: int


@dataclass
class SheetLines:
    """The lines of one sheet."""

    entries: list[FieldLine] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    errors: list[tuple[int, str]] = field(default_factory=list)
    misspelt: list[tuple[FieldLine, str]] = field(default_factory=list)  # as meant, and the message
    headings: set[str] = field(default_factory=set)
    prose: dict[str, int] = field(default_factory=dict)  # fields' lines that read as sentences
    repeated: FieldLine | None = None  # a field's second showing, which began or ended this block
    line: int = 0  # where it stands, if no entry says

    def is_noise(self) -> bool:
        """A blank form, or one line of prose that happens to open with a field's name."""
        filled = [entry for entry in self.entries if entry.value]
        return len(filled) < 2 and not any(_reads(one, value) for one, value, _ in filled)

    def has(self, name: str) -> bool:
        return any(entry.field.name == name for entry in self.entries)

    def take_misspelt(self, meant: Field | None, value: str, line: int, message: str) -> bool:
        """Keep a line whose label is nearly a field's, if its value would do for that field."""
        if not meant or meant is NAME or len(value) > MAX_LINE or not _reads(meant, value):
            return False
        self.misspelt.append((FieldLine(meant, value, line), message))
        return True


def find_blocks(text: str, form: Form[Any]) -> list[SheetLines]:
    finder = _Finder(form)
    lines = enumerate(map(tidy, _LINE_END.split(text)), 1)
    for quoted, passage in passages(one for one in lines if one[1]):
        if quoted and finder.has_read(passage):
            finder.take_prose(passage[0][0], None)
        else:
            finder.take_all(passage)
    finder.take_prose(0, None)
    blocks = [block for block in finder.blocks if not block.is_noise()]
    if blocks:
        blocks[-1].warnings += finder.lost
    return blocks


class _Finder:
    """Takes a post line by line, and decides where each sheet begins."""

    def __init__(self, form: Form[Any]) -> None:
        self.form = form
        self.blocks = [SheetLines()]
        self.headings = {fold(heading) for heading in form.headings}
        self.rank = {one.name: place for place, one in enumerate(form.all_fields)}
        self.inside = False  # no prose has come since the last field
        self.strays: list[tuple[int, str]] = []  # doubtful lines that await the next field
        self.open_line: int | None = None  # a field whose value may be on the lines below
        self.listing: Field | None = None  # the field whose heading the next line is under
        self.lost: list[tuple[int, str]] = []  # where whole sheets seem to have been passed over
        self.name = ""  # on the last Name line
        self.dashed = False  # that line was written "Name - Aldo"
        self.read: set[tuple[str, str, str]] = set()  # whose ("" for anyone's), field and value

    def has_read(self, quotation: list[Numbered]) -> bool:
        """Whether a quotation only repeats earlier sheets, as a reply does."""
        inner = _Finder(self.form)
        inner.take_all(quotation)
        if not inner.name and self.inside:
            return False  # it may be a frame round the rest of this sheet
        return bool(inner.read) and inner.read <= self.read

    def take_all(self, lines: list[Numbered]) -> None:
        for number, line in lines:
            self.take(number, line)

    def take(self, number: int, line: str) -> None:
        entries = self.cells(number, line) or self.list_item(number, line)
        for entry in entries:
            self.take_field(entry)
        if not entries:
            self.listing = None
            self.take_line(number, line)

    def cells(self, number: int, line: str) -> list[FieldLine]:
        """Inside a sheet, a line that is all numbers with their names, colons or no."""
        if not self.inside or len(line) > MAX_LINE:
            return []
        label, value = split_line(line)
        text, last = unbulleted(line), self.blocks[-1].entries[-1:]
        if value and fold(label) in self.headings:
            text = value
        elif last and last[0].field.listed_under:
            return []  # they may be that item's numbers, and not the sheet's
        found = list(CELL.finditer(text))
        if "".join(cell[0] for cell in found) != text or (len(found) < 2 and ":" in text):
            return []
        cells = [(cell[1].strip(), cell[2]) for cell in found]
        entries = [
            FieldLine(one, amount, number)
            for name, amount in cells
            if (one := self.form.find(name) or self.form.other(name, amount))
            and not _reads(one, "Red")  # "Team 2" is a caption
        ]
        known = any(self.form.find(name) for name, _ in cells)
        return entries if known and len(entries) == len(cells) else []

    def list_item(self, number: int, line: str) -> list[FieldLine]:
        one, text = self.listing, unbulleted(line)
        if not one or len(line) > MAX_LINE or self.form.find(split_line(line)[0]):
            return []
        is_item = re.search("[0-9]", text) or re.match(r"[-*\u2022] |\[\*\]", line)
        return [FieldLine(one, text, number)] if is_item and _reads(one, text) else []

    def take_line(self, number: int, line: str) -> None:
        label, value = split_line(line) if len(line) <= MAX_LINE else (line[:80].split(":")[0], "")
        if value is None:
            label, value = self.undashed(label)
        elif self.form.find(label) is NAME:
            self.dashed = False
        one = self.form.find(label) or self.form.find(without_brackets(label))
        if len(line) > MAX_LINE:
            self.take_prose(number, one)
        elif fold(label) in self.headings and not value:
            self.take_heading(fold(label))
        elif value is None:
            self.take_bare(number, label)
        elif one is None:
            self.take_other(number, label, value)
        elif is_sentence(value) and (one is NAME or not _reads(one, plain_value(one, value))):
            self.take_prose(number, one)
        else:
            self.take_field(FieldLine(one, plain_value(one, value), number))

    def undashed(self, line: str) -> tuple[str, str | None]:
        """In "Attack - 1" the dash may be a minus, unless the whole sheet is written so."""
        found = _DASHED.fullmatch(line)
        if not found or not (one := self.form.find(found[1])) or is_sentence(found[2]):
            return line, None
        self.dashed |= one is NAME
        signed = found[2][0].isdigit() and _reads(one, f"-{found[2]}") and not _reads(one, "Red")
        return (line, None) if signed and not self.dashed else (found[1], found[2])

    def take_prose(self, number: int, one: Field | None) -> None:
        if len(self.strays) >= _FEWEST_LOST and any(NAME.name in why for _, why in self.strays):
            first, why = self.strays[0]
            self.lost.append((first, f"another sheet seems to begin here, but {why}"))
        if self.blocks[-1].is_noise() and not self.blocks[-1].has(NAME.name):
            self.blocks[-1] = SheetLines(prose=self.blocks[-1].prose)
        if one:
            self.blocks[-1].prose[one.name] = number
        self.inside, self.strays, self.open_line = False, [], None

    def take_heading(self, heading: str) -> None:
        block = self.blocks[-1]
        first = heading == fold(self.form.headings[0])
        if heading in block.headings or (first and self.is_complete(block)):
            self.blocks.append(SheetLines())
        self.blocks[-1].headings.add(heading)
        lists = (one for one in self.form.fields if heading in map(fold, one.listed_under))
        self.listing = next(lists, None)
        self.inside, self.open_line = True, None

    def take_bare(self, number: int, label: str) -> None:
        """A line with no colon: a value under its label, a field that lost its colon, or prose."""
        if not fold(label):
            return
        entries = self.blocks[-1].entries
        if self.open_line is not None and not is_sentence(label):
            one, value, line = entries[-1]
            more = f"{value}; {label}" if value else label
            if len(more) <= MAX_LINE and _reads(one, more):
                entries[-1] = FieldLine(one, more, line)
                self.open_line = number if one.lists else None
                return
        words = label.split()
        named = self.form.find(words[0]) or self.form.find(" ".join(words[:2]))
        if named and len(words) > 1 and not is_sentence(label) and not label.isupper():
            self.doubt(number, f'{quote(label)} was passed over; write "{named.name}: ..."', named)
        elif self.open_line == number - 1 and not is_sentence(label):
            name = entries[-1].field.name
            self.doubt(number, f"{quote(label)} was passed over: it can't be read as {name}", None)
        else:
            self.take_prose(number, None)
            return
        self.open_line = None

    def take_other(self, number: int, label: str, value: str) -> None:
        self.open_line = None
        if is_sentence(value) or not 0 < len(label.split()) <= 3 or value.startswith("//"):
            self.take_prose(number, None)
        elif self.inside and (one := self.form.other(label, value)):
            self.take_field(FieldLine(one, plain_value(one, value), number))
        elif value:
            near = closest(label, self.rank, 0.65)
            fix = f"did you mean {near}?" if near else "it was passed over"
            message, meant = f"no field called {quote(label)}; {fix}", self.form.find(near or "")
            if not (self.inside and self.blocks[-1].take_misspelt(meant, value, number, message)):
                self.doubt(number, message, meant)

    def doubt(self, number: int, message: str, meant: Field | None) -> None:
        block = self.blocks[-1]
        if not self.inside:
            self.strays.append((number, message))
        elif meant is NAME and self.is_complete(block):
            self.blocks.append(SheetLines(warnings=[(number, message)]))
        else:
            block.warnings.append((number, message))

    def take_field(self, entry: FieldLine) -> None:
        block, name = self.blocks[-1], entry.field.name
        if entry.field is NAME:
            if block.has(name) or self.is_complete(block):
                self.blocks.append(SheetLines())
        elif block.has(name) and not entry.field.repeats:
            self.blocks.append(SheetLines(self.wrapped_around(block, name), repeated=entry))
            block.repeated = entry
        block = self.blocks[-1]
        block.entries.append(entry)
        self.name = entry.value if entry.field is NAME else self.name
        if entry.value:
            self.read |= {(whose, name, entry.value) for whose in ("", self.name)}
        block.warnings += self.strays
        self.inside, self.strays = True, []
        self.open_line = entry.line if not entry.value or entry.field.lists else None

    def is_complete(self, block: SheetLines) -> bool:
        required = [one.name for one in self.form.fields if one.required]
        return len(block.entries) > 1 and all(map(block.has, required))

    def wrapped_around(self, block: SheetLines, name: str) -> list[FieldLine]:
        """Take back the last lines of a sheet, where they are really the first of the next."""
        ranks = [self.rank.get(entry.field.name, len(self.rank)) for entry in block.entries]
        rank, cut = self.rank.get(name, 0), len(ranks)
        while cut and ranks[cut - 1] < rank:
            cut -= 1
        if not cut or ranks[cut - 1] == rank:
            return []
        block.entries, moved = block.entries[:cut], block.entries[cut:]
        return moved


def _reads(one: Field, value: str) -> bool:
    try:
        one.read(value)
    except Refused:
        return False
    return True
