"""The command for advice, under both of its names."""

import json
from typing import Any

import click

from tiltyard.cli.commands.record import MAX_RECORD_BYTES
from tiltyard.cli.group import main
from tiltyard.cli.hosting import tournament_option
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import complain, present, progress_bar
from tiltyard.errors import Refused
from tiltyard.text import decode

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
    Spearfall: approach, stance and the other standing orders.
    """
    from tiltyard.host import GM, is_save, open_save
    from tiltyard.host.views.public import public_of
    from tiltyard.record.public import is_record, read_public

    text = None if is_save(file) else _read(file)
    if text is not None and not is_record(text):
        present(_from_sheets(text, name, opponent, reading), format)
        return
    if opponent or reading != Reading(reading.rules, None, (), None, None, reading.lenient):
        raise click.UsageError("a tournament has its own draw and house rules; give NAME alone")
    if text is None:
        with open_save(file) as opened:
            public = public_of(opened.tournament(tournament).view(GM))
    else:
        public = read_public(text)
    present(public.counsel(name), format)


main.add_command(
    click.Command(
        "advise",
        callback=counsel.callback,
        params=counsel.params,
        help=counsel.help,
        short_help="The same as counsel.",
    )
)


def _read(file: str) -> str:
    """A record may be far larger than a file of sheets."""
    from tiltyard.record.public import is_record

    try:
        with click.open_file(file, "rb") as opened:
            data = opened.read(MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise Refused(f"can't read {file}: {error.strerror}") from None
    if len(data) > MAX_RECORD_BYTES:
        raise Refused(f"{file} is too large: the limit is {MAX_RECORD_BYTES:,} bytes")
    text = data.decode(json.detect_encoding(data), "replace")
    return text if is_record(text) else decode(data, file)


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
