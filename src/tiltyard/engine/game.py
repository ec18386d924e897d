"""The one loop. Unattended play, the host and the table differ only in who answers, and when.

`pending` says what a game waits for, and `apply` takes an answer. Events go to the dice object.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from tiltyard.dice import Modifiers, QuietRoller, Roll, Roller
from tiltyard.engine import modifiers
from tiltyard.engine.contest import Position, Verdict
from tiltyard.engine.events import Healed, Overruled
from tiltyard.engine.house import HouseRules
from tiltyard.engine.match import AnyContest, Match, Step, StepDue, advance, questions
from tiltyard.engine.orders import Order
from tiltyard.engine.schedule import Id, NewId, Pair
from tiltyard.engine.tournament import Tournament
from tiltyard.errors import Refused
from tiltyard.sheets import Sheet

AnyTournament = Tournament[Any, Any]

RULING = "GM's ruling"

# What a game waits for


@dataclass(slots=True)
class OrdersDue:
    tournament: AnyTournament
    entrants: list[Id]  # with none, the turn only has to be set going


@dataclass(slots=True)
class MatchDue:
    pair: Pair


@dataclass(slots=True)
class VerdictDue:
    match: Match


@dataclass(slots=True)
class CloseDue:
    pass


# And the answers


@dataclass(slots=True)
class Orders:
    """Some or all that are due. They are obeyed together, once the last is in."""

    given: Mapping[Id, Order]


@dataclass(slots=True)
class Begin:
    pair: Pair


@dataclass(slots=True)
class Choose:
    """One side's answer, kept secret until the `Step`."""

    pair: Pair
    side: int
    option: str


@dataclass(slots=True)
class Settle:
    pair: Pair
    end: Position | None = None  # in place of playing it out
    overruled: bool = False


@dataclass(slots=True)
class Close:
    pass


Due = OrdersDue | MatchDue | StepDue | VerdictDue | CloseDue
Input = Orders | Begin | Choose | Step | Settle | Close


class Playable(Protocol):
    def pending(self) -> Iterable[Due]: ...

    def apply(self, given: Any, dice: Roller, /) -> None: ...


def run(game: Playable, answer: Callable[[Due], Input | None], dice: Roller) -> None:
    """Play on until nothing that the game waits for is answered."""
    while True:
        for due in game.pending():
            if (given := answer(due)) is not None:
                game.apply(given, dice)
                break
        else:
            return


def go_on(due: MatchDue | VerdictDue | CloseDue) -> Input:
    """The answer to what asks for no decision."""
    if isinstance(due, MatchDue):
        return Begin(due.pair)
    return Settle(due.match.pair) if isinstance(due, VerdictDue) else Close()


