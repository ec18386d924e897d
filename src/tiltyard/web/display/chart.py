"""A match told step by step, with the winning chance after each."""

from typing import NamedTuple

from tiltyard.api.odds import Odds
from tiltyard.engine import Block, Line, Wording
from tiltyard.host import Replay
from tiltyard.render import narrate

MOST_POINTS = 40  # a longer match is told in runs of steps


class Passage(NamedTuple):
    blocks: list[Block]
    scores: tuple[str, str]
    win: float | None  # the first side's chance after it


def passages(replay: Replay, wording: Wording, with_odds: bool) -> list[Passage]:
    """The first is the opening, so its chance is that before any blow."""
    rest = range(1, len(replay.steps))
    stride = -(-len(rest) // MOST_POINTS) or 1
    ends = [0, *rest[::-1][::stride][::-1]]
    runs = [
        replay.steps[after + 1 : end + 1] for after, end in zip([-1, *ends], ends, strict=False)
    ]
    found = []
    for run in runs:
        blocks = narrate([event for step in run for event in step.events], wording)
        told = [one for one in blocks if not (isinstance(one, Line) and one.style == "subheading")]
        last = run[-1]
        win = Odds(last.contest, last.position).win if with_odds and last.contest else None
        found.append(Passage(told, last.scores, win))
    return found
