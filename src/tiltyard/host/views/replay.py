"""A stored match, step by step."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from tiltyard.dice import Event
from tiltyard.engine import Choices, Pair, Position
from tiltyard.engine.match import AnyContest, scores
from tiltyard.engine.storing import load_position, load_sheet
from tiltyard.record.entry import events_of
from tiltyard.record.log import Log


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


def replay(log: Log, fixture: int, numbers: Sequence[int], hides_sheets: bool) -> Replay:
    steps: list[Step] = []
    events: list[Event] = []  # of a step that may run over several entries
    for number in numbers:
        (row,) = log.store.entries(number, number)
        public, secret = json.loads(row.public), json.loads(row.secret)
        played, sheets = next(
            both
            for both in zip(public["facts"]["matches"], secret["facts"]["sheets"], strict=True)
            if both[0]["match"] == fixture
        )
        tournament, sides = log.state_after(number - 1).tournament, played["sides"]
        tournament.sheets |= {
            x: load_sheet(tournament, one) for x, one in zip(sides, sheets, strict=True)
        }
        contest, told = tournament.contest((sides[0], sides[1])), events_of(public)
        for step in played["steps"]:
            events += map(Event.from_json, told[slice(*step["events"])])
            if not step.get("unfinished") and (events or any(step["choices"])):
                position, (first, second) = (
                    load_position(contest, step["position"]),
                    step["choices"],
                )
                shown = None if hides_sheets else contest
                steps.append(
                    Step((first, second), events, position, scores(contest, position), shown)
                )
                events = []
    return Replay(contest.names, steps)
