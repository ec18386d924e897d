"""A group that has only Discord: rulings, teams, sequels, and places that go wrong."""

import discord
import pytest
from chat.server import labels, last, on_a_server, text
from host.hosted import sheet

import tiltyard
from tiltyard import rulesets
from tiltyard.chat.channel import Channel
from tiltyard.host import verify

pytestmark = pytest.mark.long


async def rules(server, command, **options):
    """Previews a ruling and goes ahead. Gives what the channel was told."""
    head, before = server.host.version(), len(server.posts)
    preview = await server.says(server.gm, command, **options, reason="for fun")
    assert server.host.version() == head and "Nothing." not in text(preview)
    assert "It is done" in text(await server.gm.click(last(preview), label="Go ahead"))
    return "\n".join(one.content for one in server.posts[before:])


async def to_the_end(server):
    while not server.host.view().champion:
        server.host.advance(force=True)
    await server.tick()


@on_a_server
async def test_each_ruling_is_previewed_and_posted_once(server):
    await server.taken_up()
    edda = ("edda.txt", sheet("Edda", more="Stances: Boar").encode("utf-16"))
    rulings = (
        ("gm give", {"entrant": "aldo", "prize": "200 ducats"}, "from 550 to 750"),
        ("gm modify", {"entrant": "everyone", "roll": "to hit", "amount": -1}, "everyone -1"),
        ("gm event", {"name": "Dwarven Caravan"}, "starts an event"),
        ("gm amend", {"rules": "bouts=3 | events=no"}, "bouts from 5 to 3"),
        ("mend substitute", {"entrant": "Dain", "sheet": edda}, "Edda takes the place"),
        ("mend substitute", {"entrant": "Cora", "stock": "Hedge Knight"}, "place of Cora"),
    )
    for command, options, news in rulings:
        posted = await rules(server, command, **options)
        assert news in posted and "Boar" not in posted
    await server.says(server.gm, "gm note", text="It rains.")
    await server.says(server.gm, "gm settings", show_odds=True)
    await to_the_end(server)
    await server.says(server.gm, "gm note", text="Thank you all.")
    said = "\n".join(one.content for one in server.posts)
    once = [*(news for *_, news in rulings), "It rains.", "may see the odds", "Thank you all."]
    assert [said.count(one) for one in once] == [1] * len(once)
    assert "dialect" not in said and verify(server.host.view().export())


@on_a_server
async def test_a_pendragon_gm_heals_and_runs_a_sequel_with_the_same_people(server):
    aldo, _ = await server.taken_up("pendragon")
    marshal = server.member("marshal", roles=[role := server.guild.create_role("Marshals")])
    await server.says(server.gm, "gm role", role=role)
    await server.says(server.gm, "gm settings", live=True)
    await server.says(server.gm, "gm deadline", first="2099-03-26 20:00", zone="London", every=2)
    server.env.bot.owners.clear()
    await rules(server, "mend sheet", entrant="Aldo", changes="Wounds=5")
    await rules(server, "gm heal", entrant="Aldo", wounds=2)
    assert "Wounds: 3" in text(await server.says(aldo, "sheet"))
    assert "not over yet" in text(await server.says(marshal, "gm sequel"))
    await to_the_end(server)

    await server.says(marshal, "gm sequel", name="Next year", carry="Glory and wounds")
    assert "Past champions" in server.posts[-1].content and "Sign up" in labels(server.posts[-1])
    assert text(await server.says(marshal, "gm draw")) == "The draw is made."
    assert "live: yes\n- early: yes" in text(await server.says(server.gm, "gm settings"))
    assert server.host.view().deadline.day == 26
    assert server.host.name == "Next year" and "Aldo" in text(await server.says(aldo, "sheet"))


@on_a_server
async def test_a_player_is_told_when_a_mend_voids_their_order(server):
    await server.taken_up(players=4)
    server.host.advance(force=True)
    name = server.host.view().called[0]
    await server.says(server.players[name], "order", words="train Eye; buy Thunderstroke")
    posted = await rules(server, "mend sheet", entrant=name, changes="ducats=0")
    assert f"New orders are due from {name}" in posted and "Thunderstroke" not in posted


@on_a_server
async def test_a_sign_up_is_told_what_it_misses_and_what_is_wrong_with_its_file(server):
    await server.says(server.gm, "gm start", game="pendragon", rules="programme=archery,duel")
    told = text(await server.signs_up("Bram", "Name: Bram\nBow: 12"))
    assert "not entered for the duel, which needs Sword" in told and "archery" not in told
    for data, cause in ((b"", "That file is empty"), (b"\x89PNG\0\0\1", "bram.png is not a text")):
        assert cause in text(await server.says(server.gm, "signup", file=("bram.png", data)))


@pytest.mark.parametrize("other", ["kingdom", "spearfall"])
@on_a_server
async def test_another_games_sheet_is_named_as_such(server, other):
    await server.says(server.gm, "gm start", game="pendragon")
    posted = tiltyard.write_sheets(tiltyard.example_sheets(other)[:1])
    told = text(await server.signs_up("Bram", posted))
    assert f"is a {other.title()} sheet, and the game is Pendragon" in told


