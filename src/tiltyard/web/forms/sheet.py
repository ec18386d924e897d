"""A sheet made from a form's boxes."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from flask import request

from tiltyard import rulesets
from tiltyard.api.sheets import example_sheets
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused
from tiltyard.sheets import Builder, Form, Section, SheetReport, Values, check_values
from tiltyard.text import quote, tidy
from tiltyard.web.forms.reading import typed
from tiltyard.web.site.limits import one_sheet


class Boxes(NamedTuple):
    """Those of a game that has a builder."""

    sections: Sequence[Section]
    left: Mapping[str, int]  # after the form's choices, or the first of each on a fresh form


def boxes_for(house: HouseRules, taken: Collection[tuple[str, str]] = ()) -> Boxes | None:
    rules = rulesets.get(house.rules)
    if not (hook := rules.hooks.get("builder")):
        return None
    builder: Builder = hook(house)
    sections = builder.sections(taken)
    firsts = [(x.field, next(iter(x.options), "")) for one in sections for x in one.boxes]
    return Boxes(sections, builder.left(_values(rules.form_for(house)) or firsts))


def built_sheet(form: Form[Any]) -> SheetReport[Any]:
    values = list(_values(form))
    for line in filter(str.strip, typed("sheet-more").splitlines()):
        label, colon, value = line.partition(":")
        if not colon:
            raise Refused(f'can\'t read {quote(line)}; write it as "Field: value"')
        values.append((tidy(label), value))
    one_sheet("".join(value for _, value in values))
    if (report := check_values(values, form)).errors:
        raise Refused(*report.errors)
    return report


def _values(form: Form[Any]) -> Values:
    return [
        (field.name, value)
        for field in form.all_fields
        for value in map(tidy, request.form.getlist(f"sheet-{field.name}"))
        if value
    ]


@cache
def example_values(rules: str) -> dict[str, str]:
    """How the first example sheet fills in each field."""
    game = rulesets.get(rules)
    form = game.form_for(game.house_rules.standard())
    return dict(form.labelled(example_sheets(rules, lenient=True)[0]))
