"""Every legal Kingdom build, as a body (stats, armour and steed) and a rack of lances."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear, market
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import lists
from tiltyard.rulesets.kingdom.knight import STATS, Knight, Lance, armoury, summed
from tiltyard.solver.clash_tables import blow_table
from tiltyard.solver.matrix import Ints
from tiltyard.text import look_up, whole_number

MAX_BODIES = 2_000_000
MAX_SEARCHED_LANCES = 4

_ALSO = {"Armour": "Armor", "Steed": "Horse", "Mount": "Horse", "Lance": "Lances"}


def read_fixed(house: House, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """Fixed choices by their sheet's field, such as {"wealth": 0, "horse": "courier"}, checked."""
    choices: dict[str, Any] = {}
    for typed, value in fixed.items():
        name = look_up("choice to fix", typed, (*STATS, "Lances", "Armor", "Horse"), _ALSO)
        if name in choices:
            raise Refused(f"{name} is fixed twice; keep one")
        try:
            if name in STATS:
                choices[name] = whole_number(str(value), 0, house.stat_cap)
            elif name == "Lances":
                listed = gear.read_lances(house, str(value))
                choices[name] = [one.ware.lance for one in listed for _ in range(one.number)]
            else:
                kind: gear.Kind = "armour" if name == "Armor" else "steed"
                choices[name] = gear.read_item(house, kind, str(value)).ware.name
        except Refused as error:
            raise Refused(*(f"{name}: {cause}" for cause in error.args)) from None
    return choices


class Builds:
    """The builds with all points spent. Fixed lances are the first of the rack.

    Bodies that bring the same to every roll are kept once, with the most ducats left for lances.
    """

    def __init__(
        self,
        house: House,
        fixed: Mapping[str, Any] = {},
        ducats: int = 0,
        point: str = "",
        points: int = 1,
    ) -> None:
        """Each is given `ducats` more, and `points` more of the stat `point`, past any cap."""
        self.house, self.typed, self.fixed = house, fixed, read_fixed(house, fixed)
        for_sale, parts = market.prices(house, None), armoury(house)
        weights = blow_table(lists(house)).weights
        wares = sorted(
            (ware for ware in for_sale if ware.kind == "lance"), key=for_sale.__getitem__
        )
        self.lances = [ware.lance for ware in wares]
        self.lance_prices: Ints = np.array([for_sale[ware] for ware in wares], np.int64)
        self.lance_parts: Ints = np.array([summed(parts.lance(x)) for x in self.lances]) @ weights
        self.first = [self.lances.index(lance) for lance in self.fixed.get("Lances", ())]

        blank: Any = Knight(name="", house=house)
        self.stats: list[Knight] = [
            replace(
                blank,
                **{
                    x.lower(): n + points * (x == point) for x, n in zip(STATS, spread, strict=True)
                },
            )
            for spread in self._spreads()
        ]
        if not self.stats:
            raise Refused(f"with those stats fixed, no sheet spends {house.stat_points} points")
        self.kits = list(product(self._options("Armor"), self._options("Horse")))
        own = np.array([summed(parts.body(knight)) for knight in self.stats]) @ weights
        worn = np.array([summed([parts.armours[a], parts.steeds[s]]) for a, s in self.kits])
        purses = np.array([house.purse_of(knight.wealth) + ducats for knight in self.stats])
        costs = [for_sale[Ware("armour", a)] + for_sale[Ware("steed", s)] for a, s in self.kits]
        left = (purses[:, None] - costs).ravel()
        bodies = (own[:, None] + worn @ weights).reshape(len(left), -1)
        self._purses = Counter(left.tolist())

        # Among equals Renown comes first, since it costs nothing here and pays in a tournament.
        renown = np.repeat([knight.renown for knight in self.stats], len(self.kits))
        order = np.lexsort((-renown, -left))
        order = order[left[order] >= self.lance_prices[self.first or [0]].sum()]
        if not len(order):
            fix = "fix fewer choices" if self.fixed else "make the purse larger"
            raise Refused(f"no purse pays for an armour, a steed and a lance; {fix}")
        self.places: Ints = order[np.unique(bodies[order], axis=0, return_index=True)[1]]
        self.parts: Ints = bodies[self.places]
        self.purses: Ints = left[self.places]

    def _options(self, field: str) -> Sequence[Any]:
        wares = {"Armor": self.house.armours, "Horse": self.house.steeds}
        if field in self.fixed:
            return [self.fixed[field]]
        return list(wares.get(field, range(self.house.stat_cap + 1)))

    def _spreads(self) -> list[list[int]]:
        options = [self._options(stat) for stat in STATS]
        most = MAX_BODIES // (len(self._options("Armor")) * len(self._options("Horse")))

        # Grown a stat at a time, keeping only what the later stats can bring to the full sum.
        points = min(self.house.stat_points, len(STATS) * self.house.stat_cap)
        spreads = np.empty((1, 0), np.int64)
        for at, values in enumerate(options, 1):
            left = points - spreads.sum(axis=1)[:, None] - values
            least, greatest = (sum(map(end, options[at:])) for end in (min, max))
            rows, columns = np.nonzero((least <= left) & (left <= greatest))
            if len(rows) > most:
                raise Refused(
                    f"these rules allow over {MAX_BODIES:,} ways to choose stats, armour and "
                    "steed; fix some choices"
                )
            spreads = np.column_stack((spreads[rows], np.array(values)[columns]))
        return list(spreads.tolist())

    def count(self, most: int) -> int:
        """How many there are with 1 to `most` lances. Racks in another order are other builds."""
        prices = Counter(self.lance_prices.tolist())

        @cache
        def racks(purse: int, room: int) -> int:
            more = (n * racks(purse - price, room - 1) for price, n in prices.items() if room)
            return 0 if purse < 0 else 1 + sum(more)

        spent, room = int(self.lance_prices[self.first].sum()), most - len(self.first)
        return sum(
            bodies * (racks(purse - spent, room) - (not self.first))
            for purse, bodies in self._purses.items()
            if purse >= spent
        )

    def knight(self, body: int, rack: Sequence[int]) -> Knight:
        stats, kit = divmod(int(self.places[body]), len(self.kits))
        armour, steed = self.kits[kit]
        lances: tuple[Lance, ...] = tuple(self.lances[at] for at in rack)
        ducats = int(self.purses[body] - self.lance_prices[list(rack)].sum())
        return replace(self.stats[stats], lances=lances, armour=armour, steed=steed, ducats=ducats)
