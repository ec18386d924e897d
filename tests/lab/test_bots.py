import random
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from helpers import order_for, play_turn
from knights import HOUSE, knight, random_field, resting, told

import tiltyard
from tiltyard.dice import Roller, seeded
from tiltyard.lab.contender import Trial
from tiltyard.rulesets.kingdom import RULES
from tiltyard.rulesets.kingdom.bot.chances import kits_under
from tiltyard.rulesets.kingdom.bot.outlook import road
from tiltyard.solver import clash, compiling


@pytest.mark.parametrize("counts", [(1, 1), (1, 2), (2, 1), (2, 2)])
def test_the_bots_chances_are_near_the_exact_ones(counts):
    kits, errors = kits_under(HOUSE), []
    for pair in combinations(random_field(10, 3), 2):
        first, second = (
            replace(x, lances=x.lances[:1] * n) for x, n in zip(pair, counts, strict=True)
        )
        weighed = kits.table.chances(kits.of(first), kits.table.facing(kits.of(second)))
        errors.append(abs(weighed - tiltyard.odds(first, second).win))
    assert np.mean(errors) < 0.02 and np.quantile(errors, 0.9) < 0.04


def test_the_road_to_the_title():
    """Rivals by round, each with the rest days that come between today and that joust."""
    assert road(HOUSE, (2, 2, 2, 2), 7) == [([6], 1), ([4, 5], 3), ([0, 1, 2, 3], 4)]
    assert road(HOUSE, (1, 1, 2, 2), 0) == [([1], 1), ([2, 3, 4, 5], 3)]
    assert road(HOUSE, (1, 1, 2, 2), 3) == [([2], 0), ([4, 5], 2), ([0, 1], 3)]
    assert road(HOUSE, (1, 2), 0) == [([1, 2], 1)]
    assert road(HOUSE, (1, 0, 2, 2), 0) == [([1, 2, 3, 4], 3)]


def test_a_seed_tells_one_story_whether_or_not_the_solver_is_compiled(monkeypatch):
    compiling.always_compile()
    story = tiltyard.demo(seed=2).events
    monkeypatch.setattr(clash, "solve_pair", clash.solve_pair.plain)
    assert tiltyard.demo(seed=2).events == story


@pytest.mark.long
def test_the_demo_compiles_nothing():
    script = "import sys, tiltyard; tiltyard.demo(seed=1); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.long
def test_a_fixed_training_gains_less_than_a_point_on_the_bot():
    first, *rivals = (one.public() for one in tiltyard.example_sheets("kingdom")[:8])
    trial = Trial(rivals, seed=1)
    drilled = first.with_orders({"Rest Day": "train Balance"})
    bot, fixed = (trial((one, range(400))) for one in (first, drilled))
    assert np.mean(fixed) - np.mean(bot) < 0.01


ODD_HOUSES = [
    {},
    {"aim_die": 30, "guard_die": 30, "unseating_die": 30, "bouts": 1},
    {"aim_die": 1, "guard_die": 1, "unseating_die": 1, "training": 0, "bouts": 2},
    {"stances": {"Boar": {"muscle": 100, "eye": -100}}, "lance_strain": "bare stat", "bouts": 1},
    {"resale_percent": 100, "elven_discount": 100, "dwarven_discount": 100, "event_days": 100},
    {"resale_percent": 0, "stampede_multiplier": 100, "maiden_multiplier": 100, "bet_die": 100},
    {"artifacts": {f"Charm {n}": {"price": n, "eye": n % 2, "balance": 1} for n in range(80)}},
]


@pytest.mark.parametrize(("seed", "changes"), list(enumerate([{}, *ODD_HOUSES])))
def test_bots_give_legal_orders_and_read_no_others(seed, changes):
    dice, luck = Roller(seeded(seed)), random.Random(seed)
    tournament = RULES.start(random_field(5 + seed, seed), HOUSE.changed(changes), dice)
    secrets = {"Stances": "Boar", "Rest Day": "train Build"}

    def order(name):
        sheets = {
            x: one.with_orders({} if x == name else secrets) for x, one in tournament.sheets.items()
        }
        plain = order_for(tournament, name)
        assert order_for(tournament.model_copy(update={"sheets": sheets}), name) == plain
        return tournament.read_order(name, str(plain))

    while not tournament.champion:
        play_turn(tournament, order, luck, dice)
    assert told(dice, "Traded") and not told(dice, "Forfeited")


@pytest.mark.parametrize("event", [None, *HOUSE.day_events])
def test_a_bot_that_has_sold_everything_is_fit_to_ride_again(event):
    tournament = resting(
        knight("A", (), armour=None, steed=None, ducats=290), knight("B"), event=event
    )
    tournament.obey("A", order_for(tournament, "A"), Roller(seeded(1)))
    assert not tournament.sheets["A"].lacking


def test_a_bot_sells_a_treasure_rather_than_forfeit():
    tournament = resting(knight("A", (), artifacts=("Hunter's Ring",)), knight("B"))
    tournament.obey("A", order_for(tournament, "A"), Roller(seeded(1)))
    assert tournament.sheets["A"].lances


def test_bots_leave_the_training_ground_where_something_else_pays():
    played = tiltyard.play(random_field(32, 1), seed=1, jousts_a_day=1)
    for kind in ("Trained", "Courted", "SharedTime"):
        assert told(played, kind), kind
    final = resting(knight("A"), knight("B"), blessing=6)
    assert str(order_for(final, "A").action) == "attend services"


def test_a_bot_that_cannot_afford_to_ride_still_gives_a_legal_order():
    tournament = resting(knight("A", (), armour=None, steed=None), knight("B"))
    order = order_for(tournament, "A")
    assert tournament.read_order("A", str(order)) == order and not order.trades


@pytest.mark.parametrize("wish", ["train Muscle", "share time", "attend services"])
def test_a_bot_obeys_its_rest_day(wish):
    tournament = resting(knight("A", ducats=500, orders={"Rest Day": wish}), knight("B"))
    order = order_for(tournament, "A")
    assert str(order.action) == wish and order.trades


def test_a_bots_day_adds_more_than_any_one_piece_of_advice_would():
    gains = []
    for seed in range(20):
        first, second = random_field(2, seed)
        tournament = resting(replace(first, ducats=700), replace(second, ducats=0))
        advice = tiltyard.counsel_in(tournament, first.name)
        tournament.obey(first.name, order_for(tournament, first.name), Roller(seeded(1)))
        gain = tiltyard.odds(tournament.sheets[first.name], second).win - advice.next
        gains.append(gain - max(x.next for x in (*advice.actions, *advice.purchases)))
    assert np.mean(gains) > 0.05


@pytest.mark.parametrize(("left_off", "said"), [((), "leave off Curse"), (("Curse",), "")])
def test_a_bot_wears_only_what_helps(left_off, said):
    cursed = knight("A", artifacts=("Curse", "Hunter's Ring"), left_off=left_off)
    tournament = resting(cursed, knight("B"), artifacts={"Curse": {"price": 1, "eye": -3}})
    tournament.day, tournament.pairs = 3, [("A", "B")]
    assert str(order_for(tournament, "A")) == said
    tournament.change("A", left_off=("Curse", "Hunter's Ring"))
    assert str(order_for(tournament, "A")) == "wear Hunter's Ring"


def test_a_bot_shops_for_a_joust_that_a_withdrawal_brings_forward():
    tournament = resting(*(replace(x, ducats=1000) for x in random_field(8, 1)))
    assert not order_for(tournament, "Knight 5").trades
    tournament.withdraw("Knight 1", Roller(seeded(1)))
    assert order_for(tournament, "Knight 5").trades
