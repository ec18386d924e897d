"""A Kingdom bot's day: its action, its shopping and what it wears, weighed by exact odds."""

from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import exp, log
from typing import NamedTuple

from tiltyard.bots.outlook import HOPE, Outlook, Road, outlook, road
from tiltyard.bots.scales import Kit, chances, kit_of
from tiltyard.bots.shopping import Basket, baskets, best_of, changed, owned_by, shortlist
from tiltyard.dice import Roll, Roller, Throw
from tiltyard.rulesets.kingdom import bets, rest
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight, Numbers, armoury, summed
from tiltyard.rulesets.kingdom.market import Happening, prices
from tiltyard.rulesets.kingdom.orders import Action, DayOrder
from tiltyard.rulesets.kingdom.tournament import KingdomTournament

BARGAINS = (Happening.DWARVES, Happening.ZYRTEC)
# Money has no exact worth. These were set by letting bots with other values play each other.
# Worth is counted in the logarithm of the title's chance.
RICHES = 2.6  # the worth of any sum, for each later joust that would be lost
FORTUNE = 900  # the ducats that buy two thirds of that
FAVOUR = 0.1  # the worth in one joust of winning its ties
THRIFT = 0.0001  # the worth of a ducat kept


def day_order(tournament: KingdomTournament, name: str) -> DayOrder:
    """On the eve of a joust it first works out what the opponent will train and buy."""
    if not (tournament.resting or tournament.sheets[name].artifacts):
        return DayOrder()
    way = road(tournament, name)
    squire = Squire(tournament, name, way, outlook(tournament, way))
    if squire.rides_next:
        seen = Outlook(tournament.house, (squire.kit,), (), way.later)
        foe = Squire(tournament, way.foes[0], way._replace(foes=[name]), seen)
        squire.outlook = squire.outlook._replace(foes=(foe.likely_kit(),))
    return squire.order()


class Training(NamedTuple):
    gains: dict[str | None, float]  # by stat
    losing: float  # the chance of losing a later joust, which is what ducats can mend


