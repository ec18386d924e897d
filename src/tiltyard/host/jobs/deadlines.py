"""Turns that run themselves: at a deadline, or as soon as all orders are in."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from tiltyard.errors import Refused
from tiltyard.host.clock.clock import Clock
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.host import Host
from tiltyard.store import web_tables
from tiltyard.store.database import Database
from tiltyard.store.web_tables import Rows


def timed(database: Database) -> list[int]:
    """The tournaments that have a clock."""
    return [row.tournament for row in Rows(database, web_tables.deadlines).all()]


class Deadlines:
    def __init__(self, host: Host) -> None:
        self.host = host

    def set(self, timetable: Timetable | None, early: bool) -> None:
        if timetable and timetable.due <= self.host.now():
            raise Refused("that deadline has passed; give one that is still to come")
        self._change(lambda clock: replace(clock, timetable=timetable, early=early))

    def set_early(self, early: bool) -> None:
        self._change(lambda clock: replace(clock, early=early))

    def pause(self) -> None:
        self._change(lambda clock: replace(clock, paused=True))

    def resume(self) -> None:
        self._change(lambda clock: replace(clock.unless_passed(self.host.now()), paused=False))

    def extend(self, periods: int = 1) -> None:
        def extended(clock: Clock) -> Clock:
            if not clock.timetable:
                raise Refused("there is no deadline to extend")
            return replace(clock, timetable=clock.timetable.extended(periods))

        self._change(extended)

    def keep(self) -> bool:
        """Resolve the turn if its time has come. Any number of processes may call this at once."""
        if not self._is_due():
            return False
        with suppress(Refused):  # another process may have ended the tournament by now
            self.host.try_out(lambda host: host.advance(force=True))  # so bots load without a lock
        with self.host.transaction():
            if due := self._is_due():
                self.host.advance(force=True)
            return due

    def _is_due(self) -> bool:
        view = self.host.view()
        if view.clock.paused or not view.turn or view.champion or view.rolled is not None:
            return False
        if view.is_night:
            return False
        if view.deadline and view.deadline <= self.host.now():
            return True
        return view.resolves_early and not view.waiting_on

    def _change(self, change: Callable[[Clock], Clock]) -> None:
        with self.host.transaction():
            change(Clock.load(self.host.repository)).store(self.host.repository)
