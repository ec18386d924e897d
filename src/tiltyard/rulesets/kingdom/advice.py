"""Advice for a Kingdom knight: stances for a joust, and what each action and purchase adds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, Line, Pair, Position, Table
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import happenings, market, rest
from tiltyard.rulesets.kingdom.bot.day import day_orders
from tiltyard.rulesets.kingdom.bot.outlook import bracket_of, road
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust, Tilt
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade
from tiltyard.rulesets.kingdom.stance_advice import StancePlan, stance_plans
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.sheets import Sheet
from tiltyard.solver import solve
from tiltyard.text import listing

_UNPRICED = {"court": "a maiden's favour", "share time": "the crowd's ducats"}


@dataclass(frozen=True)
class Option:
    order: str  # as a player would give it
    cost: int  # after any trade-in
    next: float  # what it adds to the chance against the next opponent
    field: float | None  # and to the mean chance against the rest, if there are any
    advised: bool = False  # whether the bot's order holds it


@dataclass(frozen=True)
class Counsel:
    """Exact chances under best play, against rivals as they stand."""

    knight: str
    ducats: int
    foes: list[str]  # the next opponent, or those who may turn out to be
    next: float
    field: float | None
    actions: list[Option]  # what is advised, and then the best first
    purchases: list[Option]
    notes: list[str]
    suggestion: str | None = None  # a bot's order for a rest day
    reason: str = ""  # for that order
    plans: Sequence[StancePlan] = ()  # for a joust with one known foe, the safest first

    def blocks(self) -> list[Block]:
        foes = listing(self.foes, "or")
        now = f"{self.knight} has a chance of {percent(self.next)} against {foes}"
        rest = "" if self.field is None else f", and {percent(self.field)} against the rest"
        head = ("Next joust", "The rest")[: 1 + bool(rest)]

        def gains(option: Option) -> Iterator[str]:
            both = (option.next, option.field)
            return (f"{round(100 * gain, 1) + 0:+.1f}" for gain in both if gain is not None)

        def named(option: Option) -> str:
            return option.order + " (advised)" * option.advised

        blocks: list[Block] = [
            Line("heading", f"Advice for {self.knight}"),
            Line("highlight", f"{now}{rest} (exact, under best play)."),
        ]
        for plan, title in zip(self.plans, ("Stances to order", "Or, by habits"), strict=False):
            chances = f"It wins {percent(plan.against_best)} against best play"
            if plan.against_habits is not None:
                chances += f", and {percent(plan.against_habits)} against {foes}'s habits so far"
            if plan.order != plan.plan:
                chances += f', if the later bouts follow the plan "{plan.plan}"'
            why = Line("story", f"{chances}. {plan.reason}")
            blocks += [Line("subheading", title), Line("verbatim", plan.order), why]
        if self.suggestion:
            blocks += [Line("subheading", "A bot would order"), Line("verbatim", self.suggestion)]
            blocks.append(Line("story", self.reason))
        if self.actions:
            rows = tuple((named(one), *gains(one)) for one in self.actions)
            title = "Points of chance that each action adds by itself"
            blocks.append(Table(title, ("Action", *head), rows))
        if self.purchases:
            rows = tuple((named(one), f"{one.cost:,}", *gains(one)) for one in self.purchases)
            title = f"And each purchase that {self.ducats:,} ducats allow"
            blocks.append(Table(title, ("Purchase", "Cost", *head), rows))
        return blocks + [Line("note", note) for note in self.notes]

    @property
    def orders(self) -> list[str]:
        """Those that can be pasted, the advised one first."""
        return [self.suggestion] if self.suggestion else [*{x.order: x for x in self.plans}]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"exact": True}


def counsel(
    knight: Sheet, foes: Sequence[Sheet], others: Sequence[Sheet] = (), **changes: Any
) -> Counsel:
    """Advice from sheets alone, at list prices. `foes` are those who may be met next."""
    rules, house = rules_of((knight, *foes, *others), changes)
    if not isinstance(knight, Knight):
        raise Refused(f"this advice is for Kingdom knights, not for {rules.name} sheets")
    if not foes:
        raise Refused(f"name an opponent for {knight.name}")
    scene = _Scene(house, None, None, knight, foes, others)
    return scene.with_plans(scene.counsel(), Tilt(), {}) if len(foes) == 1 else scene.counsel()


def against(knight: Sheet, foe: Sheet, progress: object = None, **changes: Any) -> Counsel:
    return counsel(knight, [foe], **changes)


def in_tournament(
    tournament: KingdomTournament,
    name: str,
    under_way: Mapping[Pair, Position] | None = None,
    habits: Mapping[str, Mapping[str, int]] | None = None,
) -> Counsel:
    """At today's prices."""
    if not tournament.day:
        raise Refused("the draw has not been made, so there is no opponent yet")
    if tournament.champion or name not in tournament.remaining():
        raise Refused(f"{name} has no joust left to ride")
    sheets = {name: sheet.public() for name, sheet in tournament.sheets.items()}
    public = tournament.model_copy(update={"sheets": sheets})
    remaining = tournament.remaining()
    way = road(bracket_of(tournament), remaining.index(name))
    foes, others = ([sheets[remaining[at]] for at in some] for some in (way.foes, way.others))
    house, in_joust = tournament.house, tournament.joust_event
    scene = _Scene(house, tournament.event, in_joust, sheets[name], foes, others)
    advice = scene.counsel()
    if happenings.in_joust(house, in_joust, sheets[name]) != sheets[name]:
        advice.notes.append(f"{in_joust} is counted, though it may be over before a joust.")
    if tournament.modifiers:
        advice.notes.append("The GM's one-off modifiers are not counted.")
    if tournament.resting:
        advice.notes.append("Stances are advised on the day of the joust, when gear is settled.")
        order_of = day_orders(public)
        prepared = [
            scene.after_the_day(sheets[remaining[at]], order_of(remaining[at])) for at in way.foes
        ]
        return scene.with_order(advice, order_of(name), prepared)
    advice.notes.append("Actions and trade wait for the next rest day.")
    if not any(name in pair for pair in tournament.pairs):
        advice.notes.append(f"{advice.knight} doesn't ride today, and needs no stances.")
        return advice
    seen = (habits or {}).get(remaining[way.foes[0]], {})
    return scene.with_plans(advice, _tilt(name, under_way or {}), seen)


