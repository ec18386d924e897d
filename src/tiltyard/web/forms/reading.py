"""Reading what was typed into forms, and showing it again when it is refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import g, request
from flask.typing import ResponseReturnValue

from tiltyard.errors import Refused
from tiltyard.host import HostSettings, Stale
from tiltyard.store.database import StorageError
from tiltyard.text import MAX_FILE_BYTES, decode

View = Callable[..., ResponseReturnValue]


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


def settings_from_form() -> dict[str, Any]:
    return {
        name: ticked(name) if info.annotation is bool else typed(name) or info.default
        for name, info in HostSettings.model_fields.items()
    }
