"""A balance study as one HTML page, with its charts inside it."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from tiltyard.api.odds import percent
from tiltyard.engine import Table
from tiltyard.lab.findings import Findings, Measure
from tiltyard.render import charts

_MOST_IN_A_GRID = 24


def page(
    study: object,
    findings: Sequence[Findings],
    measures: Mapping[str, Measure],
    tables: Mapping[str, Table],
) -> str:
    template = files(__package__).joinpath("study.html").read_text("utf-8")
    figures = []
    for key, table in tables.items():
        labels, measure = [row[0] for row in table.rows], measures[key]
        series = {
            one.label: [one.measures[key].values.get(label, 0.0) for label in labels]
            for one in findings
            if key in one.measures
        }
        chart = charts.bars("", labels, series, unit=measure.unit)
        figures.append((measure, table, _inline(chart)))
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    grids = [_grid(one) for one in findings]
    return pages.from_string(template).render(
        study=study, figures=figures, grids=grids, percent=percent
    )


def _grid(findings: Findings) -> tuple[str, str] | None:
    """Its caption and its picture."""
    if findings.choices:
        wins = [list(row.values()) for row in findings.choices.values()]
        columns = list(next(iter(findings.choices.values())))
        reach = max(0.5 - min(map(min, wins)), 0.01)
        chart = charts.grid("", list(findings.choices), columns, wins, reach)
        return "Each choice's chance against the mix (%)", _inline(chart)
    places = [str(place) for place in range(1, min(len(findings.mix), _MOST_IN_A_GRID) + 1)]
    if len(places) == 1:
        return None
    wins = [row[: len(places)] for row in findings.wins[: len(places)]]
    chart = charts.grid("", places, places, wins, 0.25)
    return "Within the mix, the chance that the row beats the column (%)", _inline(chart)


def _inline(chart: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(charts.svg(chart)).decode()
