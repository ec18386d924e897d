"""A sheet being read: the values so far, and all that is wrong with it."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tiltyard.errors import AtLine, Message, Remedy


class Unplaced(NamedTuple):
    """A number whose name is no field's."""

    line: int
    label: str
    value: str


@dataclass
class Draft:
    name: str
    line: int  # 0 for a sheet that has no lines, such as a form's
    lenient: bool
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)  # also of fields that failed
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    admitted: list[str] = field(default_factory=list)  # limits that it was let past
    notes: list[str] = field(default_factory=list)  # how values were reached
    # Fields that no label gave, and whether it was a sentence that did.
    told: dict[str, bool] = field(default_factory=dict)
    unplaced: list[Unplaced] = field(default_factory=list)
    unread: dict[str, int] = field(default_factory=dict)  # fields named beside an unclear number
    said: dict[int, str] = field(default_factory=dict)  # a post's lines, less others' numbers

    def error(self, where: str | int, message: str) -> None:
        """`where` is a field's name or a line's number."""
        self.errors.append(self._place(where, message))

    def warn(self, where: str | int, message: str) -> None:
        self.warnings.append(self._place(where, message))

    def over_limit(self, where: str, cause: str, fix: str) -> None:
        """An error, unless the GM admits such sheets."""
        if self.lenient:
            self.admitted.append(cause)
            self.warn(where, f"{cause}; admitted as written")
        else:
            self.error(where, Message(f"{cause}; {fix}", remedy=Remedy.ADMIT_AS_WRITTEN))

    def readable(self, *names: str) -> bool:
        """Whether none of these fields was given a value that could not be read."""
        return all(name in self.values or name not in self.lines for name in names)

    def mentions(self, pattern: str) -> dict[str, int]:
        """Each match in the post's lines, read or not, and its line."""
        return {one[0]: at for at, text in self.said.items() for one in re.finditer(pattern, text)}

    def _place(self, where: str | int, message: str) -> str:
        line = where if isinstance(where, int) else self.lines.get(where, self.line)
        return Message(self.name, AtLine(line, ", "), ": ", message)
