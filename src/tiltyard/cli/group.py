"""The `tiltyard` command itself, which turns a refusal into a message and exit code 1."""

import importlib
import io
import logging
import pkgutil
import sys
import time
from pathlib import Path
from typing import Any

import click

from tiltyard.cli.output import complain, remark
from tiltyard.errors import Refused


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(record.getMessage())


_REMARKS = _Remarks()
STARTED = "tiltyard.started"  # the context's key for when the command was given


_FIRST = {
    "demo": "Watch a tournament of the example sheets.",
    "validate": "Check your players' sheets.",
    "odds": "See who is likely to win.",
    "new": "Start a tournament that you host.",
    "serve": "Host it on the web, for phones and spectators.",
}
_SECTIONS = {
    "Sheets and rules": "validate sheets house-rules",
    "Playing": "demo play match table console roll",
    "Chances and advice": "odds advise counsel best-build forecast study",
    "Entries": "new enter draw settings substitute withdraw",
    "A turn": "status order orders standing advance post bracket",
    "Inventing": "amend event give note",
    "Web and Discord": "serve gm-link discord",
    "Mending a sheet": "correct heal modify",
    "Mending a turn": "undo correct-order correct-roll correct-result rolls",
    "The record": "export verify unseal backup restore",
    "After the final": "sequel chronicle",
}


class _Group(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._load(until=cmd_name)
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def _load(self, until: str = "") -> None:
        """Import the modules that add commands, beginning with the one of that name."""
        modules = [one.name for one in pkgutil.iter_modules([Path(__file__).with_name("commands")])]
        for module in sorted(modules, key=lambda name: name != until):
            if until not in self.commands:
                importlib.import_module(f"{__package__}.commands.{module}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Start with"):
            formatter.write_dl(list(_FIRST.items()))
        with formatter.section("All commands, by task"):
            formatter.write_dl(list(_SECTIONS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        ctx.meta[STARTED] = time.time()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows pipes default to a legacy code page
                stream.reconfigure(encoding="utf-8", errors="replace")
        log = logging.getLogger("tiltyard")
        log.setLevel(logging.INFO)
        log.addHandler(_REMARKS)
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            complain("error", refusal.args)
            ctx.exit(1)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tiltyard")
def main() -> None:
    """Run and analyse tournaments for tabletop and play-by-post games.

    Each command has its own help, as in: tiltyard new --help
    """
