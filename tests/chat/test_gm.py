"""The GM's other commands, several tournaments, and large fields."""

import pytest
from chat.server import labels, last, on_a_server, text
from host.hosted import field_text, sheet
from postgres import postgres_server, postgres_url  # noqa: F401

from tiltyard.chat.bot import Bot
from tiltyard.host import Viewer, open_save, restore, verify
from tiltyard.host.sequel import add_sequel
from tiltyard.text import MAX_FILE_BYTES

pytestmark = pytest.mark.long


@on_a_server
async def test_starting_needs_a_game_permissions_and_a_free_channel(server):
    gm, backend = server.gm, server.env.backend
    assert "which game" in text(await server.says(gm, "gm start"))
    (ours,) = (x for x in backend.get_guild(server.guild.id).roles.values() if x.managed)
    ours.permissions ^= 1 << 15
    assert "here: attach files" in text(await server.says(gm, "gm start", game="kingdom"))
    ours.permissions ^= 1 << 15
    bad, good = (("house.toml", rule) for rule in (b"boots = 3", b"\xef\xbb\xbfbouts = 3\r\n"))
    assert "bouts" in text(await server.says(gm, "gm start", game="kingdom", rules_file=bad))
    assert server.save.tournaments() == []
    await server.says(gm, "gm start", game="kingdom", rules_file=good, name="Spring")
    assert server.host.view().house.bouts == 3
    assert "in this channel already" in text(await server.says(gm, "gm start", game="spearfall"))
    before = len(server.posts)
    (refusal,) = (await server.says(gm, "bracket")).followups
    assert "/gm draw" in refusal.content and refusal.ephemeral and len(server.posts) == before
    huge = ("sheets.txt", b"x" * (MAX_FILE_BYTES + 1))
    assert "too large" in text(await server.says(gm, "gm enter", sheets=huge))

    yard, lobby = map(server.guild.create_text_channel, ("yard", "lobby"))
    await gm.slash(yard, "gm start", game="pendragon", name="Summer")
    await server.says(gm, "gm enter", sheets=("sheets.txt", field_text(2).encode()))
    await gm.slash(yard, "gm stock", count=3)
    assert [len(server.save.tournament(x).view().ids) for x in ("Spring", "Summer")] == [2, 3]
    assert "several tournaments" in text(await gm.slash(lobby, "market"))


@on_a_server
async def test_many_admissions_are_one_post(server):
    await server.started("kingdom")
    for name in ("Aldo", "Bram", "Cora"):
        await server.signs_up(name, sheet(name))
    before = len(server.posts)
    await server.gm.click(last(await server.says(server.gm, "gm admit")), label="Admit all 3")
    (post,) = server.posts[before:]
    assert post.content.count("Entered: ") == 3 and post.content.count("seal") == 1


@on_a_server
async def test_each_mend_is_previewed_done_and_posted(server):
    gm, _ = server.gm, await server.taken_up()
    await server.says(gm, "gm order", entrant="Cora", words="always Boar")
    box = await server.says(gm, "gm note")
    await gm.submit_modal(box, {"text": "It rains.\n\nIt pours."})
    server.host.advance(force=True)
    await server.tick()
    assert any("It pours." in one.content for one in server.posts)
    assert "to hit" in text(await server.says(gm, "mend rolls"))
    won, lost = next((x.winner, x.loser) for x in server.host.view().tournament.fixtures())
    for name, options, posted in (
        ("sheet", {"entrant": won, "changes": "Eye=3 | ducats+=5"}, "Eye from 2 to 3"),
        ("last", {}, "takes back"),
        ("result", {"winner": lost, "loser": won}, f"gave {lost} the match"),
        ("order", {"entrant": "Cora", "words": "always Lion"}, "retyped the orders of Cora"),
        ("roll", {"number": 1, "faces": "49"}, "changed roll 1"),
    ):
        head, before = server.host.version(), len(server.posts)
        dropped = last(await server.says(gm, f"mend {name}", **options, reason="a slip"))
        await gm.click(dropped, label="Leave it")
        preview = last(await server.says(gm, f"mend {name}", **options, reason="a slip"))
        assert server.host.version() == head and len(server.posts) == before
        assert "It is done" in text(await gm.click(preview, label="Go ahead"))
        assert "\n".join(one.content for one in server.posts[before:]).count(posted) >= 1
        assert "Resolve (GM)" in labels(server.posts[-1])
    assert verify(server.host.view().export())


