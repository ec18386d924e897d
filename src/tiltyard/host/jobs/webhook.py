"""Each turn's post goes to Discord from a queue in the save, so that play never waits for it."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tiltyard.errors import Refused
from tiltyard.host.host import Host
from tiltyard.host.jobs import discord
from tiltyard.host.jobs.news import news_since
from tiltyard.host.views.view import View
from tiltyard.render.chat import with_file
from tiltyard.store import web_tables
from tiltyard.store.database import Database
from tiltyard.store.web_tables import Rows

LEASE = 120  # seconds for which a sender has the queue to itself
LONGEST_BACKOFF = 3600

Queued = str | Sequence[str]  # a message's text, or the fields of a `discord.Message`


class Status(NamedTuple):
    """All that anyone is told of a webhook."""

    active: bool
    waiting: int
    problem: str


def hooked(database: Database) -> list[int]:
    """The tournaments that have a webhook."""
    return [row.tournament for row in Rows(database, web_tables.webhooks).all() if row.address]


class Webhook:
    def __init__(self, host: Host, origin: str | None = None) -> None:
        """`origin` stands in for Discord, for a mock."""
        self.host, self.origin = host, origin
        self.rows = Rows(host.repository.database, web_tables.webhooks)

    def set(self, address: str, thread: str = "") -> None:
        """A greeting goes first, which shows whether the address works."""
        discord.check_address(address, self.origin)
        address = discord.in_thread(address, thread) if thread else address
        greeting = json.dumps(["The heralds will cry each turn of the tournament here."])
        with self.host.transaction():
            self.remove()
            self.rows.add(
                tournament=self.host.id,
                address=address,
                posted=self.host.version().number,
                queue=greeting,
                not_before=0,
                failures=0,
                problem="",
            )

    def remove(self) -> None:
        self.rows.drop(tournament=self.host.id)

    def status(self) -> Status:
        if not (row := self.rows.first(tournament=self.host.id)):
            return Status(False, 0, "")
        return Status(bool(row.address), len(json.loads(row.queue)), row.problem)

    def deliver(self, now: float) -> bool:
        """Try the next message, if one is due; true if so. Of several processes, one sends it."""
        ours = {"tournament": self.host.id}
        row = self.rows.first(**ours)
        if not row or not row.address or row.not_before > now:
            return False
        if row.queue == "[]" and row.posted == self.host.version().number:
            return False
        as_read = {"not_before": row.not_before, "posted": row.posted, "queue": row.queue}
        if not self.rows.change({"not_before": now + LEASE}, **ours, **as_read):
            return False
        view = self.host.view()
        queue = [*json.loads(row.queue), *_messages(view, row.posted)]
        changes: dict[str, Any] = {"posted": view.version.number, "not_before": now}
        if queue:
            changes |= self._send(row.address, queue, row.failures, now)
        self.rows.change(changes, **ours, not_before=now + LEASE)
        return bool(queue)

    def _send(self, address: str, queue: list[Queued], failures: int, now: float) -> dict[str, Any]:
        began = time.monotonic()
        first = queue[0]
        message = discord.Message(first) if isinstance(first, str) else discord.Message(*first)
        try:
            discord.check_address(address, self.origin)
        except Refused:
            reply = discord.Reply("gone", problem="The stored address is not Discord's")
        else:
            reply = discord.send(address, message, self.host.view().name)
        if reply.outcome == "gone":  # Discord bans those who keep calling a dead webhook
            return {"address": None, "queue": "[]", "problem": reply.problem}
        failures = failures + 1 if reply.outcome == "failed" else 0
        wait = min(5 * 2 ** min(failures - 1, 20), LONGEST_BACKOFF) if failures else reply.wait
        done = reply.outcome in ("sent", "rejected")
        return {
            "address": discord.in_thread(address, reply.thread) if reply.thread else address,
            "queue": json.dumps(queue[done:]),
            "not_before": now + (time.monotonic() - began) + wait,
            "failures": failures,
            "problem": reply.problem,
        }


def _messages(view: View, posted: int) -> Iterator[Queued]:
    for entry in news_since(view, posted):
        (*messages, final), file = with_file(view.news(entry))
        yield from messages
        yield discord.Message(final, f"turn-{entry.turn}.txt", file) if file else final
