"""Orders, turns and fields."""

import pytest
from host.hosted import NAMES, RULES, field_text, play, rolls, sheet, sheets, words
from hypothesis import given, settings
from hypothesis import strategies as st

import tiltyard
from tiltyard import Refused
from tiltyard.host import GM, Stale, Viewer, new_save, verify
from tiltyard.render import render_parts


def stances(entry, match=0):
    steps = entry.facts["matches"][match]["steps"]
    return [tuple(step["choices"]) for step in steps if any(step["choices"])]


@pytest.mark.parametrize("pace", ["match", "choice"])
@pytest.mark.parametrize("rules", RULES)
def test_a_whole_tournament_verifies_and_replays(start, rules, pace):
    host = start(sheets(3, rules), pace=pace)
    view = play(host)
    assert verify(view.export()).champion == view.champion
    for at in view.replays:
        replay, fixture = view.replay(at), view.tournament.fixtures()[at]
        *before, last = replay.steps
        assert replay.sides[last.position.verdict.winner] == fixture.winner
        assert not any(step.position.verdict for step in before)
        assert not any(one.orders for one in last.contest.sheets)
    assert view.replays
    with pytest.raises(Refused, match="is over"):
        host.advance(force=True)


@pytest.mark.parametrize(
    "house",
    [{"programme": ["archery", "melee", "duel"]}, {"field": "round robin"}, {"field": "gauntlet"}],
)
def test_other_programmes_and_fields(start, house):
    teams = {name: f"Team: {'Red' if at % 2 else 'Blue'}" for at, name in enumerate(NAMES)}
    view = play(start(sheets(4, "pendragon", teams, **house), pace="choice"))
    assert verify(view.export()).replayed
    assert len(view.replays) == len(view.to_json()["matches"])


def test_a_day_is_ridden_on_each_plan(start):
    host = start(sheets(2, unseating_die=1, bouts=3))
    host.order("aldo", "Eagle, Eagle, Lion")
    host.order("Bram", "Lion")
    assert host.order("Bram", "boar").replaced
    assert stances(host.advance()) == [("Eagle", "Boar"), ("Eagle", "Boar"), ("Lion", "Boar")]


def test_advance_names_the_missing_and_changes_nothing(start):
    host = start()
    host.order("Aldo", "Lion")
    before = host.version()
    with pytest.raises(Refused, match="waiting on Bram, Cora and Dain"):
        host.advance()
    assert host.version() == before


def test_a_default_is_not_taken_for_absence(start):
    host = start(sheets(2))
    host.order("Aldo", "Lance")
    entry = host.advance(force=True)
    assert set(stances(entry)) == {("Lance", "Lance")}
    assert entry.act.absent == ["Bram"]
    assert "Absent, and played by default: Bram." in words(host.view().post())


def test_the_absent_follow_standing_orders_or_else_train_and_buy_a_lance(start):
    host = start(sheets(8, standing={"Bram": "Stances: Boar", "Edda": "Rest Day: train Eye"}))
    host.set_standing_orders("Aldo", "Stances: Lion, Lion; When Ahead: Lion")
    assert stances(host.advance(force=True))[0] == ("Lion", "Boar")
    host.correct("Finn", ["Lances=none"], "left at the inn")
    host.advance(force=True)
    knights = host.view().tournament.sheets
    assert (knights["Edda"].eye, knights["Finn"].balance) == (3, 2)
    assert len(knights["Finn"].lances) == 1


def test_a_rest_day_order_covers_action_trade_and_lances(start):
    host = start(sheets(8, events=False))
    host.advance(force=True)
    host.order(
        "Edda", "I train my Eye, sell Chainmail and buy Hide Armor; buy Spruce; lances: Spruce"
    )
    host.advance(force=True)
    edda = host.view().tournament.sheets["Edda"]
    assert (edda.eye, edda.armour, edda.lances[0].wood) == (3, "Hide Armor", "Spruce")


def test_bout_by_bout(start):
    host = start(sheets(2, unseating_die=1), pace="choice")
    first = host.view().stamp
    host.order("Aldo", "Lion", first)
    host.order("Bram", "Boar, Eagle", first)
    assert stances(host.advance(stamp=first)) == [("Lion", "Boar")]
    assert "Stance: Lance (no modifiers), Eagle (+2 Balance, -1 Eye)," in words(host.view().post())
    for old in (lambda: host.order("Aldo", "Lion", first), lambda: host.advance(True, first)):
        with pytest.raises(Stale):
            old()
    with pytest.raises(Stale, match="this is bout 2"):
        host.order("Aldo", "Bout 1: Lion")
    assert stances(host.advance(force=True)) == [("Lance", "Eagle")]
    host.order("Aldo", "bout 3: eagle stance")
    assert stances(host.advance(force=True))[0][0] == "Eagle"


