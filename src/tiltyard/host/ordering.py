"""The use cases that take orders."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from tiltyard.engine import Id
from tiltyard.errors import Refused
from tiltyard.host.base import HostBase, Stamp
from tiltyard.host.orders.batch import read_batch
from tiltyard.host.orders.open_turn import Wish
from tiltyard.host.orders.reading import read_standing
from tiltyard.host.orders.sealed import SealedOrders
from tiltyard.host.views.visible import GM, Viewer
from tiltyard.record.acts import Given


@dataclass(frozen=True)
class Receipt:
    name: str
    turn: int
    order: str  # as it was understood
    replaced: bool


class OrderCases(HostBase):
    def order(
        self, name: str, text: Wish, stamp: Stamp = None, mistyped: bool = False, by: Viewer = GM
    ) -> Receipt:
        """Enter or change an order: words, or the parts of options from its menu.

        One that the GM had `mistyped` keeps the dice of the one that it mends.
        """
        with self._taking_orders(stamp) as sealed:
            entrant = _ordering_for(sealed, name, by)
            given = {entrant: sealed.turn.read(entrant, text)}
            return _file(sealed, given, mistyped and by.gm)[0]

    def orders(self, text: str, stamp: Stamp = None) -> tuple[list[Receipt], list[str]]:
        """Enter pasted `Name: order` lines. The good are kept; the rest come back as errors."""
        with self._taking_orders(stamp) as sealed:
            good, errors = read_batch(sealed.turn, text)
            return _file(sealed, good) if good else [], errors

    def set_standing_orders(
        self, name: str, text: str | Mapping[str, str], by: Viewer = GM
    ) -> Receipt:
        """Replace all of a player's standing orders, from this turn on: in words, or by field."""
        with self._taking_orders() as sealed:
            entrant, turn = _ordering_for(sealed, name, by), sealed.turn
            asked = read_standing(turn.tournament.form, text) if isinstance(text, str) else text
            orders = turn.checked_standing(entrant, asked)
            (replaced,) = sealed.file({entrant: orders}, standing=True, mistyped=False)
            words = "; ".join(map(": ".join, orders.items())) or "none"
            return Receipt(sealed.state.name(entrant), max(sealed.state.turn, 1), words, replaced)

    def check_open_to(self, name: str) -> None:
        """Refuse if this player may not change their own orders now."""
        _ordering_for(self._sealed(self.version()), name, Viewer(name))

    @contextmanager
    def _taking_orders(self, stamp: Stamp = None) -> Iterator[SealedOrders]:
        assert self._previews is None, "only acts have previews"
        with self.repository.locked() as (_, head):
            sealed = self._sealed(head)
            sealed.turn.check_stamp(stamp)
            sealed.turn.check_takes_orders()
            yield sealed


def _ordering_for(sealed: SealedOrders, name: str, by: Viewer) -> Id:
    """A player orders only for themselves, and an undo must not let them roll again."""
    entrant = sealed.state.find(name)
    if not by.gm and by.player != sealed.state.name(entrant):
        raise Refused(f"only {sealed.state.name(entrant)} and the GM may give that order")
    if not by.gm and sealed.has_seen_the_turn(entrant):
        raise Refused(
            "this turn was played and undone, so its orders stand; "
            "ask the GM to change yours, or to reopen them all"
        )
    return entrant


def _file(sealed: SealedOrders, given: Mapping[Id, Given], mistyped: bool = False) -> list[Receipt]:
    replaced = sealed.file(given, standing=False, mistyped=mistyped)
    return [
        Receipt(sealed.state.name(entrant), sealed.state.turn, sealed.turn.in_words(order), again)
        for (entrant, order), again in zip(given.items(), replaced, strict=True)
    ]
