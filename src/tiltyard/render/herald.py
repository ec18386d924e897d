"""The herald, who turns events into a story."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tiltyard.dice import Event, Rolled
from tiltyard.engine import Block, Line, Phrase, Wording
from tiltyard.engine.events import MatchBegan, PassBegan
from tiltyard.engine.wording import WORDING
from tiltyard.render.rolls import describe
from tiltyard.text import listing


def narrate(events: Sequence[Event], wording: Wording, dice: bool = True) -> list[Block]:
    """The same events always give the same words."""
    blocks = _Herald({**WORDING, **wording}).tell(_headed_once(events))
    return [one for one in blocks if dice or not (isinstance(one, Line) and one.style == "dice")]


def _headed_once(events: Iterable[Event]) -> Iterator[Event]:
    """A piece or an exchange that has to start again keeps the heading that it has."""
    last: Event | None = None
    for event in events:
        if isinstance(event, MatchBegan | PassBegan):
            if event == last and isinstance(event, PassBegan):
                continue
            last = event
        yield event


class _Several(tuple[Any, ...]):
    def __format__(self, layout: str) -> str:
        return listing(map(str, self))


class _Attributes:
    def __init__(self, event: Event) -> None:
        self.event = event

    def __getitem__(self, name: str) -> Any:
        value = getattr(self.event, name)
        return _Several(value) if type(value) is tuple else "" if value is None else value


class _Herald:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.unused: dict[tuple[str, ...], list[str]] = {}
        self.last: dict[tuple[str, ...], str] = {}
        self.whim = 0

    def tell(self, events: Iterable[Event]) -> Iterator[Block]:
        waiting: Rolled | None = None  # the next roll may be its answer
        for event in events:
            if waiting and isinstance(event, Rolled) and event.roll.style == "answer":
                yield self.roll(waiting, event)
                waiting = None
                continue
            if waiting:
                yield self.roll(waiting)
            waiting = event if isinstance(event, Rolled) else None
            if not waiting:
                yield from self.say(event)
        if waiting:
            yield self.roll(waiting)

    def roll(self, rolled: Rolled, answer: Rolled | None = None) -> Line:
        text = describe(rolled, answer)
        self.whim = zlib.crc32(text.encode(errors="replace"), self.whim)
        return Line("dice", text)

    def say(self, event: Event) -> Iterator[Block]:
        words = self.wording.get(event.phrase) or self.wording[type(event).__name__]
        for part in [words] if isinstance(words, Phrase) else words(event):
            if isinstance(part, Phrase):
                yield Line(part.style, self.vary(part.variants).format_map(_Attributes(event)))
            else:
                yield part

    def vary(self, variants: tuple[str, ...]) -> str:
        """Every way of saying a thing gets its turn before any comes again."""
        unused = self.unused.get(variants) or list(variants)
        fresh = [one for one in unused if one != self.last.get(variants)] or unused
        chosen = self.last[variants] = fresh[self.whim % len(fresh)]
        self.unused[variants] = [one for one in unused if one != chosen]
        return chosen