def test_a_choice_is_answered_with_or_without_its_label(start):
    host = start(sheets(2, "spearfall"), pace="choice")
    host.advance(force=True)
    for text in ("oda insight", "Oda: Insight", "Coach: Oda: Insight"):
        assert host.order("Aldo", text).order == "Oda: Insight"
    host = start(sheets(2, unseating_die=1), pace="choice")
    host.advance(force=True)
    assert [host.order("Aldo", text).order for text in ("Stances: Lion", "Best")] == [
        "Lion",
        "best",
    ]
    assert "best" not in stances(host.advance(force=True))[0]


def test_a_form_from_before_an_undo_is_refused(start):
    host = start()
    stamp = host.view().stamp
    host.advance(force=True)
    host.undo()
    with pytest.raises(Stale, match="before an undo"):
        host.order("Aldo", "Lion", stamp)


@pytest.mark.parametrize(
    ("name", "order", "cause"),
    [
        ("Aldo", "Lian Lion Wolf", "no stance"),
        ("Aldo", "train Eye", "joust day"),
        ("Aldo", " ", "empty"),
        ("Aldo", "Lion " * 1000, "too long"),
        ("Aldo", "best", "doesn't allow"),
        ("Adlo", "Lion", "did you mean Aldo"),
    ],
)
def test_an_order_is_checked_when_entered(start, name, order, cause):
    host = start(sheets(8), allow_best=False)
    with pytest.raises(Refused, match=cause):
        host.order(name, order)
    assert host.view().ready == []


def test_best_is_the_gms_setting(start):
    with pytest.raises(Refused, match="Aldo: the GM doesn't allow"):
        start(sheets(2, standing={"Aldo": "Stances: best"}), allow_best=False)
    host = start()
    host.order("Aldo", "best")
    host.configure(allow_best=False)
    assert "doesn't allow" in host.view(Viewer("Aldo")).problems["Aldo"]
    assert start(sheets(2, "spearfall"), allow_best=False).order("Aldo", "Defence: best")
    for rules, order in (("spearfall", "Tactics: best"), ("pendragon", "Mercy: best")):
        with pytest.raises(Refused, match="doesn't allow"):
            start(sheets(2, rules), allow_best=False).order("Aldo", order)
        assert order in start(sheets(2, rules)).order("Aldo", "best").order


def test_a_batch_as_people_paste_it(start):
    names = ["Sir Aldo (aldo99)", "Bram: the Bold", "Cora-Lee", "Éowyn [b]"]
    host = start(sheets(names))
    receipts, errors = host.orders(
        "# day one\r\n\r\n- **aldo99:** Eagle, Eagle\r\n  When behind: Lion\r\n"
        "Bram: the Bold: boar\r\n[b]cora lee[/b] - lion\r\nÉowyn [b]\tLance\r\n"
        "Cora-Lee:\r\n\r\nEagle\r\nBrom: Lion\r\n\r\nthanks all\r\n"
    )
    assert {one.name: one.order for one in receipts} == {
        "Sir Aldo": "Stances: Eagle, Eagle; When Behind: Lion",
        "Bram: the Bold": "Stances: Boar",
        "Cora-Lee": "Stances: Eagle",
        "Éowyn [b]": "Stances: Lance",
    }
    assert [error.split(":")[0] for error in errors] == ["line 11", "line 13"]


PIECES = [*NAMES[:3], ": ", "\n", "; ", ", ", " ", "Lion", "when behind", "bout 2", "buy", "2x"]
PIECES += ["Teak", "train", "Eye", "Stance", "Wild", "Rally", "Oda", "Mercy", "no", "[b]", "-"]


@pytest.mark.parametrize(("rules", "turns"), [*((rules, 0) for rules in RULES), ("kingdom", 1)])
def test_no_batch_crashes_and_what_is_accepted_can_be_played(start, rules, turns):
    host = start(sheets(8, rules))
    play(host, turns)
    junk = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)

    @settings(max_examples=60)
    @given(st.sampled_from(["", "Aldo: ", "Edda: "]), junk)
    def paste(name, text):
        try:
            receipts, errors = host.orders(name + text)
        except Refused:
            return
        assert receipts or errors
        for one in receipts:
            assert host.order(one.name, one.order).order == one.order

    paste()
    assert host.advance(force=True).act.void == []


def test_late_entries_stock_and_the_gms_pairings(start):
    host = start(tiltyard.house_rules("pendragon"))
    assert host.view().turn == 0
    host.enter(field_text(3, "pendragon"))
    with pytest.raises(Refused, match="in the tournament already"):
        host.enter(sheet("ALDO", "pendragon"))
    host.add_stock(["young knight", "Young Knight"])
    host.enter(sheet("Late", "pendragon"))
    host.withdraw("Cora")
    host.set_house_rules(tiltyard.house_rules("pendragon", event="duel"))
    host.draw(["late", "bye", "Bram", "Young Knight 2", "Aldo", "bye", "Young Knight", None])
    view = host.view()
    assert (view.tournament.pairs, view.called) == ([("Bram", "Young Knight 2")], ["Bram"])
    host.undo_last()
    host.enter(sheet("Later", "pendragon"))
    host.draw()
    assert verify(play(host).export()).replayed


