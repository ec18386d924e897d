"""Advice for a Kingdom knight: stances for a joust, and the bot's own view of a rest day.

The bot chooses and ranks. All that is added here are exact chances, and words.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from math import expm1
from statistics import fmean
from typing import Any

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Pair, Position
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import happenings, market, rest
from tiltyard.rulesets.kingdom.bot.chances import kits_under
from tiltyard.rulesets.kingdom.bot.day import Day, DayBots, best_day
from tiltyard.rulesets.kingdom.bot.outlook import Meeting, Outlook
from tiltyard.rulesets.kingdom.bot.planner import Planner
from tiltyard.rulesets.kingdom.bot.shopping import Shopper
from tiltyard.rulesets.kingdom.counsel import Counsel, Option, likelier
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust, Tilt
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade
from tiltyard.rulesets.kingdom.plan import gives_stances
from tiltyard.rulesets.kingdom.stance_advice import stance_plans
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.sheets import Sheet
from tiltyard.solver import solve
from tiltyard.solver.matrix import Ints
from tiltyard.text import listing

_BRINGS = {
    "train": "it lasts through every round",
    "attend services": "a blessing gives more in the next joust",
    "court": "her favour settles ties and swells winnings",
    "share time": "the crowd's ducats will buy gear for later rounds",
}


def counsel(
    knight: Sheet, foes: Sequence[Sheet], others: Sequence[Sheet] = (), **changes: Any
) -> Counsel:
    """Advice from sheets alone, at list prices. `foes` are those who may be met next.

    Whoever holds the sheets can see the rivals' standing orders, so the advice answers them.
    """
    rules, house = rules_of((knight, *foes, *others), changes)
    if not isinstance(knight, Knight):
        raise Refused(f"this advice is for Kingdom knights, not for {rules.name} sheets")
    if not foes:
        raise Refused(f"name an opponent for {knight.name}")
    field = np.array([kits_under(house).of(one) for one in (knight, *foes, *others)])  # type: ignore[arg-type]
    next_joust, later = range(1, 1 + len(foes)), range(1 + len(foes), len(field))
    outlook = Outlook([Meeting(next_joust, 0), Meeting(later, 1)][: 1 + bool(others)])
    scene = _Scene(house, None, None, knight.public(), foes, others)
    day = best_day(Planner(house, None, outlook, field), knight, field[0], scene.plain_actions())
    advice = scene.rest_day(day, [[foe] for foe in scene.foes], "neither trains nor shops")
    if gives_stances(knight.orders):
        own = percent(scene.weigh(knight)[0])
        advice.notes.append(f"On the stances that {knight.name}'s sheet has, the chance is {own}.")
    if advice.on_orders:
        advice.notes.append(
            "This advice gives standing orders away, so take care where it is posted."
        )
    return scene.with_plans(advice, Tilt(), {}) if len(foes) == 1 else advice


def against(knight: Sheet, foe: Sheet, progress: object = None, **changes: Any) -> Counsel:
    return counsel(knight, [foe], **changes)


def in_tournament(
    tournament: KingdomTournament,
    name: str,
    under_way: Mapping[Pair, Position] | None = None,
    habits: Mapping[str, Mapping[str, int]] | None = None,
) -> Counsel:
    """At today's prices. Standing orders are secret here, so they are dropped first."""
    if not tournament.day:
        raise Refused("the draw has not been made, so there is no opponent yet")
    if tournament.champion or name not in tournament.remaining():
        raise Refused(f"{name} has no joust left to ride")
    sheets = {name: sheet.public() for name, sheet in tournament.sheets.items()}
    bots = DayBots(tournament.model_copy(update={"sheets": sheets}))
    planner = bots.planner(place := bots.entrants.index(name))
    foes = [bots.entrants[at] for at in planner.outlook.meetings[0].rivals]
    others = [sheets[one] for one in bots.entrants if one not in (name, *foes)]
    house, in_joust = tournament.house, tournament.joust_event
    scene = _Scene(house, bots.event, in_joust, sheets[name], [sheets[x] for x in foes], others)
    if tournament.resting:
        prepared = [scene.after_the_day(sheets[foe], bots.order(foe)) for foe in foes]
        advice = scene.rest_day(bots.rest(name), prepared, "spends the day as a bot would")
    else:
        advice = scene.any_day(planner, bots.field[place])
    if happenings.in_joust(house, in_joust, sheets[name]) != sheets[name]:
        advice.notes.append(f"{in_joust} is counted, though it may be over before a joust.")
    if tournament.modifiers:
        advice.notes.append("The GM's one-off modifiers are not counted.")
    if tournament.resting:
        advice.notes.append("Stances are advised on the day of the joust, when gear is settled.")
        return advice
    advice.notes.append("Actions and trade wait for the next rest day.")
    if not any(name in pair for pair in tournament.pairs):
        advice.notes.append(f"{advice.knight} doesn't ride today, and needs no stances.")
        return advice
    seen = (habits or {}).get(foes[0], {})
    return scene.with_plans(replace(advice, rides=True), _tilt(name, under_way or {}), seen)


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
        return knight.changed(lances=knight.lances or (market.middling_lance(self.house),))

    def weigh(self, *knights: Knight) -> tuple[float, float]:
        wins = np.array(
            [
                [solve(Joust(one, rival, self.house)).win for rival in self.rivals]
                for one in map(self.armed, knights)
            ]
        )
        return float(wins[:, : len(self.foes)].mean()), float(wins[:, -len(self.others) :].mean())

    def option(self, order: object, worth: float, *after: Knight) -> Option:
        foe, field = self.weigh(*after)
        cost = self.knight.ducats - after[0].ducats
        rest = field - self.now[1] if self.others else None
        return Option(str(order), cost, foe - self.now[0], rest, worth=expm1(worth))

    def purchase(self, shopper: Shopper, order: DayOrder) -> Option:
        kits, before = kits_under(self.house), self.knight
        after = rest.outfit(self.house, self.event, before, order)
        # Lances are one trade to the bot, however many change hands.
        trades = len({x.kind if x.kind == "lance" else x for _, x in order.trades})
        baskets = [
            (*kits.of(self.armed(before)), 0, 0),
            (*kits.of(self.armed(after)), before.ducats - after.ducats, trades),
        ]
        idle, worth = shopper.worth(np.array(baskets)).tolist()
        return self.option(order, worth - idle, after)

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

    def plain_actions(self) -> list[Action]:
        """Those that can be weighed without the day's crowd and maidens."""
        barred = self.house.happening(self.event).bars
        return [one for one in (*rest.TRAINING, rest.SERVICES) if one.deed not in barred]

    def any_day(self, planner: Planner, kit: Ints) -> Counsel:
        """As if it were the eve of the joust, and the rivals stood still."""
        day = best_day(planner, self.knight, kit, self.plain_actions(), shops=False)
        return self.counsel(day.gains, day.shopper)

    def counsel(self, gains: Mapping[Action, float], shopper: Shopper) -> Counsel:
        knight = self.knight
        actions = [self.option(one, gain, *self.after(knight, one)) for one, gain in gains.items()]
        purchases = [
            max((self.purchase(shopper, order) for order in orders), key=_worth)
            for orders in _purchases(self.house, self.event, knight)
        ]
        notes = []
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
            sorted(actions, key=_worth, reverse=True),
            sorted(purchases, key=_worth, reverse=True),
            notes,
            on_orders=[rival.name for rival in self.rivals if gives_stances(rival.orders)],
        )

    def with_plans(self, advice: Counsel, tilt: Tilt, habits: Mapping[str, int]) -> Counsel:
        joust = Joust(self.armed(self.knight), self.rivals[0], self.house)
        if not habits and not advice.on_orders:
            advice.notes.append(f"No stance of {joust.names[1]}'s has been seen yet.")
        win = solve(joust, Position(tilt, (0, 0))).win
        return replace(advice, next=win, plans=stance_plans(joust, tilt, habits))

    def rest_day(self, day: Day, prepared: list[list[Knight]], how: str) -> Counsel:
        """The bot's action heads one table, and its trades, as one row, the other.

        `prepared` has the foes after their own day, and `how` says how they spend it.
        """
        advice, order = self.counsel(day.gains, day.shopper), day.order
        actions = [replace(x, advised=x.order == str(order.action)) for x in advice.actions]
        purchases, reasons = advice.purchases, [_why(order.action, actions)] if order.action else []
        if trades := str(trade := replace(order, action=None)):
            basket = replace(self.purchase(day.shopper, trade), advised=True)
            purchases = [basket, *(one for one in purchases if one.order != trades)]
            gain = (
                "make a joust possible"
                if self.knight.lacking
                else f"make the title {likelier(basket.worth)}"
            )
            reasons.append(f"the trades are the best within the purse, and {gain}")
        elif day.shops:
            reasons.append("buy nothing, as no trade is worth its price")
        else:
            reasons.append("buy nothing yet, as shopping can wait for the eve of the joust")
        idle = self.against(prepared, self.knight)
        busy = self.against(prepared, *self.after_the_day(self.knight, order))
        why = "; ".join(reasons)
        reason = (
            f"{why[0].upper()}{why[1:]}. If {listing(advice.foes, 'or')} {how}, "
            f"this takes the next joust from {percent(idle)} to {percent(busy)}."
        )
        return replace(
            advice, actions=actions, purchases=purchases, suggestion=str(order), reason=reason
        )


def _why(action: Action, options: list[Option]) -> str:
    best, *others = options
    rival = f", and with {others[0].order}, {likelier(others[0].worth)}" if others else ""
    return (
        f"{action} is worth most, as {_BRINGS[action.deed]} "
        f"(the bot reckons the title {likelier(best.worth)}{rival})"
    )


def _worth(option: Option) -> float:
    return option.worth


def _purchases(house: House, event: str | None, knight: Knight) -> Iterator[list[DayOrder]]:
    """For each ware that the purse allows, the orders that buy it. A lance may go last or first."""
    for ware in market.prices(house, event):
        orders = [DayOrder(trades=(Trade("buy", ware),))]
        if ware.kind == "lance" and knight.lances:
            orders.append(replace(orders[0], lances=(ware.lance,)))
        if ware.kind == "lance" or not market.owns(knight, ware):
            with suppress(Refused):
                rest.outfit(house, event, knight, orders[0])
                yield orders
