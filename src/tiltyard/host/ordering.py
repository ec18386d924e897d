"""The use cases that take orders."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self, TypeVar

from tiltyard.engine import Id, Order
from tiltyard.engine.storing import Json, load_order
from tiltyard.errors import Refused
from tiltyard.host.base import HostBase, Stamp
from tiltyard.host.orders.batch import read_batch
from tiltyard.host.orders.open_turn import Reading, Wish
from tiltyard.host.orders.reading import read_standing
from tiltyard.host.orders.sealed import SealedOrders
from tiltyard.host.views.visible import GM, Viewer
from tiltyard.sheets import Sheet
from tiltyard.store.order_batch import OrderBatch
from tiltyard.store.rows import Head

T = TypeVar("T")


@dataclass(frozen=True)
class Receipt:
    name: str
    turn: int
    order: str  # as it was understood
    replaced: bool
    slips: tuple[str, ...] = ()  # misspelt words, and what each was read as
    ahead: bool = False  # it waits for the player's next turn of its kind
    warnings: tuple[str, ...] = ()  # what is legal in it, but seldom meant


@dataclass(frozen=True)
class DryRun:
    receipt: Receipt
    meaning: Json  # in the game's own terms
    figures: dict[str, int]  # what a turn between matches would leave on the sheet


class Unwise(Refused):
    """The order is legal, but has warnings that its giver has not seen yet."""


class OrderCases(HostBase):
    def order(
        self,
        name: str,
        text: Wish,
        stamp: Stamp = None,
        mistyped: bool = False,
        by: Viewer = GM,
        ahead: bool = False,
        despite_warnings: bool = True,
    ) -> Receipt:
        """Enter or change an order: words, or the parts of options from its menu.

        One that the GM had `mistyped` keeps the dice of the one that it mends. One that is given
        `ahead`, or by a player who owes none now, waits for their next turn that can take it.
        """
        with self._taking_orders(stamp) as sealed:
            entrant = _ordering_for(sealed, name, by)
            read = sealed.turn.reading(entrant, text, ahead)
            if not despite_warnings and (warnings := sealed.turn.warnings(entrant, read.given)):
                raise Unwise(*warnings)
            return _file(sealed, {entrant: read}, mistyped and by.gm)[0]

    def take_back(self, name: str, order: str | None = None, by: Viewer = GM) -> list[str]:
        """Withdraw the orders that wait for a later turn, or the one with these words."""
        with self._taking_orders() as sealed:
            entrant = _ordering_for(sealed, name, by)
            waiting = {sealed.turn.in_words(json.loads(x.given)): x for x in sealed.ahead(entrant)}
            waiting = {words: row for words, row in waiting.items() if order in (None, words)}
            if not waiting:
                which = "such order" if order else "order"
                raise Refused(f"{sealed.state.name(entrant)} has no {which} for a later turn")
            sealed.take_back(list(waiting.values()))
            return list(waiting)

    def dry_run(
        self, name: str, text: Wish, stamp: Stamp = None, by: Viewer = GM, ahead: bool = False
    ) -> DryRun:
        """What an order would mean, or why it would be refused. Nothing is entered."""
        sealed = self._sealed(self.version())
        turn = sealed.turn
        turn.check_stamp(stamp)
        turn.check_takes_orders()
        entrant = _ordering_for(sealed, name, by)
        read = turn.reading(entrant, text, ahead)
        meaning: Json = {"answer": read.given} if read.given else {"as_usual": True}
        figures = {}
        if isinstance(read.given, dict):
            order = load_order(turn.tournament, read.given)
            meaning = order.meaning(turn.tournament.sheets[entrant])
            if by.player and not read.ahead:  # they go by standing orders, which are secret
                figures = turn.tournament.figures_after(entrant, order)
        return DryRun(_receipt(sealed, entrant, read, replaced=False), meaning, figures)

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
            asked = (
                read_standing(turn.tournament, text) if isinstance(text, str) else Order({**text})
            )
            orders = turn.checked_standing(entrant, asked.plan)
            (replaced,) = sealed.file({entrant: orders}, standing=True, mistyped=False)
            words = turn.standing_in_words(orders) or "none"
            return Receipt(
                sealed.state.name(entrant), max(sealed.state.turn, 1), words, replaced, asked.slips
            )

    def check_standing_orders(self, sheet: Sheet) -> None:
        """Refuse if a sheet's own don't fit it, or this tournament's settings."""
        turn = self._sealed(self.version()).turn
        turn.tournament.form.check_orders(sheet)
        turn.check_best(sheet.orders)

    def check_open_to(self, name: str) -> None:
        """Refuse if this player may not change their own orders now."""
        _ordering_for(self._sealed(self.version()), name, Viewer(name))

    def order_together(self, work: Callable[[Self], T], keep: Callable[[T], object]) -> T:
        """Many orders in one commit, which `keep` joins. They are checked before the lock is taken.

        `work` may run twice. It must write nothing but orders, through the host that it is given.
        """

        def worked_out(head: Head) -> tuple[OrderBatch, T]:
            self._sealed(head)  # so that the copy shares the state
            host = copy.copy(self)
            host.repository = batch = OrderBatch(self.repository, head)
            return batch, work(host)

        batch, done = worked_out(self.version())
        if batch.added:
            with self.repository.locked() as (_, head):
                if not batch.still_holds(head):
                    batch, done = worked_out(head)
                batch.write(head)
                keep(done)
        return done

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
    entrant = sealed.turn.ids.get(name) or sealed.state.find(name)
    if not by.gm and by.player != sealed.state.name(entrant):
        raise Refused(f"only {sealed.state.name(entrant)} and the GM may give that order")
    if not by.gm and sealed.has_seen_the_turn(entrant):
        raise Refused(
            "this turn was played and undone, so its orders stand; "
            "ask the GM to change yours, or to reopen them all"
        )
    return entrant


def _file(
    sealed: SealedOrders, read: Mapping[Id, Reading], mistyped: bool = False
) -> list[Receipt]:
    replaced: dict[Id, bool] = {}
    for ahead in (False, True):
        if given := {entrant: one.given for entrant, one in read.items() if one.ahead == ahead}:
            replaced |= zip(given, sealed.file(given, False, mistyped, ahead), strict=True)
            sealed.head = sealed.head._replace(version=sealed.head.version + len(given))
    return [_receipt(sealed, entrant, one, replaced[entrant]) for entrant, one in read.items()]


def _receipt(sealed: SealedOrders, entrant: Id, read: Reading, replaced: bool) -> Receipt:
    name, words = sealed.state.name(entrant), sealed.turn.in_words(read.given)
    warnings = sealed.turn.warnings(entrant, read.given)
    replaced |= read.is_later
    return Receipt(name, sealed.state.turn, words, replaced, read.slips, read.ahead, warnings)
