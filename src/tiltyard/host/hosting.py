"""The use cases of one hosted tournament. Each is one transaction."""

import json
import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from tiltyard.api.sheets import Validation
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused
from tiltyard.host import acts, entrants, mending, redo
from tiltyard.host.batch import read_batch
from tiltyard.host.dice import Typed, derive
from tiltyard.host.ledger import Ledger, Worked
from tiltyard.host.orders import Call
from tiltyard.host.record import Entry
from tiltyard.host.state import State
from tiltyard.host.view import SPECTATOR, View, Viewer
from tiltyard.store.shelf import Head, Listing, OrderRow, Shelf
from tiltyard.text import listing, plural

Stamp = str | int | None  # if given, the call is refused as Stale unless it is this turn's


@dataclass(frozen=True)
class Receipt:
    name: str
    turn: int
    order: str  # as it was understood
    replaced: bool


class Host:
    def __init__(self, shelf: Shelf, listing: Listing) -> None:
        self.id, self.name = listing.id, listing.name
        self.shelf = shelf
        self.ledger = Ledger(shelf)

    # Looking

    def view(self, viewer: Viewer = SPECTATOR) -> View:
        return View(self.ledger, self.name, viewer)

    def version(self) -> Head:
        """One cheap query. Its `version` moves with any change, its `number` with the story."""
        return self.shelf.head()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Hold the tournament still. Use cases and other statements inside commit together."""
        with self.shelf.locked() as (connection, _):
            yield connection

    @contextmanager
    def _locked(self, stamp: Stamp = None) -> Iterator[tuple[Head, Call]]:
        with self.shelf.locked() as (_, head):
            call = self.ledger.call(head)
            call.check_stamp(stamp)
            yield head, call

    @contextmanager
    def _state(self, stamp: Stamp = None) -> Iterator[State]:
        with self._locked(stamp) as (_, call):
            yield call.state

    # The field

    def enter(self, sheets: str | Validation, lenient: bool = False) -> Entry:
        """Admit sheets, before the draw."""
        with self._state() as state:
            return self.ledger.do(entrants.entering(state, sheets, lenient))

    def add_stock(self, which: int | Sequence[str]) -> Entry:
        """Fill the field with stock opponents, so many or by name. Bots play them."""
        with self._state() as state:
            sheets = entrants.stock_sheets(state, which)
            names = [sheet.name for sheet in sheets]
            return self.ledger.do(acts.Enter(sheets=[*map(state.sheet_json, sheets)], stock=names))

    def set_house_rules(self, house: HouseRules) -> Entry:
        """Before the draw. Sheets are read again, and any that are now over a limit stay in."""
        with self._state() as state:
            return self.ledger.do(entrants.under_new_rules(state, house))

    def configure(self, **changes: Any) -> Entry:
        """Change any of the `HostSettings`."""
        with self._state() as state:
            return self.ledger.do(acts.Configure(settings=state.settings.changed(**changes)))

    def draw(
        self,
        pairings: Sequence[str | None] | None = None,
        dice: str | Iterable[str] | None = None,
        ask: bool = False,
    ) -> Entry:
        """Close the entries and open turn 1. In `pairings` neighbours meet, and None is a bye."""
        with self._state() as state:
            places = entrants.places(state, pairings) if pairings else None
            return self.ledger.do(acts.Draw(pairings=places), Typed.of(dice, ask))

    def withdraw(self, name: str, reason: str = "") -> Entry:
        with self._state() as state:
            entry = self.ledger.do(acts.Withdraw(name=state.entrant(name), reason=reason))
            self._crown_the_last()
            return entry

    def substitute(
        self, name: str, sheet: str | Validation, reason: str = "", lenient: bool = False
    ) -> Entry:
        """Give an entrant's place to one sheet, or to the stock opponent of that name."""
        with self._state() as state:
            act = entrants.substituting(state, state.entrant(name), sheet, lenient, reason)
            return self.ledger.do(act)

    # Orders

    def order(self, name: str, text: str, stamp: Stamp = None, mistyped: bool = False) -> Receipt:
        """Enter or change an order. One that was `mistyped` keeps the dice of the one it mends."""
        with self._locked(stamp) as (head, call):
            name = call.state.entrant(name)
            return self._file(head, call, {name: call.read(name, text)}, mistyped=mistyped)[0]

    def orders(self, text: str, stamp: Stamp = None) -> tuple[list[Receipt], list[str]]:
        """Enter pasted `Name: order` lines. The good are kept; the rest come back as errors."""
        with self._locked(stamp) as (head, call):
            good, errors = read_batch(call, text)
            return self._file(head, call, good) if good else [], errors

    def check_open_to(self, name: str) -> None:
        """For orders that players enter themselves: an undo must not let one roll again."""
        if self.ledger.has_seen_the_turn(self.shelf.head(), name):
            raise Refused(
                "this turn was played and undone, so its orders stand; "
                "ask the GM to change yours, or to reopen them all"
            )

    def set_standing_orders(self, name: str, text: str) -> Receipt:
        """Replace all of a player's standing orders, from this turn on."""
        with self._locked() as (head, call):
            name = call.state.entrant(name)
            orders = call.read_standing(name, text)
            (receipt,) = self._file(head, call, {name: json.dumps(orders)}, standing=True)
            return replace(receipt, order="; ".join(map(": ".join, orders.items())) or "none")

    def unseal(self, reason: str = "") -> Entry:
        """Let the GM see this turn's orders and the standing orders. The record shows it."""
        with self._state():
            return self.ledger.do(acts.Unseal(reason=reason))

    def note(self, text: str) -> Entry:
        """Put a line into the public record."""
        with self._state():
            return self.ledger.do(acts.Note(text=text))

    def _file(
        self,
        head: Head,
        call: Call,
        texts: dict[str, str],
        standing: bool = False,
        mistyped: bool = False,
    ) -> list[Receipt]:
        state, rows, receipts = call.state, [], []
        turn, now = max(state.turn, 1), int(time.time())
        for name, text in texts.items():
            earlier = [
                row
                for row in self.shelf.orders_of(state.seats[name], head, turn)
                if (row.standing, row.deal) == (standing, state.deal)
            ]
            same = [row.salt for row in earlier if mistyped or row.text == text]
            if same or mistyped:
                salt = same[-1] if same else ""
            elif state.guessable:  # so that a test can be run again
                salt = derive(self.ledger.seed, "salt", state.stamp, name, standing).hex()[:16]
            else:
                salt = secrets.token_hex(8)
            seat = state.seats[name]
            rows.append(OrderRow(seat, standing, text, salt, turn, state.deal, state.head, now))
            receipts.append(Receipt(name, turn, text, bool(earlier)))
        self.shelf.add_orders(head, rows)
        return receipts

    # Turns

    def advance(
        self,
        force: bool = False,
        stamp: Stamp = None,
        dice: str | Iterable[str] | None = None,
        ask: bool = False,
    ) -> Entry:
        """Resolve the turn. With `force`, those who gave no order get their default.

        `dice` are the turn's first rolls, by hand; "-" leaves one to the host. With `ask`, a roll
        that has no entry raises `DiceWanted`, and nothing changes.
        """
        return self._advance(force, stamp, Typed.of(dice, ask))

    def rehearse(self) -> None:
        """Play the turn and keep nothing, so that bots are quick when it is played under a lock."""
        head = self.shelf.head()
        self.ledger.call(head).check_in_play()
        self.ledger.work_out(head, self.ledger.next_turn(head))

    def _advance(self, force: bool, stamp: Stamp, typed: Typed, **ruling: Any) -> Entry:
        def play(head: Head) -> Worked:
            call = self.ledger.call(head)
            call.check_stamp(stamp)
            call.check_in_play()
            act = self.ledger.next_turn(head)
            if act.absent and not force:
                void = [name for name in act.absent if name in act.void]
                raise Refused(
                    f"waiting on {listing(act.absent)}; enter their orders, or use --force",
                    *(f"{name}'s order can't be obeyed as things now stand" for name in void),
                )
            return self.ledger.work_out(head, act.model_copy(update=ruling), typed)

        worked = play(self.shelf.head())  # bots may think for seconds, so others don't wait on it
        with self.shelf.locked() as (_, head):
            return self.ledger.write(worked if head == worked.head else play(head))

    def _crown_the_last(self) -> None:
        state = self.ledger.call(self.shelf.head()).state
        field = state.tournament
        if state.turn and not field.champion and len(field.remaining()) == 1:
            self.advance(force=True)

    def undo(
        self, turns: int = 1, reopen: bool = False, reason: str = "", stamp: Stamp = None
    ) -> Entry:
        """Take back turns, and all that was done since. Their orders stay, unless reopened."""
        with self._state(stamp) as state:
            if not state.turns:
                raise Refused("no turn has been played; --last takes back a correction or the draw")
            if not 1 <= turns <= len(state.turns):
                played = plural(len(state.turns), "turn")
                raise Refused(f"can't undo {turns:,} of {played}; give a number from 1 up to that")
            act = acts.Undo(back_to=state.turns[-turns], reopen=reopen, reason=reason)
            return self.ledger.do(act)

    def undo_last(self, reason: str = "", stamp: Stamp = None) -> Entry:
        """Take back the last thing done: a correction, a withdrawal, the draw or a turn."""
        with self._state(stamp) as state:
            if not state.trail:
                raise Refused("there is nothing to undo")
            return self.ledger.do(acts.Undo(back_to=state.trail[-1], reason=reason))

    # Corrections. Each needs its reason, which the record shows.

    def correct(self, name: str, changes: Iterable[str], reason: str) -> Entry:
        """Change a sheet as it stands, by such as "Eye=3", "ducats+=50" or "Lances=2x Teak"."""
        with self._state() as state:
            return self.ledger.do(mending.correction(state, state.entrant(name), changes, reason))

    def heal(self, name: str, reason: str, amount: int | None = None) -> Entry:
        """Heal so many wounds, or all of them and any poison."""
        with self._state() as state:
            name = state.entrant(name)
            return self.correct(name, mending.cure(state, name, amount), reason)

    def modify(
        self, name: str, roll: str, amount: int, reason: str, whole_match: bool = False
    ) -> Entry:
        """Add to an entrant's next roll of one kind, or to all such in their next match."""
        with self._state() as state:
            name = state.entrant(name)
            return self.ledger.do(mending.modifier(state, name, roll, amount, whole_match, reason))

    def correct_order(self, name: str, text: str, reason: str, turn: int | None = None) -> Entry:
        """Play a turn again with a mistyped order mended, and the same dice."""
        with self._state() as state, self._mending(state, turn, reason):
            self.order(name, text, mistyped=True)
            return self._advance(True, None, Typed())

    def correct_roll(self, number: int, faces: str, reason: str, turn: int | None = None) -> Entry:
        """Play a turn again with one roll entered by hand."""
        if number < 1 or faces.strip() == "":
            raise Refused("give the roll's number, from 1, and what the dice show")
        with self._state() as state, self._mending(state, turn, reason):
            return self._advance(True, None, Typed({number: faces}))

    def correct_result(self, winner: str, loser: str, reason: str) -> Entry:
        """Award a match of this turn, or play a turn again with its result overruled."""
        with self._state() as state:
            winner, loser = state.entrant(winner), state.entrant(loser)
            if any({*pair} == {winner, loser} for pair in state.tournament.pairs):
                entry = self.ledger.do(
                    acts.Award(winner=winner, loser=loser, reason=acts.needed(reason))
                )
                self._crown_the_last()
                return entry
            turn = mending.turn_of_defeat(state, winner, loser)
            before = self.ledger.last_attempt(turn)
            assert before
            others = [pair for pair in before.overruled if pair != (loser, winner)]
            with self._mending(state, turn, reason):
                return self._advance(True, None, Typed(), overruled=[*others, (winner, loser)])

    @contextmanager
    def _mending(self, state: State, turn: int | None, reason: str) -> Iterator[None]:
        """Go back to a turn for the caller to play, and then do again what came after it."""
        turn = state.turn - 1 if turn is None else turn
        if not 1 <= turn < state.turn:
            raise Refused(f"turn {turn} has not been played")
        _, *later = self.undo(state.turn - turn, reason=acts.needed(reason)).facts["undone"]
        yield
        redo.catch_up(self.ledger, later)
        self._crown_the_last()
