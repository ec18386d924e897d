"""What the web host and the bot keep beside the record. Changing a table takes a migration."""

from functools import cache
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Row,
    Select,
    Table,
    Text,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from tiltyard.store.database import Database
from tiltyard.store.tables import metadata, tournaments

secrets = Table(
    "tiltyard_secrets",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

links = Table(
    "tiltyard_links",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # SHA-256; the link itself is not kept
    Column("role", Text, nullable=False),
    Column("tournament", ForeignKey(tournaments.c.id)),  # none for the owner of the whole save
    Column("entrant", Text),  # a player's, once admitted
)

sign_ups = Table(
    "tiltyard_sign_ups",
    metadata,
    Column("link", ForeignKey(links.c.id, ondelete="CASCADE"), primary_key=True),
    Column("tournament", ForeignKey(tournaments.c.id), nullable=False),
    Column("sheet", Text, nullable=False),  # as posted, with its standing orders
    Column("claims", Text, nullable=False),  # JSON: its name, and what else no other may have
    Column("declined", Text),  # the GM's reason
)

deadlines = Table(
    "tiltyard_deadlines",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("zone", Text),
    Column("wall", Text),  # the next deadline on that zone's clocks
    Column("minutes", Integer),
    Column("early", Boolean, nullable=False),
    Column("paused", Boolean, nullable=False),
)

webhooks = Table(
    "tiltyard_webhooks",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("address", Text),  # with its thread, if any; none once Discord has disowned it
    Column("posted", Integer, nullable=False),  # the last entry that was queued
    Column("queue", Text, nullable=False),  # JSON: the messages still to send
    Column("not_before", Double, nullable=False),  # Unix time
    Column("failures", Integer, nullable=False),
    Column("problem", Text, nullable=False),
)

# Discord's ids are kept as text.
channels = Table(
    "tiltyard_channels",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("key", Text, nullable=False),  # in each button, so that it works on no other save
    Column("server", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("gm", Text, nullable=False),
    Column("role", Text, nullable=False),  # whose members are GMs too, or ""
    Column("posted", Integer, nullable=False),  # the last entry that was queued
    Column("reminded", Text, nullable=False),  # the last deadline that players were told of
    Column("threads", Text, nullable=False),  # JSON: by live match, its thread once it is made
)

accounts = Table(
    "tiltyard_accounts",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("account", Text, primary_key=True),
    Column("link", ForeignKey(links.c.id, ondelete="CASCADE")),  # of a sheet that waits
    Column("entrant", Text),
    Column("reminders", Boolean, nullable=False),
)

outbox = Table(
    "tiltyard_outbox",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("message", Text, nullable=False),  # JSON
)

drafts = Table(
    "tiltyard_drafts",
    metadata,
    Column("tournament", ForeignKey(tournaments.c.id), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("account", Text, nullable=False),
    Column("stamp", Text, nullable=False),
    Column("value", Text, nullable=False),  # JSON: an order or a mend that awaits its button
)

answers = Table(
    "tiltyard_answers",
    metadata,
    Column("digest", Text, primary_key=True),  # of a form, as one browser sent it
    Column("at", Double, nullable=False),  # Unix time
    Column("answer", LargeBinary),  # enciphered; none while the form is being acted on
)


@cache
def _query(table: Table, columns: tuple[str, ...]) -> Select[Any]:
    equal = (table.c[name] == bindparam(name) for name in columns)
    return select(table).where(*equal).order_by(*table.primary_key)


class Rows:
    """One of these tables. Keyword arguments pick the rows that equal them."""

    def __init__(self, database: Database, table: Table) -> None:
        self.database, self.table = database, table

    def all(self, **equal: Any) -> list[Row[Any]]:
        with self.database.reading() as connection:
            return list(connection.execute(_query(self.table, tuple(equal)), equal))

    def first(self, **equal: Any) -> Row[Any] | None:
        return next(iter(self.all(**equal)), None)

    def among(self, column: str, values: list[Any]) -> list[Row[Any]]:
        with self.database.reading() as connection:
            query = select(self.table).where(self.table.c[column].in_(values))
            return list(connection.execute(query))

    def add(self, **values: Any) -> None:
        self._write(insert(self.table).values(values))

    def add_all(self, rows: list[dict[str, Any]]) -> None:
        """Inside a transaction."""
        with self.database.reading() as connection:
            connection.execute(insert(self.table), rows)

    def change(self, values: dict[str, Any], **equal: Any) -> int:
        """Says how many rows it changed."""
        return self._write(update(self.table).filter_by(**equal).values(values))

    def drop(self, **equal: Any) -> None:
        self._write(delete(self.table).filter_by(**equal))

    def _write(self, statement: Any) -> int:
        with self.database.transaction() as connection:
            return connection.execute(statement).rowcount
