"""The command for a free roll."""

import re
from dataclasses import asdict

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import format_option, seed_option
from tiltyard.cli.output import show_json


class _TakesMinus(click.Command):
    """The -1 of `1d20 -1` is no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [re.sub(r"^(?=-d?[0-9%])", " ", one) for one in args])


@main.command(cls=_TakesMinus)
@click.argument("notation", nargs=-1, required=True)
@seed_option
@format_option("text", "json")
def roll(notation: tuple[str, ...], seed: int | None, format: str) -> None:
    """Roll dice, such as 6d6 or 2d20kh1+5. Words beside them are a label."""
    from tiltyard.dice.notation import roll

    rolled = roll(" ".join(notation), seed)
    if format == "json":
        show_json(asdict(rolled))
    else:
        click.echo(rolled)
