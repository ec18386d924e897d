"""How a recorded tournament stands, secrets and all. One is stored after every entry."""

import json
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import pydantic
from pydantic import BaseModel, ConfigDict

from tiltyard import rulesets
from tiltyard.engine import Id
from tiltyard.engine.game import AnyTournament, Game
from tiltyard.engine.storing import dump_game, load_game
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.record.settings import HostSettings


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid")


class Luck(Stored):
    dice: int = 0
    thrown: int = 0
    expected: float = 0
    variance: float = 0


class Span(NamedTuple):
    """The entries of a turn. One that was rolled by hand or at the table has several."""

    first: int
    last: int


class Place(NamedTuple):
    """Names a roll within its turn, so that changing one roll moves no other."""

    scope: tuple[Id, ...]  # a match's sides, the one who obeys an order, or none for the judge
    who: Id  # or "" for the judge
    what: str
    nth: int


class Persistent(Stored):
    """What an undo doesn't take back."""

    settings: HostSettings
    ids: list[Id] = []  # all that were ever given out
    undone: list[int] = []  # entries
    attempts: dict[int, int] = {}  # by turn, the entry in which it was last played and undone
    last_undo: int = 0
    furthest: int = 0  # the highest turn that was ever open
    deals: dict[int, int] = {}  # by turn, the undo that last reopened its orders
    unsealed: str = ""  # the stamp under which the GM opened the sealed orders
    revealed: bool = False  # it has ended before, so the seed is out


class TableState(Stored):
    by_hand: list[Id]
    seed: int  # on a game night it only sets this sitting's dice apart from others
    pauses: bool
    dice_drawn: int = 0  # from the seed's stream
    luck_drawn: int = 0  # from the bots'
    answered: bool = False  # whether anyone has entered anything since the last pass
    playing: Id = ""  # whose match goes first, if several are under way
    is_night: bool = False  # a hosted tournament's game night, with dice from its secret seed
    rolled: list[Place] = []  # this turn's latest roll of each kind
    thrown: dict[str, dict[int, tuple[int, ...]]] = {}  # and by kind, its faces from the stream


class HandRolling(Stored):
    """A turn or a draw that the GM has begun to roll by hand."""

    entry: int  # the latest
    dice: list[str]  # as typed so far
    told: int  # its events so far


class State(Stored):
    if TYPE_CHECKING:
        game: Game
    else:  # it stores itself, and Pydantic must not look inside
        game: Annotated[Any, pydantic.Field(exclude=True)]
    rules: str
    commitment: str
    guessable: bool
    persistent: Persistent
    head: int = 0
    turn: int = 0  # the one that takes orders; 0 before the draw
    drawn: int = 0  # the entry of the draw
    trail: list[int] = []  # the entries that stand and that an undo could take back
    turns: list[Span] = []
    begun: int = 0  # the first entry of a turn that is not over
    part_of: dict[int, int] = {}  # for an entry that one undo takes back with others, their first
    admitted: list[tuple[Id, str]] = []
    played_in: dict[int, list[int]] = {}  # by a fixture's place in the list, its entries
    luck: dict[Id, Luck] = {}
    rolling: HandRolling | None = None
    table: TableState | None = None
    last_answer: int = 0  # the latest entry at a table

    def dump(self) -> bytes:
        return b"[%b,%b]" % (self.model_dump_json().encode(), dump_game(self.game))

    @classmethod
    def load(cls, data: bytes) -> "State":
        own, game = json.loads(data)
        return cls.model_validate(own | {"game": load_game(rulesets.get(own["rules"]), game)})

    @property
    def tournament(self) -> AnyTournament:
        return self.game.tournament

    @property
    def settings(self) -> HostSettings:
        return self.persistent.settings

    @property
    def stamp(self) -> str:
        """Names this turn's call for orders. After an undo the same turn has another."""
        return f"{self.turn}.{self.persistent.last_undo}"

    @property
    def is_night(self) -> bool:
        """Whether a game night is on, or the tournament ended at one."""
        return bool(self.table and self.table.is_night)

    @property
    def deal(self) -> int:
        return self.persistent.deals.get(self.turn, 0)

    @property
    def stage(self) -> str:
        if not self.turn:
            return "Entries are open"
        if self.game.single:
            return "The match"
        return "Finished" if self.tournament.champion else str(self.tournament.stage())

    def span(self, turn: int) -> Span:
        """Of the draw, of a turn that was played, or as far as the open one has gone at a table."""
        if self.turn and not turn:
            return Span(self.drawn, self.drawn)
        if turn == self.turn and self.begun and not self.rolling:
            return Span(self.begun, self.head)
        if not 1 <= turn < self.turn:
            raise Refused(
                f"turn {turn} has not been played" if turn else "the draw is not made yet"
            )
        return self.turns[turn - 1]

    def name(self, entrant: Id) -> str:
        return self.tournament.name(entrant)

    def ids(self) -> dict[str, Id]:
        """By name."""
        return {sheet.name: entrant for entrant, sheet in self.tournament.sheets.items()}

    def names(self) -> Names:
        players: dict[str, Any] = {one.name: one.player for one in self.tournament.sheets.values()}
        return Names("entrant", players, players)

    def find(self, typed: str) -> Id:
        """The entrant whom a name, a part of one or a username means."""
        ids = self.ids()
        return ids.get(typed) or ids[self.names().find(typed)]


def turn_in_words(turn: int) -> str:
    return f"turn {turn}" if turn else "the draw"


def new_id(name: str, taken: Collection[Id], entry: int) -> Id:
    """An id is the name as entered, so that people can read the record. None is given twice."""
    return f"{name} #{entry}" if name in taken else name
