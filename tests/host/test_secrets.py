"""What each viewer can and can't learn."""

import json
import re

import pytest
from helpers import cli, cli_json
from host.hosted import NAMES, play, sheets, words

from tiltyard import Refused
from tiltyard.bots import Bot, turn_orders
from tiltyard.host import GM, SPECTATOR, Viewer

ORDERS = {
    "kingdom": ("Lion", "Boar; Eagle when ahead"),
    "pendragon": ("Mercy: no", "Pull Blows: yes"),
    "spearfall": ("Stance: Wild", "Defence: none"),
}
STANDING = {
    "kingdom": ("Stances: Lion\nRest Day: train Eye", "When Behind: Boar"),
    "pendragon": ("Mercy: no", "Pull Blows: yes"),
    "spearfall": ("Stance: Wild\nRally: Oda", "Approach: Insight"),
}


def everything(view):
    """All that a view gives without arguments, and each thing that takes some."""
    seen = {}
    for name in dir(view):
        if not name.startswith("_") and name not in ("version", "since", "rules", "entries"):
            try:
                value = getattr(view, name)
                value = value() if callable(value) else value
                seen[name] = repr([*value] if name == "export_text" else value)
            except TypeError:
                assert name in (
                    "menu",
                    "question",
                    "roll_names",
                    "replay",
                    "turn_entry",
                    "news",
                    "changed_by",
                    "house_at",
                    "ends_a_turn",
                    "turn_entries",
                )
            except Refused as refusal:
                seen[name] = str(refusal)
    seen["house"] = repr(view.house_at(1))
    seen["menus"] = repr([view.menu(name) for name in view.called])
    seen["replays"] = repr([step.events for at in view.replays for step in view.replay(at).steps])
    seen["turn"] = repr([entry.public for entry in view.turn_entries(0)])
    seen["ends"] = [view.ends_a_turn(entry) for entry in view.entries()]
    seen["entries"] = repr([entry.public for entry in view.entries()])
    return seen


@pytest.mark.parametrize("viewer", [SPECTATOR, Viewer("Bram"), GM])
@pytest.mark.parametrize("rules", ORDERS)
def test_others_see_the_same_whatever_was_ordered(start, rules, viewer):
    seen = []
    for order, usual in zip(ORDERS[rules], STANDING[rules], strict=True):
        host = start(sheets(4, rules, {"Aldo": usual}), show_odds=True)
        host.order("Aldo", order)
        host.order("Dain", order, ahead=True)
        host.set_standing_orders("Cora", usual)
        seen.append(everything(host.view(viewer)))
        assert order.split("; ")[0] in host.view(Viewer("Aldo")).orders["Aldo"].text
    assert seen[0] == seen[1]
    assert "987654321" not in repr(seen)


def test_standing_orders_that_play_never_showed_stay_secret_until_the_end(start):
    seen = []
    for usual in ("When Ahead: Lion", "When Ahead: Boar"):
        host = start(sheets(8, standing={"Aldo": usual, "Hugo": usual}))
        host.order("Aldo", "Eagle")
        host.advance(force=True)
        host.advance(force=True)
        host.correct("Hugo", ["Eye=3"], "a slip")
        seen.append(everything(host.view(GM)))
    assert seen[0] == seen[1]
    view = play(host)
    assert view.standing_orders["Hugo"] == {"When Ahead": "Boar"}
    assert '"When Ahead": "Boar"' in json.dumps(view.export())


def test_the_gm_sees_sealed_orders_only_on_the_record(start):
    host = start(sheets(8, standing={"Bram": "Stances: Boar"}))
    host.order("Aldo", "Lion")
    assert (host.view(GM).orders, host.view(GM).standing_orders) == ({}, {})
    host.unseal("Aldo asked me to check")
    assert host.view(GM).orders["Aldo"].text == "Stances: Lion"
    assert host.view(GM).standing_orders["Bram"] == {"Stances": "Boar"}
    assert host.view().orders == {}
    host.advance(force=True)
    assert host.view(GM).standing_orders == {}
    host.undo()
    assert "The GM opens the sealed orders in turn 1" in words(host.view().story())


def test_best_and_the_bots_read_no_orders(start, monkeypatch):
    shown = []

    def watched_orders(tournament):
        shown.extend(one for one in tournament.sheets.values() if one.name in NAMES)
        return turn_orders(tournament)

    def watched_bot(contest, luck):
        shown.extend(contest.sheets)
        return Bot(contest, luck)

    monkeypatch.setattr("tiltyard.record.answering.turn_orders", watched_orders)
    monkeypatch.setattr("tiltyard.record.hosted_turn.Bot", watched_bot)
    host = start(sheets(3, standing={"Bram": "Stances: Lion", "Cora": "Stances: Boar"}), stock=1)
    host.order("Aldo", "best")
    host.order("Bram", "Eagle")
    host.advance(force=True)
    assert [sheet.name for sheet in shown].count("Bram") == 2
    assert not any(sheet.orders for sheet in shown)


def test_odds_and_stock_sheets_are_the_gms_to_show(start):
    host = start(sheets(3, "pendragon"), stock=["Famous Knight"], hide_stock=True)
    with pytest.raises(Refused, match="odds hidden"):
        host.view(Viewer("Aldo")).prospects()
    assert host.view(GM).prospects().tournament.sheets["Famous Knight"].numbers
    assert not host.view().tournament.sheets["Famous Knight"].numbers
    presented = [e for e in host.view().turn_entry(0).events if e.phrase.startswith("Presented")]
    assert [event.knight for event in presented] == ["Aldo", "Bram", "Cora"]
    assert play(host).tournament.sheets["Famous Knight"].numbers


def test_a_seed_of_the_hosts_own_is_long_and_new(start):
    seeds = {play(start(sheets(2, "pendragon"), seed=None)).seed for _ in range(2)}
    assert [len(seed) for seed in seeds] == [64, 64]


def test_unsealing_shows_orders_given_ahead_until_their_turn(start):
    host = start(sheets(8, events=False))
    host.order("Edda", "Boar")
    host.order("Edda", "train Eye")
    for name in ("Aldo", "Bram"):
        host.order(name, "Lion", ahead=True)
    assert host.view(GM).later_orders == {}
    assert re.search(r"Given ahead(?s:.*)Edda +train Eye", cli("unseal", host.path).stdout)
    assert cli_json("unseal", host.path)["ahead"]["Edda"] == ["Stances: Boar", "train Eye"]
    assert host.view().later_orders == host.view(Viewer("Finn")).later_orders == {}
    host.advance(force=True)
    opened = cli_json("unseal", host.path)
    winner = host.view().tournament.fixtures()[0].winner
    assert opened["orders"] == {"Edda": "train Eye"}
    assert opened["ahead"] == {"Edda": ["Stances: Boar"], winner: ["Stances: Lion"]}
