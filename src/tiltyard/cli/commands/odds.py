"""The command for exact chances."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import show, show_json
from tiltyard.cli.work import png_option, save, started, work_options
from tiltyard.text import printable

if TYPE_CHECKING:
    from tiltyard.api.odds import FieldOdds

_SHADES = ("bold red", "red", "default", "green", "bold green")
_LARGE_FIELD = 40  # worth starting other processes for at once


@main.command()
@click.argument("file")
@click.argument("names", nargs=-1, metavar="[A B]")
@click.option(
    "--at",
    "facts",
    metavar="NAME=VALUE",
    multiple=True,
    help="A position for a pair. Kingdom: --at bout=3 --at points=2-4 --at broken=0-1.",
)
@click.option("--show-orders", is_flag=True, help="Also show each side's standing orders at work.")
@reading_options
@png_option
@work_options
@format_option()
def odds(
    file: str,
    names: tuple[str, ...],
    facts: tuple[str, ...],
    show_orders: bool,
    reading: Reading,
    png: Path | None,
    workers: int | None,
    scheduler: str | None,
    format: str,
) -> None:
    """Exact chances, for A against B or for every pair."""
    if len(names) == 1 or (facts and len(names) != 2):
        raise click.UsageError("name two entrants" + ("" if facts else ", or none for the field"))
    sheets = reading.read(file, names).sheets()
    from tiltyard.api.odds import FieldOdds, Odds, field_odds, odds

    result: Odds | FieldOdds
    if len(names) == 2:
        result = odds(*sheets, at=dict(fact.partition("=")[::2] for fact in facts))
        result.shows_orders = show_orders
    else:
        with started(workers, scheduler) as pool:
            if len(sheets) >= _LARGE_FIELD:
                pool.enlist()
            result = field_odds(sheets, spread=partial(pool.map, "Solving pairs"))
    if format == "json":
        show_json(result.to_json())
    elif not (format == "text" and isinstance(result, FieldOdds) and _show_grid(result)):
        show(result.blocks(), format)
    if png:
        from tiltyard.lab.pictures import picture

        save(png, picture(result))


def _show_grid(field: "FieldOdds") -> bool:
    """Every pair in a coloured table; false if the terminal is too narrow for it."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from tiltyard.api.odds import percent

    console, means = Console(), field.means
    needed = 4 * len(field.names) + max(map(len, field.names)) + 14
    if needed > (console.width if console.is_terminal else 200):
        return False
    ranked = field.ranking()
    columns = (Column(str(place), justify="right") for place in range(1, len(ranked) + 1))
    title = "Chance that the row beats the column (%, exact)"
    grid = Table("", "", *columns, Column("Mean", justify="right"), box=None, padding=(0, 0, 0, 1))
    for place, row in enumerate(ranked, 1):
        cells = (
            Text(f"{100 * chance:3.0f}", _SHADES[min(int(chance * 5), 4)]) if row != column else "-"
            for column in ranked
            for chance in [field.win[row][column]]
        )
        grid.add_row(str(place), Text(printable(field.names[row])), *cells, percent(means[row]))
    console.width = needed
    console.print(Text(title, "bold"), soft_wrap=True)
    console.print(grid, "")
    show(field.blocks()[1:])
    return True
