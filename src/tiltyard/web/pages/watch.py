"""The pages that everyone may see."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from tiltyard.api.advice import advise_in
from tiltyard.api.odds import Odds
from tiltyard.engine import Block
from tiltyard.errors import Refused
from tiltyard.host import View
from tiltyard.host.views.posts import tell
from tiltyard.render import FORMATS, render
from tiltyard.render.bracket import bracket_png, bracket_svg
from tiltyard.web.display import bracket, chart
from tiltyard.web.pages.tools import answer
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import fragment, host_of, page, shared_progress, watching

pages = Blueprint("watch", __name__)

LATEST_LINES = 14  # of the last turn, beside the bracket


@pages.get("/")
def home() -> str:
    listed = site().save.tournaments()
    if len(listed) == 1:
        return lists(listed[0].id)
    views = {one.id: host_of(one.id).view() for one in reversed(listed)}
    return render_template("home.html", views=views)


@pages.get("/health")
def health() -> Response:
    return Response("ok", mimetype="text/plain")


@pages.get("/t/<number:t>/poll")
def poll(t: int) -> Response:
    """Says nothing unless something has changed since the page was drawn."""
    now = shared_progress(t, request.args.get("news", ""), request.args.get("seen", ""))
    fresh = request.args.get("seen", now.seen) == now.seen
    response = Response(status=204) if fresh else Response(now.roll_call())
    if request.args.get("news") != now.news:
        response.headers["HX-Trigger"] = "news"
    return response


@pages.get("/t/<number:t>")
def lists(t: int) -> str:
    view = host_of(t).view()

    def make() -> str:
        brackets, boards = bracket.brackets(view.tournament), bracket.other_boards(view)
        facts = {"brackets": brackets, "boards": boards, "latest": _highlights(view)}
        return render_template("lists_body.html", t=t, view=view, **facts)

    return page("lists.html", t, view, body=fragment(view, "lists", make))


def _highlights(view: View) -> list[Block]:
    if view.turn < 2:
        return []
    told = tell(view, view.turn_entries(view.turn - 1), dice=False)
    lines = [one for one in told if getattr(one, "style", "") in ("story", "highlight")]
    results = [one for one in lines if getattr(one, "style", "") == "highlight"]
    return (lines if len(lines) <= LATEST_LINES else results or lines)[-LATEST_LINES:]


@pages.get("/t/<number:t>/story")
@pages.get("/t/<number:t>/story/<number:turn>")
def story(t: int, turn: int | None = None) -> str:
    view = host_of(t).view()
    last = max(view.turn - 1, 0)
    turn = last if turn is None else turn
    if turn > last:
        abort(404)

    def make() -> str:
        facts = {"turn": turn, "last": last, "blocks": view.post(turn)}
        return render_template("story_body.html", t=t, view=view, **facts)

    return page(
        "plain.html",
        t,
        view,
        title="The story",
        body=fragment(view, ("story", turn, view.clock), make),
    )


@pages.get("/t/<number:t>/sheets")
def sheets(t: int) -> str:
    view = watching(t)
    body = fragment(view, "sheets", lambda: render_template("sheets_body.html", view=view))
    return page("plain.html", t, view, title="Sheets", body=body)


@pages.get("/t/<number:t>/match/<number:number>")
def match(t: int, number: int) -> str:
    view = watching(t)
    if number - 1 not in view.replays:
        abort(404)
    fixture = view.tournament.fixtures()[number - 1]

    def make() -> str:
        replay = view.replay(number - 1)
        with_odds = view.may_see_odds or bool(fixture.winner)  # they can sway no order now
        with site().limits.solving():
            passages = chart.passages(replay, view.rules.wording_for(view.house), with_odds)
        sides = [view.tournament.sheets[name] for name in fixture.pair]
        facts = {"fixture": fixture, "sides": sides, "passages": passages}
        return render_template("match_body.html", view=view, **facts)

    body = fragment(view, ("match", number), make)
    return page("plain.html", t, view, title=" v ".join(fixture.pair), body=body)


@pages.get("/t/<number:t>/chances")
def chances(t: int) -> str:
    """From the public sheets, so that no order shows in them."""
    view = watching(t)
    if not view.may_see_odds or not view.turn:
        raise Refused(
            "the GM keeps the odds hidden for now" if view.turn else "no draw is made yet"
        )
    names = [name for name in view.tournament.remaining() if name not in view.hidden]
    pair = request.args.get("first", ""), request.args.get("second", "")
    found = None
    if any(pair):
        if not {*pair} <= {*names} or pair[0] == pair[1]:
            raise Refused("choose two different entrants who are still in")
        site().limits.odds.spend()
        advice = partial(advise_in, view.tournament, pair, pair[0], view.settings.allow_best)
        found = answer(view.tournament.contest(pair), [], advice)

    def make() -> str:
        now = view.prospects()
        shown = [pair for pair in now.tournament.pairs if {*pair} <= {*names}]
        with site().limits.solving():
            wins = {p: Odds(now.tournament.contest(p), now.under_way.get(p)).win for p in shown}
        return render_template("chances_body.html", view=view, wins=wins)

    body = fragment(view, "chances", make)
    return page("tournament_odds.html", t, view, names=names, pair=pair, answer=found, body=body)


def _download(content: Any, name: str, kind: str) -> Response:
    disposition = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(content, mimetype=kind, headers=disposition)


@pages.get("/t/<number:t>/record.json")
def record(t: int) -> Response:
    view = host_of(t).view()
    text = site().cached((view.version.mark, "record"), lambda: "".join(view.export_text()))
    return _download(text, "record.json", "application/json")


@pages.get("/t/<number:t>/story-<format>.txt")
def whole_story(t: int, format: str) -> Response:
    view = host_of(t).view()
    if format not in FORMATS:
        abort(404)
    text = site().cached((view.version.mark, format), lambda: render(view.story(), format))
    return _download(text, f"story-{format}.txt", "text/plain")


@pages.get("/t/<number:t>/bracket.<any(png, svg):kind>")
def picture(t: int, kind: str) -> ResponseReturnValue:
    view = host_of(t).view()
    if not view.turn:
        abort(404)
    draw = bracket_png if kind == "png" else bracket_svg
    drawn = site().cached((view.version.mark, kind), lambda: draw(view.tournament, view.name))
    return _download(drawn, f"bracket.{kind}", "image/png" if kind == "png" else "image/svg+xml")
