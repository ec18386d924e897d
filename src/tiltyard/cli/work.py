"""What the lab's commands share: workers with a progress bar, and files to write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tiltyard.cli.options import Command
from tiltyard.cli.output import remark, write_file
from tiltyard.errors import Refused

if TYPE_CHECKING:
    from tiltyard.lab.workers import Workers


def work_options(command: Command) -> Command:
    workers = click.option("--workers", type=int, help="Processes. [default: one for each core]")
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
    return workers(scheduler(command))


@contextmanager
def started(count: int | None, scheduler: str | None) -> Iterator["Workers"]:
    """Workers whose progress shows, on a terminal, as a bar for the stage in hand."""
    from rich.console import Console
    from rich.progress import Progress

    from tiltyard.lab.workers import Workers

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Getting ready", total=None)

        def move(stage: str, done: int, tasks: int) -> None:
            (bar.update if done else bar.reset)(
                task, description=stage, completed=done, total=tasks
            )

        with Workers(count, scheduler=scheduler, progress=move) as workers:
            yield workers


def file_option(name: str, suffix: str, help: str) -> Callable[[Command], Command]:
    """A file to write, checked before the work. The suffix keeps sheets from being overwritten."""

    def checked(
        context: click.Context, parameter: click.Parameter, typed: str | None
    ) -> Path | None:
        if typed is None:
            return None
        path = Path(typed)
        if path.suffix.lower() != suffix:
            raise Refused(f"{name} needs a file name that ends in {suffix}, not {typed}")
        if not path.parent.is_dir():
            raise Refused(f"can't write {typed}: there is no folder {path.parent}")
        return path

    return click.option(name, metavar=f"FILE{suffix}", callback=checked, help=help)


png_option = file_option("--png", ".png", "Also save a picture.")


def save(path: Path, data: bytes) -> None:
    write_file(path, data)
    remark(f"Saved {path}")
