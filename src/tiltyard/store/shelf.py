"""One tournament's rows. What they mean is the host's business."""

import secrets
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Connection, Integer, Row, bindparam, insert, select, update

from tiltyard.store.database import Database, StorageError
from tiltyard.store.tables import entries, orders, tournaments


class Listing(NamedTuple):
    id: int
    name: str
    rules: str
    format: int


class Head(NamedTuple):
    """How far a tournament has come. Rows up to here never change."""

    number: int
    mark: str
    version: int


class EntryRow(NamedTuple):
    number: int
    at: int
    seal: str
    public: str
    secret: str


class OrderRow(NamedTuple):
    seat: str
    standing: bool
    text: str
    salt: str
    turn: int
    deal: int
    head: int
    at: int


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
_ORDERS_OF = _GIVEN.where(_MINE, orders.c.turn == _TURN, orders.c.seat == bindparam("seat"))
_ORDERS = _GIVEN.where(_MINE, (orders.c.turn == _TURN) | orders.c.standing, orders.c.turn <= _TURN)
_ENTRIES = select(*(entries.c[name] for name in EntryRow._fields))


def listings(database: Database) -> list[Listing]:
    query = select(*(tournaments.c[name] for name in Listing._fields)).order_by(tournaments.c.id)
    with database.reading() as connection:
        return [Listing._make(row) for row in connection.execute(query)]


def add_tournament(connection: Connection, name: str, rules: str, format: int, seed: str) -> int:
    row = {"name": name, "rules": rules, "format": format, "seed": seed}
    added = connection.execute(insert(tournaments), row | {"head": 0, "mark": "", "version": 0})
    assert added.inserted_primary_key
    return int(added.inserted_primary_key[0])


class Shelf:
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

    def state(self, number: int) -> bytes:
        rows = self._entries(select(entries.c.state), entries.c.number == number)
        try:
            return zlib.decompress(rows[0].state)
        except (zlib.error, IndexError, TypeError):
            raise StorageError(f"{self.database.label} is damaged; go back to a copy") from None

    def entries(self, first: int, last: int) -> list[EntryRow]:
        query = _ENTRIES.order_by(entries.c.number)
        return [
            EntryRow._make(r) for r in self._entries(query, entries.c.number.between(first, last))
        ]

    def last_entry(self, kind: str, turn: int) -> EntryRow | None:
        query = _ENTRIES.order_by(entries.c.number.desc()).limit(1)
        rows = self._entries(query, entries.c.kind == kind, entries.c.turn == turn)
        return EntryRow._make(rows[0]) if rows else None

    def orders(self, head: Head, turn: int) -> list[OrderRow]:
        """Every order given for a turn, and every standing order up to it, oldest first."""
        return [*map(OrderRow._make, self._rows(_ORDERS, turn=turn, version=head.version))]

    def orders_of(self, seat: str, head: Head, turn: int) -> list[OrderRow]:
        rows = self._rows(_ORDERS_OF, seat=seat, turn=turn, version=head.version)
        return [*map(OrderRow._make, rows)]

    # Writing, under `locked`

    def add_entry(self, head: Head, entry: Mapping[str, Any], state: bytes) -> None:
        number = head.number + 1
        row = {"tournament": self.id, "number": number, "at": int(time.time())}
        moved = {"head": number, "mark": secrets.token_hex(8), "version": head.version + 1}
        self._write(entries, [{**row, **entry, "state": zlib.compress(state, 3)}], moved)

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
