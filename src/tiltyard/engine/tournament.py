"""A tournament as plain data, which can stop for orders and go on in another process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic

import pydantic
from pydantic import BaseModel, ConfigDict

from tiltyard.dice import Dice, Roller
from tiltyard.engine import match
from tiltyard.engine.contest import Contest, H, Position, Question, S, judges_coin
from tiltyard.engine.events import Crowned, Forfeited, Posted, RoundBegan, Withdrew
from tiltyard.engine.schedule import Fixture, Knockout, Pair, Schedule, draw
from tiltyard.engine.story import Table
from tiltyard.errors import Refused
from tiltyard.sheets import Form

Plans = Mapping[str, Mapping[str, str]]  # by name, the standing orders to follow in one match
ChooserFor = Callable[[match.AnyContest], match.Chooser]
Run = Callable[[match.AnyContest, match.Chooser, Roller], Position]


MAX_ORDER = 3000


def check_order_length(text: str) -> None:
    if len(text) > MAX_ORDER:
        raise Refused(f"that order is too long; the limit is {MAX_ORDER:,} characters")


@dataclass(frozen=True)
class Order:
    """A player's order for one turn. As text, it reads back to the same order."""

    plan: dict[str, str] = field(default_factory=dict)  # in place of these standing orders

    def __str__(self) -> str:
        return "; ".join(f"{name}: {value}" for name, value in self.plan.items())


