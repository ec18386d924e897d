"""A game night's one page. It asks each browser what its links let it answer."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tiltyard.errors import Refused
from tiltyard.host import SPECTATOR, Viewer
from tiltyard.host.ordering import Unwise
from tiltyard.host.orders.open_turn import Wish
from tiltyard.table import OrderWanted
from tiltyard.table.joining import Codes
from tiltyard.table.night import Night, Players
from tiltyard.table.night_view import Asked, NightView
from tiltyard.web.display import bracket
from tiltyard.web.display.story import story
from tiltyard.web.forms.order import boxes_of, picked_parts
from tiltyard.web.forms.reading import or_back_to, ticked, typed
from tiltyard.web.pages.table import typed_entry, typed_modifier
from tiltyard.web.site import tournament
from tiltyard.web.site.access import keys
from tiltyard.web.site.guard import LOOPBACK
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import fragment, host_of

pages = Blueprint("night", __name__, url_prefix="/t/<number:t>/night")


def _looking(t: int) -> tuple[NightView, Players]:
    """The GM's screen is the whole table's, as is a phone with several links."""
    view = (host := host_of(t)).view()
    if keys().runs(t):
        return NightView.of(view), None
    names = {name for link in keys().players(t).values() if (name := link.player_in(view))}
    return NightView.of(host.view(Viewer(min(names)) if len(names) == 1 else SPECTATOR)), names


def _own(view: NightView, by: Players) -> list[Asked]:
    return [one for one in view.asked if by is None or any(x in by for x in one.players)]


def _shown(t: int, **_: str) -> str:
    view, by = _looking(t)
    own, shared = _own(view, by), NightView.of(view, SPECTATOR)
    orderers = (one.wanted.who for one in own if isinstance(one.wanted, OrderWanted))

    def lists() -> str:
        brackets, boards = bracket.brackets(view.tournament), bracket.other_boards(shared)
        facts = {"brackets": brackets, "boards": boards, "latest": []}
        return render_template("lists_body.html", t=t, view=shared, **facts) if view.turn else ""

    facts: dict[str, Any] = {
        "is_gm": by is None,
        "mine": by or (),
        "own": own,
        "may_undo": view.may_undo(by),
        "boxes": {name: boxes_of(view.form_of(name), {}) for name in orderers},
        "latest": fragment(shared, "night", lambda: story(shared.latest(), True)),
        "lists": fragment(shared, "night lists", lists),
    }
    if by is None:
        address = site().address
        facts["reachable"] = address and address.host not in (*LOOPBACK, "::1", "0.0.0.0")
        facts["untried"] = not request.url.startswith(site().base)  # even by the GM
        facts["linked"] = Codes(host_of(t)).links()
        facts["address"] = site().base + url_for("night.page", t=t)
    return tournament.page("night.html", t, view, url_for("night.page", t=t), **facts)


@pages.get("")
def page(t: int) -> ResponseReturnValue:
    """Open pages ask again and again, and are told nothing `unless` the record has moved."""
    if request.args.get("unless") == host_of(t).version().mark:
        return Response(status=204)
    return _shown(t)


def _back(t: int) -> ResponseReturnValue:
    return redirect(url_for(".page", t=t), 303)


def _wish(view: NightView, asked: Asked | None) -> Wish:
    if not (asked and isinstance(asked.wanted, OrderWanted)) or "entry" in request.form:
        return typed_entry()
    return picked_parts(view.form_of(asked.wanted.who), "answer-")


def _playing(t: int) -> tuple[NightView, Players]:
    view, by = _looking(t)
    return (view, by) if by is None or by else abort(403)


@pages.post("/answer/<stamp>")
@or_back_to(_shown)
def answer(t: int, stamp: str) -> ResponseReturnValue:
    view, by = _playing(t)
    asked = next((one for one in _own(view, by) if one.stamp == stamp), None)
    try:
        Night(host_of(t)).answer(stamp, _wish(view, asked), by, ticked("anyway"))
    except Unwise as unwise:
        g.warnings = unwise.args
        return _shown(t), 422
    return _back(t)


@pages.post("/tally/<key>")
def tally(t: int, key: str) -> str:
    view, by = _playing(t)
    asked = next((one for one in _own(view, by) if one.key == key), None)
    if not (asked and isinstance(asked.wanted, OrderWanted)):
        return ""
    try:
        figures, warnings = view.tried(asked.wanted.who, _wish(view, asked))
    except Refused as refusal:
        figures, warnings = {}, refusal.args
    return render_template("tally.html", tally={"figures": figures, "warnings": warnings})


@pages.post("/undo")
@or_back_to(_shown)
def undo(t: int) -> ResponseReturnValue:
    _, by = _playing(t)
    Night(host_of(t)).undo(typed("seen"), by)
    return _back(t)


def _command(do: Callable[[Night, str], None]) -> None:
    """Makes a function the target of one of the GM's forms. It is given what the form saw."""

    @or_back_to(_shown)
    def post(t: int) -> ResponseReturnValue:
        if not keys().runs(t):
            abort(403)
        do(Night(host_of(t)), typed("seen"))
        return _back(t)

    pages.add_url_rule(f"/{do.__name__}", do.__name__, post, methods=["POST"])


@_command
def begin(night: Night, seen: str) -> None:
    players = NightView.of(night.host.view()).players
    night.begin(players if typed("dice") == "real" else [], seen)


@_command
def modify(night: Night, seen: str) -> None:
    night.modify(typed_modifier(), seen)


_command(Night.finish)
_command(Night.stop)
