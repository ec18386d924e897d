"""Turns that run themselves: at a deadline, or as soon as all orders are in."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from tiltyard.errors import Refused
from tiltyard.host.hosting import Host
from tiltyard.host.timetable import Timetable
from tiltyard.host.view import View
from tiltyard.store import Database, web_tables
from tiltyard.store.web_tables import Rows


@dataclass(frozen=True)
class Clock:
    timetable: Timetable | None = None
    early: bool = False  # resolve as soon as all orders are in
    paused: bool = False
    turn: int = 0
    stamp: str = ""
    undone: bool = False  # this turn came back by an undo, so its orders may be in already

    def following(self, view: View, now: datetime) -> "Clock":
        """The clock for the turn that is open, whoever opened it."""
        if self.stamp == view.stamp:
            return self
        timetable = self.timetable and self.timetable.after(now)
        undone = bool(self.stamp) and view.turn <= self.turn
        return replace(self, timetable=timetable, turn=view.turn, stamp=view.stamp, undone=undone)

    def strikes(self, view: View, now: datetime) -> bool:
        if self.paused or not view.turn or view.champion:
            return False
        if self.timetable and self.timetable.due <= now:
            return True
        return self.early and not self.undone and not view.waiting_on


def timed(database: Database) -> list[int]:
    """The tournaments that have a clock."""
    return [row.tournament for row in Rows(database, web_tables.deadlines).all()]


class Deadlines:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.rows = Rows(host.shelf.database, web_tables.deadlines)

    def clock(self, view: View, now: datetime) -> Clock:
        return self._stored().following(view, now)

    def set(self, timetable: Timetable | None, early: bool, now: datetime) -> None:
        if timetable and timetable.due <= now:
            raise Refused("that deadline has passed; give one that is still to come")
        self._change(now, lambda clock: replace(clock, timetable=timetable, early=early))

    def pause(self, now: datetime) -> None:
        self._change(now, lambda clock: replace(clock, paused=True))

    def resume(self, now: datetime) -> None:
        """A deadline that passed during the pause gives way to a later one."""

        def resumed(clock: Clock) -> Clock:
            timetable = clock.timetable
            if timetable and timetable.due <= now:
                timetable = timetable.after(now)
            return replace(clock, timetable=timetable, paused=False)

        self._change(now, resumed)

    def extend(self, now: datetime, periods: int = 1) -> None:
        def extended(clock: Clock) -> Clock:
            if not clock.timetable:
                raise Refused("there is no deadline to extend")
            return replace(clock, timetable=clock.timetable.extended(periods))

        self._change(now, extended)

    def keep(self, now: datetime) -> bool:
        """Resolve the turn if its time has come. Any number of processes may call this at once."""
        stored, view = self._stored(), self.host.view()
        if stored.stamp == view.stamp and not stored.strikes(view, now):
            return False
        if stored.following(view, now).strikes(view, now):
            with suppress(Refused):  # another process may have ended the tournament by now
                self.host.rehearse()  # so that nothing is compiled under the lock
        with self.host.transaction():
            view = self.host.view()
            clock = self.clock(view, now)
            if strikes := clock.strikes(view, now):
                self.host.advance(force=True, stamp=view.stamp)
                clock = clock.following(self.host.view(), now)
            self._store(clock)
            return strikes

    def _change(self, now: datetime, change: Callable[[Clock], Clock]) -> None:
        with self.host.transaction():
            self._store(change(self.clock(self.host.view(), now)))

    def _stored(self) -> Clock:
        if not (row := self.rows.first(tournament=self.host.id)):
            return Clock()
        timetable = row.zone and Timetable(row.zone, datetime.fromisoformat(row.wall), row.minutes)
        return Clock(timetable, row.early, row.paused, row.turn, row.stamp, row.undone)

    def _store(self, clock: Clock) -> None:
        values = dict(vars(clock))
        if table := values.pop("timetable"):
            values |= {"zone": table.zone, "wall": table.wall.isoformat(), "minutes": table.minutes}
        self.rows.drop(tournament=self.host.id)
        self.rows.add(tournament=self.host.id, **values)
