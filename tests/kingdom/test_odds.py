import csv
from dataclasses import replace

import pytest
from helpers import DATA, cli, cli_json
from knights import HOUSE, knight, random_field

import tiltyard
from tiltyard.rulesets.kingdom import Joust
from tiltyard.rulesets.kingdom.joust import Tilt
from tiltyard.rulesets.kingdom.orders import read_order
from tiltyard.solver import solve
from tiltyard.solver.best import BestPlay

POST = DATA / "kingdom_post.txt"


@pytest.mark.parametrize("file", ["kingdom_post.txt", "kingdom_orders.txt"])
def test_the_known_odds(file):
    table = cli_json("odds", DATA / file, "--lenient")
    rows = csv.DictReader((DATA / "kingdom_odds.csv").read_text("utf-8").splitlines())
    known = [row for row in rows if row["file"] == file]
    assert len(known) == len(table["names"]) * (len(table["names"]) - 1) / 2
    for row in known:
        a, b = (table["names"].index(row[side]) for side in ("first", "second"))
        assert table["win"][a][b] == pytest.approx(float(row["win"]), abs=1e-7)
        assert table["win"][b][a] == pytest.approx(1 - float(row["win"]), abs=1e-7)
        assert table["win"][a][a] == 0.5


@pytest.mark.parametrize(
    ("house", "changes"),
    [
        ({}, {"orders": {"Stances": "Lion, best", "When Ahead": "Eagle"}}),
        ({"lance_strain": "without the tip", "without_a_lance": "none left"}, {"maiden": "Lady"}),
        ({"lance_strain": "bare stat", "hit_points": 3, "seat_per_build": 1}, {"poisoned": True}),
        ({"aim_die": 12, "guard_die": 8, "unseating_die": 4, "exposure_per_build": 2}, {"eye": 20}),
        ({"stances": {"Fox": {"seat": 2, "protection": 1}}}, {"artifacts": ("Giant's Girdle",)}),
    ],
)
def test_the_tables_agree_with_exploring_the_live_rules(house, changes):
    first, second = random_field(2, len(str(house)))
    joust = Joust(first, replace(second, **changes), HOUSE.changed({"bouts": 3} | house))
    explored = BestPlay(joust, joust.place({})).win_at(joust.place({}))
    assert solve(joust).win == pytest.approx(explored, abs=1e-10)


@pytest.mark.parametrize(
    "plan",
    [
        "Lion until I score, then Eagle",
        "Boar. Eagle if on my last lance. best if he is on his last lance",
        "Lion. Eagle if ahead by 2 or more. Boar in bout 3 if level",
    ],
)
def test_the_tables_follow_a_rich_plan_as_the_live_rules_do(plan):
    house = HOUSE.changed({"bouts": 3})
    rack = ("Wurian Pine", "Wurian Pine")
    first = knight("Aldo", rack, muscle=3, build=4, orders=read_order(house, plan).plan)
    second = knight("Bram", rack, muscle=3, build=4, orders={"Stances": "Lion"})
    joust = Joust(first, second, house)
    explored = BestPlay(joust, joust.place({})).win_at(joust.place({}))
    assert solve(joust).win == pytest.approx(explored, abs=1e-10)
    assert solve(Joust(second, first, house)).win == pytest.approx(1 - explored, abs=1e-10)
    plain = replace(first, orders={"Stances": plan[:4]})
    assert solve(Joust(plain, second, house)).win != pytest.approx(explored, abs=1e-6)


def test_a_rich_plan_answers_by_the_state_of_the_joust():
    text = "Lion. Eagle if he has scored. Boar if on my last lance. Lance if behind by 3 or more"
    second = knight("Bram", ("Teak", "Teak"), orders=read_order(HOUSE, text).plan)
    joust = Joust(knight("Aldo", ("Teak", "Teak")), second, HOUSE)
    states = [
        Tilt(2),
        Tilt(2, 0, (0, 0), (True, True)),
        Tilt(2, 0, (0, 1)),
        Tilt(2, 4),
        Tilt(2, -4),
    ]
    assert [joust.standing(one, 1) for one in states] == ["Lion", "Eagle", "Boar", "Lance", "Lion"]


def test_the_endings_agree_with_exploring_the_live_rules():
    first, second = (replace(one, orders={"Stances": "Lion, Boar"}) for one in random_field(2, 3))
    joust = Joust(first, second, HOUSE)
    explored = BestPlay(joust, joust.place({})).endings(joust.place({}))
    tabled = {ending: chance for ending, chance in solve(joust).endings().items() if chance}
    assert tabled == pytest.approx(explored)


def test_no_stance_beats_the_best_mix():
    first, second = tiltyard.read_sheets(POST, lenient=True)[:2]
    best = tiltyard.odds(first, second)
    for stance in HOUSE.stances:
        committed = replace(first, orders={"Stances": f"{stance}, best"})
        assert tiltyard.odds(committed, second).win <= best.win + 1e-12
    assert [sum(mix.values()) for mix in best.mixes] == pytest.approx([1, 1])


@pytest.mark.parametrize("event", [None, "joust"])
def test_the_default_event_may_be_named(event):
    pair = random_field(2, 1)
    assert tiltyard.odds(*pair, event=event).win == tiltyard.odds(*pair).win


def test_odds_from_a_position():
    a, b = knight("A", steed="Ironheart", build=3), knight("B", steed="Ironheart", build=3)
    assert tiltyard.odds(a, b, at={"bout": 5, "points": "4-0"}).win == pytest.approx(1)
    assert tiltyard.odds(a, b, at={"bout": 5, "points": "2-2"}).win == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("bout=6", "from 1 to 5"),
        ("points=2-0", "can't have 2 points"),
        ("broken=2-0", "no lance left"),
        ("score=1-1", "no part of a position"),
        ("points=two", "like 2-0"),
    ],
)
def test_a_position_that_no_joust_reaches(fact, message):
    assert message in cli("odds", POST, "Knight 1", "Knight 2", "--at", fact, code=1).stderr


def test_odds_obey_the_house_rules_that_sheets_were_read_under():
    usual = tiltyard.read_sheets(POST, lenient=True)[:2]
    short = tiltyard.read_sheets(POST, lenient=True, house_rules={"bouts": 1})[:2]
    assert tiltyard.odds(*short).win == tiltyard.odds(*usual, bouts=1).win
    assert tiltyard.odds(*short).win != tiltyard.odds(*usual).win
    with pytest.raises(tiltyard.Refused, match="different rules"):
        tiltyard.odds(usual[0], short[1])


@pytest.mark.parametrize(("points", "reached"), [(0, False), (1, True), (3, True), (5, False)])
def test_a_broken_lance_is_one_point_and_takes_one_bout(points, reached):
    at = ["--at", "bout=3", "--at", f"points={points}-0", "--at", "broken=1-0"]
    result = cli("odds", POST, "Knight 1", "Knight 2", *at, code=0 if reached else 1)
    assert ("before bout 3" in result.stderr) != reached
