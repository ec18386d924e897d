"""Play that stops for people. Each entry is an act in a record, as on the host."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from tiltyard.api.play import MatchResult, TournamentResult
from tiltyard.api.sheets import rules_of
from tiltyard.dice import Event, Roll
from tiltyard.engine import Block, Id, Position, Table
from tiltyard.engine.game import AnyTournament
from tiltyard.engine.match import AnyContest, Match, scores
from tiltyard.engine.storing import Json, dump_sheet, load_order
from tiltyard.engine.tournament import EDITION
from tiltyard.errors import Refused
from tiltyard.record import acts, table_turn, undoing
from tiltyard.record.log import Changeset, Log
from tiltyard.record.settings import HostSettings
from tiltyard.record.state import State, TableState
from tiltyard.render import narrate
from tiltyard.sheets import Sheet
from tiltyard.store.memory import MemoryRepository
from tiltyard.table import asking
from tiltyard.table.entries import FINISH, Choice, Modifier, Pause, Setup, Typed, Wanted
from tiltyard.text import look_up, tidy

if TYPE_CHECKING:
    from tiltyard.api.odds import Odds


def _assumption(names: Sequence[str], free: Sequence[int]) -> str:
    if len(free) == 1:
        return f"if {names[free[0]]} plays best and {names[1 - free[0]]} keeps to standing orders"
    return "if both play best" if free else "if both keep to any standing orders"


class Live:
    """What a live match and a live tournament share."""

    wanted: Wanted | None  # None once play is over

    def __init__(
        self,
        sheets: Sequence[Sheet],
        setup: Setup,
        terms: Mapping[str, Any],
        edition: int = EDITION,
        **seating: Any,
    ) -> None:
        rules, house = rules_of(sheets, terms)
        names = [sheet.name for sheet in sheets]
        bots, by_hand = (
            [look_up("entrant", name, names) for name in some]
            for some in (setup.bots, setup.by_hand)
        )
        table = TableState(by_hand=by_hand, seed=setup.seed, pauses=setup.pauses)
        log = Log(memory := MemoryRepository(str(setup.seed)))
        found = acts.Found.of(rules.title, house, HostSettings(), memory.seed(), guessable=True)
        log.found(found.model_copy(update={"edition": edition}))
        self._read_from(memory)
        self._do(acts.Seat(table=table, bots=bots, sheets=[*map(dump_sheet, sheets)], **seating))

    @classmethod
    def resumed(cls, record: MemoryRepository) -> Self:
        live = object.__new__(cls)
        live.take_up(record)
        return live

    def take_up(self, record: MemoryRepository) -> None:
        """Go on from where a saved record stands."""
        state = Log(record).state_after(record.head().number)
        if not state.table or state.is_night:
            raise Refused("that tournament is a hosted one; play it as a game night")
        self._read_from(record)
        self._do()

    def _read_from(self, record: MemoryRepository) -> None:
        self.record, self._changes = record, Changeset(Log(record), record.head())
        self._follow(self._changes.log, self._changes.state)

    def _follow(self, log: Log, state: State, first: int = 0, opened: int = 2) -> None:
        """The story is told from the entry `first`. Those after `opened` can be undone."""
        self._log, self._state, self._first, self._opened = log, state, first, opened
        self._acts: dict[int, tuple[acts.Act, list[Event]]] = {}  # by entry
        self.rules, self.house = self.tournament.rules, self.tournament.house
        self.entries: list[Typed] = []
        self.events: list[Event] = []
        self._marks: list[int] = []  # how many events had been told before each entry
        self._read: list[int] = []  # the record's entries that those lists hold

    # Entries

    def enter(self, entry: Typed) -> None:
        """Take an entry and play on until another is wanted. A refused one changes nothing."""
        if self.wanted is None:
            raise Refused("play is over; undo to go back")
        mark = len(self._told())
        self._take(entry if entry is FINISH or isinstance(entry, str) else Modifier(*entry))
        self._marks[-1] = mark

    def _take(self, entry: Typed) -> None:
        assert self.wanted
        if entry is FINISH:
            self._do(acts.Answer(how="finish"))
        elif isinstance(entry, str):
            self._do(asking.answer(self._state, self.wanted, tidy(entry)))
        else:
            self._do(asking.modify(self._state, entry))

    def undo(self) -> None:
        """Take back the last entry. The same entries again give the same dice."""
        if not self.entries:
            raise Refused("there is nothing to undo")
        marks = self._marks
        self._do(acts.Undo(back_to=undoing.last_act(self._state), at_night=self._state.is_night))
        self._marks = marks[: len(self.entries)]

    def _do(self, act: acts.Act | None = None) -> None:
        """Do an act, and let the program play on if that leaves nothing for a person."""
        changes = self._changes
        try:
            if act:
                changes.do(act)
        finally:  # a refusal has loaded it anew
            self._state = changes.state
        while asking.is_for_the_program(changes.state):
            changes.do(acts.Answer(how="none"))
        self._acts |= {outcome.number: (one, outcome.events) for one, outcome, _ in changes.done}
        changes.write()
        self._state = changes.state
        self._follow_the_record()
        self.wanted = next(iter(asking.wanted(self._state)), None)

    def _follow_the_record(self) -> None:
        state, log = self._state, self._log
        trail = state.trail[bisect_left(state.trail, self._first) :]
        if trail[: len(self._read)] != self._read:
            self.entries, self.events, self._marks, self._read = [], [], [], []
        for number in trail[len(self._read) :]:
            if number not in self._acts:
                self._acts[number] = log.whole_act(number, state), log.entry(number).events
            act, events = self._acts[number]
            if act.part_of and act.part_of not in state.trail:  # undo goes back as far as a mend
                self.entries, self._marks = [], []
            elif number > self._opened and not act.part_of:
                self.entries.append(self._as_typed(act))
                self._marks.append(len(self.events))
            self.events = self.events + events
            self._read.append(number)

    def _as_typed(self, act: acts.Act) -> Typed:
        name = self.tournament.names().get
        match act:
            case acts.Answer(how="finish"):
                return FINISH
            case acts.Answer(given=dict() as order):
                return str(load_order(self.tournament, order))
            case acts.Answer(given=str() as text):
                return text
            case acts.Modify(modifier=one):
                return Modifier(name(one.entrant, ""), one.amount, one.source)
            case acts.Heal():
                return f"heal {name(act.entrants[0]) if len(act.entrants) == 1 else 'all'}"
            case acts.Withdraw():
                return f"withdraw {name(act.entrant)}"
        return ""

    # How it stands

    @property
    def tournament(self) -> AnyTournament:
        return self._state.tournament

    @property
    def names(self) -> list[str]:
        return list(self._state.ids())

    @property
    def setup(self) -> Setup:
        state, table = self._state, self._state.table
        assert table
        bots, by_hand = (self._named(some) for some in (state.game.bots, table.by_hand))
        return Setup(bots, by_hand, table.seed, table.pauses)

    def _named(self, entrants: Iterable[Id]) -> tuple[str, ...]:
        return tuple(map(self._state.name, filter(self.tournament.sheets.get, entrants)))

    @property
    def in_match(self) -> bool:
        return isinstance(self.wanted, Choice | Roll | Pause)

    @property
    def _match(self) -> Match:
        """The one under way, or the last."""
        if not (match := asking.match_in_play(self._state) or self._state.game.last):
            raise Refused("no match is under way")
        return match

    @property
    def contest(self) -> AnyContest:
        return self._match.contest

    @property
    def position(self) -> Position:
        """Where the present step began."""
        return self._match.position

    @property
    def midway(self) -> bool:
        """Whether the present step has begun to roll."""
        return bool(self._match.rolling and self._match.rolling.throws)

    @property
    def modifiers(self) -> list[Modifier]:
        """Those that are entered, and not yet used."""
        return asking.modifiers(self._state)

    def sheet(self, name: str) -> Sheet:
        """As it stood when the present match began."""
        sheet: Sheet = self.tournament.sheets[self._state.find(name)]
        return sheet

    def boards(self) -> list[Table]:
        """How things stand."""
        boards = [] if self._state.game.single else self.tournament.boards()
        if self.in_match or not boards:
            rows = tuple(zip(self.contest.names, self.scores(), strict=True))
            boards.append(Table(self.contest.title, ("Name", "Score"), rows))
        return boards

    def blocks(self, since: int | None = None, dice: bool = True) -> list[Block]:
        """The story so far, or only what was told from `entries[since]` on."""
        events, wording = self._told(), self.rules.wording_for(self.house)
        old = [] if since is None else events[: [*self._marks, len(events)][since]]
        return narrate(events, wording, dice)[len(narrate(old, wording, dice)) :]

    def _told(self) -> list[Event]:
        """A roll that awaits its answer is told together with that."""
        waits = isinstance(self.wanted, Roll) and self.wanted.style == "answer"
        return self.events[:-1] if waits else self.events

    def scores(self) -> tuple[str, str]:
        return scores(self.contest, self.position)

    def odds(self) -> "Odds":
        """Exact chances where the present step began, so no secret choice shows in them."""
        return self.odds_and_assumption()[0]

    def odds_and_assumption(self) -> "tuple[Odds, str]":
        """The same, and in words how they take each side to play.

        A person is taken to play best where that can be solved, and else by standing orders.
        """
        from tiltyard.api.odds import Odds

        game, match = self._state.game, self._match
        try:
            odds = Odds(table_turn.unbound(game, match), self.position)
        except Refused:
            return Odds(self.contest, self.position), _assumption(self.contest.names, [])
        return odds, _assumption(self.contest.names, table_turn.free_sides(game, match))

    def options(self) -> dict[str, float]:
        """The chance of winning after each answer to the choice that is wanted.

        Both sides are taken to play best, so neither a secret choice nor an order shows in it.
        """
        from tiltyard.api.odds import Odds

        if not isinstance(self.wanted, Choice):
            raise Refused("no choice is wanted now")
        free = table_turn.without_orders(self._state.game, self._match, 0, 1)
        return Odds(free, self.position).options(free.names.index(self.wanted.who))

    def result(self) -> MatchResult | TournamentResult:
        """The outcome with its story, once nothing more is wanted."""
        raise NotImplementedError


class LiveMatch(Live):
    """One contest. `entries` may be those of an earlier one, also after a trip through JSON."""

    def __init__(
        self, first: Sheet, second: Sheet, setup: Setup, entries: Iterable[Typed] = (), **terms: Any
    ) -> None:
        if first.name == second.name:
            raise Refused("the two sides have the same name; give each their own")
        super().__init__((first, second), setup, terms, single=True)
        for entry in entries:
            self.enter(entry)

    def result(self) -> MatchResult:
        verdict, names = self.position.verdict, self.contest.names
        if not verdict:
            raise Refused("the match is not over")
        return MatchResult(
            self.rules,
            self.house,
            self.setup.seed,
            self.events,
            names,
            names[verdict.winner],
            verdict.how,
        )


class LiveTournament(Live):
    """The program rolls all that happens outside the matches, such as the draw."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        setup: Setup,
        entries: Iterable[Typed] = (),
        pairings: Sequence[str | None] | None = None,
        admitted: Iterable[tuple[str, str]] = (),
        origin: Json | None = None,
        edition: int = EDITION,
    ) -> None:
        """An `origin` is a game and its events so far, in place of the draw."""
        super().__init__(
            sheets, setup, {}, edition, pairings=pairings, admitted=[*admitted], origin=origin
        )
        for entry in entries:
            self.enter(entry)

    @property
    def sheets(self) -> list[Sheet]:
        return list(self.tournament.sheets.values())

    def result(self) -> TournamentResult:
        ended = self.tournament.by_name()
        if not ended.champion:
            raise Refused("the tournament is not over")
        return TournamentResult(
            self.rules, self.house, self.setup.seed, self.events, ended.champion, ended
        )
