"""One tournament's rows. What they mean is the host's business."""

import secrets
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Integer, Row, bindparam, insert, select, update

from tiltyard.errors import Remedy
from tiltyard.store.database import Database, StorageError
from tiltyard.store.rows import EntryRow, Head, Listing, OrderRow
from tiltyard.store.tables import entries, orders, tournaments

# Pages poll and players order in crowds, so these are built once.
_OURS = tournaments.c.id == bindparam("ours")
_HEAD = select(tournaments.c.head, tournaments.c.mark, tournaments.c.version).where(_OURS)
_LOCK = _HEAD.with_for_update(key_share=True)
_MOVE = update(tournaments).where(_OURS)
_MINE, _TURN = orders.c.tournament == bindparam("ours"), bindparam("turn", type_=Integer)
_GIVEN = (
    select(*(orders.c[name] for name in OrderRow._fields))
    .where(orders.c.version <= bindparam("version"))
    .order_by(orders.c.version)
)
_ORDERS_OF = _GIVEN.where(_MINE, orders.c.turn == _TURN, orders.c.entrant == bindparam("entrant"))
_ORDERS = _GIVEN.where(_MINE, (orders.c.turn == _TURN) | orders.c.standing, orders.c.turn <= _TURN)
_ORDERED_SINCE = select(orders.c.entrant).where(_MINE, orders.c.version > bindparam("version"))
_ENTRY = select(*(entries.c[name] for name in EntryRow._fields), entries.c.checksum).where(
    entries.c.tournament == bindparam("ours"), entries.c.number == bindparam("number")
)
_WHOLE_ENTRY = _ENTRY.add_columns(entries.c.state)


def listings(database: Database) -> list[Listing]:
    query = select(*(tournaments.c[name] for name in Listing._fields)).order_by(tournaments.c.id)
    with database.reading() as connection:
        return [Listing._make(row) for row in connection.execute(query)]


def add_tournament(connection: Connection, name: str, rules: str, format: int, seed: str) -> int:
    row = {"name": name, "rules": rules, "format": format, "seed": seed}
    added = connection.execute(insert(tournaments), row | {"head": 0, "mark": "", "version": 0})
    assert added.inserted_primary_key
    return int(added.inserted_primary_key[0])


def checksum(row: EntryRow) -> int:
    return zlib.crc32("".join((row.seal, row.public, row.secret)).encode(errors="replace"))


class Repository:
    def __init__(self, database: Database, id: int) -> None:
        self.database = database
        self.id = id

    @contextmanager
    def locked(self) -> Iterator[tuple[Connection, Head]]:
        """A transaction during which nobody else changes this tournament."""
        with self.database.transaction() as connection:
            yield connection, Head._make(connection.execute(_LOCK, {"ours": self.id}).one())

    def head(self) -> Head:
        return Head._make(self._rows(_HEAD)[0])

    def seed(self) -> str:
        return str(self._rows(select(tournaments.c.seed).where(_OURS))[0].seed)

    def seal(self, number: int) -> str:
        rows = self._entries(select(entries.c.seal), entries.c.number == number)
        return str(rows[0].seal) if rows else ""

    def last_of(self, *kinds: str) -> int:
        """The number of the last entry of these kinds, or 0."""
        rows = self._entries(select(entries.c.number), entries.c.kind.in_(kinds))
        return max((int(row.number) for row in rows), default=0)

    def advanced(self) -> float:
        """When the last turn was played, in Unix time."""
        return float(self._rows(select(tournaments.c.advanced).where(_OURS))[0].advanced or 0)

    def state(self, number: int) -> bytes:
        try:
            rows = self._entries(select(entries.c.state), entries.c.number == number)
            return zlib.decompress(rows[0].state)
        except (zlib.error, IndexError, TypeError):
            raise self._damaged(number) from None

    def entries(self, first: int, last: int) -> list[EntryRow]:
        return [self._entry(number) for number in range(first, last + 1)]

    def check(self) -> None:
        """Refuse if any entry is damaged."""
        for number in range(1, self.head().number + 1):
            self._entry(number, _WHOLE_ENTRY)

    def _entry(self, number: int, query: Any = _ENTRY) -> EntryRow:
        try:
            (stored,) = self._rows(query, number=number)
            row = EntryRow._make(stored[: len(EntryRow._fields)])
            if query is _WHOLE_ENTRY:
                zlib.decompress(stored.state)  # it has a checksum of its own
            if checksum(row) == stored.checksum:
                return row
        except StorageError:
            self.head()  # it may be the whole database that is away
        except (ValueError, TypeError, zlib.error):
            pass
        raise self._damaged(number)

    def _damaged(self, number: int) -> StorageError:
        cause = f"entry {number} of {self.database.label} is damaged"
        return StorageError(cause, remedy=Remedy.RESTORE)

    def orders(self, head: Head, turn: int) -> list[OrderRow]:
        """Every order given for a turn, and every standing order up to it, oldest first."""
        return [*map(OrderRow._make, self._rows(_ORDERS, turn=turn, version=head.version))]

    def orders_of(self, entrant: str, head: Head, turn: int) -> list[OrderRow]:
        rows = self._rows(_ORDERS_OF, entrant=entrant, turn=turn, version=head.version)
        return [*map(OrderRow._make, rows)]

    def ordered_since(self, head: Head) -> set[str]:
        return {row.entrant for row in self._rows(_ORDERED_SINCE, version=head.version)}

    # Writing, under `locked`

    def add_entries(self, head: Head, added: Sequence[tuple[EntryRow, bytes]]) -> Head:
        rows = [
            row._asdict()
            | {"tournament": self.id, "checksum": checksum(row), "state": zlib.compress(state, 3)}
            for row, state in added
        ]
        new = Head(head.number + len(rows), secrets.token_hex(8), head.version + len(rows))
        moved: dict[str, Any] = {"head": new.number, "mark": new.mark, "version": new.version}
        if any(row.kind == "turn" for row, _ in added):
            moved["advanced"] = time.time()
        self._write(entries, rows, moved)
        return new

    def add_orders(self, head: Head, given: Iterable[OrderRow]) -> None:
        rows = [
            {"tournament": self.id, "version": version, **order._asdict()}
            for version, order in enumerate(given, head.version + 1)
        ]
        self._write(orders, rows, {"version": head.version + len(rows)})

    def _write(self, table: Any, rows: list[dict[str, Any]], moved: dict[str, Any]) -> None:
        with self.database.reading() as connection:
            connection.execute(insert(table), rows)
            connection.execute(_MOVE, {"ours": self.id, **moved})

    def _entries(self, query: Any, *conditions: Any) -> Sequence[Row[Any]]:
        return self._rows(query.where(entries.c.tournament == self.id, *conditions))

    def _rows(self, query: Any, **values: Any) -> Sequence[Row[Any]]:
        with self.database.reading() as connection:
            return connection.execute(query, {"ours": self.id, **values}).all()
