"""When deadlines fall. They keep to the wall clock of a named zone, also when the clocks change."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from tiltyard.errors import Refused
from tiltyard.text import look_up, plural, quote

UNITS = {"days": 24 * 60, "hours": 60, "minutes": 1}  # in minutes
LONGEST = 90 * UNITS["days"]


@cache
def zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


@dataclass(frozen=True)
class Timetable:
    zone: str
    wall: datetime  # the next deadline as the zone's clocks show it, so that it never drifts
    minutes: int  # from one deadline to the next

    @classmethod
    def read(cls, zone: str, first: str, every: int, unit: str) -> Self:
        """Such as ("Europe/London", "2027-03-26 20:00", 2, "days")."""
        cities = {name.rpartition("/")[2]: name for name in zones()}
        if re.fullmatch("(?i)[a-z]{1,2}[sd]t", zone.strip()):  # EST would ignore summer time
            raise Refused(f"name a city in place of {quote(zone)}, such as New York or London")
        zone = look_up("time zone", zone, zones(), cities)
        try:
            wall = datetime.fromisoformat(first) if ":" in first else None
        except ValueError:
            wall = None
        if wall is None or wall.tzinfo or not 2000 <= wall.year < 3000:
            raise Refused(f"{quote(first)} is not a date and time; write it like 2027-03-26 20:00")
        minutes = every * UNITS[look_up("unit", unit, UNITS)]
        if not 1 <= minutes <= LONGEST:
            raise Refused("deadlines can be from 1 minute to 90 days apart")
        return cls(zone, wall, minutes)

    @property
    def period(self) -> timedelta:
        return timedelta(minutes=self.minutes)

    @property
    def due(self) -> datetime:
        return self.wall.replace(tzinfo=ZoneInfo(self.zone)).astimezone(UTC)

    @property
    def local(self) -> datetime:
        return self.due.astimezone(ZoneInfo(self.zone))

    @property
    def every(self) -> tuple[int, str]:
        """The period in its largest whole unit."""
        unit = next(unit for unit, size in UNITS.items() if self.minutes % size == 0)
        return self.minutes // UNITS[unit], unit

    def extended(self, periods: int = 1) -> Self:
        return replace(self, wall=self.wall + periods * self.period)

    def after(self, opened: datetime) -> Self:
        """For a turn that opens then: this deadline, or the next to leave it half a period."""
        earliest = opened + self.period / 2
        # Start a change of the clocks short of it, and step on from there.
        table = self.extended(max((earliest - timedelta(hours=3) - self.due) // self.period, 0))
        while table.due < earliest:
            table = table.extended()
        return table

    def __str__(self) -> str:
        number, unit = self.every
        return f"every {plural(number, unit[:-1]).removeprefix('1 ')}, {self.zone} time"
