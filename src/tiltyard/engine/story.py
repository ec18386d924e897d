"""The blocks of a story, in no format yet. All their text is plain: formats escape it whole."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tiltyard.dice import Modifiers

Style = Literal["title", "heading", "subheading", "story", "highlight", "note", "dice", "verbatim"]
# For a post that must be short: how a match ended, how it went, how things stand, and what
# few will read.
Role = Literal["", "result", "account", "standings", "aside"]


@dataclass(frozen=True)
class Line:
    style: Style
    text: str
    role: Role = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Table:
    title: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Reference(Table):
    """A table to look things up in, such as prices. A short post keeps it apart."""


class Standings(Table):
    """How things stand after a turn. A short post keeps it apart if it must."""


Block = Line | Table


class Phrase:
    """Ways to say one thing, as `str.format` templates over an event's attributes."""

    def __init__(self, style: Style, *variants: str) -> None:
        self.style = style
        self.variants = variants


# By `Event.phrase`. A function may give blocks, and phrases for the herald to choose from.
Wording = Mapping[str, Phrase | Callable[[Any], Iterable[Block | Phrase]]]


def literally(text: str) -> str:
    """A template that gives just this text."""
    return text.replace("{", "{{").replace("}", "}}")


def itemised(modifiers: Modifiers, first: str = "") -> str:
    """Such as "Eye 2 + Lion 1 - poison 1", after `first` if there is one."""
    terms = "".join(
        f" {'-' if value < 0 else '+'} {f'{source} {abs(value)}'.strip()}"
        for source, value in modifiers
        if value
    )
    return first + terms if first else terms.removeprefix(" +").strip() or "0"