def _tilt(name: str, under_way: Mapping[Pair, Position]) -> Tilt:
    """Where the knight's joust stands, with that knight taken as the first."""
    for pair, position in under_way.items():
        bout, lead, broken, scored = tilt = position.state
        if name in pair:
            return tilt if name == pair[0] else Tilt(bout, -lead, broken[::-1], scored[::-1])
    return Tilt()


@dataclass
class _Scene:
    """One knight, the day and the rivals."""

    house: House
    event: str | None
    in_joust: str | None  # the event that jousts are weighed under
    knight: Knight
    foes: Sequence[Any]
    others: Sequence[Any]

    def __post_init__(self) -> None:
        self.rivals = [self.armed(rival) for rival in (*self.foes, *self.others)]
        self.now = self.weigh(self.knight)

    def armed(self, knight: Knight) -> Knight:
        knight = happenings.in_joust(self.house, self.in_joust, knight)
        return knight.public().changed(lances=knight.lances or (market.middling_lance(self.house),))

    def weigh(self, *knights: Knight) -> tuple[float, float]:
        wins = np.array(
            [
                [solve(Joust(one, rival, self.house)).win for rival in self.rivals]
                for one in map(self.armed, knights)
            ]
        )
        return float(wins[:, : len(self.foes)].mean()), float(wins[:, -len(self.others) :].mean())

    def option(self, order: object, *after: Knight) -> Option:
        foe, field = self.weigh(*after)
        cost = self.knight.ducats - after[0].ducats
        rest = field - self.now[1] if self.others else None
        return Option(str(order), cost, foe - self.now[0], rest)

    def after(self, knight: Knight, action: Action | None) -> list[Knight]:
        """The knight as an action may leave them, each as likely as the next."""
        if not action:
            return [knight]
        knight = happenings.after(self.house, self.event, knight, action.deed)
        if action.deed == "train" and action.target:
            return [rest.trained(self.house, knight, action.target)]
        if action == rest.SERVICES:
            return [replace(knight, blessings=(*knight.blessings, x)) for x in JOUSTING_STATS]
        return [knight]

    def after_the_day(self, knight: Knight, order: DayOrder) -> list[Knight]:
        ways = self.after(knight, order.action)
        return [rest.outfit(self.house, self.event, one, order) for one in ways]

    def against(self, foes: list[list[Knight]], *knights: Knight) -> float:
        """The mean chance against foes, each of whom may turn out in several ways."""
        return fmean(
            fmean(
                solve(Joust(self.armed(one), self.armed(foe), self.house)).win
                for one, foe in product(knights, ways)
            )
            for ways in foes
        )

    def counsel(self) -> Counsel:
        knight, barred = self.knight, self.house.happening(self.event).bars
        allowed = [one for one in (*rest.TRAINING, rest.SERVICES) if one.deed not in barred]
        actions = [self.option(one, *self.after(knight, one)) for one in allowed]
        purchases = [
            max((self.option(*way) for way in ways), key=_total)
            for ways in _purchases(self.house, self.event, knight)
        ]
        notes = []
        if rest.SERVICES in allowed:
            notes.append(
                "Training lasts. A blessing serves one joust, and is the mean of the four."
            )
        if knight.lacking:
            notes.append(f"With no {listing(knight.lacking, 'or')}, {knight.name} would forfeit.")
        if not all(one.lances for one in (knight, *self.foes, *self.others)):
            notes.append("A knight who has no lance is weighed with one of middling price.")
        return Counsel(
            knight.name,
            knight.ducats,
            [foe.name for foe in self.foes],
            self.now[0],
            self.now[1] if self.others else None,
            sorted(actions, key=_total, reverse=True),
            sorted(purchases, key=_total, reverse=True),
            notes,
        )

    def with_plans(self, advice: Counsel, tilt: Tilt, habits: Mapping[str, int]) -> Counsel:
        joust = Joust(self.armed(self.knight), self.rivals[0], self.house)
        if not habits:
            advice.notes.append(f"No stance of {joust.names[1]}'s has been seen yet.")
        win = solve(joust, Position(tilt, (0, 0))).win
        return replace(advice, next=win, plans=stance_plans(joust, tilt, habits))

    def with_order(self, advice: Counsel, order: DayOrder, prepared: list[list[Knight]]) -> Counsel:
        """The bot's order is the one piece of advice, and what it holds heads each table."""
        knights = self.after_the_day(self.knight, order)
        parts = {str(order.action), *(f"{verb} {ware}" for verb, ware in order.trades)}
        actions = advice.actions
        if order.action and not any(one.order in parts for one in actions):
            actions = [self.option(order.action, *self.after(self.knight, order.action)), *actions]

        def headed(options: list[Option]) -> list[Option]:
            marked = [replace(x, advised=x.order.partition(";")[0] in parts) for x in options]
            return sorted(marked, key=lambda option: not option.advised)

        actions, purchases = headed(actions), headed(advice.purchases)
        idle, busy = self.against(prepared, self.knight), self.against(prepared, *knights)
        reason = (
            f"If {listing(advice.foes, 'or')} spends the day as a bot would, this takes the next "
            f"joust from {percent(idle)} to {percent(busy)}, and if nobody else changes, "
            f"to {percent(self.weigh(*knights)[0])}"
        )
        if order.action and order.action.deed in _UNPRICED:
            reason += f"; it counts on {_UNPRICED[order.action.deed]}, which no figure here shows"
        elif any(_outdone(options) for options in (actions, purchases)):
            reason += (
                "; a row below shows more only by itself and against rivals who stand still, "
                "while the order is weighed as a whole and for later rounds too"
            )
        return replace(
            advice, actions=actions, purchases=purchases, suggestion=str(order), reason=f"{reason}."
        )


def _outdone(options: list[Option]) -> bool:
    """Whether one that is not advised adds more than any that is."""
    advised = max((_total(one)[0] for one in options if one.advised), default=0.0)
    return any(_total(one)[0] > advised for one in options)


def _total(option: Option) -> tuple[float, int]:
    return round(option.next + (option.field or 0), 9), -option.cost


def _purchases(
    house: House, event: str | None, knight: Knight
) -> Iterator[list[tuple[DayOrder, Knight]]]:
    """For each ware, the orders that buy it and what they leave. A lance may go last or first."""
    for ware in market.prices(house, event):
        orders = [DayOrder(trades=(Trade("buy", ware),))]
        if ware.kind == "lance" and knight.lances:
            orders.append(replace(orders[0], lances=(ware.lance,)))
        if ware.kind == "lance" or not market.owns(knight, ware):
            with suppress(Refused):
                yield [(order, rest.outfit(house, event, knight, order)) for order in orders]
