"""Commands that mend mistakes. The public record shows each, with its reason."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import click

from tiltyard.cli.commands.saves import (
    gm_view,
    needed_reason_option,
    on_a_save,
    publish,
    reason_option,
    report,
)
from tiltyard.cli.group import main
from tiltyard.cli.options import format_option, no_dice_option
from tiltyard.cli.output import show, show_json

if TYPE_CHECKING:
    from tiltyard.host import Entry, Host

played_turn_option = click.option("--turn", type=int, help="[default: the last one played]")


@main.command()
@on_a_save
@click.argument("turns", type=int, required=False)
@click.option("--reopen", is_flag=True, help="Call for new orders, which get fresh dice.")
@click.option("--last", is_flag=True, help="Only the last thing done, such as a correction.")
@reason_option
@format_option()
def undo(
    host: "Host", turns: int | None, reopen: bool, last: bool, reason: str, format: str
) -> None:
    """Take back the last turn, or so many TURNS.

    Corrections and withdrawals made since go too. The orders stay, and give the same dice again.
    """
    if last and (turns is not None or reopen):
        raise click.UsageError("--last takes neither TURNS nor --reopen")
    turns = 1 if turns is None else turns
    report(host, host.undo_last(reason) if last else host.undo(turns, reopen, reason), format)


@main.command()
@on_a_save
@click.argument("name")
@click.argument("changes", nargs=-1, required=True)
@needed_reason_option
@format_option()
def correct(host: "Host", name: str, changes: tuple[str, ...], reason: str, format: str) -> None:
    """Correct a sheet or a purse, as it stands now.

    CHANGES are such as Eye=3, ducats+=50, "Lances=2x Teak" or Lances-=Spruce.
    """
    report(host, host.correct(name, changes, reason), format)


@main.command()
@on_a_save
@click.argument("name")
@click.argument("wounds", type=int, required=False)
@needed_reason_option
@format_option()
def heal(host: "Host", name: str, wounds: int | None, reason: str, format: str) -> None:
    """Heal so many WOUNDS, or all of them, or poison."""
    report(host, host.heal(name, reason, wounds), format)


@main.command(context_settings={"ignore_unknown_options": True})  # so that -2 is a number
@on_a_save
@click.argument("name")
@click.argument("roll")
@click.argument("amount", type=int)
@click.option("--whole-match", is_flag=True, help="On every such roll of their next match.")
@needed_reason_option
@format_option()
def modify(
    host: "Host", name: str, roll: str, amount: int, whole_match: bool, reason: str, format: str
) -> None:
    """Give a one-off modifier on an entrant's next ROLL.

    ROLL is named as in the posts, such as "to hit".
    """
    report(host, host.modify(name, roll, amount, reason, whole_match), format)


@main.command()
@on_a_save
@played_turn_option
@format_option()
def rolls(host: "Host", turn: int | None, format: str) -> None:
    """List a turn's rolls by number, for correct-roll."""
    table = host.view().rolls(turn)
    if format == "json":
        show_json({"rolls": [{"number": int(at), "roll": roll} for at, roll in table.rows]})
    else:
        show([table], format)


def _mend_a_turn(host: "Host", mend: Callable[[], "Entry"], format: str, no_dice: bool) -> None:
    before = host.version().number
    entry = mend()
    view = gm_view(host)
    publish(view, view.news_since(before, not no_dice), format, entry=entry.number)


@main.command("correct-order")
@on_a_save
@click.argument("name")
@click.argument("words", metavar="ORDER", nargs=-1, required=True)
@played_turn_option
@needed_reason_option
@format_option()
@no_dice_option
def correct_order(
    host: "Host",
    name: str,
    words: tuple[str, ...],
    turn: int | None,
    reason: str,
    format: str,
    no_dice: bool,
) -> None:
    """Play a turn again with a mistyped order mended.

    ORDER is the whole order as it should have been. The dice stay as they were, and later turns are
    played again while their matches are the same.
    """
    mend = partial(host.correct_order, name, " ".join(words), reason, turn)
    _mend_a_turn(host, mend, format, no_dice)


@main.command("correct-roll")
@on_a_save
@click.argument("number", type=int)
@click.argument("faces")
@played_turn_option
@needed_reason_option
@format_option()
@no_dice_option
def correct_roll(
    host: "Host", number: int, faces: str, turn: int | None, reason: str, format: str, no_dice: bool
) -> None:
    """Play a turn again with one roll entered by hand.

    The other dice stay as they were. Later turns are played again while their matches are the same.
    """
    _mend_a_turn(host, partial(host.correct_roll, number, faces, reason, turn), format, no_dice)


@main.command("correct-result")
@on_a_save
@click.argument("winner")
@click.argument("loser")
@needed_reason_option
@format_option()
@no_dice_option
def correct_result(
    host: "Host", winner: str, loser: str, reason: str, format: str, no_dice: bool
) -> None:
    """Give WINNER the match against LOSER.

    If it was played, its prizes move too. Later turns are played again while their matches are the
    same.
    """
    _mend_a_turn(host, partial(host.correct_result, winner, loser, reason), format, no_dice)
