"""Commands that play a whole tournament, unattended."""

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import (
    Reading,
    format_option,
    no_dice_option,
    reading_options,
    seed_option,
)
from tiltyard.cli.output import tell


@main.command()
@click.argument("file")
@click.argument("names", nargs=-1)
@click.option("--as-listed", is_flag=True, help="No draw: neighbours in the list meet.")
@reading_options
@seed_option
@format_option()
@no_dice_option
def play(
    file: str,
    names: tuple[str, ...],
    as_listed: bool,
    reading: Reading,
    seed: int | None,
    format: str,
    no_dice: bool,
) -> None:
    """Play a whole tournament and tell its story.

    The field is every sheet in FILE, or only NAMES, which may include stock opponents.
    """
    from tiltyard.api.play import play

    checked = reading.read(file, names)
    pairings = [report.name for report in checked.reports] if as_listed else None
    result = play(checked.sheets(), seed=seed, pairings=pairings, admitted=checked.admitted)
    tell(result, format, dice=not no_dice, say_seed=seed is None)


@main.command()
@reading_options
@seed_option
@format_option()
@no_dice_option
def demo(reading: Reading, seed: int | None, format: str, no_dice: bool) -> None:
    """Play a tournament of the example sheets."""
    from tiltyard.api.play import demo

    house = reading.house(reading.rules or "kingdom")
    result = demo(
        house.rules, seed=seed, **({"house_rules": house} if reading.changes_rules else {})
    )
    tell(result, format, dice=not no_dice, say_seed=seed is None)
