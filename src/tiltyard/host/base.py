"""What every use case rests on: looking, previews, and writing acts in one transaction."""

import copy
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Self

from sqlalchemy import Connection

from tiltyard.host.clock.clock import Clock
from tiltyard.host.orders.open_turn import OpenTurn, Stale
from tiltyard.host.orders.sealed import SealedOrders
from tiltyard.host.views.preview import Preview, preview_of
from tiltyard.host.views.view import View
from tiltyard.host.views.visible import SPECTATOR, Viewer
from tiltyard.record import acts
from tiltyard.record.entry import Entry
from tiltyard.record.log import Changeset, Log
from tiltyard.record.state import State
from tiltyard.store.repository import Repository
from tiltyard.store.rows import Head, Listing

Stamp = str | int | None  # if given, the call is refused as Stale unless it is this turn's


class HostBase:
    def __init__(self, repository: Repository, listing: Listing, now: Callable[[], datetime]):
        self.id, self.name, self.now = listing.id, listing.name, now
        self.repository, self.log = repository, Log(repository)
        self._latest: tuple[str, OpenTurn] | None = None
        self._loading = threading.Lock()
        self._previews: list[Changeset] | None = None  # if it is only trying acts out

    # Looking

    def view(self, viewer: Viewer = SPECTATOR) -> View:
        return View(self._sealed(self.version()), self.name, viewer)

    def state(self) -> State:
        """With all its secrets. It is shared, and must not be changed."""
        return self._sealed(self.version()).state

    def version(self) -> Head:
        """One cheap query. Its `version` moves with any change, its `number` with the story."""
        return self.repository.head()

    def check(self) -> None:
        """Refuse if any entry is damaged."""
        self.repository.check()

    def preview(self, act: Callable[[Self], object]) -> Preview:
        """What an act would do, as in `preview(lambda host: host.undo())`. Nothing is written."""
        return preview_of(self.try_out(act))

    def try_out(self, act: Callable[[Self], object]) -> Changeset:
        """An act worked out, and not written."""
        trial = copy.copy(self)
        trial._previews = []
        act(trial)
        return trial._previews[0]

    @contextmanager
    def transaction(self, head: int | None = None) -> Iterator[Connection]:
        """Hold the tournament still. Use cases and other statements inside commit together.

        With the `head` of a preview, it is refused if anything has been done since.
        """
        with self.repository.locked() as (connection, now):
            if head not in (None, now.number):
                raise Stale("something else has been done since; look again")
            yield connection

    def _sealed(self, head: Head) -> SealedOrders:
        """The state at a head is loaded once and shared, and must not be changed."""
        latest = self._latest
        if not latest or latest[0] != head.mark:
            stored = self.repository.state(head.number)
            with self._loading:  # the first of a crowd loads it for all
                latest = self._latest
                if not latest or latest[0] != head.mark:
                    latest = self._latest = (head.mark, OpenTurn(State.load(stored)))
        return SealedOrders(self.repository, head, latest[1])

    # Acts

    def do(self, act: acts.Act) -> Entry:
        """An act that is made already."""
        return self._do(lambda state: act)

    def _do(self, act: Callable[[State], acts.Act], stamp: Stamp = None) -> Entry:
        return self.change(lambda changes: changes.do(act(changes.state)), stamp)[0]

    def change(self, work: Callable[[Changeset], object], stamp: Stamp = None) -> list[Entry]:
        """Bots may think for seconds, so it is worked out before the lock is taken."""

        def worked_out(head: Head) -> Changeset:
            changes = Changeset(self.log, head)
            OpenTurn(changes.state).check_stamp(stamp)
            work(changes)
            return changes

        changes = worked_out(self.version())
        if self._previews is not None:
            self._previews.append(changes)
            return list(map(Entry.of, changes.rows()))
        with self.repository.locked() as (_, head):
            changes = changes if head == changes.head else worked_out(head)
            entries = changes.write()
            self._move_the_clock(entries[0])
        self._latest = (changes.head.mark, OpenTurn(changes.state))
        return entries

    def _move_the_clock(self, entry: Entry) -> None:
        if entry.kind not in ("turn", "draw", "undo", "mend", "rise"):
            return
        clock, now = Clock.load(self.repository), self.now()
        calls_for_orders = entry.kind in ("turn", "rise")
        moved = clock.for_a_new_turn(now) if calls_for_orders else clock.unless_passed(now)
        if moved != clock:
            moved.store(self.repository)
