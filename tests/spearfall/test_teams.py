"""Teams: their sheets, their ties and the odds of those, and a hosted tournament."""

import pytest
from spearfall.fighters import sheet

import tiltyard
from tiltyard import Refused
from tiltyard.dice import Roller, seeded
from tiltyard.rulesets.spearfall import RULES, events
from tiltyard.rulesets.spearfall.team import Bench, in_the_ring


def text(**members):
    """A member's team is the first letter of their name."""
    return "".join(sheet(name, f"Team: {name[0]}s|{lines}") for name, lines in members.items())


def teams(members, **house):
    return tiltyard.validate_text(text(**members), "spearfall", teams=True, **house).sheets()


FIELD = {
    "Ann": "Attack: 8|Stance: Wild|Rally: Abe|Coach: best",
    "Bo": "Attack: 5|Con Save: -9",
    "Abe": "Performance: 9|Advantage: Performance",
    "Bea": "Attack: 3|Rally: Bo",
    "Al": "Perception: 7",
}


def named(told):
    return [one.fighters for one in told if isinstance(one, events.FightersNamed)]


def test_sheets_that_share_a_team_are_one_entrant():
    first, second = teams(FIELD)
    assert (first.name, [one.name for one in first.members]) == ("As", ["Ann", "Abe", "Al"])
    assert "Wild" not in repr(first.public())
    for format in ("forum", "csv"):
        again = tiltyard.validate_text(tiltyard.write_sheets([first, second], format), teams=True)
        assert again.sheets() == [first, second]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"Ann": "Rally: Bo", "Bo": ""}, "no teammate called Bo"),
        ({"Ann": "Rally: Ann", "Abe": ""}, "their own Rally"),
        ({"Ann": "Lineup: Zed", "Abe": ""}, "no member of As called Zed"),
        ({"Ann": "Lineup: Ann", "Abe": "Lineup: Abe"}, "different Lineup"),
        ({"Ann": "", "Abe": "AC: lots"}, "Abe, line"),
    ],
)
def test_slips_are_named(members, cause):
    with pytest.raises(Refused, match=cause):
        teams(members)


def test_without_teams_a_rally_by_a_member_points_to_the_house_rule():
    assert "house rule teams" in tiltyard.validate_text(text(**FIELD)).errors[0]


def test_the_rest_help_with_their_own_sheets_unless_knocked_out():
    team, _ = teams(FIELD)
    ann = in_the_ring(team, 0)
    assert ann.teammate("Abe").skill("Performance") == 9
    assert ann.teammate("Abe").features.advantage == ("Performance",)
    assert [ann.full_orders(team.house)[job] for job in ("Rally", "Coach")] == ["Abe", "Al"]
    assert in_the_ring(team, 0, [1]).orders["Rally"] == "nobody"
    assert in_the_ring(team, 0, [1, 2]).team == ()


@pytest.mark.parametrize(
    ("bench", "size", "able"),
    [
        (Bench(1, (1,)), 3, [0, 2]),
        (Bench(1, (0, 1)), 2, [0, 1]),
        (Bench(1, (0, 1), (0,)), 2, [1]),
        (Bench(0, (0, 1), (0, 1)), 2, [0, 1]),
        (Bench(0, (0,), (0,)), 1, [0]),
    ],
)
def test_who_may_fight(bench, size, able):
    assert bench.may_fight(size) == able


def test_fighters_go_by_the_lineup_or_else_by_their_sheets():
    first, second = teams(FIELD | {"Bea": "Lineup: Bea"}, points_to_win=1)
    ties = [tiltyard.match(first, second, seed=seed) for seed in range(12)]
    assert {tuple(named(one.events)[:2]) for one in ties} == {(("Ann", "Bea"), ("Abe", "Bo"))}
    assert {(len(named(one.events)), one.how) for one in ties} == {
        (2, "2 fights to 0"),
        (3, "2 fights to 1"),
    }


