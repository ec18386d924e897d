"""Orders that arrive together cost the database no more statements than one does."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tiltyard.store.repository import Repository
from tiltyard.store.rows import Head, OrderRow


class OrderBatch(Repository):
    """A tournament as it stood at one head. It takes only orders, and holds them until `write`."""

    def __init__(self, repository: Repository, head: Head) -> None:
        super().__init__(repository.database, repository.id)
        self.start = head
        self.added: list[OrderRow] = []
        self._stored: dict[int, list[OrderRow]] = {}  # by turn

    @contextmanager
    def locked(self) -> Iterator[tuple[Any, Head]]:
        """It takes no lock, and gives no connection."""
        before = len(self.added)
        try:
            yield None, self.head()
        except Exception:
            del self.added[before:]
            raise

    def head(self) -> Head:
        return self.start._replace(version=self.start.version + len(self.added))

    def orders(self, head: Head, turn: int) -> list[OrderRow]:
        if turn not in self._stored:
            self._stored[turn] = super().orders(self.start, turn)
        return self._stored[turn] + self.added[: head.version - self.start.version]

    def orders_of(self, entrant: str, head: Head, turn: int) -> list[OrderRow]:
        return [x for x in self.orders(head, turn) if x.entrant == entrant and x.turn == turn]

    def add_orders(self, head: Head, given: Iterable[OrderRow]) -> None:
        self.added += given

    # Under the lock, which gives the head as it is now

    def still_holds(self, now: Head) -> bool:
        """Whether nothing has come since but other entrants' orders."""
        if now.mark != self.start.mark or now.version <= self.start.version:
            return now == self.start
        return self.ordered_since(self.start).isdisjoint(row.entrant for row in self.added)

    def write(self, now: Head) -> None:
        if self.added:
            super().add_orders(now, self.added)
