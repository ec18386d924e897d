"""Commands that mend mistakes. The public record shows each, with its reason."""

from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import Act, needed_reason_option, on_a_save, previewed, reason_option
from tiltyard.cli.options import format_option
from tiltyard.cli.output import show, show_json

if TYPE_CHECKING:
    from tiltyard.host import Host

played_turn_option = click.option(
    "--turn", type=int, help="0 is the draw. [default: the last one played]"
)


@main.command()
@on_a_save
@click.argument("turns", type=int, required=False)
@click.option("--reopen", is_flag=True, help="Call for new orders, which get fresh dice.")
@click.option("--last", is_flag=True, help="Only the last thing done, such as a whole mend.")
@reason_option
@previewed
def undo(turns: int | None, reopen: bool, last: bool, reason: str) -> Act:
    """Take back the last turn, or so many TURNS.

    Corrections and withdrawals made since go too. The orders stay, and give the same dice again.
    """
    if last and (turns is not None or reopen):
        raise click.UsageError("--last takes neither TURNS nor --reopen")
    if last:
        return lambda host: host.undo_last(reason)
    return lambda host: host.undo(1 if turns is None else turns, reopen, reason)


@main.command()
@on_a_save
@click.argument("name")
@click.argument("changes", nargs=-1, required=True)
@needed_reason_option
@previewed
def correct(name: str, changes: tuple[str, ...], reason: str) -> Act:
    """Correct a sheet or a purse, as it stands now.

    CHANGES are such as Eye=3, ducats+=50, "Lances=2x Teak" or Lances-=Spruce.
    """
    return lambda host: host.correct(name, changes, reason)


@main.command()
@on_a_save
@click.argument("name")
@click.argument("wounds", type=int, required=False)
@needed_reason_option
@previewed
def heal(name: str, wounds: int | None, reason: str) -> Act:
    """Heal so many WOUNDS, or all of them, or poison."""
    return lambda host: host.heal(name, reason, wounds)


@main.command(context_settings={"ignore_unknown_options": True})  # so that -2 is a number
@on_a_save
@click.argument("name")
@click.argument("roll")
@click.argument("amount", type=int)
@click.option("--whole-match", is_flag=True, help="On every such roll of their next match.")
@click.option("--days", "--rounds", "rounds", type=int, help="On every such roll for so long.")
@needed_reason_option
@previewed
def modify(
    name: str, roll: str, amount: int, whole_match: bool, rounds: int | None, reason: str
) -> Act:
    """Give a modifier on the next ROLL of an entrant, a team or everyone.

    NAME may be a team's, or "everyone". ROLL is named as in the posts, such as "to hit".
    """
    return lambda host: host.modify(name, roll, amount, reason, whole_match, rounds)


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


@main.command("correct-order")
@on_a_save
@click.argument("name")
@click.argument("words", metavar="ORDER", nargs=-1, required=True)
@played_turn_option
@needed_reason_option
@previewed
def correct_order(name: str, words: tuple[str, ...], turn: int | None, reason: str) -> Act:
    """Play a turn again with a mistyped order mended.

    ORDER is the whole order as it should have been. The dice stay as they were, and later turns are
    played again while their matches are the same.
    """
    return lambda host: host.correct_order(name, " ".join(words), reason, turn)


@main.command("correct-roll")
@on_a_save
@click.argument("number", type=int)
@click.argument("faces")
@played_turn_option
@needed_reason_option
@previewed
def correct_roll(number: int, faces: str, turn: int | None, reason: str) -> Act:
    """Play a turn again with one roll entered by hand.

    The other dice stay as they were. Later turns are played again while their matches are the same.
    """
    return lambda host: host.correct_roll(number, faces, reason, turn)


@main.command("correct-result")
@on_a_save
@click.argument("winner")
@click.argument("loser")
@needed_reason_option
@previewed
def correct_result(winner: str, loser: str, reason: str) -> Act:
    """Give WINNER the match against LOSER.

    If it was played, its prizes move too. Later turns are played again while their matches are the
    same.
    """
    return lambda host: host.correct_result(winner, loser, reason)
