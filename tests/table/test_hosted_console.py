"""The console's standings, and the console on a hosted tournament."""

import json

import pytest
from helpers import cli, cli_json

import tiltyard
from tiltyard.host import new_save, open_save, verify

KNIGHT = "SIZ: 14\nDEX: 12\nSTR: 12\nCON: 14\nLance: 15\nSword: 15\nHorsemanship: 12\nTourney: 9\n"
FIELD = "".join(f"Name: {name}\n{KNIGHT}\n" for name in ("Aldo", "Bram", "Cora", "Dita"))
# Showmanship, two lances, the damage and the fall: the first side unhorses the second.
UNHORSING = "19\n19\n14\n3\n28\n2\n"


def test_the_console_counts_wins_and_losses(tmp_path):
    (path := tmp_path / "knights.txt").write_text(FIELD, "utf-8")
    typed = f"joust Aldo vs Bram\n{UNHORSING}joust Aldo vs Cora\n{UNHORSING}standings\n"
    table = cli("console", path, input=typed).stdout.partition("Standings")[2]
    assert table.split()[-9:] == ["Aldo", "2", "0", "Bram", "0", "1", "Cora", "0", "1"]


def test_matches_that_are_due_go_into_the_save_and_others_do_not(tmp_path):
    path, names = tmp_path / "tourney.db", ["Aldo", "Bram", "Cora", "Dita"]
    with new_save(path, tiltyard.validate_text(FIELD, "pendragon"), draw=False) as save:
        save.tournament().draw(names)
    typed = f"joust Dita vs Aldo\n{UNHORSING}joust Bram vs Aldo\n{UNHORSING}advance\n"
    first = cli("console", path, input=typed, code=1)
    assert "it was practice" in first.stdout
    assert "isn't over. To be played (Half-finals): Cora vs Dita" in first.stderr
    typed = f"match Cora vs Dita\n{UNHORSING}advance\nmatch Aldo vs Cora\n{UNHORSING}"
    assert "Aldo is the champion" in cli("console", path, input=typed).stdout
    with open_save(path) as save:
        host = save.tournament()
        assert [one.wounds for one in host.view().tournament.sheets.values()] == [0, 12, 12, 12]
        assert verify(host.view().export()).by_hand == 3 * len(UNHORSING.split())
        assert len(host.view().replays) == 3


def hosted(tmp_path, **settings):
    path, field = tmp_path / "tourney.db", tiltyard.validate_text(FIELD, "pendragon")
    new_save(path, field, as_listed=True, **settings).close()
    return path


@pytest.mark.long
def test_a_match_that_is_broken_off_goes_on_where_it_stood(tmp_path):
    path, (first, rest) = hosted(tmp_path), (UNHORSING[:9], UNHORSING[9:])
    for pair in ("Aldo vs Bram", "Cora vs Dita"):
        left = cli("console", path, input=f"joust {pair}\n{first}", code=1)
        assert "on record as far as it went" in left.stderr
    assert "To be played (Half-finals): Aldo vs Bram." in (
        cli("console", path, input=f"joust Cora vs Dita\n{rest}").stdout
    )
    cli("advance", path, "--force")


def test_the_table_command_takes_up_a_game_by_post_and_hands_it_back(tmp_path):
    path = hosted(tmp_path)
    typed = f"\n19\n20\nundo\n{UNHORSING[3:]}"
    assert (
        "by post" in cli("table", "--resume", path, "--by-hand", "all", input=typed, code=1).stderr
    )
    assert cli_json("status", path)["waiting_on"] == ["Cora", "Dita"]
    cli("advance", path, "--force")
    ended = cli("table", "--resume", path, "--format", "json", input="finish\n\n")
    with open_save(path) as save:
        checked = verify(save.tournament().view().export())
    assert (checked.by_hand, checked.champion) == (6, json.loads(ended.stdout)["champion"])


def test_a_log_pasted_together_with_its_call_plays_the_match(tmp_path):
    (path := tmp_path / "knights.txt").write_text(FIELD, "utf-8")
    log = (
        "joust Aldo vs Bram",
        "Aldo checked his Tourney of 9, he rolled 19.",
        "Bram checked his Tourney of 9, he rolled 19.",
        'Bram says, "Have at you!"',
        "Aldo checked his Lance of 15, he rolled 14.",
        "Bram checked his Lance of 15, he rolled 3.",
        "Aldo rolls 6d6 and gets (6 4 5 6 6 1) for a total of: (28)",
        "Bram rolls 1d6 and gets (2) for a total of: (2)",
        "standings",
        "heal all",
    )
    said = cli("console", path, input="\r".join(log)).stdout  # one answer, as a paste is
    assert said.split()[-9:] == ["Aldo", "1", "0", "Bram", "0", "1", "Bram", "is", "healed."]