class Squire:
    """Plans one knight's day. It reads no standing orders but that knight's Rest Day."""

    def __init__(
        self, tournament: KingdomTournament, name: str, way: Road, outlook: Outlook
    ) -> None:
        self.tournament, self.house = tournament, tournament.house
        self.knight, self.way, self.outlook = tournament.sheets[name], way, outlook
        self.kit = kit_of(self.house, self.knight)
        due = [one for one in tournament.schedule.rounds[-1] if not one.winner]
        self.rides_next = tournament.resting and any(name in x for x in tournament.next_jousts(due))
        self.thrift = THRIFT * (min(way.later, 2) + 4 * (not self.rides_next))

    def order(self) -> DayOrder:
        if not self.tournament.resting:
            return DayOrder(wear=self.what_to_wear())
        actions = self.tournament.standing_actions(self.knight.name)
        action = self.best(actions, self.kit)
        kit = self.after(action)
        if not (some := self.baskets(kit)):
            return DayOrder(action=action)
        basket = best_of(self.outlook, kit, some, self.thrift)
        kit = changed(self.kit, *basket.changes)  # new gear may call for other training
        lances = () if kit.rack == self.knight.lances else kit.rack
        return DayOrder(action=self.best(actions, kit), trades=basket.trades, lances=lances)

    def likely_kit(self) -> Kit:
        """What a rival may expect this day to make of the knight."""
        gains = _training(self.outlook, self.kit).gains
        kit = self.after(Action("train", max(gains, key=gains.__getitem__)))
        some = self.baskets(kit)
        return changed(kit, *some[0].changes) if some else kit

    def after(self, action: Action) -> Kit:
        if action.deed != "train":
            return self.kit
        return self.kit.plus(_drills(self.house)[JOUSTING_STATS.index(str(action.target))])

    def baskets(self, kit: Kit) -> list[Basket]:
        """Shopping waits for the eve of a joust, when the opponent is known, unless it can't."""
        knight, event = self.knight, self.tournament.event
        bargain = event in BARGAINS and knight.ducats >= FORTUNE / 3
        if not (self.rides_next or knight.lacking or bargain):
            return []
        # Plans are remembered, and are met again more often if they leave out what they can.
        view = Outlook(self.house, self.outlook.foes, (), self.way.later)
        event = event if _changes_prices(self.house, event) else None
        found = baskets(view, event, kit, owned_by(knight), -(-knight.ducats // 100) * 100)
        return shortlist(found, knight.ducats, self.thrift)

    def best(self, actions: list[Action], kit: Kit) -> Action:
        if len(actions) == 1:
            return actions[0]
        (gains, losing), knight, house = _training(self.outlook, kit), self.knight, self.house
        services, poison = _passing(house, self.outlook.foes, kit)

        def ducats(multiplier: int) -> float:
            """The worth of multiplying the next winnings."""
            most, winnings = self.way.later * losing * RICHES, self.winnings()
            return most * (exp(-winnings / FORTUNE) - exp(-winnings * multiplier / FORTUNE))

        def worth(action: Action) -> float:
            if action.deed == "train":
                return gains[action.target]
            if action.deed == "attend services":
                return services
            if action.deed == "court":
                chance = self.chance_of_winning(str(action.target))
                # Her favour settles ties and swells winnings, until all who are left have one.
                rounds = max(self.way.later - 1, 0)
                return chance and chance * rounds * (FAVOUR + ducats(house.maiden_multiplier))
            if knight.shared_time or not self.rides_next:
                return -1.0
            poisoned = self.tournament.event is Happening.POISONING and not knight.poisoned
            return ducats(house.sharing_multiplier) + poison * poisoned

        return max(actions, key=worth)

    def winnings(self) -> int:
        """What the next joust would pay, on middling dice."""
        foe, knight = self.tournament.sheets[self.way.foes[0]], self.knight
        return _winnings(self.house, knight.renown, bool(knight.maiden), foe.renown, self.way.later)

    def chance_of_winning(self, lady: str) -> float:
        """Roughly what courting adds to the chance of her favour; less, if others court her too."""
        courting = next(one.courting for one in self.tournament.maidens if one.name == lady)
        if self.knight.name in courting:
            return 0.0
        return min(self.house.courting / self.house.maiden_die, 1) / (1 + len(courting))

    def what_to_wear(self) -> tuple[tuple[str, bool], ...]:
        names = list(dict.fromkeys(self.knight.artifacts))[:8]
        ways = [
            tuple(zip(names, on, strict=True)) for on in product((True, False), repeat=len(names))
        ]
        knights = [rest.outfit(self.house, None, self.knight, DayOrder(wear=x))[0] for x in ways]
        kits = [kit_of(self.house, knight) for knight in knights]
        worths = self.outlook.worth(kits)
        return ways[worths.index(max(worths))]


def _training(outlook: Outlook, kit: Kit) -> Training:
    now = _trained(outlook.house, outlook.foes, kit)
    then = _trained(outlook.house, outlook.others, kit) if outlook.others else now
    gains: dict[str | None, float] = {
        stat: now[at] - now[0] + outlook.later * (then[at] - then[0])
        for at, stat in enumerate(JOUSTING_STATS, 1)
    }
    return Training(gains, max(1 - exp(then[0]), 0.0))


def _trained(house: House, rivals: tuple[Kit, ...], kit: Kit) -> list[float]:
    """The worth of a joust against any of these, as things are and after training each stat."""
    each = [_drilled(house, rival, kit) for rival in rivals]
    return [log(sum(wins) / len(rivals) + HOPE) for wins in zip(*each, strict=True)]


@lru_cache(maxsize=65536)
def _drilled(house: House, rival: Kit, kit: Kit) -> list[float]:
    wins: list[float] = chances(house, [kit, *map(kit.plus, _drills(house))], [rival])[
        :, 0
    ].tolist()
    return wins


@lru_cache(maxsize=65536)
def _passing(house: House, foes: tuple[Kit, ...], kit: Kit) -> tuple[float, float]:
    """The worth in the next joust of a blessing, whichever it is, and of poison."""
    parts = armoury(house)
    kits = [kit.plus(numbers) for _, numbers in (*parts.blessings.values(), parts.poison)]
    now = _trained(house, foes, kit)[0]
    *blessed, poisoned = Outlook(house, foes, (), 0).worth(kits)
    return sum(blessed) / len(blessed) - now, poisoned - now


@lru_cache(maxsize=64)
def _changes_prices(house: House, event: Happening | None) -> bool:
    return prices(house, event) != prices(house, None)


@lru_cache(maxsize=16)
def _drills(house: House) -> list[Numbers]:
    """What training each stat adds."""
    knights = (rest.trained(house, Knight(name=""), stat) for stat in JOUSTING_STATS)
    return [summed(armoury(house).body(knight)) for knight in knights]


@lru_cache(maxsize=1024)
def _winnings(house: House, renown: int, favoured: bool, foes_renown: int, later: int) -> int:
    def middling(roll: Roll) -> Throw:
        return Throw((roll.pool.number * (roll.pool.sides + 1) // 2,))

    foe = Knight(name="", renown=foes_renown)
    knight = replace(foe, renown=renown, maiden="Lady" if favoured else None)
    pools, crowd = bets.place_bets(house, (knight, foe), 2**later, None, Roller(middling, False))
    return bets.payment(house, knight, foe, pools[1], crowd).ducats
