"""A hosted tournament at a game night, and its ways to and from play by post."""

import json
import random
from contextlib import suppress
from datetime import timedelta

import pytest
from host.hosted import RULES, play, sheets, standing, words

from tiltyard import Refused
from tiltyard.dice import Roll, Rolled
from tiltyard.host import GM, SPECTATOR, Stale, Viewer, verify
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.host.jobs.news import news_since
from tiltyard.host.ordering import Unwise
from tiltyard.table import Choice, Interval, Modifier, OrderWanted
from tiltyard.table.joining import Codes
from tiltyard.table.night import Night
from tiltyard.table.night_view import NightView


def look(host, viewer=SPECTATOR):
    return NightView.of(host.view(viewer))


def wanted(host):
    return look(host).asked[0].wanted


def say(host, *entries, who=None):
    for entry in entries:
        asked = next(one for one in look(host).asked if not who or who in one.players)
        Night(host).answer(asked.stamp, entry, who and [who])


def seated(host, real_dice=True):
    Night(host).begin(look(host).players * real_dice)
    return host


def until(host, kind):
    while not isinstance(wanted(host), kind):
        say(host, "")
    return host


def finish_the_turn(host):
    turn = host.view().turn
    while (view := look(host)).turn == turn:
        Night(host).finish() if view.match else say(host, "")


def any_answer(wanted, luck):
    if isinstance(wanted, Choice):
        return luck.choice(["", *wanted.question.options])
    if isinstance(wanted, Roll) and wanted.pool.keep != "coin" and luck.random() < 0.8:
        return " ".join(str(luck.randint(1, wanted.pool.sides)) for _ in range(wanted.pool.number))
    return ""


def told(host):
    """Every roll that stands."""
    entries = (one for one in host.view().entries() if not one.undone)
    return [event for one in entries for event in one.events if isinstance(event, Rolled)]


def play_at_random(host, luck):
    night = Night(host)
    while not (view := look(host)).champion:
        chance = luck.random()
        if not view.is_night and chance < 0.5:
            night.begin([name for name in view.players if luck.random() < 0.7])
        elif not view.is_night:
            play(host, 1)
        elif chance < 0.03:
            night.stop()
        elif chance < 0.1 and view.may_undo(None):
            night.undo()
        elif chance < 0.13 and view.match:
            night.finish()
        elif chance < 0.16 and view.match:
            night.modify(Modifier(luck.choice(view.match[0]), 1, "luck"))
        elif chance < 0.175 and view.turn > 1:
            with suppress(Refused):
                host.correct_roll(luck.randint(1, 20), "4", "cocked", luck.randint(1, view.turn))
            words(host.view().post())
        else:
            asked = luck.choice(view.asked)
            night.answer(asked.stamp, any_answer(asked.wanted, luck))
    return view


@pytest.mark.parametrize(
    ("rules", "seed"),
    [
        ("pendragon", 0),
        *(pytest.param(x, seed, marks=pytest.mark.long) for x in RULES for seed in range(1, 7)),
    ],
)
def test_any_mix_of_table_and_post_gives_a_record_that_verifies(start, rules, seed):
    kind = "round robin" if seed % 3 == 2 and rules != "kingdom" else "knockout"
    field = sheets(4 if seed else 2, rules, field=kind)
    host = start(field, pace=("match", "choice")[seed % 2], stock=int(seed > 3))
    view = play_at_random(seated(host), random.Random(seed))
    assert verify(view.export()).champion == view.champion
    assert all(view.replay(at).steps[-1].position.verdict for at in view.replays)
    assert view.champion in words(view.story())


def test_players_choose_in_any_order_and_nobody_sees_a_choice(start):
    host = start(sheets(2, standing={"Aldo": "Stances: Eagle"}))
    until(seated(host), Choice)
    aldo, bram = look(host).asked
    Night(host).answer(bram.stamp, "Boar", ["Bram"])
    for viewer in (SPECTATOR, GM, Viewer("Aldo")):
        view = look(host, viewer)
        assert (view.answered, view.asked[0].wanted.default) == (["Bram"], "")
        shown = json.dumps(view.export()["entries"][3:]) + words(view.latest())
        assert "Boar" not in shown and "Eagle" not in shown
    with pytest.raises(Refused, match="not yours"):
        Night(host).answer(aldo.stamp, "Lion", ["Bram"])
    Night(host).answer(aldo.stamp, "", ["Aldo"])
    assert all(stance in words(look(host).latest()) for stance in ("Eagle", "Boar"))


