"""What live play asks for, and what people enter."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from tiltyard.api.play import some_seed
from tiltyard.dice import Roll
from tiltyard.engine import MenuItem, Question
from tiltyard.errors import Refused

MAX_ENTRIES = 10_000  # in one match


@dataclass(frozen=True)
class Setup:
    """Who is played by the program, and whose dice are thrown by hand."""

    bots: tuple[str, ...] = ()
    by_hand: tuple[str, ...] = ()
    seed: int = field(default_factory=lambda: some_seed(None))
    pauses: bool = True  # whether to wait before a pass that asks nothing of anyone


class Choice(NamedTuple):
    who: str
    question: Question
    secret: bool  # another person chooses in the same step
    default: str  # by the standing orders, so as secret as the answer


class Pause(NamedTuple):
    """The program is about to roll a pass: the moment for a modifier."""

    title: str


class Interval(NamedTuple):
    """A stop between a tournament's matches, where the GM may heal or withdraw an entrant."""

    pair: tuple[str, ...]  # who meet next; nobody at the end of a round


class OrderWanted(NamedTuple):
    """An entrant's order for what happens between matches, such as a day of rest."""

    who: str
    menu: list[MenuItem]
    default: str


Wanted = Choice | Roll | Pause | Interval | OrderWanted


class Modifier(NamedTuple):
    """Applies once, to the next dice of this side."""

    who: str
    amount: int
    source: str = ""


# A text answers what is wanted. An empty one takes the default, or lets the program roll.
Typed = str | Modifier | None
FINISH = None  # the entry that leaves the rest of the match to the program


def read_entries(text: str) -> list[Typed]:
    """Entries from what `json.dumps` made of them."""
    try:
        return TypeAdapter(Annotated[list[Typed], Field(max_length=MAX_ENTRIES)]).validate_json(
            text
        )
    except ValidationError:
        raise Refused("the record of play so far is damaged") from None
