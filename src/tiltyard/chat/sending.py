"""Sending what waits in the save. A message leaves it only once Discord has taken it."""

import asyncio
import logging
from dataclasses import replace
from typing import Final

import aiohttp
import discord

from tiltyard.chat import convert
from tiltyard.chat.channel import Channel, Unsent
from tiltyard.chat.messages import Message

NO_ANSWER = (discord.HTTPException, aiohttp.ClientError, OSError)
_THREAD_IS_SHUT = (50083, 160005)  # error codes: archived, locked
_A_WEEK: Final = 10080  # minutes, the longest that a quiet thread stays open and its buttons work

log = logging.getLogger("tiltyard.chat")


async def send_unsent(client: discord.Client, channel: Channel) -> None:
    for number, unsent in (await asyncio.to_thread(channel.unsent)).items():
        for message in (unsent.message, _as_a_file(unsent.message)):
            try:
                await _send(client, channel, unsent._replace(message=message))
                break
            except discord.HTTPException as error:
                if error.status not in (400, 413) or error.code in _THREAD_IS_SHUT:
                    raise
                log.error("Discord refused a message: %s", error.text)
        await asyncio.to_thread(channel.sent, number)


def _as_a_file(message: Message) -> Message:
    """For a text that Discord refuses, as its filters may. The buttons are needed to play on."""
    file = ("post.txt", message.text.encode(errors="replace"))
    text = "Discord refused this post's text, so it is attached."
    return replace(message, text=text, file=message.file or file, pings=[])


async def _send(client: discord.Client, channel: Channel, unsent: Unsent) -> None:
    async def send_to(place: str) -> None:
        await client.get_partial_messageable(int(place)).send(
            **convert.contents(unsent.message), nonce=unsent.nonce, suppress_embeds=True
        )

    if not unsent.message.thread:
        return await send_to(channel.channel)
    key, title = unsent.message.thread
    try:
        await send_to(await _thread(client, channel, key, title))
    except discord.HTTPException as error:
        if error.status not in (400, 403, 404):
            raise
        # If the channel takes it, the thread is barred, locked or deleted. The match goes on here.
        await send_to(channel.channel)
        await asyncio.to_thread(channel.set_thread_ids, {key: channel.channel})


async def _thread(client: discord.Client, channel: Channel, key: str, title: str) -> str:
    if known := (await asyncio.to_thread(channel.thread_ids)).get(key):
        return known
    place = await client.fetch_channel(int(channel.channel))
    if isinstance(place, discord.TextChannel):
        place = await place.create_thread(
            name=convert.label(title),
            type=discord.ChannelType.public_thread,
            auto_archive_duration=_A_WEEK,
        )
    await asyncio.to_thread(channel.set_thread_ids, {key: str(place.id)})
    return str(place.id)
