"""What the bot says, as data that the save can hold."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tiltyard.engine import Block, Line
from tiltyard.errors import without_lines
from tiltyard.host import View
from tiltyard.render.chat import DISCORD, attachable
from tiltyard.render.terminal import terminal_text

# Discord's limits
ROWS = 5
BUTTONS_IN_A_ROW = 5
OPTIONS = 25

Colour = Literal["primary", "secondary", "success", "danger"]


@dataclass(frozen=True)
class Button:
    label: str
    id: str
    colour: Colour = "secondary"


class Choice(NamedTuple):
    value: str
    label: str
    description: str = ""
    chosen: bool = False


@dataclass(frozen=True)
class Menu:
    id: str
    prompt: str
    choices: list[Choice]
    most: int = 1  # answers


Row = list[Button] | Menu


@dataclass
class Message:
    text: str  # in Discord's markdown
    rows: list[Row] = field(default_factory=list)
    file: tuple[str, bytes] | None = None
    pings: list[str] = field(default_factory=list)  # accounts that asked for it
    thread: tuple[str, str] | None = None  # a live match's key and title


def said(*blocks: Block | str, rows: Iterable[Row] = (), most: int = 2) -> list[Message]:
    """A reply. Its text is escaped and its rows come last. Past `most` messages it is a file."""
    story = [Line("story", one) if isinstance(one, str) else one for one in blocks if one]
    messages = list(map(Message, DISCORD.posts(story)))
    if len(messages) > most:
        whole = ("reply.txt", attachable(terminal_text(story)).encode(errors="replace"))
        messages = [messages[0], Message("-# The whole of it is attached.", file=whole)]
    messages[-1].rows = list(rows)
    return messages


def add_line(messages: list[Message], markup: str) -> None:
    """For a mention or a time, which `said` would escape. It goes above the last rows."""
    last = messages[-1]
    if DISCORD.size(whole := f"{last.text}\n{markup}") <= (DISCORD.limit or 0):
        last.text = whole
    else:
        messages.append(Message(markup, last.rows))
        last.rows = []


def add_deadline(messages: list[Message], view: View) -> None:
    """On each reader's own clock."""
    if view.deadline:
        due = int(view.deadline.timestamp())
        sooner = ", or sooner if all orders are in" * view.resolves_early
        add_line(messages, f"The turn resolves on <t:{due}:F> (<t:{due}:R>){sooner}.")


def in_rows(buttons: Sequence[Button]) -> list[Row]:
    step = BUTTONS_IN_A_ROW
    return [list(buttons[at : at + step]) for at in range(0, len(buttons), step)]


def short_id(*things: object) -> str:
    """Stands for a name or an option in a button's id, which has 100 characters at most."""
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()[:12]


def sentence(text: str) -> str:
    text = without_lines(text)
    is_file = re.match(r"\S+\.\w", text)
    return (text[:1] if is_file else text[:1].upper()) + text[1:] + "." * (text[-1:] not in ".?!")
