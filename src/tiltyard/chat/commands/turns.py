"""The GM, from turn to turn."""

from typing import Literal

from tiltyard.chat import posts
from tiltyard.chat.actions import Box, Reply, command, press
from tiltyard.chat.commands.orders import receipt_lines
from tiltyard.chat.messages import said
from tiltyard.chat.request import Request, check_turn
from tiltyard.engine import Table
from tiltyard.errors import Refused, Remedy
from tiltyard.host.clock.clock import Clock
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.corrections.inventions import MAX_NOTE
from tiltyard.host.jobs.deadlines import Deadlines

NOTE_BOX = Box("A note for the next post", "Your own words", MAX_NOTE)


@command("gm")
def resolve(request: Request) -> Reply:
    """Play the turn. It asks first if orders are missing."""
    return resolve_turn(request, request.as_gm().view().stamp, "ask")


@press()
def resolve_turn(request: Request, stamp: str, if_late: str) -> Reply:
    check_turn(request.as_gm().view(), stamp, "/gm resolve plays the present turn")
    try:
        entry = request.host.advance(if_late == "force", stamp, since=request.arrived)
    except Refused as refusal:
        if getattr(refusal.args[0], "remedy", None) != Remedy.FORCE:
            raise
        anyway = ("Resolve with their standing orders", "resolve_turn", stamp, "force")
        buttons = [request.channel.button(*anyway, colour="danger")]
        return said(f"Still {'; '.join(refusal.args)}.", rows=[buttons])
    return said(f"Turn {entry.turn} is resolved.")


@command("gm")
def remind(request: Request) -> Reply:
    """Post who still owes orders. Only those who asked are pinged."""
    request.channel.post(posts.reminder(request.channel, request.as_gm().view()))
    return said("The reminder is on its way.")


@command("gm", {"text": "Leave it out to write several paragraphs"}, box=NOTE_BOX)
@press(NOTE_BOX)
def note(request: Request, text: str = "") -> Reply:
    """Put your own words into the next turn's post."""
    (host := request.as_gm()).note(text or request.typed)
    view = host.view()
    post = "next turn's" if view.turn else "draw's"
    return said(
        "Your note is posted." if view.champion else f"Your note goes into the {post} post."
    )


@command("gm", {"entrant": "Their name", "words": "As the player gave it"})
def order(request: Request, entrant: str, words: str) -> Reply:
    """Enter an order that a player sent you."""
    return said(*receipt_lines(request.as_gm().order(entrant, words)))


@command(
    "gm",
    {
        "first": "Such as 2027-03-26 20:00",
        "zone": "Type a city, such as London or Chicago",
        "every": "How many units lie between deadlines",
    },
)
def deadline(
    request: Request,
    first: str,
    zone: str,
    every: int,
    unit: Literal["days", "hours", "minutes"] = "days",
) -> Reply:
    """Have turns resolve by themselves at set times."""
    host, timetable = request.as_gm(), Timetable.read(zone, first, every, unit)
    with host.transaction():
        Deadlines(host).set(timetable, host.view().clock.early)
        Deadlines(host).resume()
    return _clock_changed(request)


@command("gm", {"change": "Extend puts this deadline off until the next"})
def clock(request: Request, change: Literal["pause", "resume", "extend", "remove"]) -> Reply:
    """Pause, resume, extend or remove the deadline."""
    deadlines = Deadlines(host := request.as_gm())
    if change == "remove":
        deadlines.set(None, host.view().clock.early)
    else:
        getattr(deadlines, change)()
    return _clock_changed(request)


def _clock_changed(request: Request) -> Reply:
    view = request.host.view()
    news = clock_in_words(view.clock) or "There is no deadline."
    request.channel.post(posts.with_buttons(request.channel, view, said(news)))
    return said(news)


def clock_in_words(clock: Clock) -> str:
    if clock.paused:
        return "The clock is paused: no turn resolves by itself until the GM uses /gm clock."
    if not (table := clock.timetable):
        return ""
    return f"Orders are next due on {table.local:%a %d %b %Y at %H:%M %Z}, and then {table}."


@command(
    "gm",
    {
        "live": "Matches stop for each choice, in threads. It sets early too.",
        "early": "A turn resolves as soon as all orders are in",
        "show_odds": "Players get odds and advice while play goes on",
        "allow_best": "Players may have the solver choose",
        "hide_stock": "Only you see stock opponents' sheets",
    },
)
def settings(
    request: Request,
    live: bool | None = None,
    early: bool | None = None,
    show_odds: bool | None = None,
    allow_best: bool | None = None,
    hide_stock: bool | None = None,
) -> Reply:
    """See or change how the tournament is run."""
    switches = {"show_odds": show_odds, "allow_best": allow_best, "hide_stock": hide_stock}
    pace = None if live is None else "choice" if live else "match"
    early = live or None if early is None else early
    with (host := request.as_gm()).transaction():
        view = host.view()
        asked = {name: x for name, x in (switches | {"pace": pace}).items() if x is not None}
        if view.settings.changed(**asked) != view.settings:
            host.configure(**asked)
        if early is not None:
            Deadlines(host).set_early(early)
    view = host.view()
    now = {"live": view.settings.pace == "choice", "early": view.clock.early}
    now |= {name: getattr(view.settings, name) for name in switches}
    rows = tuple((name, "yes" if on else "no") for name, on in now.items())
    return said(Table("Settings", ("Setting", "In force"), rows), clock_in_words(view.clock))
