"""A Kingdom bot's day: its action, its shopping and what it wears."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import exp, inf

from tiltyard.bots.outlook import bracket_of, view
from tiltyard.bots.scales import scales_for
from tiltyard.bots.shopping import basket, outfitter
from tiltyard.bots.weighing import BLESSINGS, DRILLS, IDLE, choose, plan_rest
from tiltyard.dice import Roll, Roller, Throw
from tiltyard.rulesets.kingdom import bets
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.market import Happening
from tiltyard.rulesets.kingdom.orders import Action, DayOrder
from tiltyard.rulesets.kingdom.rest import SERVICES, SHARING, TRAINING
from tiltyard.rulesets.kingdom.tournament import KingdomTournament

BARGAINS = (Happening.DWARVES, Happening.ZYRTEC)
# Money has no exact worth. These were set by letting bots with other values play each other.
# Worth is counted in the logarithm of the title's chance.
RICHES = 2.6  # the worth of any sum, for each later joust that would be lost
FORTUNE = 900  # the ducats that buy two thirds of that
FAVOUR = 0.1  # the worth in one joust of winning its ties
THRIFT = 0.0001  # the worth of a ducat kept

WEIGHED = (*TRAINING, SERVICES)  # as `plan_rest` gives their worth
AS_THINGS_ARE = DayOrder()


class Squires:
    """The bots of one day. Each reads no standing orders but its own knight's Rest Day."""

    def __init__(self, tournament: KingdomTournament) -> None:
        self.tournament, self.house, self.event = tournament, tournament.house, tournament.event
        self.scales, self.outfitter = scales_for(self.house), outfitter(self.house)
        self.names, self.bracket = tournament.remaining(), bracket_of(tournament)
        self.knights = list(map(tournament.sheets.__getitem__, self.names))
        self.kits = self.outfitter.kits(self.knights)

    def dress(self, name: str) -> DayOrder:
        knight = self.knights[place := self.names.index(name)]
        if not knight.artifacts:
            return AS_THINGS_ARE
        ways, orders = self.outfitter.ways_to_wear(knight.artifacts, knight.left_off)
        return orders[self.scales.weigh(choose, self.kits, view(self.bracket, place), ways)]

    def rest(self, riders: Sequence[str], name: str) -> DayOrder:
        """Shopping waits for the eve of a joust, when the opponent is known, unless it can't.

        Then the opponent is taken as they are likely to be, once they have trained and bought.
        """
        place, foes, _, later = seen = view(self.bracket, self.names.index(name))
        knight, foe, rides = self.knights[place], self.knights[foes[0]], name in riders
        bargain = self.event in BARGAINS and knight.ducats >= FORTUNE / 3
        actions = self.tournament.standing_actions(name)
        # A ducat is dearer with more jousts to spend it on, and before the opponent is known.
        thrift = THRIFT * (min(later, 2) + (0 if rides else 4))
        lances, gear = self.outfitter.stalls(self.event, knight)
        their_lances, their_gear = self.outfitter.stalls(self.event, foe)
        taken, gains, poison, losing = self.scales.weigh(
            plan_rest,
            self.kits,
            seen,
            self.outfitter.days,
            _drills(actions),
            (
                (lances.table, gear.table, knight.ducats),
                (their_lances.table, their_gear.table, foe.ducats),
            ),
            (rides or bargain or bool(knight.lacking), rides),
            thrift,
        )
        outings = self.outings(knight, foe, later, rides, poison, losing) if later else ()
        action, most = actions[0], -inf
        for one, worth in (*zip(WEIGHED, gains, strict=True), *outings):
            if worth > most and one in actions:
                action, most = one, worth
        trades, rack = basket(lances, gear, taken.tolist())
        return DayOrder({}, action, trades, () if rack == knight.lances else rack)

    def outings(
        self, knight: Knight, foe: Knight, later: int, rides: bool, poison: float, losing: float
    ) -> Iterator[tuple[Action, float]]:
        """The worth of the crowd and of each maiden: ducats can mend a later joust's chance."""
        house = self.house
        winnings = _winnings(house, knight.renown, bool(knight.maiden), foe.renown, later)

        def riches(multiplier: int) -> float:
            more = exp(-winnings / FORTUNE) - exp(-winnings * multiplier / FORTUNE)
            return later * losing * RICHES * more

        if rides and not knight.shared_time:
            poisons = self.event is Happening.POISONING and not knight.poisoned
            yield SHARING, riches(house.sharing_multiplier) + poison * poisons
        # Her favour settles ties and swells winnings, until all who are left have one.
        if later > 1:
            favour = (later - 1) * (FAVOUR + riches(house.maiden_multiplier))
            for maiden in self.tournament.maidens:
                yield Action("court", maiden.name), favour * self.wooing(knight.name, maiden)

    def wooing(self, name: str, maiden: Maiden) -> float:
        """Roughly what courting adds to the chance of her favour; less, if others court her too."""
        if name in maiden.courting:
            return 0.0
        return min(self.house.courting / self.house.maiden_die, 1) / (1 + len(maiden.courting))


def day_orders(tournament: KingdomTournament) -> Callable[[str], DayOrder]:
    if tournament.resting:
        due, gone = tournament.schedule.undecided(), set(tournament.withdrawn)
        due = [one for one in due if gone.isdisjoint(one.sides)] if gone else due
        return partial(Squires(tournament).rest, sum(tournament.next_jousts(due), ()))
    for name in tournament.called():
        if tournament.sheets[name].artifacts:
            return Squires(tournament).dress
    return lambda name: AS_THINGS_ARE


def _drills(actions: list[Action]) -> tuple[int, int]:
    """The range of the outfitter's `days` that these actions allow: no drill, one, or all."""
    if actions[0].deed != "train":
        return IDLE, DRILLS
    first = DRILLS + TRAINING.index(actions[0])
    return (first, first + 1) if len(actions) == 1 else (DRILLS, BLESSINGS)


@lru_cache(maxsize=1024)
def _winnings(house: House, renown: int, favoured: bool, foes_renown: int, later: int) -> int:
    """What the next joust would pay, on middling dice."""

    def middling(roll: Roll) -> Throw:
        return Throw((roll.pool.number * (roll.pool.sides + 1) // 2,))

    foe = Knight(name="", renown=foes_renown)
    knight = replace(foe, renown=renown, maiden="Lady" if favoured else None)
    pools, crowd = bets.place_bets(house, (knight, foe), 2**later, None, Roller(middling, False))
    return bets.payment(house, knight, foe, pools[1], crowd).ducats
