"""The command for a free roll."""

from dataclasses import asdict

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import format_option, seed_option
from tiltyard.cli.output import show_json


@main.command()
@click.argument("notation", nargs=-1, required=True)
@seed_option
@format_option("text", "json")
def roll(notation: tuple[str, ...], seed: int | None, format: str) -> None:
    """Roll dice, such as 6d6 or 2d20kh1+5."""
    from tiltyard.dice.notation import roll

    rolled = roll(" ".join(notation), seed)
    if format == "json":
        show_json(asdict(rolled))
    else:
        click.echo(rolled)
