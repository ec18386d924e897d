"""Undo and corrections."""

import pytest
from host.hosted import RULES, play, rolls, sheet, sheets, standing, words

from tiltyard import Refused
from tiltyard.dice import DiceWanted
from tiltyard.host import GM, Viewer, verify
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.jobs.deadlines import Deadlines


def knight(host, name="Aldo"):
    return host.view().tournament.sheets[name]


@pytest.mark.parametrize("rules", RULES)
def test_undo_takes_back_everything_and_the_same_orders_give_the_same_dice(start, rules):
    host = start(sheets(8, rules), seed=None)
    stood = [standing(host)]
    while not play(host, 1).champion:
        stood.append(standing(host))
    told = [host.view().turn_entry(turn + 1).events for turn in range(len(stood))]
    for before in reversed(stood):
        host.undo()
        assert standing(host) == before
    assert host.view().seed is None
    assert [host.advance().events for _ in told] == told
    record = host.view().export()
    assert sum(entry["undone"] for entry in record["entries"]) == len(told)
    assert verify(record).replayed
    story = words(host.view().story())
    assert story.count("(undone)") == story.count("with the same dice") == len(told)


def test_typing_the_same_order_again_keeps_the_dice_and_another_does_not(start):
    host = start(seed=None)
    host.order("Aldo", "Lion")
    first = host.advance(force=True)
    host.undo()
    host.order("Aldo", "lion")
    assert host.advance(force=True).events == first.events
    host.undo()
    host.order("Aldo", "Lion, Lion")
    changed = host.advance(force=True)
    assert changed.act.salts != first.act.salts
    assert rolls(changed, "Cora")[:3] == rolls(first, "Cora")[:3] != []
    assert "The orders of Aldo changed" in words(host.view().post())


def test_reopened_orders_get_fresh_dice(start):
    host = start(sheets(2, "spearfall"))
    first = play(host).turn_entry(1)
    host.undo(reopen=True)
    assert host.view().waiting_on == ["Aldo", "Bram"]
    assert rolls(play(host).turn_entry(1)) != rolls(first)
    post = words(host.view().post())
    assert "reopened orders and with fresh dice" in post
    assert "can't be made secret again" in post


def test_a_purchase_mistyped_three_days_ago(start):
    host = start(sheets(8, events=False), seed=None)
    host.advance(force=True)
    host.order("Edda", "train Eye; buy Spruce")
    days = [host.advance(force=True) for _ in range(3)]
    host.undo(3, reason="Edda asked for Teak")
    host.order("Edda", "train Eye; buy Teak", mistyped=True)
    again = [host.advance(force=True) for _ in range(2)]
    assert "retyped the orders of Edda" in words(host.view().post(2))
    assert rolls(again[1], "Gwen") == rolls(days[1], "Gwen") != []
    assert "Spruce" not in str(knight(host, "Edda").lances)


def test_an_order_that_a_correction_makes_illegal_is_reported(start):
    host = start(sheets(8, events=False))
    host.advance(force=True)
    host.order("Edda", "train Eye; buy Teak")
    host.correct("Edda", ["purse=0"], "a fine")
    assert "Edda" in host.view().waiting_on
    assert "Teak" in host.view(Viewer("Edda")).problems["Edda"]
    assert "Teak" not in host.view(GM).problems["Edda"]
    with pytest.raises(Refused, match="Edda's order can't be obeyed"):
        host.advance()
    host.undo_last()
    assert host.view().ready == ["Edda"]


def test_an_undo_names_the_corrections_that_go_with_it(start):
    host = start(sheets(8))
    host.advance(force=True)
    host.withdraw("Hugo")
    entry = host.undo()
    assert "Undone: The GM withdraws Hugo." in words(host.view().news(entry))


def test_newer_standing_orders_outlast_an_undo(start):
    host = start(sheets(8))
    host.advance(force=True)
    host.set_standing_orders("Edda", "Stances: Boar")
    host.undo()
    host.set_standing_orders("Edda", "Stances: Lion")
    host.advance(force=True)
    assert host.view(Viewer("Edda")).standing_orders == {"Edda": {"Stances": "Lion"}}


def test_a_sheet_is_corrected_with_its_reason_on_record(start):
    host = start(sheets(8, standing={"Edda": "Stances: Boar"}), draw=False)
    ducats = knight(host, "Edda").ducats
    host.correct("Edda", ["Horse=Plain"], "misread")
    assert knight(host, "Edda").ducats == ducats + 100
    host.draw(list(host.view().ids))
    host.advance(force=True)
    host.order("Edda", "train Eye")
    changes = ["eye += 1", "Lances+=Spruce", "ducats-=30", "Artifacts=Hunter's Ring", "Name=Etta"]
    host.correct("Edda", changes, "the sheet was an old one")
    etta = knight(host, "Etta")
    assert (etta.eye, len(etta.lances), etta.ducats) == (3, 3, ducats + 70)
    assert etta.worn == ["Hunter's Ring"]
    own = host.view(Viewer("Etta"))
    assert (own.ready, own.standing_orders["Etta"]) == (["Etta"], {"Stances": "Boar"})
    post = words(own.post())
    assert "The GM corrects Edda: Eye from 2 to 3;" in post
    assert "The reason given: the sheet was an old one" in post
    assert verify(play(host).export()).replayed


