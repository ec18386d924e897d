"""Commands for an evening at the table: the MUSH's console, and a whole tournament."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import (
    Reading,
    format_option,
    no_dice_option,
    reading_options,
    seed_option,
)
from tiltyard.cli.output import complain, remark, show
from tiltyard.cli.table_input import Keyboard, Prompt, keyboard
from tiltyard.cli.table_loop import (
    LEAVING,
    check_answers_can_be_read,
    finish,
    setup_for,
    sit,
    table_options,
)
from tiltyard.errors import Refused
from tiltyard.text import tidy

if TYPE_CHECKING:
    from tiltyard.table import LiveMatch
    from tiltyard.table.console import Console


@main.command()
@click.argument("file")
@reading_options
@seed_option
def console(file: str, reading: Reading, seed: int | None) -> None:
    """The MUSH's own commands: +check, droll, +sheet, and matches from pasted rolls."""
    from tiltyard.table.console import Console

    check_answers_can_be_read(file)
    commands, keys, refused = Console(reading.read(file).sheets(), seed), keyboard(), False
    while True:
        try:
            prompt = Prompt([f"{commands.you or 'console'}>"], "? help, Ctrl-D leave", keys="?")
            for line in map(tidy, keys.ask(prompt).splitlines()):
                if line.lower() in LEAVING:
                    raise EOFError
                if live := commands.match_for(line):
                    _play(live, commands, keys)
                elif line:
                    show(commands.hear(line))
        except Refused as refusal:
            complain("error", refusal.args)
            refused = True
        except EOFError:
            click.get_current_context().exit(int(refused and not keys.is_person))


def _play(live: "LiveMatch", commands: "Console", keys: Keyboard) -> None:
    sit(live, commands, keys)
    finish(live, "text", dice=True)
    commands.take_wounds(live)


@main.command()
@click.argument("file")
@click.argument("names", nargs=-1)
@table_options
@click.option("--as-listed", is_flag=True, help="No draw: neighbours in the list meet.")
@click.option("--save", metavar="SAVE", help="A new file to save in. By default it is beside FILE.")
@click.option("--resume", is_flag=True, help="FILE is a save: go on from where it stands.")
@reading_options
@seed_option
@format_option()
@no_dice_option
def table(
    file: str,
    names: tuple[str, ...],
    bots: tuple[str, ...],
    by_hand: tuple[str, ...],
    as_listed: bool,
    save: str | None,
    resume: bool,
    reading: Reading,
    seed: int | None,
    format: str,
    no_dice: bool,
) -> None:
    """Run a whole tournament at the table, saved after every entry.

    The field is every sheet in FILE, or only NAMES, which may include stock opponents.
    """
    from tiltyard.table import LiveTournament
    from tiltyard.table.console import Console
    from tiltyard.table.saves import load_table, save_table

    check_answers_can_be_read(file)
    if resume:
        if any((names, bots, by_hand, as_listed, save, seed is not None, *vars(reading).values())):
            raise click.UsageError("a save holds its own setup; --resume takes only the formats")
        live, path = load_table(file), Path(file)
        commands = Console(live.sheets)
    else:
        checked, path = reading.read(file, names), _new_save(file, save)
        sheets = checked.sheets()
        if checked.house.field == "gauntlet" and len(sheets) == 1:
            sheets += checked.rules.stock_sheets(checked.house)
        commands, field = Console(sheets, seed), [sheet.name for sheet in sheets]
        setup = setup_for(commands, field, bots, by_hand, seed)
        live = LiveTournament(sheets, setup, (), field if as_listed else None, checked.admitted)
        save_table(live, path)
    again = f'tiltyard table --resume "{path}"'
    remark(f"Every entry is saved. To go on later: {again}")
    keys = keyboard()
    sit(live, commands, keys, lambda: save_table(live, path))
    if live.wanted and keys.is_person:
        remark(f"To go on: {again}")
    else:
        finish(live, format, not no_dice, f"to go on: {again}")


def _new_save(sheets: str, save: str | None) -> Path:
    """Never a file that is there already."""
    if save and Path(save).exists():
        raise Refused(f'{save} exists; go on with: tiltyard table --resume "{save}"')
    if save:
        return Path(save)
    stem = Path(sheets).with_suffix("")
    paths = (Path(f"{stem}-table-{number}.json") for number in count(1))
    return next(path for path in paths if not path.exists())
