"""Commands that copy a save, and put the copy back."""

import click

from tiltyard.cli.group import main
from tiltyard.cli.output import remark


@main.command()
@click.argument("save")
@click.argument("copy")
def backup(save: str, copy: str) -> None:
    """Copy SAVE to the new file COPY, even while it is in use."""
    from tiltyard.store.backup import backup

    backup(save, copy)
    remark(f"Wrote {copy}. It holds the seed and the sealed orders, so keep it to yourself.")


@main.command()
@click.argument("save")
@click.argument("copy")
def restore(save: str, copy: str) -> None:
    """Put the backup COPY in the place of SAVE.

    What SAVE held until now is kept in a new file.
    """
    from tiltyard.store.backup import restore

    kept = restore(save, copy)
    remark(f"Restored {copy}." + (f" What was there before is in {kept}" if kept else ""))
