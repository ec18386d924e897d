"""A Kingdom bot's day: its action, its shopping and what it wears."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from itertools import combinations
from math import exp
from typing import NamedTuple

import numpy as np

from tiltyard.dice import Roll, Roller, Throw
from tiltyard.engine import Id
from tiltyard.rulesets.kingdom import bets, happenings, market, rest
from tiltyard.rulesets.kingdom.bot.chances import kits_under
from tiltyard.rulesets.kingdom.bot.outlook import bracket_of, outlook_at
from tiltyard.rulesets.kingdom.bot.planner import COURTING, Actions, Planner
from tiltyard.rulesets.kingdom.bot.shopping import Shopper
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.orders import Action, DayOrder
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.solver.matrix import Ints

# Money has no exact worth. These were set by letting bots with other values play each other.
RICHES = 1.0  # the worth of any sum, for each later joust that would be lost
FORTUNE = 900  # the ducats that buy two thirds of that
FAVOUR = 0.05  # the worth in one joust of winning its ties

MOST_WORN = 8  # magical items of which every choice is tried
AS_THINGS_ARE = DayOrder()


class Day(NamedTuple):
    """A rest day's order, and what it rests on."""

    order: DayOrder
    gains: dict[Action, float]  # the worth of each action that is open, once the shopping is done
    shopper: Shopper
    shops: bool


def own_gains(actions: Actions, allowed: list[Action]) -> dict[Action, float]:
    """What each action adds by itself, with no crowd or maidens to count."""
    return {x: actions.gains[COURTING if x.deed == "court" else x] for x in allowed}


def best_day(
    planner: Planner,
    knight: Knight,
    kit: Ints,
    allowed: list[Action],
    rides: bool = True,
    shops: bool = True,
    weigh: Callable[[Actions, list[Action]], dict[Action, float]] = own_gains,
) -> Day:
    """The best trades, and then the best action. `rides` says that it is the eve of a joust."""
    actions, trade = planner.actions(kit), AS_THINGS_ARE
    shopper = Shopper(planner, actions.grown(actions.best_training(allowed)), rides)
    if shops:
        basket = shopper.shop(planner.house, planner.event, knight, kit)
        trade = basket.order(planner.house, planner.event, knight)
        if trade.trades:  # new gear may call for other training
            actions = planner.actions(basket.kit)
    gains = weigh(actions, allowed)
    action = max(gains, key=gains.__getitem__, default=None)
    return Day(DayOrder({}, action, trade.trades, trade.lances), gains, shopper, shops)


