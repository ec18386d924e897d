"""The command for advice, under both of its names."""

from typing import Any

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import tournament_option
from tiltyard.cli.inputs import sheets_or_tournament
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import complain, present, progress_bar

_USUAL_TRIES = 100  # the search goes on while it gains, so the bar can only estimate


@main.command()
@click.argument("file", metavar="FILE|RECORD|SAVE")
@click.argument("name")
@click.argument("opponent", required=False)
@reading_options
@tournament_option
@format_option()
def counsel(
    file: str,
    name: str,
    opponent: str | None,
    reading: Reading,
    tournament: str | None,
    format: str,
) -> None:
    """What NAME should order, with its exact chance.

    From a file of sheets, against OPPONENT. From an exported record or a save, against whoever is
    next, and using only what everyone can see. Kingdom: stances, training and purchases.
    Other games: the best standing orders.
    """
    given = sheets_or_tournament(file, tournament)
    if isinstance(given, str):
        present(_from_sheets(given, name, opponent, reading), format)
    elif opponent or reading.changes_rules:
        raise click.UsageError("a tournament has its own draw and house rules; give NAME alone")
    else:
        present(given.counsel(name), format)


main.add_command(
    click.Command(
        "advise",
        callback=counsel.callback,
        params=counsel.params,
        help=counsel.help,
        short_help="The same as counsel.",
    )
)


def _from_sheets(text: str, name: str, opponent: str | None, reading: Reading) -> Any:
    from tiltyard.api.advice import advise

    checked = reading.check_text(text)
    if not opponent:
        own = checked.only([name]).reports[0].name
        rivals = [report.name for report in checked.reports if report.name != own]
        if len(rivals) != 1:
            raise click.UsageError(f"name {own}'s opponent as well")
        opponent = rivals[0]
    checked = checked.only((name, opponent))
    complain("warning", checked.warnings)
    sheets = checked.sheets()
    with progress_bar("Trying orders", _USUAL_TRIES) as step:
        return advise(*sheets, progress=step)
