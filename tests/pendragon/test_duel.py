from functools import partial

import pytest
from helpers import opened
from pendragon import lists
from pendragon.lists import ending, knight, rolls, told, words

import tiltyard
from tiltyard.dice import Given, Rolled, Roller, total
from tiltyard.engine import match
from tiltyard.rulesets.pendragon import RULES, events

play = partial(lists.play, event="duel")

TAP = "7,6,5"  # A strikes, for no wound
AXE = {"Weapon": "Axe", "Axe": 15}
RUTHLESS = {"Mercy": "no"}


def skills(result):
    """Who made each weapon check, and at what skill."""
    checks = (one.roll for one in told(result, Rolled) if one.roll.what in ("Sword", "Axe"))
    return " ".join(f"{roll.who}{total(roll.modifiers)}" for roll in checks)


def test_three_strikes_win_whatever_their_damage_and_the_knockdowns():
    assert ending(play(f"{TAP},6,7,28,{TAP},6,7,28,{TAP}")) == ("A", "strikes")


def test_the_terms_may_name_another_number_or_the_first_knockdown():
    assert ending(play(f"{TAP},{TAP}", strikes_to_win=2)) == ("A", "strikes")
    assert ending(play(f"{TAP}," * 4 + "6,7,28", first_knockdown=True)) == ("B", "knockdown")


@pytest.mark.parametrize(
    ("damage", "down"),
    [
        ("13", False),
        ("14,11", False),
        ("14,12", True),
        ("27,20", True),
        ("27,3", False),
        ("28", True),
    ],
)
def test_knockdown_goes_by_the_damage_as_rolled(damage, down):
    result = play(f"7,6,{damage},{TAP}", {"Pull_Blows": "yes"}, strikes_to_win=2)
    assert bool(told(result, events.Spared)) == down


def test_the_last_strike_is_rolled_to_its_end_and_no_mercy_is_asked():
    result = play("7,6,14,19", strikes_to_win=1)
    assert (rolls(result)[-1], told(result, events.Spared)) == ("B, DEX: d20", [])


@pytest.mark.parametrize(
    ("fields", "die", "pool"),
    [
        ({}, 7, "5d6"),
        ({}, 15, "10d6"),
        ({"DR": None, "STR": 13}, 7, "5d6"),
        ({"DR": None, "STR": 12}, 7, "4d6"),
        ({"DR": 3, "STR": 18}, 7, "3d6"),
    ],
)
def test_damage_dice(fields, die, pool):
    assert rolls(play(f"{die},6,12", fields, strikes_to_win=1))[-1] == f"A, damage: {pool}"


@pytest.mark.parametrize(
    ("sharp", "pull", "wound", "working"),
    [
        (True, "no", 5, "23 damage - armour 12 - shield 6."),
        (False, "no", 3, "= 5, halved (rebated)"),
        (True, "yes", 3, "= 5, halved (pulled)"),
        (False, "yes", 1, "= 5, quartered (rebated and pulled)"),  # not 3 halved again, to 2
    ],
)
def test_wounds_are_divided_once_after_armour(sharp, pull, wound, working):
    result = play("7,6,23,1", {"Pull_Blows": pull}, sharp=sharp, strikes_to_win=1)
    assert told(result, events.Wounded)[0].wound == wound
    assert working in words(result)


def test_the_shield_needs_a_success_and_pulling_is_the_strikers_own():
    result = play("7,16,23,1", b={"Pull_Blows": "yes"}, strikes_to_win=1)
    assert told(result, events.Wounded)[0].wound == 6


def test_an_unconscious_fighter_loses():
    assert ending(play("15,16,34", sharp=True)) == ("A", "unconsciousness")


def test_mercy_is_the_default_and_pressing_lasts_one_round():
    dice = f"7,6,28,{TAP},{TAP}"
    assert skills(play(dice, b=RUTHLESS)) == "A15 B15 A15 B15 A15 B15"
    assert skills(play(dice, RUTHLESS)) == "A15 B15 A20 B10 A15 B15"
    changed = play(dice, RUTHLESS, press_bonus=2, press_penalty=1)
    assert skills(changed) == "A15 B15 A17 B14 A15 B15"


