"""Whole tournaments of every registered game, with nothing but Discord's buttons and menus."""

import json
import os
import random
import subprocess
import sys

import pytest
from chat.server import labels, last, menus, on_a_server, text
from test_quintain import EXAMPLE, ROOT, write_dist_info

from tiltyard import example_sheets, rulesets, write_sheets
from tiltyard.host import verify

pytestmark = pytest.mark.long


async def orders_by_menu(server, player, luck):
    form = last(await server.presses(player, "Give orders"))
    for _ in range(2):
        if more := [one for one in labels(form) if one.startswith("More")]:
            await player.click(form, label=more[0])
        menu = luck.choice(menus(form))
        value = luck.choice([x["value"] for x in menu["options"] if "best" not in x["label"]])
        await player.select(form, [value], custom_id=menu["custom_id"])
    if "is sealed" not in text(await player.click(form, label="Seal my order")):
        assert "is sealed" in text(await player.click(form, label="As usual"))  # too dear


async def chooses_in_the_thread(server, name, luck):
    thread = [one for one in server.channel.threads if name in one.name.split(" v ")][-1]
    calls = [one for one in thread.history()[-2:] if labels(one)]
    (call,) = [
        one for one in calls if name in one.content.partition(", choose")[0].split("**")[-1]
    ][-1:]
    label = luck.choice(labels(call)[:-1])
    assert "is sealed" in text(await server.players[name].click(call, label=label))


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("game", rulesets.names())
@on_a_server
async def test_from_sign_up_to_champion(server, game, live):
    luck, gm = random.Random(game), server.gm
    await server.started(game)
    await server.says(gm, "gm settings", live=live, early=True, show_odds=True)
    for one in example_sheets(game)[:3]:
        assert "waits" in text(await server.signs_up(one.name, write_sheets([one])))
    asked = last(await server.says(gm, "gm draw"))
    await gm.click(asked, label="Review")
    await gm.click(asked, label="Admit all 3")
    await server.says(gm, "gm stock", count=1)
    assert text(await server.says(gm, "gm draw")) == "The draw is made."

    name = (server.host.view().called or list(server.players))[0]
    assert "%" in text(await server.says(server.players[name], "odds"))
    assert name in text(await server.says(server.players[name], "sheet"))
    advice = await server.says(server.players[name], "advice")
    assert "%" in text(advice) or "advice" in text(advice)
    while not (view := server.host.view()).champion:
        for name in view.waiting_on:
            if view.question(name):
                await chooses_in_the_thread(server, name, luck)
            else:
                await orders_by_menu(server, server.players[name], luck)
        if not view.waiting_on:
            await server.tick()
        assert server.host.view().turn > view.turn

    await server.tick()
    said = "\n".join(one.content for one in server.posts)
    assert view.seed in said and said.count("Entered: ") == 3
    if not live:
        assert [said.count(f"## Turn {n} ") for n in range(1, view.turn)] == [1] * (view.turn - 1)
    picture = (await server.says(gm, "bracket")).response
    assert not picture.ephemeral and (await picture.attachments[0].read()).startswith(b"\x89PNG")
    assert "is champion" in last(await server.says(gm, "standings")).content
    record = last(await server.presses(server.players[name], "Get the record")).attachments[0]
    assert verify(json.loads(await record.read())).champion == view.champion
    assert "is held in" in text(await server.says(gm, "gm start", game=game, name="The next"))


def test_a_game_from_another_package_plays_too(tmp_path):
    """In another process, so that no other test sees a fourth game."""
    write_dist_info(tmp_path)
    paths = (tmp_path, EXAMPLE, os.environ.get("PYTHONPATH", ""))
    done = subprocess.run(
        [sys.executable, "-m", "pytest", __file__, "-m", "long", "-k", "quintain"],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))},
        capture_output=True,
        text=True,
    )
    assert " 2 passed" in done.stdout, done.stdout + done.stderr
