import random
from dataclasses import replace

import pytest
from knights import HOUSE, knight, opened, random_field, told

import tiltyard
from tiltyard.api.counsel import counsel, counsel_in
from tiltyard.bots import Bot, order_for
from tiltyard.dice import Roller, seeded
from tiltyard.engine.tournament import play_turn
from tiltyard.rulesets.kingdom import RULES, rest
from tiltyard.rulesets.kingdom.market import Happening
from tiltyard.rulesets.kingdom.orders import read_order


def test_each_figure_is_what_the_order_does_to_the_odds():
    me, foe, *others = random_field(4, 7)
    me = replace(me, ducats=300, maiden="Lady")
    advice = counsel(me, [foe], others)

    def gains(after):
        now, *then = (
            tiltyard.odds(after, x).win - tiltyard.odds(me, x).win for x in (foe, *others)
        )
        return pytest.approx((now, sum(then) / 2), abs=1e-12)

    assert len(advice.purchases) > 30
    for option in advice.purchases:
        after = rest.outfit(HOUSE, None, me, read_order(HOUSE, option.order))
        assert (option.next, option.field) == gains(after)
        assert option.cost == 300 - after.ducats <= 300
    eye = next(option for option in advice.actions if option.order == "train Eye")
    assert (eye.next, eye.field) == gains(replace(me, eye=me.eye + 1))


def resting(*knights, event=None, **house):
    tournament, _ = opened(*knights, **house)
    tournament.day, tournament.pairs, tournament.event = 2, [], event
    return tournament


def test_advice_follows_the_day():
    def orders(event):
        advice = counsel_in(resting(knight("A", ducats=600), knight("B"), event=event), "a")
        assert advice.suggestion and advice.field is None
        return {option.order for option in advice.actions + advice.purchases}

    assert "buy Hunter's Ring" in orders(Happening.ZYRTEC) - orders(None)
    assert "attend services" in orders(None) - orders(Happening.MURDER)


def test_no_advice_for_a_knight_who_is_out():
    result = tiltyard.play(random_field(2, 1), seed=1)
    with pytest.raises(tiltyard.Refused, match="no joust left"):
        counsel_in(result.tournament, "Knight 1")


@pytest.mark.parametrize("seed", range(4))
def test_bots_give_legal_orders_and_read_no_others(seed):
    dice, luck = Roller(seeded(seed)), random.Random(seed)
    tournament = RULES.start(random_field(5 + seed, seed), HOUSE, dice)
    secrets = {"Stances": "Boar", "Rest Day": "train Build"}

    def order(name):
        sheets = {
            x: one.with_orders({} if x == name else secrets) for x, one in tournament.sheets.items()
        }
        plain = order_for(tournament, name)
        assert order_for(tournament.model_copy(update={"sheets": sheets}), name) == plain
        return tournament.read_order(name, str(plain))

    while not tournament.champion:
        play_turn(tournament, order, lambda contest: Bot(contest, luck), dice)
    assert told(dice, "Traded") and not told(dice, "Forfeited")


@pytest.mark.parametrize("event", [None, *Happening])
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
