"""Logging in, and staying connected."""

import asyncio
import logging
import re
from collections.abc import Callable

import discord

from tiltyard.chat import convert
from tiltyard.chat.bot import Bot, log
from tiltyard.chat.sending import NO_ANSWER
from tiltyard.errors import Refused, Remedy
from tiltyard.host import Save


def read_token(text: str) -> str:
    """As people paste it: perhaps in quotes, or after "Bot". No message repeats it."""
    token = text.strip().strip("\"'").removeprefix("Bot ").strip()
    if not token:
        raise Refused("the bot has no token", remedy=Remedy.BOT_TOKEN)
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise Refused("that is not a bot's token", remedy=Remedy.BOT_TOKEN)
    return token


class _Library(logging.Handler):
    """Passes on discord.py's warnings, with a trace only for a fault of ours."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        is_ours = error and not isinstance(error, (*NO_ANSWER, discord.ConnectionClosed))
        for line in (self.format(record) if is_ours else record.getMessage()).splitlines():
            log.warning("%s", line)


_LIBRARY = _Library(logging.WARNING)


def run(save: Save, token: str, invite: Callable[[str], None]) -> None:
    """Until it is interrupted. `invite` is given the link that adds the bot to a server."""
    logging.getLogger("discord").addHandler(_LIBRARY)
    try:
        asyncio.run(_run(save, token, invite))
    except discord.LoginFailure:
        raise Refused("Discord doesn't accept that token", remedy=Remedy.BOT_TOKEN) from None
    except discord.ConnectionClosed as closed:
        cause = f"Discord closed the connection for good (code {closed.code})"
        raise Refused(cause, remedy=Remedy.BOT_TOKEN if closed.code == 4004 else None) from None
    except discord.HTTPException as error:
        raise Refused(f"Discord answered with an error ({error.status}); try later") from None
    except NO_ANSWER:
        raise Refused("can't reach Discord; check the connection, and try again") from None


async def _run(save: Save, token: str, invite: Callable[[str], None]) -> None:
    async with Bot(save) as bot:
        await bot.login(token)
        assert bot.application_id
        invite(discord.utils.oauth_url(bot.application_id, permissions=convert.PERMISSIONS))
        try:
            await bot.connect()
        except AttributeError:  # discord.py can't resume a connection that it never had
            if bot.ws:
                raise
            raise ConnectionError from None
