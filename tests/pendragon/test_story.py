"""What a reader of the story is told."""

import re

import pytest
from pendragon.lists import play, words

TAP = "7,6,5"  # a round to the first side, for no wound


def headings(result):
    return re.findall(r"^(?:Pass|Round|Piece) [0-9]+", result.story(), re.MULTILINE)


def test_passes_are_numbered_and_the_count_goes_on_on_foot():
    assert headings(play("16,16,20,16,7,6,28", lances=1)) == ["Pass 1", "Pass 2", "Round 3"]


def test_rounds_are_numbered_but_not_the_choices_between_them():
    result = play(f"7,6,28,{TAP},{TAP}", event="duel")
    assert headings(result) == ["Round 1", "Round 2", "Round 3"]
    assert headings(play("7,7,7,4", event="falconry")) == ["Round 1", "Round 2"]


def test_a_piece_that_is_sung_again_keeps_its_number():
    assert headings(play("7,7,7,4,16,16,7,4", event="performance", pieces=3)) == [
        "Piece 1",
        "Piece 2",
    ]
    assert headings(play("7,4", event="performance")) == []


@pytest.mark.parametrize(
    ("dice", "striker", "downed"), [("7,6,28,4,9,5", "A", "B"), ("6,7,28,9,4,5", "B", "A")]
)
def test_it_is_told_who_presses_whom(dice, striker, downed):
    ruthless = {"Mercy": "no"}
    terms = {"event": "duel", "strikes_to_win": 2, "press_bonus": 12, "press_penalty": 3}
    told = words(play(dice, ruthless, ruthless, **terms))
    assert re.search(rf"{striker} (gives {downed} no time to rise|presses on): \+12 to", told)
    assert f"-3 for {downed}." in told
    assert f"{striker}, Sword: d20 4 (by hand) against 27 (Sword 15 + pressing 12)" in told
    assert f"{downed}, Sword: d20 9 (by hand) against 12 (Sword 15 - down 3)" in told


def test_it_is_told_who_spares_whom():
    told = words(play("6,7,28,6,7,5", event="duel", strikes_to_win=2))
    assert re.search("B (steps back and lets A rise|offers A a hand up)", told)


def test_a_knockout_gives_its_numbers_and_nobody_shrugs_it_off():
    told = words(play("7,16,26,1", b={"Wounds": 8}, event="duel", sharp=True))
    assert "(CON 14 or more)" in told
    assert re.search("6 hit points(, and it takes| of the) 7 ", told)
    assert "and only then sinks" in told


def test_a_lone_critical_by_a_skill_over_20_is_explained():
    told = words(play("7,6,14,17,7,6,28,1", b={"Horsemanship": 23}))
    assert "17 (by hand) against 23: critical (skill over 20 raises the die to 20)" in told
