import csv

import pytest
from helpers import DATA, cli, cli_json
from pendragon.lists import knight, sheet

import tiltyard
from tiltyard.errors import Refused

KNOWN = list(csv.DictReader((DATA / "pendragon_odds.csv").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("event", ["joust", "duel", "archery", "falconry", "performance"])
def test_known_odds(event):
    field = cli_json("odds", DATA / "pendragon.txt", "--event", event)
    rows = [row for row in KNOWN if row["event"] == event]
    place = field["names"].index
    found = [field["win"][place(row["first"])][place(row["second"])] for row in rows]
    assert len(rows) == 6
    assert found == pytest.approx([float(row["first_wins"]) for row in rows], abs=1e-7)


@pytest.mark.parametrize(
    ("event", "skill"), [("joust", "Lance"), ("duel", "Sword"), ("archery", "Bow")]
)
def test_masters_who_always_tie_are_reported_and_go_to_the_coin(event, skill, tmp_path):
    path = tmp_path / "masters.txt"
    path.write_text(sheet("A", **{skill: 39}) + sheet("B", **{skill: 50}), "utf-8")
    a, b = tiltyard.read_sheets(path)
    odds = tiltyard.odds(a, b, event=event)
    assert (odds.win, odds.endless) == pytest.approx((0.5, 1))
    assert "can never end" in cli("odds", path, "A", "B", "--event", event).stdout
    assert tiltyard.match(a, b, seed=1, event=event).how == "coin"


def test_hopeless_lancers_reach_a_fight_on_foot_that_nobody_can_win():
    a, b = (knight(name, Lance=0, Sword=-5) for name in "AB")
    assert tiltyard.odds(a, b).endless == pytest.approx(1)
    assert tiltyard.odds(knight("A", Lance=0), b).win == pytest.approx(1)


def test_long_falconry_by_hand():
    """A always flushes fine prey, looses the bird and takes it; so does B, one time in twenty."""
    a, b = (
        knight("A", Hunting=39, Falconry=39, Bird=39),
        knight("B", Hunting=1, Falconry=39, Bird=39),
    )
    terms = {"event": "falconry", "long_falconry": True}
    assert tiltyard.odds(a, b, fine_prey=0, **terms).win == pytest.approx(1)
    # Against Avoidance 15 each catch is 19 in 20 likely.
    ours, theirs = 0.95, 0.05 * 0.95
    wins, loses = ours * (1 - theirs), theirs * (1 - ours)
    assert tiltyard.odds(a, b, **terms).win == pytest.approx(wins / (wins + loses))


def test_three_pieces_are_the_best_of_three_single_ones():
    a, b = knight("A", Singing=12), knight("B", Singing=9)
    one = tiltyard.odds(a, b, event="performance").win
    three = tiltyard.odds(a, b, event="performance", pieces=3).win
    assert three == pytest.approx(one**3 + 3 * one**2 * (1 - one))


def test_odds_from_a_position():
    a, b = knight("A"), knight("B", Sword=12, Bow=12)

    def win(at, **terms):
        return tiltyard.odds(a, b, at=at, **terms).win

    assert win({"wounds": "0-15"}) == tiltyard.odds(a, knight("B", Sword=12, Wounds=15)).win
    assert win({"broken": "2-2"}) == pytest.approx(win({}, lances=1))
    assert win({"blows": "2-2"}, three_blows=True) == pytest.approx(
        win({}, three_blows=True, blows_to_win=1)
    )
    assert win({"strikes": "2-2"}, event="duel") == pytest.approx(
        win({}, event="duel", strikes_to_win=1)
    )
    assert win({"score": "2-2"}, event="archery") == pytest.approx(
        win({}, event="archery", archery_to_win=1)
    )
    for at, cause in ({"broken": "3-0"}, "0 to 2"), ({"broken": "1"}, "both"), ({"x": 1}, "called"):
        with pytest.raises(Refused, match=cause):
            win(at)


def test_a_sheet_whose_numbers_are_changed_in_place_gets_new_odds():
    first, second = tiltyard.example_sheets("pendragon")[:2]
    first = first.changed(numbers=dict(first.numbers))
    before = tiltyard.odds(first, second).win
    first.numbers["SIZ"] += 5
    assert tiltyard.odds(first, second).win > before
