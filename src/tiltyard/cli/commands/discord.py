"""The command of the Discord bot."""

import os
from contextlib import suppress
from importlib.util import find_spec

import click

from tiltyard.cli.group import main
from tiltyard.cli.output import remark
from tiltyard.cli.remedies import TOKEN_VARIABLE
from tiltyard.errors import missing_extra


@main.command()
@click.argument("save")
def discord(save: str) -> None:
    """Run the Discord bot for SAVE's tournaments.

    It takes the bot's token from the environment variable DISCORD_TOKEN, and prints the link that
    invites it to a server. SAVE is a file or a PostgreSQL URL, and is created if there is none.
    """
    if not find_spec("discord"):
        raise missing_extra("the bot needs discord.py", "discord")
    from tiltyard.chat.running import read_token, run
    from tiltyard.host import open_save

    def invite(link: str) -> None:
        click.echo(f"Invite the bot to your server: {link}")
        remark("Then type /gm start in the tournament's channel. Press Ctrl+C to stop.")

    token = read_token(os.environ.get(TOKEN_VARIABLE, ""))
    with open_save(save, create=True) as opened, suppress(KeyboardInterrupt):
        run(opened, token, invite)
