"""Signing up and giving orders."""

import json

import pytest
from chat.server import labels, last, menus, on_a_server, text
from host.hosted import sheet

from tiltyard.host import GM, Viewer
from tiltyard.host.access.links import Links
from tiltyard.host.access.signups import SignUps


def sealed(server, name):
    order = server.host.view(Viewer(name)).orders.get(name)
    return order and order.text


@on_a_server
async def test_a_sheet_is_pasted_mended_attached_sent_back_and_admitted(server):
    await server.says(server.gm, "gm start", game="kingdom")
    too_good = sheet("Aldo").replace("Eye: 2", "Eye: 9")
    assert "still in the box" in text(await server.signs_up("Aldo", too_good))
    aldo = server.players["Aldo"]
    box = await server.says(aldo, "signup")
    assert "Eye: 9" in box.modal["components"][0]["component"]["value"]
    as_saved = sheet("Aldo", more="Stances: Lion\nEDIT: Stances: Boar").encode("utf-16")
    receipt = text(await aldo.submit_modal(box, {"file": ("aldo.txt", as_saved)}))
    assert "waits" in receipt and "Stances: Boar" in receipt

    waiting = await server.presses(server.gm, "Review (GM)")
    assert "Eye: 2" in text(waiting) and "Boar" not in text(waiting)
    assert f"<@{aldo.id}>" in text(waiting)
    why = await server.gm.click(last(waiting), label="Send back")
    await server.gm.submit_modal(why, {"text": "too dull"})
    assert "too dull" in text(await server.says(aldo, "sheet"))

    await server.says(aldo, "signup", file=("aldo.txt", as_saved))
    seen = last(await server.says(server.gm, "gm admit"))
    await server.signs_up("Aldo", sheet("Sir Aldo", more="Stances: Boar"))
    assert "has changed" in text(await server.gm.click(seen, label="Admit"))
    (link,) = SignUps(server.host).numbers()
    SignUps(server.host).admit(link)  # as the web's desk does
    assert "Stances: Boar" in text(await server.says(aldo, "standing"))
    assert Links(server.save.database).linked(server.host, server.host.view()) == []
    assert not any("Boar" in one.content for one in server.posts)
    assert str(aldo.id) not in json.dumps(server.host.view(GM).export())

    preview = await server.says(server.gm, "mend withdraw", entrant="Aldo")
    await server.gm.click(last(preview), label="Go ahead")
    assert "waits" in text(await server.signs_up("Aldo", sheet("Bram")))


def in_the_box(opened):
    return opened.modal["components"][0]["component"].get("value")


@on_a_server
async def test_an_admitted_sheet_is_changed_by_the_gms_leave_until_the_draw(server):
    async def admits():
        waiting = await server.says(server.gm, "gm admit")
        seen = text(waiting)
        await server.gm.click(last(waiting), label="Admit")
        return seen

    await server.started("kingdom")
    await server.signs_up("Aldo", sheet("Aldo", more="Stances: Boar"))
    aldo = server.players["Aldo"]
    assert "Stances: Boar" in in_the_box(await server.presses(aldo, "Sign up"))
    await admits()
    entered = in_the_box(box := await server.says(aldo, "signup"))
    assert "entered already" in text(await aldo.submit_modal(box, {"text": entered}))
    renamed = ("aldo.txt", sheet("Sir Aldo", more="When Behind: Lion").encode())
    await aldo.submit_modal(await server.says(aldo, "signup"), {"text": entered, "file": renamed})
    assert list(server.host.view().ids) == ["Aldo"] and "changed sheet" in server.posts[-1].content
    seen = await admits()
    assert "Name from Aldo to Sir Aldo" in seen and "Lion" not in seen
    assert "Stances: Boar; When Behind: Lion" in text(await server.says(aldo, "standing"))
    assert f"<@{aldo.id}>" in text(await server.says(server.gm, "sheet", entrant="Sir Aldo"))
    assert "<@" not in text(await server.says(aldo, "sheet", entrant="Sir Aldo"))

    await server.signs_up("Aldo", sheet("Too Late"))
    assert Links(server.save.database).linked(server.host, server.host.view()) == []
    server.host.add_stock(1)
    server.host.draw()
    assert "Too Late" not in text(await server.says(aldo, "sheet"))
    assert text(await server.says(server.gm, "gm admit")) == "No sheet waits."
    assert "entries are closed" in text(await server.presses(aldo, "Sign up"))
    await server.says(server.gm, "gm player", entrant="Sir Aldo", member=server.gm)
    assert SignUps(server.host).numbers() == []


@on_a_server
async def test_names_and_zones_are_offered_as_they_are_typed(server):
    async def offered(command, option, typed):
        choices = await server.gm.autocomplete(server.channel, command, option, typed)
        return [one["value"] for one in choices]

    assert await offered("gm order", "entrant", "") == []
    await server.taken_up(size=["Zo\xeb \N{HORSE}", *(f"Knight {n}" for n in range(30))], players=0)
    assert await offered("mend result", "loser", "zoe") == ["Zo\xeb \N{HORSE}"]
    assert len(await offered("sheet", "entrant", "kn")) == 25
    assert await offered("gm deadline", "zone", "new y") == ["America/New_York"]