@pytest.mark.parametrize(
    ("change", "reason", "cause"),
    [
        ("Eye=3", " ", "needs its reason"),
        ("Eye=2", "why", "changes nothing"),
        ("Eey=3", "why", "did you mean Eye"),
        ("Eye=many", "why", "not a whole number"),
        ("Eye", "why", "write such as"),
        ("ducats-=9999", "why", "out of range"),
        ("Name=Bram", "why", "in the tournament already"),
        ("Stances=Lion", "why", "secret standing order"),
    ],
)
def test_a_bad_correction_changes_nothing(start, change, reason, cause):
    host = start()
    before = host.version()
    with pytest.raises(Refused, match=cause):
        host.correct("Aldo", [change], reason)
    assert host.version() == before


def test_other_games_sheets_and_healing(start):
    host = start(sheets(4, "spearfall"))
    host.correct("Aldo", ["Attack=+7", "Teammate+=Wat, Insight +6"], "levelled up")
    assert (knight(host).attack, len(knight(host).team)) == (7, 2)
    host = start(sheets(4, "pendragon", {"Aldo": "Wounds: 9"}))
    host.correct("Aldo", ["Armor=12", "Axe=10"], "new kit")
    assert (knight(host).numbers["Armour"], knight(host).numbers["Axe"]) == (12, 10)
    host.heal("Aldo", "chirurgery", 4)
    assert knight(host).wounds == 5
    host.heal("Aldo", "a miracle")
    with pytest.raises(Refused, match="no wounds"):
        host.heal("Aldo", "another")


@pytest.mark.parametrize("whole_match", [False, True])
def test_a_modifier_is_one_off(start, whole_match):
    host = start(sheets(4, unseating_die=1))
    with pytest.raises(Refused, match="choose to hit"):
        host.modify("Aldo", "luck", 2, "a fine speech")
    host.modify("Aldo", "hit", 50, "a fine speech", whole_match)
    turns = [entry for entry in play(host).entries() if entry.kind == "turn"]
    hits = [[one for one in rolls(turn, "Aldo") if one.roll.what == "to hit"] for turn in turns]
    helped = [[("GM", 50) in one.roll.modifiers for one in turn] for turn in hits]
    assert helped[0] == [True] + [whole_match] * (len(hits[0]) - 1)
    assert not any(map(any, helped[1:]))


def test_a_disputed_roll_moves_no_other(start):
    host = start(sheets(8))
    before = play(host, 2).turn_entry(1)
    number = next(int(at) for at, roll in host.view().rolls(1).rows if "Aldo, to hit" in roll)
    face = rolls(before)[number - 1].faces[0] % 6 + 1
    unchanged = host.version()
    with pytest.raises(Refused, match="can't show"):
        host.correct_roll(number, "99", "cocked die", turn=1)
    assert host.version() == unchanged
    after = host.correct_roll(number, str(face), "cocked die", turn=1)
    assert rolls(after)[number - 1].faces == (face,)
    assert [one.by_hand for one in rolls(after)].count(True) == 1
    assert rolls(after, "Cora")[:4] == rolls(before, "Cora")[:4] != []
    assert "cocked die" in words(host.view().post())
    host.undo()
    assert host.advance().events == after.events
    assert verify(play(host).export()).by_hand == 1


def test_a_corrected_result_moves_the_prizes_and_the_place(start):
    host = start(sheets(8))
    before = {name: knight(host, name) for name in ("Aldo", "Bram")}
    fixture = play(host, 2).tournament.fixtures()[0]
    host.correct_result(fixture.loser, fixture.winner, "a foul")
    now, was = knight(host, fixture.loser), knight(host, fixture.winner)
    assert (now.renown, was.renown, was.ducats) == (1, 0, before[was.name].ducats)
    assert now.ducats > before[now.name].ducats
    assert fixture.winner not in host.view().tournament.remaining()
    assert f"overrules that: {now.name} beats {was.name}" in words(host.view().post())
    assert verify(play(host).export()).replayed


def test_a_match_is_awarded_before_it_is_played(start):
    host = start(sheets(2, "pendragon"))
    host.correct_result("Bram", "Aldo", "Aldo struck a herald")
    assert verify(host.view().export()).champion == "Bram"


