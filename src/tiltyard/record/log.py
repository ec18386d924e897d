"""Reading a record, and adding to it."""

import json
import time
from collections.abc import Sequence
from typing import Protocol

from tiltyard.errors import Refused
from tiltyard.record import acts, effects
from tiltyard.record.dice import GivenDice
from tiltyard.record.effects import Outcome
from tiltyard.record.entry import Entry, act_of, seal_of, written
from tiltyard.record.state import State
from tiltyard.store.rows import EntryRow, Head


class Store(Protocol):
    def head(self) -> Head: ...

    def seed(self) -> str: ...

    def seal(self, number: int) -> str: ...

    def state(self, number: int) -> bytes: ...

    def entries(self, first: int, last: int) -> list[EntryRow]: ...

    def add_entries(self, head: Head, added: Sequence[tuple[EntryRow, bytes]]) -> Head: ...


class Log:
    def __init__(self, store: Store) -> None:
        self.store = store

    def state_after(self, number: int) -> State:
        """A copy of one's own."""
        return State.load(self.store.state(number))

    def entry(self, number: int) -> Entry:
        return Entry.of(self.store.entries(number, number)[0])

    def whole_act(self, number: int, before: State | None = None) -> acts.Act:
        """With its secrets. `before` is the state before it, if that is at hand."""
        (row,) = self.store.entries(number, number)
        before = before or self.state_after(number - 1)
        return act_of(json.loads(row.public), json.loads(row.secret), before)

    def found(self, act: acts.Found) -> None:
        outcome = effects.founded(act)
        changes = Changeset(self, self.store.head(), outcome.state)
        changes.done.append((act, outcome, outcome.state.dump()))
        changes.write()


class Changeset:
    """Acts that are worked out and not written yet. Until `write` it only reads the record."""

    def __init__(self, log: Log, head: Head, state: State | None = None) -> None:
        """`state` is that at the head, if the caller has one to be used up."""
        self.log, self.head = log, head
        self.state = state or log.state_after(head.number)
        self.done: list[tuple[acts.Act, Outcome, bytes]] = []

    def do(self, act: acts.Act, dice: GivenDice | None = None) -> Outcome:
        """Later acts are part of the first, so that one undo takes them all. A refusal is safe."""
        if self.done:
            act.part_of = self.head.number + 1
        try:
            outcome = effects.apply(self.state, act, self.log.store.seed(), self.state_after, dice)
        except Refused:
            self.state = self.state_after(self.head.number + len(self.done))
            raise
        self.state = outcome.state
        self.done.append((act, outcome, self.state.dump()))
        return outcome

    def state_after(self, number: int) -> State:
        if number <= self.head.number:
            return self.log.state_after(number)
        return State.load(self.done[number - self.head.number - 1][2])

    def rows(self) -> list[EntryRow]:
        rows, seal, now = [], self.log.store.seal(self.head.number), int(time.time())
        for act, outcome, _ in self.done:
            public, secret = written(act, outcome)
            seal = seal_of(public, seal)
            texts = (json.dumps(one, separators=(",", ":")) for one in (public, secret))
            rows.append(EntryRow(outcome.number, act.kind, outcome.turn, now, seal, *texts))
        return rows

    def write(self) -> list[Entry]:
        """The caller holds whatever lock the store needs. `head` is then the new one."""
        rows, states = self.rows(), (state for _, _, state in self.done)
        self.head = self.log.store.add_entries(self.head, list(zip(rows, states, strict=True)))
        self.done = []
        return list(map(Entry.of, rows))
