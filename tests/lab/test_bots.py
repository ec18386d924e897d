import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from helpers import order_for, play_turn
from knights import HOUSE, knight, random_field, resting, told

import tiltyard
from tiltyard.dice import Roller, seeded
from tiltyard.rulesets.kingdom import RULES
from tiltyard.rulesets.kingdom.bot.chance_table import ChanceTable, chance_table, chances
from tiltyard.rulesets.kingdom.bot.outlook import Road, road
from tiltyard.rulesets.kingdom.bot.shopping import offers_under


def weighed(first, second, scales=None):
    kits = offers_under(HOUSE).kits([first, second])
    return (scales or chance_table(HOUSE)).run(chances, kits[:1], kits[1:])[0]


@pytest.mark.parametrize("counts", [(1, 1), (1, 2), (2, 1), (2, 2)])
def test_the_scales_are_exact_at_the_aims_in_their_table(counts):
    for pair in combinations(random_field(8, 3), 2):
        first, second = (
            replace(x, lances=x.lances[:1] * n) for x, n in zip(pair, counts, strict=True)
        )
        # The table has every fifth margin from -12.
        ours, theirs = offers_under(HOUSE).kits([first, second]).tolist()
        first = replace(first, eye=first.eye + 3 - ours[0] - theirs[3])
        second = replace(second, eye=second.eye - 2 - theirs[0] - ours[3])
        assert weighed(first, second) == pytest.approx(tiltyard.odds(first, second).win, abs=1e-6)


def test_the_scales_are_near_between_them_and_fill_alike_in_any_order():
    pairs = list(combinations([replace(x, lances=x.lances[:1]) for x in random_field(20, 4)], 2))
    forwards, backwards = ChanceTable(HOUSE), ChanceTable(HOUSE)
    wins = [weighed(a, b, forwards) for a, b in pairs]
    for a, b in pairs[::-1]:
        weighed(b, a, backwards)
    assert wins == [weighed(a, b, backwards) for a, b in pairs]
    errors = np.subtract(wins, [tiltyard.odds(a, b).win for a, b in pairs])
    assert np.abs(errors).mean() < 0.02


def test_the_road_to_the_title():
    assert road((1, 1, 2, 2), 0) == Road([1], [2, 3, 4, 5], 1)
    assert road((1, 1, 2, 2), 3) == Road([2], [0, 1, 4, 5], 2)
    assert road((1, 2), 0) == Road([1, 2], [], 0)
    assert road((1, 0, 2, 2), 0) == Road([1, 2, 3, 4], [1, 2, 3, 4], 1)


ODD_HOUSES = [
    {},
    {"aim_die": 30, "guard_die": 30, "unseating_die": 30, "bouts": 1},
    {"aim_die": 1, "guard_die": 1, "unseating_die": 1, "training": 0},
    {"stances": {"Boar": {"muscle": 100, "eye": -100}}, "lance_strain": "bare stat"},
    {"resale_percent": 100, "elven_discount": 100, "dwarven_discount": 100, "event_days": 100},
    {"resale_percent": 0, "stampede_multiplier": 100, "maiden_multiplier": 100, "bet_die": 100},
    {"artifacts": {f"Charm {n}": {"price": n, "eye": n % 2, "balance": 1} for n in range(80)}},
]


@pytest.mark.parametrize(("seed", "changes"), list(enumerate([{}, {}, {}, *ODD_HOUSES])))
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
