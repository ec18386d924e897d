"""The live match and tournament, for every rule set."""

import json
import random

import pytest

from tiltyard import rulesets
from tiltyard.api.odds import odds
from tiltyard.api.play import match, play
from tiltyard.api.sheets import example_sheets
from tiltyard.dice import COIN, Roll, Rolled
from tiltyard.errors import Refused
from tiltyard.render import render
from tiltyard.table import (
    FINISH,
    Choice,
    Interval,
    LiveMatch,
    LiveTournament,
    Modifier,
    OrderWanted,
    Pause,
    Setup,
    read_entries,
)

every_game = pytest.mark.parametrize("rules", rulesets.names())


def field(rules, **changes):
    return example_sheets(rules, lenient=True, **changes)


def some_answer(wanted, luck):
    if isinstance(wanted, Choice):
        return luck.choice(list(wanted.question.options))
    if not isinstance(wanted, Roll):
        return ""
    if wanted.pool == COIN:
        return luck.choice(["heads", "tails"])
    return " ".join(str(luck.randint(1, wanted.pool.sides)) for _ in range(wanted.pool.number))


@every_game
def test_bots_play_the_same_match_and_tournament_as_unattended_play(rules):
    sheets = field(rules)[:4]
    names = tuple(sheet.name for sheet in sheets)
    one = LiveMatch(*sheets[:2], Setup(names[:2], seed=5, pauses=False))
    assert one.result() == match(*sheets[:2], seed=5)
    whole = LiveTournament(sheets, Setup(names, seed=5))
    while whole.wanted:
        whole.enter(FINISH)
    assert whole.events == play(sheets, seed=5).events


@every_game
def test_undo_and_a_trip_through_json_change_nothing_and_the_story_comes_in_pieces(rules):
    a, b, *_ = field(rules)
    setup, luck = Setup((b.name,), (a.name,), seed=2), random.Random(2)
    live, twin = LiveMatch(a, b, setup), LiveMatch(a, b, setup)
    story = live.blocks()
    for one in (live, twin):
        one.enter(Modifier(b.name, 2, "sun"))
    while live.wanted:
        answer, before = some_answer(live.wanted, luck), (live.wanted, live.blocks())
        twin.enter(some_answer(twin.wanted, luck))
        twin.undo()
        assert (twin.wanted, twin.blocks()) == before
        twin.enter(answer)
        live.enter(answer)
        story += live.blocks(len(live.entries) - 1)
    again = LiveMatch(a, b, setup, read_entries(json.dumps(live.entries)))
    assert live.events == twin.events == again.events
    assert story == live.result().blocks()
    assert render(story, "text").count("sun 2") == 1
    rolls = [event for event in live.events if isinstance(event, Rolled)]
    assert all(roll.by_hand == (roll.roll.who == a.name) for roll in rolls if roll.faces)


@every_game
@pytest.mark.parametrize("wrong", ["999", "no such thing", Modifier("Nobody", 1), Modifier("", 0)])
def test_a_wrong_entry_changes_nothing(rules, wrong):
    a, b, *_ = field(rules)
    live = LiveMatch(a, b, Setup(by_hand=(a.name, b.name), seed=1))
    for _ in range(4):
        before = (live.wanted, list(live.entries))
        with pytest.raises(Refused):
            live.enter(wrong)
        assert (live.wanted, live.entries) == before
        live.enter("")


@every_game
def test_the_chance_at_the_start_is_the_odds_and_at_the_end_is_certain(rules):
    a, b, *_ = field(rules)
    live = LiveMatch(a, b, Setup((a.name, b.name), seed=1, by_hand=(a.name,)))
    assert live.odds().win == pytest.approx(odds(a, b).win)
    live.enter(FINISH)
    assert live.odds().win == (live.result().winner == a.name)


def test_what_options_are_worth_shows_no_choice_and_no_orders():
    a, b, *_ = field("kingdom")
    seen = [
        LiveMatch(a.with_orders({"Stances": one}), b, Setup(bots, seed=1), entries).options()
        for one in ("Lion", "Boar")
        for bots, entries in (((), [one]), ((a.name,), []))
    ]
    assert seen[1:] == seen[:1] * 3
    assert max(seen[0].values()) == pytest.approx(odds(b.public(), a.public()).win)


def test_nothing_shows_a_pending_secret_choice():
    a, b, *_ = field("kingdom")
    seen = []
    for stance in ("Lion", "Boar"):
        live = LiveMatch(a, b, Setup(seed=1), [stance])
        assert live.wanted.secret
        seen.append((live.wanted, live.blocks(), live.scores(), live.odds().to_json()))
    assert seen[0] == seen[1]


def test_a_bot_sees_neither_the_choice_nor_the_standing_orders_of_a_person():
    a, _, b, *_ = (sheet.public() for sheet in field("kingdom"))

    def bots_stances(orders, choice):
        person = a.with_orders({"Stances": orders})
        lives = [LiveMatch(person, b, Setup((b.name,), seed=n), [choice]) for n in range(8)]
        bouts = [next(e for e in one.events if e.phrase.startswith("BoutBegan")) for one in lives]
        return [list(vars(bout).values())[-1] for bout in bouts]

    stances = ("Lance", "Eagle", "Boar", "Lion")
    first, *others = (bots_stances(stance, stance) for stance in stances)
    assert others == [first] * 3
    replies = {str(odds(a.with_orders({"Stances": one}), b).mixes[1]) for one in stances}
    assert len(replies) > 1  # so a bot that knew would have played otherwise


def test_a_joust_that_asks_nothing_waits_so_that_a_modifier_can_be_given():
    a, b, *_ = field("pendragon")
    live = LiveMatch(a, b, Setup(seed=1))
    assert isinstance(live.wanted, Pause)
    live.enter(Modifier(b.name, -5, "mud"))
    live.enter("")
    assert "against 10 (Lance 15 - mud 5)" in render(live.blocks(0), "text")
    assert not live.modifiers


def test_wounds_carry_over_until_healed_and_an_entrant_can_withdraw():
    sheets = field("pendragon")[:4]
    names = [sheet.name for sheet in sheets]
    live = LiveTournament(sheets, Setup(seed=1), [FINISH], pairings=names)
    assert live.wanted == Interval((names[2], names[3]))
    assert any(live.sheet(name).wounds for name in names[:2])
    live.enter("heal all")
    assert not any(live.sheet(name).wounds for name in names)
    live.undo()
    assert any(live.sheet(name).wounds for name in names[:2])
    with pytest.raises(Refused, match="no entrant called Nobody"):
        live.enter("withdraw Nobody")
    live.enter(f"withdraw {names[2]}")
    assert live.wanted.pair[1] == names[3]
    winner = live.wanted.pair[0]
    live.enter("")
    assert live.position.counts[0] == live.sheet(winner).wounds


def test_a_day_of_rest_asks_for_orders_and_a_joust_day_asks_no_plan():
    sheets = field("kingdom")[:3]
    live = LiveTournament(sheets, Setup(seed=1))
    while live.tournament.day == 1:
        if isinstance(live.wanted, OrderWanted):
            assert [one.what for one in live.wanted.menu] == ["First lance"]
        live.enter("")
    who = live.wanted.who
    eye = live.sheet(who).eye
    with pytest.raises(Refused):
        live.enter("train something")
    live.enter("train Eye")
    live.enter("")
    assert live.sheet(who).eye == eye + 1


@pytest.mark.parametrize("text", ["", "{}", "[1]", '[["a"]]', json.dumps([""] * 10_001)], ids=len)
def test_damaged_entries_are_refused(text):
    with pytest.raises(Refused):
        read_entries(text)
