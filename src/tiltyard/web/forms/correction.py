"""A sheet as it stands, as boxes for the GM to correct."""

from flask import request

from tiltyard.errors import Refused
from tiltyard.record.acts import Change
from tiltyard.text import tidy
from tiltyard.web.forms.reading import typed


def typed_changes() -> list[Change]:
    """Only boxes that differ from what the page showed count, since play may have moved on."""
    changes = []
    for box in (name for name in request.form if name.startswith("was-")):
        field = box.removeprefix("was-")
        value = "; ".join(filter(None, map(tidy, typed(f"now-{field}").splitlines())))
        if value != tidy(typed(box)):
            changes.append(Change(field=field, how="set", value=value))
    field, value = tidy(typed("other")), tidy(typed("other-value"))
    if bool(field) != bool(value):
        raise Refused("something new on a sheet needs both its name and its value")
    return changes + [Change(field=field, how="set", value=value)] * bool(field)
