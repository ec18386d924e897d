"""Lines that may be another's numbers, such as a horse's or a squire's."""

import re
from dataclasses import dataclass, field
from typing import Any

from tiltyard.errors import AtLine, Message
from tiltyard.sheets.fields import NAME
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.markup import Line
from tiltyard.sheets.scan import Scan
from tiltyard.text import fold, without_brackets


@dataclass
class Aside:
    """The lines below "Horse" or "Squire: Tam", held until it is clear whose they are."""

    word: str
    line: Line
    fields: tuple[str, ...]  # all that such a one can have; any, if empty
    is_heading: bool
    is_theirs: bool = False  # of the paragraph that is held
    is_indented: bool = False  # of its last line
    held: list[FieldLine] = field(default_factory=list)
    lines: int = 0  # how many it has taken

    def may_have(self, entries: list[FieldLine]) -> bool:
        names = [one.field.name for one in entries if one.trust <= Trust.BARE]
        if NAME.name in names and not (self.is_heading and self.lines < 2):
            return False
        return not self.fields or all(name in (*self.fields, NAME.name) for name in names)

    def hold(self, line: Line, entries: list[FieldLine]) -> None:
        self.held += entries
        self.lines += 1
        self.is_indented = line.indent > self.line.indent + 1
        self.is_theirs |= self.is_indented

    def release(self, block: SheetLines, loose: list[FieldLine]) -> list[FieldLine]:
        """Those of the held values that are the entrant's own."""
        held, is_theirs = self.held, self.is_theirs
        self.held, self.is_theirs = [], False
        if not held:
            return []
        names = ", ".join(dict.fromkeys(one.field.name for one in held))
        firm = [one.field.name for one in held if one.trust <= Trust.BARE]
        start = block.entries[0].line if block.entries else self.line.number
        listed = {one.field.name for one in loose[-20:] if one.line >= start}
        if is_theirs or any(block.has(name) or name in listed for name in firm):
            where = f'passed over under "{self.word}"'
            block.notes.append(Message(where, AtLine(self.line.number), f": {names}"))
            return []
        if firm and len(block.entries) > 4:
            message = f'{names} stood after "{self.word}", and counted for this sheet'
            block.warnings.append((held[0].line, message))
        return held


def opened(line: Line, found: Scan, form: Form[Any], block: SheetLines, has_title: bool) -> Aside:
    text = without_brackets(line.text).rstrip(":")
    is_short = len(text.split()) < 6 and not re.search(r"[0-9]{2}|d6|[.!]$", text)
    is_heading = fold(text) == fold(found.aside) or (
        is_short and ":" not in text and not line.is_item and len(block.entries) > 4
    )
    is_begun = block.entries or (is_heading and line.is_stressed and has_title)
    is_heading = (is_heading or line.typed[0] in "#=") and bool(is_begun)
    fields = form.fields_of(found.aside)
    return Aside(found.aside, line, fields, is_heading, is_heading, held=[*found.after_aside])
