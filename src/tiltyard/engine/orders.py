"""A player's order for a turn, and the menu from which one can be put together."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, Self

import pydantic

from tiltyard.errors import Refused

MAX_ORDER = 3000

Unstored = Annotated[Any, pydantic.Field(exclude=True)]  # what only the reading of an order needs


def check_order_length(text: str) -> None:
    if len(text) > MAX_ORDER:
        raise Refused(f"that order is too long; the limit is {MAX_ORDER:,} characters")


@dataclass(frozen=True)
class Order:
    """Saves hold its fields. As text, for a receipt, it reads back to the same order."""

    plan: dict[str, str] = field(default_factory=dict)  # in place of these standing orders
    slips: Unstored = field(default=(), compare=False, kw_only=True)  # for the receipt, in words

    def __str__(self) -> str:
        return "; ".join(f"{name}: {value}" for name, value in self.plan.items())

    @property
    def is_for_a_match(self) -> bool:
        """Otherwise it is for a turn between matches."""
        return True

    def for_sheet(self, sheet: Any) -> Self:
        """With what only its giver's sheet can settle, such as which horse is "my horse"."""
        return self

    def as_standing(self) -> dict[str, str]:
        """The standing orders that ask for the same."""
        return self.plan

    def meaning(self, sheet: Any) -> dict[str, Any]:
        """What it asks for, as JSON."""
        return {"plan": self.plan}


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
    many: bool = False  # whether it takes any number of answers, as a basket does

    @property
    def options(self) -> dict[str, str]:
        """Each as it is typed, with what it does."""
        blank = {"": self.blank} if self.blank else {}
        return blank | {one.text: one.does for one in self.choices}
