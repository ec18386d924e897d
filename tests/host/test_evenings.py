"""What a forum's GM meets: pasted messages, and slips that are found days later."""

import json
import sqlite3
import unicodedata
from contextlib import closing

import pytest
from host.hosted import play, rolls, sheets, standing, words

from tiltyard import Refused
from tiltyard.engine import Line
from tiltyard.host import GM, verify
from tiltyard.record import effects
from tiltyard.render import render_parts
from tiltyard.render.bracket import bracket_png, stand_ins

PLAYERS = ["Aldo (al_99)", "Bram (b b)", "Cora (cc)", "Dain (dd)"]
MESSAGES = """[quote author=b b link=action=profile;u=12 date=1798900000]
Boar
[/quote]
[QUOTE="dd, post: 12, member: 4"]Lance[/QUOTE]
From: al_99
Subject: Re: day 1
Sent: Today at 08:12:44 PM

Hi!

Eagle, then Lion please.

Thanks!
- Aldo

cc \u2014 Today at 9:14 PM
lion
From: stranger
Boar
"""


def test_private_messages_are_pasted_whole(start):
    receipts, (error,) = start(sheets(PLAYERS)).orders(MESSAGES)
    assert {one.name: one.order.removeprefix("Stances: ") for one in receipts} == {
        "Aldo": "Eagle, Lion",
        "Bram": "Boar",
        "Cora": "Lion",
        "Dain": "Lance",
    }
    assert error.startswith("line 18: no entrant called stranger")


@pytest.mark.parametrize("trick", ["Bram: Eagle", "\nBram\nEagle"])
def test_a_message_gives_no_order_for_a_rival(start, trick):
    receipts, (error,) = start(sheets(PLAYERS)).orders(f"Bram: Boar\nFrom: Aldo\nLion\n{trick}")
    assert [(one.name, one.order[9:]) for one in receipts] == [("Bram", "Boar"), ("Aldo", "Lion")]
    assert "(Bram): this stands in the message from Aldo" in error


def test_a_post_calls_those_who_owe_orders_and_says_what_they_may_be(start):
    host = start(sheets(PLAYERS))
    assert host.set_standing_orders("Cora", "Lion, Boar").order == "Stances: Lion, Boar"
    host.order("Aldo", "Lion")
    host.advance(force=True)
    assert "share time or attend services" in words(host.view().post())
    undo = host.undo()
    post = words(host.view().news(undo))
    assert "Orders are due from Bram (b b), Cora (cc) and Dain (dd)." in post
    assert "Bout 1 to Bout 5: Lance (no modifiers), Eagle (+2 Balance, -1 Eye)" in post


def three_days(host, purchase):
    host.advance(force=True)
    host.order("Hugo", purchase)
    host.advance(force=True)
    host.withdraw(host.view().tournament.fixtures()[0].winner)
    host.correct("Hugo", ["ducats+=7"], "a gift")
    host.advance(force=True)
    return host


def test_a_purchase_mended_days_later_is_as_if_typed_right(start):
    right = three_days(start(sheets(8)), "buy Common Oak")
    wrong = three_days(start(sheets(8)), "buy Spruce")
    with pytest.raises(Refused, match="nothing called that"):
        wrong.correct_order("Hugo", "buy Ebony", "a slip", turn=2)
    assert wrong.view().turn == 4
    wrong.correct_order("Hugo", "buy Common Oak", "a slip", turn=2)
    assert standing(wrong) == standing(right)
    assert verify(play(wrong).export()).replayed


def test_whoever_withdrew_stays_out_when_an_earlier_result_changes(start):
    host = start(sheets(8))
    host.advance(force=True)
    first = host.view().tournament.fixtures()[0]
    host.advance(force=True)
    host.withdraw("Hugo")
    host.correct_result(first.loser, first.winner, "a foul")
    assert (host.view().turn, host.view().tournament.withdrawn) == (2, ["Hugo"])


