"""Cutting a story into posts that a host will take.

Blocks are cut, never marked-up text, so that each post closes its own tags.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tiltyard.engine import Block, Line, Table
from tiltyard.render.layout import HEADINGS, lines, sections, styled


@dataclass(frozen=True)
class Format:
    write: Callable[[Sequence[Block]], str]
    limit: int | None = None  # of one post
    size: Callable[[str], int] = len  # as the host counts it
    between: str = "\n\n"  # two sections in one post

    def posts(self, blocks: Iterable[Block]) -> list[str]:
        """A post ends where a section does, unless that section is too long by itself."""
        if self.limit is None:
            return [self.write(list(blocks))]
        posts: list[list[str]] = []
        room, gap = 0, self.size(self.between)
        for section in sections(blocks):
            for text in self._pieces(section, self.limit):
                needed = gap + self.size(text)
                if not posts or needed > room:
                    posts.append([])
                    room = self.limit + gap
                posts[-1].append(text)
                room -= needed
        return [self.between.join(post) for post in posts] or [""]

    def _pieces(self, section: list[Block], limit: int) -> Iterator[str]:
        if self.size(whole := self.write(section)) <= limit:
            yield whole
            return
        waiting = deque(section)
        while waiting:
            taken = self._fill(waiting, limit)
            if waiting and all(styled(one, *HEADINGS) for one in taken):
                # Headings stay with the start of what they head, if that can be cut to fit.
                if halves := _halves(waiting[0]):
                    waiting.popleft()
                    waiting.extendleft(reversed([*taken, *halves]))
                    continue
                taken = taken or [waiting.popleft()]
            yield self.write(taken)

    def _fill(self, waiting: deque[Block], limit: int) -> list[Block]:
        """Take as many blocks as fit."""

        def too_long(count: int) -> bool:
            return self.size(self.write([waiting[at] for at in range(count)])) > limit

        most = 1
        while most < len(waiting) and not too_long(most):
            most *= 2
        fitting = bisect_left(range(1, min(most, len(waiting)) + 1), True, key=too_long)
        return [waiting.popleft() for _ in range(fitting)]


def _halves(block: Block) -> list[Block]:
    """A block as smaller ones; none if it is as small as can be."""
    if isinstance(block, Table):
        if middle := len(block.rows) // 2:
            return [replace(block, rows=x) for x in (block.rows[:middle], block.rows[middle:])]
        return [Line("story", text) for _, text in lines([block])]
    text, middle = block.text, len(block.text) // 2
    if not middle:
        return []
    breaks = (text.rfind(mark, middle // 2, middle + 1) for mark in ("\n", ". ", " "))
    cut = next((at + 1 for at in breaks if 0 < at < len(text) - 1), middle)
    return [replace(block, text=half.strip()) for half in (text[:cut], text[cut:])]
