"""Every ruling on the joust, with given dice."""

import pytest
from knights import HOUSE, knight

import tiltyard
from tiltyard.dice import Rolled, total
from tiltyard.rulesets.kingdom.events import BoutBegan, Struck

MISS = "1,6"
HIT = "10,1"


def ride(dice, first={}, second={}, **house):  # noqa: B006
    lance = {"orders": {"Stances": "Lance"}}
    a, b = knight("Aldo", **lance | first), knight("Bram", **lance | second)
    return tiltyard.match(a, b, dice=",".join(dice), **house)


def blows(result):
    return [(e.hit, e.broke, e.unseats, e.points) for e in result.events if isinstance(e, Struck)]


def rolls(result, what):
    return [e for e in result.events if isinstance(e, Rolled) and e.roll.what == what]


FIRM = {"steed": "Ironheart"}  # an unseating die of 4 or less fails
WEAK = {"lances": ["Wurian Pine"], "muscle": 4, "steed": "Ironheart", "build": 3}


@pytest.mark.parametrize(("aim", "hit"), [(4, False), (5, False), (6, True)])
def test_a_hit_adds_eye_and_their_build_and_a_tie_misses(aim, hit):
    dice = [f"{aim},5", *["1"] * hit, MISS]
    result = ride([*dice, *["heads"] * (not hit)], {"eye": 2}, {"build": 1, "balance": 3}, bouts=1)
    assert blows(result)[0] == (hit, False, False, 2 * hit)


@pytest.mark.parametrize(("die", "unseats"), [(5, False), (6, True)])
def test_unseating_must_exceed_twice_the_build_and_the_steed(die, unseats):
    target = {"build": 2, "steed": "War", "armour": "Chainmail"}
    result = ride([HIT, str(die), MISS], {"muscle": 3}, target, bouts=1)
    assert blows(result)[0] == (True, False, unseats, 2)
    assert (result.winner, result.how) == ("Aldo", "unseating" if unseats else "points")


@pytest.mark.parametrize(
    ("muscle", "coin", "blow"),
    [
        (3, [], (True, False, False, 2)),
        (4, ["heads"], (True, False, False, 2)),
        (4, ["tails"], (True, True, False, 1)),
    ],
)
def test_a_lance_is_at_risk_only_past_its_endurance(muscle, coin, blow):
    striker = {"muscle": muscle, "lances": ["Common Oak"]}
    result = ride([HIT, *coin, "1", MISS], striker, FIRM | {"armour": "Chainmail"}, bouts=1)
    assert blows(result)[0] == blow


def test_a_breaking_lance_can_unseat():
    result = ride([HIT, "tails", "6", MISS], WEAK)
    assert blows(result)[0] == (True, True, True, 1)
    assert result.how == "unseating"


@pytest.mark.parametrize(
    ("rule", "strain"), [("total", 6), ("without the tip", 4), ("bare stat", 1)]
)
def test_which_muscle_strains_a_lance(rule, strain):
    striker = {"muscle": 1, "lances": ["Tunian Oak/Steel"], "orders": {"Stances": "Lion"}}
    striker["artifacts"] = ("Iron Thundercross",)
    result = ride([HIT, "1", MISS], striker, lance_strain=rule)
    assert rolls(result, "lance strain")[0].total == strain
    assert total(rolls(result, "to unseat")[0].roll.modifiers) == 6


def test_everything_that_applies_adds_up_with_no_floor():
    laden = {
        "lances": ["Spruce"],
        "armour": "Full Plate Armor",
        "poisoned": True,
        "blessings": ("Eye", "Eye"),
        "artifacts": ("Orb of the Eyes", "Orb of the Eyes", "Hunter's Ring", "Falcon's Brooch"),
        "left_off": ("Falcon's Brooch",),
        "orders": {"Stances": "Lion"},
    }
    result = ride([HIT, "1", MISS], laden, {"steed": "Champion"}, bouts=1)
    ours, theirs = rolls(result, "to hit")
    assert total(ours.roll.modifiers) == 1 + 5 + 3 + 2 + 2 - 1
    assert theirs.roll.modifiers == (("their Orb of the Eyes", -1),)
    assert total(rolls(result, "to keep balance")[1].roll.modifiers) == -1 - 1 - 2 - 1


