"""How two states of one sheet differ, in words."""

from dataclasses import fields
from typing import Any

from tiltyard.sheets.form import Form
from tiltyard.text import without_brackets


def sheet_changes(form: Form[Any], old: Any, new: Any) -> list[tuple[str, str, str]]:
    """Each field that differs, as it was and as it is. Standing orders are left out."""
    if old == new:
        return []
    was, now = _values(form, old), _values(form, new)
    both = ((field, was.get(field) or "none", now.get(field) or "none") for field in was | now)
    return [change for change in both if change[1] != change[2]]


def _values(form: Form[Any], sheet: Any) -> dict[str, str]:
    values: dict[str, str] = {}
    for field, text in form.labelled(sheet.public()):
        values[field] = "; ".join(filter(None, (values.get(field), without_brackets(text))))
    for one in fields(sheet):
        if isinstance(state := getattr(sheet, one.name), bool):
            values[one.name.replace("_", " ").capitalize()] = "yes" if state else "no"
    return values
