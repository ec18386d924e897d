"""How a hosted tournament stands, secrets and all. One is stored after every entry."""

import json
from functools import cache
from typing import Annotated, Any, Literal

import pydantic
from pydantic import BaseModel, ConfigDict, TypeAdapter

from tiltyard import rulesets
from tiltyard.engine import Pair, Position, Settings, Tournament, switch
from tiltyard.engine.match import AnyContest, load_position
from tiltyard.errors import Refused
from tiltyard.text import fold, listing, look_up, quote

AnyTournament = Tournament[Any, Any]
Json = dict[str, Any]


class HostSettings(Settings):
    """How the GM runs things. These may change at any time, and an undo leaves them be."""

    pace: Literal["match", "choice"] = switch(
        "match", "A turn plays whole matches on the players' plans, or stops at each choice."
    )
    allow_best: bool = switch(True, "Players may order `best`, and have the solver choose.")
    show_odds: bool = switch(False, "Players and spectators see the odds while play goes on.")
    hide_stock: bool = switch(False, "Only the GM sees stock opponents' sheets until the end.")

    def changed(self, **changes: Any) -> "HostSettings":
        named = {look_up("setting", name, dict(self)): value for name, value in changes.items()}
        try:
            return HostSettings(**dict(self) | named)
        except pydantic.ValidationError as error:
            raise Refused(*(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())) from None


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid")


class Modifier(Stored):
    name: str
    roll: str
    amount: int
    whole_match: bool = False


class UnderWay(Stored):
    """A match that has stopped for a choice."""

    sides: Pair
    position: Any  # as JSON
    plans: dict[str, dict[str, str]]


class Luck(Stored):
    dice: int = 0
    thrown: int = 0
    expected: float = 0
    variance: float = 0


class Lasting(Stored):
    """What an undo doesn't take back."""

    settings: HostSettings
    undone: list[int] = []  # entries
    last_undo: int = 0
    furthest: int = 0  # the highest turn that was ever open
    deals: dict[int, int] = {}  # by turn, the undo that last reopened its orders
    opened: str = ""  # the stamp under which the GM opened the sealed orders
    revealed: bool = False  # it has ended before, so the seed is out


class State(Stored):
    tournament: Annotated[Any, pydantic.Field(exclude=True)] = None
    rules: str
    commitment: str
    guessable: bool
    lasting: Lasting
    head: int = 0
    turn: int = 0  # the one that takes orders; 0 before the draw
    drawn: int = 0  # the entry of the draw
    trail: list[int] = []  # the entries that an undo could take back
    turns: list[int] = []  # of those, the turns
    stock: list[str] = []  # entrants that a bot plays
    # By name, "entry:name" as they came in. It outlasts a corrected name, and no namesake gets it.
    seats: dict[str, str] = {}
    admitted: list[tuple[str, str]] = []
    under_way: list[UnderWay] = []
    modifiers: list[Modifier] = []
    played_in: dict[int, list[int]] = {}  # by a fixture's place in the list, its entries
    luck: dict[str, Luck] = {}

    def dump(self) -> bytes:
        both = f"[{self.model_dump_json()},{self.tournament.model_dump_json()}]"
        return both.encode()

    @classmethod
    def load(cls, data: bytes) -> "State":
        own, tournament = json.loads(data)
        state = cls.model_validate(own)
        state.tournament = rulesets.get(state.rules).load(tournament)
        return state

    @property
    def settings(self) -> HostSettings:
        return self.lasting.settings

    @property
    def stamp(self) -> str:
        """Names this turn's call for orders. After an undo the same turn has another."""
        return f"{self.turn}.{self.lasting.last_undo}"

    @property
    def deal(self) -> int:
        return self.lasting.deals.get(self.turn, 0)

    @property
    def stage(self) -> str:
        if not self.turn:
            return "Entries are open"
        return "Finished" if self.tournament.champion else str(self.tournament.stage())

    def spellings(self) -> dict[str, list[str]]:
        """Who may be meant by a folded word: a whole name, else a player's, else part of a name."""
        meant: dict[str, list[str]] = {}
        sheets = self.tournament.sheets.values()
        for pairs in (
            [(word, one.name) for one in sheets for word in dict.fromkeys(one.name.split())],
            [(one.player, one.name) for one in sheets],
            [(f"{one.name} {one.player}", one.name) for one in sheets],
            [(one.name, one.name) for one in sheets],
        ):
            better: dict[str, list[str]] = {}
            for word, name in pairs:
                better.setdefault(fold(word), []).append(name)
            meant |= better
        meant.pop("", None)
        return meant

    def entrant(self, typed: str) -> str:
        """The proper spelling of an entrant's name."""
        if typed in self.tournament.sheets:
            return typed
        meant = self.spellings().get(fold(typed), [])
        if len(meant) > 1 and fold(meant[0]) != fold(typed):
            raise Refused(f"{quote(typed)} could be {listing(meant[:5], 'or')}; say which")
        return meant[0] if len(meant) == 1 else look_up("entrant", typed, self.tournament.sheets)

    def usual_plan(self, name: str) -> dict[str, str]:
        """The standing orders, filled out with what is neutral."""
        sheet = self.tournament.sheets[name]
        if name in self.stock:
            return dict(sheet.orders)
        return {**sheet.orders, **self.tournament.default_order(name).plan}

    def resume(self, match: UnderWay) -> tuple[AnyContest, Position]:
        plans = {name: match.plans.get(name) or self.usual_plan(name) for name in match.sides}
        contest = self.tournament.contest(match.sides, plans)
        return contest, load_position(contest, match.position)

    def sheet_json(self, sheet: Any) -> Json:
        data: Json = _adapter(self.tournament.rules.sheet).dump_python(sheet, mode="json")
        return data

    def sheet_from(self, data: Json) -> Any:
        kind = self.tournament.rules.sheet
        return _adapter(kind).validate_python({**data, "house": self.tournament.house})


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
