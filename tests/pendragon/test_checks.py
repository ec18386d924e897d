import pytest

from tiltyard.dice import Given, Roller, Throw
from tiltyard.rulesets.pendragon.checks import check_roll, oppose, read_check


@pytest.mark.parametrize(
    ("skill", "die", "word"),
    [
        (15, 14, "success"),
        (15, 15, "critical"),
        (15, 16, "failure"),
        (15, 20, "fumble"),
        (1, 1, "critical"),
        (19, 20, "fumble"),
        (0, 1, "failure"),
        (-3, 19, "failure"),
        (0, 20, "fumble"),
        (20, 19, "success"),
        (20, 20, "critical"),
        (23, 16, "success (skill over 20 raises the die to 19)"),
        (23, 17, "critical (skill over 20 raises the die to 20)"),
        (23, 20, "critical"),
        (39, 1, "critical (skill over 20 raises the die to 20)"),
    ],
)
def test_a_check_is_graded(skill, die, word):
    assert read_check(die, skill).word == word


def test_a_modifier_changes_the_skill_and_not_the_die():
    dice = Roller(Given([Throw((18,), modifiers=(("high ground", 5),))]))
    assert dice.roll(check_roll("A", "Sword", 17), read_check).grade == "critical"


@pytest.mark.parametrize(
    ("skills", "dice", "winner", "bare_winner"),
    [
        ((15, 15), "7 4", 0, 0),
        ((15, 15), "4 7", 1, 1),
        ((15, 15), "7 7", None, None),
        ((3, 19), "3 18", 0, 0),
        ((3, 19), "3 19", None, None),
        ((15, 15), "1 19", 0, 0),
        ((15, 15), "20 1", 1, 1),
        ((15, 15), "16 20", None, None),
        ((25, 15), "6 10", 0, 1),
        ((15, 25), "10 5", None, 0),
        ((25, 19), "15 18", 0, 0),
    ],
)
def test_who_wins_an_opposed_check(skills, dice, winner, bare_winner):
    rolls = [check_roll("", "Bow", skill) for skill in skills]
    assert oppose(Roller(Given(dice.split())), *rolls).winner == winner
    assert oppose(Roller(Given(dice.split())), *rolls, bare=True).winner == bare_winner
