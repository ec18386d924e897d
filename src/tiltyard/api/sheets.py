"""Reading, checking and writing sheets, under house rules."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tiltyard import rulesets
from tiltyard.engine import HouseRules
from tiltyard.engine.house import read_toml
from tiltyard.errors import Refused, Remedy, worded
from tiltyard.names import Names
from tiltyard.rulesets import AnyRuleSet
from tiltyard.sheets import Form, Sheet, SheetReport, check_sheets
from tiltyard.sheets.spreadsheet import as_cell
from tiltyard.text import FilePath, look_up, read_file

# A TOML file, the changes themselves, or rules made already.
HouseSource = FilePath | Mapping[str, Any] | HouseRules | None


@dataclass(frozen=True)
class Validation:
    """Every sheet in a text, with all that is wrong with it."""

    rules: AnyRuleSet
    house: HouseRules
    reports: list[SheetReport[Any]]

    @property
    def errors(self) -> list[str]:
        return [error for report in self.reports for error in report.errors]

    @property
    def warnings(self) -> list[str]:
        return [warning for report in self.reports for warning in report.warnings]

    @property
    def admitted(self) -> list[tuple[str, str]]:
        return [(report.name, slip) for report in self.reports for slip in report.admitted]

    def sheets(self) -> list[Any]:
        """The sheets, unless any has an error."""
        if self.errors:
            raise Refused(*self.errors)
        return [report.sheet for report in self.reports]

    def only(self, names: Iterable[str]) -> "Validation":
        """These sheets alone, in this order. A stock opponent's name serves too."""
        known = {
            sheet.name: SheetReport(sheet.name, sheet, [], [], [], {})
            for sheet in self.rules.stock_sheets(self.house)
        }
        # Of two sheets with one name, the later carries the error.
        known |= {report.name: report for report in self.reports}
        chosen: list[SheetReport[Any]] = []
        asked: Counter[str] = Counter()
        for report in (known[Names("entrant", known).find(name)] for name in names):
            asked[report.name] += 1
            if report.sheet and asked[report.name] > 1:  # the second is "Notable Knight 2"
                name = f"{report.name} {asked[report.name]}"
                report = replace(report, name=name, sheet=replace(report.sheet, name=name))
            chosen.append(report)
        return replace(self, reports=chosen)

    def understood(self, report: SheetReport[Any]) -> list[tuple[str, str]]:
        """Each field and its value, as a sheet was read. Empty for one that has errors."""
        return [line for sheet in self.understood_sheets(report) for line in sheet]

    def understood_sheets(self, report: SheetReport[Any]) -> list[list[tuple[str, str]]]:
        """The same, apart for each member of a team."""
        sheets = self._form.as_posted(report.sheet) if report.sheet else ()
        return [[line for line in self._form.labelled(one) if line[1]] for one in sheets]

    @cached_property
    def _form(self) -> Form[Any]:
        return self.rules.form_for(self.house)

    def to_json(self, remedies: Mapping[Remedy, str] = {}) -> dict[str, Any]:
        sheets = [
            {
                "name": one.name,
                "errors": [worded(error, remedies) for error in one.errors],
                "warnings": one.warnings,
                "understood": [f"{label}: {value}" for label, value in self.understood(one)],
                "notes": one.notes,
                **one.figures,
            }
            for one in self.reports
        ]
        return {"rules": self.rules.name, "sheets": sheets}


def house_rules(rules: str, source: HouseSource = None, **changes: Any) -> HouseRules:
    """A rule set's house rules: the standard ones, changed by a file and then by `changes`."""
    kind: type[HouseRules] = rulesets.get(rules).house_rules
    if isinstance(source, HouseRules):
        if not isinstance(source, kind):
            raise Refused(f"these house rules are for {source.rules}, not {kind.rules}")
        return source.changed(changes)
    if isinstance(source, str | os.PathLike):
        source = read_toml(read_file(source), str(source))
    return kind.standard().changed(source or {}).changed(changes)


def validate_text(
    text: str,
    rules: str | None = None,
    *,
    house_rules: HouseSource = None,
    lenient: bool = False,
    **changes: Any,
) -> Validation:
    """Check the sheets in a text. Without `rules`, their fields tell which they are for."""
    rules = rules or (house_rules.rules if isinstance(house_rules, HouseRules) else None)
    ruleset = rulesets.get(rules) if rules else rulesets.detect(text)
    house = _house_rules(ruleset.name, house_rules, **changes)
    reports = check_sheets(text, ruleset.form_for(house), lenient)
    if not reports:
        raise Refused(
            f'found no {ruleset.name} sheets; write "Field: value" lines, or CSV with a header row'
        )
    return Validation(ruleset, house, reports)


def validate(
    path: FilePath,
    rules: str | None = None,
    *,
    house_rules: HouseSource = None,
    lenient: bool = False,
    **changes: Any,
) -> Validation:
    """Check the sheets in a file."""
    text = read_file(path)
    return validate_text(text, rules, house_rules=house_rules, lenient=lenient, **changes)


def read_sheets(
    path: FilePath,
    rules: str | None = None,
    *,
    house_rules: HouseSource = None,
    lenient: bool = False,
    **changes: Any,
) -> list[Any]:
    """The sheets in a file. Raises `Refused`, with every error, if any has one."""
    return validate(path, rules, house_rules=house_rules, lenient=lenient, **changes).sheets()


def example_sheets(rules: str = "kingdom", **changes: Any) -> list[Any]:
    """The sheets that come with a rule set."""
    return validate_text(rulesets.get(rules).examples, rules, **changes).sheets()


def rules_of(sheets: Sequence[Sheet], changes: Mapping[str, Any] = {}) -> tuple[AnyRuleSet, Any]:
    """The rule set and house rules that sheets were read under, with any changes."""
    if not sheets:
        raise Refused("there are no sheets")
    house = sheets[0].house
    for sheet in sheets:
        if sheet.house is not house and sheet.house != house:
            raise Refused(f"{sheets[0].name} and {sheet.name} were read under different rules")
    return rulesets.get(house.rules), house.changed(changes) if changes else house


def write_sheets(sheets: Sequence[Sheet], format: str = "forum") -> str:
    """Sheets as they are posted, or as CSV. Reading either gives the same sheets."""
    ruleset, house = rules_of(sheets)
    form = ruleset.form_for(house)
    if look_up("format", format, ("forum", "csv")) == "forum":
        return "\n\n".join(map(form.write, sheets)) + "\n"
    rows = [_row(form.labelled(sheet)) for entrant in sheets for sheet in form.as_posted(entrant)]
    text = io.StringIO()
    labels = dict.fromkeys(label for row in rows for label in row)
    writer = csv.DictWriter(text, list(labels), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _row(entries: Iterable[tuple[str, str]]) -> dict[str, str]:
    row: dict[str, str] = {}
    for label, value in entries:
        if value:
            copies = sum(other.rstrip(" 0123456789") == label for other in row)
            row[f"{label} {copies + 1}" if copies else label] = as_cell(value)
    return row


_house_rules = house_rules  # the parameters of that name hide it