@on_a_server
async def test_odds_advice_and_stock_sheets_keep_to_the_settings(server):
    await server.started("kingdom")
    gm = server.gm
    await server.signs_up("Aldo", sheet("Aldo"))
    await gm.click(last(await server.says(gm, "gm admit")), label="Admit")
    await server.says(gm, "gm stock", count=1)
    await server.says(gm, "gm draw")
    aldo, (stock,) = server.players["Aldo"], server.host.view().stock
    for command in ("odds", "advice"):
        assert "keeps the odds hidden" in text(await server.says(aldo, command))
    await server.says(gm, "gm settings", show_odds=True, hide_stock=True, allow_best=False)
    for command, options in (("odds", {}), ("advice", {}), ("sheet", {"entrant": stock})):
        assert "hidden" in text(await server.says(aldo, command, **options))
    assert "%" in text(await server.says(gm, "odds", entrant=stock, against="aldo"))
    assert "Let the solver choose" not in labels(last(await server.says(aldo, "order")))
    await server.says(gm, "gm settings", hide_stock=False, allow_best=True)
    advice = await server.says(aldo, "advice")
    assert "is sealed" in text(await aldo.click(last(advice), label="Seal order 1"))


@on_a_server
async def test_orders_ahead_standing_orders_and_the_clock(server):
    *_, edda = await server.taken_up(size=5, players=5)
    resting = next(x for x in server.players if x not in server.host.view().called)
    player = server.players[resting]
    box = await player.click(last(await server.presses(player, "Give orders")), label="Order ahead")
    receipt = await player.submit_modal(box, {"text": "always Lion"})
    assert "a later turn" in text(receipt) and server.host.view(Viewer(resting)).orders_ahead
    await player.click(last(receipt), label="Take it back")
    assert not server.host.view(Viewer(resting)).orders_ahead
    assert "Stances: Boar" in text(await server.says(edda, "standing", words="Stances: Boar"))

    await server.says(server.gm, "gm deadline", first="2099-03-26 20:00", zone="London", every=2)
    for change, news in (
        ("extend", "28 Mar"),
        ("pause", "paused"),
        ("resume", "28 Mar"),
        ("remove", "no"),
    ):
        await server.says(server.gm, "gm clock", change=change)
        assert news in server.posts[-1].content
    assert server.host.view().deadline is None


@on_a_server
async def test_accounts_go_on_to_postgres_and_to_a_sequel(server, postgres_url):  # noqa: F811
    aldo, _ = await server.taken_up("pendragon")
    server.path, old = postgres_url, server.path
    restore(postgres_url, old)
    await server.env.restart_bot(Bot(open_save(postgres_url)))
    server.env.bot.owners.add(server.gm.id)
    form = last(await server.presses(aldo, "Give orders"))
    assert "is sealed" in text(await aldo.click(form, label="Seal my order"))
    while not server.host.view().champion:
        server.host.advance(force=True)
    await server.tick()
    add_sequel(server.save, server.host, "Next year", (), seed=1).draw()
    assert "is held in this channel" in text(
        await server.says(server.gm, "gm start", name="Next year")
    )
    assert "is sealed" in text(await server.says(aldo, "order", words="Mercy: yes"))
    assert server.host.view().ready == ["Aldo"]


@on_a_server
async def test_a_large_fields_draw_and_rest_day_are_short(server):
    await server.taken_up(size=64, players=0)
    assert len(server.posts) <= 2 and server.posts[-1].attachments
    server.host.note("It rains.")
    for _ in range(2):
        before = len(server.posts)
        server.host.advance(force=True)
        await server.tick()
        assert len(server.posts) - before <= 2
    assert any("It rains." in one.content for one in server.posts)
    assert b"Balance is now" in await server.posts[-1].attachments[0].read()


@on_a_server
async def test_the_largest_field_keeps_within_the_limits(server):
    await server.taken_up("spearfall", size=256, players=1, pace="choice")
    await server.says(server.gm, "gm remind")
    server.host.advance(force=True)
    await server.tick()
    assert len(server.channel.threads) == len(server.host.view().under_way) == 128
    assert last(await server.says(server.gm, "standings")).attachments
    assert "Still waiting" in text(await server.says(server.gm, "gm resolve"))
