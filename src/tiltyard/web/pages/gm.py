"""The GM's pages. Each form calls one use case, and goes back to its page."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.errors import Refused
from tiltyard.host import GM, Host, View
from tiltyard.host.deadlines import Deadlines
from tiltyard.host.signups import SignUps
from tiltyard.host.timetable import UNITS, Timetable, zones
from tiltyard.host.webhook import Webhook
from tiltyard.render import FORMATS, render_parts
from tiltyard.text import plural, whole_number
from tiltyard.web import forms
from tiltyard.web.access import keys
from tiltyard.web.forms import or_back_to, pasted_or_uploaded, ticked, typed
from tiltyard.web.site import site
from tiltyard.web.tournament import host_of, page

pages = Blueprint("gm", __name__, url_prefix="/t/<number:t>/gm")

Action = Callable[[Host], str]  # says what it did


@pages.before_request
def only_its_gm() -> None:
    if not keys().runs((request.view_args or {})["t"]):
        abort(403)


def _page(name: str, t: int, view: View, **facts: Any) -> str:
    return page(f"gm_{name}.html", t, view, url_for(f"gm.{name}", t=t), **facts)


def action(back: Callable[..., str]) -> Callable[[Action], Action]:
    """Makes a function the target of a form on the page `back`."""

    def register(act: Action) -> Action:
        @pages.post(f"/{act.__name__.replace('_', '-')}")
        @or_back_to(back)
        @wraps(act)
        def post(t: int) -> ResponseReturnValue:
            flash(act(host_of(t)))
            return redirect(url_for(f"gm.{back.__name__}", t=t), 303)

        return act

    return register


def _number(name: str, default: int | None = None) -> int:
    return whole_number(typed(name) or ("" if default is None else str(default)), -99_999, 99_999)


def _post_in_formats(view: View, which: str) -> dict[str, list[str]]:
    def make() -> dict[str, list[str]]:
        blocks = view.reminder() if which == "reminder" else view.post(int(which))
        return {format: render_parts(blocks, format) for format in FORMATS}

    moment = view.version if which == "reminder" else view.version.mark
    return site().cached((moment, "post", which), make)


# The desk: entries before the draw, and then the turn


@pages.get("")
def desk(t: int) -> str:
    host = host_of(t)
    view = host.view(GM)
    post = _post_in_formats(host.view(), str(max(view.turn - 1, 0)))
    waiting = [] if view.turn else SignUps(host).waiting(view)
    public = site().base + url_for("signup.form", t=t)
    return _page("desk", t, view, post=post, waiting=waiting, public=public)


@pages.get("/posts")
def posts(t: int) -> str:
    view = host_of(t).view()
    choices = {str(turn): f"Turn {turn}" for turn in range(view.turn - 1, 0, -1)}
    choices["0"] = "The opening post"
    if view.turn and not view.champion:
        choices["reminder"] = "A reminder"
    which = request.args.get("which", next(iter(choices)))
    if which not in choices:
        abort(404)
    return _page("posts", t, view, choices=choices, which=which, post=_post_in_formats(view, which))


@action(desk)
def admit(host: Host) -> str:
    with host.transaction():
        names = [SignUps(host).admit(link) for link in request.form.getlist("link", int)]
    return f"Admitted {names[0] if len(names) == 1 else plural(len(names), 'sheet')}."


@action(desk)
def decline(host: Host) -> str:
    SignUps(host).decline(_number("link"), typed("reason"))
    return "The sheet is declined."


@action(desk)
def enter(host: Host) -> str:
    host.enter(pasted_or_uploaded("sheets"), ticked("lenient"))
    return "The sheets are entered. Make their players' links under Players."


@action(desk)
def add_stock(host: Host) -> str:
    host.add_stock(
        [typed("which")] * min(_number("count"), 257) if typed("which") else _number("count")
    )
    return "The stock opponents are entered."


@action(desk)
def draw(host: Host) -> str:
    places = [line.strip() for line in typed("pairings").splitlines() if line.strip()]
    host.draw(places or None, typed("dice") or None)
    return "The draw is made."


@action(desk)
def advance(host: Host) -> str:
    entry = host.advance(ticked("force"), typed("stamp"), typed("dice") or None)
    return f"Turn {entry.turn} is resolved."


@action(desk)
def order(host: Host) -> str:
    receipt = host.order(typed("name"), typed("order"), typed("stamp"), ticked("mistyped"))
    return f"{receipt.name}'s order is sealed."


@action(desk)
def orders(host: Host) -> str:
    receipts, errors = host.orders(typed("orders"), typed("stamp"))
    done = f"{plural(len(receipts), 'order')} sealed."
    if errors:
        raise Refused(done, *errors)
    return done


@action(desk)
def unseal(host: Host) -> str:
    host.unseal(typed("reason"))
    return "The orders are open to you for this turn, and the record says so."


@action(desk)
def clock(host: Host) -> str:
    deadlines, now = Deadlines(host), site().now()
    changes = {"pause": deadlines.pause, "resume": deadlines.resume, "extend": deadlines.extend}
    (changes.get(typed("do")) or abort(400))(now)
    return "The clock is changed."


# Players


@pages.get("/players")
def players(t: int) -> str:
    host = host_of(t)
    view = host.view(GM)
    return _page("players", t, view, linked=site().links.linked(host, view))


@pages.post("/links")
@or_back_to(players)
def links(t: int) -> str:
    """They can be shown only now, so this answers with the page itself."""
    host = host_of(t)
    view = host.view()
    unlinked = {*view.tournament.sheets} - {*view.stock, *site().links.linked(host, view)}
    names = [typed("name")] if typed("name") else sorted(unlinked)
    tokens = site().links.for_players(host, names)
    g.links = {name: site().link(token) for name, token in tokens.items()}
    return players(t)


@action(players)
def withdraw(host: Host) -> str:
    host.withdraw(typed("name"), typed("reason"))
    return f"{typed('name')} is withdrawn."


@action(players)
def substitute(host: Host) -> str:
    host.substitute(typed("name"), typed("sheet"), typed("reason"), ticked("lenient"))
    return "The substitute is in, and needs a link of their own."


@action(players)
def standing(host: Host) -> str:
    return f"{host.set_standing_orders(typed('name'), typed('orders')).name}'s orders are sealed."


# Corrections


@pages.get("/mend")
def mend(t: int) -> str:
    view = host_of(t).view(GM)
    turn = request.args.get("turn", view.turn - 1, int)
    rolls = view.rolls(turn) if "turn" in request.args else None
    return _page("mend", t, view, turn=turn, rolls=rolls)


@action(mend)
def undo(host: Host) -> str:
    host.undo(_number("turns", 1), ticked("reopen"), typed("reason"), typed("stamp"))
    return "Undone."


@action(mend)
def undo_last(host: Host) -> str:
    with host.transaction():
        if typed("entry") != str(host.version().number):
            raise Refused("something else has been done since; look again")
        host.undo_last(typed("reason"))
    return "Undone."


@action(mend)
def correct(host: Host) -> str:
    changes = filter(str.strip, re.split("[\r\n]+", typed("changes")))
    host.correct(typed("name"), changes, typed("reason"))
    return "The sheet is corrected."


@action(mend)
def heal(host: Host) -> str:
    host.heal(typed("name"), typed("reason"), _number("amount") if typed("amount") else None)
    return "Healed."


@action(mend)
def modify(host: Host) -> str:
    host.modify(typed("name"), typed("roll"), _number("amount"), typed("reason"), ticked("whole"))
    return "The modifier waits for its roll."


@action(mend)
def correct_roll(host: Host) -> str:
    host.correct_roll(_number("number"), typed("faces"), typed("reason"), _number("turn"))
    return "The turn is played again with that roll."


@action(mend)
def correct_result(host: Host) -> str:
    host.correct_result(typed("winner"), typed("loser"), typed("reason"))
    return "The result is set."


# Settings


@pages.get("/settings")
def settings(t: int) -> str:
    host = host_of(t)
    view = host.view(GM)
    facts = {
        "webhook": Webhook(host).status(),
        "switches": forms.switches(view.house),
    }
    return _page("settings", t, view, zones=zones(), units=UNITS, **facts)


@action(settings)
def configure(host: Host) -> str:
    host.configure(**forms.settings_from_form())
    return "The settings are saved."


@action(settings)
def house_rules(host: Host) -> str:
    host.set_house_rules(forms.house_from_form(host.view().house))
    return "The house rules are saved."


@action(settings)
def deadlines(host: Host) -> str:
    timetable = None
    if typed("due"):
        timetable = Timetable.read(typed("zone"), typed("due"), _number("every"), typed("unit"))
    Deadlines(host).set(timetable, ticked("early"), site().now())
    return f"Deadlines fall {timetable}." if timetable else "Saved, with no deadline."


@action(settings)
def webhook(host: Host) -> str:
    hook = Webhook(host, site().webhook_origin)
    if typed("do") == "remove":
        hook.remove()
        return "The webhook is removed."
    hook.set(typed("address"))
    return "The webhook is saved, and a greeting is on its way."


@pages.post("/hand-over")
def hand_over(t: int) -> str:
    host = host_of(t)
    link = site().link(site().links.hand_over(host))
    del keys().held
    return page("handed_over.html", t, host.view(), link=link)
