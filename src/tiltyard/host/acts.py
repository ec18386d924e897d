"""What can be done to a hosted tournament. An act holds all that is needed to do it again."""

from typing import ClassVar, Literal

from pydantic import field_validator

from tiltyard.engine import Pair
from tiltyard.errors import Refused
from tiltyard.host.dice import ByHand
from tiltyard.host.state import HostSettings, Json, Modifier, Stored
from tiltyard.text import quote, tidy

MAX_REASON = 500


def needed(reason: str) -> str:
    if not tidy(reason):
        raise Refused("a correction needs its reason, for the public record")
    return reason


class Act(Stored):
    """Records hold an act's kind and fields, so renaming either breaks them."""

    kind: ClassVar[str]
    kinds: ClassVar[dict[str, type["Act"]]] = {}
    secret: ClassVar[set[str]] = set()  # fields kept back until the end
    can_undo: ClassVar[bool] = True

    reason: str = ""

    @field_validator("reason", "text", check_fields=False)
    @classmethod
    def _one_short_line(cls, words: str) -> str:
        if len(words) > MAX_REASON:
            raise Refused(f"{quote(words)} is too long; the limit is {MAX_REASON} characters")
        return tidy(words)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.kind = cls.__name__.lower()
        Act.kinds[cls.kind] = cls


class Found(Act):
    can_undo = False

    name: str
    rules: str
    house: Json
    settings: HostSettings
    commitment: str
    guessable: bool  # the GM chose the seed
    tiltyard: str  # the version


class Configure(Act):
    can_undo = False

    settings: HostSettings


class Enter(Act):
    secret = {"sheets"}

    sheets: list[Json] = []
    stock: list[str] = []
    admitted: list[tuple[str, str]] = []


class Rules(Act):
    """New house rules before the draw, and the sheets as they read under them."""

    secret = {"sheets"}

    house: Json
    sheets: list[Json] = []
    admitted: list[tuple[str, str]] = []


class Draw(Act):
    pairings: list[str | None] | None = None
    by_hand: ByHand = []


class Turn(Act):
    secret = {"orders", "standing", "best"}

    absent: list[str] = []
    void: list[str] = []  # whose accepted orders could no longer be obeyed
    deal: int = 0
    salts: dict[str, str] = {}
    by_hand: ByHand = []
    overruled: list[Pair] = []  # each winner, and the loser
    # For a turn that was played before and undone:
    again: Literal["", "same orders", "changed orders", "reopened"] = ""
    fresh: list[str] = []  # whose changed orders brought fresh dice
    amended: list[str] = []  # whose orders the GM retyped, keeping the dice

    orders: dict[str, str] = {}  # bots' too, as a later bot may think otherwise
    standing: dict[str, dict[str, str]] = {}  # new from this turn on
    best: list[str] = []  # each choice that was left to the solver


class Undo(Act):
    can_undo = False

    back_to: int  # the first entry to go
    reopen: bool = False


class Withdraw(Act):
    name: str


class Correct(Act):
    secret = {"sheet"}

    name: str
    changes: list[tuple[str, str, str]]  # each field, as it was and as it is
    sheet: Json = {}


class Substitute(Act):
    secret = {"sheet"}

    name: str
    sheet: Json = {}
    stock: bool = False
    admitted: list[tuple[str, str]] = []


class Award(Act):
    """A match given away before it is decided."""

    winner: str
    loser: str


class Modify(Act):
    modifier: Modifier


class Unseal(Act):
    """The GM looks at this turn's sealed orders."""

    can_undo = False


class Note(Act):
    """A line for the record, which changes nothing."""

    can_undo = False

    text: str
