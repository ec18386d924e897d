"""One line of a sheet: its label, and how its value is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tiltyard.errors import Refused
from tiltyard.text import look_up, quote, whole_number, without_brackets

MAX_LINE = 2000  # no field is longer, so a longer line is prose
MAX_NAME = 80
# After a number, another that may be meant in its place, or a bonus that may be counted already.
SECOND_NUMBER = r" ?[(\[] ?(?:([0-9]{1,9})(?: with [a-z ]+)?|(\+[0-9]{1,9})(?: [\w ]*)?) ?[)\]]"
_NOTHING = ("none", "nil", "-", "\u2013", "\u2014")


@dataclass(frozen=True)
class Field:
    name: str
    read: Callable[[str], Any]  # raises Refused, with the cause and the fix
    aliases: tuple[str, ...] = ()
    required: bool = False
    repeats: bool = False  # its value is then the list of them all
    lists: bool = False  # its value may go on over the lines below
    listed_under: tuple[str, ...] = ()  # headings below which each line is one of its values
    unique: bool = False  # no two sheets may share a value
    options: Mapping[str, str] = field(default_factory=dict)  # each with what it does
    is_number: bool = False  # it needs no colon, and may share a line

    def reads(self, text: str) -> bool:
        try:
            self.read(text)
        except Refused:
            return False
        return True


def number(name: str, low: int, high: int, *aliases: str, required: bool = False) -> Field:
    def read(text: str) -> int:
        # "2 -> 3" is a change.
        last = re.split("[-=]>|(?<=[0-9]),? now ", without_brackets(text))[-1]
        if low == 0 and not required and last.lower().rstrip(".") in _NOTHING:
            return 0
        return whole_number(last.rstrip(".,;"), low, high)

    return Field(name, read, aliases, required, is_number=True)


def choice(
    name: str, options: Mapping[str, str], *aliases: str, also: Mapping[str, str] = {}
) -> Field:
    def read(text: str) -> str:
        return look_up(name.lower(), without_brackets(text), options, also)

    return Field(name, read, aliases, options=options)


def yes_or_no(name: str, yes: str, no: str, *aliases: str, best: str = "") -> Field:
    """With `best`, which says what that does, the choice may also be left to the solver."""
    also = {"y": "yes", "true": "yes", "1": "yes", "n": "no", "false": "no", "0": "no"}
    options = {"yes": yes, "no": no} | ({"best": best} if best else {})
    return choice(name, options, *aliases, also=also)


def read_name(text: str) -> tuple[str, str]:
    """A name, and the username in round brackets after it."""
    found = re.fullmatch(r"(.+?) ?\(([^()]+)\)", text)
    name, player = (found[1], found[2].strip()) if found else (text, "")
    if max(len(name), len(player)) > MAX_NAME:
        raise Refused(f"{quote(text)} is too long; the limit is {MAX_NAME} characters")
    return name, player


_WHOSE = "Personal Full Character Character's Char PC Knight Knight's Fighter Fighter's"
NAME = Field("Name", read_name, ("Character", *(f"{whose} Name" for whose in _WHOSE.split())))
