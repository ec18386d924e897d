"""What every page of one tournament shares: its host, its heading and its progress."""

import zlib
from collections.abc import Callable, Hashable
from datetime import timedelta
from typing import Any, NamedTuple

from flask import abort, g, render_template, request, url_for
from markupsafe import Markup

from tiltyard.errors import Refused
from tiltyard.host import GM, SPECTATOR, Host, View
from tiltyard.host.access.signups import SignUps
from tiltyard.host.clock.clock import Clock
from tiltyard.store.database import StorageError
from tiltyard.web.site.access import keys
from tiltyard.web.site.shared import site

SHARED_FOR = timedelta(seconds=0.5)
VERSION_DIGITS = 9  # so that versions sort as text


def host_of(t: int) -> Host:
    try:
        host = site().save.tournament(t)
    except StorageError:
        raise
    except Refused:
        abort(404)
    if host.id != t:  # it is another's name
        abort(404)
    return host


def watching(t: int) -> View:
    """A spectator's view, or the GM's for the GM."""
    return host_of(t).view(GM if keys().runs(t) else SPECTATOR)


def fragment(view: View, key: Hashable, make: Callable[[], str]) -> Markup:
    """Part of a page that changes only with the record. It must hold no form and no order."""
    g.view = view
    return Markup(site().cached((view.version.mark, view.viewer, key), make))


class Progress(NamedTuple):
    news: str  # when this changes, the whole page is out of date
    seen: str  # and when this does, only the roll call
    clock: Clock
    roll_call: Callable[[], Markup]


def progress(t: int, view: View) -> Progress:
    host = host_of(t)
    waiting = [] if view.turn else SignUps(host).numbers()
    news = f"{view.version.mark}-{zlib.crc32(repr(waiting).encode()):x}"
    clock = view.clock
    seen = f"{view.version.version:0{VERSION_DIGITS}}-{zlib.crc32(repr(clock).encode()):x}"

    def make() -> str:
        facts = {"view": view, "clock": clock, "waiting": len(waiting), "news": news, "seen": seen}
        return render_template("roll_call.html", t=t, **facts)

    return Progress(news, seen, clock, lambda: Markup(site().cached((news, seen), make)))


def shared_progress(t: int, news: str, seen: str) -> Progress:
    """A crowd's polls share one look at the save, unless a page is newer than that look."""
    now, last = site().save.now(), site().progress.get(t)
    if last:
        known: Progress = last[1]
        is_behind = "" < seen[:VERSION_DIGITS] < known.seen[:VERSION_DIGITS]
        will_do = is_behind or (known.news == news and seen <= known.seen)
        if will_do and timedelta(0) <= now - last[0] < SHARED_FOR:
            return known
        site().progress[t] = (now, known)  # the others need not look meanwhile
    known = progress(t, host_of(t).view())
    site().progress[t] = (now, known)
    return known


class Heading(NamedTuple):
    title: str
    stage: str
    tabs: list[tuple[str, str]]

    @property
    def current(self) -> str:
        within = (tab for _, tab in self.tabs if f"{request.path}/".startswith(f"{tab}/"))
        return max(within, key=len, default=self.tabs[0][1])


def _heading(t: int, view: View) -> Heading:
    runs, players = keys().runs(t), list(keys().players(t).values())
    tabs = [("Lists", url_for("watch.lists", t=t)), ("Story", url_for("watch.story", t=t))]
    tabs.append(("Sheets", url_for("watch.sheets", t=t)))
    if view.turn > 1:
        tabs.append(("Luck", url_for("luck.luck", t=t)))
    if view.turn and not view.champion and (view.may_see_odds or runs):
        tabs.append(("Chances", url_for("watch.chances", t=t)))
    if not view.turn and not players:
        tabs.append(("Sign up", url_for("signup.form", t=t)))
    for link in players:
        label = link.player_in(view) if len(players) > 1 else None
        tabs.append((label or "My page", url_for("player.page", t=t, link=link.id)))
    if view.is_night or (runs and not view.champion):
        tabs.append(("Game night", url_for("night.page", t=t)))
    if runs:
        tabs.append(("GM", url_for("gm.desk", t=t)))
    stage = f"{view.champion} is champion" if view.champion else view.stage
    return Heading(view.name, stage, tabs)


def page(template: str, t: int, view: View, here: str | None = None, **facts: Any) -> str:
    """`here` is the page's own address, for when it is the answer to a form."""
    here = here or (request.full_path if request.method == "GET" else url_for("watch.lists", t=t))
    g.here, g.view = here, view
    facts |= {"heading": _heading(t, view), "progress": progress(t, view)}
    return render_template(template, t=t, view=view, **facts)
