"""Commands that start a hosted tournament and look after its field."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import (
    Act,
    dice_options,
    gm_view,
    on_a_save,
    previewed,
    publish,
    reason_option,
    report,
    rolling,
)
from tiltyard.cli.inputs import read_input
from tiltyard.cli.options import DIALECTS, Command, Reading, format_option, reading_options
from tiltyard.cli.output import complain, show, show_json

if TYPE_CHECKING:
    from tiltyard.api.sheets import Validation
    from tiltyard.host import Host

lenient_option = click.option("--lenient", is_flag=True, help="Admit sheets over the limits.")
seeded_option = click.option(
    "--seeded", is_flag=True, help="The best meet last: as you list them, or else by exact odds."
)


def settings_options(command: Command) -> Command:
    flags = {
        "--best/--no-best": ("allow_best", "Whether players may order `best`. [default: best]"),
        "--show-odds/--hide-odds": ("show_odds", "Odds and advice for players. [default: hide]"),
        "--hide-stock/--show-stock": (
            "hide_stock",
            "Stock opponents' sheets. Rolls still show the numbers they use. [default: show]",
        ),
    }
    for flag, (name, meaning) in flags.items():
        command = click.option(flag, name, default=None, help=meaning)(command)
    command = click.option(
        "--dialect",
        type=click.Choice(DIALECTS, case_sensitive=False),
        help="The format of its posts, when --format is not given. [default: text]",
    )(command)
    return click.option(
        "--pace",
        type=click.Choice(("match", "choice", "bout")),
        callback=lambda context, parameter, pace: "choice" if pace == "bout" else pace,
        help="A turn plays whole matches, or stops at each choice or bout. [default: match]",
    )(command)


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


@main.command()
@click.argument("save")
@click.argument("file", required=False)
@click.option("--name", help="What the tournament is called.")
@click.option("--open", "stay_open", is_flag=True, help="Keep entries open until `draw`.")
@click.option("--stock", type=int, default=0, metavar="N", help="Add so many stock opponents.")
@click.option("--as-listed", is_flag=True, help="No draw by lot: neighbours in FILE meet.")
@seeded_option
@click.option("--add", is_flag=True, help="Put another tournament into a save that exists.")
@click.option("--seed", type=int, help="For tests only: a seed that can be guessed is no secret.")
@settings_options
@reading_options
@format_option()
def new(
    save: str,
    file: str | None,
    name: str | None,
    stay_open: bool,
    stock: int,
    as_listed: bool,
    seeded: bool,
    add: bool,
    seed: int | None,
    reading: Reading,
    format: str,
    **settings: Any,
) -> None:
    """Start a hosted tournament, and print its opening post.

    SAVE is a new file, or a postgresql:// URL. The field is the sheets in FILE; without one,
    entries stay open.
    """
    from tiltyard.host import new_save

    if (as_listed or seeded) and (stay_open or not file):
        raise click.UsageError(
            "with entries open, give the pairings or seeding to `tiltyard draw` later"
        )
    sheets = reading.read(file) if file else reading.house(reading.rules or "kingdom")
    if seed is not None:
        complain("warning", ["players can guess this seed and foresee dice; use it only to test"])
    options = _given(settings | {"name": name, "seed": seed, "stock": stock, "add": add})
    options |= {"as_listed": as_listed, "seeded": seeded}
    with new_save(save, sheets, draw=not stay_open, **options) as opened:
        view = opened.tournament(opened.tournaments()[-1].name).view()
        publish(view, view.post(), format)


def _sheets(host: "Host", text: str, lenient: bool) -> "Validation":
    from tiltyard.api.sheets import validate_text

    checked = validate_text(text, house_rules=host.view().house, lenient=lenient)
    complain("warning", checked.warnings)
    return checked


@main.command()
@on_a_save
@click.argument("file", required=False)
@click.option("--stock", metavar="N|NAME", help="Stock opponents: so many, or one by name.")
@lenient_option
@format_option()
def enter(host: "Host", file: str | None, stock: str | None, lenient: bool, format: str) -> None:
    """Admit FILE's sheets or stock opponents. After the draw, each takes a bye."""
    if file and not stock:
        entry = host.enter(_sheets(host, read_input(file), lenient))
    elif stock and not file:
        entry = host.add_stock(int(stock[:9]) if stock.isdecimal() else [stock])
    else:
        raise click.UsageError("give either FILE or --stock")
    report(host, entry, format)


@main.command()
@on_a_save
@click.argument("names", nargs=-1)
@seeded_option
@dice_options
@format_option()
def draw(
    host: "Host", names: tuple[str, ...], seeded: bool, dice: str, by_hand: bool, format: str
) -> None:
    """Close the entries and pair the field.

    It is drawn by lot, unless NAMES list everyone: then neighbours meet, and "bye" is a bye.
    With --seeded, NAMES rank the field, best first.
    """
    report(host, rolling(host, partial(host.draw, names, seeded=seeded), dice, by_hand), format)


@main.command()
@on_a_save
@click.argument("name")
@reason_option
@previewed
def withdraw(name: str, reason: str) -> Act:
    """Take an entrant out. Their matches are given away."""
    return lambda host: host.withdraw(name, reason)


@main.command()
@on_a_save
@click.argument("name")
@click.argument("file", required=False)
@click.option("--stock", metavar="NAME", help="A stock opponent, in place of FILE.")
@lenient_option
@reason_option
@previewed
def substitute(name: str, file: str, stock: str, lenient: bool, reason: str) -> Act:
    """Give a place that is still in play to the sheet in FILE."""
    if bool(file) == bool(stock):
        raise click.UsageError("give either FILE or --stock")
    text = read_input(file) if file else ""
    return lambda host: host.substitute(name, stock or _sheets(host, text, lenient), reason)


@main.command()
@on_a_save
@settings_options
@format_option("text", "json")
def settings(host: "Host", format: str, **settings: Any) -> None:
    """Show or change how a tournament is hosted."""
    from tiltyard.engine import Table

    if changes := _given(settings):
        host.configure(**changes)
    now = gm_view(host).settings
    if format == "json":
        show_json(dict(now))
        return
    about = type(now).model_fields
    rows = tuple((name, str(value).lower(), about[name].description or "") for name, value in now)
    show([Table("Settings", ("Setting", "Now", "Meaning"), rows)])
