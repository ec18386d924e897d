"""Commands that publish a hosted tournament: posts, the bracket and the record."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiltyard.cli.group import main
from tiltyard.cli.hosting import on_a_save, post_format, publish
from tiltyard.cli.inputs import read_any
from tiltyard.cli.options import format_option, no_dice_option
from tiltyard.cli.output import complain, remark, show, show_json, write_file
from tiltyard.errors import Refused

if TYPE_CHECKING:
    from tiltyard.engine import Block
    from tiltyard.host import Host


@main.command()
@on_a_save
@click.option("--all", "everything", is_flag=True, help="The whole story, undone turns too.")
@click.option("--turn", type=int, help="An earlier turn's post; 0 is the opening post.")
@click.option("--reminder", is_flag=True, help="Who still owes orders.")
@click.option("--luck", is_flag=True, help="How each player's dice have fallen.")
@click.option("--parts", is_flag=True, help="A JSON list of texts, each within the host's limit.")
@click.option(
    "--attach",
    metavar="FILE.txt",
    type=click.Path(path_type=Path),
    help="For Discord: print only the short messages, and write the file that goes with them.",
)
@format_option()
@no_dice_option
def post(
    host: "Host",
    everything: bool,
    turn: int | None,
    reminder: bool,
    luck: bool,
    parts: bool,
    attach: Path | None,
    format: str,
    no_dice: bool,
) -> None:
    """Print the last turn's post, ready to paste."""
    from tiltyard.render.formats import joined, render_parts

    if everything + reminder + luck + (turn is not None) > 1:
        raise click.UsageError("give only one of --all, --turn, --reminder and --luck")
    view = host.view()
    format = post_format(view, format)
    if attach and format != "discord":
        raise click.UsageError("--attach goes with --format discord")
    if reminder:
        blocks = view.reminder()
    elif luck:
        blocks = [view.luck]
    else:
        blocks = view.story(not no_dice) if everything else view.post(turn, not no_dice)
    if attach and parts:
        show_json(_with_attachment(blocks, attach))
    elif attach:
        click.echo(joined(_with_attachment(blocks, attach), format))
    elif parts:
        show_json(render_parts(blocks, "text" if format == "json" else format))
    else:
        publish(view, blocks, format)


def _with_attachment(blocks: "list[Block]", file: Path) -> list[str]:
    from tiltyard.host import is_save
    from tiltyard.render.chat import with_file

    if file.suffix.lower() != ".txt" or is_save(file):
        raise Refused(f"{file} is no text file; give a name that ends in .txt")
    messages, text = with_file(blocks)
    if text:
        _write(file, text.encode())
    else:
        remark("The messages hold the whole post, so there is nothing to attach.")
    return messages


def _write(file: Path, data: bytes) -> None:
    write_file(file, data)
    remark(f"Wrote {file}")


@main.command()
@on_a_save
@click.argument("picture", type=click.Path(path_type=Path))
def bracket(host: "Host", picture: Path) -> None:
    """Draw the bracket into PICTURE, a .png or .svg file."""
    from tiltyard.host import is_save
    from tiltyard.render.bracket import bracket_png, bracket_svg, stand_ins

    if picture.suffix.lower() not in (".png", ".svg") or is_save(picture):
        raise Refused(f"{picture} is no picture; give a name that ends in .png or .svg")
    view = host.view()
    if picture.suffix.lower() == ".png":
        data = bracket_png(view.tournament, view.name)
        for name, other in stand_ins(view.tournament).items():
            complain("warning", [f"the font can't spell {name}, so it is {other}; an SVG can"])
    else:
        data = bracket_svg(view.tournament, view.name).encode()
    _write(picture, data)


@main.command()
@on_a_save
@format_option("text", "json")
def export(host: "Host", format: str) -> None:
    """Print the public record, as JSON."""
    host.check()  # or half a record would be printed
    for piece in host.view().export_text():
        click.echo(piece, nl=False)
    click.echo()


@main.command()
@click.argument("record")
@click.option("--seal", help="A seal from one of the posts, which the record must hold.")
@format_option("text", "json")
def verify(record: str, seal: str | None, format: str) -> None:
    """Check an exported record, and name the first thing that was altered."""
    from tiltyard import host
    from tiltyard.engine import Line

    if host.is_save(record):
        raise Refused("that is a save; check the record that `tiltyard export` prints from it")
    found = host.verify(read_any(record)[1], seal)
    if format == "json":
        show_json(asdict(found))
        return
    lines = [
        f"{found.name}: the record is sound, up to entry {found.entries:,}.",
        f"The host's dice all follow from the seed, and {found.champion} is champion."
        if found.replayed
        else "The seed is still secret, so only the seals were checked, and not the dice.",
        f"Rolls entered by hand: {found.by_hand:,}.",
        f"The opening post should give this SHA-256 of the seed: {found.commitment}",
        f"The last post should give this seal: {found.seal}",
    ]
    show([Line("story", line) for line in lines])