def test_the_diamond_hardens_lance_and_armour():
    diamond = FIRM | {"artifacts": ("Timberheart Diamond",)}
    result = ride([HIT, "1", HIT, "1", "heads"], diamond, FIRM, bouts=1)
    ours, theirs = rolls(result, "lance strain")
    assert (total(ours.roll.against), theirs.total) == (11, 2)


def test_a_knight_who_is_unseated_still_strikes_with_the_lance_that_they_began_with():
    first = WEAK | {"lances": ["Wurian Pine", "Spruce"]}
    result = ride([HIT, "tails", "6", HIT, "1"], first)
    assert blows(result) == [(True, True, True, 1), (True, False, False, 2)]
    assert rolls(result, "to keep balance")[1].roll.modifiers == (("Wurian Pine", 1),)
    assert result.winner == "Aldo"  # though behind on points


def test_the_next_lance_comes_in_order_and_the_tip_goes_with_the_broken_one():
    first = {"muscle": 3, "lances": ["Wurian Pine/Iron", "Greenheart", "Teak"]}
    result = ride([HIT, "tails", "1", MISS, HIT, "1", MISS], first, FIRM | {"build": 1}, bouts=2)
    assert [(e.total, e.roll.against) for e in rolls(result, "lance strain")] == [
        (4, (("Wurian Pine", 3),)),
        (3, (("Greenheart", 8),)),
    ]


def test_a_joust_never_stops_early_on_points():
    result = ride([HIT, "1", MISS] * 5, FIRM, FIRM)
    assert (len(blows(result)), result.winner, result.how) == (10, "Aldo", "points")


def test_a_knight_out_of_lances_can_win():
    result = ride([HIT, "tails", "1", MISS], WEAK, FIRM | {"build": 1})
    assert (result.winner, result.how) == ("Aldo", "lances")


def test_the_second_knight_wins_the_same_ways():
    assert ride([MISS, HIT, "6"]).winner == "Bram"
    assert ride([MISS, HIT, "1"], FIRM, bouts=1).winner == "Bram"


def test_when_both_fall_points_decide_before_lances():
    first = {"lances": ["Wurian Pine", "Teak"], "muscle": 4, "steed": "War"}
    dice = [HIT, "heads", "1", MISS, HIT, "tails", "6", HIT, "6"]
    result = ride(dice, first, FIRM | {"build": 1, "maiden": "Lady Oriel"})
    assert (result.winner, result.how) == ("Aldo", "both fell, points")


@pytest.mark.parametrize(
    ("rule", "winner", "how"),
    [("broke in this bout", "Bram", "both fell, lance"), ("none left", "Aldo", "maiden")],
)
def test_when_both_fall_level_the_knight_without_a_lance_loses(rule, winner, how):
    both = {"lances": ["Wurian Pine"] * 3, "muscle": 4, "build": 1, "steed": "Ironheart"}
    dice = [MISS, HIT, "tails", "1", HIT, "tails", "6", HIT, "heads", "6"]
    dice = [HIT, "heads", "1", MISS, *dice]  # 2 + 1 against 1 + 2
    result = ride(dice, both | {"maiden": "Lady Oriel"}, both, without_a_lance=rule)
    assert (result.winner, result.how) == (winner, how)


def test_with_none_left_it_is_the_empty_rack_that_loses():
    both = {"lances": ["Wurian Pine"], "muscle": 4}
    spare = both | {"lances": ["Wurian Pine"] * 2}
    result = ride([HIT, "tails", "6"] * 2, both, spare, without_a_lance="none left")
    assert (result.winner, result.how) == ("Bram", "both fell, lance")


