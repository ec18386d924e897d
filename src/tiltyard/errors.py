"""The errors that users are meant to see."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Self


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


class Message(str):
    """A cause in words, with any remedy as data."""

    remedy: Remedy | None

    def __new__(cls, cause: str, remedy: Remedy | None = None) -> Self:
        message = super().__new__(cls, cause)
        message.remedy = remedy
        return message


def prefixed(prefix: str, message: str) -> Message:
    return Message(f"{prefix}: {message}", getattr(message, "remedy", None))


def worded(message: str, remedies: Mapping[Remedy, str]) -> str:
    """A message, followed by a front end's words for its remedy if it has any."""
    remedy = message.remedy if isinstance(message, Message) else None
    if not remedy or not (words := remedies.get(remedy)):
        return str(message)
    return f"{message}{',' if words.startswith('or ') else ';'} {words}"


class Refused(Exception):
    """The input can't be used. Each argument names a cause and, where it can, the fix."""

    def __init__(self, *causes: str, remedy: Remedy | None = None) -> None:
        super().__init__(*((Message(causes[0], remedy), *causes[1:]) if remedy else causes))

    def __str__(self) -> str:
        return "\n".join(self.args)


def missing_extra(need: str, extra: str) -> Refused:
    return Refused(f'{need}; in Tiltyard\'s clone, run: pipx install --force ".[{extra}]"')
