"""Signing up, with a pasted sheet or the builder."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from tiltyard.host.signups import SignUps
from tiltyard.web.access import keys
from tiltyard.web.builder import builder_for, built_sheet, without_line_numbers
from tiltyard.web.forms import or_back_to, typed
from tiltyard.web.limits import one_sheet
from tiltyard.web.pages.tools import tally_under
from tiltyard.web.site import site
from tiltyard.web.tournament import host_of, page

pages = Blueprint("signup", __name__, url_prefix="/t/<number:t>/sign-up")


@pages.get("")
def form(t: int, pasted: str = "") -> str:
    host = host_of(t)
    view = host.view()
    builder = builder_for(view.house, SignUps(host).taken(view))
    return page(
        "sign_up.html", t, view, url_for("signup.form", t=t), builder=builder, pasted=pasted
    )


def _sign_up(t: int, text: str) -> ResponseReturnValue:
    site().limits.sign_ups.spend()
    token = SignUps(host_of(t)).add(one_sheet(text))
    keys().add(token)
    return redirect(url_for("player.page", t=t, link=keys().held[token].id), 303)


@pages.post("/pasted")
@or_back_to(form)
def pasted(t: int) -> ResponseReturnValue:
    return _sign_up(t, typed("sheet"))


@pages.post("/built")
@or_back_to(form)
def built(t: int) -> ResponseReturnValue:
    with without_line_numbers():
        return _sign_up(t, built_sheet(host_of(t).view().tournament.form))


@pages.post("/tally")
def tally(t: int) -> str:
    return tally_under(host_of(t).view().house)