@pytest.mark.parametrize("dice", [[HIT, "6", HIT, "6"], [MISS, MISS] * 5])
def test_a_level_joust_goes_to_a_maiden_and_then_to_the_coin(dice):
    maiden = {"maiden": "Lady Oriel"}
    assert ride(dice, {}, maiden).winner == "Bram"
    assert ride(dice, maiden, {}).winner == "Aldo"
    assert ride([*dice, "heads"]).winner == "Aldo"
    assert ride([*dice, "tails"], maiden, maiden).winner == "Bram"


def test_standing_orders_go_by_bout_unless_the_score_overrides_them():
    orders = {"Stances": "Lance, Eagle", "When Behind": "Lion", "When Ahead": "Boar"}
    dice = [MISS, MISS, MISS, HIT, "1", HIT, "1", MISS, HIT, "1", MISS, MISS, MISS]
    result = ride(dice, FIRM | {"orders": orders}, FIRM)
    stances = [event.first_stance for event in result.events if isinstance(event, BoutBegan)]
    assert stances == ["Lance", "Eagle", "Lion", "Eagle", "Boar"]


def test_house_rules_change_the_numbers():
    result = ride([HIT, "1", MISS], {}, FIRM, bouts=1, hit_points=5, stances={"Lance": {"eye": 4}})
    assert blows(result)[0][3] == 5
    assert rolls(result, "to hit")[0].total == 14


def test_every_roll_is_itemised():
    first = {"eye": 2, "orders": {"Stances": "Lion"}}
    story = ride(["7,5", "6", MISS], first, {"build": 1, "balance": 3}).story()
    assert "d10 7 (by hand) + Eye 2 + Lion 1 + their Build 1 = 11 against 8" in story
    assert "(Bram: d6 5 (by hand) + Balance 3)" in story


CATALOGUE = """
Wurian Pine 40 en3 ba1; Common Pine 70 en4 ba1; Common Oak 70 en5; Teak 100 en5 ba1;
Spruce 100 en7 ba-1; Panonian Oak 100 en6; Krinean Oak 150 en6 ba1; Rose-Pine 150 en7;
Lamrawood 200 en7 ba1; Greenheart 200 en8; Dubarwood 200 en9 ba-1; Tunian Oak 250 en9;
Iron 50 mu1 dw1; Steel 100 mu2 dw1; Gambeson 50; Hide Armor 150 pr1; Chainmail 300 pr2 dw1;
Scalemail 450 pr3 dw1; Laminar 600 pr4 ba-1 dw1; Lamellar 750 pr4 dw1; Platemail 900 pr5 ba-1 dw1;
Full Plate Armor 1200 pr6 ba-2 dw1; Plain 100; War 200 se2; Courier 300 ba1; Ironheart 300 se4;
Bruiser 450 se2 ba1; Thunderstroke 500 ba2; Champion 750 se4 ba2; Rustwind Helmet 500 pr-1 ba3;
Iron Thundercross 600 pr1 mu1; Hunter's Ring 600 ey3; Timberheart Diamond 700 en2 pr2;
Orb of the Eyes 800 ey5 bu-1; Falcon's Brooch 900 ey2 ba2; Giant's Girdle 1000 mu3 bu2;
Lance; Eagle ba2 ey-1; Boar bu2 mu1 ey-1; Lion mu2 ey1 ba-1
"""


def test_the_catalogue_has_the_games_numbers():
    shelves = (HOUSE.woods, HOUSE.tips, HOUSE.armours, HOUSE.steeds, HOUSE.artifacts, HOUSE.stances)
    found = [
        {*name.split(), *(f"{key[:2]}{n:d}" for key, n in numbers if n)}
        for shelf in shelves
        for name, item in shelf.items()
        for numbers in [
            [("" if key == "price" else key, n) for key, n in item.model_dump().items()]
        ]
    ]
    assert found == [set(entry.split()) for entry in CATALOGUE.split(";")]
    assert len(set(HOUSE.homelands)) == 121


def test_a_knight_with_no_lance_cannot_be_matched():
    with pytest.raises(tiltyard.Refused, match="Bram has no lance"):
        ride([], {}, {"lances": []})
