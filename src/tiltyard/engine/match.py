"""Running a contest live, a step at a time or to its end."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from tiltyard.dice import Roller
from tiltyard.engine.contest import Choices, Contest, Position, Question, Verdict, judges_coin
from tiltyard.engine.events import MatchBegan, MatchEnded, PassBegan, PassLimitReached, Scored

AnyContest = Contest[Any, Any, Any]
Chooser = Callable[[Position, int], str]  # a side's answer to the question before it


def begin(contest: AnyContest, dice: Roller) -> Position:
    if dice.recording:
        dice.tell(MatchBegan(contest.title, *contest.names))
    return Position(contest.opening(dice), contest.place({}).counts)


def questions(contest: AnyContest, position: Position) -> dict[int, Question]:
    """What each side must answer before the next step."""
    if position.verdict:
        return {}
    return {side: asked for side in (0, 1) if (asked := contest.ask(position.state, side))}


def scores(contest: AnyContest, position: Position) -> tuple[str, str]:
    state, counts = position.state, position.counts
    return contest.score(state, 0, counts[0]), contest.score(state, 1, counts[1])


def advance(contest: AnyContest, position: Position, choices: Choices, dice: Roller) -> Position:
    """Play one step. If given dice run out, nothing has changed but the roller's events."""
    dice.counters, dice.counts = contest.counters, list(position.counts)
    passes = position.passes + contest.is_pass(position.state)
    if passes > contest.house.pass_limit:
        dice.tell(PassLimitReached(position.passes))
        result = judges_coin(dice)
    else:
        if dice.recording and (heading := contest.heading(position)):
            dice.tell(PassBegan(heading))
        result = contest.step(position.state, choices, dice)
    verdict = None
    if isinstance(result, Verdict):
        verdict = Verdict(result.winner, result.how)
        result = position.state if result.state is None else result.state
    after = Position(result, (dice.counts[0], dice.counts[1]), passes, verdict)
    if dice.recording:
        if (now := scores(contest, after)) != scores(contest, position):
            dice.tell(Scored(contest.names, now))
        if verdict:
            winner, loser = contest.names[verdict.winner], contest.names[1 - verdict.winner]
            dice.tell(MatchEnded(winner, loser, verdict.how))
    return after


def run(
    contest: AnyContest, choose: Chooser, dice: Roller, position: Position | None = None
) -> Position:
    """Play a match to its verdict, from its start or from a position."""
    position = position or begin(contest, dice)
    while not position.verdict:
        first = choose(position, 0) if contest.ask(position.state, 0) else None
        second = choose(position, 1) if contest.ask(position.state, 1) else None
        position = advance(contest, position, (first, second), dice)
    return position


@cache
def _reader(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def load_position(contest: AnyContest, data: Any) -> Position:
    """A position from what `json.dumps` made of it."""
    state, counts, passes, verdict = data
    kind: Any = type(contest.start())
    state = _reader(kind).validate_python(state)
    return Position(state, (counts[0], counts[1]), passes, verdict and Verdict(*verdict))
