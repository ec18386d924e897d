"""From the bot's own messages to discord.py's objects, and from an interaction to a `Request`."""

import io
import time
from collections.abc import Iterator
from typing import Any

import discord
from discord import ui

from tiltyard.chat.actions import Box
from tiltyard.chat.messages import Menu, Message, Row
from tiltyard.chat.request import Request
from tiltyard.errors import Refused
from tiltyard.host import Save
from tiltyard.render.chat import DISCORD
from tiltyard.text import MAX_FILE_BYTES, tidy

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    attach_files=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)


def label(text: str, most: int = 100) -> str:
    """Plain text, cut to Discord's limit."""
    text = tidy(text)
    if DISCORD.size(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "\u2026"


def contents(message: Message) -> dict[str, Any]:
    """The arguments that send a message."""
    pinged = [discord.Object(account) for account in message.pings]
    mentions = discord.AllowedMentions(
        everyone=False, users=pinged, roles=False, replied_user=False
    )
    view = ui.View(timeout=None)
    for at, row in enumerate(message.rows):
        for item in _items(row):
            item.row = at
            view.add_item(item)
    view.stop()  # presses are read from their ids, so the library need keep no view
    files = [discord.File(io.BytesIO(message.file[1]), message.file[0])] if message.file else []
    return {"content": message.text, "view": view, "files": files, "allowed_mentions": mentions}


def _items(row: Row) -> Iterator[ui.Item[Any]]:
    if not isinstance(row, Menu):
        for one in row:
            colour = discord.ButtonStyle[one.colour]
            yield ui.Button(label=label(one.label, 80), custom_id=one.id, style=colour)
        return
    options = [
        discord.SelectOption(
            label=label(one.label),
            value=one.value,
            description=label(one.description) or None,
            default=one.chosen,
        )
        for one in row.choices
    ]
    yield ui.Select(
        custom_id=row.id, placeholder=label(row.prompt), options=options, max_values=row.most
    )


def window(box: Box, custom_id: str, typed: str) -> ui.Modal:
    modal = ui.Modal(title=box.title, custom_id=custom_id)
    text: ui.TextInput[Any] = ui.TextInput(
        custom_id="text",
        style=discord.TextStyle.paragraph,
        max_length=box.most,
        required=not box.takes_file,
        default=typed if 0 < DISCORD.size(typed) <= box.most else None,
    )
    modal.add_item(ui.Label(text=box.label, component=text))
    if box.takes_file:
        upload: ui.FileUpload[Any] = ui.FileUpload(custom_id="file", required=False)
        modal.add_item(ui.Label(text="Or attach it", component=upload))
    modal.stop()
    return modal


def data_of(interaction: discord.Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def request_of(interaction: discord.Interaction, save: Save, owners: set[int], key: str) -> Request:
    data, user = data_of(interaction), interaction.user
    places = (interaction.channel_id, getattr(interaction.channel, "parent_id", None))
    lacking = (name for name, lacks in PERMISSIONS & ~interaction.app_permissions if lacks)
    typed = "".join(x["component"].get("value") or "" for x in data.get("components", ()))
    return Request(
        save,
        server=str(interaction.guild_id),
        places=[str(place) for place in places if place],
        account=str(user.id),
        roles=[str(role.id) for role in getattr(user, "roles", ())],
        owns_bot=user.id in owners,
        lacking=[x.replace("read_messages", "view_channel").replace("_", " ") for x in lacking],
        arrived=time.time(),
        key=key,
        picked=data.get("values", ()),
        typed=typed.replace("\0", "").strip(),
    )


async def attached(interaction: discord.Interaction) -> tuple[str, bytes] | None:
    """The name and bytes of the file that came with a command or a box."""
    for one in data_of(interaction).get("resolved", {}).get("attachments", {}).values():
        if one["size"] > MAX_FILE_BYTES:
            raise Refused(f"{one['filename']} is too large: the limit is {MAX_FILE_BYTES:,} bytes")
        return one["filename"], await interaction.client.http.get_from_cdn(one["url"])
    return None
