"""A story whose lines say what they are for, so that a short post can choose among them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from tiltyard.dice import Event
from tiltyard.engine import Block, Line, Phrase, Table, Wording
from tiltyard.engine.events import Forfeited, MatchBegan, MatchEnded, Overruled
from tiltyard.engine.story import Role, Standings
from tiltyard.engine.wording import WORDING
from tiltyard.render.herald import narrate
from tiltyard.render.layout import styled

Words = Callable[[Any], Iterable[Block | Phrase]]

# Put among the herald's words to find these places again, and then taken out.
_BEGINS, _ENDS = Line("note", "a match begins"), Line("note", "a match ends")
_MARKS = {MatchBegan.__name__: _BEGINS}
_MARKS |= {event.__name__: _ENDS for event in (MatchEnded, Forfeited, Overruled)}


def narrate_with_roles(events: Sequence[Event], wording: Wording, dice: bool) -> list[Block]:
    """The same words as `narrate` gives."""
    marked = {
        phrase: _after(mark, words) if (mark := _MARKS.get(phrase.partition(".")[0])) else words
        for phrase, words in {**WORDING, **wording}.items()
    }
    story: list[Block] = []
    began: int | None = None
    ending = False
    for block in narrate(events, marked, dice):
        if block is _BEGINS:
            began, ending = len(story), False
        elif block is _ENDS:
            ending = True
        elif ending and isinstance(block, Line) and block.style == "highlight":
            if began is not None:
                story[began:] = (_as("account", one) for one in story[began:])
            story.append(_as("result", block))
            began, ending = None, False
        else:
            is_roll = isinstance(block, Line) and block.style == "dice"
            story.append(_as("aside", block) if is_roll else block)
    return story


def with_details_marked(story: Iterable[Block]) -> list[Block]:
    """Of a draw or a turn. In a large field, a short post keeps only headings and highlights."""

    def marked(block: Block) -> Block:
        if isinstance(block, Table):
            return Standings(block.title, block.head, block.rows)
        return _as("account", block) if styled(block, "story", "note") else block

    return list(map(marked, story))


def _after(mark: Line, words: Phrase | Words) -> Words:
    return lambda event: [mark, *([words] if isinstance(words, Phrase) else words(event))]


def _as(role: Role, block: Block) -> Block:
    return replace(block, role=role) if isinstance(block, Line) and not block.role else block
