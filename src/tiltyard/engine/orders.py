"""A player's order for a turn, and the menu from which one can be put together."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tiltyard.errors import Refused

MAX_ORDER = 3000


def check_order_length(text: str) -> None:
    if len(text) > MAX_ORDER:
        raise Refused(f"that order is too long; the limit is {MAX_ORDER:,} characters")


@dataclass(frozen=True)
class Order:
    """Saves hold its fields. As text, for a receipt, it reads back to the same order."""

    plan: dict[str, str] = field(default_factory=dict)  # in place of these standing orders

    def __str__(self) -> str:
        return "; ".join(f"{name}: {value}" for name, value in self.plan.items())


class Planned(NamedTuple):
    """The part of an order that stands in for one standing order."""

    field: str
    value: str


class Option(NamedTuple):
    text: str  # as a player would type it
    label: str
    does: str
    part: Hashable  # what `Tournament.order_of` takes


class MenuItem(NamedTuple):
    what: str
    choices: Sequence[Option]
    blank: str = ""  # if it is usually left out, what that means
    plans: bool = False  # whether it plans a choice within the match

    @property
    def options(self) -> dict[str, str]:
        """Each as it is typed, with what it does."""
        blank = {"": self.blank} if self.blank else {}
        return blank | {one.text: one.does for one in self.choices}
