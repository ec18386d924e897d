"""The `tiltyard` command itself, which turns a refusal into a message and exit code 1."""

import io
import logging
import sys
from typing import Any

import click

from tiltyard.cli.output import complain, remark
from tiltyard.errors import Refused


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        remark(record.getMessage())


_REMARKS = _Remarks()


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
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

    Start with: tiltyard demo
    """
