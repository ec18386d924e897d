"""A sheet made from a form's boxes."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from flask import request
from werkzeug.datastructures import MultiDict

from tiltyard import rulesets
from tiltyard.api.sheets import example_sheets
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused
from tiltyard.host.access.limits import one_sheet
from tiltyard.sheets import Builder, Form, Section, SheetReport, Values, check_values
from tiltyard.text import quote, tidy

Filled = MultiDict[str, str]  # what each box holds


class Boxes(NamedTuple):
    """Those of a game that has a builder."""

    sections: Sequence[Section]
    left: Mapping[str, int]  # after the form's choices, or the first of each on a fresh form


def boxes_for(
    house: HouseRules, taken: Collection[tuple[str, str]] = (), filled: Filled | None = None
) -> Boxes | None:
    rules = rulesets.get(house.rules)
    if not (hook := rules.hooks.get("builder")):
        return None
    builder: Builder = hook(house)
    sections = builder.sections(taken)
    firsts = [(x.field, next(iter(x.options), "")) for one in sections for x in one.boxes]
    return Boxes(
        sections, builder.left(_values(rules.form_for(house), filled or request.form) or firsts)
    )


def needs_of(house: HouseRules, sheet: Any = None) -> Mapping[str, Sequence[tuple[str, ...]]]:
    """By event, the fields that a sheet lacks, each with any that may stand in for it."""
    hook = rulesets.get(house.rules).hooks.get("needs")
    return hook(house, sheet) if hook else {}


def filled_with(form: Form[Any], sheet: Any) -> Filled:
    """The boxes that are made from a form's fields, as they would build this sheet."""
    filled, more = Filled(), []
    for label, value in form.labelled(sheet):
        if label in (one.name for one in form.all_fields) and f"sheet-{label}" not in filled:
            filled[f"sheet-{label}"] = value
        elif value:
            more.append(f"{label}: {value}")
    filled["sheet-more"] = "\n".join(more)
    return filled


def built_sheet(form: Form[Any], filled: Filled) -> SheetReport[Any]:
    values = list(_values(form, filled))
    for line in filter(str.strip, filled.get("sheet-more", "").splitlines()):
        label, colon, value = line.partition(":")
        if not colon:
            raise Refused(f'can\'t read {quote(line)}; write it as "Field: value"')
        values.append((tidy(label), value))
    one_sheet("".join(value for _, value in values))
    if (report := check_values(values, form)).errors:
        raise Refused(*report.errors)
    return report


def _values(form: Form[Any], filled: Filled) -> Values:
    return [
        (field.name, value)
        for field in form.all_fields
        for value in map(tidy, filled.getlist(f"sheet-{field.name}"))
        if value
    ]


@cache
def example_values(rules: str) -> dict[str, str]:
    """How the first example sheet fills in each field."""
    game = rulesets.get(rules)
    form = game.form_for(game.house_rules.standard())
    return dict(form.labelled(example_sheets(rules, lenient=True)[0]))
