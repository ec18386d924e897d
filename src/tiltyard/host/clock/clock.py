"""A tournament's clock. Its deadline moves when a turn is played, and not for an undo or a mend."""

from dataclasses import dataclass, replace
from datetime import datetime

from tiltyard.host.clock.timetable import Timetable
from tiltyard.store import web_tables
from tiltyard.store.repository import Repository
from tiltyard.store.web_tables import Rows


@dataclass(frozen=True)
class Clock:
    timetable: Timetable | None = None
    early: bool = False  # resolve as soon as all orders are in
    paused: bool = False

    @classmethod
    def load(cls, repository: Repository) -> "Clock":
        row = Rows(repository.database, web_tables.deadlines).first(tournament=repository.id)
        if not row:
            return cls()
        timetable = row.zone and Timetable(row.zone, datetime.fromisoformat(row.wall), row.minutes)
        return cls(timetable, row.early, row.paused)

    def store(self, repository: Repository) -> None:
        values, rows = dict(vars(self)), Rows(repository.database, web_tables.deadlines)
        if table := values.pop("timetable"):
            values |= {"zone": table.zone, "wall": table.wall.isoformat(), "minutes": table.minutes}
        rows.drop(tournament=repository.id)
        rows.add(tournament=repository.id, **values)

    def for_a_new_turn(self, now: datetime) -> "Clock":
        return replace(self, timetable=self.timetable and self.timetable.after(now))

    def unless_passed(self, now: datetime) -> "Clock":
        """A deadline that passed while it could resolve nothing gives way to a later one."""
        return self.for_a_new_turn(now) if self.timetable and self.timetable.due <= now else self
