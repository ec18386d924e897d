"""Reading a tournament's state and adding to its record."""

import json
from functools import cached_property

from tiltyard.host import acts, effects
from tiltyard.host.dice import Typed
from tiltyard.host.orders import Call
from tiltyard.host.record import Entry, act_of, seal_of, written
from tiltyard.host.state import State
from tiltyard.store.shelf import Head, Shelf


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
        act = row and act_of(json.loads(row.public), json.loads(row.secret))
        return act if isinstance(act, acts.Turn) else None

    def do(self, act: acts.Act, typed: Typed | None = None) -> Entry:
        """Do an act and write it down. The caller holds the lock."""
        head = self.shelf.head()
        if isinstance(act, acts.Found):
            outcome = effects.founded(act)
        else:
            state = self.state_after(head.number)
            outcome = effects.apply(state, act, self.seed, self.state_after, typed or Typed())
        public, secret = written(act, outcome)
        seal = seal_of(public, self.shelf.seal(head.number))
        row = {"kind": act.kind, "turn": outcome.turn, "seal": seal}
        row |= {"public": json.dumps(public), "secret": json.dumps(secret)}
        self.shelf.add_entry(head, row, outcome.state.dump())
        return Entry.of(self.shelf.entries(head.number + 1, head.number + 1)[0])
