"""A whole tournament at the table, match after match."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from tiltyard.api.play import TournamentResult
from tiltyard.api.sheets import rules_of
from tiltyard.bots import order_for
from tiltyard.dice import Dice, Event, Roller, seeded
from tiltyard.engine import Order, Pair, Position, Question, Table, Tournament
from tiltyard.engine.events import Posted
from tiltyard.engine.match import load_position
from tiltyard.errors import Refused
from tiltyard.sheets import Sheet
from tiltyard.table.entries import Entry, Errand, Interval, Setup, Wanted, abbreviated
from tiltyard.table.live import Asking, Live
from tiltyard.text import quote

T = TypeVar("T")
AnyTournament = Tournament[Any, Any]


class Standing(BaseModel):
    """How a tournament stands after its last whole step, as JSON."""

    tournament: dict[str, Any]
    plans: dict[str, dict[str, str]] | None  # None until this turn's orders are obeyed
    position: list[Any] | None  # in the match under way
    events: list[dict[str, Any]]


class LiveTournament(Live):
    """The program rolls all that happens outside the matches, such as the draw."""

    tournament: AnyTournament

    def __init__(
        self,
        sheets: Sequence[Sheet],
        setup: Setup,
        entries: Iterable[Entry] = (),
        pairings: Sequence[str | None] | None = None,
        admitted: Iterable[tuple[str, str]] = (),
        origin: Standing | None = None,
    ) -> None:
        """With an `origin`, the entries go on from there, and not from the opening."""
        self.origin = origin
        rules, self.house = rules_of(sheets)
        self.sheets, self.pairings, self.admitted = sheets, pairings, list(admitted)
        super().__init__(rules, [sheet.name for sheet in sheets], setup, entries)

    def result(self) -> TournamentResult:
        if not (champion := self.tournament.champion):
            raise Refused("the tournament is not over")
        return TournamentResult(self.rules, self.setup.seed, self.events, champion, self.tournament)

    def boards(self) -> list[Table]:
        return self.tournament.boards() + (super().boards() if self.in_match else [])

    def sheet(self, name: str) -> Sheet:
        sheet: Sheet = self.tournament.sheets[name]
        return sheet

    def standing(self) -> Standing:
        settled = self.events[: len(self.events) - self._unsettled]
        return Standing(
            tournament=self.tournament.model_dump(mode="json"),
            plans=self._plans,
            position=to_jsonable_python(self.position) if self._begun else None,
            events=[event.to_json() for event in settled],
        )

    def _play(self) -> Asking[None]:
        self._plans = self.origin.plans if self.origin else None
        if self.origin:
            yield from self._take_up(self.origin)
        else:
            self.tournament = self._offstage(
                lambda dice: self.rules.start(
                    self.sheets, self.house, dice, self.pairings, self.admitted
                )
            )
        while not self.tournament.champion:
            yield from self._turn(self.tournament)

    def _take_up(self, origin: Standing) -> Asking[None]:
        self.tournament = self.rules.load(origin.tournament)
        self.events = list(map(Event.from_json, origin.events))
        self._throw = seeded(f"{self.setup.seed} after {len(self.events)}")
        if origin.position:
            pair = self.tournament.pairs[0]
            position = load_position(self.tournament.contest(pair), origin.position)
            yield from self._fixture(pair, position)

    def _fixture(self, pair: Pair, position: Position | None = None) -> Asking[None]:
        yield from self._match(self.tournament.contest(pair, self._plans), position)
        self._offstage(partial(self.tournament.settle, pair, self.position))

    def _turn(self, tournament: AnyTournament) -> Asking[None]:
        if self._plans is None:
            orders = {}
            for name in tournament.called():
                orders[name] = yield from self._order(name)
            self._plans = {
                name: dict(self._offstage(partial(tournament.obey, name, order)))
                for name, order in orders.items()
            }
        while tournament.pairs:
            pair = tournament.pairs[0]
            if ruling := (yield Interval(pair)):
                self._offstage(partial(_rule, tournament, ruling))
            elif self._offstage(partial(tournament.begin, pair)):
                yield from self._fixture(pair)
        # The next round may be drawn without those who are unfit, so they can be seen to first.
        while any(map(tournament.unfit, tournament.remaining())):
            if not (ruling := (yield Interval(()))):
                break
            self._offstage(partial(_rule, tournament, ruling))
        self._offstage(tournament.close)
        self._plans = None

    def _order(self, name: str) -> Asking[Order]:
        tournament = self.tournament
        if name in self.bots:
            return order_for(tournament, name)
        default = tournament.default_order(name)
        menu = [one for one in tournament.menu(name) if not self._is_plan(name, one)]
        text = (yield Errand(name, menu, str(replace(default, plan={})))) if menu else ""
        return tournament.read_order(name, text) if text else default

    def _is_plan(self, name: str, question: Question) -> bool:
        """Whether it plans a match. At the table the match itself asks for those choices."""
        if not self.tournament.pairs:
            return False
        try:
            return bool(self.tournament.read_order(name, [*question.options][-1]).plan)
        except Refused:  # a piece of a plan, such as one bout's stance
            return True

    def _offstage(self, deed: Callable[[Roller], T]) -> T:
        dice = Roller(self._throw)
        done = deed(dice)
        self.events = self.events + dice.events
        return done

    def _read_answer(self, wanted: Wanted, text: str) -> str:
        if text and isinstance(wanted, Errand):
            self.tournament.read_order(wanted.who, text)
        elif text and isinstance(wanted, Interval):
            _rule(copy.deepcopy(self.tournament), text, Roller(seeded(0)))
        else:
            return super()._read_answer(wanted, text)
        return text


def _rule(tournament: AnyTournament, ruling: str, dice: Dice) -> None:
    """Carry out "withdraw NAME", "heal NAME" or "heal all"."""
    deed, _, whom = ruling.partition(" ")
    if deed.lower() not in ("withdraw", "heal") or not whom:
        raise Refused(f"can't use {quote(ruling)}; between matches, heal NAME or withdraw NAME")
    if deed.lower() == "withdraw":
        tournament.withdraw(abbreviated("entrant", whom, tournament.sheets), dice)
        return
    everyone = whom.lower() == "all"
    names = [*tournament.sheets] if everyone else [abbreviated("entrant", whom, tournament.sheets)]
    hurt = [one for one in map(tournament.sheets.__getitem__, names) if getattr(one, "wounds", 0)]
    if not hurt:
        raise Refused("nobody is wounded" if everyone else f"{names[0]} is not wounded")
    for sheet in hurt:
        tournament.substitute(sheet.name, replace(sheet, wounds=0))
    rows = tuple((sheet.name, str(sheet.wounds)) for sheet in hurt)
    dice.tell(Posted(Table("Healed by the GM", ("Name", "Wounds healed"), rows)))
