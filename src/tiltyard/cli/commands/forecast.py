"""The command that looks ahead to the title."""

from pathlib import Path

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import tournament_option
from tiltyard.cli.inputs import sheets_or_tournament
from tiltyard.cli.options import Reading, format_option, reading_options, seed_option
from tiltyard.cli.output import present, remark
from tiltyard.cli.work import png_option, save, started, work_options


def _margin(typed: str) -> float:
    """A chance, or points. A bare number that could be meant as either is refused."""
    try:
        number = float(typed.strip().removeprefix("±").removesuffix("%"))
    except ValueError:
        raise click.BadParameter("write one point as 0.01 or 1%") from None
    if "%" in typed or number >= 1:
        return number / 100
    if number >= 0.1:  # anything less would be too narrow as points
        raise click.BadParameter(
            f"write {number:g}% for {number:g} of a point, "
            f"or {100 * number:g}% for {100 * number:g} points"
        )
    return number


@main.command()
@click.argument("file", metavar="FILE|RECORD|SAVE")
@click.argument("names", nargs=-1)
@click.option("--times", type=int, help="Tournaments to sample. [default: by the field's size]")
@click.option(
    "--within",
    type=_margin,
    metavar="MARGIN",
    help="Sample until every title is known this closely: 0.01 or 1% is one point.",
)
@click.option("--as-listed", is_flag=True, help="No draw: neighbours in the list meet.")
@seed_option
@reading_options
@tournament_option
@png_option
@work_options
@format_option()
def forecast(
    file: str,
    names: tuple[str, ...],
    times: int | None,
    within: float | None,
    as_listed: bool,
    seed: int | None,
    reading: Reading,
    tournament: str | None,
    png: Path | None,
    workers: int | None,
    scheduler: str | None,
    format: str,
) -> None:
    """Each entrant's chance of the title, and of reaching each round.

    From a file of sheets (all, or only NAMES), or from an exported record or a save as it stands,
    whose orders and seed are never read. Exact where nothing carries over between matches, and
    otherwise sampled.
    """
    if times is not None and within is not None:
        raise click.UsageError("give --times or --within, not both")
    from tiltyard.lab.forecast import forecast, forecast_from

    now = sheets_or_tournament(file, tournament)
    if not isinstance(now, str):
        if names or as_listed or reading.changes_rules:
            raise click.UsageError(
                "a tournament has its own field, draw and house rules; leave those out"
            )
        now.check_whole()
        with started(workers, scheduler) as pool:
            result = forecast_from(
                now.tournament,
                times,
                within=within,
                under_way=now.under_way,
                seed=seed,
                workers=pool,
            )
    else:
        sheets = reading.read_text(now, names).sheets()
        pairings = [sheet.name for sheet in sheets] if as_listed else None
        with started(workers, scheduler) as pool:
            result = forecast(
                sheets, times, within=within, seed=seed, pairings=pairings, workers=pool
            )
    present(result, format)
    if format != "json" and seed is None and not result.exact:
        remark(f"To see this again, add --seed {result.seed}")
    if png:
        from tiltyard.lab.pictures import picture

        save(png, picture(result))
