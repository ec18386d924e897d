"""Advantage, added dice, rerolled ones and wider critical ranges."""

import json

import pytest
from spearfall.fighters import Bout, pair, sheet

import tiltyard
from tiltyard.dice import D20, Roll
from tiltyard.rulesets.spearfall.features import (
    ADVANTAGE,
    DISADVANTAGE,
    AddedDie,
    Extras,
    Features,
    chance,
    roll_d20,
)
from tiltyard.rulesets.spearfall.readings import SUCCESS, meeting
from tiltyard.solver.explorer import Explorer

ALL = "Advantage: Initiative|Added Die: 1d4 on all|Reroll Ones: all|Critical From: 18"
A_ATTACKS = "2,2,15,3"  # both approaches fail, and A wins the initiative


def test_an_added_die_is_rolled_first_and_counts_in_the_total():
    bout = Bout("Added Die: +1d4 on Attack|Added Die: -1d6 on Attack").play(f"{A_ATTACKS},4,1,12")
    assert bout.last("A", "attack").total == 15
    assert bout.next == ("B", "parry")


def test_a_one_is_rolled_again_once_and_then_is_the_natural_die():
    assert Bout("Reroll Ones: Attack").play(f"{A_ATTACKS},1,20,13").points == (1, 0)
    assert Bout("Reroll Ones: Attack|Attack: 30").play(f"{A_ATTACKS},1,1").next == ("B", "attack")


def test_a_wider_critical_hits_any_ac_and_can_knock_out():
    bout = Bout("Critical From: 19", "AC: 40").play(f"{A_ATTACKS},19,5")
    assert bout.position.verdict[:2] == (0, "knockout")
    assert Bout("Critical From: 19", "AC: 40").play(f"{A_ATTACKS},18").next == ("B", "attack")


def test_advantage_cancels_a_bad_coach():
    lines = "Advantage: Perception|Teammate: Oda|Coach: Oda"
    assert Bout(lines).play("20").wanted.pool == ADVANTAGE
    assert Bout(lines).play("5").wanted.pool == D20


def test_a_dodge_has_its_skills_features_and_the_best_defence_minds_them():
    bout = Bout("", "Advantage: Acrobatics|Acrobatics: 2").play(f"{A_ATTACKS},15")
    assert (bout.next, bout.wanted.pool) == (("B", "dodge"), ADVANTAGE)


@pytest.mark.parametrize(
    ("pool", "extras", "expected"),
    [
        (D20, Extras((AddedDie(1, 4),)), 10.5 / 20),
        (D20, Extras((AddedDie(-2, 4),)), 48 / 320),
        (D20, Extras(rerolls=True), 0.4 * 1.05),
        (ADVANTAGE, Extras(rerolls=True), 0.64 + 0.4 / 400),
        (DISADVANTAGE, Extras(rerolls=True), 0.16 + 0.4 * 39 / 400),
    ],
)
def test_chances_against_dc_13(pool, extras, expected):
    found = Explorer().outcomes(roll_d20, Roll("A", "x", pool), extras, meeting(13))
    assert found[SUCCESS] == pytest.approx(expected)
    assert chance(pool, 0, extras, meeting(13)) == pytest.approx(expected)


def test_odds_agree_with_play():
    a, b = pair(ALL, "Attack: 6|Disadvantage: Con Save", points_to_win=1)
    assert tiltyard.series(a, b, 2000, seed=1).wins[0] / 2000 == pytest.approx(
        tiltyard.odds(a, b).win, abs=0.035
    )


@pytest.mark.long
def test_best_play_agrees_with_play():
    a, b = pair(f"{ALL}|Tactics: best", "Attack: 6|Added Die: 1d6 on Initiative", points_to_win=1)
    assert tiltyard.series(a, b, 3000, seed=1).wins[0] / 3000 == pytest.approx(
        tiltyard.odds(a, b).win, abs=0.03
    )


@pytest.mark.parametrize(
    ("lines", "features"),
    [
        ("Advantage: init and athletics checks", Features(advantage=("Initiative", "Athletics"))),
        ("Added Die: Attack +d4", Features(added=((AddedDie(1, 4), ("Attack",)),))),
        ("Reroll 1s: yes", Features(rerolls=("all",))),
        ("Crit Range: 18-20", Features(critical_from=18)),
        ("Features: Improved Critical, Superior Critical", Features(critical_from=18)),
        ("Advantage: none", Features()),
    ],
)
def test_lines_are_read_and_written(lines, features):
    a, _ = pair(lines)
    assert (a.features, a.attack) == (features, 0)
    assert tiltyard.validate_text(tiltyard.write_sheets([a]), "spearfall").sheets() == [a]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Advantage: saves against poison", "no roll called"),
        ("Added Die: 1d4", "name the rolls"),
        ("Added Die: 9d4 on Attack", "4"),
        ("Critical From: 17", "18"),
    ],
)
def test_slips_are_named(line, cause):
    assert cause in tiltyard.validate_text(sheet("A", line), "spearfall").errors[0]


def test_a_foundry_export_gives_its_features():
    effect = {
        "name": "Ring",
        "changes": [{"key": "system.skills.ath.roll.mode", "mode": 2, "value": "-1"}],
    }
    actor = {
        "name": "Pip",
        "type": "character",
        "system": {"abilities": {"str": {"value": 14}}, "bonuses": {"mwak": {"attack": "1d4 + 1"}}},
        "items": [{"name": "Club", "type": "weapon", "system": {"actionType": "mwak"}}],
        "effects": [effect],
        "flags": {
            "dnd5e": {"initiativeAdv": True, "halflingLucky": True, "weaponCriticalThreshold": 19}
        },
    }
    found = tiltyard.validate_text(json.dumps(actor), "spearfall")
    (pip,) = found.sheets()
    added = ((AddedDie(1, 4), ("Attack",)),)
    assert pip.features == Features(("Initiative",), ("Athletics",), added, ("all",), 19)
    assert (pip.attack, found.warnings) == (3, [])
