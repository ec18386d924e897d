"""A free roll may have a label, which never swallows a part of the roll."""

import pytest
from helpers import cli, cli_json

import tiltyard


@pytest.mark.parametrize(
    ("typed", "plain", "label"),
    [
        ("1d20+5 perception", "1d20+5", "perception"),
        ("1d20 -1", "1d20-1", ""),
        ("1d20 -2d4kh1 Bane", "1d20-2d4kh1", "Bane"),
        ("1D20 + 5 Dex save (DC 15)", "1d20+5", "Dex save (DC 15)"),
        ("2d6 kick", "2d6", "kick"),
        ("2d6+3 damage", "2d6+3", "damage"),
        ("4d6 DL1 strength", "4d6dl1", "strength"),
        ("d20 2nd attack", "d20", "2nd attack"),
        ("Sleight of Hand: d20-1", "d20-1", "Sleight of Hand"),
        ("2d20kh1 with advantage", "2d20kh1", "with advantage"),
        ("2d6 # 3 goblins, +1 each", "2d6", "3 goblins, +1 each"),
    ],
)
def test_a_label_is_shown_and_changes_nothing(typed, plain, label):
    expected = cli_json("roll", plain, "--seed", -4)
    assert cli_json("roll", *typed.split(), "--seed", -4) == expected | {"label": label}
    assert cli("roll", *typed.split()).stdout.startswith(label)


@pytest.mark.parametrize(
    "typed",
    [
        *("1d20 5", "1d20 d6", "2d6 fire + 3", "2d6 fire -1", "2d6 and 1d4", "1d20 + str"),
        *("1d6 x2", "1d6 * 2", "3d6!", "1d20 adv", "1d20 plus 5", "4d6 drop lowest", "1d20+"),
        *("1d6.5", "2d6 r1", "advantage d20"),
    ],
)
def test_words_that_could_change_the_roll_are_refused(typed):
    with pytest.raises(tiltyard.Refused, match="2d20kh1"):
        tiltyard.roll(typed)
