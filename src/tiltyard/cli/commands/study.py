"""The command for balance studies."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from tiltyard.cli.group import main
from tiltyard.cli.options import Reading, format_option, reading_options
from tiltyard.cli.output import present
from tiltyard.cli.work import file_option, save, started, work_options


@main.command()
@click.argument("files", nargs=-1, metavar="[RULES.toml [OTHER.toml]]")
@click.option("--lances", default=3, show_default=True, help="Kingdom: the most in a build.")
@click.option(
    "--times", default=6000, show_default=True, help="Tournaments to sample; 0 for no titles."
)
@click.option("--fighter", nargs=2, metavar="FILE NAME", help="Vary this sheet (not for Kingdom).")
@file_option("--out", ".html", "The page to write. [default: a new study.html]")
@reading_options
@work_options
@format_option()
def study(
    files: tuple[str, ...],
    lances: int,
    times: int,
    fighter: tuple[str, str] | None,
    out: Path | None,
    reading: Reading,
    workers: int | None,
    scheduler: str | None,
    format: str,
) -> None:
    """How well a game is balanced, as a page with charts.

    Finds the mix of choices that nothing beats, what it never uses, and what takes the title.
    One house-rules file, or --set, is compared with the standard rules, and two with each other.
    """
    files += (reading.house_rules,) if reading.house_rules else ()
    if len(files) > 2:
        raise click.UsageError("give at most two house-rules files")
    from tiltyard.api.sheets import house_rules
    from tiltyard.lab.study import STANDARD, study
    from tiltyard.rulesets import detect
    from tiltyard.text import read_file

    rules = reading.rules or (detect(read_file(fighter[0])).name if fighter else "kingdom")
    first = files[0] if len(files) == 2 else None
    houses = {first or STANDARD: house_rules(rules, first)}
    reading = replace(reading, rules=rules, house_rules=files[-1] if files else None)
    if label := ", ".join((*files[-1:], *reading.settings)):
        houses[label] = reading.house(rules)
    sheet = reading.read(fighter[0], fighter[1:]).sheets()[0] if fighter else None
    with started(workers, scheduler) as pool:
        result = study(rules, houses, lances=lances, fighter=sheet, times=times, workers=pool)
    present(result, format)
    if out or format != "json":
        names = (Path("study.html" if n == 1 else f"study-{n}.html") for n in count(1))
        save(out or next(name for name in names if not name.exists()), result.html().encode())
