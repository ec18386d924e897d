"""The GM's desk: entries before the draw, and then the turn and its posts."""

from flask import abort, g, request, url_for

from tiltyard.errors import Refused
from tiltyard.host import GM, Host, View
from tiltyard.host.access.signups import SignUps
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.render import FORMATS, render_parts
from tiltyard.text import plural
from tiltyard.web.forms.reading import or_back_to, pasted_or_uploaded, ticked, typed
from tiltyard.web.pages.gm.frame import action, gm_page, pages, typed_number
from tiltyard.web.site.once import once
from tiltyard.web.site.shared import site
from tiltyard.web.site.tournament import host_of


def _post_in_formats(view: View, which: str, formats: tuple[str, ...]) -> dict[str, list[str]]:
    def make() -> dict[str, list[str]]:
        blocks = (
            view.reminder() if which == "reminder" else view.post(int(which) if which else None)
        )
        return {format: render_parts(blocks, format) for format in formats}

    moment = (view.version, view.clock)  # a call for orders says who is ready, and by when
    return site().cached((moment, "post", which, formats), make)


@pages.get("")
def desk(t: int) -> str:
    host = host_of(t)
    view = host.view(GM)
    own = view.settings.dialect
    post = _post_in_formats(host.view(), "", (*FORMATS,) if own == "text" else (own,))
    waiting = [] if view.turn else SignUps(host).waiting(view)
    public = site().base + url_for("signup.form", t=t)
    return gm_page("desk", t, view, post=post, waiting=waiting, public=public)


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
    post = _post_in_formats(view, which, (*FORMATS,))
    return gm_page("posts", t, view, choices=choices, which=which, post=post)


@action(desk)
def admit(host: Host) -> str:
    with host.transaction():
        names = [SignUps(host).admit(link) for link in request.form.getlist("link", int)]
    return f"Admitted {names[0] if len(names) == 1 else plural(len(names), 'sheet')}."


@action(desk)
def decline(host: Host) -> str:
    SignUps(host).decline(typed_number("link"), typed("reason"))
    return "The sheet is declined."


@action(desk)
def enter(host: Host) -> str:
    host.enter(pasted_or_uploaded("sheets"), ticked("lenient"))
    return "The sheets are entered. Make their players' links under Players."


@action(desk)
def add_stock(host: Host) -> str:
    host.add_stock(
        [typed("which")] * min(typed_number("count"), 257)
        if typed("which")
        else typed_number("count")
    )
    return "The stock opponents are entered."


def _dice(host: Host) -> list[str]:
    """After any that are on record already."""
    return (host.view().rolled or []) + (typed("dice").split(",") if typed("dice") else [])


@action(desk)
def draw(host: Host) -> str:
    places = [line.strip() for line in typed("pairings").splitlines() if line.strip()]
    host.draw(places or None, _dice(host), seeded=ticked("seeded"))
    return "The draw is made."


@action(desk)
def advance(host: Host) -> str:
    entry = host.advance(ticked("force"), typed("stamp"), _dice(host))
    return f"Turn {entry.turn} is resolved."


@pages.post("/order")
@or_back_to(desk)
@once
def order(t: int) -> str:
    name, words = typed("name"), typed("order")
    g.receipts = [host_of(t).order(name, words, typed("stamp"), ticked("mistyped"))]
    return desk(t)


@pages.post("/orders")
@or_back_to(desk)
@once
def orders(t: int) -> str:
    g.receipts, errors = host_of(t).orders(typed("orders"), typed("stamp"))
    if errors:
        raise Refused(*errors)
    return desk(t)


@action(desk)
def unseal(host: Host) -> str:
    host.unseal(typed("reason"))
    return "The orders are open to you for this turn, and the record says so."


@action(desk)
def clock(host: Host) -> str:
    deadlines = Deadlines(host)
    changes = {"pause": deadlines.pause, "resume": deadlines.resume, "extend": deadlines.extend}
    (changes.get(typed("do")) or abort(400))()
    said = {"pause": "clock is paused", "resume": "clock runs again", "extend": "deadline is later"}
    return f"The {said[typed('do')]}."
