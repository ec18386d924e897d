"""What the GM's pages share. Each form calls one use case, and goes back to its page."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.host import GM, Host, View
from tiltyard.text import whole_number
from tiltyard.web.forms.reading import or_back_to, typed
from tiltyard.web.site.access import keys
from tiltyard.web.site.once import once
from tiltyard.web.site.tournament import host_of, page

pages = Blueprint("gm", __name__, url_prefix="/t/<number:t>/gm")

Action = Callable[[Host], str]  # says what it did


@pages.before_request
def only_its_gm() -> None:
    if not keys().runs((request.view_args or {})["t"]):
        abort(403)


def gm_page(name: str, t: int, view: View, **facts: Any) -> str:
    return page(f"gm_{name}.html", t, view, _address(name, t), **facts)


def _address(name: str, t: int) -> str:
    """With the sheet that is open for correction, if one is."""
    return url_for(f"gm.{name}", t=t, correct=request.values.get("correct"))


def action(back: Callable[..., str], asks: bool = False) -> Callable[[Action], Action]:
    """Makes a function the target of a form on the page `back`.

    If it `asks`, it first shows what the act would keep, change and discard.
    """

    def register(act: Action) -> Action:
        @once
        def do(host: Host, head: int | None, again: str) -> ResponseReturnValue:
            with nullcontext() if head is None else host.transaction(head):
                done = act(host)
            flash(done)
            return redirect(again, 303)

        @pages.post(f"/{act.__name__.replace('_', '-')}")
        @or_back_to(back)
        @wraps(act)
        def post(t: int) -> ResponseReturnValue:
            host, again = host_of(t), _address(back.__name__, t)
            head = typed_number("confirmed") if typed("confirmed") else None
            if asks and head is None:
                preview = host.preview(act)
                return page("gm_confirm.html", t, host.view(GM), again, preview=preview)
            return do(host, head, again)

        return act

    return register


def typed_number(name: str, default: int | None = None) -> int:
    return whole_number(typed(name) or ("" if default is None else str(default)), -99_999, 99_999)
