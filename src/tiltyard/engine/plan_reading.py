"""Reading an order that only stands in for standing orders, by the fields of the sheet."""

import re
from collections.abc import Collection
from typing import Any

from tiltyard.engine.orders import Order
from tiltyard.errors import Refused
from tiltyard.sheets import Form
from tiltyard.text import fold


def read_plan(
    form: Form[Any],
    text: str,
    sides: tuple[str, str] = ("", ""),
    mates: Collection[str] = (),
    lineup: str = "",
) -> Order:
    """As on a sheet, "Stance: Wild; Mercy: no", or in a player's own words.

    Those may name the `sides`, which are the sender and then the opponent, and
    teammates. In a team, a name by itself is for the field that `lineup` gives.
    """
    if fold(text) == "best" and (plan := form.best_plan()):
        return Order(plan)
    if (plan := _as_on_a_sheet(form, text)) or not text:
        return Order(plan)
    from tiltyard.engine.reading.fields.reader import read_fields  # it takes a moment to load

    return read_fields(form, text, sides, mates, lineup)


def _as_on_a_sheet(form: Form[Any], text: str) -> dict[str, str]:
    """Nothing, unless each clause is a field's name and a value in its proper spelling."""
    plan: dict[str, str] = {}
    for clause in re.split(r"; |\n", text):
        label, _, value = clause.partition(": ")
        field = next((one for one in form.orders if one.name == label), None)
        if not field or label in plan or re.search(r"[,.:~\[>]", value):
            return {}
        try:
            plan[label] = field.read(value)
        except Refused:
            return {}
        if plan[label] != value or not (field.options or value.istitle() or " " not in value):
            return {}
    return plan
