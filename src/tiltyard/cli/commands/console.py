"""Commands for an evening at the table: the MUSH's console, and a whole tournament."""

import re
from collections import deque
from contextlib import suppress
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
    from tiltyard.sheets import Sheet
    from tiltyard.table import LiveTournament
    from tiltyard.table.console import Console


@main.command()
@click.argument("file")
@reading_options
@seed_option
def console(file: str, reading: Reading, seed: int | None) -> None:
    """The MUSH's own commands: +check, droll, +sheet, and matches from pasted rolls.

    FILE holds sheets, or is a hosted tournament's save, into which its matches then go.
    """
    from tiltyard.host import is_save, open_save
    from tiltyard.table.console import Console
    from tiltyard.table.hosted_console import HostedConsole

    check_answers_can_be_read(file)
    if not is_save(file):
        return _listen(Console(reading.read(file).sheets(), seed), file)
    with open_save(file) as save:
        return _listen(HostedConsole(save.tournament(), seed))


def _listen(commands: "Console", sheets_file: str | None = None) -> None:
    """Wounds are kept beside the file of sheets, if there is one."""
    kept, path, refused = commands.entrants(), None, False
    with keyboard() as keys, suppress(EOFError):
        while True:
            prompt = Prompt([f"{commands.you or 'console'}>"], "? help, Ctrl-D leave", keys="?")
            try:
                lines = deque(keys.ask(prompt).splitlines())
                while lines:
                    if following := _obey(lines, commands, keys):
                        lines.appendleft(following)
                    if sheets_file and commands.entrants() != kept:
                        path = path or _unused(sheets_file, "wounds", ".txt")
                        _keep_wounds(kept := commands.entrants(), path)
            except Refused as refusal:
                complain("error", refusal.args)
                refused = True
    if path and path.exists():
        remark(f'To go on with these wounds: tiltyard console "{path}"')
    click.get_current_context().exit(int(refused and not keys.is_person))


def _obey(lines: deque[str], commands: "Console", keys: Keyboard) -> str:
    """Takes the first line. Returns the next command, if it was typed at the end of a match."""
    line = tidy(lines.popleft())
    if line.lower() in LEAVING:
        raise EOFError
    if not (live := commands.match_for(line)):
        if line:
            show(commands.hear(line))
        return ""
    log = []  # the rolls that were pasted together with the call
    while lines and not commands.moves_on(lines[0]):
        log.append(lines.popleft())
    pasted = "\n".join(log).strip()
    following = sit(live, commands, keys, is_next=commands.moves_on, pasted=pasted)
    if live.wanted:
        remark(commands.break_off(live))
        if keys.is_person:
            return ""
    result = [] if live.wanted else commands.take_result(live)
    finish(live, "text", dice=True)
    show(result)
    return following


def _keep_wounds(sheets: "list[Sheet]", path: Path) -> None:
    from tiltyard.api.sheets import write_sheets

    is_new, draft = not path.exists(), Path(f"{path}.part")
    try:
        draft.write_text(write_sheets(sheets), "utf-8")
        draft.replace(path)
    except OSError as error:  # play goes on, and the next save may succeed
        complain("warning", [f"can't save to {path}: {error.strerror}"])
        return
    if is_new:
        remark(f"The sheets are kept with their wounds in {path}")


@main.command()
@click.argument("file")
@click.argument("names", nargs=-1)
@table_options
@click.option("--as-listed", is_flag=True, help="No draw: neighbours in the list meet.")
@click.option("--save", metavar="SAVE", help="A new file to save in. By default it is beside FILE.")
@click.option("--resume", is_flag=True, help="FILE is a save, also a hosted one: go on from there.")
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
    If FILE is a save, play goes on from there.
    """
    from tiltyard.host import is_save
    from tiltyard.table import LiveTournament
    from tiltyard.table.console import Console
    from tiltyard.table.saves import is_hosted, load_table, save_table

    check_answers_can_be_read(file)
    if resume or is_save(file):
        set_up = any((names, bots, as_listed, save, seed is not None, *vars(reading).values()))
        if not set_up and is_hosted(file):
            _game_night(file, by_hand, format, not no_dice)
            return
        if set_up or by_hand:
            raise click.UsageError("a save holds its own setup; --resume takes only the formats")
        path = Path(file)
        if not path.exists() and path.with_suffix(".save").exists():  # the manual once said .json
            path = path.with_suffix(".save")
        live = load_table(path)
        commands = Console(live.sheets)
    else:
        checked, path = reading.read(file, names), _new_save(file, save)
        sheets = checked.sheets()
        sheets = list(checked.rules.field_of(sheets, checked.house))
        commands, field = Console(sheets, seed), [sheet.name for sheet in sheets]
        setup = setup_for(commands, field, bots, by_hand, seed)
        live = LiveTournament(sheets, setup, (), field if as_listed else None, checked.admitted)
        save_table(live, path)
    again = f'tiltyard table --resume "{path}"'
    remark(f"Every entry is saved. To go on later: {again}")
    with keyboard() as keys:
        sit(live, commands, keys, lambda: _save(live, path))
    if live.wanted and keys.is_person:
        remark(f"To go on: {again}")
    else:
        finish(live, format, not no_dice, f"to go on: {again}")


def _save(live: "LiveTournament", path: Path) -> bool:
    """False if another command has changed the save, so that play now stands elsewhere."""
    from tiltyard.host import Stale
    from tiltyard.table.saves import save_table

    try:
        save_table(live, path)
    except Refused as refusal:  # play goes on, and the next save may succeed
        complain("warning", refusal.args)
        return not isinstance(refusal, Stale)
    return True


def _game_night(file: str, by_hand: tuple[str, ...], format: str, dice: bool) -> None:
    from tiltyard.host import open_save
    from tiltyard.table.hosted import HostedLive
    from tiltyard.table.hosted_console import HostedConsole

    with open_save(file) as save, keyboard() as keys:
        commands = HostedConsole(host := save.tournament())
        setup = setup_for(commands, list(host.view().ids), (), by_hand, None)
        live = HostedLive(host, setup.by_hand)
        remark("Every entry goes into the record. When you leave, play goes on by post.")
        try:
            sit(live, commands, keys)
        finally:
            live.leave()
        if not (live.wanted and keys.is_person):
            finish(live, format, dice, "play goes on by post")


def _new_save(sheets: str, save: str | None) -> Path:
    """Never a file that is there already."""
    if save and Path(save).exists():
        raise Refused(f'{save} exists; go on with: tiltyard table --resume "{save}"')
    return Path(save) if save else _unused(sheets, "table", ".save")


def _unused(beside: str, kind: str, suffix: str) -> Path:
    stem = re.sub(rf"-{kind}-[0-9]+$", "", str(Path(beside).with_suffix("")))
    paths = (Path(f"{stem}-{kind}-{number}{suffix}") for number in count(1))
    return next(path for path in paths if not path.exists())
