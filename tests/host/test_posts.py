"""A hosted tournament's posts: its dialect, their parts, and the short ones for Discord."""

import json

import pytest
from helpers import cli
from host.hosted import RULES, field_text, sheets, words

from tiltyard.engine.events import MatchEnded
from tiltyard.render import narrate, render, render_parts
from tiltyard.render.chat import with_file
from tiltyard.render.roles import narrate_with_roles


def test_a_tournament_remembers_its_dialect(tmp_path):
    save = tmp_path / "a.db"
    assert "[size=18pt]" in cli("new", save, "-", "--dialect", "smf", input=field_text()).stdout
    assert "[size=14pt]" in cli("advance", save, "--force").stdout
    assert "[" not in cli("post", save, "--format", "text").stdout + cli("status", save).stdout
    cli("settings", save, "--dialect", "mush")
    cli("undo", save)
    parts = json.loads(cli("post", save, "--parts").stdout)
    assert parts[0].startswith("@emit ")
    assert "\n".join(parts) + "\n" == cli("post", save).stdout


@pytest.mark.parametrize("rules", RULES)
def test_discord_leads_with_the_results_in_a_message_or_two_and_loses_nothing(start, rules):
    host = start(sheets(16 if rules == "kingdom" else 8, rules))
    for _ in range(2):
        entry = host.advance(force=True)
        wording = host.view().rules.wording
        assert narrate_with_roles(entry.events, wording, True) == narrate(entry.events, wording)
        blocks = host.view().post()
        messages, file = with_file(blocks)
        assert len(messages) <= 2 and file.strip() in ("", words(blocks))
        results = [one for one in blocks if getattr(one, "role", "") == "result"]
        assert len(results) == sum(isinstance(one, MatchEnded) for one in entry.events)
        assert messages[0].startswith(render([blocks[0], *results], "discord"))
        assert "Orders are due from" in "".join(messages)
        posted = {
            line.lstrip("# ") for x in render_parts(blocks, "discord") for line in x.split("\n")
        }
        for block in blocks:
            assert render([block], "discord").lstrip("# ").split("\n")[0] in posted


def test_the_details_can_go_into_a_file(start, tmp_path):
    host = start(sheets(8))
    host.advance(force=True)
    file = tmp_path / "turn.txt"
    asked = ("post", host.path, "--format", "discord")
    assert len(json.loads(cli(*asked, "--parts", "--attach", file).stdout)) <= 2
    assert file.read_text("utf-8") == cli("post", host.path).stdout
    assert "--attach" in cli(*asked).stderr
    cli(*asked, "--attach", host.path, code=1)
    cli("post", host.path, "--attach", file, code=2)
