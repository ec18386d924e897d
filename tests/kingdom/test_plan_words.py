"""Plans as people are shown them."""

import pytest
from helpers import cli, cli_json
from knights import random_field

import tiltyard
from tiltyard.rulesets.kingdom.orders import read_order
from tiltyard.rulesets.kingdom.plan import plan_in
from tiltyard.rulesets.kingdom.plan_words import plain_words

HOUSE = tiltyard.house_rules("kingdom", bouts=7)
STANCES = "Eagle, Eagle, Lion, Lion, Lion, Lion, Lion"


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("Boar if ahead", "If ahead in any bout, Boar."),
        ("Boar if behind in bouts 2 and 3 and 4 and 5", "If behind in bouts 2 to 5, Boar."),
        ("Boar if ahead in bouts 2 and 4 and 6", "If ahead in bouts 2, 4 and 6, Boar."),
        ("Boar if ahead by 3 or more in bout 7", "If ahead by 3 or more in bout 7, Boar."),
        ("Boar if I have scored in bouts 3 and 4", "In bouts 3 and 4, Boar if I have scored."),
    ],
)
def test_plain_words_are_read_as_the_same_plan(case, words):
    spelling = f"{STANCES}, but {case}"
    assert plain_words(HOUSE, spelling) == f"{STANCES}. {words}"
    for label in ("", "Stances: "):
        read = read_order(HOUSE, label + plain_words(HOUSE, spelling))
        assert plan_in(read.plan).spelling(7) == spelling


def test_words_that_would_be_read_otherwise_are_not_shown():
    spelling = f"{STANCES}, but Boar if ahead, but Lance if ahead by 3 or more"
    assert plain_words(HOUSE, spelling) == spelling


def test_a_receipt_is_plain_and_can_be_pasted_as_an_order_or_on_a_sheet(tmp_path):
    me, foe = random_field(2, 0)
    (sheets := tmp_path / "sheets.txt").write_text(tiltyard.write_sheets([me, foe]))
    cli("new", save := tmp_path / "save", sheets, "--as-listed", "--lenient")
    spelling = "Lion, Lion, Lion, Lion, Lion, but Boar if ahead in bouts 2 and 3 and 4"
    words = "Stances: Lion, Lion, Lion, Lion, Lion. If ahead in bouts 2 to 4, Boar."
    for typed in (spelling, words):
        assert words in cli("order", save, me.name, typed).stdout
    posted = tiltyard.write_sheets([me]) + words
    assert tiltyard.validate_text(posted, lenient=True).sheets()[0].orders == {"Stances": spelling}


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({}, "If ahead in bouts 2 to 4, Boar."),
        ({"Rest Day": "train Eye"}, "If ahead in bouts 2 to 4, Boar; Rest Day: train Eye"),
        ({"When Behind": "Eagle"}, "If behind in any bout, Eagle. If ahead in bouts 2 to 4, Boar."),
    ],
)
def test_standing_orders_are_shown_as_plainly_and_can_be_pasted_back(tmp_path, more, words):
    me, foe = random_field(2, 0)
    orders = {"Stances": "Lion, Lion, Lion, Lion, Lion, but Boar if ahead in bouts 2 and 3 and 4"}
    words = f"Stances: Lion, Lion, Lion, Lion, Lion. {words}"
    field = tiltyard.write_sheets([me.with_orders(orders | more), foe])
    (sheets := tmp_path / "sheets.txt").write_text(field)
    cli("new", save := tmp_path / "save", sheets, "--lenient")
    assert words in cli("unseal", save).stdout
    assert "If ahead in bouts 2 to 4, Boar" in cli("standing", save, me.name, words).stdout
    kept = cli_json("unseal", save)["standing"][me.name]
    assert {*plan_in(kept).cases} == {*plan_in(orders | more).cases}
    assert kept.get("Rest Day") == more.get("Rest Day")


def test_a_receipt_that_names_gear_too_can_be_pasted_back(tmp_path):
    me, foe = random_field(2, 0)
    (sheets := tmp_path / "sheets.txt").write_text(tiltyard.write_sheets([me, foe]))
    cli("new", save := tmp_path / "save", sheets, "--lenient")
    typed = f"Lion. Eagle if ahead by 2 in bout 4. Boar if behind. Use my {me.lances[0]} first"
    receipt = cli_json("order", save, me.name, typed, "--dry-run")["order"]
    assert "If behind in any bout, Boar." in receipt
    assert cli_json("order", save, me.name, receipt, "--dry-run")["order"] == receipt
