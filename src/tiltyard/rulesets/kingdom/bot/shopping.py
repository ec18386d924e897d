"""A Kingdom bot's shopping: one offer from each stall, for the most worth within the purse."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.bot.planner import Planner
from tiltyard.rulesets.kingdom.bot.stalls import COST, KIT, Wares, stalls_for, without
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.orders import DayOrder, Trade
from tiltyard.solver.matrix import Floats, Ints

# In worth, as the planner counts it.
THRIFT = 0.0001  # a ducat kept, for each of the next two jousts that it could be spent on
EARLY = 4  # and so many times that again, before the opponent is known
FUSS = 0.008  # the least that a trade must add
STEP = 0.005  # and a dearer basket, to be kept in mind


class Basket(NamedTuple):
    wares: Wares  # all that the knight is to own, of what the stalls deal in
    kit: Ints

    def order(self, house: House, event: str | None, knight: Knight) -> DayOrder:
        """Armour and steed are traded in. What brings ducats comes first, so the purse lasts."""
        owned, prices = market.belongings(knight), market.prices(house, event)
        gone = [ware for ware in without(owned, self.wares) if market.can_be_sold(house, ware)]
        refunds: dict[str, int] = {
            x.kind: market.resale(house, x) for x in gone if x.kind in ("armour", "steed")
        }
        sales = [Trade("sell", ware) for ware in gone if ware.kind not in refunds]
        bought = sorted(
            without(self.wares, owned), key=lambda x: prices[x] > refunds.get(x.kind, 0)
        )
        rack = tuple(ware.lance for ware in self.wares if ware.kind == "lance")
        first = rack[:1] if len(set(rack)) > 1 and rack != knight.lances else ()
        return DayOrder(trades=(*sales, *(Trade("buy", ware) for ware in bought)), lances=first)


class Shopper:
    def __init__(self, planner: Planner, grown: Ints, rides: bool) -> None:
        """`grown` is what training will add, and `rides` says whether it is the eve of a joust."""
        self.planner, self.grown = planner, grown
        later = len(planner.outlook.meetings) - 1
        self.costs = np.array((THRIFT * (min(later, 2) + EARLY * (not rides)), FUSS))

    def worth(self, baskets: Ints) -> Floats:
        """Each row is a kit, and then the ducats and the trades that it takes."""
        worths = self.planner.worth(baskets[:, None, KIT], self.grown)
        nets: Floats = worths - baskets[:, COST:] @ self.costs
        return nets

    def shop(self, house: House, event: str | None, knight: Knight, kit: Ints) -> Basket:
        """Baskets are filled stall by stall, and only those that beat every cheaper one go on.

        So does the first, which changes nothing. If the purse can't make the knight fit to ride,
        nothing is traded.
        """
        stalls = stalls_for(house, event, knight)
        means = knight.ducats - sum(stall.cheapest for stall in stalls)
        if means < 0:
            return Basket(tuple(market.belongings(knight)), kit)
        baskets = np.concatenate((kit, (0, 0)))[None]
        contents: Sequence[Wares] = [()]
        spare = means
        for offers, rows, cheapest in stalls:
            means += cheapest
            if len(rows) == 2 and not offers[0] and rows[1, COST] > spare:
                continue  # an item that is beyond the purse, whatever is sold
            filled = (baskets[:, None] + rows).reshape(-1, rows.shape[1])
            costs = filled[:, COST]
            paid = costs.argsort(kind="stable")[: np.count_nonzero(costs <= means)]
            kept = [0, *paid[_rising(self.worth(filled.take(paid, axis=0)))].tolist()]
            baskets = filled.take(kept, axis=0)
            contents = [contents[x // len(rows)] + offers[x % len(rows)] for x in kept]
        return Basket(contents[-1], baskets[-1, KIT])


def _rising(worths: Floats) -> list[int]:
    """The places of those that are worth more than all before them."""
    kept, most = [], -np.inf
    for at, worth in enumerate(worths.tolist()):
        if worth > most:
            kept.append(at)
            most = worth + STEP
    return kept
