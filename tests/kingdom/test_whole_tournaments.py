"""What must hold of any tournament that bots play."""

from dataclasses import replace

import pytest
from knights import knight, random_field, told

import tiltyard


@pytest.mark.parametrize(("size", "seed"), [(2 + seed % 12, seed) for seed in range(24)])
def test_a_tournament_keeps_its_books(size, seed):
    knights = random_field(size, seed)
    result = tiltyard.play(knights, seed=seed)

    purses = {one.name: one.ducats for one in knights}
    event_age, out = None, set()
    for event in result.events:
        match type(event).__name__:
            case "Paid":
                purses[event.knight] += event.ducats
            case "Traded":
                purses[event.knight] += event.change
                assert purses[event.knight] >= 0
            case "DayClosed":
                assert all(one.ducats == purses[one.knight] for one in event.knights)
            case "EventBegan":
                event_age = 1
            case "EventWentOn":
                event_age += 1
                assert event_age <= 3
            case "MatchBegan":
                assert not out & {event.first, event.second}
            case "MatchEnded" | "Forfeited":
                out.add(event.loser)
    assert {name: one.ducats for name, one in result.tournament.sheets.items()} == purses
    assert len(result.matches) + len(told(result, "Forfeited")) == size - 1
    assert out == set(purses) - {result.champion}
    assert all(one.day % 2 == 1 for one in result.matches)


def test_a_field_has_2_to_121_knights():
    idle = [replace(one, orders={"Rest Day": "train Eye"}) for one in random_field(122, 0)]
    for size in (1, 122):
        with pytest.raises(tiltyard.Refused, match="2 to 121"):
            tiltyard.play(idle[:size])
    result = tiltyard.play(idle[:121], seed=1, jousts_a_day=64)
    assert len({one.homeland for one in result.tournament.sheets.values()}) == 121
    assert len(result.matches) + len(told(result, "Forfeited")) == 120


def test_the_same_seed_tells_the_same_story():
    stories = [tiltyard.demo(seed=seed).story() for seed in (1, 1, 2)]
    assert stories[0] == stories[1] != stories[2]


def test_a_rest_day_order_overrides_the_bot():
    knights = [replace(one, orders={"Rest Day": "train Build"}) for one in random_field(4, 1)]
    trained = told(tiltyard.play(knights, seed=1), "Trained")
    assert [one.stat for one in trained] == ["Build"] * 5


@pytest.mark.parametrize("ducats", [0, 500])
def test_a_bot_finds_a_lance_even_with_an_empty_purse(ducats):
    knights = [knight("A", (), ducats=ducats, steed="Champion"), knight("B"), knight("C")]
    result = tiltyard.play(knights, seed=1, pairings=["A", None, "B", "C"])
    assert len(result.matches) == 2
