"""Table mode. A match lives in its signed address, so it needs no storage and survives a reload."""

from contextlib import suppress
from typing import Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer

from tiltyard.api.play import some_seed
from tiltyard.api.sheets import write_sheets
from tiltyard.errors import Refused
from tiltyard.render import FORMATS, render_parts
from tiltyard.table import FINISH, LiveMatch, Modifier, Setup
from tiltyard.text import look_up, whole_number
from tiltyard.web.forms.pair import FIRST_GAME, Pair, pair_page, typed_pair
from tiltyard.web.forms.reading import or_back_to, typed
from tiltyard.web.site.shared import site

pages = Blueprint("table", __name__, url_prefix="/table")

MOST_WARNINGS = 8  # that the address carries


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], "table")


def _kept(match: str) -> dict[str, Any]:
    try:
        return dict(_signer().loads(match))
    except BadData:
        abort(404)


def _load(match: str) -> tuple[dict[str, Any], LiveMatch]:
    site().limits.table.spend()
    kept = _kept(match)
    first, second = Pair(*kept["pair"]).read().contest.sheets
    by_hand = (first.name, second.name) if kept["mode"] == "table" else ()
    bots = (second.name,) if kept["mode"] == "practice" else ()
    second = second.public() if bots else second  # with no orders, the bot plays its best
    return kept, LiveMatch(first, second, Setup(bots, by_hand, kept["seed"]), kept["entries"])


def _go_to(kept: dict[str, Any]) -> ResponseReturnValue:
    return redirect(url_for(".play", match=_signer().dumps(kept)), 303)


def typed_entry() -> str:
    return " ".join(request.form.getlist("entry")).replace("\0", "")


def typed_modifier() -> Modifier:
    return Modifier(typed("who"), whole_number(typed("amount"), -100, 100), typed("source"))


@pages.get("")
@pages.get("/<rules>")
def setup(rules: str = FIRST_GAME) -> str:
    return pair_page("table_setup.html", rules)


@pages.get("/match/<match>/again")
def again(match: str) -> str:
    kept = _kept(match)
    pair = Pair(*kept["pair"])
    return pair_page("table_setup.html", pair.rules, pair, mode=kept["mode"])


@pages.post("/<rules>")
@or_back_to(setup)
def begin(rules: str) -> ResponseReturnValue:
    site().limits.table.spend()
    pair = typed_pair(rules)
    contest, warnings = pair.read()
    first, second = (write_sheets([sheet]) for sheet in contest.sheets)
    mode = look_up("way to play", typed("mode"), ("table", "rolled", "practice"))
    pair = pair._replace(first=first, second=second)
    kept = {"pair": pair, "mode": mode, "seed": some_seed(None), "entries": []}
    more = len(warnings) - MOST_WARNINGS
    kept["warnings"] = warnings[:MOST_WARNINGS] + [f"and {more} more"] * (more > 0)
    _load(_signer().dumps(kept))  # refuses a pair that can't meet in this event
    return _go_to(kept)


@pages.get("/match/<match>")
def play(match: str) -> str:
    with site().limits.solving():
        kept, live = _load(match)
        (odds, assumes), worth = live.odds_and_assumption(), {}
        with suppress(Refused):  # no choice is wanted, or best play is out of reach
            worth = live.options()
    blocks = live.blocks()
    post = {} if live.wanted else {format: render_parts(blocks, format) for format in FORMATS}
    facts = {"win": odds.win, "assumes": assumes, "blocks": blocks, "post": post}
    facts["warnings"] = kept.get("warnings")
    return render_template("table.html", match=match, live=live, worth=worth, **facts)


@pages.post("/match/<match>")
@or_back_to(play)
def enter(match: str) -> ResponseReturnValue:
    with site().limits.solving():
        kept, live = _load(match)
        if typed("do") == "undo":
            live.undo()
        elif typed("do") == "finish":
            live.enter(FINISH)
        elif typed("do") == "modify":
            live.enter(typed_modifier())
        else:
            live.enter(typed_entry())
    return _go_to(kept | {"entries": live.entries})
