"""Results go to standard output; warnings, errors and progress to standard error."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tiltyard.cli.remedies import REMEDIES
from tiltyard.errors import Refused, worded
from tiltyard.text import printable

if TYPE_CHECKING:
    from tiltyard.api.play import Story
    from tiltyard.engine import Block


def complain(kind: str, messages: Iterable[str]) -> None:
    label = click.style(f"{kind}:", fg="red" if kind == "error" else "yellow", bold=True)
    for message in messages:
        click.echo(f"{label} {printable(worded(message, REMEDIES))}", err=True)


def remark(message: str) -> None:
    click.secho(printable(message), dim=True, err=True)


def show_json(data: Any) -> None:
    click.echo(json.dumps(data))


def show(blocks: Iterable["Block"], format: str = "text") -> None:
    from tiltyard import render
    from tiltyard.render.terminal import terminal_text

    if format != "text":
        click.echo(render.render(blocks, format))
        return
    live = sys.stdout.isatty()
    colour = (live or bool(os.environ.get("FORCE_COLOR"))) and not os.environ.get("NO_COLOR")
    width = max(shutil.get_terminal_size().columns, 40) if live else None
    click.echo(terminal_text(blocks, colour, width), color=colour)


def say(blocks: Iterable["Block"]) -> None:
    from tiltyard.render.terminal import terminal_text

    width = max(shutil.get_terminal_size().columns, 40) if sys.stderr.isatty() else None
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
    if text := terminal_text(blocks, colour, width):
        click.echo(text, err=True, color=colour)


def present(result: Any, format: str) -> None:
    if format == "json":
        show_json(result.to_json())
    else:
        show(result.blocks(), format)


def tell(story: "Story", format: str, dice: bool, say_seed: bool) -> None:
    if format == "json":
        show_json(story.to_json())
        return
    show(story.blocks(dice), format)
    if say_seed:
        remark(f"To see this again, add --seed {story.seed}")


@contextmanager
def progress_bar(label: str, steps: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each step. The bar shows only on a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=steps)
        yield lambda: bar.advance(task)


def write_file(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise Refused(f"can't write {path}: {error.strerror}") from None
