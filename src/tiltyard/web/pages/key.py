"""Opening a private link, and forgetting it."""

from flask import Blueprint, flash, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue

from tiltyard.errors import Refused
from tiltyard.web.forms.reading import or_back_to, typed
from tiltyard.web.site.access import keys
from tiltyard.web.site.shared import site

pages = Blueprint("keys", __name__)


@pages.get("/key")
def door() -> str:
    return render_template("key.html")


@pages.post("/key")
@or_back_to(door)
def use() -> ResponseReturnValue:
    token = typed("link").rpartition("#")[2].strip(" <>.,)")
    if not (link := site().links.find(token)):
        raise Refused("that link is cut short, or has been replaced; ask the GM for a new one")
    keys().add(token)
    if link.role == "player":
        return redirect(url_for("player.page", t=link.tournament, link=link.id), 303)
    desk = url_for("gm.desk", t=link.tournament) if link.role == "gm" else url_for("owner.home")
    return redirect(desk, 303)


@pages.post("/key/forget")
def forget() -> ResponseReturnValue:
    session.clear()
    flash("This browser has forgotten your links. They still work.")
    return redirect("/", 303)
