"""What to build against a given Kingdom field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tiltyard.api.odds import MAX_FIELD, percent
from tiltyard.api.sheets import write_sheets
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom.builds.search import search
from tiltyard.rulesets.kingdom.builds.space import MAX_SEARCHED_LANCES, Builds
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.solver import solve
from tiltyard.text import plural

MAX_TOP = 100


@dataclass(frozen=True)
class Build:
    knight: Knight
    win: float  # the mean chance against the field
    against: dict[str, float]

    @property
    def sheet(self) -> str:
        """Ready to post."""
        return write_sheets([self.knight]).rstrip()


@dataclass(frozen=True)
class BestBuilds:
    searched: int
    lances: int
    builds: list[Build]  # best first

    def blocks(self) -> list[Block]:
        field = self.builds[0].against
        scope = f"{plural(self.searched, 'legal build')} with up to {plural(self.lances, 'lance')}"
        blocks: list[Block] = [
            Line("title", f"The best of {scope}, against {plural(len(field), 'knight')}")
        ]
        for build in self.builds:
            blocks.append(Line("heading", f"{build.knight.name} wins {build.win:.2%} (exact)"))
            blocks.append(Line("verbatim", build.sheet))
        shown = self.builds[:5]
        head = ("Opponent", *(build.knight.name for build in shown))
        rows = tuple((name, *(percent(build.against[name]) for build in shown)) for name in field)
        note = "Single jousts under best play. What Renown and ducats earn later is not counted."
        return [*blocks, Table("Chance against each (exact)", head, rows), Line("note", note)]

    def to_json(self) -> dict[str, Any]:
        builds = [{"sheet": x.sheet, "win": x.win, "against": x.against} for x in self.builds]
        return {"searched": self.searched, "exact": True, "builds": builds}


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
) -> BestBuilds:
    """Each differs from the others in stats, armour or steed and in its chance."""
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
    best = [
        Build(
            replace(knight, name=f"Build {place}"),
            win,
            {foe.name: solve(Joust(knight, foe, house)).win for foe in field},
        )
        for place, (knight, win) in enumerate(found, 1)
    ]
    return BestBuilds(builds.count(lances), lances, best)
