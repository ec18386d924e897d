"""The one filter. Pages, posts, exports and odds see a tournament only through it.

Inside, entrants are ids. Here they become names.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from tiltyard.engine import HouseRules, Id, MenuItem, Pair, Position, Question, Table
from tiltyard.engine.game import AnyTournament
from tiltyard.engine.match import scores
from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.host.clock.clock import Clock
from tiltyard.host.corrections.modifiers import roll_names
from tiltyard.host.lazy import lazy
from tiltyard.host.orders.in_force import Filled, InForce, UnderWay
from tiltyard.host.orders.sealed import SealedOrders
from tiltyard.host.views import replay
from tiltyard.host.views.changes import around_a_mend, what_changed
from tiltyard.record import acts, facts, public
from tiltyard.record.acts import Given
from tiltyard.record.entry import FORMAT, Entry, record_seal
from tiltyard.record.log import Log
from tiltyard.record.state import Luck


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
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prospects:
    """A copy of the tournament to play on, with no secret in it.

    If any match is under way, this turn's orders have been obeyed and its matches begun.
    """

    tournament: AnyTournament
    under_way: dict[Pair, Position]


class Visible:
    """One moment of a tournament, as one viewer may see it. It holds nothing open."""

    def __init__(self, sealed: SealedOrders, name: str, viewer: Viewer) -> None:
        self._sealed, self._turn, self._log = sealed, sealed.turn, Log(sealed.repository)
        self._state = state = sealed.state
        self.name, self.viewer, self.player = name, viewer, viewer.player
        self.version = sealed.head
        self.rules, self.house = state.tournament.rules, state.tournament.house
        self.settings = state.settings
        self.turn, self.stamp, self.stage = state.turn, state.stamp, state.stage
        self.champion = state.tournament.champion and state.name(state.tournament.champion)
        self.commitment, self.guessable = state.commitment, state.guessable
        self.ids, self.is_night = dict(self._turn.ids), state.is_night
        self.stock = tuple(self._names(state.game.bots))
        self._called = {} if state.is_night else self._turn.called  # by post
        self.called = [] if state.is_night else list(self._turn.called_names)
        self.unsealed = state.persistent.unsealed == state.stamp
        # If the GM has begun to roll this turn by hand, what they have typed.
        self.rolled: list[str] | None = list(state.rolling.dice) if state.rolling else None

    def _names(self, entrants: Iterable[Id]) -> list[str]:
        return list(map(self._state.name, entrants))

    # What everyone sees

    @lazy
    def names_by_id(self) -> dict[Id, str]:
        return self._state.tournament.names()

    @lazy
    def hidden(self) -> tuple[str, ...]:
        """Stock opponents whose sheets this viewer may not see. They show as blank."""
        hides = self.settings.hide_stock and not (self.viewer.gm or self.champion)
        return self.stock if hides else ()

    @lazy
    def tournament(self) -> AnyTournament:
        """By name, and for reading only. Its sheets have no standing orders."""
        shown = _without_orders(self._state.tournament)
        shown.sheets |= {x: self.rules.sheet(name=x, house=self.house) for x in self.hidden}
        return shown

    def boards(self) -> list[Table]:
        return list(self._state.tournament.boards()) if self.turn else []

    @property
    def seed(self) -> str | None:
        return self._log.store.seed() if self.champion else None

    @lazy
    def ready(self) -> list[str]:
        return self._names(x for x in self._called if x in self._sealed.on_file.orders)

    @lazy
    def waiting_on(self) -> list[str]:
        return self._names(x for x in self._called if x not in self._sealed.on_file.orders)

    @lazy
    def clock(self) -> Clock:
        return Clock.load(self._sealed.repository)

    @property
    def deadline(self) -> datetime | None:
        """For this turn's orders, in the GM's time zone."""
        runs = self.turn and not (self.champion or self.clock.paused or self.is_night)
        return self.clock.timetable.local if runs and self.clock.timetable else None

    @property
    def resolves_early(self) -> bool:
        """Not so a turn that was undone, unless a player must order anew."""
        sealed = self._sealed
        may_order = (not sealed.has_seen_the_turn(self.ids[name]) for name in self.waiting_on)
        return self.clock.early and (not sealed.came_back_as_it_was or any(may_order))

    def question(self, name: str) -> Question | None:
        """What an entrant must choose in a match under way."""
        return self._called.get(self.ids.get(name, ""))

    def menu(self, name: str) -> list[MenuItem]:
        """A form for an order. `Host.order` takes the parts of the options that are picked."""
        return self._turn.menu(self.ids.get(name, ""))

    def roll_names(self, name: str) -> list[str]:
        """The kinds of roll that a modifier can be put on."""
        return roll_names(self._state, self._state.find(name))

    @property
    def under_way(self) -> dict[Pair, tuple[str, str]]:
        """The matches that have stopped for a choice, each with its score."""
        matches = self._state.game.matches.values()
        return {one.contest.names: scores(one.contest, one.position) for one in matches}

    @property
    def dice_thrown(self) -> dict[str, Luck]:
        return {self._state.name(entrant): luck for entrant, luck in self._state.luck.items()}

    def to_json(self) -> Json:
        return {
            "name": self.name,
            **facts.summary(self._state),
            "stamp": self.stamp,
            "deadline": self.deadline and self.deadline.isoformat(),
            "waiting_on": self.waiting_on,
            "ready": self.ready,
            "void_orders": self.problems,
            "entrants": list(self.ids),
            "withdrawn": self._names(self._state.tournament.withdrawn),
            "settings": self.settings.model_dump(),
        }

    # What is secret from some

    def _may_read(self, name: str) -> bool:
        return name == self.player or (self.viewer.gm and self.unsealed) or bool(self.champion)

    @lazy
    def orders(self) -> dict[str, SealedOrder]:
        """This turn's orders: a player's own, or all once the GM has unsealed them."""
        return {
            name: self._shown(entrant, json.loads(row.given), row.at)
            for entrant, row in self._sealed.on_file.orders.items()
            if self._may_read(name := self._state.name(entrant))
        }

    def _shown(self, entrant: Id, given: Given, at: int) -> SealedOrder:
        return SealedOrder(self._turn.in_words(given), at, self._turn.warnings(entrant, given))

    @lazy
    def later_orders(self) -> dict[str, list[str]]:
        """Those given ahead, by entrants who have a turn to come. Shown as `orders` are."""
        left = () if self.champion else self._state.tournament.remaining()
        found: dict[str, list[str]] = {}
        for row in self._sealed.ahead(*(x for x in left if self._may_read(self._state.name(x)))):
            words = self._turn.in_words(json.loads(row.given))
            found.setdefault(self._state.name(row.entrant), []).append(words)
        return found

    @property
    def orders_ahead(self) -> list[str]:
        """The viewer's own `later_orders`."""
        return self.later_orders.get(self.player or "", [])

    @lazy
    def standing_orders(self) -> dict[str, dict[str, str]]:
        """Shown as `orders` are, and to everyone at the end."""
        newer = {one: json.loads(row.given) for one, row in self._sealed.on_file.standing.items()}
        return {
            sheet.name: newer.get(entrant, dict(sheet.orders))
            for entrant, sheet in self._state.tournament.sheets.items()
            if self._may_read(sheet.name)
        }

    @lazy
    def standing_in_words(self) -> dict[str, str]:
        return {name: self._turn.standing_in_words(x) for name, x in self.standing_orders.items()}

    def order_form(self) -> Filled:
        """The viewer's own menu, filled in with their order, or else with their usual one."""
        if not self._in_force:
            return Filled()
        row = self._sealed.on_file.orders.get(self._in_force.entrant)
        return self._in_force.order_form(row and json.loads(row.given))

    def standing_form(self) -> Filled:
        return self._in_force.standing_form() if self._in_force else Filled()

    def own_match(self) -> UnderWay | None:
        """The viewer's plan, if they must choose in a match under way."""
        return self._in_force.under_way() if self._in_force else None

    @lazy
    def _in_force(self) -> InForce | None:
        if self.player not in self.ids:
            return None
        return InForce(self._turn, self.ids[self.player], self.standing_orders[self.player])

    @lazy
    def problems(self) -> dict[str, str]:
        """Orders that a later change made void. The cause would tell what they were."""
        return {
            name: cause if self._may_read(name) else "it can't be obeyed as things now stand"
            for entrant, cause in self._sealed.on_file.problems.items()
            if (name := self.names_by_id.get(entrant, f"{entrant} (replaced)")) == self.player
            or self.viewer.gm
        }

    @property
    def may_see_odds(self) -> bool:
        return self.viewer.gm or self.settings.show_odds or bool(self.champion)

    def prospects(self) -> Prospects:
        if not self.may_see_odds:
            raise Refused("the GM keeps the odds hidden until the end")
        self._turn.check_drawn()
        own = self._log.state_after(self.version.number)
        return Prospects(_without_orders(own.tournament), self._positions())

    def _positions(self) -> dict[Pair, Position]:
        return {one.contest.names: one.position for one in self._state.game.matches.values()}

    # The record

    def entries(self, first: int = 1, last: int | None = None) -> list[Entry]:
        undone, head = set(self._state.persistent.undone), self.version.number
        rows = self._log.store.entries(first, min(last or head, head))
        return [Entry.of(row, row.number in undone) for row in rows]

    def house_at(self, entry: int) -> HouseRules:
        then = self._state if entry >= self._last_change else self._log.state_after(entry)
        house: HouseRules = then.tournament.house
        return house

    @lazy
    def _last_change(self) -> int:
        """Loading a state is slow, and needless after the last change of house rules."""
        store = self._sealed.repository
        if not store.last_of(acts.Rules.kind, acts.Amend.kind):
            return 0
        return store.last_of(acts.Rules.kind, acts.Amend.kind, acts.Undo.kind, acts.Mend.kind)

    def turn_entry(self, turn: int) -> Entry:
        """The entry of a turn that stands; turn 0 is the draw."""
        if not 0 <= turn < self.turn:
            raise Refused(f"turn {turn} has not been played")
        number = self._state.span(turn).last
        return self.entries(number, number)[0]

    def turn_entries(self, turn: int) -> list[Entry]:
        """Those that played a turn. At a table it has many, and the open turn may have some."""
        if not turn:
            return [self.turn_entry(turn)]
        entries, plays = self.entries(*self._state.span(turn)), (acts.Turn.kind, acts.Answer.kind)
        return [one for one in entries if one.kind in plays and not one.undone]

    def ends_a_turn(self, entry: Entry) -> bool:
        spans = self._state.turns[entry.turn - 1 : entry.turn]
        return entry.kind == acts.Turn.kind or any(one.last == entry.number for one in spans)

    def _whole_act(self, first: int) -> list[Entry]:
        """An entry, and those after it that are part of it."""
        later = (self.entries(at, at)[0] for at in range(first + 1, self.version.number + 1))
        return [*self.entries(first, first), *takewhile(lambda x: x.act.part_of == first, later)]

    def changed_by(self, mend: Entry) -> list[str]:
        last = self._whole_act(mend.number)[-1]
        old, new = around_a_mend(self._log.state_after, mend.number, last.number)
        return what_changed(old, new, [self.ids[name] for name in self.hidden])

    def replay(self, fixture: int) -> replay.Replay:
        """A played or begun match, by its place in `tournament.fixtures()`."""
        if fixture not in self.replays:
            raise Refused("that match has not been played")
        hides = any(one in self.hidden for one in self.tournament.fixtures()[fixture].sides)
        return replay.replay(self._log, fixture, self._state.played_in[fixture], hides)

    @property
    def replays(self) -> list[int]:
        return sorted(self._state.played_in)

    def export(self) -> Json:
        """The public record. Once there is a champion it holds the secrets too."""
        entries = list(self._exported())
        return self._summary() | {"entries": entries, "seal": record_seal(self._summary(), entries)}

    def export_text(self) -> Iterator[str]:
        """The same as JSON, in pieces, so that a large record is never all in memory."""
        seal = record_seal(summary := self._summary(), self._exported())
        yield json.dumps(summary | {"seal": seal})[:-1] + ', "entries": ['
        for at, entry in enumerate(self._exported()):
            yield "," * bool(at) + "\n" + json.dumps(entry, separators=(",", ":"))
        yield "]}"

    def _summary(self) -> Json:
        summary = {"format": FORMAT, "name": self.name, **facts.summary(self._state)}
        if self.champion:
            return summary | {"seed": self.seed}
        seen = Visible(self._sealed, self.name, SPECTATOR)
        now = public.written(
            seen.tournament, self._positions(), seen.hidden, self.settings.allow_best
        )
        return summary | {public.NOW: now}

    def _exported(self) -> Iterator[Json]:
        undone = set(self._state.persistent.undone)
        for number in range(1, self.version.number + 1):
            (row,) = self._log.store.entries(number, number)
            secret = {"secret": json.loads(row.secret)} if self.champion else {}
            yield json.loads(row.public) | {"seal": row.seal, "undone": number in undone} | secret


def _without_orders(tournament: AnyTournament) -> AnyTournament:
    shown = tournament.by_name()
    shown.sheets = {name: sheet.public() for name, sheet in shown.sheets.items()}
    return shown
