"""The search for the builds that are likeliest to take the title.

The exact search names candidates, against rivals as they will be later on. They race in whole
tournaments, and then the leaders race against builds that are a small change away.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, permutations, product, zip_longest

import numpy as np

from tiltyard.errors import Refused
from tiltyard.lab.estimates import Estimate
from tiltyard.lab.race import Race
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.builds.rounds import Round, by_promise, rounds_met, trained
from tiltyard.rulesets.kingdom.builds.search import search
from tiltyard.rulesets.kingdom.builds.space import Builds
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, STATS, Knight

# Shares of the tournaments: for the candidates, for each step of small changes, and for the final.
OPENING, STEPS, FINAL = 0.25, (0.16, 0.16, 0.16), 0.27
LEADERS = 4  # who go on from each race
SCOUTING = 16  # tournaments that show what the rivals become
RIVALS = 10  # that an exact search is made against
CANDIDATES = 4  # from each such search
CHANGES = 6  # of each kind, in a step


def for_the_title(
    builds: Builds, jousters: Sequence[Knight], lances: int, top: int, race: Race
) -> list[tuple[Knight, Estimate]]:
    """Best first. `jousters` are the best in single jousts."""
    rounds = rounds_met(race.trial, jousters, SCOUTING)
    aims = list(product(JOUSTING_STATS, _wealths(builds)))
    found = race.workers.map("Looking ahead", _Candidates(builds, rounds), aims) if rounds else []
    candidates = by_promise([*jousters, *chain(*found)], rounds)
    leaders = ever_led = race.leaders("Candidates", [jousters[0], *candidates], OPENING, LEADERS)
    for step, share in enumerate(STEPS, 1):
        rounds = rounds_met(race.trial, leaders, SCOUTING)
        near = zip(*(_changes(builds, one, lances) for one in leaders[:2]), strict=True)
        kinds = [[x for x in chain(*kind) if x not in race.results] for kind in near]
        best = (by_promise(kind, rounds)[:CHANGES] for kind in kinds)
        new = filter(None, chain(*zip_longest(*best)))
        leaders = race.leaders(f"Changes {step}", [*leaders, *new], share, LEADERS)
        ever_led = leaders + ever_led
    others = _one_of_each_body([*ever_led, *candidates])[:top]
    titles = dict(race.final(list(dict.fromkeys(leaders + others)), FINAL, len(others) + LEADERS))
    return [(knight, titles[knight]) for knight in _one_of_each_body(titles)[:top]]


def _one_of_each_body(knights: Iterable[Knight]) -> list[Knight]:
    first: dict[Knight, Knight] = {}
    for knight in knights:
        first.setdefault(knight.changed(lances=(), ducats=0), knight)
    return list(first.values())


def _wealths(builds: Builds) -> list[int]:
    """Each is searched apart, as one joust overrates gear, which winnings can buy later."""
    every = sorted({knight.wealth for knight in builds.stats})
    return every[:: (len(every) + 3) // 4]


@dataclass(frozen=True)
class _Candidates:
    builds: Builds
    rounds: Sequence[Round]

    def __call__(self, aim: tuple[str, int]) -> list[Knight]:
        """The best with this Wealth, once they have trained this stat until the middle round."""
        (stat, wealth), fixed = aim, self.builds.typed
        rivals, points = self.rounds[(len(self.rounds) - 1) // 2]
        rivals = rivals[:RIVALS]
        if "Wealth" not in self.builds.fixed:
            fixed = {**fixed, "Wealth": wealth}
        with suppress(Refused):  # this Wealth may not pay for what is fixed
            builds = Builds(self.builds.house, fixed, point=stat, points=points)
            shares, lances = np.full(len(rivals), 1 / len(rivals)), max(len(builds.first), 1)
            found = search(builds, rivals, shares, lances, CANDIDATES, Workers(1))
            return [trained(knight, stat, -points) for knight, _ in found]
        return []


def _changes(builds: Builds, knight: Knight, lances: int) -> Iterator[list[Knight]]:
    """The legal builds that are a small change away, kind by kind."""
    house, fixed, rack = builds.house, builds.fixed, knight.lances
    prices = market.prices(house, None)

    def legal(knights: Iterable[Knight]) -> list[Knight]:
        left = {
            one: house.purse_of(one.wealth) - sum(map(prices.__getitem__, market.belongings(one)))
            for one in knights
        }
        return [one.changed(ducats=ducats) for one, ducats in left.items() if ducats >= 0]

    def refitted(one: Knight) -> Iterator[Knight]:
        return (one.changed(armour=armour, steed=steed) for armour, steed in builds.kits)

    moved = [
        trained(trained(knight, less, -1), more, 1)
        for less, more in permutations([stat for stat in STATS if stat not in fixed], 2)
        if getattr(knight, less.lower()) and getattr(knight, more.lower()) < house.stat_cap
    ]
    free = range(len(builds.first), len(rack))
    swapped = [(*rack[:at], new, *rack[at + 1 :]) for at in free for new in builds.lances]
    resized = [(*rack, new) for new in builds.lances if len(rack) < lances]
    resized += [rack[:at] + rack[at + 1 :] for at in free if len(rack) > 1]
    yield legal(one for one in moved if one.wealth == knight.wealth)
    yield legal(chain(*(refitted(one) for one in moved if one.wealth != knight.wealth)))
    yield legal(refitted(knight))
    yield legal(knight.changed(lances=new) for new in swapped)
    yield legal(knight.changed(lances=new) for new in resized)
    # A cheaper first lance may pay for better armour, or the other way round.
    yield legal(chain(*(refitted(knight.changed(lances=x)) for x in swapped[: len(builds.lances)])))
