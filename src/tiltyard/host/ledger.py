"""Reading a tournament's state and adding to its record."""

import json
from functools import cached_property
from typing import Any, NamedTuple

from tiltyard.host import acts, effects
from tiltyard.host.dice import Typed
from tiltyard.host.orders import Call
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
        book = call.book(self.shelf.orders(head, call.state.turn))
        return from_orders(call, book, self.last_attempt(call.state.turn))

    def has_seen_the_turn(self, head: Head, name: str) -> bool:
        """Whether an undone post has shown a player this very match, and their order stands."""
        call = self.call(head)
        row = self.shelf.last_entry(acts.Turn.kind, call.state.turn)
        if not row or name in self.next_turn(head).void:
            return False
        then = Call(self.state_after(row.number - 1))
        ours, theirs = (
            [pair for pair in one.tournament.pairs if name in pair] for one in (call, then)
        )
        same = (call.state.deal, call.called.get(name)) == (then.state.deal, then.called.get(name))
        return same and name in then.called and ours == theirs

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
