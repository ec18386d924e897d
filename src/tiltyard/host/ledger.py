"""Reading a tournament's state and adding to its record."""

import json
from functools import cached_property
from typing import Any, NamedTuple

from tiltyard.host import acts, effects
from tiltyard.host.dice import Typed
from tiltyard.host.orders import Book, Call
from tiltyard.host.record import Entry, act_of, seal_of, written
from tiltyard.host.state import State
from tiltyard.host.turn import from_orders
from tiltyard.store.shelf import Head, Shelf


class Worked(NamedTuple):
    """An act that is worked out, and not yet written down."""

    head: Head
    row: dict[str, Any]
    state: bytes


class Ledger:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._latest: tuple[str, Call] | None = None

    @cached_property
    def seed(self) -> str:
        return self.shelf.seed()

    def state_after(self, number: int) -> State:
        """A copy of one's own."""
        return State.load(self.shelf.state(number))

    def call(self, head: Head) -> Call:
        """The state at a head, loaded once and shared: it must not be changed."""
        latest = self._latest
        if not latest or latest[0] != head.mark:
            latest = self._latest = (head.mark, Call(self.state_after(head.number)))
        return latest[1]

    def last_attempt(self, turn: int) -> acts.Turn | None:
        """This turn as it was last played, secrets and all."""
        row = self.shelf.last_entry(acts.Turn.kind, turn)
        act = row and self.whole_act(row.number)
        return act if isinstance(act, acts.Turn) else None

    def whole_act(self, number: int) -> acts.Act:
        (row,) = self.shelf.entries(number, number)
        return act_of(json.loads(row.public), json.loads(row.secret))

    def next_turn(self, head: Head) -> acts.Turn:
        """The turn that the orders on file would give."""
        call = self.call(head)
        return from_orders(call, self.book(head), self.last_attempt(call.state.turn))

    def book(self, head: Head) -> Book:
        """An order that an undone post gave away does not stand against a new opponent."""
        call = self.call(head)
        book = call.book(self.shelf.orders(head, max(call.state.turn, 1)))
        if then := self._as_last_played(call):
            for name, row in list(book.orders.items()):
                if row.head <= then.state.head and call.match_of(name) != then.match_of(name):
                    del book.orders[name]
                    book.problems[name] = "it was meant for another opponent"
        return book

    def has_seen_the_turn(self, head: Head, name: str) -> bool:
        """Whether an undone post has shown a player this very match, and their order stands."""
        call = self.call(head)
        then = self._as_last_played(call)
        if not then or name not in then.called or name in self.book(head).problems:
            return False
        same_question = call.called.get(name) == then.called[name]
        return same_question and call.match_of(name) == then.match_of(name)

    def _as_last_played(self, call: Call) -> Call | None:
        """This turn's call before it was played and undone, unless its orders were reopened."""
        state = call.state
        row = state.lasting.last_undo and self.shelf.last_entry(acts.Turn.kind, state.turn)
        if not row or row.number > state.head:
            return None
        then = Call(self.state_after(row.number - 1))
        return then if then.state.deal == state.deal else None

    def do(self, act: acts.Act, typed: Typed | None = None) -> Entry:
        """Do an act and write it down. The caller holds the lock."""
        return self.write(self.work_out(self.shelf.head(), act, typed))

    def work_out(self, head: Head, act: acts.Act, typed: Typed | None = None) -> Worked:
        """This needs no lock, since rows up to a head never change."""
        if isinstance(act, acts.Found):
            outcome = effects.founded(act)
        else:
            state = self.state_after(head.number)
            outcome = effects.apply(state, act, self.seed, self.state_after, typed or Typed())
        public, secret = written(act, outcome)
        seal = seal_of(public, self.shelf.seal(head.number))
        row = {"kind": act.kind, "turn": outcome.turn, "seal": seal}
        row |= {"public": json.dumps(public), "secret": json.dumps(secret)}
        return Worked(head, row, outcome.state.dump())

    def write(self, worked: Worked) -> Entry:
        head = worked.head
        self.shelf.add_entry(*worked)
        return Entry.of(self.shelf.entries(head.number + 1, head.number + 1)[0])
