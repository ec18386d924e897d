"""Fighters' sheets and orders, as people type them."""

import pytest
from spearfall.fighters import pair, sheet

import tiltyard
from tiltyard import Refused
from tiltyard.dice import Roller, seeded
from tiltyard.rulesets.spearfall import RULES
from tiltyard.rulesets.spearfall.fighter import Teammate

HOUSE = tiltyard.house_rules("spearfall")


def errors(lines):
    return " ".join(tiltyard.validate_text(sheet("A", lines), "spearfall").errors)


def test_defaults():
    fighter, _ = pair("Teammate: Oda")
    orders = ["Perception", "Balanced", "best", "yes", "nobody", "nobody"]
    assert list(fighter.full_orders(HOUSE).values()) == orders
    assert fighter.skill("Insight") == 0


@pytest.mark.parametrize(
    "line",
    [
        "Old Oda, Performance +5, Insight -3",
        "Old Oda (performance +5, insight \u22123)",
        "Old Oda: Performance: 5; Insight: -3.",
        "Old Oda - Performance +5 and Insight - 3",
        "Old Oda Performance +5 Insight -3",
        "Old Oda, +5 Performance, -3 Insight",
        "Old Oda, Performance (+5), Insight (-3)",
    ],
)
def test_a_teammate_however_written(line):
    team = pair(f"Teammate: {line}")[0].team
    assert team == (Teammate("Old Oda", {"Performance": 5, "Insight": -3}),)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("AC: 201", "0 to 200"),
        ("AC: -1", "0 to 200"),
        *(
            (f"{one}: +101", "-100 to 100")
            for one in ("Attack", "Initiative", "Con Save", "Insight")
        ),
        ("Teammate: Oda, Insight -101", "-100 to 100"),
        ("Teammate: Oda, Insihgt +3", "did you mean Insight"),
        ("Teammate: Oda, Insight +3, Insight +4", "twice"),
        ("Teammate: Oda, Wat", "a line of their own"),
        ("Teammate: Performance +5", "no name"),
        ("Teammate: Oda|Teammate: oda", "two teammates"),
        ("Teammate: Oda|Coach: Odo", "did you mean Oda"),
        ("Rally: Oda", "needs a teammate"),
        ("Stance: Lion", "no stance called Lion"),
        ("|".join(f"Teammate: T{n}" for n in range(101)), "the limit is 100"),
    ],
)
def test_slips_are_named(lines, cause):
    assert cause in errors(lines)


def test_a_sheet_needs_its_four_numbers():
    [error] = tiltyard.validate_text("Name: A\nInsight: 3", "spearfall").errors
    assert "no AC, Attack, Initiative or Con Save" in error


def test_none_for_a_teammate_or_a_helper():
    assert pair("Teammate: none|Rally: no|Coach: -")[0].team == ()


def test_best_names_the_ablest_of_a_large_team():
    team = "|".join(f"Teammate: T{n}, Performance {n}, Insight {-abs(n - 7)}" for n in range(100))
    fighter, _ = pair(f"{team}|Approach: Insight|Rally: best|Coach: yes")
    orders = fighter.full_orders(HOUSE)
    assert (orders["Rally"], orders["Coach"]) == ("T99", "T7")


def test_hosted_orders():
    sheets = pair("Teammate: Oda, Performance +5")
    tournament = RULES.start(sheets, sheets[0].house, Roller(seeded(1)))
    plan = tournament.read_order(
        "A", "Insight, wild stance, dodge, rally oda, counterattack no"
    ).plan
    orders = tournament.planned("A", {"A": plan}).full_orders(HOUSE)
    assert list(orders.values()) == ["Insight", "Wild", "dodge", "no", "Oda", "nobody"]
    assert list(tournament.menu("A")[-2].options) == ["Coach: nobody", "Coach: Oda"]
    assert len(tournament.menu("B")) == 5
    for name in "AB":
        with pytest.raises(Refused, match="teammate"):
            tournament.read_order(name, "coach Wat")


@pytest.mark.parametrize(
    "lines",
    [
        "Teammates:|- Oda, Performance +5|- Wat",
        "**Team**|Oda: Performance +5|* Wat",
        "Teammates: Oda, Performance +5|Teammate: Wat",
    ],
)
def test_a_team_may_be_listed_under_a_heading(lines):
    fighter, _ = pair(f"{lines}|Stance: Wild")
    assert fighter.team == (Teammate("Oda", {"Performance": 5}), Teammate("Wat"))
    assert (fighter.skills, fighter.orders) == ({}, {"Stance": "Wild"})


def test_a_bare_skill_below_a_teammate_is_not_taken_for_the_fighters():
    read = tiltyard.validate_text(sheet("A", "Insight +2|Teammate: Oda|Performance +5"))
    assert read.sheets()[0].skills == {"Insight": 2}
    assert "Performance +5" in read.warnings[0]
