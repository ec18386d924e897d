"""Kingdom's balance: the equilibrium over all builds, and what each choice is worth against it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from tiltyard.api.sheets import write_sheets
from tiltyard.errors import Refused
from tiltyard.lab.findings import GAIN, Findings, Measure, Pick, endings, equilibrium, largest_first
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom.builds.best import check_lances, described
from tiltyard.rulesets.kingdom.builds.search import Found, search
from tiltyard.rulesets.kingdom.builds.space import Builds
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, STATS, Knight
from tiltyard.solver.clash import ClashSolution
from tiltyard.text import plural

REPLIES = 12  # added in each round
GIFTS = range(0, 2001, 50)  # the sums that a stat point is measured against


@dataclass(frozen=True)
class Mix:
    house: House
    lances: int
    knights: list[Knight]
    shares: list[float]

    def replies(
        self, builds: Builds, top: int, workers: Workers, over: float, stage: str = ""
    ) -> list[Found]:
        shares = np.array(self.shares)
        return search(builds, self.knights, shares, self.lances, top, workers, over, stage)

    def best(self, builds: Builds, over: float = -1.0) -> float | None:
        found = self.replies(builds, 1, Workers(1), over)
        return found[0].win if found else None

    def ceiling(self, fixed: Mapping[str, Any]) -> float | None:
        """The most that a build with this choice wins; None if no build can have it."""
        try:
            builds = Builds(self.house, fixed)
        except Refused:
            return None
        return self.best(builds)

    def with_point(self, stat: str) -> float:
        return self.best(Builds(self.house, point=stat)) or 0.0

    def with_ducats(self, over: float, gift: int) -> float:
        return self.best(Builds(self.house, ducats=gift), over) or 0.0


def _solved(house: House, first: Knight, second: Knight) -> ClashSolution:
    joust = Joust(first, second, house)
    return ClashSolution(joust, joust.start())


def find_mix(builds: Builds, lances: int, workers: Workers) -> Mix:
    """Adds the best replies to the mix so far, until none gains. Short racks first, as cheaper."""
    house, known, wins = builds.house, [builds.knight(0, [0])], np.full((1, 1), 0.5)
    length = rounds = 1
    while True:
        used = equilibrium(wins)
        mix = Mix(house, length, [known[at] for at in used], list(used.values()))
        found = mix.replies(builds, REPLIES, workers, 0.5 + GAIN, f"Best replies {rounds}: ")
        if not found and length == lances:
            return mix
        length, rounds = length + (not found), rounds + 1
        for knight, _ in found:
            if knight in known:
                raise ArithmeticError("a build gains against an equilibrium that it was part of")
            known.append(knight)
            wins = np.pad(wins, (0, 1), constant_values=0.5)
            wins[-1, :-1] = [_solved(house, knight, other).win for other in known[:-1]]
            wins[:-1, -1] = 1 - wins[-1, :-1]


def findings(label: str, house: House, workers: Workers, lances: int, fighter: object) -> Findings:
    if fighter:
        raise Refused("Kingdom's study is of all builds, and takes no fighter's sheet")
    check_lances(lances)
    builds = Builds(house)
    mix = find_mix(builds, lances, workers)
    pairs = [[_solved(house, row, column) for column in mix.knights] for row in mix.knights]
    meetings = [
        (mix.shares[row] * mix.shares[column], pairs[row][column])
        for row, column in product(range(len(pairs)), repeat=2)
    ]
    bouts = {name: sum(share * x.uses(0)[name] for share, x in meetings) for name in house.stances}
    stances = {name: count / sum(bouts.values()) for name, count in bouts.items()}
    ceilings = _ceilings(mix, builds, workers)
    held = [lance for knight in mix.knights for lance in knight.lances]
    unused = {
        "Stats": [x for x in STATS if not any(getattr(one, x.lower()) for one in mix.knights)],
        "Woods": [x for x in house.woods if x not in {lance.wood for lance in held}],
        "Tips": [x for x in house.tips if x not in {lance.tip for lance in held}],
        "Armours": [x for x in house.armours if x not in {one.armour for one in mix.knights}],
        "Steeds": [x for x in house.steeds if x not in {one.steed for one in mix.knights}],
        "Stances": [name for name, share in stances.items() if share < GAIN],
    }
    measures = {
        "points": Measure(
            "A stat point in ducats",
            f"The least gift of ducats, in steps of {GIFTS.step}, that helps the best build "
            f"against the mix as much as one free point does. {GIFTS[-1]:,} means that or more.",
            largest_first(_points_in_ducats(mix, workers)),
            "ducats",
        ),
        "stances": Measure(
            "Bouts ridden in each stance",
            "When the mix meets itself. Of stances that do equally well, the first listed counts.",
            largest_first(stances),
        ),
        "endings": endings(meetings),
        **ceilings,
    }
    scope = (
        f"All {builds.count(lances):,} builds with up to {plural(lances, 'lance')}, in single "
        "jousts under best play, which leave out what Renown and ducats earn in a tournament."
    )
    picks = [
        Pick(described(knight), share, write_sheets([replace(knight, name=f"Build {place}")]))
        for place, (knight, share) in enumerate(zip(mix.knights, mix.shares, strict=True), 1)
    ]
    wins = [[solution.win for solution in row] for row in pairs]
    best_reply = max(ceilings["armours"].values.values())
    return Findings(label, scope, picks, wins, best_reply, unused, measures)


def _points_in_ducats(mix: Mix, workers: Workers) -> dict[str, int]:
    marks = [win - GAIN for win in workers.map("Giving a point", mix.with_point, JOUSTING_STATS)]
    wins: list[float] = []
    while len(wins) < len(GIFTS) and max(wins, default=-1.0) < max(marks):
        gifts = GIFTS[len(wins) : len(wins) + 4]
        wins += workers.map("Giving ducats", partial(mix.with_ducats, max(min(marks), 0.0)), gifts)
    return {
        stat: next((gift for gift, win in zip(GIFTS, wins, strict=False) if win >= mark), GIFTS[-1])
        for stat, mark in zip(JOUSTING_STATS, marks, strict=True)
    }


def _ceilings(mix: Mix, builds: Builds, workers: Workers) -> dict[str, Measure]:
    """How near to even each choice can come, when all else is chosen to suit it."""
    house = mix.house
    trials: list[tuple[str, str, dict[str, Any]]] = [
        *(("stats", f"{x} {n}", {x: n}) for x in STATS for n in sorted({0, house.stat_cap})),
        *(("woods", lance.wood, {"Lances": lance}) for lance in builds.lances),
        *(("armours", name, {"Armor": name}) for name in house.armours),
        *(("steeds", name, {"Horse": name}) for name in house.steeds),
    ]
    wins = workers.map("Trying each choice", mix.ceiling, [fixed for _, _, fixed in trials])
    titles = {
        "stats": "a stat at its least or most",
        "woods": "each wood in the first lance",
        "armours": "each armour",
        "steeds": "each steed",
    }
    best: dict[str, dict[str, float]] = {key: {} for key in titles}
    for (key, name, _), win in zip(trials, wins, strict=True):
        if win is not None:
            best[key][name] = max(win, best[key].get(name, 0.0))
    meaning = "Its chance against the mix. At 50% the choice is as good as any."
    return {
        key: Measure(f"The best build with {title}", meaning, largest_first(best[key]))
        for key, title in titles.items()
    }
