"""The errors that users are meant to see."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple, Self


class Remedy(Enum):
    """A way out that each front end offers in its own words, as a flag or a button."""

    ADD_TO_SAVE = auto()
    ADMIT_AS_WRITTEN = auto()
    BOT_TOKEN = auto()
    DRAW = auto()
    EXPORT = auto()
    FORCE = auto()
    LIST_HOUSE_RULES = auto()
    NAME_RULES = auto()
    NAME_TOURNAMENT = auto()
    NEW_SAVE = auto()
    RESTORE = auto()
    SAMPLE = auto()
    STANDING_ORDERS = auto()
    UNDO_LAST = auto()


class AtLine(NamedTuple):
    """The part of a message that gives a line of the user's text."""

    number: int  # 0 if the text has no lines, as a form or an export has none
    before: str = " on "
    after: str = ""
    instead: str = ""  # what is said where lines have no numbers

    def __str__(self) -> str:
        return f"{self.before}line {self.number}{self.after}" if self.number else self.instead


class Message(str):
    """A cause in words, with its lines and any remedy as data. As a string it gives the lines."""

    parts: tuple[str | AtLine, ...]
    remedy: Remedy | None

    def __new__(cls, *parts: str | AtLine, remedy: Remedy | None = None) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(x for part in parts for x in getattr(part, "parts", (part,)))
        remedies = (part.remedy for part in parts if isinstance(part, Message))
        message.remedy = remedy or next(filter(None, remedies), None)
        return message


def prefixed(prefix: str, message: str) -> Message:
    return Message(prefix, ": ", message)


def worded(message: str, remedies: Mapping[Remedy, str]) -> Message:
    """A message, followed by a front end's words for its remedy if it has any."""
    message = Message(message)
    if not message.remedy or not (words := remedies.get(message.remedy)):
        return message
    return Message(message, ", " if words.startswith("or ") else "; ", words)


def without_lines(message: str) -> str:
    """For a front end whose boxes show no line numbers."""
    return "".join(x.instead if isinstance(x, AtLine) else x for x in Message(message).parts)


class Refused(Exception):
    """The input can't be used. Each argument names a cause and, where it can, the fix."""

    def __init__(self, *causes: str, remedy: Remedy | None = None) -> None:
        super().__init__(*((Message(causes[0], remedy=remedy), *causes[1:]) if remedy else causes))

    def __str__(self) -> str:
        return "\n".join(self.args)


def missing_extra(need: str, extra: str) -> Refused:
    return Refused(f'{need}; in Tiltyard\'s clone, run: pipx install --force ".[{extra}]"')
