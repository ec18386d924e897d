"""A tournament as plain data, which can stop for orders and go on in another process."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Generic, Self

import pydantic
from pydantic import BaseModel, ConfigDict

from tiltyard.dice import Dice
from tiltyard.engine.contest import Contest, H, Position, S, judges_coin
from tiltyard.engine.events import (
    Admitted,
    Crowned,
    Forfeited,
    Posted,
    RoundBegan,
    TournamentOpened,
    Withdrew,
)
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.engine.orders import MenuItem, Option, Order, Planned
from tiltyard.engine.pairing import draw
from tiltyard.engine.plan_reading import read_plan
from tiltyard.engine.reading.markup import own_words
from tiltyard.engine.schedule import (
    WALKOVER,
    Fixture,
    Id,
    Knockout,
    NewId,
    Pair,
    RoundRobin,
    Rounds,
    Schedule,
)
from tiltyard.engine.story import Table
from tiltyard.errors import Refused
from tiltyard.sheets import Form

# A tournament keeps the rules of pairing that it was begun under, so that its record verifies.
# 2: fair sides and dropouts in a round robin, and a programme's entry lists.
EDITION = 2

Plans = Mapping[Id, Mapping[str, str]]  # the standing orders to follow in one match


class Tournament(BaseModel, Generic[S, H]):
    """By default a turn is a round. A rule set overrides what it does otherwise.

    `Game` drives a turn: `obey` each of `called`; for each of `pairs`, `begin`, play its
    `contest` and `settle`; then `close`, which runs on to where orders are next needed.
    """

    model_config = ConfigDict(defer_build=True)
    __setattr__ = object.__setattr__  # Pydantic's own is slow, and would check nothing
    most_entrants: ClassVar[int] = 256
    round_is: ClassVar[str] = "round"  # what a modifier's length of time is counted in
    prizes: ClassVar[str] = ""  # examples of what `gift` takes
    carries: ClassVar[tuple[str, ...]] = ()  # what a GM may carry over into a sequel
    order_type: ClassVar[type[Order]] = Order

    rules: Annotated[Any, pydantic.Field(exclude=True, repr=False)]  # its RuleSet
    house: H
    sheets: dict[Id, S]  # as they stand now
    schedule: Schedule = pydantic.Field(default_factory=lambda: Knockout([]))
    pairs: list[Pair] = pydantic.Field(default_factory=list)  # this turn's, not settled yet
    withdrawn: list[Id] = pydantic.Field(default_factory=list)  # the replaced too
    modifiers: list[WaitingModifier] = pydantic.Field(default_factory=list)
    champion: Id | None = None
    edition: int = EDITION

    def __class_getitem__(cls, types: Any) -> Any:
        """Pydantic takes long over a class for each pair of types, and annotations need none."""
        return cls if types == (Any, Any) else super().__class_getitem__(types)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _stored_without_an_edition(cls, data: Any) -> Any:
        return {"edition": 1, **data} if isinstance(data, dict) and "schedule" in data else data

    # Ids and names

    def name(self, entrant: Id) -> str:
        return self.sheets[entrant].name

    def names(self, entrants: Iterable[Id] | None = None) -> dict[Id, str]:
        return {one: self.name(one) for one in (self.sheets if entrants is None else entrants)}

    def by_name(self) -> Self:
        """A copy to show, in which each entrant's id is their name. It shares its parts."""
        copy = self.model_copy()
        if self._any_renamed():
            copy.change_ids(self.name)
        return copy

    def shown_schedule(self) -> Rounds:
        return self._shown(self.schedule)

    def _shown(self, schedule: Rounds) -> Rounds:
        return schedule.with_ids(self.name) if self._any_renamed() else schedule

    def _any_renamed(self) -> bool:
        return list(self.sheets) != [sheet.name for sheet in self.sheets.values()]

    def change_ids(self, new: NewId) -> None:
        """Replaces each part that holds an id, and changes none in place."""
        self.schedule = self.schedule.with_ids(new)
        self.pairs = [(new(first), new(second)) for first, second in self.pairs]
        self.withdrawn = list(map(new, self.withdrawn))
        self.modifiers = [replace(one, entrant=new(one.entrant)) for one in self.modifiers]
        self.champion = self.champion and new(self.champion)
        self.sheets = {new(entrant): sheet for entrant, sheet in self.sheets.items()}

    # Running it

    def start(
        self, dice: Dice, places: Sequence[Id | None] | None, admitted: Iterable[tuple[str, str]]
    ) -> None:
        """`admitted` holds each name and slip that the GM let past."""
        if not 2 <= len(self.sheets) <= self.most_entrants:
            most, size = self.most_entrants, len(self.sheets)
            raise Refused(f"a tournament takes 2 to {most} sheets, not {size}")
        dice.tell(TournamentOpened(self.rules.title, tuple(self.names().values())))
        for name, slip in admitted:
            dice.tell(Admitted(name, slip))
        self.open(dice, places)

    def open(self, dice: Dice, places: Sequence[Id | None] | None = None) -> None:
        self.schedule = self.draw(self.names(), dice, places)
        self.call(dice)

    def draw(
        self, names: Mapping[Id, str], dice: Dice, places: Sequence[Id | None] | None
    ) -> Schedule:
        schedule = draw(self.house.field, names, dice, places)
        if isinstance(schedule, RoundRobin):
            schedule.fair_sides = self.edition > 1
        if isinstance(schedule, Knockout):
            schedule.third_place = self.house.third_place
        return schedule

    def call(self, dice: Dice) -> None:
        """Call the next turn's matches, or end the tournament."""
        due = self.due(dice)
        self.pairs = self.next_pairs(due)
        if due:
            dice.tell(RoundBegan(due[-1].round))
        else:
            self.finish(dice)

    def next_pairs(self, due: list[Fixture]) -> list[Pair]:
        """Those of the round's undecided fixtures that one turn takes."""
        return [one.pair for one in due]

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

    def obey(self, entrant: Id, order: Order, dice: Dice) -> Mapping[str, str]:
        """Carry out an order, and return the standing orders for this turn's match.

        When a game night stops, a second order may come for a match that has not begun.
        """
        return self.sheets[entrant].orders | order.plan

    def begin(self, pair: Pair, dice: Dice) -> bool:
        """Ready a match; false if it is forfeited and so needs no playing."""
        return not self.forfeits(pair, dice)

    def contest(self, pair: Pair, plans: Plans | None = None) -> Contest[S, H, Any]:
        first, second = self.planned(pair[0], plans or {}), self.planned(pair[1], plans or {})
        contest: Contest[S, H, Any] = self.rules.contest(first, second, self.house)
        return contest

    def planned(self, entrant: Id, plans: Plans) -> S:
        sheet = self.sheets[entrant]
        return sheet.with_orders(plans[entrant]) if entrant in plans else sheet

    def settle(self, pair: Pair, end: Position, dice: Dice) -> None:
        assert end.verdict
        self.record(pair, pair[end.verdict.winner], end.verdict.how, dice).played = True

    def record(self, pair: Pair, winner: Id, how: str, dice: Dice) -> Fixture:
        fixture = self.schedule.fixture(pair)
        fixture.winner, fixture.how = winner, how
        self.pairs = [other for other in self.pairs if other != pair]
        return fixture

    def close(self, dice: Dice) -> None:
        dice.tell(lambda: Posted(self.shown_schedule().round_table()))
        if self.schedule.has_standings:
            dice.tell(lambda: Posted(self.shown_schedule().table()))
        self.call(dice)

    def finish(self, dice: Dice) -> None:
        self.champion = self.schedule.leader(self.withdrawn)
        dice.tell(Crowned(self.name(self.champion)))

    def unfit(self, entrant: Id) -> str | None:
        """Why this entrant can't take the field, as in "Aldo has withdrawn"."""
        return "has withdrawn" if entrant in self.withdrawn else None

    def forfeits(self, pair: Pair, dice: Dice) -> bool:
        reasons = (self.unfit(pair[0]), self.unfit(pair[1]))
        if not any(reasons):
            return False
        # One who has left can't go through ahead of one who is only unfit.
        gone = [
            (entrant in self.withdrawn) + bool(why)
            for entrant, why in zip(pair, reasons, strict=True)
        ]
        side = judges_coin(dice).winner if gone[0] == gone[1] else gone.index(min(gone))
        winner, loser = self.name(pair[side]), self.name(pair[1 - side])
        dice.tell(Forfeited(winner, loser, reasons[1 - side] or ""))
        how = WALKOVER if pair[1 - side] in self.withdrawn else "forfeit"
        self.record(pair, pair[side], how, dice)
        return True

    def check_remains(self, entrant: Id) -> None:
        if entrant not in self.remaining():
            raise Refused(f"{self.name(entrant)} is out of the tournament already")

    def withdraw(self, entrant: Id, dice: Dice) -> None:
        """Take an entrant out. A match of theirs in this turn is given away at once."""
        third = getattr(self.schedule, "third", None)
        if [one for one in self.remaining() if not third or one not in third.sides] == [entrant]:
            raise Refused(f"{self.name(entrant)} is the last one left, and can't withdraw")
        self.withdrawn.append(entrant)
        if self.edition > 1 and self.house.dropouts != "forfeit":
            self.schedule.strike(entrant)
        dice.tell(Withdrew(self.name(entrant)))
        for pair in [pair for pair in self.pairs if entrant in pair]:
            self.forfeits(pair, dice)

    def admit(self, entrant: Id, sheet: S, dice: Dice) -> None:
        """Let a latecomer take a bye."""
        if not isinstance(self.schedule, Knockout):
            raise Refused("only a knockout has byes; bring the latecomer in as a substitute")
        self.sheets[entrant] = sheet
        self.schedule.admit(entrant)
        due = self.due(dice)
        if self.pairs or not self.called():  # those who were called keep their turn, if they can
            self.pairs = self.next_pairs(sorted(due, key=lambda one: one.pair not in self.pairs))

    def correct(self, entrant: Id, sheet: S) -> None:
        self.sheets[entrant] = sheet

    def substitute(self, old: Id, new: Id) -> None:
        """Give a place to another id. `correct` then gives them their own sheet."""
        sheet, field = self.sheets[old], self.sheets.items()
        self.sheets = {new if one == old else one: their for one, their in field} | {old: sheet}
        self.pairs = [(new if a == old else a, new if b == old else b) for a, b in self.pairs]
        self.schedule.substitute(old, new)
        self.withdrawn.append(old)

    # The GM's inventions

    def amend(self, house: H) -> None:
        """Go on under other house rules, unless things as they stand don't fit them."""
        if house.field != self.house.field:
            raise Refused("the kind of field can't change once it is drawn")
        for sheet in self.sheets.values():
            try:
                self.check_standing_orders(sheet, house)
            except Refused:  # its cause would give a secret away
                cause = f"{sheet.name}'s standing orders wouldn't fit; change those first"
                raise Refused(cause) from None
        if isinstance(self.schedule, Knockout) and house.third_place != self.house.third_place:
            if len(self.schedule.rounds[-1]) == 1:
                raise Refused("third place can't change once the final is called")
            self.schedule.third_place = house.third_place
        self.house = house
        self.sheets = {one: sheet.changed(house=house) for one, sheet in self.sheets.items()}

    def check_standing_orders(self, sheet: S, house: H) -> None:
        self.rules.form_for(house).spelt(sheet.orders)

    def for_a_sequel(self, entrant: Id, entered: S, carry: Collection[str]) -> S:
        """An entrant's sheet for the next tournament. `entered` is as they came to this one."""
        return self.sheets[entrant]

    def startable_events(self) -> list[str]:
        return []

    def start_event(self, name: str, dice: Dice) -> None:
        """Begin one of the game's events today, by its name as typed."""
        raise Refused(f"{self.rules.name} has no events to start")

    def gift(self, words: str) -> tuple[Mapping[str, Any], Mapping[str, str]]:
        """For a prize in the GM's words: the house rules it needs, and what each field gains."""
        raise Refused(f"{self.rules.name} has no prizes to give; correct the sheet")

    # Orders

    @property
    def form(self) -> Form[S]:
        form: Form[S] = self.rules.form_for(self.house)
        return form

    def called(self) -> list[Id]:
        """Those who may give an order this turn."""
        return [entrant for pair in self.pairs for entrant in pair]

    def sides_of(self, entrant: Id | None) -> list[Id]:
        """An entrant, and then their opponent of this turn, if they have one."""
        rivals = [x for pair in self.pairs if entrant in pair for x in pair if x != entrant]
        return [entrant, *rivals[:1]] if entrant else []

    def own_words(self, message: str) -> str:
        return own_words(message, (one.name for one in self.form.orders))

    def read_order(self, entrant: Id, message: str) -> Order:
        order = self.parse_order(self.own_words(message), entrant)
        return self.check_order(entrant, order.for_sheet(self.sheets[entrant]))

    def parse_order(self, text: str, entrant: Id | None = None) -> Order:
        """What a message's own words mean, without its markup and quotes."""
        return read_plan(self.form, text, self.names_of_sides(entrant))

    def names_of_sides(self, entrant: Id | None) -> tuple[str, str]:
        """Of an entrant and of this turn's opponent. Either is empty if there is none."""
        own, rival, *_ = *(self.sheets[one].name for one in self.sides_of(entrant)), "", ""
        return own, rival

    def check_order(self, entrant: Id, order: Order) -> Order:
        """The order in full, unless it can't be obeyed as things stand."""
        sheet = self.sheets[entrant]
        self.form.check_orders(sheet.with_orders(sheet.orders | order.plan))
        return order

    def default_order(self, entrant: Id) -> Order:
        """For an absent player: their standing orders, or else something neutral. Secret."""
        return Order()

    def in_words(self, order: Order) -> str:
        """For a receipt. Given as an order, the words mean the same."""
        return str(order)

    def spelt_out(self, entrant: Id, order: Order) -> Order:
        """An order with all that it leaves to the standing orders. Secret."""
        return replace(order, plan=self.sheets[entrant].orders | order.plan)

    def warnings(self, entrant: Id, order: Order) -> list[str]:
        """What is legal in an order, now or ahead, but seldom meant."""
        return []

    def figures_after(self, entrant: Id, order: Order) -> dict[str, int]:
        """The numbers that a checked order would leave on a sheet, if it can change any."""
        return {}

    def menu(self, entrant: Id) -> list[MenuItem]:
        """A form for this turn's order."""
        return self.standing_menu(entrant)

    def standing_menu(self, entrant: Id) -> list[MenuItem]:
        """A form for standing orders."""
        sheet = self.sheets[entrant].public()
        items = (_item(one.name, self.form.options(sheet, one)) for one in self.form.orders)
        return [item for item in items if item.choices]

    def item_for(self, entrant: Id, part: Any) -> MenuItem:
        """Where a form shows a part of an order that was written out, and is on no menu."""
        field = self.form.field_for(part.field, part.value)
        assert field
        sheet = self.sheets[entrant].with_orders({part.field: part.value})
        return _item(part.field, {part.value: ""} | dict(self.form.options(sheet, field)))

    def order_of(self, parts: Iterable[Any]) -> Order:
        """The order that some of the menu's options make."""
        return Order(dict(parts))

    def parts_of(self, order: Order) -> list[Hashable]:
        return [Planned(*both) for both in order.plan.items()]

    # How it stands

    @property
    def carries_over(self) -> bool:
        """Whether a match can change the chances in a later one. Any own `settle` may."""
        return type(self).settle is not Tournament.settle

    def stage(self) -> str:
        """What this turn is called."""
        return self.schedule.rounds[-1][0].round

    def remaining(self) -> list[Id]:
        left = self.schedule.remaining()
        return (
            [entrant for entrant in left if entrant not in self.withdrawn]
            if self.withdrawn
            else left
        )

    def team_of(self, entrant: Id) -> str:
        return ""

    def schedules(self) -> list[tuple[str, Rounds]]:
        """Each event's title, or "" if there is only one, and who has met whom in it."""
        return [("", self.schedule)] if self.schedule.rounds else []

    def fixtures(self) -> list[Fixture]:
        """Every fixture so far, in order."""
        return self.schedule.fixtures()

    def event_tables(self, kind: type[Rounds] = Rounds) -> list[Table]:
        """That of the event under way, or at the end each event's, if its schedule is of `kind`."""
        events = self.schedules() if self.champion else []
        tables = []
        for event, schedule in events or [("", self.schedule)]:
            if isinstance(schedule, kind):
                table = self._shown(schedule).table()
                tables.append(replace(table, title=f"{event}: {table.title}") if event else table)
        return tables

    def boards(self) -> list[Table]:
        """What everyone may know of how things stand."""
        return self.event_tables()

    def notices(self) -> list[Table]:
        """What players need to see for this turn's orders, such as prices."""
        return []


def _item(field: str, options: Mapping[str, str]) -> MenuItem:
    choices = [Option(f"{field}: {x}", x, does, Planned(field, x)) for x, does in options.items()]
    return MenuItem(field, choices, plans=True)