class DayBots:
    """The bots of one day. Each reads no standing orders but its own knight's Rest Day."""

    def __init__(self, tournament: KingdomTournament) -> None:
        self.tournament, self.house, self.event = tournament, tournament.house, tournament.event
        self.entrants, self.bracket = tournament.remaining(), bracket_of(tournament)
        self.knights = [tournament.sheets[entrant] for entrant in self.entrants]
        self.kits = kits_under(self.house)
        self.field = np.array([self.kit(knight) for knight in self.knights])

    def kit(self, knight: Knight) -> Ints:
        return self.kits.of(happenings.in_joust(self.house, self.tournament.joust_event, knight))

    def planner(self, place: int) -> Planner:
        outlook = outlook_at(self.house, self.bracket, place)
        return Planner(self.house, self.event, outlook, self.field)

    def order(self, entrant: Id) -> DayOrder:
        return self.rest(entrant).order if self.tournament.resting else self.dress(entrant)

    def rest(self, entrant: Id) -> Day:
        """Shopping waits for the eve of a joust, when the opponent is known, unless it can't."""
        place, rides = self.entrants.index(entrant), entrant in self.riders
        knight, planner = self.knights[place], self.planner(place)
        if rides:
            planner.expect(self.likely_kit(planner.outlook.places[0]))
        allowed = self.tournament.standing_actions(entrant)
        bargain = knight.ducats >= FORTUNE / 3 and market.has_bargains(self.house, self.event)
        shops = rides or bargain or bool(knight.lacking)
        gains = partial(self.gains, place, planner)
        return best_day(planner, knight, self.field[place], allowed, rides, shops, gains)

    @cached_property
    def riders(self) -> set[Id]:
        """Those who joust tomorrow."""
        tournament, gone = self.tournament, set(self.tournament.withdrawn)
        due = [one for one in tournament.schedule.undecided() if gone.isdisjoint(one.sides)]
        return {entrant for pair in tournament.next_pairs(due) for entrant in pair}

    def likely_kit(self, place: int) -> Ints:
        """An opponent's, once they have trained and shopped for the knight as they see them."""
        planner, kit = self.planner(place), self.field[place]
        actions = planner.actions(kit)
        grown = actions.grown(actions.best_training(rest.TRAINING))
        basket = Shopper(planner, grown, True).shop(
            self.house, self.event, self.knights[place], kit
        )
        likely: Ints = basket.kit + grown[0]
        return likely

    def gains(
        self, place: int, planner: Planner, actions: Actions, allowed: list[Action]
    ) -> dict[Action, float]:
        """The planner's, with what the crowd and the maidens add: ducats for the later jousts."""
        gains = own_gains(actions, allowed)
        house, knight, outlook = self.house, self.knights[place], planner.outlook
        if not (later := len(outlook.meetings) - 1):
            return gains
        foe, entrant = self.knights[outlook.places[0]], self.entrants[place]
        winnings = _winnings(house, knight.renown, bool(knight.maiden), foe.renown, later)
        losing = max(1 - exp(actions.idle / outlook.shares.shape[1]), 0)

        def riches(multiplier: int) -> float:
            more = exp(-winnings / FORTUNE) - exp(-winnings * multiplier / FORTUNE)
            return later * losing * RICHES * more

        if rest.SHARING in gains and entrant in self.riders and not knight.shared_time:
            gains[rest.SHARING] += riches(house.sharing_multiplier)
        # Her favour settles ties and swells winnings, until all who are left have one.
        favour = (later - 1) * (FAVOUR + riches(house.maiden_multiplier))
        for maiden in self.tournament.maidens if favour else ():
            if (action := Action("court", maiden.name)) in gains and entrant not in maiden.courting:
                wooing = min(house.courting / house.maiden_die, 1) / (1 + len(maiden.courting))
                gains[action] += favour * wooing
        return gains

    def dress(self, entrant: Id) -> DayOrder:
        """Each order that is tried changes some of the magical items, and the first none."""
        knight = self.knights[place := self.entrants.index(entrant)]
        changes = [(x, x in knight.left_off) for x in dict.fromkeys(knight.artifacts)][:MOST_WORN]
        orders = [
            DayOrder(wear=wear)
            for count in range(len(changes) + 1)
            for wear in combinations(changes, count)
        ]
        kits = np.array([self.kit(rest.outfit(self.house, None, knight, x)) for x in orders])
        table, foe = self.kits.table, outlook_at(self.house, self.bracket, place).places[0]
        return orders[table.chances(kits, table.facing(self.field[foe])).argmax()]


def day_orders(tournament: KingdomTournament) -> Callable[[Id], DayOrder]:
    if tournament.resting or any(tournament.sheets[one].artifacts for one in tournament.called()):
        return DayBots(tournament).order
    return lambda entrant: AS_THINGS_ARE


@lru_cache(maxsize=1024)
def _winnings(house: House, renown: int, favoured: bool, foes_renown: int, later: int) -> int:
    """What the next joust would pay, on middling dice."""

    def middling(roll: Roll) -> Throw:
        return Throw((roll.pool.number * (roll.pool.sides + 1) // 2,))

    foe = Knight(name="", renown=foes_renown)
    knight = foe.changed(renown=renown, maiden="Lady" if favoured else None)
    pools, crowd = bets.place_bets(house, (knight, foe), 2**later, None, Roller(middling, False))
    return bets.payment(house, knight, foe, pools[1], crowd).ducats