class Tournament(BaseModel, Generic[S, H]):
    """By default a turn is a round. A rule set overrides what it does otherwise.

    A turn goes: `obey` each name in `called`; for each of `pairs`, `begin`, play its `contest`
    and `settle`; then `close`, which runs on to where orders are next needed.
    """

    model_config = ConfigDict(defer_build=True)
    __setattr__ = object.__setattr__  # Pydantic's own is slow, and would check nothing
    most_entrants: ClassVar[int] = 256

    rules: Annotated[Any, pydantic.Field(exclude=True, repr=False)]  # its RuleSet
    house: H
    sheets: dict[str, S]  # as they stand now
    schedule: Schedule = pydantic.Field(default_factory=lambda: Knockout([]))
    pairs: list[Pair] = pydantic.Field(default_factory=list)  # this turn's, not settled yet
    withdrawn: list[str] = pydantic.Field(default_factory=list)
    champion: str | None = None

    # Running it

    def open(self, dice: Dice, places: Sequence[str | None] | None = None) -> None:
        self.schedule = draw(self.house.field, list(self.sheets), dice, places)
        self.call(dice)

    def call(self, dice: Dice) -> None:
        """Call the next turn's matches, or end the tournament."""
        due = self.due(dice)
        self.pairs = [one.pair for one in due]
        if due:
            dice.tell(RoundBegan(due[0].round))
        else:
            self.finish(dice)

    def due(self, dice: Dice) -> list[Fixture]:
        """The round's undecided fixtures, once those of the withdrawn are given away."""
        while True:
            due = self.schedule.due()
            gone = self.withdrawn
            walkovers = [one for one in due if any(x in gone for x in one.sides)] if gone else []
            if not walkovers:
                return due
            for one in walkovers:
                self.forfeits(one.pair, dice)

    def obey(self, name: str, order: Order, dice: Dice) -> Mapping[str, str]:
        """Carry out an order, and return the standing orders for this turn's match."""
        return self.sheets[name].orders | order.plan

    def begin(self, pair: Pair, dice: Dice) -> bool:
        """Ready a match; false if it is forfeited and so needs no playing."""
        return not self.forfeits(pair, dice)

    def contest(self, pair: Pair, plans: Plans | None = None) -> Contest[S, H, Any]:
        first, second = self.entrant(pair[0], plans or {}), self.entrant(pair[1], plans or {})
        contest: Contest[S, H, Any] = self.rules.contest(first, second, self.house)
        return contest

    def entrant(self, name: str, plans: Plans) -> S:
        sheet = self.sheets[name]
        return sheet.with_orders(plans[name]) if name in plans else sheet

    def settle(self, pair: Pair, end: Position, dice: Dice) -> None:
        assert end.verdict
        self.record(pair, pair[end.verdict.winner], end.verdict.how, dice).played = True

    def record(self, pair: Pair, winner: str, how: str, dice: Dice) -> Fixture:
        fixture = self.schedule.fixture(pair)
        fixture.winner, fixture.how = winner, how
        self.pairs = [other for other in self.pairs if other != pair]
        return fixture

    def close(self, dice: Dice) -> None:
        for table in self.schedule.after_a_round() if dice.recording else ():
            dice.tell(Posted(table))
        self.call(dice)

    def finish(self, dice: Dice) -> None:
        self.champion = self.schedule.leader(self.withdrawn)
        dice.tell(Crowned(self.champion))

    def unfit(self, name: str) -> str | None:
        """Why this entrant can't take the field, as in "Aldo has withdrawn"."""
        return "has withdrawn" if name in self.withdrawn else None

    def forfeits(self, pair: Pair, dice: Dice) -> bool:
        reasons = (self.unfit(pair[0]), self.unfit(pair[1]))
        if not any(reasons):
            return False
        # One who has left can't go through ahead of one who is only unfit.
        gone = [
            (name in self.withdrawn) + bool(why) for name, why in zip(pair, reasons, strict=True)
        ]
        side = judges_coin(dice).winner if gone[0] == gone[1] else gone.index(min(gone))
        dice.tell(Forfeited(pair[side], pair[1 - side], reasons[1 - side] or ""))
        how = "walkover" if pair[1 - side] in self.withdrawn else "forfeit"
        self.record(pair, pair[side], how, dice)
        return True

    def withdraw(self, name: str, dice: Dice) -> None:
        """Take an entrant out. A match of theirs in this turn is given away at once."""
        if name not in self.remaining():
            raise Refused(f"{name} is out of the tournament already")
        if len(self.remaining()) == 1:
            raise Refused(f"{name} is the last one left, and can't withdraw")
        self.withdrawn.append(name)
        dice.tell(Withdrew(name))
        for pair in [pair for pair in self.pairs if name in pair]:
            self.forfeits(pair, dice)

    def substitute(self, name: str, sheet: S) -> None:
        """Give an entrant's place to another sheet, or to their own as corrected."""
        new = sheet.name
        if new != name and new in self.sheets:
            raise Refused(f"{new} is in the tournament already; choose another name")
        self.sheets = {
            new if old == name else old: sheet if old == name else other
            for old, other in self.sheets.items()
        }
        self.pairs = [(new if a == name else a, new if b == name else b) for a, b in self.pairs]
        self.schedule.rename(name, new)

    # Orders

    @property
    def form(self) -> Form[S]:
        form: Form[S] = self.rules.form_for(self.house)
        return form

    def called(self) -> list[str]:
        """Those who may give an order this turn."""
        return [name for pair in self.pairs for name in pair]

    def read_order(self, name: str, text: str) -> Order:
        """Refuse an order unless it can be obeyed as things stand."""
        order = Order(self.form.read_orders(text))
        sheet = self.sheets[name]
        self.form.check_orders(sheet.with_orders(sheet.orders | order.plan))
        return order

    def default_order(self, name: str) -> Order:
        """For an absent player: their standing orders, or else something neutral. Secret."""
        return Order()

    def menu(self, name: str) -> list[Question]:
        """A form for this turn's order. Its answers, joined with "; ", are the order's text."""
        sheet = self.sheets[name]
        return [
            Question(one.name, {f"{one.name}: {word}": does for word, does in options.items()})
            for one in self.form.orders
            if (options := self.form.options(sheet, one))
        ]

    # How it stands

    @property
    def carries_over(self) -> bool:
        """Whether a match can change the chances in a later one. Any own `settle` may."""
        return type(self).settle is not Tournament.settle

    def stage(self) -> str:
        """What this turn is called."""
        return self.schedule.rounds[-1][0].round

    def remaining(self) -> list[str]:
        names = self.schedule.remaining()
        return [name for name in names if name not in self.withdrawn] if self.withdrawn else names

    def fixtures(self) -> list[Fixture]:
        """Every fixture so far, in order."""
        return self.schedule.fixtures()

    def boards(self) -> list[Table]:
        """What everyone may know of how things stand."""
        return [self.schedule.table()]

    def notices(self) -> list[Table]:
        """What players need to see for this turn's orders, such as prices."""
        return []


def play_turn(
    tournament: Tournament[Any, Any],
    order_of: Callable[[str], Order],
    chooser_for: ChooserFor,
    dice: Roller,
) -> None:
    """A whole turn, with every match played to its end."""
    orders = {name: order_of(name) for name in tournament.called()}
    carry_out(tournament, orders, chooser_for, dice, match.run)


def carry_out(
    tournament: Tournament[Any, Any],
    orders: Mapping[str, Order],
    chooser_for: ChooserFor,
    dice: Roller,
    run: Run,
) -> None:
    """The rest of a turn, once its orders are in. `run` takes a match to its end."""
    plans = {name: tournament.obey(name, order, dice) for name, order in orders.items()}
    for pair in list(tournament.pairs):
        if tournament.begin(pair, dice):
            contest = tournament.contest(pair, plans)
            tournament.settle(pair, run(contest, chooser_for(contest), dice), dice)
    tournament.close(dice)
