import pytest
from pendragon.lists import ending, knight, play, rolls, told, words

import tiltyard
from tiltyard.errors import Refused
from tiltyard.rulesets.pendragon import events

FELL_B = "7,6,28,1"  # A strikes for twice SIZ, and B falls


def wounds(result):
    return [(one.knight, one.wound) for one in told(result, events.Wounded)]


def broken(result):
    return [(one.knight, one.how) for one in told(result, events.LanceBroke)]


def test_played_joust_where_only_the_higher_success_strikes():
    result = play("7,6,17,19,6", {"Lance": 14})
    assert ending(result) == ("A", "unhorsing")
    assert rolls(result) == [
        "A, Lance: d20",
        "B, Lance: d20",
        "A, damage: 6d6",
        "B, Horsemanship: d20",
        "B, fall: d6",
    ]
    assert wounds(result) == [("B", 0), ("B", 6)]


def test_played_joust_with_a_critical():
    result = play("15,3,40,2")
    assert ending(result) == ("A", "unhorsing")
    assert rolls(result)[2:] == ["A, damage: 12d6", "B, fall: d6"]


@pytest.mark.parametrize(
    "dice",
    [
        f"7,6,13,{FELL_B}",  # under SIZ: no check
        f"7,6,14,14,{FELL_B}",  # SIZ: a check, passed
        f"7,6,27,15,{FELL_B}",  # one short of twice SIZ: still a check
        "7,6,14,16,1",
        "7,6,14,20,1",
        f"15,15,7,7,16,17,{FELL_B}",  # three passes with no winner
    ],
)
def test_what_unhorses(dice):
    assert ending(play(dice)) == ("A", "unhorsing")


def test_the_second_knight_wins_against_the_firsts_size():
    assert ending(play("6,7,20,3", {"SIZ": 10})) == ("B", "unhorsing")


@pytest.mark.parametrize(
    ("their_die", "fields", "terms", "wound"),
    [
        (6, {}, {}, 10),
        (16, {}, {}, 16),
        (20, {}, {}, 16),
        (6, {"Armour": 14, "Shield": 3, "Supernatural": 2}, {}, 9),
        (16, {"Supernatural": 2}, {}, 14),
        (6, {"Armour": 40}, {}, 0),
        (6, {}, {"armour": 10, "shield": 2, "supernatural": 1}, 15),
    ],
)
def test_a_lance_wound_is_damage_less_protection(their_die, fields, terms, wound):
    result = play(f"7,{their_die},28,4", {"Pull_Blows": "yes"}, fields, **terms)
    assert wounds(result) == [("B", wound), ("B", 4)]


def test_a_fumble_breaks_the_lance_and_the_opponent_still_strikes():
    result = play("20,6,28,1")
    assert (result.winner, broken(result)) == ("B", [("A", "fumble")])


def test_odd_damage_breaks_the_lance_and_the_blow_counts():
    result = play("7,6,29,1")
    assert (result.winner, broken(result)) == ("A", [("A", "odd")])
    assert broken(play(FELL_B)) == []


def test_three_broken_lances_of_ones_own_put_both_on_foot():
    two_each = "20,20,7,6,13,6,7,13"
    assert not told(play(f"{two_each},{FELL_B}"), events.Dismounted)
    strikes = "7,6,5," * 4  # on foot these win nothing
    a, b = {"Weapon": "Axe", "Axe": 12, "Pull_Blows": "yes"}, {"DR": 4}
    result = play(f"{two_each},16,20,{strikes}6,7,22,1,7,6,26,12", a, b, sharp=True)
    assert ending(result) == ("A", "knockdown")
    assert rolls(result)[-4:] == ["A, Axe: d20", "B, Sword: d20", "A, damage: 5d6", "B, DEX: d20"]
    assert wounds(result)[-2:] == [("A", 2), ("B", 2)]  # rebated; rebated and pulled


def test_wounds_are_kept_on_foot():
    result = play("7,16,27,1,7,16,26,1", lances=1)
    assert (wounds(result), ending(result)) == ([("B", 15), ("B", 7)], ("A", "unconsciousness"))


def test_an_unhorsing_comes_before_the_third_broken_lance():
    assert ending(play("20,16,20,16,7,6,29,1")) == ("A", "unhorsing")


def test_three_blows_win_only_on_those_terms_and_before_going_on_foot():
    blows = "7,6,7,6,7,6,7,6,7,7,6,7"  # A's three are odd, and none wounds
    assert ending(play(blows, three_blows=True)) == ("A", "blows")
    assert ending(play("7,6,8," * 3 + FELL_B)) == ("A", "unhorsing")
    assert ending(play("7,6,8", three_blows=True, blows_to_win=1)) == ("A", "blows")


def test_the_deciding_blow_is_rolled_to_its_end():
    assert ending(play("7,6,14,19,2", three_blows=True, blows_to_win=1)) == ("A", "unhorsing")
    result = play("7,16,26,1", b={"Wounds": 10})
    assert (ending(result), rolls(result)[-1]) == (("A", "unconsciousness"), "B, Horsemanship: d20")


@pytest.mark.parametrize(("con", "last_safe"), [(14, 21), (15, 22), (16, 22), (17, 23)])
def test_unconscious_below_a_quarter_of_hit_points_with_halves_up(con, last_safe):
    b = {"CON": con, "Armour": 0, "Wounds": last_safe - 6}
    assert ending(play("7,16,7", b=b)) == ("A", "unconsciousness")
    assert ending(play("7,16,6,6,7,28,1", b=b)) == ("B", "unhorsing")


def test_major_wounds_and_dying_are_reported():
    assert "major wound" in words(play("7,6,32,1"))
    assert "major wound" not in words(play("7,6,31,1"))
    assert "dying" in words(play("15,6,45,1"))
    assert "dying" not in words(play("15,6,44,1"))


def test_tourney_is_checked_once_by_those_who_have_it_and_changes_nothing():
    result = play("10,20,7,6,7,7,6,28", {"Tourney": 10}, {"Tourney": 10}, lances=1)
    assert [(one.knight, one.how) for one in told(result, events.Saluted)] == [
        ("A", "critical"),
        ("B", "fumble"),
    ]
    assert rolls(play(f"3,{FELL_B}", b={"Tourney": 10}))[0] == "B, Tourney: d20"


def test_an_unconscious_knight_forfeits_any_event():
    for event in ("joust", "archery"):
        assert ending(play("", {"Wounds": 22}, event=event)) == ("B", "forfeit")
    assert ending(play("tails", {"Wounds": 22}, {"Wounds": 30})) == ("B", "coin")
    assert tiltyard.odds(knight("A"), knight("B", Wounds=22)).win == 1


def test_the_jousts_numbers_are_house_rules():
    terms = {"lance_dice": 4, "critical_multiplier": 3, "fall_dice": 2, "damage_die": 8}
    result = play("15,6,40,19,9", outright_multiplier=3, **terms)
    assert rolls(result)[2:] == ["A, damage: 12d8", "B, Horsemanship: d20", "B, fall: 2d8"]
    assert ending(play("7,6,28", fall_dice=0)) == ("A", "unhorsing")
    assert ending(play("7,16,27,1", unconscious_divisor=2)) == ("A", "unconsciousness")


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ("21,6", "A, Lance: d20 can't show"),
        ("7,6,37", "6 to 36"),
        ("15,6,11", "12 to 72"),
        ("7,6,17", "next is B, Horsemanship"),
        (f"{FELL_B},4", "1 left over"),
    ],
)
def test_impossible_missing_and_spare_dice_are_refused(dice, cause):
    with pytest.raises(Refused, match=cause):
        play(dice)
