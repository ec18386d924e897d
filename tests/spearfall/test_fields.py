"""Knockouts, round robins and gauntlets of fighters."""

from dataclasses import replace
from itertools import combinations

import pytest
from spearfall.fighters import pair

import tiltyard
from tiltyard import Refused
from tiltyard.dice import Roller, seeded
from tiltyard.engine import RoundRobin
from tiltyard.engine.pairing import draw
from tiltyard.rulesets.spearfall import RULES


def field(size):
    fighter, _ = pair("Attack: 20", points_to_win=1)
    return [replace(fighter, name=f"F{number}") for number in range(size)]


def decide(schedule, winner=min):
    """Give every match to the name that `winner` picks; returns the pairs in each round."""
    rounds = []
    while due := schedule.due():
        rounds.append([one.pair for one in due])
        for one in due:
            one.winner = winner(one.pair)
    return rounds


def drawn(kind, size):
    return draw(
        kind, {f"{n:03}": f"No {n}" for n in range(size)}, Roller(seeded(size), recording=False)
    )


def test_every_knockout_has_byes_in_the_first_round_only_and_one_loss_for_all_but_one():
    for size in range(2, 257):
        schedule = drawn("knockout", size)
        losers = sorted(max(pair) for pairs in decide(schedule) for pair in pairs)
        assert [schedule.leader(), *losers] == sorted(schedule.entrants)
        byes = [sum(one.sides[1] is None for one in fixtures) for fixtures in schedule.rounds]
        assert byes[0] == sum(byes) == 2 ** len(byes) - size


@pytest.mark.parametrize("size", [2, 3, 4, 5, 8, 17, 255, 256])
def test_in_a_round_robin_all_meet_once_and_nobody_fights_twice_in_a_round(size):
    schedule = drawn("round robin", size)
    rounds = decide(schedule)
    met = sorted(tuple(sorted(pair)) for pairs in rounds for pair in pairs)
    assert met == list(combinations(sorted(schedule.entrants), 2))
    assert all(len({name for pair in pairs for name in pair}) == size // 2 * 2 for pairs in rounds)
    assert schedule.leader() == "000"


@pytest.mark.parametrize(
    ("drawn", "results", "standings"),
    [
        ("DCBA", "AB AC BC BD CD DA", "ABCD"),  # wins, then wins among the level
        ("CAB", "AB BC CA", "CAB"),  # the draw
        # A to D have three wins; A and B two among them, of whom A beat the stronger field.
        ("FEDCBA", "AB BC CA AD AE BD BF CE CF FA EB DC DE DF EF", "ABDCEF"),
    ],
)
def test_round_robin_tie_breaks(drawn, results, standings):
    schedule = RoundRobin(list(drawn))
    decide(schedule, lambda pair: pair["".join(pair) not in results.split()])
    assert "".join(row[0] for row in schedule.standings()) == standings


@pytest.mark.parametrize(
    ("size", "kind", "matches"),
    [(2, "knockout", 1), (5, "knockout", 4), (256, "knockout", 255), (7, "round robin", 21)],
)
def test_whole_tournaments(size, kind, matches):
    result = tiltyard.play(field(size), seed=1, field=kind)
    wins = [sum(one.winner == sheet.name for one in result.matches) for sheet in field(size)]
    assert len(result.matches) == matches
    assert wins[int(result.champion[1:])] == max(wins)


def test_a_field_past_256_is_refused():
    with pytest.raises(Refused, match="2 to 256"):
        tiltyard.play(field(257))


def test_stock_opponents_grow_stronger():
    fighter = tiltyard.example_sheets("spearfall")[0]
    stock = RULES.stock_sheets(fighter.house)
    chances = [tiltyard.odds(fighter, opponent).win for opponent in stock]
    assert len(chances) == 4
    assert chances == sorted(chances, reverse=True)


def test_the_story_names_the_corners_and_numbers_each_exchange_once():
    dodged = "2,2,9,1,15,20"
    point = "2,2,9,1,15,1"
    a, b = pair("", "Defence: dodge", points_to_win=2)
    told = tiltyard.match(a, b, dice=",".join((dodged, point, point))).story().splitlines()
    assert [line for line in told if "Exchange" in line] == ["Exchange 1.", "Exchange 2."]
    story = tiltyard.match(*pair("", "Teammate: Oda|Teammate: Wat"), seed=1).story()
    assert "In the corner of B: Oda and Wat." in story
    assert "corner of A" not in story