@dataclass(slots=True)
class Game:
    """A tournament in play. It changes in place, as a copy for each step would slow forecasts."""

    tournament: AnyTournament
    bots: list[Id] = field(default_factory=list)  # whom the program plays
    orders: dict[Id, Order] = field(default_factory=dict)  # until they are obeyed
    plans: dict[Id, Mapping[str, str]] | None = None  # once they are
    matches: dict[Pair, Match] = field(default_factory=dict)  # under way
    single: bool = False  # one match, with nothing before or after it
    calls_again: bool = False  # for the orders of those whose match has not begun
    last: Match | None = None  # to be settled, since the game was loaded

    def pending(self) -> Iterator[Due]:
        tournament = self.tournament
        if self.single:
            for only in self.matches.values():
                yield from only.pending()
        elif tournament.champion:
            return
        elif self.plans is None:
            yield OrdersDue(tournament, self._owing())
        elif self.calls_again:
            yield OrdersDue(tournament, self._owing())
            for begun in self.matches.values():
                yield from begun.pending()
        elif not tournament.pairs:
            yield CloseDue()
        else:
            for pair in tournament.pairs:
                if not (match := self.matches.get(pair)):
                    yield MatchDue(pair)
                elif match.position.verdict:
                    yield VerdictDue(match)
                else:
                    yield from match.pending()

    def apply(self, given: Input, dice: Roller) -> None:
        tournament = self.tournament
        if isinstance(given, Step):
            dice.focus(*given.pair)
            match = self.matches[given.pair]
            match.apply(given, dice, partial(self._spend, match) if tournament.modifiers else None)
        elif isinstance(given, Orders):
            self.orders |= given.given
            self._obey(dice)
        elif isinstance(given, Begin):
            dice.focus(*given.pair)
            if tournament.begin(given.pair, dice):
                self.matches[given.pair] = Match.of(self.contest(given.pair), given.pair)
        elif isinstance(given, Choose):
            match = self.matches[given.pair]
            match.chosen = {**match.chosen, given.side: given.option}
        elif isinstance(given, Settle):
            self._settle(given, dice)
        else:
            dice.focus()
            tournament.close(dice)
            tournament.modifiers = modifiers.after_a_round(tournament.modifiers)
            self.plans = None

    def _called(self) -> list[Id]:
        playing = {entrant for pair in self.matches for entrant in pair}
        return [one for one in self.tournament.called() if one not in playing]

    def _owing(self) -> list[Id]:
        return [one for one in self._called() if one not in self.orders]

    def _obey(self, dice: Roller) -> None:
        called = self._called()
        if all(one in self.orders for one in called):
            self.plans, self.calls_again = self.plans or {}, False
            for entrant in called:
                dice.focus(entrant)
                self.plans[entrant] = self.tournament.obey(entrant, self.orders[entrant], dice)
            self.orders = {}

    def _settle(self, given: Settle, dice: Roller) -> None:
        tournament, pair, match = self.tournament, given.pair, self.matches.pop(given.pair)
        self.last = match
        end = given.end or match.position
        assert end.verdict
        if given.overruled:
            side, names = 1 - end.verdict.winner, match.contest.names
            dice.tell(Overruled(names[side], names[1 - side]))
            end = end._replace(verdict=Verdict(side, RULING))
        dice.focus(*pair)
        tournament.settle(pair, end, dice)
        for one in tournament.modifiers:
            if one.ends_with_the_match and one.entrant in pair:
                tournament.modifiers = [other for other in tournament.modifiers if other != one]

    def contest(self, pair: Pair) -> AnyContest:
        """On this turn's plans. One who has none keeps to their standing orders."""
        plans = self.plans or {}
        if pair[0] not in plans or pair[1] not in plans:
            plans = {one: plans[one] if one in plans else self._usual_plan(one) for one in pair}
        return self.tournament.contest(pair, plans)

    def _usual_plan(self, entrant: Id) -> Mapping[str, str]:
        neutral = {} if entrant in self.bots else self.tournament.default_order(entrant).plan
        return {**self.tournament.sheets[entrant].orders, **neutral}

    def modifiers_on(self, match: Match, roll: Roll) -> list[modifiers.WaitingModifier]:
        roller = dict(zip(match.contest.names, match.pair, strict=True)).get(roll.who)
        return modifiers.due(self.tournament.modifiers, roller, roll)

    def _spend(self, match: Match, roll: Roll) -> Modifiers:
        due, waiting = self.modifiers_on(match, roll), self.tournament.modifiers
        self.tournament.modifiers = [x for x in waiting if not (x.is_for_one_roll and x in due)]
        return tuple((one.source, one.amount) for one in due)

    # The GM's powers

    def withdraw(self, entrant: Id, dice: Roller) -> None:
        self.tournament.withdraw(entrant, dice)
        self._drop_decided()

    def award(self, winner: Id, loser: Id, dice: Roller) -> None:
        """Give away a match of this turn."""
        for pair in self.tournament.pairs:
            if {*pair} == {winner, loser}:
                self.tournament.record(pair, winner, RULING, dice)
                return self._drop_decided()
        first, second = self.tournament.name(winner), self.tournament.name(loser)
        raise Refused(f"{first} and {second} don't meet this turn")

    def _drop_decided(self) -> None:
        pairs = self.tournament.pairs
        self.matches = {pair: match for pair, match in self.matches.items() if pair in pairs}

    def admit(self, entrant: Id, sheet: Sheet, dice: Roller) -> None:
        """A latecomer. If this turn's matches have begun, theirs waits for the next."""
        tournament, pairs = self.tournament, self.tournament.pairs
        if self.plans is not None and len(tournament.schedule.rounds) > 1:
            raise Refused("matches of a later round are under way; admit the latecomer after them")
        tournament.admit(entrant, sheet, dice)
        tournament.pairs = tournament.pairs if self.plans is None else pairs

    def amend(self, house: HouseRules) -> None:
        self.tournament.amend(house)
        for match in self.matches.values():
            self._carry_on(match)

    def start_event(self, name: str, dice: Roller) -> None:
        self.tournament.start_event(name, dice)
        for match in self.matches.values():
            self._carry_on(match)

    def heal(self, entrant: Id, wounds: int | None, dice: Roller) -> None:
        sheet = self.tournament.sheets[entrant]
        if (healed := sheet.healed(wounds)) != sheet:
            self.correct(entrant, healed)
            dice.tell(Healed(sheet.name))

    def correct(self, entrant: Id, sheet: Sheet) -> None:
        """Replace a sheet, even in the middle of a match."""
        self.tournament.correct(entrant, sheet)
        for match in self.matches.values():
            if entrant in match.pair:
                self._carry_on(match)

    def substitute(self, old: Id, new: Id, sheet: Sheet, erase: bool) -> None:
        """A new entrant takes over a place, and any match under way.

        With `erase` no trace of the old one stays, as suits one who has not played yet.
        """
        tournament = self.tournament

        def heir(entrant: Id) -> Id:
            return new if entrant == old else entrant

        tournament.modifiers = [one for one in tournament.modifiers if one.entrant != old]
        self.bots = [one for one in self.bots if one != old]
        self.orders.pop(old, None)
        (self.plans or {}).pop(old, None)
        if erase:
            tournament.change_ids(heir)
        else:
            tournament.substitute(old, new)
        self._change_own_ids(heir)
        self.correct(new, sheet)

    def change_ids(self, new: NewId) -> None:
        self.tournament.change_ids(new)
        self._change_own_ids(new)

    def _change_own_ids(self, new: NewId) -> None:
        self.bots = list(map(new, self.bots))
        self.orders = {new(one): order for one, order in self.orders.items()}
        self.plans = self.plans and {new(one): plan for one, plan in self.plans.items()}
        for match in self.matches.values():
            match.pair = (new(match.pair[0]), new(match.pair[1]))
        self.matches = {match.pair: match for match in self.matches.values()}

    def call_again(self) -> None:
        """In the middle of a turn, take orders anew for the matches that have not begun.

        In the others, whoever had no plan of their own follows any new standing orders.
        """
        if self.plans is not None and self.tournament.pairs:
            self.plans = {x: plan for x, plan in self.plans.items() if plan != self._usual_plan(x)}
            self.calls_again = True

    def follow_plans(self) -> None:
        """Let the matches under way see a change of plans or of standing orders."""
        for pair, match in self.matches.items():
            match.contest = self.contest(pair)

    def _carry_on(self, match: Match) -> None:
        """Move the counters with the sheet, as by healing, and see that the match can go on."""
        if match.rolling or match.chosen:
            raise Refused("that match is in the middle of a step; finish the step first")
        before, contest = match.contest, self.contest(match.pair)
        both = zip(match.position.counts, contest.counters, before.counters, strict=True)
        first, second = (max(count + new.start - old.start, 0) for count, new, old in both)
        match.contest, match.position = contest, match.position._replace(counts=(first, second))
        match.scores = None
        any_answer = {
            side: next(iter(asked.options))
            for side, asked in questions(contest, match.position).items()
        }
        try:
            advance(contest, match.position, (any_answer.get(0), any_answer.get(1)), QuietRoller(0))
        except LookupError:
            raise Refused(
                "the match under way couldn't go on after that; wait for its end, or undo it"
            ) from None
