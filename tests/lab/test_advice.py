from dataclasses import replace

import pytest
from knights import HOUSE, knight, random_field, resting

import tiltyard
from tiltyard import counsel, counsel_in
from tiltyard.render import render
from tiltyard.rulesets.kingdom import rest
from tiltyard.rulesets.kingdom.counsel import likelier, signed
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


def test_from_sheets_a_rest_days_order_is_advised_with_its_reason():
    me, foe = random_field(2, 0)
    advice = counsel(me := replace(me, ducats=400), [foe])
    order = read_order(HOUSE, advice.suggestion)
    assert order.action and rest.outfit(HOUSE, None, me, order) != me
    assert advice.actions[0].advised and advice.purchases[0].advised
    assert f"If {foe.name} neither trains nor shops" in advice.reason


def test_purchases_that_only_lose_are_not_listed():
    advice = counsel(knight("A", ducats=300, eye=30, balance=30, build=30), [knight("B")])
    told = render(advice.blocks(), "text")
    assert advice.purchases and "buy nothing" in told and "Purchase" not in told


def test_a_great_worth_is_told_as_a_multiple():
    assert (signed(8.451), likelier(8.451)) == ("x9.5", "9.5 times as likely")
    assert (signed(0.2), likelier(0.2)) == ("+20.0%", "20.0% likelier")


def test_advice_follows_the_day():
    def orders(event):
        advice = counsel_in(resting(knight("A", ducats=600), knight("B"), event=event), "a")
        assert advice.suggestion and advice.field is None
        return {option.order for option in advice.actions + advice.purchases}

    assert "buy Hunter's Ring" in orders("Zyrtec Has Come") - orders(None)
    assert "attend services" in orders(None) - orders("Murder Most Foul")


def test_no_advice_for_a_knight_who_is_out():
    result = tiltyard.play(random_field(2, 1), seed=1)
    with pytest.raises(tiltyard.Refused, match="no joust left"):
        counsel_in(result.tournament, "Knight 1")
