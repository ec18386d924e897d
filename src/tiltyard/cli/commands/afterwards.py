"""Commands for after the final: the next tournament, and the story as pages."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import on_a_save, publish, tournament_option
from tiltyard.cli.options import format_option
from tiltyard.cli.output import remark
from tiltyard.text import plural

if TYPE_CHECKING:
    from tiltyard.host import Host


@main.command()
@on_a_save
@click.argument("new")
@click.option("--name", help="What it is called.")
@click.option(
    "--carry",
    metavar="WHAT",
    multiple=True,
    help="What entrants keep, or all. Kingdom: training, gear, purses. Pendragon: glory, wounds.",
)
@click.option("--open", "stay_open", is_flag=True, help="Keep entries open until `draw`.")
@click.option("--seeded", is_flag=True, help="The best by exact odds meet last.")
@format_option()
def sequel(
    host: "Host",
    new: str,
    name: str | None,
    carry: tuple[str, ...],
    stay_open: bool,
    seeded: bool,
    format: str,
) -> None:
    """Open the next tournament in the file NEW.

    It has the same entrants, house rules, settings and links.
    """
    from tiltyard.host import sequel

    if seeded and stay_open:
        raise click.UsageError("with entries open, give --seeded to `tiltyard draw` later")
    kept = ",".join(carry).replace(",", " ").split()
    with sequel(host, new, name=name, carry=kept, draw=not stay_open, seeded=seeded) as save:
        view = save.tournament().view()
        publish(view, view.post(), format)


@main.command()
@click.argument("save")
@click.argument("folder", type=click.Path(path_type=Path))
@tournament_option
def chronicle(save: str, folder: Path, tournament: str | None) -> None:
    """Write the public story into FOLDER, as pages that need no server.

    They show only what a spectator may see, so it is safe in mid-tournament too.
    """
    from tiltyard.host import open_save
    from tiltyard.web.chronicle import chronicle

    with open_save(save) as opened:
        pages = chronicle(opened, folder, tournament)
    remark(f"Wrote {plural(pages, 'page')}. Open {folder / 'index.html'}")