def test_a_downed_fighter_can_win_the_round():
    result = play("6,7,28,7,6,5,7,6,5", b=RUTHLESS, strikes_to_win=2)
    assert (result.winner, skills(result)) == ("A", "A15 B15 A10 B20 A15 B15")


def test_a_fumbler_loses_a_round_with_no_check_and_no_shield():
    result = play("20,16,1,20,1", sharp=True, strikes_to_win=1)
    assert (result.winner, skills(result)) == ("B", "A15 B15 B15")
    assert told(result, events.Wounded)[0].wound == 8
    assert skills(play(f"20,16,16,{TAP}", strikes_to_win=1)) == "A15 B15 B15 A15 B15"


def test_one_who_checks_alone_can_fumble_or_strike_a_critical():
    result = play("20,16,20,15,12", strikes_to_win=1)
    assert (skills(result), rolls(result)[-1]) == ("A15 B15 B15 A15", "A, damage: 10d6")


def test_after_two_fumbles_a_round_passes_with_no_roll():
    result = play(f"20,20,{TAP}", strikes_to_win=1)
    assert (len(told(result, events.Rearmed)), skills(result)) == (2, "A15 B15 A15 B15")
    assert play("20,20,heads", pass_limit=2).how == "coin"


def test_pressing_a_fumbler_gives_the_bonus_in_the_lost_round():
    assert skills(play(f"7,20,28,19,5,{TAP}", RUTHLESS)) == "A15 B15 A20 A15 B15"


@pytest.mark.parametrize(
    ("dice", "a", "b", "terms", "lost"),
    [
        ("7,7,16", AXE, {}, {}, [("A", "cut through")]),
        ("15,15,16", {}, AXE, {}, [("B", "cut through")]),
        ("20,16,16", AXE, {}, {}, [("A", "broken")]),
        ("20,16,16", {}, AXE, {}, [("A", "dropped")]),
        ("16,16", AXE, {}, {}, []),
        ("7,7", AXE, AXE, {}, []),
        ("7,7", {}, {}, {}, []),
        ("7,7", AXE, {}, {"swords": "Sword, axe"}, []),
    ],
)
def test_which_weapons_break(dice, a, b, terms, lost):
    result = play(f"{dice},{TAP}", a, b, strikes_to_win=1, **terms)
    assert [(one.knight, one.how) for one in told(result, events.Disarmed)] == lost


def test_both_are_asked_about_pulling_first_and_the_striker_about_mercy():
    house = tiltyard.house_rules("pendragon", event="duel")
    duel, dice = RULES.contest(knight("A"), knight("B"), house), Roller(Given(["6", "7", "28"]))
    position = opened(duel, dice).position
    assert [list(one.options) for one in match.questions(duel, position).values()] == [
        ["full", "pull"]
    ] * 2
    position = match.advance(duel, position, ("full", "pull"), dice)
    position = match.advance(duel, position, (None, None), dice)
    assert (position.passes, position.counts) == (1, (3, 0))
    assert {side: one.what for side, one in match.questions(duel, position).items()} == {
        1: "Knockdown"
    }
    assert match.scores(duel, position) == (
        "0 strikes, 25 of 28 hit points",
        "1 strike, 28 of 28 hit points",
    )


def test_the_divisors_are_house_rules():
    terms = {"damage_divisor": 4, "rebated_divisor": 3, "pulled_divisor": 4, "strikes_to_win": 1}
    result = play("7,16,42", {"DR": None, "STR": 14, "Pull_Blows": "yes"}, **terms)
    assert (rolls(result)[-1], told(result, events.Wounded)[0].wound) == ("A, damage: 7d6", 3)


def test_another_weapon_is_fought_at_its_own_skill():
    result = play(TAP, AXE | {"Axe": 9}, strikes_to_win=1)
    assert (rolls(result)[0], skills(result)) == ("A, Axe: d20", "A9 B15")
