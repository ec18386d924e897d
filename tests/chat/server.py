"""A simulated Discord server with the real bot in it. All that the bot sends is checked."""

import asyncio
import json
import re
from functools import cache, partial, wraps
from inspect import signature
from pathlib import Path
from unittest.mock import patch

import discord
import simcord
from host.hosted import sheets
from jsonschema import Draft202012Validator

from tiltyard.chat import bot, convert
from tiltyard.chat.bot import Bot
from tiltyard.host import new_save, open_save

# simcord waits out any sleep that is shorter than its patience, so a tick here is longer.
_PATIENCE, TICK = 300, 400
_MEMBERS = discord.Permissions(
    convert.PERMISSIONS.value, use_application_commands=True, read_message_history=True
)
_CALLBACKS = {4: "CreateMessage", 5: "CreateMessage", 6: "UpdateMessage", 9: "Modal"}
_REQUESTS = {
    r"POST /channels/\d+/messages": "MessageCreateRequest",
    r"POST /channels/\d+/threads": "CreateTextThreadWithoutMessageRequest",
    r"PUT /applications/\d+/commands": "ApplicationCommandUpdateRequest",
    r"POST /webhooks/\d+/[^/]+": "IncomingWebhookRequestPartial",
    r"PATCH /webhooks/\d+/[^/]+/messages/@original": "IncomingWebhookUpdateRequestPartial",
}


@cache
def schema(name):
    known = json.loads((Path(__file__).parent / "openapi" / "schemas.json").read_text())
    # discord.py sends some ids as numbers, as Discord's own examples do for attachments.
    known["SnowflakeType"] = {"anyOf": [known["SnowflakeType"], {"type": "integer"}]}
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": known})


@cache
def _validate(name, body):
    schema(name).validate(json.loads(body))


def check_request(method, path, body):
    """Against the OpenAPI description, and the documented limits that it leaves out."""
    if body is None:
        return
    if path.endswith("/callback") and body["type"] == 8:  # suggestions
        assert len(body["data"]["choices"]) <= 25
        for one in body["data"]["choices"]:
            schema("ApplicationCommandOptionStringChoice").validate(one)
        return
    if path.endswith("/callback"):
        name = f"{_CALLBACKS[body['type']]}InteractionCallbackRequest"
    else:
        (name,) = (x for route, x in _REQUESTS.items() if re.fullmatch(route, f"{method} {path}"))
    for one in body if isinstance(body, list) else [body]:
        _validate(name, json.dumps(one))
        message = one.get("data") or one
        assert len(message.get("components", ())) <= 5
        ids = [one["custom_id"] for one in controls(message.get("components", ()))]
        assert len(ids) == len(set(ids))
        for menu in (x for x in controls(message.get("components", ())) if "options" in x):
            values = [x["value"] for x in menu["options"]]
            chosen = sum(x["default"] for x in menu["options"])
            assert chosen <= menu["max_values"] <= len(values) == len(set(values))
        if "description" in one:
            assert _characters(one) <= 8000
        if (text := message.get("content")) is not None:
            assert text.strip()
            assert len(text.encode("utf-16-le")) <= 2 * 2000
            mentions = message["allowed_mentions"]
            assert mentions["parse"] == [] and not mentions.get("roles")
            named = re.findall(r"(?<!is from )(?<!Played by )<@(\d+)>", text)
            assert named == [*map(str, mentions.get("users", ()))]


def _characters(command):
    """Those that count towards a command's size."""
    parts = (*command.get("options", ()), *command.get("choices", ()))
    own = (str(command.get(key, "")) for key in ("name", "description", "value"))
    return sum(map(len, own)) + sum(map(_characters, parts))


def controls(rows):
    return [one for row in rows for one in row.get("components", ())]


def rows_of(message):
    return [x if isinstance(x, dict) else x.to_dict() for x in message.components]


def labels(message):
    return [one["label"] for one in controls(rows_of(message)) if "label" in one]


def menus(message):
    return [one for one in controls(rows_of(message)) if "options" in one]


