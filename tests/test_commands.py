"""The commands' promises: keys, exit codes, clear refusals and a light start."""

import subprocess
import sys
from contextlib import suppress

import pytest
from helpers import DATA, cli, cli_json
from hypothesis import given
from hypothesis import strategies as st

import tiltyard

POST = DATA / "kingdom_post.txt"
ORDERS = DATA / "kingdom_orders.txt"


def test_play_gives_a_champion_and_the_matches():
    result = cli_json("play", POST, "--rules", "kingdom", "--lenient", "--seed", 1)
    assert [match["day"] for match in result["matches"]] == [1, 1, 3, 3, 5, 7, 9]
    assert all(match["winner"] in match["sides"] for match in result["matches"])
    assert result["champion"] == result["matches"][-1]["winner"]


def test_the_story_goes_to_standard_output_and_warnings_to_standard_error():
    result = cli("play", POST, "--lenient", "--seed", 1)
    assert result.stdout.count("Purses and lances") == 9
    assert result.stderr.count("warning:") == 3
    assert "warning" not in result.stdout


def test_an_unseeded_demo_says_how_to_see_it_again():
    result = cli("demo")
    assert cli("demo", "--seed", result.stderr.split()[-1]).stdout == result.stdout


def test_a_field_can_be_named_with_stock_opponents_and_paired_as_listed():
    names = ["Fulk", "Hedge Knight", "Aldith", "hedge knight"]
    matches = cli_json("play", ORDERS, *names, "--as-listed", "--seed", 1)["matches"]
    assert [one["sides"] for one in matches[:2]] == [names[:2], ["Aldith", "Hedge Knight 2"]]


def test_part_of_a_name_serves_unless_it_is_shared():
    assert cli_json("odds", POST, "2", "hedge")["names"] == ["Knight 2", "Hedge Knight"]
    assert "say which" in cli("odds", POST, "2", "Knight", code=1).stderr


def test_match_counts_wins():
    wins = cli_json("match", ORDERS, "Aldith", "Fulk", "--times", 200, "--seed", 1)["wins"]
    assert sum(wins) == 200
    assert 70 < wins[0] < 130


def test_match_with_given_dice():
    assert cli_json("match", ORDERS, "Drogo", "Fulk", "--dice", "1, 6,10,1,6")["winner"] == "Fulk"


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ("11", 'roll 1: Drogo, to hit: d10 can\'t show "11"; give a face from 1 to 10'),
        ("1,heads", "roll 2: Fulk, to keep balance: d6"),
        ("1,6", "the dice ran out after 2 rolls; next is Fulk, to hit: d10"),
        ("", "the dice ran out after 0 rolls"),
        ("1,6,10,1,6,3", "1 left over"),
    ],
)
def test_given_dice_must_fit(dice, message):
    result = cli("match", ORDERS, "Drogo", "Fulk", "--dice", dice, code=1)
    assert message in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "found no sheets"),
        (b"Dear all, the tourney is on.", "found no sheets"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"PK\x03\x04\x14\x00\x06\x00", "not a text file"),
    ],
)
@pytest.mark.parametrize("command", ["validate", "play", "odds"])
def test_a_file_without_sheets_gets_one_message(command, content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    (line,) = cli(command, tmp_path / "file", code=1).stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["validate", DATA / "absent.txt"], "can't read"),
        (["validate", DATA], "can't read"),
        (["match", ORDERS, "Aldith", "Fluk"], "no entrant called Fluk; did you mean Fulk?"),
        (["match", ORDERS, "Aldith", "Fulk", "--times", 10**9], "from 1 to 1,000,000"),
        (["play", ORDERS, "Fulk"], "2 to 121 sheets, not 1"),
        (["demo", "--field", "round-robin"], "should be 'knockout'"),
        (["roll", "999999999d6"], "too many dice: the limit is 1,000"),
        (["roll", "d0"], "can't roll d0"),
        (["roll", "2d6kh3"], "can't keep or drop 3 of 2"),
        (["roll", "fireball"], "write it like 6d6"),
    ],
)
def test_refusals(arguments, message):
    (line,) = cli(*arguments, code=1).stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    "arguments", [["play"], ["odds", ORDERS, "Fulk"], ["demo", "--rules", "chess"], ["joust"]]
)
def test_a_wrong_call_exits_2(arguments):
    assert "Usage:" in cli(*arguments, code=2).stderr


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("bout = 3", "no house rule called bout; did you mean bouts?"),
        ("[woods.Teak]\nprize = 3", "did you mean woods.Teak.price?"),
        ("[woods.Taek]\nprice = 3", "did you mean Teak?"),
        ("[woods.Ash]\nendurance = 3", "woods.Ash.price is missing"),
        ("bouts = 0", "greater than or equal to 1"),
        ("bouts = true", "house rule bouts"),
        ("bouts = 'many'", "house rule bouts"),
        ("lance_strain = 'some'", "'total', 'without the tip' or 'bare stat'"),
        ("woods = 3", "house rule woods"),
        ("bouts: 3", "is not TOML"),
    ],
)
def test_bad_house_rules(toml, message, tmp_path):
    (tmp_path / "house.toml").write_text(toml)
    result = cli("validate", ORDERS, "--house-rules", tmp_path / "house.toml", code=1)
    assert message in result.stderr


def test_house_rules_change_and_add_to_the_catalogue(tmp_path):
    toml = 'Lance-Strain = "Bare Stat"\n[woods]\nteak.price = 50\nAsh = {price = 9, endurance = 6}'
    (tmp_path / "house.toml").write_text(toml)
    assert tiltyard.house_rules("kingdom", tmp_path / "house.toml", bouts=3).differences() == {
        "bouts": 3,
        "lance_strain": "bare stat",
        "woods.Teak.price": 50,
        "woods.Ash.price": 9,
        "woods.Ash.endurance": 6,
    }
    options = ["--house-rules", tmp_path / "house.toml", "--set", "purse=800"]
    assert cli_json("validate", ORDERS, *options)["sheets"][3]["ducats"] == 180


def test_every_switch_is_printed_with_its_meaning():
    assert "# The most bouts in a joust.\nbouts = 5" in cli("house-rules").stdout


@pytest.mark.parametrize(
    ("notation", "work_out"),
    [
        ("2d20kh1+5", lambda faces: max(faces) + 5),
        ("2D20 KL1 - 1", lambda faces: min(faces) - 1),
        ("4d6dl1", lambda faces: sum(faces) - min(faces)),
        ("10 - d%", lambda faces: 10 - faces[0]),
    ],
)
def test_free_rolls(notation, work_out):
    for seed in range(5):
        rolled = cli_json("roll", notation, "--seed", seed)
        assert rolled["total"] == work_out([f for term in rolled["terms"] for f in term["faces"]])


@given(st.text("0123456789dkhl+-% ", max_size=14) | st.text(max_size=6))
def test_any_notation_is_rolled_or_refused(text):
    with suppress(tiltyard.Refused):
        rolled = tiltyard.roll(text)
        assert str(rolled).endswith(f"= {rolled.total}")


@pytest.mark.parametrize("arguments", [["--help"], ["roll", "d6"], ["validate", str(ORDERS)]])
def test_light_commands_load_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tiltyard", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "scipy", "matplotlib", "sqlalchemy", "flask"}
