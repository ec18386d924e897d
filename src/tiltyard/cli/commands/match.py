"""The command for one contest."""

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import (
    Reading,
    format_option,
    no_dice_option,
    reading_options,
    seed_option,
)
from tiltyard.cli.output import show, show_json, tell


@main.command()
@click.argument("file")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option("--dice", metavar="ROLLS", help='Every roll in order, such as "7,3,tails,4".')
@click.option("--times", type=int, metavar="N", help="Play N contests and count the wins.")
@reading_options
@seed_option
@format_option()
@no_dice_option
def match(
    file: str,
    first: str,
    second: str,
    dice: str | None,
    times: int | None,
    reading: Reading,
    seed: int | None,
    format: str,
    no_dice: bool,
) -> None:
    """Play one contest between A and B."""
    from tiltyard.api.play import match, series
    from tiltyard.engine import Table

    if dice is not None and times is not None:
        raise click.UsageError("give --dice or --times, not both")
    a, b = reading.read(file, (first, second)).sheets()
    if times is None:
        result = match(a, b, seed=seed, dice=dice)
        tell(result, format, dice=not no_dice, say_seed=seed is None and dice is None)
        return
    played = series(a, b, times, seed=seed)
    if format == "json":
        show_json(vars(played))
        return
    wins = zip(played.sides, played.wins, strict=True)
    rows = tuple((name, f"{won:,}", f"{won / times:.1%}") for name, won in wins)
    show([Table(f"{times:,} played (sampled)", ("Name", "Wins", "Share"), rows)], format)
