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
from tiltyard.cli.table_input import keyboard
from tiltyard.cli.table_loop import check_answers_can_be_read, finish, setup_for, sit, table_options


@main.command()
@click.argument("file")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option("--dice", metavar="ROLLS", help='Every roll in order, such as "7,3,tails,4".')
@click.option("--times", type=int, metavar="N", help="Play N contests and count the wins.")
@click.option("--interactive", "-i", is_flag=True, help="Play it at the table, step by step.")
@table_options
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
    interactive: bool,
    bots: tuple[str, ...],
    by_hand: tuple[str, ...],
    reading: Reading,
    seed: int | None,
    format: str,
    no_dice: bool,
) -> None:
    """Play one contest between A and B."""
    from tiltyard.api.play import match, series
    from tiltyard.engine import Table

    if (dice is not None) + (times is not None) + interactive > 1:
        raise click.UsageError("give only one of --dice, --times and --interactive")
    if interactive:
        check_answers_can_be_read(file)
    elif bots or by_hand:
        raise click.UsageError("--bot and --by-hand go with --interactive")
    a, b = reading.read(file, (first, second)).sheets()
    if interactive:
        from tiltyard.table import LiveMatch
        from tiltyard.table.console import Console

        console = Console((a, b), seed)
        with keyboard() as keys:
            live = LiveMatch(a, b, setup_for(console, (a.name, b.name), bots, by_hand, seed))
            sit(live, console, keys)
        finish(live, format, dice=not no_dice)
        return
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
