"""The list of commands and buttons. Each is a plain function from a `Request` to its reply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from tiltyard.chat.messages import Message, said

Reply = list[Message]
F = TypeVar("F", bound=Callable[..., Reply])


class Box(NamedTuple):
    """A window to type in."""

    title: str
    label: str
    most: int  # characters
    takes_file: bool = False
    opens_on: Callable[..., str] = lambda *_: ""  # it gets the button's arguments, and may refuse


@dataclass(frozen=True)
class Action:
    work: Callable[..., Reply]
    described: dict[str, str]  # a command's options
    public: bool = False  # otherwise only the caller sees the reply
    slow: bool = False  # few of these run at once, so that threads are left for orders
    box: Box | None = None  # opened first, unless the command came with an option


COMMANDS: dict[str, Action] = {}  # by name, such as "gm start"
PRESSES: dict[str, Action] = {}  # by the first part of a button's id
OUTDATED = Action(lambda *_: said("That button is from another version of the bot."), {})
GROUPS = {"gm": "Run the tournament", "mend": "Put a mistake right, after a preview"}


def command(
    group: str = "", described: dict[str, str] | None = None, **how: Any
) -> Callable[[F], F]:
    """A slash command. Discord shows the function's docstring, and its arguments as options."""

    def register(work: F) -> F:
        COMMANDS[f"{group} {work.__name__}".strip()] = Action(work, described or {}, **how)
        return work

    return register


def press(box: Box | None = None) -> Callable[[F], F]:
    """A button or a menu. Its arguments are those of `Channel.id_for`, as text."""

    def register(work: F) -> F:
        PRESSES[work.__name__] = Action(work, {}, box=box)
        return work

    return register