def test_nothing_acts_twice(start):
    host, stale = until(seated(start(sheets(2, "pendragon"))), Roll), pytest.raises(Stale)
    night = Night(host)
    commands = [
        lambda view: night.answer(view.asked[0].stamp, "7"),
        lambda view: night.modify(Modifier("Aldo", 2), view.seen),
        lambda view: night.undo(view.seen),
        lambda view: night.begin(["Aldo"], view.seen),
        lambda view: night.finish(view.seen),
        lambda view: night.stop(view.seen),
    ]
    for command in commands:
        command(view := look(host))
        version = host.version()
        with stale:
            command(view)
        assert host.version() == version


@pytest.mark.long
def test_an_answer_from_before_an_undo_is_refused(start):
    host = until(seated(start(sheets(2, "pendragon"))), Roll)
    (first,) = look(host).asked
    say(host, "7")
    Night(host).undo()
    assert wanted(host) == first.wanted
    with pytest.raises(Stale):
        Night(host).answer(first.stamp, "7")


def test_undo_gives_the_same_dice_and_stops_where_the_night_began(start):
    host = until(seated(start(sheets(2, "pendragon"), seed=None), real_dice=False), Interval)
    before = standing(host)
    say(host, "", "")
    rolls = told(host)
    Night(host).begin(["Aldo"])
    for _ in range(3):
        Night(host).undo()
    assert standing(host) == before
    with pytest.raises(Refused, match="nothing to undo"):
        Night(host).undo()
    say(host, "", "")
    assert rolls and told(host) == rolls


@pytest.mark.long
def test_the_dice_hang_on_the_secret_seed(start):
    hosts = [seated(start(sheets(2), seed=None), real_dice=False) for _ in range(2)]
    for host in hosts:
        until(host, Choice)
        Night(host).finish()
    assert len({tuple(one.faces for one in told(host)[-8:]) for host in hosts}) == 2
    assert not any(host.view().champion or "seed" in host.view().export() for host in hosts)


def test_a_player_takes_back_only_a_choice_that_nobody_has_seen(start):
    host = until(seated(start(sheets(2))), Choice)
    say(host, "Boar", who="Bram")
    with pytest.raises(Refused, match="ask the GM"):
        Night(host).undo(by=["Aldo"])
    Night(host).undo(by=["Bram"])
    assert look(host).answered == []
    say(host, "Lion", "Lion")
    assert not any(look(host).may_undo([name]) for name in ("Aldo", "Bram"))


def test_orders_from_the_post_count_at_the_table(start):
    host = start(sheets(4, events=False))
    host.order("Aldo", "Eagle, Boar")
    host.set_standing_orders("Bram", "Lion")
    host.order("Cora", "train Muscle", ahead=True)
    say(until(seated(host, real_dice=False), Choice), "", "")
    assert all(stance in words(look(host).latest()) for stance in ("Eagle", "Lion"))
    Night(host).finish()
    host.correct_result("Cora", "Dain", "a foul")
    finish_the_turn(host)
    assert look(host).answered == ["Cora"]
    say(until(host, OrderWanted), "train Eye")
    assert host.view().tournament.sheets["Cora"].muscle == 2


@pytest.mark.long
def test_a_choice_that_was_sealed_by_post_is_used_once(start):
    host = start(sheets(2), pace="choice")
    host.advance(force=True)
    host.order("Aldo", "Boar")
    assert look(seated(host, real_dice=False)).answered == ["Aldo"]
    say(host, "Lion")
    assert "Boar" in words(look(host).latest())
    Night(host).stop()
    assert (host.view(GM).waiting_on, host.view(GM).problems) == (["Aldo", "Bram"], {})


def test_stopped_in_a_match_everyone_who_is_still_to_play_is_called_for_orders(start):
    host = until(seated(start(sheets(4), seed=1)), Choice)
    with pytest.raises(Refused, match="game night is on"):
        host.order("Cora", "Eagle")
    with pytest.raises(Refused, match="game night is on"):
        host.advance(force=True)
    say(host, "Boar", who="Aldo")
    Night(host).stop()
    assert sorted(host.view().waiting_on) == ["Bram", "Cora", "Dain"]
    host.orders("Bram: Lion\nCora: Eagle\nDain: Boar")
    host.set_standing_orders("Bram", "Eagle")
    host.advance()
    first, second = ([x.choices for x in host.view().replay(at).steps[1:]] for at in (0, 1))
    assert first[:2] == [("Boar", "Lion"), ("Lance", "Eagle")]
    assert second[0] == ("Eagle", "Boar")


@pytest.mark.long
def test_the_gm_picks_which_match_comes_first(start):
    host = seated(start(sheets(4, "pendragon")))
    Night(host).answer(look(host).asked[1].stamp, "")
    assert look(host).match[0] == ("Cora", "Dain")
    Night(host).finish()
    assert wanted(host) == Interval(("Aldo", "Bram"))


