"""Play that stops for people. All of it follows from the setup and the list of entries."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from tiltyard.api.play import MatchResult, Story, bots_luck
from tiltyard.api.sheets import rules_of
from tiltyard.bots import Bot
from tiltyard.dice import COIN, DiceWanted, Event, Given, Roll, Roller, Throw, read_throw, seeded
from tiltyard.engine import Block, Choices, Position, Table, match
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.render import narrate
from tiltyard.rulesets import AnyRuleSet
from tiltyard.sheets import Sheet
from tiltyard.table.entries import (
    FINISH,
    MAX_MODIFIER,
    MAX_SOURCE,
    Choice,
    Entry,
    Errand,
    Modifier,
    Pause,
    Setup,
    Wanted,
    abbreviated,
)
from tiltyard.text import look_up, quote, tidy

if TYPE_CHECKING:
    from tiltyard.api.odds import Odds

T = TypeVar("T")
Asking = Generator[Wanted, str, T]  # yields what it wants, and is sent the answer


class Live(ABC):
    """What a live match and a live tournament share."""

    contest: AnyContest  # the match under way, or the last one
    position: Position  # where its present step began
    wanted: Wanted | None  # None once play is over
    midway: bool  # whether the present step has begun to roll

    def __init__(
        self, rules: AnyRuleSet, names: Sequence[str], setup: Setup, entries: Iterable[Entry]
    ) -> None:
        self.rules, self.names, self.setup = rules, names, setup
        self.bots = {look_up("entrant", name, names) for name in setup.bots}
        self.by_hand = {look_up("entrant", name, names) for name in setup.by_hand}
        self._replay(entries)

    @abstractmethod
    def _play(self) -> Asking[None]: ...

    @abstractmethod
    def result(self) -> Story:
        """The outcome with its story, once nothing more is wanted."""

    def boards(self) -> list[Table]:
        """How things stand."""
        rows = tuple(zip(self.contest.names, self.scores(), strict=True))
        return [Table(self.contest.title, ("Name", "Score"), rows)]

    def sheet(self, name: str) -> Sheet:
        """As it stood when the present match began."""
        sheet: Sheet = self.contest.sheets[self.contest.names.index(name)]
        return sheet

    @property
    def in_match(self) -> bool:
        return isinstance(self.wanted, Choice | Roll | Pause)

    # Entries

    def enter(self, entry: Entry) -> None:
        """Take an entry and play on until another is wanted. A refused one changes nothing."""
        entry, mark = self._read(entry), len(self._told())
        self.entries.append(entry)
        self._marks.append(mark)
        if isinstance(entry, Modifier):
            self.modifiers.append(entry)
            if isinstance(self.wanted, Roll):
                self.wanted = self._modified(self._roll)
            return
        self._finishing = entry is FINISH and not isinstance(self.wanted, Errand)
        try:
            self.wanted = self._asking.send(entry or "")
        except StopIteration:
            self.wanted = None

    def undo(self) -> None:
        """Take back the last entry. The same entries again give the same dice."""
        if not self.entries:
            raise Refused("there is nothing to undo")
        self._replay(self.entries[:-1])

    def _replay(self, entries: Iterable[Entry]) -> None:
        self.entries: list[Entry] = []
        self.events: list[Event] = []
        self.modifiers: list[Modifier] = []  # entered, and not yet used
        self._marks: list[int] = []  # how many events had been told before each entry
        self._throw, self._luck = seeded(self.setup.seed), bots_luck(self.setup.seed)
        self._finishing = self._begun = self.midway = False
        self._unsettled = 0  # the last events, of a step that still awaits dice
        self._asking = self._play()
        self.wanted = next(self._asking, None)
        for entry in entries:
            self.enter(entry)

    def _read(self, entry: Entry) -> Entry:
        """The entry as it is kept."""
        wanted = self.wanted
        if wanted is None:
            raise Refused("play is over; undo to go back")
        if entry is FINISH:
            return entry
        if not isinstance(entry, str):
            return self._read_modifier(*entry)
        return self._read_answer(wanted, tidy(entry))

    def _read_answer(self, wanted: Wanted, text: str) -> str:
        if isinstance(wanted, Choice):
            what, options = wanted.question
            return abbreviated(what.lower(), text, options) if text else wanted.default
        if text and isinstance(wanted, Roll):
            read_throw(wanted, text)
        elif text:
            raise Refused(f"can't use {quote(text)}: no choice or die is wanted now")
        return text

    def _read_modifier(self, who: str, amount: int, source: str) -> Modifier:
        if not self.in_match:
            raise Refused("a modifier belongs to a match; enter it once the match has begun")
        if not 0 < abs(amount) <= MAX_MODIFIER:
            raise Refused(f"a modifier is from -{MAX_MODIFIER} to +{MAX_MODIFIER}, and not 0")
        if len(source) > MAX_SOURCE:
            raise Refused(f"{quote(source)} is too long; the limit is {MAX_SOURCE} characters")
        return Modifier(look_up("side", who, self.contest.names), amount, tidy(source) or "one-off")

    # How it stands

    def blocks(self, since: int | None = None, dice: bool = True) -> list[Block]:
        """The story so far, or only what was told from `entries[since]` on."""
        events, wording = self._told(), self.rules.wording
        old = [] if since is None else events[: [*self._marks, len(events)][since]]
        return narrate(events, wording, dice)[len(narrate(old, wording, dice)) :]

    def _told(self) -> list[Event]:
        """A roll that awaits its answer is told together with that."""
        waits = isinstance(self.wanted, Roll) and self.wanted.style == "answer"
        return self.events[:-1] if waits else self.events

    def scores(self) -> tuple[str, str]:
        return match.scores(self.contest, self.position)

    def odds(self) -> "Odds":
        """Exact chances where the present step began, so no secret choice shows in them.

        A person is taken to play best where that can be solved, and else by standing orders.
        """
        from tiltyard.api.odds import Odds

        free, start = self._unbound(), self.contest.place({})
        solved = any(free.standing(start.state, s) is None for s in match.questions(free, start))
        return Odds(free if solved else self.contest, self.position)

    def _unbound(self) -> AnyContest:
        """The contest without the standing orders of people, whom they don't bind."""
        a, b = (one if one.name in self.bots else one.public() for one in self.contest.sheets)
        return self.rules.contest(a, b, self.contest.house)

    # Playing

    def _match(self, contest: AnyContest, position: Position | None = None) -> Asking[None]:
        self.contest, self.position = contest, contest.place({})
        bot = Bot(contest, self._luck, self._unbound())
        self.position = position or (yield from self._rolling(partial(match.begin, contest)))
        self._begun = True
        heard = len(self.entries)
        while not self.position.verdict:
            choices = yield from self._choosing(bot)
            is_pass = contest.is_pass(self.position.state)
            if is_pass and heard == len(self.entries) and self._pauses():
                yield Pause(contest.title)
            self.position = yield from self._step(choices)
            heard = len(self.entries) if is_pass else heard
        self._finishing, self._begun, self.modifiers = False, False, []

    def _pauses(self) -> bool:
        program_rolls = self.by_hand.isdisjoint(self.contest.names)
        return self.setup.pauses and program_rolls and not self._finishing

    def _choosing(self, bot: Bot) -> Asking[Choices]:
        contest, position = self.contest, self.position
        asked = match.questions(contest, position)
        people = [
            side
            for side, question in asked.items()
            if contest.names[side] not in self.bots and len(question.options) > 1
        ]
        answers: dict[int, str] = {}
        for side, question in asked.items():
            if side in people and not self._finishing:
                default = contest.standing(position.state, side) or next(iter(question.options))
                answers[side] = yield Choice(
                    contest.names[side], question, len(people) > 1, default
                )
            if not answers.get(side):
                answers[side] = bot(position, side)
        return answers.get(0), answers.get(1)

    def _step(self, choices: Choices) -> Asking[Position]:
        return self._rolling(lambda dice: match.advance(self.contest, self.position, choices, dice))

    def _rolling(self, step: Callable[[Roller], Position]) -> Asking[Position]:
        """Run a step again and again, each time with one more throw, until it has enough."""
        before = self.events
        throws: list[Throw] = []
        while True:
            dice = Roller(Given(throws))
            try:
                after = step(dice)
            except DiceWanted as lack:
                self._roll = roll = lack.roll
            else:
                self.events, self.midway, self._unsettled = before + dice.events, False, 0
                return after
            typed = ""
            if self._is_by_hand(roll):
                self.events, self.midway = before + dice.events, bool(throws)
                self._unsettled = len(dice.events)
                typed = yield self._modified(roll)
            throw = read_throw(roll, typed) if typed else self._throw(roll)
            extra = self._modified(roll).modifiers[len(roll.modifiers) :]
            throws.append(throw._replace(modifiers=extra))
            if extra:
                self.modifiers = [one for one in self.modifiers if one.who != roll.who]

    def _is_by_hand(self, roll: Roll) -> bool:
        """The judge's dice are thrown by hand when both sides' are."""
        throwers = [roll.who] if roll.who in self.contest.names else self.contest.names
        return self.by_hand.issuperset(throwers) and not self._finishing

    def _modified(self, roll: Roll) -> Roll:
        due = [one for one in self.modifiers if one.who == roll.who and roll.pool != COIN]
        return roll._replace(modifiers=(*roll.modifiers, *((m.source, m.amount) for m in due)))


class LiveMatch(Live):
    """One contest. `entries` may be those of an earlier one, also after a trip through JSON."""

    def __init__(
        self, first: Sheet, second: Sheet, setup: Setup, entries: Iterable[Entry] = (), **terms: Any
    ) -> None:
        rules, house = rules_of((first, second), terms)
        if first.name == second.name:
            raise Refused("the two sides have the same name; give each their own")
        self.contest = rules.contest(first, second, house)
        super().__init__(rules, self.contest.names, setup, entries)

    def _play(self) -> Asking[None]:
        return self._match(self.contest)

    def result(self) -> MatchResult:
        verdict, names = self.position.verdict, self.contest.names
        if not verdict:
            raise Refused("the match is not over")
        return MatchResult(
            self.rules, self.setup.seed, self.events, names, names[verdict.winner], verdict.how
        )
