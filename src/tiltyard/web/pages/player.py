"""A player's own page. Its address is no secret; the link in the browser's cookie opens it."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.engine.storing import Json
from tiltyard.errors import Refused
from tiltyard.host import Host, Receipt, View, Viewer
from tiltyard.host.access.limits import too_long_to_advise
from tiltyard.host.access.links import Link
from tiltyard.host.access.signups import SignUps
from tiltyard.host.ordering import Unwise
from tiltyard.host.orders.open_turn import Wish
from tiltyard.host.orders.reading import read_standing
from tiltyard.host.views.condition import condition
from tiltyard.host.views.public import public_of
from tiltyard.host.views.wording import slip_remarks
from tiltyard.web.display import bracket
from tiltyard.web.forms.order import (
    may_order_best,
    order_boxes,
    parts_shown,
    picked_parts,
    standing_boxes,
    typed_order,
)
from tiltyard.web.forms.reading import or_back_to, ticked, typed
from tiltyard.web.forms.sheet import filled_with, needs_of
from tiltyard.web.pages import signup
from tiltyard.web.site import tournament
from tiltyard.web.site.access import keys
from tiltyard.web.site.once import done, once, sending
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of

pages = Blueprint("player", __name__, url_prefix="/t/<number:t>/player/<number:link>")


@pages.before_request
def only_its_player() -> None:
    where = request.view_args or {}
    held = [one for one in keys().players(where["t"]).items() if one[1].id == where["link"]]
    g.token, g.link = held[0] if held else abort(403)


def _entrant(view: View, link: Link) -> str:
    if not (name := link.player_in(view)):
        raise Refused("you have no place in this tournament")
    return name


def _own_view(host: Host) -> View:
    return host.view(Viewer(_entrant(host.view(), g.link)))


def _tally(host: Host, view: View, wish: Wish, stamp: str) -> dict[str, object]:
    """What an order would leave the player with, or why it would be refused."""
    try:
        tried = host.dry_run(view.player or "", wish, stamp, by=view.viewer)
    except Refused as refusal:
        return {"figures": {}, "warnings": refusal.args}
    return {"figures": tried.figures, "warnings": tried.receipt.warnings}


def _why_closed(host: Host, name: str) -> str:
    """Why the player may change no order now, if that is so."""
    try:
        host.check_open_to(name)
    except Refused as refusal:
        return str(refusal.args[0])
    return ""


@pages.get("")
def page(t: int, link: int, taken_back: str = "") -> str:
    host = host_of(t)
    name = g.link.player_in(host.view())
    view = host.view(Viewer(player=name))
    here = url_for("player.page", t=t, link=link)
    facts = {"link": link, "private_link": site().link(g.token)}
    sign_up = SignUps(host).of(link, view)
    latest = (sign_up and sign_up.sheet) or view.tournament.sheets.get(name or "")
    facts |= {"sign_up": sign_up, "lacks": {} if view.turn else needs_of(view.house, latest)}
    if not name:
        return tournament.page("applicant.html", t, view, here, **facts)
    order = view.orders.get(name)
    pair = next((pair for pair in view.tournament.pairs if name in pair), None)
    given = order and datetime.fromtimestamp(order.at, UTC)
    own = {"name": name, "order": order, "given": given, "pair": pair}
    own |= {"boxes": order_boxes(view, name), "standing_boxes": standing_boxes(view)}
    if name in view.called and not pair:
        own["tally"] = _tally(host, view, parts_shown(view), view.stamp)
    own |= {
        "unfit": name in view.called and view.tournament.unfit(name),
        "best": may_order_best(view, name),
    }
    own |= {"ties": bracket.ties_of(view.tournament, name), "closed": _why_closed(host, name)}
    own |= {"rivals": bracket.next_rivals(view.tournament, name), "taken_back": taken_back}
    own["condition"] = condition(view, name)
    return tournament.page("player.html", t, view, here, **facts, **own)


@pages.get("/counsel")
def counsel(t: int, link: int) -> str:
    view = _own_view(host := host_of(t))
    name = _entrant(view, g.link)
    if why := too_long_to_advise(view.house):
        raise Refused(why)

    def work_out() -> Any:
        public = public_of(view)
        site().limits.odds.spend()
        with site().limits.solving():
            return public.counsel(name)

    advice = site().cached((view.version.mark, view.viewer, "counsel"), work_out)
    may_order = name in view.called and not _why_closed(host, name)
    orders = getattr(advice, "orders", []) if may_order else []
    return tournament.page(
        "counsel.html", t, view, link=link, blocks=advice.blocks(), orders=orders
    )


def _in_a_shared_commit(t: int, use_case: Callable[[Host], Json]) -> Json:
    return site().order_queue(host_of(t)).do(use_case, sending())


def _seal(host: Host) -> Json:
    view = _own_view(host)
    how = {"ahead": ticked("ahead"), "despite_warnings": ticked("anyway")}
    wish, stamp = typed_order(view), typed("stamp")
    return asdict(host.order(view.player or "", wish, stamp, by=view.viewer, **how))


@pages.post("/order")
@or_back_to(page)
def order(t: int, link: int) -> ResponseReturnValue:
    try:
        receipt = Receipt(**_in_a_shared_commit(t, _seal))
    except Unwise as unwise:
        g.warnings = unwise.args
        return page(t, link), 422
    if request.headers.get("HX-Request"):
        facts = {"turn": receipt.turn, "text": receipt.order, "given": site().save.now()}
        return render_template("receipt.html", slips=receipt.slips, ahead=receipt.ahead, **facts)
    return done(url_for(".page", t=t, link=link), *slip_remarks(receipt.slips))


@pages.post("/tally")
def tally(t: int, link: int) -> str:
    view = _own_view(host := host_of(t))
    return render_template(
        "tally.html", tally=_tally(host, view, typed_order(view), typed("stamp"))
    )


@pages.post("/take-back")
@or_back_to(page)
@once
def take_back(t: int, link: int) -> ResponseReturnValue:
    host = host_of(t)
    with host.transaction():
        name = _entrant(host.view(), g.link)
        (order,) = host.take_back(name, typed("order"), by=Viewer(name))
    flash(f"Taken back: {order}")
    return page(t, link, order)


def _set_standing(host: Host) -> Json:
    view = _own_view(host)
    name = view.player or ""
    if ticked("more"):
        asked = read_standing(view.tournament, typed("more"))
        orders = view.standing_orders[name] | asked.plan
    else:
        asked = view.tournament.order_of(picked_parts(view.standing_form(), "standing-"))
        orders = asked.plan
    receipt = host.set_standing_orders(name, orders, by=view.viewer)
    saved = f"Your standing orders are saved: {receipt.order}."
    return {"said": [saved, *slip_remarks(asked.slips)]}


@pages.post("/standing")
@or_back_to(page)
def standing(t: int, link: int) -> ResponseReturnValue:
    said = _in_a_shared_commit(t, _set_standing).get("said", ())
    return done(url_for(".page", t=t, link=link), *said)


@pages.get("/sheet")
def sheet(t: int, link: int) -> str:
    view = (host := host_of(t)).view()
    text, read = SignUps(host).to_change(link)
    form = view.tournament.form
    by_fields = read and not (view.rules.hooks.builder or form.gathered_by)
    facts = {"pasted": text, "filled": filled_with(form, read) if by_fields else None}
    here = url_for(".sheet", t=t, link=link)
    return tournament.page(
        "sign_up.html", t, view, here, link=link, needs=needs_of(view.house), **facts
    )


@once
def _change_sheet(t: int, link: int, text: str) -> ResponseReturnValue:
    SignUps(host_of(t)).change(link, text)
    return redirect(url_for(".page", t=t, link=link), 303)


@pages.post("/sheet/pasted")
@or_back_to(sheet)
def sheet_pasted(t: int, link: int) -> ResponseReturnValue:
    return _change_sheet(t, link, signup.pasted_text(t))


@pages.post("/sheet/built")
@or_back_to(sheet)
def sheet_built(t: int, link: int) -> ResponseReturnValue:
    return _change_sheet(t, link, signup.built_text(t))


@pages.post("/retract")
@or_back_to(page)
@once
def retract(t: int, link: int) -> ResponseReturnValue:
    text = SignUps(host_of(t)).retract(link)
    del keys().held
    return signup.form(t, text)
