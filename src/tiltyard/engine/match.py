"""A match in play: the smallest game that can wait for answers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tiltyard.dice import DiceWanted, Modifiers, Roll, Roller, Throw
from tiltyard.engine.contest import Choices, Contest, Position, Question, Verdict, judges_coin
from tiltyard.engine.events import MatchBegan, MatchEnded, PassBegan, PassLimitReached, Scored
from tiltyard.engine.schedule import Pair

AnyContest = Contest[Any, Any, Any]
Chooser = Callable[[Position, int], str]  # a side's answer to the question before it


@dataclass(slots=True)
class Step:
    """Play the next step, with the answers that are still owed, by side."""

    pair: Pair
    choices: Mapping[int, str]


@dataclass(slots=True)
class StepDue:
    match: "Match"
    questions: Mapping[int, Question]  # by side, those that are not answered yet

    def answered_by(self, choose: Chooser) -> Step:
        choices = {}
        for side in self.questions:
            choices[side] = choose(self.match.position, side)
        return Step(self.match.pair, choices)


@dataclass(slots=True)
class Rolling:
    """A step that has stopped for dice. It is played again from its start, with one more throw."""

    throws: list[Throw] = field(default_factory=list)
    told: int = 0  # its events so far
    wanted: Roll | None = None


@dataclass(slots=True)
class Match:
    contest: AnyContest
    pair: Pair
    position: Position
    opened: bool = False  # the first step is the opening, which asks nothing
    chosen: Mapping[int, str] = field(default_factory=dict)  # for the next step; secret
    rolling: Rolling | None = None
    scores: tuple[str, str] | None = None  # as last told, to save wording them twice

    @classmethod
    def of(cls, contest: AnyContest, pair: Pair | None = None) -> "Match":
        first, second = contest.counters
        position = Position(contest.start(), (first.start, second.start))
        return cls(contest, pair or contest.names, position)

    def pending(self) -> Iterable[StepDue]:
        if self.position.verdict:
            return ()
        asked = questions(self.contest, self.position) if self.opened else {}
        for side in self.chosen:
            asked.pop(side, None)
        return (StepDue(self, asked),)

    def apply(
        self, step: Step, dice: Roller, extra: Callable[[Roll], Modifiers] | None = None
    ) -> None:
        """`extra` gives each new roll its one-off modifiers."""
        choices = {**self.chosen, **step.choices} if self.chosen else step.choices
        if extra or dice.waits or self.rolling:
            self._play_throw_by_throw(choices, dice, extra)
        else:
            self._play(choices, dice)

    def _play(self, choices: Mapping[int, str], dice: Roller) -> None:
        contest, position = self.contest, self.position
        if self.opened:
            self.position = advance(contest, position, (choices.get(0), choices.get(1)), dice)
            if dice.recording:
                self._tell_how_it_stands(position, dice)
        else:
            dice.tell(lambda: MatchBegan(contest.title, *contest.names))
            self.position, self.opened = Position(contest.opening(dice), position.counts), True
        self.chosen, self.rolling = {}, None

    def _tell_how_it_stands(self, before: Position, dice: Roller) -> None:
        names, verdict = self.contest.names, self.position.verdict
        was, self.scores = (
            self.scores or scores(self.contest, before),
            scores(self.contest, self.position),
        )
        if self.scores != was:
            dice.tell(Scored(names, self.scores))
        if verdict:
            dice.tell(MatchEnded(names[verdict.winner], names[1 - verdict.winner], verdict.how))

    def _play_throw_by_throw(
        self, choices: Mapping[int, str], dice: Roller, extra: Callable[[Roll], Modifiers] | None
    ) -> None:
        rolling = self.rolling or Rolling()
        earlier = iter(rolling.throws[:])

        def source(roll: Roll) -> Throw:
            if throw := next(earlier, None):
                return throw
            rolling.throws.append(
                dice.source(roll)._replace(modifiers=extra(roll) if extra else ())
            )
            return rolling.throws[-1]

        own = Roller(source, dice.recording)
        try:
            self._play(choices, own)
        except DiceWanted as lack:
            if not dice.waits:
                raise
            self.chosen, self.rolling = choices, Rolling(rolling.throws, len(own.events), lack.roll)
        finally:
            dice.events += own.events[rolling.told :]


def questions(contest: AnyContest, position: Position) -> dict[int, Question]:
    """What each side must answer before the next step."""
    if position.verdict:
        return {}
    asked = {}
    for side in (0, 1):
        if question := contest.ask(position.state, side):
            asked[side] = question
    return asked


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
    return Position(result, (dice.counts[0], dice.counts[1]), passes, verdict)
