"""Reading what was typed into forms, and showing it again when it is refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, NamedTuple, get_args, get_origin

from flask import g, request
from flask.typing import ResponseReturnValue

from tiltyard.engine import HouseRules
from tiltyard.engine.house import merge, read_toml
from tiltyard.errors import Refused
from tiltyard.host import HostSettings, Stale
from tiltyard.store.database import StorageError
from tiltyard.text import MAX_FILE_BYTES, decode

View = Callable[..., ResponseReturnValue]
_MATCH_TERMS = ("_to_win", "pieces", "theme")
_TOURNAMENT_ONLY = (
    "field",
    "events",
    "half_finals_share_a_day",
    "bets_start_at_3d10",
    "wounds_carry_over",
)


def typed(name: str) -> str:
    """A box's text. PostgreSQL can't store a NUL, and nobody means one."""
    return request.form.get(name, "").replace("\0", "").strip()


def ticked(name: str) -> bool:
    return name in request.form


def pasted_or_uploaded(name: str) -> str:
    upload = request.files.get(f"{name}-file")
    if not upload or not upload.filename:
        return typed(name)
    if typed(name):
        raise Refused("there is both pasted text and a file; give one at a time")
    return decode(upload.read(MAX_FILE_BYTES + 1), upload.filename)


def or_back_to(page: Callable[..., str]) -> Callable[[View], View]:
    """When a form is refused, show its page again, with the causes and all that was typed."""

    def decorate(view: View) -> View:
        @wraps(view)
        def attempt(**where: Any) -> ResponseReturnValue:
            try:
                return view(**where)
            except StorageError:
                raise
            except Stale as refusal:  # what was typed belongs to another turn
                g.errors, g.stale = refusal.args, True
                return page(**where), 409
            except Refused as refusal:
                g.errors = refusal.args
                return page(**where), 422

        return attempt

    return decorate


class Switch(NamedTuple):
    """A house rule that fits in one box."""

    name: str
    label: str
    meaning: str
    value: Any
    options: tuple[Any, ...]  # if it is a choice


def switches(house: HouseRules) -> list[Switch]:
    """Tables and lists are left to a house-rules file."""
    found = []
    for name, info in type(house).model_fields.items():
        value, kind = getattr(house, name), info.annotation
        options = get_args(kind) if get_origin(kind) is Literal else ()
        if isinstance(value, bool):
            value, options = "yes" if value else "no", ("yes", "no")
        if isinstance(value, int | str) and len(options) != 1:
            label = name.replace("_", " ").capitalize()
            found.append(Switch(name, label, info.description or "", value, options))
    return found


def terms(house: HouseRules) -> list[Switch]:
    """What a visitor may set for one match. Other numbers could make odds cost too much."""
    return [
        one
        for one in switches(house)
        if (one.options or one.name.endswith(_MATCH_TERMS)) and one.name not in _TOURNAMENT_ONLY
    ]


def changed_switches(offered: list[Switch]) -> dict[str, str]:
    answers = ((one, typed(f"house-{one.name}")) for one in offered)
    return {one.name: answer for one, answer in answers if answer not in ("", str(one.value))}


def house_from_form(house: HouseRules) -> HouseRules:
    """The house rules as a GM's file and boxes change them."""
    file = read_toml(pasted_or_uploaded("toml"), "the house-rules file")
    return house.changed(merge(file, changed_switches(switches(house))))


def settings_from_form() -> dict[str, Any]:
    return {
        name: ticked(name) if info.annotation is bool else typed(name) or info.default
        for name, info in HostSettings.model_fields.items()
    }