@on_a_server
async def test_one_member_signs_up_a_team(server):
    def fighter(name):
        return f"Name: {name}\nTeam: Wolves\nAC: 15\nAttack: +6\nInitiative: +2\nCon Save: +3\n"

    await server.says(server.gm, "gm start", game="spearfall", rules="teams=yes")
    assert "all of a team's sheets" in server.posts[-1].content
    await server.signs_up("Maud", fighter("Maud") + "Stance: Wild\n\n" + fighter("Oda"))
    assert "all of a team's sheets" in text(await server.signs_up("Ulf", fighter("Ulf")))
    waiting = await server.says(server.gm, "gm admit")
    assert "### Wolves" in text(waiting) and "Wild" not in text(waiting)
    await server.gm.click(last(waiting), label="Admit")
    own = text(await server.says(server.players["Maud"], "sheet"))
    assert "Oda" in own and "Wild" in own
    assert "Wild" not in text(await server.says(server.gm, "sheet", entrant="Wolves"))


@pytest.mark.parametrize("game", rulesets.names())
@on_a_server
async def test_the_sheet_that_is_shown_can_be_pasted_back(server, game):
    await server.started(game)
    shown = last(await server.presses(server.gm, "Show me a sheet")).content
    assert "waits for the GM" in text(await server.signs_up("Aldo", shown.partition("\n")[2]))


@on_a_server
async def test_an_abandoned_tournament_frees_its_channel_and_stops_its_clock(server):
    aldo, _ = await server.taken_up()
    gm, old = server.gm, server.host
    await server.says(gm, "gm deadline", first="2099-03-26 20:00", zone="London", every=2)
    await server.says(gm, "gm remind")
    assert server.posts[-1].content.count("The turn resolves on") == 1
    assert "/gm abandon" in text(await server.says(gm, "gm start", game="pendragon"))
    await gm.click(last(await server.says(gm, "gm abandon")), label="Abandon it")
    assert old.view().clock.paused
    assert "not held" in text(await server.presses(aldo, "Give orders"))
    assert "paused" in text(await server.says(gm, "gm start", name=old.name))
    await server.says(gm, "gm deadline", first="2099-04-01 20:00", zone="London", every=2)
    assert old.view().deadline.day == 1
    assert "is sealed" in text(await server.says(aldo, "order", words="Lion"))


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (400, 50083), (404, 10003)])
@on_a_server
async def test_the_gm_is_told_of_posts_that_wait(server, status, code):
    aldo, _ = await server.taken_up()
    server.env.inject_error("POST", "/channels/*/messages", status=status, code=code, times=2)
    assert "They wait" in text(await server.says(server.gm, "gm remind"))
    assert "They wait" not in text(await server.says(aldo, "sheet"))
    await server.tick(6)
    assert sum("Reminder" in one.content for one in server.posts) == 1


@on_a_server
async def test_a_live_thread_lasts_a_week_and_is_told_of_an_undo(server):
    await server.taken_up("spearfall", pace="choice")
    for _ in range(2):
        server.host.advance(force=True)
    await server.tick()
    made = [x.json for x in server.env.http_requests if x.path.endswith("/threads")]
    assert [one["auto_archive_duration"] for one in made] == [7 * 24 * 60] * 2
    await rules(server, "mend undo")
    for thread in server.channel.threads:
        assert sum("undone or mended" in one.content for one in thread.history()) == 1


@pytest.mark.parametrize("kind", ["forum", "thread"])
@on_a_server
async def test_a_tournament_is_held_in_a_forum_post_or_a_thread(server, kind):
    await server.started("kingdom")
    parent = server.guild.create_forum_channel("games") if kind == "forum" else server.channel
    await server.tick()
    opening = (
        {"content": "Ours"} if kind == "forum" else {"type": discord.ChannelType.public_thread}
    )
    await server.env.bot.get_channel(parent.id).create_thread(name="Summer", **opening)
    server.env.http_requests.clear()  # that request was the test's own
    (server.channel,) = parent.threads
    await server.says(server.gm, "gm start", game="spearfall", name="Summer")
    await server.says(server.gm, "gm settings", live=True)
    await server.signs_up("Aldo", sheet("Aldo", "spearfall"))
    await server.gm.click(last(await server.says(server.gm, "gm admit")), label="Admit")
    await server.says(server.gm, "gm stock", count=1)
    await server.says(server.gm, "gm draw")
    await server.says(server.players["Aldo"], "order", words="as usual")
    assert "is sealed" in text(await server.presses(server.players["Aldo"], "Keep to my plan"))
    assert not any(one.unsent() for one in Channel.all(server.save))


@on_a_server
async def test_a_user_who_has_left_the_server_gets_no_entrant(server):
    await server.taken_up(players=0)
    gone = server.env.create_user("gone")
    refusal = await server.says(server.gm, "gm player", entrant="Aldo", member=gone)
    assert "not a member" in text(refusal)
