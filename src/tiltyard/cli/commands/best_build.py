"""The command that searches Kingdom's builds."""

import re

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import present
from tiltyard.cli.work import started, work_options
from tiltyard.errors import Refused
from tiltyard.text import quote


@main.command("best-build")
@click.argument("file")
@click.argument("names", nargs=-1)
@click.option(
    "--for",
    "goal",
    type=click.Choice(["title", "joust"], case_sensitive=False),
    help="What to win: the whole tournament (sampled), or one joust (exact). [default: title]",
)
@click.option("--lances", default=2, show_default=True, help="The most lances in a build.")
@click.option("--top", default=5, show_default=True, help="How many builds to list.")
@click.option(
    "--fix",
    "choices",
    metavar="FIELD=VALUE",
    multiple=True,
    help="Settle a choice: --fix Wealth=0 --fix Horse=Courier. Fixed Lances come first.",
)
@click.option("--times", type=int, help="Tournaments to share out. [default: by the field's size]")
@click.option("--seed", default=0, show_default=True, help="Another seed gives other dice.")
@reading_options
@work_options
@format_option()
def best_build(
    file: str,
    names: tuple[str, ...],
    goal: str | None,
    lances: int,
    top: int,
    choices: tuple[str, ...],
    times: int | None,
    seed: int,
    reading: Reading,
    workers: int | None,
    scheduler: str | None,
    format: str,
) -> None:
    """The best Kingdom builds against FILE's knights, or only NAMES.

    Promising builds ride whole tournaments, and those likeliest to take the title are listed. With
    --for joust, every legal build is weighed, exactly, in single jousts under best play.
    """
    fixed: dict[str, str] = {}
    for choice in choices:
        if not (found := re.fullmatch(r"\s*(\w+)[\s=:]+(.+)", choice)):
            raise Refused(f"can't read {quote(choice)}; write it like Wealth=0 or Horse=Courier")
        if fixed.setdefault(found[1], found[2]) != found[2]:
            raise Refused(f"{found[1]} is fixed twice; keep one")
    field = reading.read(file, names).sheets()
    from tiltyard.lab.best_build import best_build

    with started(workers, scheduler) as pool:
        best = best_build(
            field, lances, goal=goal, top=top, fixed=fixed, times=times, seed=seed, workers=pool
        )
    present(best, format)
