from dataclasses import replace
from statistics import fmean

import pytest
from helpers import DATA, cli, cli_json
from knights import HOUSE, random_field

import tiltyard
from tiltyard.lab.contender import Trial
from tiltyard.lab.estimates import Estimate
from tiltyard.lab.race import Race
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.kingdom.builds.space import Builds
from tiltyard.rulesets.kingdom.builds.title import _changes
from tiltyard.rulesets.kingdom.knight import Lance

POST = DATA / "kingdom_post.txt"
EXAMPLES = tiltyard.example_sheets("kingdom")


def test_a_contender_takes_as_many_titles_as_a_forecast_gives():
    knights = EXAMPLES[:3]
    ours = Estimate.mean_of(Trial(knights[1:], 1)((knights[0], range(50))))
    theirs = tiltyard.forecast(knights, 50, seed=1).estimates["Title"][0]
    assert abs(ours.chance - theirs.chance) < ours.margin + theirs.margin


def test_a_hopeless_contender_is_given_no_more_than_their_chance():
    weak = replace(EXAMPLES[1], eye=0, muscle=0, armour="Gambeson", steed="Plain")
    weak = weak.with_orders({})
    exact = tiltyard.odds(weak, EXAMPLES[2]).win
    titles = Trial([EXAMPLES[2]], 0)((weak, range(150)))
    assert exact < 0.2
    assert fmean(titles) == pytest.approx(exact, abs=0.03)


def test_a_race_finds_the_strong_sheet_and_spends_most_on_it():
    sheets = [replace(EXAMPLES[0], eye=eye) for eye in (0, 1, 9, 2)]
    race = Race(EXAMPLES[1:2], HOUSE, 80, 0, Workers(1))
    assert race.leaders("", sheets, 2.5, 1) == [sheets[2]]
    assert len(race.results[sheets[2]]) > 3 * len(race.results[sheets[0]])
    before = set(race.results[sheets[2]])
    race.final(sheets[2:3], 0.1, 1)
    assert len(race.results[sheets[2]]) == len(before) + 8


def test_small_changes_are_legal_and_keep_what_is_fixed():
    builds = Builds(HOUSE, {"Eye": 2, "Horse": "War", "Lances": "Teak"})
    knight = replace(builds.knight(40, [*builds.first, 0]), name="Ada")
    kinds = list(_changes(builds, knight, 3))
    assert all(kinds)
    for one in (one for kind in kinds for one in kind[::9]):
        assert (one.eye, one.steed, one.lances[0]) == (2, "War", Lance("Teak"))
        assert tiltyard.validate_text(tiltyard.write_sheets([one])).sheets() == [one]


def test_builds_are_ranked_by_the_title_unless_told_otherwise():
    options = ["Knight 1", "--times", 60, "--top", 3, "--lances", 1, "--workers", 1]
    options += ["--fix", "Wealth=0", "--fix", "Horse=War", "--fix", "Eye=3"]
    found = cli_json("best-build", POST, *options)
    titles = [build["title"] for build in found["builds"]]
    assert titles == sorted(titles, reverse=True)
    assert (len(titles), found["exact"]) == (3, False)
    for build in found["builds"]:
        (knight,) = tiltyard.validate_text(build["sheet"]).sheets()
        assert (knight.wealth, knight.steed, len(knight.lances)) == (0, "War", 1)
        assert build["interval"][0] < build["title"] < build["interval"][1]
        assert build["win"] == build["against"]["Knight 1"]
    assert f"takes {titles[0]:.1%} of titles" in cli("best-build", POST, *options).stdout


def test_a_goal_is_the_title_or_a_joust():
    with pytest.raises(tiltyard.Refused, match="title"):
        tiltyard.best_build(random_field(2, 1), goal="titel")


@pytest.mark.long
def test_the_best_for_the_title_takes_far_more_than_the_best_for_a_joust():
    field = EXAMPLES[:7]
    goals = (tiltyard.best_build(field, goal=goal, times=4000) for goal in ("title", "joust"))
    title, joust = (
        tiltyard.forecast([best.builds[0].knight, *field], within=0.01, seed=1).title[0]
        for best in goals
    )
    assert title > joust + 0.06
