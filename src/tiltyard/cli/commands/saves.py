"""What the commands that work on a save share."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from tiltyard.cli.options import Command
from tiltyard.cli.output import complain, show, show_json

if TYPE_CHECKING:
    from tiltyard.engine import Block
    from tiltyard.host import Entry, Host, View

tournament_option = click.option(
    "--tournament", metavar="NAME", help="Which one, if the save holds several."
)
turn_option = click.option("--turn", type=int, help="Refuse unless this is the turn now.")
reason_option = click.option("--reason", default="", help="Why, for the public record.")
needed_reason_option = click.option("--reason", required=True, help="Why, for the public record.")


def on_a_save(command: Command) -> Command:
    """Adds the argument SAVE, and hands the command its tournament as `host`."""

    @wraps(command)
    def with_host(save: str, tournament: str | None, **options: Any) -> None:
        from tiltyard.host import open_save

        with open_save(save) as opened:
            command(host=opened.tournament(tournament), **options)

    return click.argument("save")(tournament_option(with_host))


def dice_options(command: Command) -> Command:
    given = 'The first rolls, by hand, as in "7,3,tails". A "-" leaves one to the host.'
    asked = "Ask for each roll. An empty answer leaves it to the host."
    by_hand = click.option("--by-hand", is_flag=True, help=asked)
    return click.option("--dice", metavar="LIST", help=given)(by_hand(command))


def rolling(act: Callable[..., "Entry"], dice: str | None, by_hand: bool) -> "Entry":
    """Do an act, asking for each roll that it wants. The save isn't held while the GM types."""
    from tiltyard.dice import DiceWanted, read_throw
    from tiltyard.errors import Refused
    from tiltyard.host.dice import LEFT_TO_THE_HOST

    entries = dice.strip(", ").split(",") if dice else []
    while True:
        try:
            return act(dice=entries, ask=by_hand)
        except DiceWanted as wanted:
            entry = click.prompt(str(wanted.roll), "", show_default=False, err=True).strip()
            try:
                if entry not in LEFT_TO_THE_HOST:
                    read_throw(wanted.roll, entry)
                entries.append(entry)
            except Refused as error:
                complain("error", error.args)


def gm_view(host: "Host") -> "View":
    """The view after a change, with a warning for each order that the change made void."""
    from tiltyard.host import GM

    view = host.view(GM)
    complain("warning", (f"{name}'s order is void: {why}" for name, why in view.problems.items()))
    return view


def publish(view: "View", blocks: "list[Block]", format: str, **more: Any) -> None:
    if format == "json":
        show_json(view.to_json() | {"post": [asdict(block) for block in blocks]} | more)
    else:
        show(blocks, format)


def report(host: "Host", entry: "Entry", format: str, dice: bool = True) -> None:
    view = gm_view(host)
    publish(view, view.news(entry, dice), format, entry=entry.number)
