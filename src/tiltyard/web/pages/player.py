"""A player's own page. Its address is no secret; the link in the browser's cookie opens it."""

from datetime import UTC, datetime

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.errors import Refused
from tiltyard.host import Host, Viewer
from tiltyard.host.links import Link
from tiltyard.host.signups import SignUps
from tiltyard.web import bracket, tournament
from tiltyard.web.access import keys
from tiltyard.web.forms import or_back_to, typed
from tiltyard.web.menu import boxes, lacking, may_order_best, typed_order
from tiltyard.web.pages import signup
from tiltyard.web.site import site
from tiltyard.web.tournament import host_of

pages = Blueprint("player", __name__, url_prefix="/t/<number:t>/player/<number:link>")


@pages.before_request
def only_its_player() -> None:
    where = request.view_args or {}
    held = [one for one in keys().players(where["t"]).items() if one[1].id == where["link"]]
    g.token, g.link = held[0] if held else abort(403)


def _entrant(host: Host, link: Link) -> str:
    """The player's name, if they may give orders now."""
    if not (name := link.player_in(host.view())):
        raise Refused("you have no place in this tournament")
    host.check_open_to(name)
    return name


def _why_closed(host: Host, name: str) -> str:
    """Why the player may change no order now, if that is so."""
    try:
        host.check_open_to(name)
    except Refused as refusal:
        return str(refusal.args[0])
    return ""


@pages.get("")
def page(t: int, link: int) -> str:
    host = host_of(t)
    name = g.link.player_in(host.view())
    view = host.view(Viewer(player=name))
    here = url_for("player.page", t=t, link=link)
    facts = {"link": link, "private_link": site().link(g.token)}
    if not name:
        sign_up = SignUps(host).of(link, view)
        return tournament.page("applicant.html", t, view, here, sign_up=sign_up, **facts)
    order = view.orders.get(name)
    pair = next((pair for pair in view.tournament.pairs if name in pair), None)
    given = order and datetime.fromtimestamp(order.at, UTC)
    own = {"name": name, "order": order, "given": given, "pair": pair, "boxes": boxes(view, name)}
    own |= {"lacking": lacking(view, name), "best": may_order_best(view, name)}
    own |= {"ties": bracket.ties_of(view.tournament, name), "closed": _why_closed(host, name)}
    return tournament.page("player.html", t, view, here, **facts, **own)


@pages.post("/order")
@or_back_to(page)
def order(t: int, link: int) -> ResponseReturnValue:
    host, player, text, stamp = host_of(t), g.link, typed_order(), typed("stamp")
    receipt = site().crowd(host).do(lambda: host.order(_entrant(host, player), text, stamp))
    if request.headers.get("HX-Request"):
        facts = {"turn": receipt.turn, "text": receipt.order, "given": site().now()}
        return render_template("receipt.html", **facts)
    return redirect(url_for(".page", t=t, link=link), 303)


@pages.post("/standing")
@or_back_to(page)
def standing(t: int, link: int) -> ResponseReturnValue:
    host = host_of(t)
    fields = host.view().tournament.form.orders
    lines = [f"{one.name}: {typed(f'standing-{one.name}')}" for one in fields]
    with host.transaction():
        host.set_standing_orders(_entrant(host, g.link), "\n".join([*lines, typed("more")]))
    flash("Your standing orders are saved.")
    return redirect(url_for(".page", t=t, link=link), 303)


@pages.post("/retract")
@or_back_to(page)
def retract(t: int, link: int) -> ResponseReturnValue:
    sheet = SignUps(host_of(t)).retract(link)
    del keys().held
    return signup.form(t, sheet)
