"""The one filter. Pages, posts, exports and odds see a tournament only through a `View`."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tiltyard.api.play import results_json
from tiltyard.engine import Block, Pair, Position, Question, Table
from tiltyard.engine.match import scores
from tiltyard.errors import Refused
from tiltyard.host import mending, posts, replay
from tiltyard.host.ledger import Ledger
from tiltyard.host.orders import Book
from tiltyard.host.record import FORMAT, Entry, seal_of
from tiltyard.host.state import AnyTournament, Json, State


@dataclass(frozen=True)
class Viewer:
    player: str | None = None  # an entrant's name
    gm: bool = False


SPECTATOR = Viewer()
GM = Viewer(gm=True)


@dataclass(frozen=True)
class SealedOrder:
    text: str
    at: int  # Unix time


@dataclass(frozen=True)
class Prospects:
    """A copy of the tournament to play on, with no secret in it.

    If any match is under way, this turn's orders have been obeyed and its matches begun: play each
    on from its position, `settle` it, and `close` the turn.
    """

    tournament: AnyTournament
    under_way: dict[Pair, Position]


def summary(state: State) -> Json:
    tournament = state.tournament
    return {
        "rules": state.rules,
        "turn": state.turn,
        "stage": state.stage,
        "champion": tournament.champion,
        **results_json(tournament),
    }


class View:
    """One moment of a tournament, as one viewer may see it. It holds nothing open."""

    def __init__(self, ledger: Ledger, name: str, viewer: Viewer) -> None:
        self._ledger, self._head = ledger, ledger.shelf.head()
        self._call = ledger.call(self._head)
        self._state = state = self._call.state
        self.name, self.viewer = name, viewer
        self.player = viewer.player
        self.version = self._head
        self.rules, self.house = state.tournament.rules, state.tournament.house
        self.settings = state.settings
        self.turn, self.stamp, self.stage = state.turn, state.stamp, state.stage
        self.champion: str | None = state.tournament.champion
        self.commitment, self.guessable = state.commitment, state.guessable
        self.seats = dict(state.seats)
        self.stock = tuple(state.stock)
        self.called = list(self._call.called)
        self.unsealed = state.lasting.opened == state.stamp

    # What everyone sees

    @cached_property
    def hidden(self) -> tuple[str, ...]:
        """Stock opponents whose sheets this viewer may not see. They show as blank."""
        hides = self.settings.hide_stock and not (self.viewer.gm or self.champion)
        return self.stock if hides else ()

    @cached_property
    def tournament(self) -> AnyTournament:
        """For reading only. Its sheets have no standing orders."""
        whole: AnyTournament = self._state.tournament
        sheets = {name: sheet.public() for name, sheet in whole.sheets.items()}
        sheets |= {name: self.rules.sheet(name=name, house=self.house) for name in self.hidden}
        return whole.model_copy(update={"sheets": sheets})

    def boards(self) -> list[Table]:
        return list(self._state.tournament.boards()) if self.turn else []

    @property
    def seed(self) -> str | None:
        return self._ledger.seed if self.champion else None

    @cached_property
    def ready(self) -> list[str]:
        return [name for name in self.called if name in self._book.orders]

    @cached_property
    def waiting_on(self) -> list[str]:
        return [name for name in self.called if name not in self._book.orders]

    def question(self, name: str) -> Question | None:
        """What an entrant must choose in a match under way."""
        return self._call.called.get(name)

    def menu(self, name: str) -> list[Question]:
        """A form for an order. Its answers, joined with "; ", are the order's text."""
        if name not in self.called:
            return []
        asked = self.question(name)
        return [asked] if asked else self.tournament.menu(name)

    def roll_names(self, name: str) -> list[str]:
        """The kinds of roll that a modifier can be put on."""
        return mending.roll_names(self._state, self._state.entrant(name))

    @property
    def under_way(self) -> dict[Pair, tuple[str, str]]:
        """The matches that have stopped for a choice, each with its score."""
        return {one.names: scores(one, position) for one, position in self._call.under_way}

    @property
    def luck(self) -> Table:
        return posts.luck_table(self._state.luck)

    @property
    def since(self) -> int:
        """When this turn began to take orders, in Unix time."""
        state = self._state
        first = max([state.lasting.last_undo, *state.turns[-1:], state.drawn, 1])
        return self._ledger.shelf.entries(first, first)[0].at

    def to_json(self) -> Json:
        return {
            "name": self.name,
            **summary(self._state),
            "stamp": self.stamp,
            "waiting_on": self.waiting_on,
            "ready": self.ready,
            "void_orders": self.problems,
            "entrants": list(self._state.tournament.sheets),
            "withdrawn": list(self._state.tournament.withdrawn),
            "settings": self.settings.model_dump(),
        }

    # What is secret from some

    def _may_read(self, name: str) -> bool:
        return name == self.player or (self.viewer.gm and self.unsealed) or bool(self.champion)

    @cached_property
    def _book(self) -> Book:
        return self._call.book(()) if self.champion else self._ledger.book(self._head)

    @cached_property
    def orders(self) -> dict[str, SealedOrder]:
        """This turn's orders: a player's own, or all once the GM has unsealed them."""
        rows = self._book.orders.items()
        return {name: SealedOrder(row.text, row.at) for name, row in rows if self._may_read(name)}

    @cached_property
    def standing_orders(self) -> dict[str, dict[str, str]]:
        """Shown as `orders` are, and to everyone at the end."""
        newer = {name: json.loads(row.text) for name, row in self._book.standing.items()}
        return {
            name: newer.get(name, dict(sheet.orders))
            for name, sheet in self._state.tournament.sheets.items()
            if self._may_read(name)
        }

    @cached_property
    def problems(self) -> dict[str, str]:
        """Orders that a later change made void. The cause would tell what they were."""
        return {
            name: cause if self._may_read(name) else "it can't be obeyed as things now stand"
            for name, cause in self._book.problems.items()
            if self.viewer.gm or name == self.player
        }

    @property
    def may_see_odds(self) -> bool:
        return self.viewer.gm or self.settings.show_odds or bool(self.champion)

    def prospects(self) -> Prospects:
        if not self.may_see_odds:
            raise Refused("the GM keeps the odds hidden until the end")
        self._call.check_drawn()
        tournament = self._ledger.state_after(self._head.number).tournament
        tournament.sheets = {name: sheet.public() for name, sheet in tournament.sheets.items()}
        return Prospects(tournament, {one.names: at for one, at in self._call.under_way})

    # The record

    def entries(self, first: int = 1, last: int | None = None) -> list[Entry]:
        undone = set(self._state.lasting.undone)
        rows = self._ledger.shelf.entries(first, min(last or self._head.number, self._head.number))
        return [Entry.of(row, row.number in undone) for row in rows]

    def turn_entry(self, turn: int) -> Entry:
        """The entry of a turn that stands; turn 0 is the draw."""
        if not 0 <= turn < self.turn:
            raise Refused(f"turn {turn} has not been played")
        number = [self._state.drawn, *self._state.turns][turn]
        return self.entries(number, number)[0]

    def rolls(self, turn: int | None = None) -> Table:
        """A turn's rolls by number, as `correct_roll` takes them; by default the last turn's."""
        return posts.rolls_table(self.turn_entry(max(self.turn - 1, 0) if turn is None else turn))

    def post(self, turn: int | None = None, dice: bool = True) -> list[Block]:
        """A turn's post, by default the last. That of turn 0 is the opening post."""
        last = max(self.turn - 1, 0)
        turn = last if turn is None else turn
        if not 0 <= turn <= last:
            raise Refused(f"turn {turn} has not been played")
        ends = [0, self._state.drawn, *self._state.turns]
        entries = self.entries(ends[turn] + 1, None if turn == last else ends[turn + 1])
        return posts.post(self, entries, dice, latest=turn == last, in_full=False)

    def news(self, entry: Entry, dice: bool = True) -> list[Block]:
        """What to post after an act: all that it undid or led to, and what is next."""
        if entry.kind in ("draw", "turn"):
            return self.post(entry.turn, dice)
        entries = self.entries(getattr(entry.act, "back_to", entry.number))
        moved = entry.kind == "undo" or entries[-1].kind == "turn"
        return posts.post(self, entries, dice, latest=moved, in_full=False)

    def news_since(self, number: int, dice: bool = True) -> list[Block]:
        """One post for all the entries after this one."""
        return posts.post(self, self.entries(number + 1), dice, latest=True, in_full=False)

    def story(self, dice: bool = True) -> list[Block]:
        """Everything, with undone turns told and marked."""
        return posts.post(self, self.entries(), dice, latest=True, in_full=True)

    def status(self) -> list[Block]:
        return list(posts.status(self))

    def reminder(self) -> list[Block]:
        return posts.reminder(self)

    def replay(self, fixture: int) -> replay.Replay:
        """A played or begun match, by its place in `tournament.fixtures()`."""
        if fixture not in self._state.played_in:
            raise Refused("that match has not been played")
        return replay.replay(self._ledger, fixture, self._state.played_in[fixture], self.hidden)

    @property
    def replays(self) -> list[int]:
        return sorted(self._state.played_in)

    def export(self) -> Json:
        """The public record. Once there is a champion it holds the secrets too."""
        undone = set(self._state.lasting.undone)
        entries: list[dict[str, Any]] = [
            json.loads(row.public)
            | {"seal": row.seal, "undone": row.number in undone}
            | ({"secret": json.loads(row.secret)} if self.champion else {})
            for row in self._ledger.shelf.entries(1, self._head.number)
        ]
        record = {"format": FORMAT, "name": self.name, **summary(self._state)}
        record |= {"entries": entries} | ({"seed": self.seed} if self.champion else {})
        return record | {"seal": seal_of(record)}
