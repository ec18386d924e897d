"""What to build against a given Kingdom field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from tiltyard.api.odds import MAX_FIELD, percent
from tiltyard.api.sheets import write_sheets
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.lab.estimates import Estimate
from tiltyard.lab.race import Race
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom.builds.search import search
from tiltyard.rulesets.kingdom.builds.space import MAX_SEARCHED_LANCES, Builds
from tiltyard.rulesets.kingdom.builds.title import for_the_title
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import STATS, Knight
from tiltyard.solver import solve
from tiltyard.text import plural

MAX_TOP = 100


@dataclass(frozen=True)
class Build:
    knight: Knight
    win: float  # the mean chance in one joust against the field
    against: dict[str, float]
    estimate: Estimate | None = None  # of the title, if that was the goal

    @property
    def title(self) -> float | None:
        return self.estimate.chance if self.estimate else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The title's, at 95%."""
        return self.estimate[1:] if self.estimate else None

    @property
    def sheet(self) -> str:
        """Ready to post."""
        return write_sheets([self.knight]).rstrip()

    @property
    def summary(self) -> str:
        return described(self.knight)

    def heading(self) -> str:
        if not self.estimate:
            return f"{self.knight.name} wins {self.win:.2%} (exact)"
        title, low, high = self.estimate
        return f"{self.knight.name} takes {title:.1%} of titles (sampled: {low:.1%} to {high:.1%})"

    def to_json(self) -> dict[str, Any]:
        title = {"title": self.title, "interval": self.interval} if self.estimate else {}
        return {"sheet": self.sheet, "win": self.win, "against": self.against, **title}


@dataclass(frozen=True)
class BestBuilds:
    searched: int
    lances: int
    builds: list[Build]  # best first
    raced: int = 0  # builds that rode tournaments
    times: int | None = None  # those tournaments; None if it is exact
    seed: int | None = None

    def blocks(self) -> list[Block]:
        field = self.builds[0].against
        scope = f"{plural(self.searched, 'legal build')} with up to {plural(self.lances, 'lance')}"
        title = f"The best of {scope}"
        note = "Single jousts under best play. What Renown and ducats earn later is not counted."
        if self.times:
            title = f"The likeliest champions found among {scope}"
            note = (
                f"{plural(self.raced, 'build')} rode {plural(self.times, 'tournament')} in all, "
                "in which everyone trains and shops as the bots do. The intervals are at 95%."
            )
        blocks: list[Block] = [Line("title", f"{title}, against {plural(len(field), 'knight')}")]
        for build in self.builds:
            blocks.append(Line("heading", build.heading()))
            blocks.append(Line("verbatim", build.sheet))
        shown = self.builds[:5]
        head = ("Opponent", *(build.knight.name for build in shown))
        rows = tuple((name, *(percent(build.against[name]) for build in shown)) for name in field)
        table = Table("Chance against each in one joust (exact)", head, rows)
        return [*blocks, table, Line("note", note)]

    def to_json(self) -> dict[str, Any]:
        builds = [build.to_json() for build in self.builds]
        race = {"raced": self.raced, "times": self.times, "seed": self.seed} if self.times else {}
        return {"searched": self.searched, "exact": not self.times, "builds": builds, **race}


def described(knight: Knight) -> str:
    stats = ", ".join(f"{x} {n}" for x in STATS if (n := getattr(knight, x.lower())))
    lances = ", ".join(map(str, knight.lances)).replace(" Lance", "")
    return "; ".join(filter(None, (stats, lances, knight.armour, knight.steed)))


def check_lances(lances: int) -> None:
    if not 1 <= lances <= MAX_SEARCHED_LANCES:
        raise Refused(f"can't search {lances} lances; give 1 to {MAX_SEARCHED_LANCES}")


def best_builds(
    field: Sequence[Knight],
    house: House,
    lances: int,
    top: int,
    fixed: Mapping[str, Any],
    workers: Workers,
    race: Race | None = None,
) -> BestBuilds:
    """Each differs from the others in stats, armour or steed."""
    if len(field) > MAX_FIELD:
        raise Refused(f"a field has at most {MAX_FIELD} sheets, not {len(field)}")
    if not 1 <= top <= MAX_TOP:
        raise Refused(f"can't list {top} builds; give a number from 1 to {MAX_TOP}")
    check_lances(lances)
    builds = Builds(house, fixed)
    if len(builds.first) > lances:
        raise Refused(f"{len(builds.first)} lances are fixed, so search with at least as many")
    shares = np.full(len(field), 1 / len(field))
    found = search(builds, field, shares, lances, top, workers)
    knights = [knight for knight, _ in found]

    def build(place: int, knight: Knight, title: Estimate | None = None) -> Build:
        against = {foe.name: solve(Joust(knight, foe, house)).win for foe in field}
        named = replace(knight, name=f"Build {place}")
        return Build(named, fmean(against.values()), against, title)

    if not race:
        best = [build(place, knight) for place, knight in enumerate(knights, 1)]
        return BestBuilds(builds.count(lances), lances, best)
    titles = for_the_title(builds, knights, lances, top, race)
    best = [build(place, *one) for place, one in enumerate(titles, 1)]
    return BestBuilds(builds.count(lances), lances, best, len(race.results), race.played, race.seed)
