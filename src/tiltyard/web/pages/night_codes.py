"""The QR codes of a game night: one to watch, and one for each player to join by."""

import io

import segno
from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.table.joining import Codes
from tiltyard.web.site import tournament
from tiltyard.web.site.access import keys
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of

pages = Blueprint("codes", __name__, url_prefix="/t/<number:t>/night")


def _picture(path: str) -> Response:
    drawn = io.BytesIO()
    segno.make_qr(site().base + path, error="m").save(drawn, "svg", light="white", omitsize=True)
    return Response(drawn.getvalue(), mimetype="image/svg+xml")


@pages.get("/public.svg")
def public(t: int) -> Response:
    return _picture(url_for("night.page" if host_of(t).view().turn else "signup.form", t=t))


@pages.get("/player.svg")
def player(t: int) -> Response:
    if not keys().runs(t):
        abort(403)
    code = Codes(host_of(t)).new(request.args.get("name", ""))
    return _picture(url_for(".door", t=t, code=code))


@pages.get("/join/<code>")
def door(t: int, code: str) -> str:
    """It only asks, so that a scanner's preview doesn't use the code up."""
    host = host_of(t)
    return tournament.page("night_join.html", t, host.view(), name=Codes(host).whose(code))


@pages.post("/join/<code>")
@once
def join(t: int, code: str) -> ResponseReturnValue:
    keys().add(Codes(host_of(t)).use(code))
    return redirect(url_for("night.page", t=t), 303)
