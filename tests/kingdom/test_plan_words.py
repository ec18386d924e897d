"""Plans as people are shown them."""

import pytest
from helpers import cli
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
