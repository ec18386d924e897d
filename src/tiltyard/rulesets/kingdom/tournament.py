"""The days of a Kingdom tournament. A turn is a day."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from tiltyard.dice import Dice
from tiltyard.engine import Fixture, Id, MenuItem, NewId, Order, Pair, Position, Table, Tournament
from tiltyard.engine.events import Posted
from tiltyard.engine.tournament import Plans
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.rulesets.kingdom import (
    boards,
    events,
    gear,
    happenings,
    inventions,
    maidens,
    menus,
    outcome,
    rest,
    sequel,
)
from tiltyard.rulesets.kingdom.bets import Bets, payment, place_bets
from tiltyard.rulesets.kingdom.day_order import NO_ACTION
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.orders import REST_DAY, Action, DayOrder, parse_order, read_action
from tiltyard.rulesets.kingdom.plan import BEST, PLAN_FIELDS, STANCES, plan_in
from tiltyard.rulesets.kingdom.plan_words import plain_words
from tiltyard.text import listing


class KingdomTournament(Tournament[Knight, House]):
    most_entrants = 121
    order_type = DayOrder
    round_is = "day"
    prizes = '"200 ducats", "Teak lance" or "Lucky Spur: +1 Eye"'
    carries = ("training", "gear", "purses")

    day: int = 0
    event: str | None = None
    event_began: int = 0
    maidens: list[Maiden] = Field(default_factory=list)
    bets: dict[Id, Bets] = Field(default_factory=dict)  # under way, by their first knight
    gifted: list[Id] = Field(default_factory=list)  # for a final that a latecomer then put off

    @property
    def resting(self) -> bool:
        return self.day % 2 == 0

    def free_maidens(self) -> list[Maiden]:
        taken = {knight.maiden for knight in self.sheets.values()}
        return [maiden for maiden in self.maidens if maiden.name not in taken]

    def change(self, entrant: Id, **changes: Any) -> None:
        self.sheets[entrant] = self.sheets[entrant].changed(**changes)

    def change_ids(self, new: NewId) -> None:
        self._hand_on(new)
        super().change_ids(new)

    def _hand_on(self, new: NewId) -> None:
        self.bets = {new(first): bets for first, bets in self.bets.items()}
        self.gifted = list(map(new, self.gifted))
        self.maidens = [
            replace(one, courting={new(knight): bonus for knight, bonus in one.courting.items()})
            for one in self.maidens
        ]

    # The opening

    def open(self, dice: Dice, places: Sequence[Id | None] | None = None) -> None:
        taken = [knight.homeland for knight in self.sheets.values() if knight.homeland]
        if len(set(taken)) < len(taken):
            raise Refused("each knight needs a homeland of their own")
        self.draw_homelands(dice)
        for knight in self.sheets.values():
            dice.tell(partial(boards.presented, knight))
        self.maidens = maidens.invite(self.house, dice)
        natives = {knight.homeland: entrant for entrant, knight in self.sheets.items()}
        for maiden in self.maidens:
            if native := natives.get(maiden.homeland):
                self.change(native, maiden=maiden.name)
            dice.tell(
                events.MaidenArrived(maiden.name, maiden.homeland, native and self.name(native))
            )
        self.schedule = self.draw(self.names(), dice, places)
        self.schedule.due()
        dice.tell(lambda: Posted(self.shown_schedule().table()))
        self.call(dice)

    def draw_homelands(self, dice: Dice) -> None:
        taken = {knight.homeland for knight in self.sheets.values()}
        free = [homeland for homeland in self.house.homelands if homeland not in taken]
        landless = [entrant for entrant, knight in self.sheets.items() if not knight.homeland]
        if len(landless) > len(free):
            raise Refused("each knight needs a homeland of their own")
        for entrant in landless:
            homeland = dice.pick(self.name(entrant), "homeland", free)
            free.remove(homeland)
            self.change(entrant, homeland=homeland)

    def admit(self, entrant: Id, sheet: Knight, dice: Dice) -> None:
        if self.jousts_in_round == 1:
            self.gifted += (one for pair in self.pairs for one in pair if self.sheets[one].maiden)
        super().admit(entrant, sheet, dice)
        self.draw_homelands(dice)
        dice.tell(boards.presented(knight := self.sheets[entrant]))
        for maiden in self.free_maidens():
            if maiden.homeland == knight.homeland:
                self.change(entrant, maiden=maiden.name)
                dice.tell(events.MaidenChose(maiden.name, knight.name))

    # The start and end of a day

    def call(self, dice: Dice) -> None:
        due = self.due(dice)
        if not due:
            self.finish(dice)
            return
        self.day += 1
        dice.tell(events.DayBegan(self.day, None if self.resting else due[0].round))
        self.toss_for_event(dice)
        if not self.resting:
            self.pairs = self.next_pairs(due)
            self.let_maidens_choose(dice)
            if self.jousts_in_round == 1:
                self.give_artifacts(dice)

    @property
    def jousts_in_round(self) -> int:
        return len(self.schedule.rounds[-1])

    def next_pairs(self, due: list[Fixture]) -> list[Pair]:
        alone = self.jousts_in_round == 2 and not self.house.half_finals_share_a_day
        return [fixture.pair for fixture in due[: 1 if alone else self.house.jousts_a_day]]

    def toss_for_event(self, dice: Dice) -> None:
        house = self.house
        if self.event and self.day > self.last_day_of(self.event):
            dice.tell(events.EventEnded(self.event))
            self.event = None
        if house.event_lots and dice.heads("", "on heads an event begins"):
            self.begin_event(dice.pick("", "which event", house.event_lots), dice)
        elif event := self.event:
            dice.tell(lambda: events.EventWentOn(event, happenings.effect(house, event)))

    def begin_event(self, event: str, dice: Dice) -> None:
        self.event, self.event_began = event, self.day
        house, words = self.house, self.house.happening(event).words
        dice.tell(lambda: events.EventBegan(event, happenings.effect(house, event), words))

    def last_day_of(self, event: str) -> int:
        return self.event_began + happenings.days(self.house, event) - 1

    @property
    def joust_event(self) -> str | None:
        """Today's event, unless it must be over before anyone rides."""
        over = self.event and self.resting and self.last_day_of(self.event) <= self.day
        return None if over else self.event

    def let_maidens_choose(self, dice: Dice) -> None:
        remaining = self.remaining()
        must = len(remaining) <= self.house.maidens_all_choose_at
        suitors = {one: self.sheets[one] for one in remaining if not self.sheets[one].maiden}
        for maiden in self.free_maidens() if suitors else ():
            if favourite := maidens.choose(self.house, maiden, suitors, must, dice):
                self.change(favourite, maiden=maiden.name)
                dice.tell(events.MaidenChose(maiden.name, suitors.pop(favourite).name))

    def give_artifacts(self, dice: Dice) -> None:
        gifts = self.house.common_artifacts()
        for entrant in self.pairs[0] if gifts else ():
            if (knight := self.sheets[entrant]).maiden and entrant not in self.gifted:
                gift = dice.pick(knight.name, f"{knight.maiden}'s gift", gifts)
                self.change(entrant, artifacts=(*knight.artifacts, gift))
                effect = gear.effects(self.house.artifacts[gift])
                dice.tell(events.ArtifactGiven(knight.maiden, knight.name, gift, effect))

    def close(self, dice: Dice) -> None:
        self.due(dice)  # so that the bracket shows the next round, once it is known
        dice.tell(self.standing)
        self.call(dice)

    # Jousts

    def unfit(self, entrant: Id) -> str | None:
        lacking = self.sheets[entrant].lacking
        return super().unfit(entrant) or (f"has no {listing(lacking, 'or')}" if lacking else None)

    def planned(self, entrant: Id, plans: Plans) -> Knight:
        return happenings.in_joust(self.house, self.joust_event, super().planned(entrant, plans))

    def begin(self, pair: Pair, dice: Dice) -> bool:
        if not super().begin(pair, dice):
            return False
        knights = (self.sheets[pair[0]], self.sheets[pair[1]])
        homelands = (knights[0].homeland or "", knights[1].homeland or "")
        dice.tell(events.JoustCalled((knights[0].name, knights[1].name), homelands))
        self.bets[pair[0]] = place_bets(self.house, knights, self.jousts_in_round, self.event, dice)
        return True

    def settle(self, pair: Pair, end: Position, dice: Dice) -> None:
        assert end.verdict
        side = end.verdict.winner
        pools, crowd = self.bets[pair[0]]
        winner, loser = self.sheets[pair[side]], self.sheets[pair[1 - side]]
        paid = payment(self.house, winner, loser, pools[1 - side], crowd)
        dice.tell(paid)
        for entrant, broken in zip(pair, end.state.broken, strict=True):
            knight, won = self.sheets[entrant], entrant == pair[side]
            self.sheets[entrant] = knight.changed(
                ducats=knight.ducats + paid.ducats * won,
                renown=paid.renown if won else knight.renown,
                lances=knight.lances[broken:],
                blessings=(),
                poisoned=False,
                shared_time=False,
                conditions=(),
            )
        super().settle(pair, end, dice)

    def record(self, pair: Pair, winner: Id, how: str, dice: Dice) -> Fixture:
        fixture = super().record(pair, winner, how, dice)
        fixture.day = self.day
        self.bets.pop(pair[0], None)
        self.free_maiden_of(pair[winner == pair[0]], dice)
        return fixture

    def withdraw(self, entrant: Id, dice: Dice) -> None:
        super().withdraw(entrant, dice)
        self.free_maiden_of(entrant, dice)

    def free_maiden_of(self, entrant: Id, dice: Dice) -> None:
        if maiden := self.sheets[entrant].maiden:
            self.change(entrant, maiden=None)
            if len(self.remaining()) > 1:
                dice.tell(events.MaidenFreed(maiden, self.name(entrant)))

    def correct(self, entrant: Id, sheet: Knight) -> None:
        """A homeland that is left out and a maiden's favour stay with the place."""
        old = self.sheets[entrant]
        homeland = sheet.homeland or old.homeland
        super().correct(entrant, sheet.changed(homeland=homeland, maiden=old.maiden))

    def substitute(self, old: Id, new: Id) -> None:
        super().substitute(old, new)
        self.change(old, maiden=None)
        self._hand_on(lambda knight: new if knight == old else knight)

    # The GM's inventions

    def amend(self, house: House) -> None:
        misfits = inventions.misfits(self.house, house, self.sheets.values(), bool(self.bets))
        if causes := list(misfits):
            raise Refused(*causes)
        super().amend(house)
        if self.event not in house.day_events:
            self.event = None

    def check_standing_orders(self, sheet: Knight, house: House) -> None:
        """A plan for more bouts than are ridden does no harm."""
        super().check_standing_orders(sheet, house.changed({"bouts": 12}))

    def startable_events(self) -> list[str]:
        return list(self.house.day_events)

    def start_event(self, name: str, dice: Dice) -> None:
        if not self.day or self.champion:
            raise Refused("an event can begin only between the draw and the end of the final")
        self.begin_event(Names("event", self.house.day_events).find(name), dice)

    def gift(self, words: str) -> inventions.Gift:
        return inventions.gift(self.house, words)

    def for_a_sequel(self, entrant: Id, entered: Knight, carry: Collection[str]) -> Knight:
        return sequel.knight_for(self.house, self.sheets[entrant], entered, carry)

    # Orders

    def called(self) -> list[Id]:
        return self.remaining() if self.resting and not self.champion else super().called()

    def parse_order(self, text: str, entrant: Id | None = None) -> DayOrder:
        own, rival = self.names_of_sides(entrant)
        order = parse_order(self.house, text, own, rival, (x.name for x in self.sheets.values()))
        if entrant is not None and order.action in (Action("train"), Action("court")):
            # Given ahead, it would be sealed now and void on the day.
            knight = self.sheets[entrant]
            rest.settle_action(self.house, None, knight, order.action, self.free_maidens())
        return order

    def check_order(self, entrant: Id, order: Order) -> DayOrder:
        assert isinstance(order, DayOrder)
        knight = self.sheets[entrant]
        if self.resting and order.plan:
            raise Refused(f"day {self.day} is a rest day; give an action, such as train Eye")
        if not self.resting and (order.action or order.trades):
            raise Refused(f"day {self.day} is a joust day; actions and trade wait for a rest day")
        plan = plan_in(order.plan)
        for stance in (*plan.by_bout, *(case.stance for case in plan.cases)):
            if stance != BEST and stance not in self.house.stances:
                raise Refused(f"the house rules no longer have the {stance} stance")
        if order.action:
            action = rest.settle_action(
                self.house, self.event, knight, order.action, self.free_maidens()
            )
            order = replace(order, action=action)
        rest.outfit(self.house, self.event, knight, order)
        return order

    def default_order(self, entrant: Id) -> DayOrder:
        knight = self.sheets[entrant]
        if self.resting:
            trades = rest.cheapest_kit(self.house, self.event, knight)
            return DayOrder(action=self.usual_action(entrant), trades=trades)
        neutral = next(iter(self.house.stances))
        plan = {field: knight.orders[field] for field in PLAN_FIELDS if field in knight.orders}
        return DayOrder({STANCES: neutral} | plan)

    def standing_actions(self, entrant: Id) -> list[Action]:
        """Today's actions that fit the knight's Rest Day order; all, if none does."""
        knight = self.sheets[entrant]
        free = [] if knight.maiden else self.free_maidens()
        actions = rest.open_actions(self.house, self.event, knight, free)
        if REST_DAY not in knight.orders:
            return actions
        wish = read_action(knight.orders[REST_DAY])
        with suppress(Refused):
            return [rest.settle_action(self.house, self.event, knight, wish, free)]
        return [action for action in actions if action.deed == wish.deed] or actions

    def usual_action(self, entrant: Id) -> Action | None:
        actions = self.standing_actions(entrant)
        return rest.NEUTRAL_ACTION if rest.NEUTRAL_ACTION in actions else next(iter(actions), None)

    def obey(self, entrant: Id, order: Order, dice: Dice) -> Mapping[str, str]:
        assert isinstance(order, DayOrder)
        knight = self.sheets[entrant]
        action = self.resting and (order.action or self.usual_action(entrant))
        if action and action != NO_ACTION:
            knight = rest.act(self.house, self.event, entrant, knight, action, self.maidens, dice)
        self.sheets[entrant] = rest.outfit(self.house, self.event, knight, order, dice)
        # Stances given for this joust are the whole plan: no old "when behind" overrides them.
        return order.plan if STANCES in order.plan else knight.orders | order.plan

    def in_words(self, order: Order) -> str:
        if not plan_in({STANCES: order.plan.get(STANCES, BEST)}).cases:
            return str(order)
        # As one plan: "When Behind" would be read as more of the condition before it.
        words = plain_words(self.house, plan_in(order.plan).spelling(self.house.bouts))
        others = {name: one for name, one in order.plan.items() if name not in PLAN_FIELDS}
        words = words.removesuffix(".") if others else words
        return str(replace(order, plan={STANCES: words} | others))

    def spelt_out(self, entrant: Id, order: Order) -> DayOrder:
        assert isinstance(order, DayOrder)
        usual = self.default_order(entrant)
        plan = order.plan if STANCES in order.plan else usual.plan | order.plan
        return replace(order, plan=plan, action=order.action or usual.action)

    def warnings(self, entrant: Id, order: Order) -> list[str]:
        assert isinstance(order, DayOrder)
        return [] if order.is_for_a_match else outcome.warnings(self.sheets[entrant], order)

    def figures_after(self, entrant: Id, order: Order) -> dict[str, int]:
        knight, order = self.sheets[entrant], self.spelt_out(entrant, order)
        return outcome.figures(self.house, self.event, knight, order) if self.resting else {}

    def standing_menu(self, entrant: Id) -> list[MenuItem]:
        return menus.standing(self.house)

    def item_for(self, entrant: Id, part: Any) -> MenuItem:
        return menus.item_for(part)

    def menu(self, entrant: Id) -> list[MenuItem]:
        knight = self.sheets[entrant]
        if self.resting:
            return menus.rest_day(self.house, self.event, knight, self.free_maidens())
        return menus.joust_day(self.house, knight)

    def order_of(self, parts: Iterable[Any]) -> DayOrder:
        return menus.order_of(list(parts))

    def parts_of(self, order: Order) -> list[Hashable]:
        assert isinstance(order, DayOrder)
        return menus.parts_of(self.house, order)

    # How it stands

    def stage(self) -> str:
        return f"Day {self.day}: {'a day of rest' if self.resting else super().stage()}"

    def standing(self) -> events.DayClosed:
        knights = tuple(boards.standing(self.sheets[entrant]) for entrant in self.remaining())
        free = tuple(maiden.name for maiden in self.free_maidens())
        return events.DayClosed(self.day, self.shown_schedule().table(), knights, free)

    def boards(self) -> list[Table]:
        tables = [*super().boards(), boards.purses(self.standing().knights)]
        tables += [boards.maidens(self.maidens, self.sheets.values())] if self.maidens else []
        if self.event and not self.champion:
            last = max(self.last_day_of(self.event), self.day)
            row = (self.event, happenings.effect(self.house, self.event), f"day {last}")
            tables.append(Table("Event", ("Event", "Effect", "Lasts at most to"), (row,)))
        return tables + self.notices()

    def notices(self) -> list[Table]:
        return boards.market(self.house, self.event) if self.resting and not self.champion else []
