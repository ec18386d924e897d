"""Bringing a tournament of format 1 up to date, in the transaction that first opens it."""

import json
import zlib
from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import Connection, select, update

from tiltyard.engine import Id
from tiltyard.host.clock.clock import Clock
from tiltyard.record import format1
from tiltyard.record.entry import FORMAT, seal_of
from tiltyard.record.log import Log
from tiltyard.store import web_tables
from tiltyard.store.repository import Repository, checksum
from tiltyard.store.rows import EntryRow
from tiltyard.store.tables import entries, orders, tournaments


def migrate(repository: Repository) -> None:
    ours = tournaments.c.id == repository.id
    with repository.locked() as (connection, head):
        if connection.scalar(select(tournaments.c.format).where(ours)) == FORMAT:
            return  # another process was first
        ids = _convert_entries(connection, repository, head.number)
        _convert_orders(connection, repository, ids)
        links = web_tables.Rows(repository.database, web_tables.links)
        for link in links.all(tournament=repository.id):
            links.change({"entrant": ids.get(link.entrant, link.entrant)}, id=link.id)
        connection.execute(update(tournaments).where(ours).values(format=FORMAT))


def _convert_entries(connection: Connection, repository: Repository, head: int) -> dict[str, Id]:
    """Each old seat's id. A damaged entry is left as it is, to be named when it is needed."""
    ids: dict[str, Id] = {}
    turns: dict[int, int] = {}
    seal, opened = "", 0
    for number in range(1, head + 1):
        this = (entries.c.tournament == repository.id) & (entries.c.number == number)
        columns = (entries.c[name] for name in EntryRow._fields)
        row = EntryRow._make(connection.execute(select(*columns).where(this)).one())
        turns |= {row.turn: number} if row.kind == "turn" else {}
        opened = row.at if row.kind in ("draw", "turn", "undo") else opened
        with suppress(ValueError, TypeError):
            if json.loads(row.secret) and seal_of(json.loads(row.public), seal) == row.seal:
                connection.execute(update(entries).where(this).values(checksum=checksum(row)))
        seal = row.seal
        with suppress(zlib.error, TypeError):
            stored = zlib.decompress(connection.scalar(select(entries.c.state).where(this)) or b"")
            state = zlib.compress(format1.state(stored, ids, turns).dump(), 3)
            connection.execute(update(entries).where(this).values(state=state))
    # A clock used to follow a new turn only once a server saw it.
    if (clock := Clock.load(repository)).timetable:
        clock.unless_passed(datetime.fromtimestamp(opened, UTC)).store(repository)
    return ids


def _convert_orders(connection: Connection, repository: Repository, ids: dict[str, Id]) -> None:
    ours, log, then = orders.c.tournament == repository.id, Log(repository), None
    for row in connection.execute(select(orders).where(ours).order_by(orders.c.version)).all():
        then = then if then and then.head == row.head else log.state_after(row.head)
        given = row.given if row.standing else json.dumps(format1.order(row.given, then))
        converted = {"entrant": ids[row.entrant], "given": given}
        connection.execute(update(orders).where(ours, orders.c.version == row.version), converted)
