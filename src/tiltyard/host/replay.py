"""A stored match, step by step."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from tiltyard.dice import Event
from tiltyard.engine import Choices, Pair, Position
from tiltyard.engine.match import AnyContest, load_position, scores
from tiltyard.host.ledger import Ledger


@dataclass(frozen=True)
class Step:
    choices: Choices
    events: list[Event]
    position: Position  # after it
    scores: tuple[str, str]
    contest: AnyContest | None  # of the public sheets as they then stood; None if one is hidden


@dataclass(frozen=True)
class Replay:
    sides: Pair
    steps: list[Step]  # the first is the opening, before any choice


def replay(ledger: Ledger, fixture: int, numbers: Sequence[int], hidden: Sequence[str]) -> Replay:
    steps: list[Step] = []
    for number in numbers:
        (row,) = ledger.shelf.entries(number, number)
        public, secret = json.loads(row.public), json.loads(row.secret)
        played, sheets = next(
            both
            for both in zip(public["facts"]["matches"], secret["facts"]["sheets"], strict=True)
            if both[0]["match"] == fixture
        )
        state, sides = ledger.state_after(number - 1), tuple(played["sides"])
        state.tournament.sheets |= dict(zip(sides, map(state.sheet_from, sheets), strict=True))
        contest = state.tournament.contest(sides)
        shown = None if any(name in hidden for name in sides) else contest
        for step in played["steps"][bool(steps) :]:
            events = [Event.from_json(one) for one in public["events"][slice(*step["events"])]]
            position = load_position(contest, step["position"])
            choices = (step["choices"][0], step["choices"][1])
            steps.append(Step(choices, events, position, scores(contest, position), shown))
    return Replay((sides[0], sides[1]), steps)
