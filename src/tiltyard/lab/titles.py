"""A study's whole tournaments: what takes the title from a field that follows the mix."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from tiltyard.api.sheets import validate_text, write_sheets
from tiltyard.engine import HouseRules
from tiltyard.lab.best_build import best_build
from tiltyard.lab.findings import RIVALS, Findings, Pick, TitleChance
from tiltyard.lab.forecast import forecast
from tiltyard.lab.race import Race
from tiltyard.lab.sampling import TITLE
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet

LISTED = 3
MOST_FORECAST = 8
USUAL_SHARE = 0.08  # of the tournaments, for the most used choice


def in_proportion(mix: Sequence[Pick], count: int) -> list[Pick]:
    ends = list(accumulate(pick.share for pick in mix))
    return [mix[bisect(ends, (at + 0.5) / count)] for at in range(count)]


def best_for_the_title(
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


def forecast_titles(findings: Findings, times: int, workers: Workers) -> list[TitleChance]:
    """For a game with no search for the title: a forecast for each of the findings' entrants."""
    sheets, mixed = findings.entrants, [pick.name for pick in findings.mix]
    rivals = in_proportion(findings.mix, RIVALS)
    field = [sheets[x.name].changed(name=f"Rival {at}") for at, x in enumerate(rivals, 1)]
    names = [*mixed[:LISTED], *(name for name in sheets if name not in mixed)][:MOST_FORECAST]
    chances = []
    for name in names:
        sheet = sheets[name].changed(name="Contender")
        told = forecast([sheet, *field], max(times // len(names), 1), seed=0, workers=workers)
        role = "In the mix" if name in mixed else "Outside it"
        chances.append(TitleChance(role, name, write_sheets([sheet]), *told.estimates[TITLE][0]))
    return sorted(chances, key=lambda one: -round(one.title, 9))
