"""What can be done to a recorded tournament. An act holds all that is needed to do it again."""

from functools import cache
from importlib.metadata import version
from typing import Any, ClassVar, Literal

from pydantic import field_validator

from tiltyard.engine import HouseRules, Id, Pair
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.engine.storing import Json
from tiltyard.engine.tournament import EDITION
from tiltyard.errors import Refused
from tiltyard.record.dice import ByHand, commitment
from tiltyard.record.settings import HostSettings
from tiltyard.record.state import Place, Stored, TableState
from tiltyard.text import quote, tidy

# An order's fields, an answer in a match under way, or None for "as usual".
Given = Json | str | None

MAX_REASON = 500


def needed(reason: str) -> str:
    if not tidy(reason):
        raise Refused("a correction needs its reason, for the public record")
    return one_short_line(reason)


def one_short_line(words: str) -> str:
    if len(words) > MAX_REASON:
        raise Refused(f"{quote(words)} is too long; the limit is {MAX_REASON} characters")
    return tidy(words)


class Act(Stored):
    """Records hold an act's kind and fields, so renaming either breaks them."""

    kind: ClassVar[str]
    kinds: ClassVar[dict[str, type["Act"]]] = {}
    secret: ClassVar[set[str]] = set()  # fields kept back until the end
    can_undo: ClassVar[bool] = True

    reason: str = ""
    part_of: int = 0  # the entry of the act that led to this one, if any

    @field_validator("reason", "text", check_fields=False)
    @classmethod
    def _one_short_line(cls, words: str) -> str:
        return one_short_line(words)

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
    edition: int = 1  # of the rules of pairing
    champions: list[tuple[str, str]] = []  # each earlier tournament of its series, and who won

    @classmethod
    def of(
        cls, name: str, house: HouseRules, settings: HostSettings, seed: str, guessable: bool
    ) -> "Found":
        return cls(
            name=name,
            rules=house.rules,
            house=house.model_dump(mode="json"),
            settings=settings,
            commitment=commitment(seed),
            guessable=guessable,
            tiltyard=_version(),
            edition=EDITION,
        )


@cache
def _version() -> str:
    return version("tiltyard")


class Configure(Act):
    can_undo = False

    settings: HostSettings


class Enter(Act):
    secret = {"sheets"}

    sheets: list[Json] = []
    ids: list[Id] = []  # that they were given, so that a mend gives the same
    stock: list[str] = []
    admitted: list[tuple[str, str]] = []


class Rules(Act):
    """New house rules before the draw, and the sheets as they read under them."""

    secret = {"sheets"}

    house: Json
    changes: list[tuple[str, str, str]] = []
    sheets: list[Json] = []
    admitted: list[tuple[str, str]] = []


class Amend(Act):
    """New house rules from now on."""

    house: Json
    changes: list[tuple[str, str, str]]  # each rule, as it was and as it is


class StartEvent(Act):
    event: str


class Tell(Act):
    """The GM's own prose, for the next post."""

    paragraphs: list[str]


class WithDice(Act):
    by_hand: ByHand = []
    # In format 1 dice hung on names. These are the ones that were not the entrant's id.
    labels: dict[Id, str] = {}


class Draw(WithDice):
    pairings: list[Id | None] | None = None
    seeded: Literal["", "list", "odds"] = ""


class OrderMended(Stored):
    entrant: Id
    reason: str

    @property
    def entrants(self) -> tuple[Id, ...]:
        return (self.entrant,)


class RollMended(Stored):
    number: int
    place: Place
    was: str
    now: str
    reason: str

    @property
    def entrants(self) -> tuple[Id, ...]:
        return self.place.scope


class ResultMended(Stored):
    winner: Id
    loser: Id
    reason: str

    @property
    def entrants(self) -> tuple[Id, ...]:
        return self.winner, self.loser


Mended = OrderMended | RollMended | ResultMended


