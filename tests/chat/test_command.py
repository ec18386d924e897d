"""`tiltyard discord` itself, with discord.py's own transport, against a mock on loopback."""

import asyncio
import logging
import socket
import sys
import threading
from urllib.parse import parse_qs, urlsplit

import discord
import pytest
import yarl
from aiohttp import web
from helpers import cli
from host.hosted import sheets

from tiltyard.chat import bot
from tiltyard.chat.channel import Channel
from tiltyard.host import new_save

TOKEN = "not.a-real_token"
USER = {"id": "7", "username": "Herald", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "7", "name": "Herald", "description": "", "icon": None, "owner": USER}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}


class Mock:
    """It takes one token. When it has had `wanted` posts, it revokes that."""

    def __init__(self):
        self.hellos, self.tries, self.posts, self.faults, self.wanted = [], [], [], [], 0
        self.drops, self.has_gateway = 0, True

    async def answer(self, request):
        if request.path == "/gateway":
            return await self.gateway(request) if self.has_gateway else web.Response(status=503)
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return self.json({"message": "401: Unauthorized", "code": 0}, 401)
        known = {"/users/@me": USER, "/oauth2/applications/@me": APPLICATION}
        if not request.path.endswith("/messages"):
            return self.json(known.get(request.path, []))
        self.tries.append(body := await request.read())
        if (fault := self.faults and self.faults.pop(0)) == "limit":
            return self.json({"retry_after": 0.05}, 429, Via="1.1 mock")
        if fault == "cut":
            request.transport.abort()
        else:
            self.posts.append(body)
        blank = {"id": "9", "type": 0, "content": "", "author": USER}
        return self.json(blank)

    def json(self, data, status=200, **headers):
        response = web.json_response(data, status=status, headers=headers)
        response.charset = None
        return response

    async def gateway(self, request):
        line = web.WebSocketResponse()
        await line.prepare(request)
        await line.send_json({"op": 10, "d": {"heartbeat_interval": 45_000}})
        while (hello := await line.receive_json())["op"] not in (2, 6):
            pass
        self.hellos.append(hello)
        ready = {
            "user": USER,
            "guilds": [],
            "session_id": "s",
            "application": {"id": 7, "flags": 0},
        }
        await line.send_json(
            {"op": 0, "s": 1, "t": "READY", "d": ready | {"resume_gateway_url": self.address}}
        )
        dropping = len(self.hellos) <= self.drops
        for _ in range(3000):
            if dropping or len(self.posts) >= self.wanted:
                break
            await asyncio.sleep(0.01)
        await line.close(code=4000 if dropping else 4004)
        return line


@pytest.fixture
def mock(monkeypatch):
    mock, loop = Mock(), asyncio.new_event_loop()
    bound = socket.create_server(("127.0.0.1", 0))
    here = f"127.0.0.1:{bound.getsockname()[1]}"
    mock.address = f"ws://{here}/gateway"
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://{here}")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(mock.address))
    monkeypatch.setattr(discord.backoff.ExponentialBackoff, "delay", lambda self: 0)
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", mock.answer)
    loop.run_until_complete((runner := web.AppRunner(app, access_log=None)).setup())
    loop.run_until_complete(web.SockSite(runner, bound).start())
    (thread := threading.Thread(target=loop.run_forever)).start()
    yield mock
    asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result(10)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.mark.parametrize(
    ("token", "cause"),
    [("", "has no token"), ("secret\nword", "not a bot's token"), ("secret", "doesn't accept")],
)
def test_without_a_good_token_it_says_what_to_do(mock, monkeypatch, tmp_path, token, cause):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    said = cli("discord", tmp_path / "save", code=1).output
    assert cause in said and "Reset Token" in said and "DISCORD_TOKEN" in said
    assert "secret" not in said


def test_without_the_extra_it_says_how_to_install_it(mock, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "discord", None)
    assert 'pipx install --force ".[discord]"' in cli("discord", tmp_path / "s", code=1).output


def test_a_gateway_that_never_answers_is_named(mock, tmp_path):
    mock.has_gateway = False
    said = cli("discord", tmp_path / "save", code=1).output
    assert "can't reach Discord" in said and "Traceback" not in said and TOKEN not in said


def test_it_invites_resumes_and_posts_through_faults(mock, monkeypatch, tmp_path, caplog):
    with new_save(tmp_path / "save", sheets(4, "pendragon"), seed=1) as save:
        Channel.open(save, host := save.tournament(), "1", "2", "3")
        host.withdraw("Aldo")
    mock.faults, mock.drops, mock.wanted = ["limit", "cut"], 1, 1
    monkeypatch.setattr(bot, "TICK", 0.02)
    monkeypatch.setenv("DISCORD_TOKEN", f' "Bot {TOKEN}"\n')
    with caplog.at_level(logging.INFO, "discord"):
        done = cli("discord", tmp_path / "save", code=1)

    asked = parse_qs(urlsplit(done.stdout.split()[-1]).query)
    assert asked["client_id"] == ["7"] and asked["scope"] == ["bot applications.commands"]
    assert int(asked["permissions"][0]) == sum(1 << bit for bit in (10, 11, 15, 35, 38))
    assert [one["op"] for one in mock.hellos] == [2, 6] and mock.hellos[0]["d"]["intents"] == 1
    assert len(mock.tries) == 3 and len(set(mock.tries)) == len(mock.posts) == 1
    assert b"withdraws Aldo" in mock.posts[0] and "Reset Token" in done.stderr
    assert "Traceback" not in done.output and TOKEN not in done.output + caplog.text
    assert TOKEN.encode() not in (tmp_path / "save").read_bytes()
