"""The web host under load, on loopback: `python -m bench.load`.

Two server processes share one database. 200 spectators poll every second, and reload when there is
news. On each of Kingdom's rest days all 121 players post at once: an order, or standing orders from
the few who are out. On joust days the four who ride do. Turns resolve once all orders are in.

The trivial page is /health. It is timed twice: asked for during each rush, and in a second run of
the same crowd in which it stands in for every request.
"""

import asyncio
import random
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

import tiltyard
from tiltyard.host import Viewer, open_save
from tiltyard.host.access.links import Links
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.host.orders.open_turn import OpenTurn

PLAYERS, SPECTATORS, TURNS = 121, 200, 6
POLL = 1.0  # seconds; a real page asks every 4
PATIENCE = 120
STANCES = ("Lance", "Eagle", "Boar", "Lion")
STATS = ("Balance", "Build", "Eye", "Muscle")


class Browser:
    """Just enough HTTP, so that the crowd leaves the cores to the servers."""

    def __init__(self, port, times, trivial):
        self.port, self.times, self.trivial = port, times, trivial
        self.cookie, self.stream = "", None

    async def ask(self, kind, path, form=None):
        self.stream = self.stream or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.stream
        if self.trivial and kind:
            path, form = "/health", None
        body = urlencode(form) if form else ""
        began = time.perf_counter()
        writer.write(
            f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Cookie: {self.cookie}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"HX-Request: true\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        page = await reader.readexactly(int(_found(r"Content-Length: (\d+)", head) or 0))
        self.times[kind].append(time.perf_counter() - began)
        if int(head.split()[1]) >= 400:
            raise RuntimeError(f"{path}: {head.splitlines()[0]}")
        self.cookie = _found(r"Set-Cookie: ([^;]+)", head) or self.cookie
        if "Connection: close" in head:
            self.close()
        return head, page.decode()

    def close(self):
        if self.stream:
            self.stream[1].close()
        self.stream = None


def _found(pattern, text):
    return (found := re.search(pattern, text, re.IGNORECASE)) and found[1]


async def spectate(browser, delay):
    _, page = await browser.ask(None, "/t/1")
    await asyncio.sleep(delay)
    address = None
    while True:
        address = _found(r'hx-get="([^"]+)"', page) or address
        head, page = await browser.ask("poll", address.replace("&amp;", "&"))
        if "hx-trigger: news" in head.lower():
            _, page = await browser.ask("spectator's page", "/t/1")
        await asyncio.sleep(POLL)


async def sign_in(browser, token):
    csrf = _found(r'name="csrf_token" value="([^"]+)"', (await browser.ask(None, "/key"))[1])
    head, _ = await browser.ask(None, "/key", {"csrf_token": csrf, "link": token})
    return browser, _found(r"Location: (\S+)", head), csrf


async def post(browser, home, csrf, action, form):
    hidden = {"csrf_token": csrf, "once": secrets.token_urlsafe(12)}
    await browser.ask("order", f"{home}/{action}", hidden | form)


async def probe(browser):
    while True:
        await browser.ask("trivial", "/health")
        await asyncio.sleep(0.02)


@dataclass
class Figures:
    times: dict
    sent: int = 0
    lost: int = 0
    not_once: int = 0  # turns that were resolved twice, or never

    def p95(self, *kinds):
        times = sorted(one for kind in kinds for one in self.times[kind])
        return times[int(0.95 * len(times))]


async def crowd(host, tokens, ports, trivial, spectators, turns):
    figures, luck, browsers = Figures(defaultdict(list)), random.Random(1), []

    def browser():
        browsers.append(Browser(ports[len(browsers) % len(ports)], figures.times, trivial))
        return browsers[-1]

    players = {name: await sign_in(browser(), token) for name, token in tokens.items()}
    for one, home, _ in players.values():
        await one.ask(None, home)
    watching = [
        asyncio.create_task(spectate(browser(), POLL * luck.random())) for _ in range(spectators)
    ]
    await asyncio.sleep(2 * POLL)
    for turn in range(1, turns + 1):
        view, orders, standing, rush = host.view(), {}, {}, []
        resting = turn % 2 == 0
        for name, player in players.items():
            if name in view.called[: None if resting else 4]:
                words = (f"train {luck.choice(STATS)}", f"Stances: {luck.choice(STANCES)}")
                orders[name] = words[not resting]
                # A knight whose lances are all broken would first be warned.
                form = {"stamp": view.stamp, "written": orders[name], "anyway": "yes"}
                rush.append(post(*player, "order", form))
            elif resting:
                standing[name] = luck.choice(STANCES)
                rush.append(post(*player, "standing", {"more": standing[name]}))
        probes = [
            asyncio.create_task(probe(browser())) for _ in range(8 * (resting and not trivial))
        ]
        await asyncio.gather(*rush)
        for task in probes:
            task.cancel()
        while not trivial and host.view().turn == view.turn:
            await asyncio.sleep(0.2)
        await asyncio.sleep(1.5 * POLL)
        if not trivial:
            _count_losses(host, view.turn, orders, standing, figures)
    for task in watching:
        if task.done():
            task.result()
        task.cancel()
    for one in browsers:
        one.close()
    return figures


def _count_losses(host, turn, orders, standing, figures):
    state = host.state()
    played, in_words = host.log.whole_act(state.span(turn).last), OpenTurn(state).in_words
    obeyed = {state.name(entrant): in_words(given) for entrant, given in played.orders.items()}
    figures.sent += len(orders) + len(standing)
    figures.lost += sum(obeyed.get(name) != order for name, order in orders.items())
    for name, stance in standing.items():
        figures.lost += host.view(Viewer(name)).standing_orders[name].get("Stances") != stance
    view = host.view()
    entries = [one for one in view.entries() if (one.kind, one.turn) == ("turn", turn)]
    figures.not_once += len(entries) != 1 or view.turn != turn + 1


@contextmanager
def _server(target):
    command = [sys.executable, "-m", "tiltyard", "serve", target, "--port", "0", "--no-link"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield int(_found(r":(\d+)/", process.stdout.readline()))
        finally:
            process.terminate()


def measure(target, players=PLAYERS, spectators=SPECTATORS, turns=TURNS):
    """The figures of the real run, and of the run with only the trivial page."""
    examples = tiltyard.example_sheets("kingdom")
    sheets = [
        replace(examples[at % len(examples)], name=f"Knight {at + 1}", homeland=None)
        for at in range(players)
    ]
    with open_save(target, create=True) as save, ExitStack() as stack:
        host = save.new(sheets[0].house)
        host.enter(tiltyard.write_sheets(sheets))
        host.draw()
        tokens = Links(save.database).for_players(host, [sheet.name for sheet in sheets])
        Deadlines(host).set(None, True)
        ports = [stack.enter_context(_server(target)) for _ in range(2)]
        runs = (crowd(host, tokens, ports, trivial, spectators, turns) for trivial in (False, True))
        return [asyncio.run(asyncio.wait_for(run, PATIENCE)) for run in runs]


def report(database, real, control):
    kinds = ("order", "poll", "spectator's page")
    print(f"{database}: {real.sent} orders, {real.lost} lost;", end=" ")
    print(f"{TURNS - real.not_once} of {TURNS} turns resolved exactly once")
    print(f"  {'95th percentile':<30}{'requests':>9}{'ms':>8}")
    for kind in (*kinds, "trivial"):
        label = "trivial page, during a rush" if kind == "trivial" else kind
        print(f"  {label:<30}{len(real.times[kind]):>9}{1000 * real.p95(kind):>8.0f}")
    print(f"  {'trivial page in place of all':<39}{1000 * control.p95(*kinds):>8.0f}")
    worst, overall = max(map(real.p95, kinds)), real.p95(*kinds)
    during = real.p95("trivial")
    print(f"  against the trivial page during a rush: {overall / during:.1f} times", end=" ")
    print(f"(the slowest kind {worst / during:.1f})")
    print(f"  against the trivial page in place of all: {overall / control.p95(*kinds):.1f} times")


def main():
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    import postgres

    with tempfile.TemporaryDirectory() as folder:
        report("SQLite", *measure(str(Path(folder, "load.save"))))
    if not postgres.programs():
        print("PostgreSQL is not installed, so it was not measured")
        return
    with postgres.server() as url:
        report("PostgreSQL", *measure(url))


if __name__ == "__main__":
    main()
