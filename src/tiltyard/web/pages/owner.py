"""The page of the save's owner: all its tournaments, and new ones."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from tiltyard.host import HostSettings
from tiltyard.web.forms.house import house_from_form, switches
from tiltyard.web.forms.pair import FIRST_GAME, rule_set
from tiltyard.web.forms.reading import (
    or_back_to,
    settings_from_form,
    typed,
)
from tiltyard.web.site.access import keys
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of

pages = Blueprint("owner", __name__, url_prefix="/host")


@pages.before_request
def only_the_owner() -> None:
    if not keys().owner:
        abort(403)


@pages.get("")
@pages.get("/new/<rules>")
def home(rules: str = FIRST_GAME) -> str:
    game = rule_set(rules)
    token = next(token for token, link in reversed(keys().held.items()) if link.role == "owner")
    return render_template(
        "owner.html",
        rules=game,
        switches=switches(game.house_rules.standard()),
        settings=HostSettings(),
        views={one.id: host_of(one.id).view() for one in reversed(site().save.tournaments())},
        runs=keys().runs,
        link=site().link(token),
    )


@pages.post("/new/<rules>")
@or_back_to(home)
@once
def create(rules: str) -> ResponseReturnValue:
    house = house_from_form(rule_set(rules).house_rules.standard())
    host = site().save.new(house, typed("name"), HostSettings().changed(**settings_from_form()))
    return redirect(url_for("gm.desk", t=host.id), 303)


@pages.post("/take-back/<number:t>")
@once
def take_back(t: int) -> ResponseReturnValue:
    site().links.take_back(host_of(t))
    return redirect(url_for("gm.desk", t=t), 303)


@pages.post("/relink")
@once
def relink() -> ResponseReturnValue:
    keys().add(site().links.for_owner(revoke=True))
    flash("You have a new link, and the old ones no longer work.")
    return redirect(url_for(".home"), 303)