def test_taking_back_a_mend_calls_nothing_undone_that_stands(start):
    host = start(sheets(4, "pendragon"))
    face = rolls(play(host, 1).turn_entry(1))[0].faces[0]
    host.correct("Aldo", ["Lance=19"], "misread")
    with pytest.raises(Refused, match=f"is {face} already"):
        host.correct_roll(1, str(face), "cocked die")
    host.correct_roll(1, str(face % 20 + 1), "cocked die")
    host.undo_last()
    post = words(host.view().post())
    assert "takes back the mend" in post
    assert "Undone: The GM corrects" not in post and "Undone: Turn" not in post


def test_a_roll_of_the_draw_is_mended_and_later_turns_stand(start):
    host = start(as_listed=False)
    pairs = play(host, 2).tournament.fixtures()
    homeland = host.view().tournament.sheets["Aldo"].homeland
    mend = lambda host: host.correct_roll(1, "1", "rolled at home", turn=0)  # noqa: E731
    assert host.preview(mend).kept == ["The orders and dice of turns 1 to 2, played again."]
    mend(host)
    view = host.view()
    assert (view.turn, view.tournament.fixtures()) == (3, pairs)
    assert "In the draw, the GM changed roll 1 (Aldo, homeland)" in words(view.post())
    assert f"Aldo: Homeland from {homeland} to" in words(view.post())
    assert "Renown from" not in words(view.post(0))
    assert verify(play(host).export()).by_hand == 1


def test_a_roll_that_is_given_back_to_the_host_is_told_with_its_face(start):
    host = start(sheets(4, "pendragon"))
    own = rolls(host.advance(force=True))[0].faces[0]
    with pytest.raises(Refused, match="the host's own dice already"):
        host.correct_roll(1, "-", "why")
    host.correct_roll(1, str(own % 20 + 1), "why")
    host.correct_roll(1, "-", "why")
    assert f"from {own % 20 + 1} to {own}, the host's own dice" in words(host.view().post())


def test_a_post_calls_nothing_undone_that_a_mend_did_again(start):
    host = start(sheets(8))
    play(host, 1)
    host.correct("Hugo", ["ducats+=7"], "a gift")
    play(host, 1)
    host.correct_order("Aldo", "as usual", "a slip", turn=1)
    assert "Undone" not in words(host.view().post(1))


def test_the_news_of_an_undo_tells_of_no_earlier_one(start):
    host = start(sheets(8))
    play(host, 1)
    host.note("Rain.")
    host.undo_last()
    entry = host.undo()
    said = words(host.view().news(entry))
    assert "Undone: Turn 1" in said and "Rain" not in said and "takes back" not in said


def test_a_turn_that_is_being_rolled_asks_for_no_orders_and_keeps_its_pace(start):
    host = start(pace="choice")
    with pytest.raises(DiceWanted):
        host.advance(force=True, dice=["-"], ask=True)
    view = host.view()
    for said in map(words, (view.post(), view.status(), view.reminder())):
        assert "Orders are closed" in said and "due from" not in said and "aiting" not in said
    with pytest.raises(Refused, match="partly rolled"):
        host.configure(pace="match")


def test_no_order_is_mended_from_before_its_giver_entered(start):
    host = start(sheets(8))
    play(host, 1)
    host.substitute("Hugo", sheet("Zita"))
    with pytest.raises(Refused, match="Zita had not entered yet in turn 1"):
        host.correct_order("Zita", "Lion", "a slip", turn=1)


def test_a_mend_tells_of_new_pairings_and_of_a_score_under_way(start):
    host = start(sheets(4, "spearfall"), as_listed=False)
    lot = rolls(host.view().turn_entry(0))[0].faces[0]
    moved = host.preview(lambda host: host.correct_roll(1, str(lot % 4 + 1), "why"))
    assert any("now meets" in line for line in moved.changed)
    host = start(sheets(2), pace="choice", seed=11)
    play(host, 1)
    number = next(int(at) for at, roll in host.view().rolls().rows if "to hit" in roll)
    tried = (host.preview(lambda x, n=n: x.correct_roll(number, n, "why")) for n in ("1", "10"))
    assert any("is under way, and now stands at" in "".join(one.changed) for one in tried)


def test_a_mend_tells_of_a_maiden_who_now_favours_another(start):
    host = start(seed=11)
    number = next(int(at) for at, roll in host.view().rolls().rows if "Bram, for Lady" in roll)
    host.correct_roll(number, "6", "rolled at home")
    assert "Bram: Maiden from Lady Tiffany" in words(host.view().post())


def test_a_turn_that_a_mend_reopens_is_said_to_resolve_early(start):
    host = start(sheets(8))
    Deadlines(host).set(Timetable.read("UTC", "2999-01-01 20:00", 2, "days"), early=True)
    match = next(one for one in play(host, 2).tournament.fixtures() if one.played)
    host.correct_result(match.loser, match.winner, "a foul")
    assert "or sooner if all orders are in" in words(host.view().post())
    assert not Deadlines(host).keep()
    host.order(match.loser, "as usual")
    assert Deadlines(host).keep()
