"""A record that lives in memory, for play at a table. It is read and written as a Repository is."""

from collections.abc import Sequence

from tiltyard.store.rows import EntryRow, Head


class MemoryRepository:
    def __init__(self, seed: str) -> None:
        self._seed = seed
        self.rows: list[tuple[EntryRow, bytes]] = []  # each with the state after it
        self.saved = 0  # how many of them a save is known to hold

    def head(self) -> Head:
        return Head(len(self.rows), self.seal(len(self.rows)), len(self.rows))

    def seed(self) -> str:
        return self._seed

    def seal(self, number: int) -> str:
        return self.rows[number - 1][0].seal if number else ""

    def state(self, number: int) -> bytes:
        return self.rows[number - 1][1]

    def entries(self, first: int, last: int) -> list[EntryRow]:
        return [row for row, _ in self.rows[first - 1 : last]]

    def add_entries(self, head: Head, added: Sequence[tuple[EntryRow, bytes]]) -> Head:
        self.rows += added
        return self.head()
