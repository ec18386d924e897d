"""The command for Spearfall's advice."""

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import progress_bar, show, show_json

_USUAL_TRIES = 100  # the search goes on while it gains, so the bar can only estimate


@main.command()
@click.argument("file")
@click.argument("fighter", metavar="A")
@click.argument("opponent", metavar="B")
@reading_options
@format_option()
def advise(file: str, fighter: str, opponent: str, reading: Reading, format: str) -> None:
    """Spearfall: the orders that serve A best against B.

    Gives A's exact chance with each approach and stance, and says whether to rally, coach, dodge
    or parry, and counterattack. B follows their own standing orders.
    """
    sheets = reading.read(file, (fighter, opponent)).sheets()
    from tiltyard.api.advice import advise

    with progress_bar("Trying orders", _USUAL_TRIES) as step:
        advice = advise(*sheets, progress=step)
    if format == "json":
        show_json(advice.to_json())
    else:
        show(advice.blocks(), format)
