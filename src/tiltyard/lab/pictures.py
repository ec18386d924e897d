"""Odds and forecasts as PNG pictures, for posting."""

from typing import TYPE_CHECKING

from tiltyard.api.odds import FieldOdds, Odds
from tiltyard.render import charts

if TYPE_CHECKING:
    from tiltyard.lab.forecast import Forecast


def picture(result: "Odds | FieldOdds | Forecast") -> bytes:
    if isinstance(result, Odds):
        ways = {"in all": (result.win, 1 - result.win)} | result.endings
        sides = {name: [both[at] for both in ways.values()] for at, name in enumerate(result.names)}
        return charts.png(charts.bars("Chance of winning, and by what (exact)", list(ways), sides))
    ranked = result.ranking()
    names = [result.names[at] for at in ranked]
    if isinstance(result, FieldOdds):
        figure = charts.grid(
            "Chance that the row beats the column (%, exact)",
            [f"{name} [{place}]" for place, name in enumerate(names, 1)],
            [f"[{place}]" for place in range(1, len(names) + 1)],
            [[result.win[row][column] for column in ranked] for row in ranked],
        )
    else:
        intervals = result.intervals
        figure = charts.bars(
            f"Title chances ({result.method}{'' if result.exact else '; 95% intervals'})",
            names,
            {"Title": [result.title[at] for at in ranked]},
            [] if result.exact else [intervals[at] for at in ranked],
        )
    return charts.png(figure)
