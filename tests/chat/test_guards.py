"""Who may do what, and what happens when Discord or the network fails."""

import asyncio
import threading
from datetime import timedelta

import jsonschema
import pytest
from chat.server import check_request, labels, last, on_a_server, text
from host.hosted import sheet

from tiltyard.chat import bot
from tiltyard.chat.channel import Channel
from tiltyard.host import Host, Viewer, backup, open_save, restore
from tiltyard.host.jobs.deadlines import Deadlines


def turn_posts(server, turn):
    return [one for one in server.posts if f"## Turn {turn} " in one.content]


async def twice(server, act):
    """Discord delivers a second press before the first is answered."""
    backend, emit = server.env.backend, server.env.backend.emit

    def doubled(event, payload, *more, **named):
        emit(event, payload, *more, **named)
        if event == "INTERACTION_CREATE":
            first = backend.interactions[int(payload["id"])]
            second = backend.new_interaction(
                first.type, first.channel_id, first.user_id, first.guild_id
            )
            second.source_message_id = first.source_message_id
            emit(event, payload | {"id": str(second.id), "token": second.token}, *more, **named)

    backend.emit = doubled
    await act
    del backend.emit
    first, second = list(backend.interactions.values())[-2:]
    assert first.responded and second.responded and first.user_id == second.user_id


@on_a_server
async def test_nobody_acts_for_another_or_from_another_server(server):
    aldo, _ = await server.taken_up()
    stranger, before = server.member("stranger"), server.host.version()
    assert "no entrant" in text(await server.presses(stranger, "Give orders"))
    assert "Only the GM" in text(await server.presses(aldo, "Resolve (GM)"))
    samples = {3: "Bram", 4: 1, 6: aldo, 11: ("sheets.txt", sheet("Edda").encode())}
    for command in server.env.bot.tree.walk_commands():
        if command.parent:
            needed = [one for one in command.parameters if one.required or one.name == "text"]
            options = {
                x.name: x.choices[0].value if x.choices else samples[x.type.value] for x in needed
            }
            refusal = text(await server.says(aldo, command.qualified_name, **options))
            assert refusal.startswith("Only the "), command.name

    guild, elsewhere = server.another()
    gm, player = (guild.add_member(one.user) for one in (server.gm, aldo))
    for member in (gm, player):
        server.env.backend.get_guild(guild.id).owner_id = member.id
        assert "No tournament" in text(await member.slash(elsewhere, "order", words="Lion"))
    server.env.bot.owners.clear()
    server.env.backend.get_guild(guild.id).owner_id = gm.id
    assert "Only the bot's owner" in text(await gm.slash(elsewhere, "gm start"))
    rows = [one.to_dict() for one in server.with_button("Give orders").components]
    backend = server.env.backend
    backend.create_message(elsewhere.id, backend.bot_user.id, "a copy", components=rows)
    assert "not held in this server" in text(
        await gm.click(elsewhere.last_message, label="Resolve (GM)")
    )
    assert server.host.version() == before

    role = server.guild.create_role("Marshals")
    marshal = server.member("marshal", roles=[role])
    await server.says(server.gm, "gm role", role=role)
    assert "next turn" in text(await server.says(marshal, "gm note", text="Rain."))


@on_a_server
async def test_a_double_press_acts_once(server):
    await server.taken_up("pendragon", size=8, players=0)
    asked = last(await server.says(server.gm, "gm resolve"))
    await twice(server, server.gm.click(asked, label="Resolve with their standing orders"))
    assert server.host.view().turn == 2 and len(turn_posts(server, 1)) == 1

    server.host.orders("\n".join(f"{x}: as usual" for x in server.host.view().called))
    await twice(server, server.says(server.gm, "gm resolve"))
    assert server.host.view().turn == 3
    preview = await server.says(server.gm, "mend undo", reason="a slip")
    assert "The results of turn 2" in text(preview) and server.host.view().turn == 3
    await twice(server, server.gm.click(last(preview), label="Go ahead"))
    assert server.host.view().turn == 2 and "undoes turn 2" in server.posts[-1].content

    preview = await server.says(server.gm, "mend undo")
    server.host.note("Something else.")
    assert "look again" in text(await server.gm.click(last(preview), label="Go ahead"))
    assert server.host.view().turn == 2


@on_a_server
async def test_names_ping_nobody_and_long_ones_fit(server):
    names = ["@everyone", f"<@{server.gm.id}>", "@here " + "\N{HORSE}" * 40 + "a", "b" * 60]
    await server.taken_up(size=names, players=4, pace="choice")
    await server.says(server.players[names[0]], "order")
    server.host.advance(force=True)
    await server.says(server.gm, "gm remind")
    await server.says(server.gm, "roll", dice="2d6 # @everyone")
    threads = server.channel.threads
    said = [*server.posts, *(message for one in threads for message in one.history())]
    assert threads and any("everyone" in one.content for one in said)
    assert not any(one.mentions or "@everyone" in one.content for one in said)