def test_an_order_that_a_post_gave_away_does_not_stand_against_a_new_opponent(start):
    host = start(sheets(8, "pendragon", wounds_carry_over=False))
    first, second, *_ = play(host, 2).tournament.fixtures()
    host.correct_result(first.loser, first.winner, "a foul")
    assert host.view().waiting_on == [first.loser, second.winner]
    host.check_open_to(second.winner)
    host.order(second.winner, "Mercy: no")
    assert host.view().waiting_on == [first.loser]


def test_one_lance_is_changed_for_another(start):
    host = start()
    entry = host.correct("Aldo", ["Lances-=Teak", "Lances+=Spruce"], "a slip")
    assert entry.act.changes == [("Lances", "Teak Lance x2", "Teak Lance x1; Spruce Lance x1")]
    with pytest.raises(Refused, match='no "Greenheart" to take away'):
        host.correct("Aldo", ["Lances-=Greenheart"], "a slip")


def test_a_player_who_has_seen_a_turn_cannot_order_it_again(start):
    host = start()
    host.check_open_to("Aldo")
    host.advance(force=True)
    host.undo()
    with pytest.raises(Refused, match="played and undone"):
        host.check_open_to("Aldo")
    host.advance(force=True)
    host.undo(reopen=True)
    host.check_open_to("Aldo")


def test_with_the_seed_out_the_absent_cannot_foresee_fresh_dice(start):
    host = start(sheets(2, "pendragon"), seed=None)
    assert host.advance(force=True).act.salts == {}
    host.undo(reopen=True)
    assert "seed" not in host.view(GM).export()
    fresh = host.advance(force=True)
    assert [len(fresh.act.salts[name]) for name in ("Aldo", "Bram")] == [16, 16]
    host.undo()
    assert rolls(host.advance(force=True)) == rolls(fresh)
    assert verify(host.view().export()).replayed


def test_a_turn_is_played_without_the_lock_and_again_if_an_order_came(start, monkeypatch):
    host, apply, plays = start(), effects.apply, []

    def slow(*arguments):
        if not plays:
            with closing(sqlite3.connect(host.path, timeout=0)) as other:
                other.execute("BEGIN IMMEDIATE")
            host.order("Aldo", "Lion")
        plays.append(arguments)
        return apply(*arguments)

    monkeypatch.setattr(effects, "apply", slow)
    assert host.advance(force=True).act.absent == ["Bram", "Cora", "Dain"]
    version = host.version()
    host.preview(lambda host: host.advance(force=True))
    assert (len(plays), host.version()) == (3, version)


def test_a_record_that_a_forum_or_windows_saved_is_still_sound(start):
    record = play(start(sheets(["Zo\u00eb", "Bram"], "pendragon"))).export()
    text = json.dumps(record, indent=1, ensure_ascii=False)
    for saved in (
        f"Here it is:\r\n[code]{text}[/code]".encode("utf-16"),
        f"```json\n{text}\n```".replace("\n ", "\n\xa0").encode("utf-8-sig"),
        unicodedata.normalize("NFD", text),
    ):
        assert verify(saved) == verify(record)


def test_a_png_names_those_whom_its_font_cannot_spell(start):
    names = ["\u674e\u660e (liming)", "\u738b", "Zo\u00eb \U0001f9d9", "\u0418\u0432\u0430\u043d"]
    field = start(sheets(names, "pendragon")).view().tournament
    assert list(stand_ins(field).values()) == ["(liming)", "(entrant 2)"]
    plain = start(sheets(["(liming)", "(entrant 2)", *names[2:]], "pendragon")).view().tournament
    assert bracket_png(field, "T") == bracket_png(plain, "T")


def test_a_discord_message_does_not_end_on_a_heading():
    blocks = [*[Line("story", "x" * 980)] * 2, Line("heading", "Day 2"), Line("story", "y" * 99)]
    assert render_parts(blocks, "discord")[1] == f"## Day 2\n{'y' * 99}"
