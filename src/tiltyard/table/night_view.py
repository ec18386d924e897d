"""A game night as everyone at the table may see it."""

from functools import cached_property
from typing import NamedTuple

from tiltyard.dice import Event
from tiltyard.engine import Block
from tiltyard.engine.events import MatchBegan
from tiltyard.engine.match import scores
from tiltyard.engine.storing import load_order
from tiltyard.host import View, Viewer
from tiltyard.host.orders.in_force import Filled, InForce
from tiltyard.host.orders.open_turn import Wish
from tiltyard.record import acts, table_turn
from tiltyard.render import narrate
from tiltyard.table import asking, night
from tiltyard.table.entries import Choice, Modifier, OrderWanted, Wanted

MOST_TOLD = 300  # entries; a longer match is told from there


class Asked(NamedTuple):
    wanted: Wanted  # without its default, which is secret
    key: str
    stamp: str
    players: tuple[str, ...]  # who may answer, besides the GM


class NightView(View):
    """Its viewer is a spectator on a shared screen, or else a player on their own phone."""

    @classmethod
    def of(cls, view: View, viewer: Viewer | None = None) -> "NightView":
        return cls(view._sealed, view.name, viewer or view.viewer)

    @property
    def seen(self) -> str:
        return night.last_seen(self._state)

    @cached_property
    def asked(self) -> list[Asked]:
        state = self._state
        return [
            Asked(
                one._replace(default="") if isinstance(one, Choice | OrderWanted) else one,
                night.key_of(state, one),
                night.stamp_of(state, one),
                night.answered_by(state, one),
            )
            for one in (asking.wanted(state) if state.is_night else ())
        ]

    @property
    def answered(self) -> list[str]:
        """Who have given the secret answer that others still owe."""
        game, match = self._state.game, asking.match_in_play(self._state)
        if not match:
            return self._names(one for one in game.orders if one not in game.bots)
        sides = [] if match.rolling else table_turn.choosing(game, match)
        return [match.contest.names[side] for side in sides if side in match.chosen]

    @property
    def match(self) -> tuple[tuple[str, str], tuple[str, str]] | None:
        """The sides that are playing, and their scores."""
        match = asking.match_in_play(self._state)
        return (match.contest.names, scores(match.contest, match.position)) if match else None

    @property
    def by_hand(self) -> list[str]:
        table, names = self._state.table, self.names_by_id
        return [names[one] for one in table.by_hand if one in names] if table else []

    @property
    def players(self) -> list[str]:
        return [name for name in self.ids if name not in self.stock]

    @property
    def modifiers(self) -> list[Modifier]:
        """Those that wait for the sides that are playing."""
        sides = self.match[0] if self.match else ()
        return [one for one in asking.modifiers(self._state) if one.who in sides]

    def may_undo(self, by: night.Players) -> bool:
        return night.may_undo(self._state, self._log, by)

    def latest(self) -> list[Block]:
        """The story from the start of the latest match, or else of the last turn."""
        events: list[Event] = []
        for number in reversed(self._state.trail[-MOST_TOLD:]):
            entry = self._log.entry(number)
            by_post = isinstance(entry.act, acts.WithDice)
            if not (by_post and (events or self.match)):  # it may tell of any number of matches
                events[:0] = entry.events
            if by_post or any(isinstance(one, MatchBegan) for one in entry.events):
                break
        return narrate(events, self.rules.wording_for(self.house))

    def form_of(self, name: str) -> Filled:
        """An order's form, without the choices that a match asks for when they come."""
        menu, picked = self._orders_of(name).order_form(None)
        return Filled([item for item in menu if not item.plans], picked)

    def _orders_of(self, name: str) -> InForce:
        """A form goes by the standing orders only on their owner's phone."""
        standing = self.standing_orders[name] if name == self.player else {}
        return InForce(self._turn, self.ids[name], standing)

    def tried(self, name: str, wish: Wish) -> tuple[dict[str, int], tuple[str, ...]]:
        """What an order would leave on the sheet, and its warnings."""
        entrant = self.ids[name]
        given = self._turn.read(entrant, wish)
        tournament = self._orders_of(name).tournament
        order = load_order(tournament, given) if isinstance(given, dict) else None
        figures = tournament.figures_after(entrant, order) if order else {}
        return figures, self._turn.warnings(entrant, given)
