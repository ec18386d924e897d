"""What was found of one sheet, before its values are read."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from tiltyard.errors import AtLine, Message
from tiltyard.sheets.draft import Unplaced
from tiltyard.sheets.fields import MAX_LINE, NAME, Field


class Trust(IntEnum):
    """How plainly a value was given. For each field, the plainest on the sheet counts."""

    LABELLED = 0  # "Eye: 2"
    BARE = 1  # "Eye 2"
    LISTED = 2  # known by its own words, as in a list of gear
    PROSE = 3


class FieldLine(NamedTuple):
    field: Field
    value: str
    line: int
    trust: Trust = Trust.LABELLED

    @property
    def is_told(self) -> bool:
        """Whether it is a number in a sentence."""
        return self.trust == Trust.PROSE and self.field.is_number

    @property
    def gives(self) -> Message:
        """For a message about another line that gives the same field."""
        return Message(AtLine(self.line, "", instead="another line"), f" gives {self.field.name}")


@dataclass
class SheetLines:
    """The lines of one sheet."""

    entries: list[FieldLine] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    errors: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    misspelt: list[tuple[FieldLine, str]] = field(default_factory=list)  # as meant, and the message
    headings: set[str] = field(default_factory=set)
    prose: dict[str, int] = field(default_factory=dict)  # fields' lines that read as sentences
    unread: dict[str, int] = field(default_factory=dict)  # fields named beside an unclear number
    unplaced: list[Unplaced] = field(default_factory=list)
    said: dict[int, str] = field(default_factory=dict)
    repeated: FieldLine | None = None  # a field's second showing, which began or ended this block
    line: int = 0  # where it stands, if no entry says
    _first: dict[str, FieldLine] = field(default_factory=dict)

    def add(self, *entries: FieldLine) -> None:
        self.entries += entries
        for entry in entries:
            self._first.setdefault(entry.field.name, entry)

    def keep(self, entries: list[FieldLine]) -> None:
        self.entries, self._first = [], {}
        self.add(*entries)

    def first(self, name: str) -> FieldLine | None:
        return self._first.get(name)

    def has(self, name: str) -> bool:
        return name in self._first

    def is_noise(self) -> bool:
        """A blank form, or a line or two of prose that happen to hold a field's name."""
        if len(self.entries) > 40:
            return False
        filled = [entry for entry in self.entries if entry.value]
        if all(entry.trust > Trust.LABELLED for entry in filled):
            return len(filled) < 3
        return len(filled) < 2 and not filled[0].field.reads(filled[0].value)

    def take_misspelt(self, meant: Field | None, value: str, line: int, message: str) -> bool:
        """Keep a line whose label is nearly a field's, if its value would do for that field."""
        if not meant or meant is NAME or len(value) > MAX_LINE or not meant.reads(value):
            return False
        self.misspelt.append((FieldLine(meant, value, line), message))
        return True
