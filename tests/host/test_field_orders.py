"""Orders that are read by the fields of a sheet, as Pendragon's and Spearfall's are."""

import random
import re
from pathlib import Path

import pytest
from host.hosted import sheets

from tiltyard import Refused

GAMES = ("pendragon", "spearfall")


def cases(rules):
    lines = Path(__file__).with_name(f"{rules}_orders.txt").read_text("utf-8").splitlines()
    return dict(x.replace("\\n", "\n").split(" => ") for x in lines if not x.startswith("# "))


@pytest.fixture
def reader(start):
    def for_game(rules):
        standing = {"Aldo": "Teammate: Bix, Insight +2"} if rules == "spearfall" else None
        tournament = start(sheets(2, rules, standing)).view().tournament

        def read(text):
            try:
                return str(tournament.read_order("Aldo", text))
            except Refused:
                return "?"

        return read

    return for_game


@pytest.mark.parametrize("rules", GAMES)
def test_an_order_is_read_as_meant_or_refused(reader, rules):
    read = reader(rules)
    found = {text: (read(text), meant) for text, meant in cases(rules).items()}
    assert {text: x for text, x in found.items() if x[0] not in x[1].split(" or ")} == {}
    assert all(read(proper) == proper for proper, _ in found.values())


@pytest.mark.parametrize("rules", GAMES)
def test_shuffled_words_are_refused_or_read_back_the_same(reader, rules):
    read, luck = reader(rules), random.Random(5)
    words = re.findall(r"\w+|\S", " ".join(cases(rules)))
    orders = [read(" ".join(luck.choices(words, k=luck.randint(1, 8)))) for _ in range(600)]
    assert all(read(one) == one for one in {*orders})
    assert orders.count("?") < 570


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Insight, Wombat stance", "no stance called Wombat"),
        ("Stance: Wombat, parry", "no stance called Wombat"),
        ("wild if behind", "no conditions"),
        (
            "parry, and poison my spear",
            r'"poison": the rules have no such move \(understood: parry',
        ),
        ("He dodges. I go wild", "whose is that"),
        ("wild, " * 400, "may have 300 clauses"),
    ],
)
def test_a_refusal_names_its_cause(start, text, cause):
    with pytest.raises(Refused, match=cause):
        start(sheets(2, "spearfall")).order("Aldo", text)