class Turn(WithDice):
    secret = {"orders", "standing", "best"}

    absent: list[Id] = []
    void: list[Id] = []  # whose accepted orders could no longer be obeyed
    deal: int = 0
    salts: dict[Id, str] = {}
    overruled: list[Pair] = []  # each winner, and the loser
    # For a turn that was played before:
    again: Literal["", "same orders", "changed orders", "reopened", "mended"] = ""
    fresh: list[Id] = []  # whose changed orders brought fresh dice
    amended: list[Id] = []  # whose orders the GM retyped after an undo, keeping the dice
    mended: list[Mended] = []  # every mend of it that still holds
    settings: HostSettings | None = None  # those that it was first played under, if others

    orders: dict[Id, Given] = {}  # bots' too, as a later bot may think otherwise
    standing: dict[Id, dict[str, str]] = {}  # new from this turn on
    best: list[str] = []  # each choice that was left to the solver


class Rolling(Act):
    """A turn or the draw, as far as the GM has rolled it by hand. It waits for the next roll."""

    secret = {"turn"}

    dice: list[str]
    draw: Draw | None = None
    turn: Turn | None = None


class Undo(Act):
    can_undo = False

    back_to: int  # the first entry to go
    reopen: bool = False
    at_night: bool = False  # one entry at a game night


class Mend(Act):
    """Goes back to a turn. The entries that are part of it come forward again."""

    can_undo = False

    turn: int
    mended: Mended
    lost: list[int] = []  # later turns that could not be played again
    dropped: list[int] = []  # entries besides turns that could not be done again
    unanswered: int = 0  # answers at a table that no longer fit
    unfinished: int = 0  # a turn at a table that was over, and now stops short of its end


class Withdraw(Act):
    entrant: Id


class Change(Stored):
    """One change to a sheet. The value is read as on a sheet."""

    field: str
    how: Literal["set", "add", "take"] = "set"
    value: str


class Correct(Act):
    secret = {"sheet"}

    entrant: Id
    asked: list[Change]
    prize: str = ""  # if it is a gift, in the GM's words
    changes: list[tuple[str, str, str]]  # each field, as it was and as it is
    sheet: Json = {}


class Heal(Act):
    entrants: list[Id]
    wounds: int | None = None


class Substitute(Act):
    secret = {"sheet"}

    entrant: Id
    new: Id
    sheet: Json = {}
    stock: bool = False
    admitted: list[tuple[str, str]] = []
    erases: bool = False  # in format 1 a substitute was written into past matches


class Award(Act):
    """A match given away before it is decided."""

    winner: Id
    loser: Id


class Modify(Act):
    modifier: WaitingModifier
    others: list[Id] = []  # who get the same
    whom: str = ""  # what they are all called, such as "everyone"
    round_is: str = "round"  # what the game calls one


class Seat(Act):
    """The field sits down at a table, and the draw is made."""

    secret = {"sheets", "origin"}

    table: TableState
    bots: list[Id]
    admitted: list[tuple[str, str]] = []
    pairings: list[Id | None] | None = None
    single: bool = False
    sheets: list[Json] = []
    origin: Json | None = None  # an older table save's game and events, in place of the draw


class Sit(Act):
    """A game night begins, or goes on with other dice by hand."""

    secret = {"standing"}

    by_hand: list[Id]
    sitting: int  # sets its dice apart from those of another in the same turn
    standing: dict[Id, dict[str, str]] = {}  # those that were on file


class Rise(Act):
    """A game night stops, and play goes on by post."""


class Answer(Act):
    """An entry at the table. The program then plays on until a person is wanted."""

    secret = {"given", "bots", "orders"}

    # "finish" leaves the rest of the match to the program, and "none" answers nothing.
    how: Literal["answer", "finish", "none"] = "answer"
    entrant: Id = ""  # whose answer it is, or whose match; by default the first that is wanted
    given: Given = None
    orders: dict[Id, Given] = {}  # those on file from the post, which are taken first
    bots: list[Any] = []  # each order and choice of theirs
    # From a mend:
    by_hand: ByHand = []
    overruled: list[Pair] = []
    dice_of: tuple[int, int] | None = None  # the entry that it first had, and its turn's last


class Unseal(Act):
    """The GM looks at this turn's sealed orders."""

    can_undo = False


class Note(Act):
    """A line for the record, which changes nothing."""

    can_undo = False

    text: str
