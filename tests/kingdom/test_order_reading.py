"""Orders as they are written on forums and in chat."""

import random
import re
import time
from collections import Counter
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import pytest
from knights import HOUSE

import tiltyard
from tiltyard import Refused
from tiltyard.engine.reading.markup import own_words
from tiltyard.rulesets.kingdom.gear import Ware, catalogue
from tiltyard.rulesets.kingdom.knight import Knight, Lance
from tiltyard.rulesets.kingdom.orders import Action, DayOrder, Trade, parse_order, read_order
from tiltyard.rulesets.kingdom.plan import PLAN_FIELDS
from tiltyard.rulesets.kingdom.rest import SERVICES, SHARING, TRAINING

LINES = Path(__file__).with_name("orders.txt").read_text("utf-8").splitlines()
CASES = [x.replace("\\n", "\n").split(" => ") for x in LINES if not x.startswith("#")]
LETTERS = {"Lion": "N", "Eagle": "E", "Boar": "B", "Lance": "L"}
LANCES = (Lance("Teak", "Iron"), Lance("Common Oak"))
KNIGHT = Knight(name="Aldo", lances=LANCES, armour="Hide Armor", steed="War", house=HOUSE)


def read(text):
    return parse_order(HOUSE, own_words(text), "Sir Aldo", "Bram").for_sheet(KNIGHT)


read_back = cache(read)  # many orders have the same spelling


@pytest.mark.parametrize(("text", "meant"), CASES)
def test_an_order_is_read_as_meant_or_refused(text, meant):
    try:
        order = read(text)
    except Refused:
        assert meant.endswith("?")
        return
    meant = meant.removesuffix(" or ?")
    if re.fullmatch("[NEBL ]+", meant):
        rows = ["".join(map(LETTERS.get, x)) for x in order.meaning(KNIGHT)["stances"].values()]
        assert rows == (meant.split() * 3)[:3]
    else:
        assert str(order) == meant
    assert read_back(str(order)) == order


def test_a_slip_is_noted_and_a_refusal_shows_what_was_understood():
    assert read("Egale, Lion").slips == ('read "Egale" as Eagle',)
    with pytest.raises(Refused, match=r'"Wolf for the first two".*understood: Eagle'):
        read("Wolf for the first two, then Eagle")


@pytest.mark.parametrize(
    "story",
    [
        "{} and humbled, Maud goes to the temple to pray",
        "{}, Maud buys a Teak",
        "Maud gets {} and trains Eye",
        "Buy a Teak. What a {}!",
        "Maud sells her oak with a {} heart",
        "Maud, {} as ever, rides Boar in every bout",
    ],
)
def test_a_word_that_is_only_near_the_games_changes_no_story(story):
    meant = read(story.format("weary"))
    words = "bruiser chain hide plain scale hunter giant eye build muscle balance iron steel court"
    words += " share pray prayer crowd mass train sell lion boar eagle lance winning losing"
    for word in words.split():
        for near in {word[:-1] + "d", word + "y", word[0] + "u" + word[2:]} - {word}:
            with suppress(Refused):
                assert read(story.format(near)) == meant, near


def test_an_order_for_any_other_knight_is_refused():
    for text in ("Cora's orders: Lion x5", "Orders for Dame Cora: Lion x5", "Buy a Teak for Cora"):
        assert parse_order(HOUSE, text, "Dame Cora", "Bram", ["Aldo"]) != DayOrder()
        with pytest.raises(Refused, match="only"):
            parse_order(HOUSE, text, "Aldo", "Bram", ["Dame Cora"])


def test_no_action_and_no_trades_is_an_order():
    assert str(read("Doing nothing today, no action and no purchases.")) == "no action"


def test_house_ruled_stances_and_wares_are_words_too():
    more = {"stances": {"Grey Wolf": {"eye": 1}}, "woods": {"Ebony": {"price": 9}}, "bouts": 3}
    house = tiltyard.house_rules("kingdom", **more)
    assert str(read_order(house, "grey wolf x2 then lion")) == "Stances: Grey Wolf, Grey Wolf, Lion"
    assert str(read_order(house, "get me an ebnoy lance")) == "buy Ebony Lance"


def test_shuffled_orders_are_refused_or_read_back_the_same():
    luck = random.Random(12)
    words = [re.findall(r"\w+|[^\w ]", text) for text, _ in CASES]
    accepted = 0
    for _ in range(600):
        at = luck.randrange(len(words))
        first, second = words[at], words[(at + luck.randint(-20, 20)) % len(words)]
        mixed = first[: luck.randint(0, len(first))] + second[luck.randint(0, len(second)) :]
        text = " ".join(word for word in mixed if luck.random() > 0.1)
        try:
            order = read(text)
        except Refused:
            continue
        sold = Counter(
            ware.lance for x, ware in order.trades if (x, ware.kind) == ("sell", "lance")
        )
        if sold - Counter(LANCES):
            continue  # it names lances that the knight lacks, which the market refuses
        accepted += 1
        assert read_back(str(order)) == order, text
    assert accepted > 80


def test_any_order_reads_back_from_its_own_words():
    luck = random.Random(3)
    lances = [Lance(wood, tip) for wood in HOUSE.woods for tip in (None, *HOUSE.tips)]
    wares = [Ware("lance", *lance) for lance in lances]
    wares += [
        Ware(x, name) for x in ("armour", "steed", "artifact") for name in catalogue(HOUSE, x)
    ]
    actions = [None, *TRAINING, SHARING, SERVICES, Action("court", "Lady Oriel"), Action("court")]
    for _ in range(200):
        some = partial(luck.choices, k=luck.randint(0, 3))
        wear = {name: luck.random() < 0.5 for name in some(list(HOUSE.artifacts))}
        gear = {"lances": tuple(some(lances)), "wear": tuple(wear.items())}
        trades = tuple(Trade(luck.choice(("buy", "sell")), ware) for ware in some(wares))
        stances = [*HOUSE.stances, "best"]
        plan = {name: luck.choice(stances) for name in PLAN_FIELDS if luck.random() < 0.6}
        if "Stances" in plan:
            plan["Stances"] = ", ".join(luck.choices(stances, k=luck.randint(1, 5)))
        for order in (DayOrder(plan, **gear), DayOrder({}, luck.choice(actions), trades, **gear)):
            assert read_order(HOUSE, str(order)) == order, str(order)


@pytest.mark.parametrize(
    "piece",
    [
        "buy teak, ",
        "Lion if ahead ",
        "1, ",
        "([quote ",
        "well met ",
        "who is 2? ",
        "Hide out, ",
        "if ahead ",
        "on my last lance ",
        "2 and the next ",
        "those ",
        "b1 ",
    ],
)
def test_reading_time_grows_in_step_with_the_text(piece):
    def seconds(length):
        start = time.process_time()
        with suppress(Refused):
            read("Boar. " + piece * (length // len(piece)) + "Eagle")
        return time.process_time() - start

    short, long = (min(seconds(length) for _ in range(3)) for length in (290, 2900))
    assert long < 30 * short + 0.01


def test_the_manuals_kingdom_orders_are_read():
    manual = (Path(__file__).parents[2] / "docs" / "orders.md").read_text("utf-8")
    tables = manual[manual.index("## A Kingdom joust") : manual.index("## Pendragon")]
    examples = re.findall(r"\| `(.*)` \|", tables)
    assert len(examples) > 15
    assert all(str(read(text)) for text in examples)
