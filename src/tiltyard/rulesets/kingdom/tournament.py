"""The days of a Kingdom tournament. A turn is a day."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from pydantic import Field

from tiltyard.dice import Dice
from tiltyard.engine import Fixture, Knockout, Order, Pair, Position, Question, Table, Tournament
from tiltyard.engine.events import Posted
from tiltyard.engine.schedule import draw
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import boards, events, gear, maidens, menus, rest
from tiltyard.rulesets.kingdom.bets import Bets, payment, place_bets
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.market import HAPPENINGS, Happening
from tiltyard.rulesets.kingdom.orders import REST_DAY, Action, DayOrder, read_action, read_order
from tiltyard.rulesets.kingdom.plan import PLAN_FIELDS, STANCES
from tiltyard.text import listing


class KingdomTournament(Tournament[Knight, House]):
    most_entrants = 121

    day: int = 0
    event: Happening | None = None
    event_began: int = 0
    maidens: list[Maiden] = Field(default_factory=list)
    bets: dict[str, Bets] = Field(default_factory=dict)  # under way, by their first knight

    @property
    def resting(self) -> bool:
        return self.day % 2 == 0

    def free_maidens(self) -> list[Maiden]:
        taken = {knight.maiden for knight in self.sheets.values()}
        return [maiden for maiden in self.maidens if maiden.name not in taken]

    def change(self, name: str, **changes: Any) -> None:
        self.sheets[name] = self.sheets[name].changed(**changes)

    def branch(self) -> Self:
        """A twin that plays on by itself. It shares only what play never changes."""
        assert isinstance(self.schedule, Knockout)
        maidens = [Maiden(one.name, one.homeland, {**one.courting}) for one in self.maidens]
        own: dict[str, Any] = {"sheets": {**self.sheets}, "withdrawn": [*self.withdrawn]}
        own |= {"schedule": self.schedule.branch(), "pairs": [*self.pairs]}
        own |= {"bets": {**self.bets}, "maidens": maidens}
        return self.model_copy(update=own)

    # The opening

    def open(self, dice: Dice, places: Sequence[str | None] | None = None) -> None:
        self.draw_homelands(dice)
        if dice.recording:
            for knight in self.sheets.values():
                dice.tell(boards.presented(knight))
        self.maidens = maidens.invite(self.house, dice)
        natives = {knight.homeland: name for name, knight in self.sheets.items()}
        for maiden in self.maidens:
            dice.tell(
                events.MaidenArrived(maiden.name, maiden.homeland, natives.get(maiden.homeland))
            )
            if maiden.homeland in natives:
                self.change(natives[maiden.homeland], maiden=maiden.name)
        self.schedule = draw(self.house.field, list(self.sheets), dice, places)
        self.schedule.due()
        if dice.recording:
            dice.tell(Posted(self.schedule.table()))
        self.call(dice)

    def draw_homelands(self, dice: Dice) -> None:
        taken = [knight.homeland for knight in self.sheets.values() if knight.homeland]
        if len(set(taken)) < len(taken) or len(self.sheets) > len(self.house.homelands):
            raise Refused("each knight needs a homeland of their own")
        free = [homeland for homeland in self.house.homelands if homeland not in taken]
        for name in [name for name, knight in self.sheets.items() if not knight.homeland]:
            homeland = dice.pick(name, "homeland", free)
            free.remove(homeland)
            self.change(name, homeland=homeland)

    # The start and end of a day

    def call(self, dice: Dice) -> None:
        due = self.due(dice)
        if not due:
            self.finish(dice)
            return
        self.day += 1
        if dice.recording:
            dice.tell(events.DayBegan(self.day, None if self.resting else due[0].round))
        if self.house.events:
            self.toss_for_event(dice)
        if not self.resting:
            self.pairs = self.next_jousts(due)
            self.let_maidens_choose(dice)
            if self.jousts_in_round == 1:
                self.give_artifacts(dice)

    @property
    def jousts_in_round(self) -> int:
        return len(self.schedule.rounds[-1])

    def next_jousts(self, due: list[Fixture]) -> list[Pair]:
        alone = self.jousts_in_round == 2 and not self.house.half_finals_share_a_day
        return [fixture.pair for fixture in due[: 1 if alone else self.house.jousts_a_day]]

    def toss_for_event(self, dice: Dice) -> None:
        if self.event and self.day - self.event_began >= self.house.event_days:
            dice.tell(events.EventEnded(self.event))
            self.event = None
        if begins := dice.heads("", "on heads an event begins"):
            self.event = dice.pick("", "which event", HAPPENINGS)
            self.event_began = self.day
        if self.event and dice.recording:
            tidings = events.EventBegan if begins else events.EventWentOn
            dice.tell(tidings(self.event.value, self.event.effect(self.house)))

    def let_maidens_choose(self, dice: Dice) -> None:
        remaining = self.remaining()
        must = len(remaining) <= self.house.maidens_all_choose_at
        suitors = [
            knight for knight in map(self.sheets.__getitem__, remaining) if not knight.maiden
        ]
        for maiden in self.free_maidens() if suitors else ():
            if favourite := maidens.choose(self.house, maiden, suitors, must, dice):
                suitors = [knight for knight in suitors if knight is not favourite]
                self.change(favourite.name, maiden=maiden.name)
                dice.tell(events.MaidenChose(maiden.name, favourite.name))

    def give_artifacts(self, dice: Dice) -> None:
        for knight in (self.sheets[name] for name in self.pairs[0]):
            if knight.maiden:
                gift = dice.pick(knight.name, f"{knight.maiden}'s gift", list(self.house.artifacts))
                self.change(knight.name, artifacts=(*knight.artifacts, gift))
                if dice.recording:
                    effect = gear.effects(self.house.artifacts[gift])
                    dice.tell(events.ArtifactGiven(knight.maiden, knight.name, gift, effect))

    def close(self, dice: Dice) -> None:
        if dice.recording:
            self.due(dice)  # so that the bracket shows the next round, once it is known
            dice.tell(self.standing())
        self.call(dice)

    # Jousts

    def unfit(self, name: str) -> str | None:
        lacking = self.sheets[name].lacking
        return super().unfit(name) or (f"has no {listing(lacking, 'or')}" if lacking else None)

    def begin(self, pair: Pair, dice: Dice) -> bool:
        if not super().begin(pair, dice):
            return False
        knights = (self.sheets[pair[0]], self.sheets[pair[1]])
        if dice.recording:
            homelands = (knights[0].homeland or "", knights[1].homeland or "")
            dice.tell(events.JoustCalled(pair, homelands))
        self.bets[pair[0]] = place_bets(self.house, knights, self.jousts_in_round, self.event, dice)
        return True

    def settle(self, pair: Pair, end: Position, dice: Dice) -> None:
        assert end.verdict
        side = end.verdict.winner
        pools, crowd = self.bets[pair[0]]
        winner, loser = self.sheets[pair[side]], self.sheets[pair[1 - side]]
        paid = payment(self.house, winner, loser, pools[1 - side], crowd)
        dice.tell(paid)
        for knight, broken in (
            (winner, end.state.broken[side]),
            (loser, end.state.broken[1 - side]),
        ):
            won = knight is winner
            self.sheets[knight.name] = knight.changed(
                ducats=knight.ducats + paid.ducats * won,
                renown=paid.renown if won else knight.renown,
                lances=knight.lances[broken:],
                blessings=(),
                poisoned=False,
                shared_time=False,
            )
        super().settle(pair, end, dice)

    def record(self, pair: Pair, winner: str, how: str, dice: Dice) -> Fixture:
        fixture = super().record(pair, winner, how, dice)
        fixture.day = self.day
        self.bets.pop(pair[0], None)
        self.free_maiden_of(pair[winner == pair[0]], dice)
        return fixture

    def withdraw(self, name: str, dice: Dice) -> None:
        super().withdraw(name, dice)
        self.free_maiden_of(name, dice)

    def free_maiden_of(self, name: str, dice: Dice) -> None:
        if maiden := self.sheets[name].maiden:
            self.change(name, maiden=None)
            if dice.recording and len(self.remaining()) > 1:
                dice.tell(events.MaidenFreed(maiden, name))

    def substitute(self, name: str, sheet: Knight) -> None:
        old = self.sheets[name]
        others = {knight.homeland for knight in self.sheets.values() if knight is not old}
        if sheet.homeland in others:
            raise Refused(f"{sheet.homeland} has its knight already; choose another homeland")
        homeland = sheet.homeland or old.homeland
        super().substitute(name, sheet.changed(homeland=homeland, maiden=old.maiden))
        tables: list[dict[str, Any]] = [self.bets, *(maiden.courting for maiden in self.maidens)]
        for by_name in tables:
            if name in by_name:
                by_name[sheet.name] = by_name.pop(name)

    # Orders

    def called(self) -> list[str]:
        return self.remaining() if self.resting and not self.champion else super().called()

    def read_order(self, name: str, text: str) -> DayOrder:
        order, knight = read_order(self.house, text), self.sheets[name]
        if self.resting and order.plan:
            raise Refused(f"day {self.day} is a rest day; give an action, such as train Eye")
        if not self.resting and (order.action or order.trades):
            raise Refused(f"day {self.day} is a joust day; actions and trade wait for a rest day")
        if order.action:
            action = rest.settle_action(order.action, knight, self.event, self.free_maidens())
            order = replace(order, action=action)
        rest.outfit(self.house, self.event, knight, order)
        return order

    def default_order(self, name: str) -> DayOrder:
        knight = self.sheets[name]
        if self.resting:
            trades = rest.cheapest_kit(self.house, self.event, knight)
            return DayOrder(action=self.usual_action(name), trades=trades)
        neutral = next(iter(self.house.stances))
        plan = {field: knight.orders[field] for field in PLAN_FIELDS if field in knight.orders}
        return DayOrder({STANCES: neutral} | plan)

    def standing_actions(self, name: str) -> list[Action]:
        """Today's actions that fit the knight's Rest Day order; all, if none does."""
        knight = self.sheets[name]
        free = [] if knight.maiden else self.free_maidens()
        actions = rest.open_actions(knight, self.event, free)
        if REST_DAY not in knight.orders:
            return actions
        wish = read_action(knight.orders[REST_DAY])
        with suppress(Refused):
            return [rest.settle_action(wish, knight, self.event, free)]
        return [action for action in actions if action.deed == wish.deed] or actions

    def usual_action(self, name: str) -> Action:
        actions = self.standing_actions(name)
        return rest.NEUTRAL_ACTION if rest.NEUTRAL_ACTION in actions else actions[0]

    def obey(self, name: str, order: Order, dice: Dice) -> Mapping[str, str]:
        assert isinstance(order, DayOrder)
        knight = self.sheets[name]
        if self.resting:
            action = order.action or self.usual_action(name)
            knight = rest.act(self.house, self.event, knight, action, self.maidens, dice)
        self.sheets[name] = rest.outfit(self.house, self.event, knight, order, dice)
        # Stances given for this joust are the whole plan: no old "when behind" overrides them.
        return order.plan if STANCES in order.plan else knight.orders | order.plan

    def menu(self, name: str) -> list[Question]:
        knight = self.sheets[name]
        if self.resting:
            return menus.rest_day(self.house, self.event, knight, self.free_maidens())
        return menus.joust_day(self.house, knight)

    # How it stands

    def stage(self) -> str:
        return f"Day {self.day}: {'a day of rest' if self.resting else super().stage()}"

    def standing(self) -> events.DayClosed:
        knights = tuple(boards.standing(self.sheets[name]) for name in self.remaining())
        free = tuple(maiden.name for maiden in self.free_maidens())
        return events.DayClosed(self.day, self.schedule.table(), knights, free)

    def boards(self) -> list[Table]:
        tables = [*super().boards(), boards.purses(self.standing().knights)]
        tables += [boards.maidens(self.maidens, self.sheets.values())] if self.maidens else []
        if self.event and not self.champion:
            last = self.event_began + self.house.event_days - 1
            row = (self.event.value, self.event.effect(self.house), f"day {last}")
            tables.append(Table("Event", ("Event", "Effect", "Lasts at most to"), (row,)))
        return tables + self.notices()

    def notices(self) -> list[Table]:
        return boards.market(self.house, self.event) if self.resting and not self.champion else []
