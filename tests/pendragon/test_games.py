import pytest
from pendragon.lists import ending, play, rolls, told, words

from tiltyard.dice import Rolled
from tiltyard.engine.events import Scored
from tiltyard.errors import Refused


def test_archery_goes_to_three_rounds_won():
    no_winner = "16,17,7,7,15,15"
    result = play(f"7,4,4,7,{no_winner},15,14,16,1,1,16", event="archery")
    assert ending(result) == ("A", "shooting")
    assert told(result, Scored)[-1].scores == ("3 rounds", "2 rounds")
    assert rolls(result)[:2] == ["A, Bow: d20", "B, Bow: d20"]
    assert play("4,7", event="archery", archery_to_win=1).winner == "B"


def test_a_fumble_loses_at_any_score_even_to_a_failure():
    result = play("7,4,7,4,20,19", event="archery")
    assert ending(result) == ("B", "fumble")
    assert "bow cracks" in words(result) or "bow is damaged" in words(result)


def test_archery_may_count_every_success_with_level_scores_shooting_on():
    terms = {"event": "archery", "archery_counts": "every success"}
    assert play("1,16,4,7,15,7", **terms).winner == "A"
    result = play("4,7," * 5 + "16,16,16,1", **terms)
    assert (result.winner, told(result, Scored)[-1].scores) == ("B", ("5 hits", "6 hits"))
    assert ending(play("1,16,1,16,20,16", **terms)) == ("B", "fumble")


@pytest.mark.parametrize(("event", "skill"), [("falconry", "Falconry"), ("performance", "Singing")])
@pytest.mark.parametrize(
    ("dice", "winner"),
    [
        ("7,4", "A"),
        ("16,1", "B"),
        ("14,15", "B"),
        ("19,20", "A"),
        ("16,17,7,7,15,15,20,20,4,7", "B"),
    ],
)
def test_one_roll_decides_falconry_and_performance(event, skill, dice, winner):
    result = play(dice, event=event)
    assert (result.winner, rolls(result)[1]) == (winner, f"B, {skill}: d20")


@pytest.mark.parametrize("event", ["archery", "falconry", "performance"])
def test_plain_successes_compare_the_bare_dice(event):
    master = {"Bow": 25, "Falconry": 25, "Singing": 25}
    assert play("6,10", master, event=event, archery_to_win=1).winner == "B"


def test_games_of_skill_have_no_tourney_check():
    assert play("7,4", {"Tourney": 10}, event="falconry").winner == "A"


@pytest.mark.parametrize("skill", ["Play", "Orate", "Compose"])
def test_both_perform_with_the_same_skill_on_the_judges_theme(skill):
    terms = {"event": "performance", "performance_skill": skill.lower(), "theme": "Lost {love}"}
    result = play("7,4", {skill: 8}, {skill: 9}, **terms)
    assert rolls(result) == [f"A, {skill}: d20", f"B, {skill}: d20"]
    assert 'on the theme "Lost {love}"' in words(result)
    with pytest.raises(Refused, match=f"B: the performance needs {skill}"):
        play("7,4", {skill: 8}, **terms)


def test_each_piece_is_its_own_contest_and_the_majority_wins():
    assert play("20,16,7,7,7,4,7,4", event="performance", pieces=3).winner == "A"
    assert play("4,7,4,7,4,7", event="performance", pieces=5).winner == "B"
    with pytest.raises(Refused, match="should be odd"):
        play("7,4", event="performance", pieces=2)


COMMON, FINE = "3,3,9,8", "15,3,9,8"  # flushed, loosed, and the bird beats the prey
NO_PREY, BALKED, ESCAPED, TIED = "16", "3,16", "3,3,8,9", "3,3,8,8"


@pytest.mark.parametrize(
    ("hunts", "winner", "how"),
    [
        ((COMMON, NO_PREY), "A", "the better catch"),
        (("20", COMMON), "B", "the better catch"),
        ((COMMON, FINE), "B", "the better catch"),
        ((BALKED, ESCAPED, TIED, NO_PREY, COMMON, COMMON, FINE, FINE, FINE, COMMON), "A", None),
        (("3,3,20,11", NO_PREY, "15,3,8,9", COMMON), "B", "the better catch"),
        (("3,20", NO_PREY), "B", "fumble"),
        (("3,20", "3,20", COMMON, BALKED), "A", "the better catch"),
    ],
)
def test_long_falconry(hunts, winner, how):
    result = play(",".join(hunts), event="falconry", long_falconry=True)
    assert ending(result) == (winner, how or "the better catch")


def test_the_bird_and_the_prey_have_their_own_numbers():
    def skills(**more):
        result = play(f"{FINE},{COMMON}", event="falconry", long_falconry=True, **more)
        return [one.roll.modifiers[0] for one in told(result, Rolled)]

    assert skills()[:4] == [
        ("Hunting", 15),
        ("Falconry", 15),
        ("Bird's Hunting", 15),
        ("Avoidance", 15),
    ]
    assert skills()[-1] == ("Avoidance", 10)
    changed = skills(a={"Bird": 18}, bird=13, fine_prey=17, common_prey=11)
    assert [value for _, value in changed] == [15, 15, 18, 17, 15, 15, 13, 11]


def test_a_bird_too_is_judged_by_its_bare_die():
    terms = {"event": "falconry", "long_falconry": True}
    assert play(f"{ESCAPED},{COMMON}", {"Bird": 25}, **terms).winner == "B"


def test_falconry_may_take_more_rounds():
    assert play("7,4,4,7,4,7", event="falconry", falconry_to_win=2).winner == "B"
