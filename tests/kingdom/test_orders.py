"""Orders as people write them."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from knights import HOUSE

from tiltyard import Refused
from tiltyard.rulesets.kingdom.orders import read_order

PLAN = "When Behind: Lion"


@pytest.mark.parametrize(
    ("text", "proper"),
    [
        ("lion", "Stances: Lion"),
        ("Lance", "Stances: Lance"),
        ("Lion stance!", "Stances: Lion"),
        ("Eagle, Eagle, Lion; Lion when behind", f"Stances: Eagle, Eagle, Lion; {PLAN}"),
        ("eagle eagle lion. If behind: lion", f"Stances: Eagle, Eagle, Lion; {PLAN}"),
        ("Eagle then Boar, Lion when behind", f"Stances: Eagle, Boar; {PLAN}"),
        ("Eagle, Lion when behind, Boar when ahead", f"Stances: Eagle; When Ahead: Boar; {PLAN}"),
        ("Eagle; Eagle; Lion", "Stances: Eagle, Eagle, Lion"),
        ("Bout 1: Boar, bout 2: Lion", "Stances: Boar, Lion"),
        ("best", "Stances: best"),
        ("I'll go with Boar all the way", "Stances: Boar"),
        ("1. Eagle 2. Lion", "Stances: Eagle, Lion"),
        ("Round 1: Eagle, Round 2: Lion", "Stances: Eagle, Lion"),
        ("Eagle x2, Lion", "Stances: Eagle, Eagle, Lion"),
        ("Eagle first, then Lion", "Stances: Eagle, Lion"),
        ("Eagle (then Lion)", "Stances: Eagle, Lion"),
        ("Eagle (Lion if behind)", f"Stances: Eagle; {PLAN}"),
        ("Eagle, but Lion if I'm behind", f"Stances: Eagle; {PLAN}"),
        ("Lion if losing, otherwise Eagle", f"Stances: Eagle; {PLAN}"),
        ("Lion; use my spruce first", "lances: Spruce Lance; Stances: Lion"),
        ("Sell my scalemail and buy Lamellar", "sell Scalemail; buy Lamellar"),
        ("spend time with Lady Oriel", "court Lady Oriel"),
        ("Train eye", "train Eye"),
        ("Undergo a Training Regime: +1 Muscle", "train Muscle"),
        ("Share Time with the Crowd", "share time"),
        ("Attend Services of Ironfist, God of Chivalry", "attend services"),
        ("Court a Fair Maiden: Lady Oriel", "court Lady Oriel"),
        ("I train Eye and buy a Teak lance", "train Eye; buy Teak Lance"),
        ("share time with the crowd and buy chainmail", "share time; buy Chainmail"),
        ("buy 2x teak, war horse", "buy Teak Lance; buy Teak Lance; buy War"),
        ("sell hide armour\nbuy Full Plate", "sell Hide Armor; buy Full Plate Armor"),
        ("buy an iron-tipped rose pine", "buy Rose-Pine Lance with Iron Tip"),
        ("buy the Iron Thundercross", "buy Iron Thundercross"),
        ("Lion; take off giants girdle", "leave off Giant's Girdle; Stances: Lion"),
        ("lance order: Spruce, Teak", "lances: Spruce Lance, Teak Lance"),
    ],
)
def test_an_order_reads_as_meant_and_its_text_reads_back(text, proper):
    order = read_order(HOUSE, text)
    assert str(order) == proper
    assert read_order(HOUSE, proper) == order


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Egal", "did you mean Eagle"),
        ("buy Ebony", "nothing called that"),
        ("buy 999 Teak", "from 1 to 40"),
        ("Lion " * 6, "more stances than the 5 bouts"),
        ("bout 2: Lion", "no stance is given for bout 1"),
        ("Lion when behind; Boar when behind", "twice"),
        ("bout 1: Lion; bout 1: Boar", "twice"),
        ("Eagle, otherwise Lion", "otherwise"),
        ("nothing", "give stances .* or, on a rest day, an action"),
        ("Lion;" * 1000, "too long"),
    ],
)
def test_a_bad_order_names_its_cause(text, message):
    with pytest.raises(Refused, match=message):
        read_order(HOUSE, text)


WORDS = "buy sell train court lances wear when if behind bout Lion Teak Iron tip x 2 0 Eye with"
PIECES = st.sampled_from([*WORDS.split(), *" ,;:.()\n", " ", " "]) | st.text(max_size=3)


@given(st.lists(PIECES, max_size=14).map("".join))
@example("court Lady Isolde; buy Teak")
@example("train eye")
def test_any_text_is_an_order_or_refused(text):
    try:
        order = read_order(HOUSE, text)
    except Refused:
        return
    assert read_order(HOUSE, str(order)) == order