def test_odds_are_those_of_two_fights_in_three():
    members = {
        name: f"Attack: {at}" for at, name in enumerate(["A1", "B1", "B2", "A2", "A3", "B3"])
    }
    alone = {one.name: one for one in tiltyard.validate_text(text(**members)).sheets()}
    p, q, r = (tiltyard.odds(alone[f"A{n}"], alone[f"B{n}"]).win for n in (1, 2, 3))
    expected = p * q + (p * (1 - q) + q * (1 - p)) * r
    assert tiltyard.odds(*teams(members)).win == pytest.approx(expected)
    assert tiltyard.field_odds([*alone.values()], teams=True).win[0][1] == pytest.approx(expected)
    assert tiltyard.play([*alone.values()], seed=1, teams=True).champion in ("As", "Bs")


def test_odds_mind_who_is_knocked_out():
    members = {"Ann": "Attack: 4", "Bo": "Attack: 9|Con Save: -30", "Bea": "Attack: -5"}
    first, second = teams(members, critical_from=11, points_to_win=2)
    alone = tiltyard.validate_text(text(**members), critical_from=11, points_to_win=2).sheets()
    bo, bea = (tiltyard.odds(alone[0], other) for other in alone[1:])
    knocks_out = bo.endings["knockout"][0]
    third = knocks_out * bea.win + (bo.win - knocks_out) * bo.win
    expected = bo.win * bea.win + (1 - bea.win) * third + (1 - bo.win) * bea.win * bo.win
    assert tiltyard.odds(first, second).win == pytest.approx(expected)


def test_the_best_lineup_answers_a_known_one():
    members = {"Ann": "Attack: -9", "Abe": "Attack: 9", "Bo": "", "Bea": ""}
    first, second = teams(members, fights_per_tie=1, points_to_win=1)
    best = first.with_orders({"Lineup": "best"})
    assert tiltyard.odds(best, second).mixes[0] == {"Abe": 1}
    assert named(tiltyard.match(best, second, seed=1).events) == [("Abe", "Bo")]


@pytest.mark.parametrize(
    ("words", "plan"),
    [
        ("abe", {"Lineup": "Abe"}),
        ("We send Abe, then Ann. Wild!", {"Lineup": "Abe, Ann", "Stance": "Wild"}),
        ("Fighter: Abe, Insight", {"Lineup": "Abe", "Approach": "Insight"}),
        ("Send Abe, and fight wild", {"Lineup": "Abe", "Stance": "Wild"}),
        ("send Ann and Abe rallies", {"Lineup": "Ann", "Rally": "Abe"}),
        ("wild stance. I want abe in the ring", {"Lineup": "Abe", "Stance": "Wild"}),
        ("Good luck Bo! Ann first, Abe second", {"Lineup": "Ann, Abe"}),
        ("1. ~~Ann~~ Al\n2. Abe", {"Lineup": "Al, Abe"}),
        ("Ann. Wait no, Abe", {"Lineup": "Abe"}),
        ("Abe rallies", {"Rally": "Abe"}),
        ("- Wild stance\n- Ann", {"Stance": "Wild", "Lineup": "Ann"}),
        ("Ann is tired so send Abe", {"Lineup": "Abe"}),
        ("Hi, Ann here. Wild stance", {"Stance": "Wild"}),
        ("ann's stance: wild", {"Ann's Stance": "Wild"}),
    ],
)
def test_orders(words, plan):
    field = teams(FIELD)
    tournament = RULES.start(field, field[0].house, Roller(seeded(1)))
    order = tournament.read_order("As", words)
    assert order.plan == plan
    assert tournament.read_order("As", str(order)) == order


@pytest.mark.parametrize(
    "words",
    [
        "Bo",
        "not Abe",
        "Abe last",
        "Bo's Stance: Wild",
        "go wild with Abe",
        "Abe goes wild",
        "Ann and Abe rally",
        "Ann: wild",
        "Abe second, Ann first",
        "Thanks, Ann. Wild stance",
        "Lineup: Ann, Zed",
        "Ann is sick, Abe fights",
        "Bench Ann. Abe fights",
        "Ann sits this one out",
        "Well done Ann! Abe next",
        "Swap Ann and Abe",
        "Abe (wild), Ann (defensive)",
        "anyone but Ann",
        "Wild stance\n- Ann",
        "Ann rallies and then fights",
    ],
)
def test_orders_that_are_refused(words):
    field = teams(FIELD)
    with pytest.raises(Refused):
        RULES.start(field, field[0].house, Roller(seeded(1))).read_order("As", words)
