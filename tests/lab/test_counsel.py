"""Advice for players: stance plans, and where it may come from."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from helpers import cli, cli_json, order_for
from knights import HOUSE, random_field, resting

import tiltyard
from tiltyard.engine import Position, Table
from tiltyard.host import GM, open_save
from tiltyard.host.views.public import public_of
from tiltyard.rulesets.kingdom.joust import Joust, Tilt
from tiltyard.rulesets.kingdom.orders import read_order
from tiltyard.rulesets.kingdom.plan import STANCES, plan_in
from tiltyard.rulesets.kingdom.stance_advice import _spelt, stance_plans
from tiltyard.solver import solve


def riding(knight, order):
    return knight.with_orders(read_order(HOUSE, order).plan)


@pytest.mark.parametrize("seed", range(4))
def test_a_pasted_plan_wins_as_often_as_it_says(seed):
    me, foe = random_field(2, seed)
    habit = list(HOUSE.stances)[seed]
    plans = stance_plans(Joust(me, foe, HOUSE), Tilt(), {habit: 3})
    for plan in plans:
        pasted = riding(me, plan.order)
        assert ", but " not in plan.order
        assert plan.against_best == pytest.approx(tiltyard.odds(pasted, foe).win)
        assert plan.against_habits == pytest.approx(tiltyard.odds(pasted, riding(foe, habit)).win)
    fixed = max(tiltyard.odds(riding(me, one), foe).win for one in HOUSE.stances)
    assert fixed - 1e-9 <= plans[0].against_best <= tiltyard.odds(me, foe).win + 1e-9


@pytest.mark.parametrize("order", ["Lion", "Boar, but Eagle if I have broken a lance"])
def test_from_sheets_the_opponents_stances_are_answered(order):
    me, free = random_field(2, 3)
    foe = riding(free, order)
    advice = tiltyard.advise(riding(me, "Lance"), foe)
    assert advice.next == pytest.approx(tiltyard.odds(me, foe).win)
    answer, safest = advice.plans
    for plan in advice.plans:
        pasted = riding(me, plan.order)
        assert plan.against_orders == pytest.approx(tiltyard.odds(pasted, foe).win)
        assert plan.against_best == pytest.approx(tiltyard.odds(pasted, free).win)
    assert answer.against_orders > safest.against_orders
    assert f"{tiltyard.odds(riding(me, 'Lance'), foe).win:.1%}" in " ".join(advice.notes)
    assert f"standing orders of {foe.name}" in advice.blocks()[1].text


def test_in_a_tournament_nobodys_stances_show():
    me, foe = random_field(2, 3)
    secret = resting(riding(me, "Boar"), riding(foe, "Lion"))
    assert tiltyard.counsel_in(secret, me.name) == tiltyard.counsel_in(resting(me, foe), me.name)


def test_any_plan_is_read_back_stance_for_stance():
    names = list(HOUSE.stances)
    for step in range(1, 8):
        grid = tuple(names[at * at // step % len(names)] for at in range(3 * HOUSE.bouts))
        plan = plan_in(read_order(HOUSE, _spelt(grid)).plan)
        read = [plan.stance(n + 1, lead) for n in range(HOUSE.bouts) for lead in (0, 1, -1)]
        assert (read[0], *read[3:]) == (grid[0], *grid[3:])  # nobody leads before the first bout


def test_mixed_habits_are_weighed_by_how_often_each_was_seen():
    me, foe = random_field(2, 5)
    last = Position(Tilt(HOUSE.bouts - 1), (0, 0))
    plan = stance_plans(Joust(me, foe, HOUSE), last.state, {"Lion": 3, "Boar": 1})[0]
    lion, boar = (
        solve(Joust(riding(me, plan.plan), riding(foe, one), HOUSE), last).win
        for one in ("Lion", "Boar")
    )
    assert plan.order in HOUSE.stances  # a joust under way takes one stance at a time
    assert plan.against_habits == pytest.approx((3 * lion + boar) / 4)


@pytest.mark.parametrize("seed", range(3))
def test_the_bots_order_heads_the_tables(seed):
    me, foe = random_field(2, seed)
    tournament = resting(replace(me, ducats=400), foe)
    advice, order = tiltyard.counsel_in(tournament, me.name), order_for(tournament, me.name)
    assert advice.suggestion == str(order)
    assert (advice.actions[0].order, advice.actions[0].advised) == (str(order.action), True)
    assert advice.purchases[0].order == str(replace(order, action=None))
    for best, *others in (advice.actions, advice.purchases):
        assert best.advised and all(best.worth >= one.worth for one in others)
    assert advice.reason.lower().startswith(str(order.action).lower())


def test_only_what_can_be_done_before_the_joust_is_shown(tmp_path):
    def rows(advice):
        return [len(block.rows) for block in advice.blocks() if isinstance(block, Table)]

    me, foe = random_field(2, 0)
    advice = tiltyard.counsel_in(resting(replace(me, ducats=2000), foe), me.name)
    assert rows(advice) == [len(advice.actions), 10] and len(advice.purchases) > 30
    (sheets := tmp_path / "sheets.txt").write_text(tiltyard.write_sheets([me, foe]))
    cli("new", save := tmp_path / "save", sheets, "--as-listed", "--lenient")
    told = cli("counsel", save, me.name).output
    assert "Stances to order" in told and "Worth" not in told


def test_a_record_gives_what_the_save_does_and_holds_no_secret(tmp_path):
    sheets, save, file = (tmp_path / name for name in ("sheets.txt", "save", "record.json"))
    # With so much Build nobody falls, and the joust goes on.
    knights = [replace(one.public(), build=9) for one in tiltyard.example_sheets("kingdom")[:2]]
    knights[1] = knights[1].with_orders({STANCES: "Lion", "Rest Day": "share time"})
    sheets.write_text(tiltyard.write_sheets(knights))
    me, foe = (one.name for one in knights)
    from_sheets = cli("advise", sheets, me, foe, "--lenient").stdout
    assert from_sheets == cli("counsel", sheets, me, "--lenient").stdout
    cli("new", save, sheets, "--as-listed", "--lenient", "--seed", 1, "--pace", "choice")
    cli("advance", save, "--force")
    with open_save(save) as opened:
        view = opened.tournament(None).view(GM)
        seen, record = public_of(view), view.export()
    assert seen.habits[foe] == Counter(Lion=1)
    file.write_text(text := json.dumps(record))
    assert "Rest Day" not in text
    ours, theirs = (cli_json("counsel", file, name) for name in (me, foe))
    assert cli("counsel", file, me).stdout == cli("advise", save, me).stdout
    assert ours["next"] + theirs["next"] == pytest.approx(1)
    assert "in bout 2" in ours["plans"][0]["reason"]
    cli("order", save, me, ours["plans"][0]["order"])
    file.write_text(text.replace('"build": 9', '"build": 8'))
    assert "altered" in cli("counsel", file, me, code=1).stderr


def test_no_advice_gives_a_hidden_sheet_away():
    me, foe = random_field(2, 1)
    with pytest.raises(tiltyard.Refused, match="hidden"):
        tiltyard.counsel_in(resting(me, foe), me.name, hidden=[foe.name])
