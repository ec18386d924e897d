"""The commands of a GM's evening: see who is late, enter orders, and advance."""

import re
import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import STARTED, main
from tiltyard.cli.hosting import (
    dice_options,
    gm_view,
    on_a_save,
    reason_option,
    report,
    rolling,
    turn_option,
)
from tiltyard.cli.inputs import read_input
from tiltyard.cli.options import format_option, no_dice_option
from tiltyard.cli.output import complain, remark, show, show_json
from tiltyard.text import listing, printable

if TYPE_CHECKING:
    from tiltyard.host import Host, Receipt


class _TakesWords(click.Command):
    """An order that opens with a bullet is no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bullet = re.compile(r"-(?!-?[a-z][\w-]*(?:=|$)|-$)")
        return super().parse_args(ctx, [" " + one if bullet.match(one) else one for one in args])


@main.command()
@on_a_save
@format_option()
def status(host: "Host", format: str) -> None:
    """Show how a tournament stands, and who owes orders."""
    host.check()
    view = gm_view(host)
    if format == "json":
        show_json(view.to_json())
    else:
        show(view.status(), format)


def _in_words(receipt: "Receipt", when: str, replaces: str = "") -> str:
    if receipt.replaced and not replaces:
        replaces = "their earlier order"
    notes = [*receipt.slips, f"in place of {replaces}"] if replaces else receipt.slips
    said = f" ({'; '.join(notes)})" if notes else ""
    lines = [f"{when}, {receipt.name}: {receipt.order}{said}"]
    lines += [f"  warning: {warning}" for warning in receipt.warnings]
    return "\n".join(map(printable, lines))


def _acknowledge(
    host: "Host", receipts: Sequence["Receipt"], format: str, errors: Sequence[str] = ()
) -> None:
    view = host.view()
    if format == "json":
        taken = {"orders": list(map(asdict, receipts)), "errors": errors}
        show_json({"turn": view.turn, "waiting_on": view.waiting_on} | taken)
        return
    for one in receipts:
        click.echo(_in_words(one, "Next turn" if one.ahead else f"Turn {one.turn}"))
    if view.turn:
        remark(f"Waiting on {listing(view.waiting_on)}." if view.waiting_on else "All are in.")


@main.command(cls=_TakesWords)
@on_a_save
@click.argument("name")
@click.argument("words", metavar="ORDER", nargs=-1)
@turn_option
@click.option("--mistyped", is_flag=True, help="After an undo: mend your slip, and keep the dice.")
@click.option("--ahead", is_flag=True, help="Keep it for their next turn that can take it.")
@click.option("--take-back", is_flag=True, help="With no ORDER: withdraw those given ahead.")
@click.option("--dry-run", is_flag=True, help="Say what it would mean, and enter nothing.")
@format_option("text", "json")
def order(
    host: "Host",
    name: str,
    words: tuple[str, ...],
    turn: int | None,
    mistyped: bool,
    ahead: bool,
    take_back: bool,
    dry_run: bool,
    format: str,
) -> None:
    """Enter or change a player's order for this turn.

    Such as "Eagle, Eagle, Lion; Lion when behind", "train Eye; buy 2 Teak", "Stance: Wild", or
    "as usual" for their standing orders. From a player who owes none now, it is kept for their
    next turn.
    """
    text = " ".join(words)
    if bool(words) == take_back or (take_back and dry_run):
        raise click.UsageError("Give an ORDER, or else --take-back by itself.")
    if take_back:
        taken = host.take_back(name)
        if format == "json":
            show_json({"taken_back": taken})
        else:
            click.echo("\n".join(printable(f"Taken back: {one}") for one in taken))
        return
    if not dry_run:
        _acknowledge(host, [host.order(name, text, turn, mistyped, ahead=ahead)], format)
        return
    tried = host.dry_run(name, text, turn, ahead=ahead)
    if format == "json":
        show_json(asdict(tried.receipt) | tried.meaning)
    else:
        click.echo(_in_words(tried.receipt, "Not entered"))


@main.command()
@on_a_save
@click.argument("file", default="-")
@turn_option
@format_option("text", "json")
def orders(host: "Host", file: str, turn: int | None, format: str) -> None:
    """Enter many orders, from FILE or pasted in.

    They are "Name: order" lines, or private messages with their headers. Good orders are kept even
    if others are refused.
    """
    if file == "-" and sys.stdin.isatty():
        remark("Paste the orders, then press Ctrl-D on an empty line (Windows: Ctrl-Z, Enter).")
    receipts, errors = host.orders(read_input(file), turn)
    _acknowledge(host, receipts, format, errors)
    if errors:
        complain("error", errors)
        raise SystemExit(1)


@main.command(cls=_TakesWords)
@on_a_save
@click.argument("name")
@click.argument("words", metavar="ORDERS", nargs=-1, required=True)
@format_option("text", "json")
def standing(host: "Host", name: str, words: tuple[str, ...], format: str) -> None:
    """Replace a player's standing orders.

    Such as "Stances: Lion, Eagle; Rest Day: train Eye", or "none".
    """
    receipt = host.set_standing_orders(name, " ".join(words))
    if format == "json":
        show_json(asdict(receipt))
    else:
        click.echo(
            _in_words(receipt, f"From turn {receipt.turn} on", "all earlier standing orders")
        )


@main.command()
@on_a_save
@reason_option
@format_option("text", "json")
def unseal(host: "Host", reason: str, format: str) -> None:
    """Read the sealed orders. The record will show that you did."""
    from tiltyard.engine import Table
    from tiltyard.host import GM

    if not (host.view().unsealed or host.view().champion):
        host.unseal(reason)
    view = host.view(GM)
    given = {name: one.text for name, one in view.orders.items()}
    if format == "json":
        others = {"ahead": view.later_orders, "standing": view.standing_orders}
        show_json({"orders": given, **others, "void": view.problems})
        return
    given |= {name: f"void: {why}" for name, why in view.problems.items()}
    rows = tuple(
        (name, given.get(name, ""), standing)
        for name, standing in view.standing_in_words.items()
        if standing or name in given
    )
    tables = [Table("Sealed orders", ("Name", "This turn", "Standing"), rows)]
    if ahead := tuple((name, one) for name, some in view.later_orders.items() for one in some):
        tables.append(Table("Given ahead", ("Name", "For a later turn"), ahead))
    show(tables)


@main.command()
@on_a_save
@click.option("--force", is_flag=True, help="Play those who gave no order by their defaults.")
@turn_option
@dice_options
@format_option()
@no_dice_option
def advance(
    host: "Host",
    force: bool,
    turn: int | None,
    dice: str | None,
    by_hand: bool,
    format: str,
    no_dice: bool,
) -> None:
    """Resolve the next turn, and print its post."""
    stamp = host.view().stamp if by_hand and turn is None else turn
    act = partial(host.advance, force, stamp, since=click.get_current_context().meta[STARTED])
    entry = rolling(host, act, dice, by_hand)
    report(host, entry, format, dice=not no_dice)
