"""Rolls that are pasted in as another program printed them. A game's hook may read its own."""

from collections.abc import Iterator, Sequence

from tiltyard.engine import Line
from tiltyard.table.live import Live
from tiltyard.text import fold


class PastedRolls:
    """This one reads none. Each method that yields gives remarks, and None after each entry."""

    help: tuple[tuple[str, str], ...] = ()  # with none, the game takes no pastes

    def __init__(self, live: Live) -> None:
        self.live = live

    @staticmethod
    def is_roll(line: str) -> bool:
        return False

    @staticmethod
    def same_skill(typed: str, skill: str) -> bool:
        return fold(typed) == fold(skill)

    def paste(self, lines: Sequence[str], you: str | None) -> Iterator[Line | None]:
        yield from ()

    def work(self, you: str | None) -> Iterator[Line | None]:
        """Enter all that waits and can now be entered."""
        yield from ()

    def waiting(self) -> list[str]:
        return []

    def drop(self) -> object:
        """Put aside the line in doubt, or else the last one that waits, and return it."""
        return None

    def overtaken(self) -> None:
        """Someone has answered by hand, so a line in doubt is no longer wanted."""

    def clear(self, why: str) -> Iterator[Line]:
        yield from ()
