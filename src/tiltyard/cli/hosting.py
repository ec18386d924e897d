"""What the commands that work on a save share."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from tiltyard.cli.options import Command, format_option, no_dice_option
from tiltyard.cli.output import complain, present, remark, say, show, show_json
from tiltyard.errors import Refused
from tiltyard.text import plural

if TYPE_CHECKING:
    from tiltyard.engine import Block
    from tiltyard.host import Entry, Host, View

Act = Callable[["Host"], "Entry"]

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


def rolling(host: "Host", act: Callable[..., "Entry"], dice: str | None, by_hand: bool) -> "Entry":
    """Do an act, asking for each roll that it wants. Each answer is on record before the next."""
    from tiltyard.dice import DiceWanted, read_throw
    from tiltyard.record.dice import LEFT_TO_THE_HOST

    entries = host.view().rolled or []
    if entries:
        remark(f"Going on after the {plural(len(entries), 'roll')} on record.")
    entries += dice.strip(", ").split(",") if dice else []
    while True:
        try:
            return act(dice=entries, ask=by_hand)
        except DiceWanted as wanted:
            roll = wanted.roll
        while True:
            try:
                entry = click.prompt(str(roll), "", show_default=False, err=True).strip()
                if entry not in LEFT_TO_THE_HOST:
                    read_throw(roll, entry)
                break
            except Refused as error:
                complain("error", error.args)
            except click.Abort:
                remark("The rolls so far are on record. The same command goes on from here.")
                raise
        entries.append(entry)


def at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def previewed(command: Callable[..., "Act"]) -> Command:
    """For a command that returns its act. It adds --dry-run, and does the act and reports it."""

    @click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
    @click.option("--yes", "-y", is_flag=True, help="At a terminal, don't ask first.")
    @format_option()
    @no_dice_option
    @wraps(command)
    def act_on(
        host: "Host", dry_run: bool, yes: bool, format: str, no_dice: bool, **own: Any
    ) -> None:
        act, head = command(**own), None
        if dry_run:
            present(host.preview(act), format)
            remark("Nothing was changed.")
            return
        if at_a_terminal() and not yes and (preview := host.preview(act)).needs_asking:
            say(preview.blocks())
            click.confirm("Go ahead?", abort=True, err=True)
            head = preview.head
        with nullcontext() if head is None else host.transaction(head):
            entry = act(host)
        report(host, entry, format, dice=not no_dice)

    return act_on


def gm_view(host: "Host") -> "View":
    """The view after a change, with a warning for each order that the change made void."""
    from tiltyard.host import GM

    view = host.view(GM)
    complain("warning", (f"{name}'s order is void: {why}" for name, why in view.problems.items()))
    return view


def post_format(view: "View", format: str) -> str:
    """The format that was asked for, or else the tournament's own."""
    source = click.get_current_context().get_parameter_source("format")
    return view.settings.dialect if source is ParameterSource.DEFAULT else format


def publish(view: "View", blocks: "list[Block]", format: str, **more: Any) -> None:
    if format == "json":
        show_json(view.to_json() | {"post": [asdict(block) for block in blocks]} | more)
        return
    from tiltyard.render.chat import brief

    show(blocks, format := post_format(view, format))
    if format == "discord" and (short := brief(blocks)).rest:
        remark(
            f"The post takes {plural(len(short.messages), 'message')}, and details follow it. "
            "For those as one file, use: tiltyard post SAVE --format discord --attach FILE.txt"
        )


def report(host: "Host", entry: "Entry", format: str, dice: bool = True) -> None:
    view = gm_view(host)
    publish(view, view.news(entry, dice), format, entry=entry.number)