@on_a_server
async def test_menus_outlast_a_restart_and_a_past_turn_is_refused(server):
    aldo, bram = await server.taken_up()
    post = server.with_button("Give orders")
    form = last(await server.presses(aldo, "Give orders"))
    await server.picks(aldo, form, "Bout 2: Eagle")
    box = await bram.click(last(await server.says(bram, "order")), label="Write it out")
    await server.restart()
    await server.picks(aldo, form, "When Behind: Lion")
    assert sealed(server, "Aldo") is None
    receipt = text(await aldo.click(form, label="Seal my order"))
    assert sealed(server, "Aldo") == "Stances: Lance, Eagle, Lance, Lance, Lance; When Behind: Lion"
    assert sealed(server, "Aldo") in receipt
    await bram.submit_modal(box, {"text": "always Boar"})
    assert "Boar" in sealed(server, "Bram")
    again = last(await aldo.click(form, label="Change it"))
    assert [x["label"] for x in menus(again)[1]["options"] if x["default"]] == ["Bout 2: Eagle"]

    assert in_the_box(await aldo.click(again, label="Write it out")) == sealed(server, "Aldo")

    server.host.advance(force=True)
    before = server.host.version()
    assert "turn 1, which has been played" in text(await aldo.click(post, label="Give orders"))
    assert "turn 1, which has been played" in text(await aldo.click(again, label="Seal my order"))
    server.host.undo(reopen=True)
    assert "turn 1, which was undone" in text(await aldo.click(again, label="As usual"))
    assert server.host.version().version == before.version + 1


@pytest.mark.long
@on_a_server
async def test_the_whole_market_is_on_offer_and_a_basket_takes_two_of_a_kind(server):
    await server.taken_up(players=4)
    server.host.advance(force=True)
    name = server.host.view().called[0]
    player, view = server.players[name], server.host.view(Viewer(name))
    form = last(await server.says(player, "order"))
    (wares,) = (one.choices for one in view.order_form().menu if one.what == "Buy")
    buying = [one for one in menus(form) if one["placeholder"].startswith("Buy")]
    offered = [x["label"] for one in buying for x in one["options"]]
    assert len(wares) > 25 and offered == ["Buy: nothing", *(one.label for one in wares)]
    for label in ("Spruce Lance", "Buy: nothing", "Common Oak Lance", "Common Oak Lance"):
        await server.picks(player, form, label)
    await server.picks(player, form, "Action: train Eye")
    assert f"ducats {view.tournament.sheets[name].ducats - 140:,}" in form.content
    await player.click(form, label="Seal my order")
    meaning = server.host.dry_run(name, sealed(server, name)).meaning
    assert (meaning["action"], meaning["buy"]) == ("train Eye", ["Common Oak Lance"] * 2)
    assert "Tunian Oak" in text(await server.says(player, "market"))

    warned = await server.says(player, "order", words="train Eye; sell Teak; sell Teak")
    assert "Not sealed yet" in text(warned) and "sell" not in sealed(server, name)
    assert "sell Teak" in in_the_box(await player.click(last(warned), label="Change it"))
    await player.click(last(warned), label="Seal it anyway")
    assert "sell" in sealed(server, name)


@on_a_server
async def test_a_live_match_is_played_in_its_thread(server):
    aldo, bram, cora, dain = await server.taken_up(players=4)
    await server.says(server.gm, "gm settings", live=True)
    await server.says(server.gm, "gm deadline", first="2099-03-26 20:00", zone="London", every=2)
    for one in (aldo, bram, cora, dain):
        await server.says(one, "order", words="as usual")
    ours, theirs = server.channel.threads
    assert (ours.name, theirs.name) == ("Aldo v Bram", "Cora v Dain")
    call, posts = server.with_button("Lion", ours), len(server.posts)
    assert labels(call)[:4] == ["Lance", "Eagle", "Boar", "Lion"]
    assert "another player's" in text(await cora.click(call, label="Lion"))
    assert sealed(server, "Cora") is None
    assert "Stance: Lion" in text(await aldo.click(call, label="Lion"))
    assert ours.history(viewer=bram)[-1].id == call.id
    await bram.click(call, label="Lion")
    for one in (cora, dain):
        await one.click(server.with_button("Lion", theirs), label="Keep to my plan")
    story, next_call = ours.history()[-2:]
    assert "Bout 2. Lion meets Lion" in story.content and "Cora" not in story.content
    assert "lances" in next_call.content and "lances.*" not in story.content
    assert not any("Bout 1." in one.content for one in server.posts)
    assert "Lion" in labels(next_call) and len(server.posts) == posts
    assert "The turn resolves on <t:" in next_call.content
    assert "has been played" in text(await aldo.click(call, label="Boar"))
    assert "/gm resolve plays" in text(await server.presses(server.gm, "Resolve (GM)"))

    server.env.backend.delete_channel(ours.id)
    server.host.advance(force=True)
    await server.tick()
    (moved,) = (one.content for one in server.posts[posts:] if "Bout 3" in one.content)
    assert "Aldo" in moved and "Cora" not in moved


@pytest.mark.parametrize("how", ["forfeit", "the GM's ruling"])
@on_a_server
async def test_a_thread_is_told_when_the_gm_ends_its_match(server, how):
    await server.taken_up(players=0, pace="choice")
    server.host.advance(force=True)
    await server.tick()
    if how == "forfeit":
        server.host.withdraw("Cora")
    else:
        server.host.correct_result("Dain", "Cora", "rain")
    await server.tick()
    told = [one.history()[-1].content for one in server.channel.threads]
    assert "choose" in told[0] and f"Dain wins by {how}" in told[1]
    assert sum(one.content.count("forfeits to Dain") for one in server.posts) == (how == "forfeit")
