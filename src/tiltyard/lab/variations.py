"""The sheets that a player could hand in, in any game, found by trying its form."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from typing import Any

from tiltyard import rulesets
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused
from tiltyard.sheets import Form, Sheet
from tiltyard.sheets.reader import check_sheets

Values = dict[str, Any]  # by field; None leaves an order out

MOST_SHEETS = 300
MOST_STEPS = 20  # by which a number is raised, in looking for a limit


class Variations:
    """Of one sheet. Numbers vary only where they share a limit, as others are not for choosing."""

    def __init__(self, sheet: Sheet, house: HouseRules) -> None:
        self.form: Form[Any] = rulesets.get(house.rules).form_for(house)
        self.sheet, self.lines = sheet, self.form.labelled(sheet)
        self.fields = {x: one for x, text in self.lines if (one := self.form.field_for(x, text))}
        self.numbers = {
            label: int(text)
            for label, text in self.lines
            if label in self.fields and self.fields[label].is_number and text.lstrip("+-").isdigit()
        }

    def text(self, values: Mapping[str, Any]) -> str:
        lines = [*(line for line in self.lines if line[0] not in values), *values.items()]
        return "\n".join(f"{label}: {value}" for label, value in lines if value not in (None, ""))

    def read(self, values: Mapping[str, Any], lenient: bool = False) -> Sheet | None:
        """The sheet with these values, unless the form refuses it."""
        with suppress(Refused):
            (report,) = check_sheets(self.text(values), self.form, lenient)
            sheet: Sheet | None = None if report.errors else report.sheet
            return sheet
        return None

    def moved(self, values: Values, label: str, step: int) -> Values:
        return values | {label: (self.numbers | values)[label] + step}

    @cached_property
    def options(self) -> dict[str, list[str | None]]:
        """Each field that offers a choice. An order with no default may be left to best play."""
        options: dict[str, list[str | None]] = {}
        for one in self.form.fields:
            options[one.name] = list(one.options)
        for one in self.form.orders:
            given = [x for x in self.form.options(self.sheet, one) if x != "best"]
            options[one.name] = [None] * (one.name not in self.form.default_orders) + [*given]
        return {name: some for name, some in options.items() if len(some) > 1}

    def spreads(self) -> list[Values]:
        """The ways to spend all the points that the form limits. Without a limit, there is one."""
        full = self._filled(self._within_limits())
        blocked = [x for x in full if self._is_over(self.moved(full, x, 1))]
        shared = [
            label
            for label in full
            if label in blocked
            or any(self.read(self.moved(self.moved(full, label, -1), x, 1)) for x in blocked)
        ]
        spreads = [{label: full[label] for label in shared}]
        for spread in spreads:  # it grows, by moving a point at a time
            for less, more in product(shared, repeat=2) if len(spreads) < MOST_SHEETS else ():
                other = self.moved(self.moved(spread, less, -1), more, 1)
                if other not in spreads and self.read(other):
                    spreads.append(other)
        return spreads

    def all(self) -> list[tuple[Values, Sheet]]:
        """One more than MOST_SHEETS at most. The spreads nearest to the sheet's own come first."""

        def legal() -> Iterator[tuple[Values, Sheet]]:
            for spread in self.spreads():
                for picked in product(*self.options.values()):
                    values = spread | dict(zip(self.options, picked, strict=True))
                    if sheet := self.read(values):
                        yield values, sheet

        return list(islice(legal(), MOST_SHEETS + 1))

    def _is_over(self, values: Values) -> bool:
        return not self.read(values) and bool(self.read(values, lenient=True))

    def _within_limits(self) -> Values:
        """House rules may allow less than the sheet has."""
        values = dict(self.numbers)
        for _ in range(MOST_STEPS * len(values)):
            if not self._is_over(values):
                break
            lower = (x for x in values if self.fields[x].reads(str(values[x] - 1)))
            if label := max(lower, key=values.__getitem__, default=None):
                values = self.moved(values, label, -1)
        return values

    def _filled(self, values: Values) -> Values:
        """With each number raised in turn, for as long as the form takes it."""
        rising = list(values)
        for _ in range(MOST_STEPS):
            for label in list(rising):
                if self.read(more := self.moved(values, label, 1)):
                    values = more
                else:
                    rising.remove(label)
        return values