@on_a_server
async def test_faults_lose_no_order_and_no_post(server, caplog):
    aldo, _ = await server.taken_up("pendragon", size=8)
    server.env.inject_error("POST", "/interactions/*", status=503)
    assert not (await server.says(aldo, "order", words="Mercy: yes")).acknowledged
    assert server.host.view(Viewer("Aldo")).orders["Aldo"].text == "Mercy: yes"

    server.env.inject_error("POST", "/channels/*/messages", status=429, times=3)
    for _ in range(2):
        server.host.advance(force=True)
        await server.tick()
    assert not turn_posts(server, 1) and caplog.text.count("will try again") == 1
    backup(server.path, copy := server.path.with_suffix(".copy"))
    restore(server.path, copy)
    await server.restart()
    await server.tick(2 * bot.PAUSE + 1)
    (first,), (second,) = turn_posts(server, 1), turn_posts(server, 2)
    assert first.id < second.id and Channel.all(server.save)[0].unsent() == {}
    tries = [x.json for x in server.env.http_requests if "## Turn 1 " in str(x.json)]
    assert len(tries) == 4 and len({one["nonce"] for one in tries}) == 1
    assert tries[0]["enforce_nonce"] and "Aldo" in text(await server.says(aldo, "sheet"))


@on_a_server
async def test_a_refused_text_is_attached_and_a_lost_channel_holds_up_no_other(server):
    await server.taken_up()
    server.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await server.says(server.gm, "gm remind")
    assert b"still wait on" in await server.posts[-1].attachments[0].read()
    assert "Give orders" in labels(server.posts[-1])

    first, yard = server.host, server.guild.create_text_channel("yard")
    await server.gm.slash(yard, "gm start", game="pendragon", name="Summer")
    server.env.backend.delete_channel(server.channel.id)
    first.advance(force=True)
    for count in (1, 2, 3):
        server.host.add_stock(1)
        await server.tick()
        assert sum("seal at entry" in one.content for one in yard.history()) == count + 1
    assert f"posts of {first.name}." in text(await server.gm.slash(yard, "gm settings"))


@on_a_server
async def test_work_is_deferred_kept_off_the_loop_and_answered_while_its_token_lasts(
    server, monkeypatch
):
    aldo, _ = await server.taken_up()
    loop, order = asyncio.get_running_loop(), Host.order

    def once_deferred(host, *arguments, **named):
        # aiohttp needs asyncio's own threads, to look up Discord's address.
        assert not threading.current_thread().name.startswith(("Main", "asyncio"))
        pressed = list(server.env.backend.interactions.values())[-1]

        async def deferred():
            return pressed.deferred

        assert asyncio.run_coroutine_threadsafe(deferred(), loop).result(5)
        return order(host, *arguments, **named)

    monkeypatch.setattr(Host, "order", once_deferred)
    assert "is sealed" in text(await server.says(aldo, "order", words="Lion"))

    assert bot.LONGEST_WORK < 15 * 60
    monkeypatch.setattr(bot, "LONGEST_WORK", 0)
    assert "longer than Discord will wait" in text(await server.says(aldo, "sheet"))


@on_a_server
async def test_a_deadline_reminds_those_who_ask_and_fires_once_beside_the_web_host(server):
    aldo, bram, _ = await server.taken_up("pendragon", size=8, players=3)
    await server.says(server.gm, "gm deadline", first="2099-03-26 20:00", zone="London", every=2)
    for one in (aldo, bram):
        await server.says(one, "reminders")
    await server.says(bram, "order", words="as usual")
    due = server.host.view().deadline
    for hours, pings in ((13, []), (11, [[aldo.id]]), (10, [[aldo.id]])):
        server.save.now = lambda hours=hours: due - timedelta(hours=hours)
        await server.tick()
        assert [one.raw_mentions for one in server.posts if one.raw_mentions] == pings

    with open_save(server.path) as web:
        web.now = server.save.now = lambda: due
        beside = threading.Thread(target=Deadlines(web.tournament()).keep)
        beside.start()
        await server.tick(2)
        beside.join()
    await server.tick()
    assert server.host.view().turn == 2 and len(turn_posts(server, 1)) == 1
    assert f"<t:{int((due + timedelta(days=2)).timestamp())}:R>" in server.posts[-1].content


@pytest.mark.parametrize(
    "control",
    [
        {"type": 2, "style": 1, "custom_id": "x" * 101},
        {"type": 3, "custom_id": "x", "options": [{"label": "a", "value": "a"}] * 26},
    ],
)
def test_the_schemas_refuse_what_is_past_a_limit(control):
    with pytest.raises(jsonschema.ValidationError):
        check_request(
            "POST", "/channels/1/messages", {"components": [{"type": 1, "components": [control]}]}
        )
