"""Advice on standing orders, for games with no advice of their own."""

import json

import pytest
from helpers import cli, cli_json
from spearfall.fighters import pair

import tiltyard
from tiltyard import rulesets
from tiltyard.api.odds import percent
from tiltyard.engine import Line
from tiltyard.record.hosted_turn import says_best

KNIGHTS = """
Name: Ulf|SIZ: 15|DEX: 8|STR: 16|CON: 11|Sword: 14|Lance: 14|Horsemanship: 12|Armour: 6
Name: Vey|SIZ: 10|DEX: 9|STR: 13|CON: 9|Sword: 17|Lance: 15|Horsemanship: 15|Armour: 6
""".replace("\n", "\n\n").replace("|", "\n")


def to_paste(advice):
    return [x.text for x in advice.blocks() if isinstance(x, Line) and x.style == "verbatim"]


def test_pendragons_advised_orders_win_what_is_said_once_pasted():
    def read(orders=""):
        text = KNIGHTS.replace("Name: Ulf", f"Name: Ulf\n{orders}".strip())
        return tiltyard.validate_text(text, event="duel", sharp=True).sheets()

    advice = tiltyard.advise(*read())
    assert advice.win == tiltyard.odds(*read()).win < 0.44
    assert advice.best_play == pytest.approx(tiltyard.odds(*read("Mercy: best")).win, abs=1e-4)
    assert tiltyard.odds(*read(to_paste(advice)[0])).win == pytest.approx(advice.best_play)
    assert advice.reason.startswith("Mercy: no") and percent(advice.win) in advice.reason


def test_no_order_is_advised_where_none_matters():
    advice = tiltyard.advise(*tiltyard.example_sheets("pendragon", event="archery")[:2])
    assert not to_paste(advice) and "No other fixed orders" in advice.story()


@pytest.mark.parametrize("theirs", ["", "Tactics: best"])
def test_a_sheet_that_plays_best_is_priced_as_odds_price_it(theirs):
    fighters = pair("Tactics: best|Defence: none", theirs, points_to_win=1)
    advice, win = tiltyard.advise(*fighters), tiltyard.odds(*fighters).win
    assert f"On the sheet's orders, A wins {percent(win)}." in advice.story()
    assert "rises" not in advice.story() and advice.current.win < win
    assert to_paste(advice)[0] == "Tactics: best"


@pytest.mark.parametrize("allowed", [True, False])
@pytest.mark.parametrize("rules", ["spearfall", "pendragon"])
def test_a_tournaments_advice_keeps_to_its_settings_and_secrets(tmp_path, rules, allowed):
    sheets, save, record = (tmp_path / name for name in ("sheets.txt", "save", "record.json"))
    if rules == "spearfall":
        field, terms = pair("Stance: Wild", "Stance: Wild"), ("--set", "points_to_win=1")
    else:
        knights = tiltyard.validate_text(KNIGHTS).sheets()
        field, terms = [x.with_orders({"Mercy": "no"}) for x in knights], ("--event", "duel")
    sheets.write_text(tiltyard.write_sheets(field))
    cli("new", save, sheets, "--as-listed", *terms, "--best" if allowed else "--no-best")
    record.write_text(json.dumps(cli_json("export", save)))
    name, form = field[1].name, rulesets.get(rules).form_for(field[1].house)
    told, data = cli("counsel", save, name).stdout, cli_json("counsel", record, name)
    assert told == cli("counsel", record, name).stdout
    assert "On the default orders" in told and "the sheet's" not in told
    assert data["current"]["orders"] == form.default_orders
    lines = told.splitlines()
    assert any(f"{order}: best" in told for order in form.best_plan()) == allowed
    assert not says_best(data["best"]["orders"], form)
    assert (data["assured"] is not None and data["assured"] <= data["best_play"] + 1e-6) == allowed
    cli("order", save, name, lines[lines.index("Orders to give") + 1])
