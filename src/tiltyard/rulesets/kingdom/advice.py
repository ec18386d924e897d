"""Advice for a Kingdom knight: what each way to spend a rest day and each purchase adds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import happenings, market, rest
from tiltyard.rulesets.kingdom.bot.day import day_orders
from tiltyard.rulesets.kingdom.bot.outlook import bracket_of, road
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.sheets import Sheet
from tiltyard.solver import solve
from tiltyard.text import listing


@dataclass(frozen=True)
class Option:
    order: str  # as a player would give it
    cost: int  # after any trade-in
    next: float  # what it adds to the chance against the next opponent
    field: float | None  # and to the mean chance against the rest, if there are any


@dataclass(frozen=True)
class Counsel:
    """Exact chances under best play, against rivals as they stand."""

    knight: str
    ducats: int
    foes: list[str]  # the next opponent, or those who may turn out to be
    next: float
    field: float | None
    actions: list[Option]  # best first
    purchases: list[Option]
    notes: list[str]
    suggestion: str | None = None  # a bot's order for today

    def blocks(self) -> list[Block]:
        foes = listing(self.foes, "or")
        now = f"{self.knight} has a chance of {percent(self.next)} against {foes}"
        rest = "" if self.field is None else f", and {percent(self.field)} against the rest"
        head = ("Next joust", "The rest")[: 1 + bool(rest)]

        def gains(option: Option) -> Iterator[str]:
            both = (option.next, option.field)
            return (f"{round(100 * gain, 1) + 0:+.1f}" for gain in both if gain is not None)

        blocks: list[Block] = [
            Line("heading", f"Advice for {self.knight}"),
            Line("highlight", f"{now}{rest} (exact, under best play)."),
            Table(
                "Points of chance that each action adds",
                ("Action", *head),
                tuple((one.order, *gains(one)) for one in self.actions),
            ),
        ]
        if self.purchases:
            rows = tuple((one.order, f"{one.cost:,}", *gains(one)) for one in self.purchases)
            title = f"And each purchase that {self.ducats:,} ducats allow"
            blocks.append(Table(title, ("Purchase", "Cost", *head), rows))
        blocks += [Line("note", note) for note in self.notes]
        if self.suggestion:
            blocks += [Line("subheading", "A bot would order"), Line("verbatim", self.suggestion)]
        return blocks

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
    return _counsel(house, None, None, knight, foes, others)


def against(knight: Sheet, foe: Sheet, progress: object = None, **changes: Any) -> Counsel:
    return counsel(knight, [foe], **changes)


def in_tournament(tournament: KingdomTournament, name: str) -> Counsel:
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
    advice = _counsel(house, tournament.event, in_joust, sheets[name], foes, others)
    if happenings.in_joust(house, in_joust, sheets[name]) != sheets[name]:
        advice.notes.append(f"{in_joust} is counted, though it may be over before a joust.")
    if tournament.modifiers:
        advice.notes.append("The GM's one-off modifiers are not counted.")
    if tournament.resting:
        return replace(advice, suggestion=str(day_orders(public)(name)))
    return replace(advice, notes=[*advice.notes, "Actions and trade wait for the next rest day."])


def _counsel(
    house: House,
    event: str | None,
    in_joust: str | None,  # the event that jousts are weighed under
    knight: Knight,
    foes: Sequence[Any],
    others: Sequence[Any],
) -> Counsel:
    def armed(knight: Knight) -> Knight:
        knight = happenings.in_joust(house, in_joust, knight)
        return knight.public().changed(lances=knight.lances or (market.middling_lance(house),))

    rivals = [armed(rival) for rival in (*foes, *others)]

    def weigh(*knights: Knight) -> tuple[float, float]:
        wins = np.array(
            [[solve(Joust(one, x, house)).win for x in rivals] for one in map(armed, knights)]
        )
        return float(wins[:, : len(foes)].mean()), float(np.mean(wins[:, -len(others) :]))

    now = weigh(knight)

    def option(order: object, *after: Knight) -> Option:
        foe, field = weigh(*after)
        cost = knight.ducats - after[0].ducats
        return Option(str(order), cost, foe - now[0], field - now[1] if others else None)

    after, barred = partial(happenings.after, house, event, knight), house.happening(event).bars
    actions = [
        option(Action("train", stat), rest.trained(house, after("train"), stat))
        for stat in JOUSTING_STATS
        if "train" not in barred
    ]
    notes = []
    if "attend services" not in barred:
        devout = after("attend services")
        blessed = (replace(devout, blessings=(*knight.blessings, x)) for x in JOUSTING_STATS)
        actions.append(option(Action("attend services"), *blessed))
        notes.append("Training lasts. A blessing serves one joust, and is the mean of the four.")
    purchases = [
        max((option(*way) for way in ways), key=_total) for ways in _purchases(house, event, knight)
    ]
    if knight.lacking:
        notes.append(f"With no {listing(knight.lacking, 'or')}, {knight.name} would forfeit.")
    if not all(one.lances for one in (knight, *foes, *others)):
        notes.append("A knight who has no lance is weighed with one of middling price.")
    return Counsel(
        knight.name,
        knight.ducats,
        [foe.name for foe in foes],
        now[0],
        now[1] if others else None,
        sorted(actions, key=_total, reverse=True),
        sorted(purchases, key=_total, reverse=True),
        notes,
    )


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
