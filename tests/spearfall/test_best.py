"""`Tactics: best`."""

import random
from math import sqrt

import pytest
from helpers import DATA, play_match
from spearfall.fighters import pair

import tiltyard
from tiltyard import Refused
from tiltyard.api.odds import Odds
from tiltyard.bots import Bot
from tiltyard.dice import Roller, seeded
from tiltyard.engine import Contest
from tiltyard.rulesets.spearfall.fight import Fight
from tiltyard.table import LiveMatch, Setup

SHEETS = {one.name: one for one in tiltyard.read_sheets(DATA / "spearfall.txt")}
# The first fighter's chance by best play against standing orders, and against best play.
KNOWN = [
    ("Aldith", "Berenger", 0.8884283751, 0.6992374687),
    ("Cecily", "Drogo", 0.8706651016, 0.61060332),
    ("Emelin", "Fulk", 0.5644990485, 0.2381303029),
    ("Gisela", "Aldith", 0.9677871332, 0.9088293514),
]


def best(fighter):
    return fighter.with_orders(fighter.orders | {"Tactics": "best"})


def small(first="", second="", **house):
    """Few enough approaches and stances to solve at once."""
    first, second = pair(first, second, **house)
    kept = first.house.approaches, first.house.stances
    approaches = {one: kept[0][one] for one in ("Perception", "Performance")}
    stances = {one: kept[1][one] for one in ("Acrobatic", "Balanced")}
    house = first.house.model_copy(update={"approaches": approaches, "stances": stances})
    house = house.model_copy(update={"dodge_skills": ("Performance",)})
    return first, second, house


@pytest.mark.parametrize(("first", "second", "win", "_"), KNOWN)
def test_the_best_reply_to_standing_orders(first, second, win, _):
    assert tiltyard.odds(best(SHEETS[first]), SHEETS[second]).win == pytest.approx(win, abs=1e-8)


@pytest.mark.long
@pytest.mark.parametrize(("first", "second", "_", "win"), KNOWN)
def test_the_equilibrium_and_live_play(first, second, _, win):
    first, second = best(SHEETS[first]), best(SHEETS[second])
    assert tiltyard.odds(first, second).win == pytest.approx(win, abs=1e-8)
    public = Fight(first.public(), second.public(), first.house).freed(0, 1)
    assert Odds(public).win == pytest.approx(win, abs=1e-8)
    won, _ = tiltyard.series(first, second, 5000, seed=1).wins
    assert abs(won / 5000 - win) < 4 * sqrt(win * (1 - win) / 5000)


def test_live_play_wins_as_often_as_the_solution_says():
    first, second, win, _ = KNOWN[3]
    won, _ = tiltyard.series(best(SHEETS[first]), SHEETS[second], 400, seed=1).wins
    assert abs(won / 400 - win) < 3 * sqrt(win * (1 - win) / 400)
    assert won / 400 > tiltyard.odds(SHEETS[first], SHEETS[second]).win + 0.03


@pytest.mark.long
@pytest.mark.parametrize("house", [{}, {"criticals_can_be_defended": True, "critical_from": 18}])
def test_sharing_equal_pieces_changes_no_chance(house):
    class Unshared(Fight):
        hubs, likeness = Contest.hubs, Contest.likeness

    sides = small(
        "Attack: 4|Teammate: Oda, Performance +4", "Initiative: 3|Performance: 5", **house
    )
    shared, plain = (Odds(kind(*sides).freed(0, 1)) for kind in (Fight, Unshared))
    assert shared.win == pytest.approx(plain.win, abs=1e-8)
    assert shared.endings["knockout"] == pytest.approx(plain.endings["knockout"], abs=1e-6)


def test_at_every_decision_the_best_option_is_worth_the_odds():
    fight = Fight(best(SHEETS["Aldith"]), SHEETS["Berenger"], SHEETS["Aldith"].house)
    dice, bot, by_phase = Roller(seeded(2)), Bot(fight, random.Random(0)), {}

    def choose(position, side):
        by_phase[position.state.phase, side] = position
        return bot(position, side)

    for _ in range(12):
        play_match(fight, choose, dice)
    ours = [position for (_, side), position in by_phase.items() if side == 0]
    assert {"crowd", "coaching", "stance", "defence", "counter"} <= {x.state.phase for x in ours}
    for position in ours:
        odds = Odds(fight, position)
        assert max(odds.options(0).values()) == pytest.approx(odds.win, abs=1e-8)
        assert sum(won for won, _ in odds.endings.values()) == pytest.approx(odds.win, abs=1e-8)


def test_an_option_on_standing_orders_is_taken_once():
    fighters = pair("Approach: Insight|Insight: 9")
    odds = tiltyard.odds(*fighters)
    always = tiltyard.chance_with(*fighters, {"Approach": "Athletics"})
    assert odds.options(0)["Insight"] == pytest.approx(odds.win)
    assert always < odds.options(0)["Athletics"] < odds.win
    assert odds.options(1)["Perception"] == pytest.approx(1 - odds.win)


def test_best_overrides_the_other_orders():
    wins = [
        tiltyard.odds(*pair(f"Tactics: Best{more}", points_to_win=1)).win
        for more in ("", "|Defence: none|Stance: Wild")
    ]
    assert wins[0] == pytest.approx(wins[1])


@pytest.mark.long
def test_advice_against_best_play_gives_the_equilibrium():
    fighters = pair("Tactics: best", "Tactics: best", points_to_win=1)
    advice = tiltyard.advise(*fighters)
    assert advice.current.win < advice.best_play == pytest.approx(0.5)
    assert "50.0%" in advice.story()


def test_a_fight_too_long_to_solve_is_refused_and_a_bot_plays_it_by_default_orders():
    with pytest.raises(Refused, match="out of reach"):
        tiltyard.odds(*pair("Tactics: best", "Tactics: best", points_to_win=100))
    live = LiveMatch(*pair(points_to_win=100), Setup(bots=("B",), seed=1), ["Insight"])
    assert live.odds().win < 0.6
    assert live.wanted.question.what == "Stance"


@pytest.mark.long
def test_a_bot_with_no_orders_plays_best_against_a_person_and_worth_shows_no_choice():
    first, second = pair("", "Deception: 12|Perception: -12")
    live = LiveMatch(first, second, Setup(bots=("B",), seed=1), ["Insight"])
    taken = [event.approach for event in live.events if type(event).__name__ == "Approached"]
    assert taken == ["Insight", "Deception"]
    worths = [LiveMatch(first, second, Setup(seed=1), [x]).options() for x in ("Ins", "Ath")]
    assert worths[0] == worths[1]
    assert max(worths[0], key=worths[0].get) == "Deception"
