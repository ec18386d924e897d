"""Signing up, with a pasted sheet or the builder."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.host.access.signups import SignUps, posted_sheet
from tiltyard.web.forms.reading import or_back_to, pasted_or_uploaded
from tiltyard.web.forms.sheet import boxes_for, built_sheet, needs_of
from tiltyard.web.pages.tools import left_under
from tiltyard.web.site.access import keys
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of, page

pages = Blueprint("signup", __name__, url_prefix="/t/<number:t>/sign-up")


@pages.get("")
def form(t: int, pasted: str = "") -> str:
    host = host_of(t)
    view = host.view()
    builder = boxes_for(view.house, SignUps(host).taken(view))
    facts = {"builder": builder, "needs": needs_of(view.house), "pasted": pasted, "filled": None}
    return page("sign_up.html", t, view, url_for("signup.form", t=t), **facts)


def pasted_text(t: int) -> str:
    site().limits.sign_ups.spend()
    view = host_of(t).view()
    return posted_sheet(pasted_or_uploaded("sheet"), view)


def built_text(t: int) -> str:
    """Sign-ups are stored as posted sheets."""
    site().limits.sign_ups.spend()
    kind = host_of(t).view().tournament.form
    return kind.write(built_sheet(kind, request.form).sheet)


@once
def _sign_up(t: int, text: str) -> ResponseReturnValue:
    token = SignUps(host_of(t)).add(text)
    keys().add(token)
    return redirect(url_for("player.page", t=t, link=keys().held[token].id), 303)


@pages.post("/pasted")
@or_back_to(form)
def pasted(t: int) -> ResponseReturnValue:
    return _sign_up(t, pasted_text(t))


@pages.post("/built")
@or_back_to(form)
def built(t: int) -> ResponseReturnValue:
    return _sign_up(t, built_text(t))


@pages.post("/left")
def left(t: int) -> str:
    return left_under(host_of(t).view().house)
