"""A Kingdom bot's day: its action, its shopping and what it wears."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import exp
from typing import cast

from tiltyard.bots.outlook import few, road
from tiltyard.bots.scales import KIT, scales_for
from tiltyard.bots.shopping import deal, outfitter
from tiltyard.bots.weighing import best, shop, weigh
from tiltyard.dice import Roll, Roller, Throw
from tiltyard.rulesets.kingdom import bets
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight
from tiltyard.rulesets.kingdom.market import Happening
from tiltyard.rulesets.kingdom.orders import Action, DayOrder
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.solver.matrix import Ints

BARGAINS = (Happening.DWARVES, Happening.ZYRTEC)
# Money has no exact worth. These were set by letting bots with other values play each other.
# Worth is counted in the logarithm of the title's chance.
RICHES = 2.6  # the worth of any sum, for each later joust that would be lost
FORTUNE = 900  # the ducats that buy two thirds of that
FAVOUR = 0.1  # the worth in one joust of winning its ties
THRIFT = 0.0001  # the worth of a ducat kept

# Where each stands among the outfitter's `days`.
DRILL = {Action("train", stat): at for at, stat in enumerate(JOUSTING_STATS, 1)}
DRILLS, BLESSINGS, POISON = slice(1, 5), slice(5, 9), 9

AS_THINGS_ARE = DayOrder()


def day_orders(tournament: KingdomTournament) -> Callable[[str], DayOrder]:
    if tournament.resting or any(tournament.sheets[x].artifacts for x in tournament.called()):
        return Day(tournament).order
    return lambda name: AS_THINGS_ARE


class Day:
    """What all the squires of one day can see."""

    def __init__(self, tournament: KingdomTournament) -> None:
        self.tournament, self.house, self.event = tournament, tournament.house, tournament.event
        self.sheets, self.resting = tournament.sheets, tournament.resting
        self.scales, self.outfitter = scales_for(self.house), outfitter(self.house)
        self.remaining = tournament.remaining()
        self.kits = self.outfitter.kits(map(self.sheets.__getitem__, self.remaining))
        self.riders = sum(tournament.next_jousts(tournament.schedule.undecided()), ())

    def kits_of(self, names: list[str]) -> Ints:
        return self.kits.take(list(map(self.remaining.index, names)), 0)

    def order(self, name: str) -> DayOrder:
        if self.resting:
            return Squire(self, name).rest()
        return Squire(self, name).dress() if self.sheets[name].artifacts else AS_THINGS_ARE


class Squire:
    """Plans one knight's day. It reads no standing orders but that knight's Rest Day."""

    def __init__(self, day: Day, name: str) -> None:
        self.day, self.knight, self.rides_next = day, day.sheets[name], name in day.riders
        foes, others, self.later = road(day.tournament, name, day.remaining)
        foes, others = few(foes), few(others) if self.later else []
        kits = day.kits_of([name, *foes, *others])
        self.kit, self.foe = kits[0], day.sheets[foes[0]]
        self.outlook = (kits[1 : 1 + len(foes)], kits[1 + len(foes) :], self.later)
        self.thrift = THRIFT * (min(self.later, 2) + 4 * (not self.rides_next))

    def dress(self) -> DayOrder:
        ways, orders = self.day.outfitter.ways_to_wear(self.knight.artifacts, self.knight.left_off)
        return orders[best(self.day.scales, self.outlook, self.kit, ways, 0.0)]

    def rest(self) -> DayOrder:
        """Shopping waits for the eve of a joust, when the opponent is known, unless it can't."""
        day, knight = self.day, self.knight
        actions = day.tournament.standing_actions(knight.name)
        if self.rides_next:
            self.foresee()
        elif not (knight.lacking or (day.event in BARGAINS and knight.ducats >= FORTUNE / 3)):
            return DayOrder(action=self.best_of(actions))
        drill = DRILL.get(actions[0], 0)
        drills = day.outfitter.days[DRILLS if drill and actions[1:] else slice(drill, drill + 1)]
        lances, gear = day.outfitter.stalls(day.event, knight)
        market = (lances.table, gear.table)
        basket, _ = shop(
            day.scales, self.outlook, self.kit, drills, market, knight.ducats, self.thrift
        )
        trades, rack = deal(lances, gear, basket)
        self.kit = self.kit + basket[:KIT]  # new gear may call for other training
        rack = () if rack == knight.lances else rack
        return DayOrder(action=self.best_of(actions), trades=trades, lances=rack)

    def foresee(self) -> None:
        """Take the opponent as they are likely to be, once they have trained and bought."""
        day, (foes, others, later) = self.day, self.outlook
        lances, gear = day.outfitter.stalls(day.event, self.foe)
        theirs, drills = (self.kit[None], others[:0], later), day.outfitter.days[DRILLS]
        market = (lances.table, gear.table)
        _, likely = shop(day.scales, theirs, foes[0], drills, market, self.foe.ducats, self.thrift)
        self.outlook = (likely, others, later)

    def best_of(self, actions: list[Action]) -> Action:
        if len(actions) == 1:
            return actions[0]
        day, knight, later = self.day, self.knight, self.later
        worths = weigh(day.scales, self.outlook, self.kit, day.outfitter.days)
        now, then = cast("list[list[float]]", worths.tolist())

        def worth(action: Action) -> float:
            if at := DRILL.get(action):
                return now[at] - now[0] + later * (then[at] - then[0])
            if action.deed == "attend services":
                return sum(now[BLESSINGS]) / len(JOUSTING_STATS) - now[0]
            if action.deed == "court":
                # Her favour settles ties and swells winnings, until all who are left have one.
                chance = later > 1 and self.chance_of_winning(str(action.target)) * (later - 1)
                return chance and chance * (FAVOUR + self.riches(day.house.maiden_multiplier, then))
            if knight.shared_time or not (self.rides_next and later):
                return -1.0
            poison = day.event is Happening.POISONING and not knight.poisoned
            return self.riches(day.house.sharing_multiplier, then) + poison * (now[POISON] - now[0])

        return max(actions, key=worth)

    def riches(self, multiplier: int, then: list[float]) -> float:
        """The worth of multiplying the next winnings: they can mend a later joust's chance."""
        knight, later = self.knight, self.later
        winnings = _winnings(
            self.day.house, knight.renown, bool(knight.maiden), self.foe.renown, later
        )
        most = later * max(1 - exp(then[0]), 0.0) * RICHES
        return most * (exp(-winnings / FORTUNE) - exp(-winnings * multiplier / FORTUNE))

    def chance_of_winning(self, lady: str) -> float:
        """Roughly what courting adds to the chance of her favour; less, if others court her too."""
        house = self.day.house
        courting = next(one.courting for one in self.day.tournament.maidens if one.name == lady)
        if self.knight.name in courting:
            return 0.0
        return min(house.courting / house.maiden_die, 1) / (1 + len(courting))


@lru_cache(maxsize=1024)
def _winnings(house: House, renown: int, favoured: bool, foes_renown: int, later: int) -> int:
    """What the next joust would pay, on middling dice."""

    def middling(roll: Roll) -> Throw:
        return Throw((roll.pool.number * (roll.pool.sides + 1) // 2,))

    foe = Knight(name="", renown=foes_renown)
    knight = replace(foe, renown=renown, maiden="Lady" if favoured else None)
    pools, crowd = bets.place_bets(house, (knight, foe), 2**later, None, Roller(middling, False))
    return bets.payment(house, knight, foe, pools[1], crowd).ducats