def last(result):
    """The message that an interaction ended on."""
    return [result.response, *result.followups][-1]


def text(result):
    """What its caller was told in private, without markdown's escapes."""
    told = result.followups if result._interaction.source_message_id and result.followups else None
    told = told or [one for one in (result.response, *result.followups) if one]
    assert all(one.ephemeral for one in told)
    return "\n".join(one.content for one in told).replace("\\", "")


class Server:
    def __init__(self, env, path):
        self.env, self.path = env, path
        self.guild, self.channel = self.another()
        self.gm, self.players = self.member("gm"), {}
        env.bot.owners.add(self.gm.id)

    def another(self):
        """A server in which the bot has only what its invitation asks for."""
        guild = self.env.create_guild()
        for role in self.env.backend.get_guild(guild.id).roles.values():
            role.permissions = convert.PERMISSIONS.value if role.managed else 0
        return guild, guild.create_text_channel("lists")

    def member(self, name, guild=None, roles=()):
        guild = guild or self.guild
        everyone = guild.create_role(f"for {name}", permissions=_MEMBERS)
        return guild.add_member(self.env.create_user(name), roles=[everyone, *roles])

    @property
    def save(self):
        return self.env.bot.save

    @property
    def host(self):
        return self.save.tournament(self.save.tournaments()[-1].id)

    @property
    def posts(self):
        return self.channel.history()

    def with_button(self, label, place=None):
        return [one for one in (place or self.channel).history() if label in labels(one)][-1]

    async def says(self, who, command, **options):
        return await who.slash(self.channel, command, **options)

    async def presses(self, who, label):
        return await who.click(self.with_button(label), label=label)

    async def signs_up(self, name, pasted):
        player = self.players.get(name) or self.players.setdefault(name, self.member(name))
        return await player.submit_modal(await self.presses(player, "Sign up"), {"text": pasted})

    async def started(self, game):
        self.save.new = partial(self.save.new, seed=1)
        await self.says(self.gm, "gm start", game=game)

    async def taken_up(self, rules="kingdom", size=4, players=2, **settings):
        """A tournament that was drawn elsewhere: Aldo meets Bram, and Cora meets Dain."""
        field = sheets(size, rules)
        new_save(self.path, field, add=True, seed=1, as_listed=True, **settings).close()
        await self.says(self.gm, "gm start")
        for name in list(self.host.view().ids)[:players]:
            self.players[name] = self.member(f"player {len(self.players)}")
            await self.says(self.gm, "gm player", entrant=name, member=self.players[name])
        return self.players.values()

    async def picks(self, who, form, label):
        """In whichever menu has it, turning the pages to find it."""
        for _ in range(20):
            for menu in menus(form):
                if found := [x["value"] for x in menu["options"] if x["label"].startswith(label)]:
                    return await who.select(form, found[:1], custom_id=menu["custom_id"])
            await who.click(form, label=next(x for x in labels(form) if x.startswith("More")))
        raise AssertionError(f"no menu offers {label}")

    async def tick(self, times=1):
        await self.env.advance_time(TICK * times)

    async def restart(self):
        self.save.close()
        await self.env.restart_bot(Bot(open_save(self.path)))


def on_a_server(test):
    """Runs an async test, whose first argument is the `Server`."""

    async def run(path, arguments):
        async with simcord.run(Bot(open_save(path, create=True)), settle_timeout=_PATIENCE) as env:
            await test(Server(env, path), **arguments)
            assert not any(one.loading for one in env.backend.interactions.values())
            for one in env.http_requests:
                check_request(one.method, one.path, one.json)
        env.bot.save.close()

    @wraps(test)
    def plain(tmp_path, **arguments):
        with patch.object(bot, "TICK", TICK):
            asyncio.run(run(tmp_path / "discord.save", arguments))

    server, *others = signature(test).parameters.values()
    plain.__signature__ = signature(test).replace(
        parameters=[server.replace(name="tmp_path"), *others]
    )
    return plain