@pytest.mark.long
def test_a_deadline_waits_for_the_night_and_then_gives_time_to_order(start):
    host = start(sheets(2, "pendragon"))
    now = host.now()
    Deadlines(host).set(Timetable("UTC", now.replace(tzinfo=None) + timedelta(hours=1), 60), True)
    host.now = lambda: now + timedelta(hours=5)
    assert not Deadlines(seated(host)).keep()
    Night(host).stop()
    assert not Deadlines(host).keep()
    assert host.view().deadline > host.now()


@pytest.mark.long
def test_an_unwise_order_is_asked_about(start):
    host = start(sheets(4, events=False))
    host.advance(force=True)
    asked = look(seated(host)).asked[0]
    with pytest.raises(Unwise, match="forfeit"):
        Night(host).answer(asked.stamp, "train Eye; sell my horse", anyway=False)
    assert look(host).answered == []


def test_a_corrected_word_is_shown_before_it_is_sealed(start):
    host = start(sheets(4, events=False))
    host.advance(force=True)
    asked = look(seated(host)).asked[0]
    with pytest.raises(Unwise, match='"Ballance" as Balance'):
        Night(host).answer(asked.stamp, "train Ballance", anyway=False)
    assert look(host).answered == []
    Night(host).answer(asked.stamp, "train Balance", anyway=False)
    assert len(look(host).answered) == 1


def a_round_of_jousts(host, first="14"):
    """In each, the first side unhorses the second."""
    for lance in (first, "14"):
        say(host, "", "19", "19", lance, "3", "28", "2")
    say(host, "")
    return host


@pytest.mark.long
def test_a_die_that_was_mistyped_at_the_table_is_mended_later(start):
    host, right = (seated(start(sheets(4, "pendragon"))) for _ in range(2))
    for one in (a_round_of_jousts(host, "13"), a_round_of_jousts(right)):
        say(one, "", "19")
    before = standing(host)
    assert "13 (by hand)" in host.view().rolls(1).rows[2][1]
    assert host.preview(lambda host: host.correct_roll(3, "14", "misread")).discarded == []
    mend = host.correct_roll(3, "14", "misread")
    assert "from 13 to 14" in words(host.view().news(mend))
    assert (standing(host), told(host)) == (standing(right), told(right))
    host.undo_last()
    assert standing(host) == before


@pytest.mark.long
def test_a_mended_die_reopens_its_match_and_leaves_the_other(start):
    host = a_round_of_jousts(seated(start(sheets(4, "pendragon"))))
    assert "3 later answers" in host.preview(lambda x: x.correct_roll(3, "20", "misread")).act
    host.correct_roll(3, "20", "misread")
    view = look(host)
    assert (view.turn, view.match[0]) == (1, ("Aldo", "Bram"))
    assert [one.winner for one in view.tournament.fixtures()] == [None, "Cora"]
    assert verify(play_at_random(host, random.Random(1)).export()).replayed


def test_a_result_is_overruled_in_the_turn_that_is_open_or_after_the_night(start):
    host = seated(start(sheets(4, "pendragon")), real_dice=False)
    say(host, "")
    Night(host).finish()
    for at in (0, 1):
        match = host.view().tournament.fixtures()[at]
        host.correct_result(match.loser, match.winner, "a foul")
        assert host.view().tournament.fixtures()[at].winner == match.loser
        if not at:
            finish_the_turn(host)
            Night(host).stop()
    assert verify(play(host).export()).replayed


@pytest.mark.long
def test_an_order_at_the_table_is_mended(start):
    host, right = (start(sheets(4, events=False)) for _ in range(2))
    for one, order in ((host, "train Eye"), (right, "train Muscle")):
        one.advance(force=True)
        name = wanted(seated(one)).who
        say(one, order)
        finish_the_turn(one)
    host.correct_order(name, "train Muscle", "a slip")
    assert standing(host) == standing(right)


@pytest.mark.long
def test_a_channel_hears_of_each_turn_and_of_no_step(start):
    host = start(sheets(4, "pendragon"))
    posted = host.version().number
    say(seated(host), "", "7")
    Night(host).undo()
    finish_the_turn(host)
    Night(host).stop()
    turn, stop = (words(host.view().news(one)) for one in news_since(host.view(), posted))
    assert (
        all(name in turn for name in ("Turn 1", "Aldo", "Dain", "taken back at"))
        and "Orders are due" in stop
    )


def test_a_code_gives_one_link_once_and_soon_lapses(start):
    codes = Codes(host := start(sheets(2)))
    replaced, code, late = codes.new("Aldo"), codes.new("Aldo"), codes.new("Bram")
    codes.use(code)
    assert codes.links() == {"Aldo": 1}
    assert "joined the game night as Aldo" in words(host.view().post())
    now = host.now()
    for dead, minutes in ((replaced, 0), (code, 0), ("junk", 0), (late, 11)):
        host.now = lambda minutes=minutes: now + timedelta(minutes=minutes)
        with pytest.raises(Refused, match="used, or is too old"):
            codes.use(dead)
