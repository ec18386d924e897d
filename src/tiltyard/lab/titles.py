"""A study's whole tournaments: what takes the title from a field that follows the mix."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from tiltyard.api.sheets import validate_text
from tiltyard.engine import HouseRules
from tiltyard.lab.best_build import best_build
from tiltyard.lab.findings import RIVALS, Pick, TitleChance
from tiltyard.lab.race import Race
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet

LISTED = 3
USUAL_SHARE = 0.08  # of the tournaments, for the most used choice


def in_proportion(mix: Sequence[Pick], count: int) -> list[Pick]:
    ends = list(accumulate(pick.share for pick in mix))
    return [mix[bisect(ends, (at + 0.5) / count)] for at in range(count)]


def title_chances(
    mix: Sequence[Pick], house: HouseRules, lances: int, times: int, workers: Workers
) -> list[TitleChance]:
    """The best builds found for the title, and last the mix's most used choice."""

    def read(pick: Pick, number: int) -> Sheet:
        sheet: Sheet = validate_text(pick.sheet, rules=house.rules, house_rules=house).sheets()[0]
        return sheet.changed(name=f"Rival {number}")

    field = [read(pick, at) for at, pick in enumerate(in_proportion(mix, RIVALS), 1)]
    builds = best_build(field, lances, top=LISTED, times=times, workers=workers).builds
    race = Race(field, house, times, 0, workers)
    ((_, usual),) = race.final([read(mix[0], 0)], USUAL_SHARE, 1)
    return [
        *(TitleChance("Best for the title", x.summary, x.sheet, *x.estimate) for x in builds),
        TitleChance("Most used in the mix", mix[0].name, mix[0].sheet, *usual),
    ]
