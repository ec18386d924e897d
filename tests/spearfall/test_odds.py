"""Exact odds and advice."""

import csv
import random
from itertools import product

import pytest
from helpers import DATA, cli, cli_json, play_match
from spearfall.fighters import Bout, pair, sheet

import tiltyard
from tiltyard import Refused, advise, chance_with
from tiltyard.bots import Bot
from tiltyard.dice import Roller, seeded
from tiltyard.rulesets.spearfall.fight import Fight
from tiltyard.solver import solve

SHEETS = {one.name: one for one in tiltyard.read_sheets(DATA / "spearfall.txt")}
KNOWN = list(csv.reader((DATA / "spearfall_odds.csv").read_text("utf-8").splitlines()))[1:]


@pytest.mark.parametrize(("first", "second", "win"), KNOWN)
def test_known_odds(first, second, win):
    assert tiltyard.odds(SHEETS[first], SHEETS[second]).win == pytest.approx(float(win), abs=1e-9)


def test_playing_through_standing_orders_gives_the_odds_of_asking_at_every_step():
    class Asking(Fight):
        def on_orders(self):
            return self

    first, second = SHEETS["Aldith"], SHEETS["Berenger"]
    house = first.house.changed({"criticals_can_be_defended": True})
    asking, fight = Asking(first, second, house), Fight(first, second, house)
    dice, bot, by_phase = Roller(seeded(2)), Bot(fight, random.Random(0)), {}

    def choose(position, side):
        by_phase[position.state.phase] = position
        return bot(position, side)

    for _ in range(5):
        play_match(fight, choose, dice)
    assert {"crowd", "defence", "counter"} < set(by_phase)
    for position in by_phase.values():
        assert solve(fight, position).win == pytest.approx(solve(asking, position).win, abs=1e-12)


def test_a_fight_that_cannot_end_is_reported_and_goes_to_the_coin():
    untouchable = pair("Athletics: 100", "Athletics: 100", criticals_can_be_defended=True)
    odds = tiltyard.odds(*untouchable)
    assert (odds.win, odds.endless) == pytest.approx((0.5, 1))
    assert tiltyard.match(*untouchable, seed=1).how == "coin"


def test_a_fight_that_only_criticals_can_decide_is_solved():
    odds = tiltyard.odds(*pair("AC: 200|Con Save: 100", "AC: 200|Con Save: -100", cheering_bonus=0))
    assert odds.endless == 0
    assert odds.win == pytest.approx(1 - 0.5**3)


def test_the_longest_fight_is_solved():
    odds = tiltyard.odds(*pair("Con Save: 100", "Con Save: 100", points_to_win=100))
    assert odds.endings == {"points": pytest.approx((0.5, 0.5))}


def test_odds_from_a_position():
    twins = pair()
    ahead = tiltyard.odds(*twins, at={"points": "2-0"}).win
    assert 0.5 < tiltyard.odds(*twins, at={"favour": "cheering-booing"}).win < ahead
    assert tiltyard.odds(*twins, at={"points": "0-2"}).win == pytest.approx(1 - ahead)
    assert solve((bout := Bout().play("2,2,15,5")).fight, bout.position).win > 0.5
    for bad in ({"points": "3-0"}, {"points": "1"}, {"favour": "glum-glum"}, {"bout": "1-1"}):
        with pytest.raises(Refused):
            tiltyard.odds(*twins, at=bad)


def test_advice_gives_each_pairs_odds_and_orders_that_no_single_change_beats():
    mine = (
        "Attack: 5|Deception: 4|Teammate: Oda, Performance -9, Insight 9|Rally: Oda|Defence: none"
    )
    fighter, opponent = pair(mine, "Approach: Performance")
    advice = advise(fighter, opponent)
    assert sum(map(len, advice.pairs.values())) == 42
    edited = pair(mine + "|Approach: Insight|Stance: Wild", "Approach: Performance")
    assert advice.pairs["Insight"]["Wild"] == tiltyard.odds(*edited).win
    assert advice.current.win == tiltyard.odds(fighter, opponent).win
    best = advice.best
    assert advice.best_play > best.win
    assert (best.orders["Rally"], best.orders["Defence"]) == ("nobody", "best")
    assert best.win == chance_with(fighter, opponent, best.orders)
    assert all(max(wins.values()) <= best.win + 1e-9 for wins in advice.choices.values())
    assert advice.choices["Coach"].keys() == {"nobody", "Oda"}
    for approach, stance in product(("Deception", "Perception"), ("Counter", "Defensive")):
        changed = best.orders | {"Approach": approach, "Stance": stance}
        assert chance_with(fighter, opponent, changed) <= best.win


def test_advise_command(tmp_path):
    path = tmp_path / "fighters.txt"
    path.write_text(sheet("Al [b]", "Attack: 5|Counterattack: no"), "utf-8")
    data = cli_json("advise", path, "Al [b]", "Farmhand")
    assert data["best"]["orders"]["Counterattack"] == "yes"
    assert data["best"]["win"] > max(data["pairs"]["Perception"].values())
    story = cli("advise", path, "Al [b]", "Farmhand", "--format", "bbcode").stdout
    assert "Counterattack: yes" in story
    assert "Al [b]" not in story


def test_an_unknown_order_is_refused():
    with pytest.raises(Refused, match="did you mean Wild"):
        chance_with(*pair(), {"Stance": "Wilde"})
