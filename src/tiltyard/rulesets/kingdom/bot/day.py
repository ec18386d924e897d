"""A Kingdom bot's day: its action, its shopping and what it wears."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import exp, inf

from tiltyard.dice import Roll, Roller, Throw
from tiltyard.engine import Id
from tiltyard.rulesets.kingdom import bets, happenings, market
from tiltyard.rulesets.kingdom.bot.chance_table import chance_table
from tiltyard.rulesets.kingdom.bot.outlook import bracket_of, prospect
from tiltyard.rulesets.kingdom.bot.planning import BLESSINGS, DRILLS, IDLE, choose, plan_rest
from tiltyard.rulesets.kingdom.bot.shopping import basket, offers_under
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.orders import Action, DayOrder
from tiltyard.rulesets.kingdom.rest import SERVICES, SHARING, TRAINING
from tiltyard.rulesets.kingdom.tournament import KingdomTournament

# Money has no exact worth. These were set by letting bots with other values play each other.
# Worth is counted in the logarithm of the title's chance.
RICHES = 2.6  # the worth of any sum, for each later joust that would be lost
FORTUNE = 900  # the ducats that buy two thirds of that
FAVOUR = 0.1  # the worth in one joust of winning its ties
THRIFT = 0.0001  # the worth of a ducat kept

WEIGHED = (*TRAINING, SERVICES)  # as `plan_rest` gives their worth
AS_THINGS_ARE = DayOrder()


class DayBots:
    """The bots of one day. Each reads no standing orders but its own knight's Rest Day."""

    def __init__(self, tournament: KingdomTournament) -> None:
        self.tournament, self.house, self.event = tournament, tournament.house, tournament.event
        self.chances, self.offers = chance_table(self.house), offers_under(self.house)
        self.entrants, self.bracket = tournament.remaining(), bracket_of(tournament)
        self.knights = list(map(tournament.sheets.__getitem__, self.entrants))
        under = partial(happenings.in_joust, self.house, tournament.joust_event)
        self.kits = self.offers.kits(map(under, self.knights))
        self.bargains = market.has_bargains(self.house, self.event)

    def dress(self, entrant: Id) -> DayOrder:
        knight = self.knights[place := self.entrants.index(entrant)]
        if not knight.artifacts:
            return AS_THINGS_ARE
        ways, orders = self.offers.ways_to_wear(knight.artifacts, knight.left_off)
        return orders[self.chances.run(choose, self.kits, prospect(self.bracket, place), ways)]

    def rest(self, riders: Sequence[Id], entrant: Id) -> DayOrder:
        """Shopping waits for the eve of a joust, when the opponent is known, unless it can't.

        Then the opponent is taken as they are likely to be, once they have trained and bought.
        """
        place, foes, _, later = seen = prospect(self.bracket, self.entrants.index(entrant))
        knight, foe, rides = self.knights[place], self.knights[foes[0]], entrant in riders
        bargain = self.bargains and knight.ducats >= FORTUNE / 3
        actions = self.tournament.standing_actions(entrant)
        # A ducat is dearer with more jousts to spend it on, and before the opponent is known.
        thrift = THRIFT * (min(later, 2) + (0 if rides else 4))
        lances, gear = self.offers.stalls(self.event, knight)
        their_lances, their_gear = self.offers.stalls(self.event, foe)
        taken, gains, aftermath, losing = self.chances.run(
            plan_rest,
            self.kits,
            seen,
            self.offers.days(self.offers.aftermath(self.event, knight)),
            _drills(actions),
            (
                (lances.table, gear.table, knight.ducats),
                (their_lances.table, their_gear.table, foe.ducats),
            ),
            (rides or bargain or bool(knight.lacking), rides),
            thrift,
        )
        outings = self.outings(entrant, foe, later, rides, losing) if later else ()
        action, most, followed = (
            next(iter(actions), None),
            -inf,
            self.house.happening(self.event).after,
        )
        for one, worth in (*zip(WEIGHED, gains, strict=True), *outings):
            net = worth + aftermath if one.deed in followed else worth
            if net > most and one in actions:
                action, most = one, net
        trades, rack = basket(lances, gear, taken.tolist())
        return DayOrder({}, action, trades, () if rack == knight.lances else rack)

    def outings(
        self, entrant: Id, foe: Knight, later: int, rides: bool, losing: float
    ) -> Iterator[tuple[Action, float]]:
        """The worth of the crowd and of each maiden: ducats can mend a later joust's chance."""
        house, knight = self.house, self.tournament.sheets[entrant]
        winnings = _winnings(house, knight.renown, bool(knight.maiden), foe.renown, later)

        def riches(multiplier: int) -> float:
            more = exp(-winnings / FORTUNE) - exp(-winnings * multiplier / FORTUNE)
            return later * losing * RICHES * more

        if rides and not knight.shared_time:
            yield SHARING, riches(house.sharing_multiplier)
        # Her favour settles ties and swells winnings, until all who are left have one.
        if later > 1:
            favour = (later - 1) * (FAVOUR + riches(house.maiden_multiplier))
            for maiden in self.tournament.maidens:
                yield Action("court", maiden.name), favour * self.wooing(entrant, maiden)

    def wooing(self, entrant: Id, maiden: Maiden) -> float:
        """Roughly what courting adds to the chance of her favour; less, if others court her too."""
        if entrant in maiden.courting:
            return 0.0
        return min(self.house.courting / self.house.maiden_die, 1) / (1 + len(maiden.courting))


def day_orders(tournament: KingdomTournament) -> Callable[[Id], DayOrder]:
    if tournament.resting:
        due, gone = tournament.schedule.undecided(), set(tournament.withdrawn)
        due = [one for one in due if gone.isdisjoint(one.sides)] if gone else due
        return partial(DayBots(tournament).rest, sum(tournament.next_pairs(due), ()))
    for entrant in tournament.called():
        if tournament.sheets[entrant].artifacts:
            return DayBots(tournament).dress
    return lambda entrant: AS_THINGS_ARE


def _drills(actions: list[Action]) -> tuple[int, int]:
    """The range of the offers' `days` that these actions allow: no drill, one, or all."""
    if not actions or actions[0].deed != "train":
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