def test_five_entrants_have_three_byes_and_four_matches(start):
    view = play(start(sheets(5, "spearfall"), as_listed=False))
    assert [one.how for one in view.tournament.fixtures()].count("bye") == 3
    assert len(view.to_json()["matches"]) == 4


def test_bots_play_stock_knights_and_verify_needs_no_bot(start, monkeypatch):
    view = play(start(sheets(2), stock=2, as_listed=False, pace="choice"))
    monkeypatch.delattr("tiltyard.record.answering.turn_orders")
    monkeypatch.delattr("tiltyard.record.hosted_turn.Bot")
    assert verify(view.export()).replayed


@pytest.mark.parametrize("rules", RULES)
def test_withdrawals_at_any_moment(start, rules):
    host = start(sheets(4, rules), pace="choice")
    host.order("Bram", "as usual")
    host.withdraw("Aldo")
    assert list(host.view(GM).problems) == ["Bram"]
    assert host.advance(force=True).act.void == ["Bram"]
    for name in {"Cora", "Dain"} & set(host.view().tournament.remaining()):
        host.withdraw(name)
    assert verify(host.view().export()).champion == "Bram"


def test_a_substitute_takes_over_in_mid_joust_and_inherits_no_order(start):
    host = start(sheets(2, unseating_die=1), pace="choice")
    host.advance(force=True)
    scores = host.view().under_way["Aldo", "Bram"]
    host.order("Aldo", "Lion")
    host.substitute("Aldo", sheet("Aldo"))
    assert host.view(Viewer("Aldo")).orders == {}
    assert list(host.view(GM).problems) == ["Aldo (replaced)"]
    host.substitute("Aldo", sheet("Zita"))
    assert host.view().under_way["Zita", "Bram"][1] == scores[1]
    assert verify(play(host).export()).replayed


def test_any_roll_can_be_entered_by_hand(start):
    host = start(sheets(2, "pendragon"))
    for dice, cause in (("21", "roll 1: .* can't show"), ("-," * 900 + "1", "no roll 901")):
        with pytest.raises(Refused, match=cause):
            host.advance(force=True, dice=dice)
    entry = host.advance(force=True, dice="15,3,40,2")
    assert [(one.faces, one.by_hand) for one in rolls(entry)][:3] == [
        ((15,), True),
        ((3,), True),
        ((40,), True),
    ]
    assert "d20 15 (by hand)" in words(host.view().post())
    found = verify(host.view().export())
    assert (found.champion, found.by_hand) == ("Aldo", 4)


def test_posts_hold_what_players_need(start):
    host = start(sheets(8, bouts=3), name="The Spring Lists")
    opening = words(host.view().post())
    for part in ("The Spring Lists", " 3. The most bouts", "Homeland:\n", host.view().commitment):
        assert part in opening
    host.order("Aldo", "Lion")
    assert "wait on Bram, Cora and Dain." in words(host.view().reminder())
    entry = host.advance(force=True)
    post = words(host.view().post())
    for part in ("Bout 1", "to hit: d", "Quarter-finals", "Purses", "Market: lances", entry.seal):
        assert part in post
    assert "Orders are due from" in post
    closing = words(play(host).post())
    assert "The seed was 987654321" in closing
    assert "Fair average" in closing
    assert (
        words(host.view().post(1)) == post.partition("\n\nNext: ")[0] + "\n" + post.split("\n")[-1]
    )


def test_long_and_hostile_names_in_posts(start):
    names = ["@everyone", "<@&123>", "Tick`s", "Aldo [b]", *(f"{n} {'x' * 57}" for n in range(12))]
    host = start(sheets(names))
    host.advance(force=True)
    host.correct("Aldo [b]", ["ducats+=5"], "@here [url=x]")
    blocks = host.view().story()
    parts = render_parts(blocks, "discord")
    assert len(parts) > 3
    assert all(len(part) <= 2000 for part in parts)
    assert not any(live in part for part in parts for live in ("@everyone", "@here", "<@&"))
    forum = "".join(render_parts(blocks, "bbcode"))
    assert forum.count("[b]") == forum.count("[/b]")
    assert "[url" not in forum


def test_the_luck_table_counts_the_hosts_dice(start):
    host = start(sheets(2, "spearfall"))
    faces = [face for one in rolls(host.advance(force=True), "Aldo") for face in one.faces]
    row = next(row for row in host.view().luck.rows if row[0] == "Aldo")
    assert row[1:3] == (str(len(faces)), f"{sum(faces) / len(faces):.2f}")


def test_a_refused_start_leaves_no_file(tmp_path):
    with pytest.raises(Refused, match="takes 2 to"):
        new_save(tmp_path / "save.db", sheets(1))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("header", ["From: {}", "{} - Today at 9:14 PM"])
def test_a_pasted_message_from_a_player_called_said_is_no_quote(start, header):
    paste = f"{header.format('Aldo')}\nLion\n{header.format('Said')}\nBoar"
    receipts, errors = start(sheets(["Aldo", "Said"])).orders(paste)
    assert ([one.order for one in receipts], errors) == (["Stances: Lion", "Stances: Boar"], [])
