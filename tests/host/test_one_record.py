"""A correction changes what it names and nothing else, and the record tells the truth about it."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from helpers import cli, cli_json
from host.hosted import NAMES, RULES, field_text, play, rolls, sheet, sheets, standing, words

import tiltyard
from tiltyard import Refused, rulesets
from tiltyard.host import GM, Stale, Viewer, open_save, verify
from tiltyard.table import FINISH, LiveTournament, Setup


def faces(entry):
    return [one.faces for one in rolls(entry)]


def sheet_of(host, name):
    return host.view().tournament.sheets[name]


def overrule_the_first(host):
    first = next(one for one in host.view().tournament.fixtures() if one.played)
    return host.correct_result(first.loser, first.winner, "a foul")


@pytest.mark.parametrize("rules", RULES)
def test_dice_hang_on_the_entrant_and_no_id_is_shown(start, rules):
    host = start(sheets(4, rules), seed=None)
    first = play(host, 1).turn_entry(1)
    host.undo()
    for name in NAMES[:4]:
        host.correct(name, [f"Name=X{name[::-1].lower()}"], "misspelt")
    again = host.advance()
    assert faces(again) == faces(first)
    view = play(host)
    told = [words(view.status()), *(words(view.post(turn)) for turn in range(2, view.turn))]
    told += [json.dumps(view.to_json()), tiltyard.bracket_svg(view.tournament, "T")]
    told.append(json.dumps([event.to_json() for event in again.events]))
    assert not [name for name in NAMES if name in "".join(told)]
    assert verify(view.export()).champion == view.champion


def test_whoever_was_renamed_and_withdrew_stays_so_after_a_mend(start):
    host = start(sheets(8))
    play(host, 2)
    host.correct("Hugo", ["Name=Hugh"], "misspelt")
    host.withdraw("Hugh")
    overrule_the_first(host)
    assert host.view().to_json()["withdrawn"] == ["Hugh"]


def test_corrections_stand_also_where_the_replay_stops_early(start):
    host = start(sheets(8, events=False))
    play(host, 2)
    host.correct("Hugo", ["ducats+=77", "Poisoned=yes"], "a gift")
    host.correct("Gwen", ["Poisoned=yes"], "a feast")
    host.heal("Gwen", "a leech")
    ducats = sheet_of(host, "Hugo").ducats
    overrule_the_first(host)
    assert host.view().turn == 2
    hugo, gwen = sheet_of(host, "Hugo"), sheet_of(host, "Gwen")
    assert (hugo.ducats, hugo.poisoned, gwen.poisoned) == (ducats, True, False)
    assert "turn 2 must be played anew" in words(host.view().post())


def test_what_cannot_stand_after_a_mend_is_named(start):
    host = start(sheets(8, "spearfall"))
    winner = play(host, 1).tournament.fixtures()[0].winner
    host.substitute(winner, sheet("Zita", "spearfall"))
    assert "Zita takes the place" in host.preview(overrule_the_first).discarded[0]
    overrule_the_first(host)
    assert "This can't stand, as things have changed: Zita" in words(host.view().post())


MENDS = [
    overrule_the_first,
    lambda host: host.correct_roll(1, "3", "cocked", turn=1),
    lambda host: host.correct_order("Hugo", "train Eye; buy Spruce", "a slip", turn=2),
]


@pytest.mark.parametrize("mend", MENDS)
def test_one_undo_takes_back_a_whole_mend(start, mend):
    host = start(sheets(8), seed=None)
    play(host, 2)
    host.correct("Hugo", ["ducats+=7"], "a gift")
    play(host, 1)
    host.order(host.view().called[0], "train Eye")
    before, story = (standing(host), host.view().ready), host.view().entries()
    mend(host)
    host.undo_last()
    assert (standing(host), host.view().ready) == before
    assert host.view().entries(1, len(story)) == story
    host.undo(2)
    assert faces(host.advance()) == faces(story[-3])
    assert "Spruce" not in str(sheet_of(host, "Hugo").lances)
    assert verify(play(host).export()).replayed


def test_the_post_names_a_mended_roll_and_keeps_earlier_mends(start):
    host = start(sheets(8))
    play(host, 1)
    host.correct_order("Aldo", "Boar", "I misread it")
    number = next(int(at) for at, roll in host.view().rolls(1).rows if "Bram, bets" in roll)
    was = " ".join(map(str, faces(host.view().turn_entry(1))[number - 1]))
    host.correct_roll(number, "30", "rolled again")
    post = words(host.view().post())
    assert f"changed roll {number} (Bram, bets (3 dice + Renown 0)) from {was} to 30" in post
    assert "retyped the orders of Aldo, and kept their dice. The reason given: I misread it" in post
    assert "with the same dice" not in post
    assert "Leftover Coinage from" in post or "no sheet is different" in post
    host.undo()
    assert host.view(Viewer("Aldo")).orders["Aldo"].text == "Stances: Boar"


@pytest.mark.parametrize("field", ["knockout", "round robin", "gauntlet"])
def test_a_substitute_takes_a_place_in_play_and_no_past_match(start, field):
    host = start(sheets(4, "spearfall", field=field))
    first = play(host, 1).tournament.fixtures()[0]
    if field == "gauntlet" and host.view().champion:
        overrule_the_first(host)
        first = host.view().tournament.fixtures()[0]
    if field != "round robin":
        with pytest.raises(Refused, match="out of the tournament"):
            host.substitute(first.loser, sheet("Zita", "spearfall"))
    host.substitute(first.winner, sheet("Zita", "spearfall"))
    view = host.view(GM)
    assert view.to_json()["matches"][0]["winner"] == first.winner
    assert "Zita" in view.called and first.winner not in view.tournament.remaining()
    chances = tiltyard.forecast_from(view.prospects().tournament, 20, seed=1)
    assert (chances.title[chances.names.index(first.winner)], sum(chances.title)) == (
        0,
        pytest.approx(1),
    )
    assert verify(play(host).export()).champion != first.winner


def test_a_turn_by_hand_is_on_record_as_it_goes_and_resumes(start):
    host, twin = start(sheets(2, "pendragon")), start(sheets(2, "pendragon"))
    stopped = cli("advance", host.path, "--force", "--by-hand", input="7\n\n", code=1)
    assert "on record" in stopped.stderr
    post = words(host.view().post())
    assert "has seen 2 rolls" in post and "d20 7 (by hand)" in post
    for act in (lambda: host.order("Aldo", "Mercy: no"), lambda: host.withdraw("Aldo")):
        with pytest.raises(Refused, match="partly rolled by hand"):
            act()
    assert "Going on after the 2 rolls" in cli("advance", host.path, "--dice", "6").stderr
    assert host.view().turn_entry(1).events == twin.advance(True, dice="7,-,6").events
    assert verify(host.view().export()).by_hand == 2
    host.undo_last()
    assert (host.view().turn, host.view().rolled) == (1, None)


def test_a_turn_by_hand_that_is_taken_back_has_been_seen(start):
    host = start(sheets(2, "pendragon"))
    cli("advance", host.path, "--force", "--by-hand", input="\n", code=1)
    host.undo_last()
    assert "Undone: The GM rolls turn 1 by hand" in words(host.view().post())
    with pytest.raises(Refused, match="played and undone"):
        host.order("Aldo", "Mercy: no", by=Viewer("Aldo"))


def test_a_player_orders_only_for_themselves(start):
    with pytest.raises(Refused, match="only Bram and the GM"):
        start().order("Bram", "Lion", by=Viewer("Aldo"))


@pytest.mark.parametrize(("rules", "roll"), [("kingdom", "to hit"), ("spearfall", "attack")])
def test_a_forecast_counts_a_modifier(start, rules, roll):
    host = start(sheets(2, rules))
    host.modify("Aldo", roll, -100, "a curse", whole_match=True)
    chances = cli_json("forecast", host.path, "--times", 200, "--seed", 1, "--workers", 1)
    assert not chances["exact"] and chances["title"][0] < 0.2


def test_a_correction_outlasts_new_house_rules(start):
    host = start(sheets(2, standing={"Aldo": "Stances: Lion"}), draw=False)
    host.correct("Aldo", ["ducats+=123", "Artifacts=Hunter's Ring"], "a prize")
    before = sheet_of(host, "Aldo")
    host.set_house_rules(host.view().house.changed({"bouts": 3}))
    assert sheet_of(host, "Aldo") == before
    host.set_house_rules(host.view().house.changed({"purse": 800}))
    assert sheet_of(host, "Aldo").ducats == before.ducats + 50
    assert host.view(Viewer("Aldo")).standing_orders["Aldo"] == {"Stances": "Lion"}


def test_of_two_advances_at_once_one_is_refused(start):
    host = start(sheets(8, "pendragon"))
    command = [sys.executable, "-m", "tiltyard", "advance", str(host.path), "--force"]
    both = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert sorted(one.wait() for one in both) == [0, 1]
    told = time.time()
    host.advance(force=True)
    with pytest.raises(Stale):
        host.advance(force=True, since=told)
    assert host.view().turn == 3


@pytest.mark.parametrize(
    "damage",
    [
        "public = substr(public, 1, 50)",
        "public = replace(public, 'Aldo', 'Aldi')",
        "secret = CAST(x'ff' AS TEXT)",
        "state = x'00'",
    ],
)
def test_a_damaged_entry_is_named(start, damage):
    host = start(sheets(8))
    play(host, 2)
    with closing(sqlite3.connect(host.path)) as file, file:
        file.execute(f"UPDATE tiltyard_entries SET {damage} WHERE number = 4")
    for command in (["status"], ["export"], *[["post", "--all"]] * ("state" not in damage)):
        result = cli(command[0], host.path, *command[1:], code=1)
        assert "entry 4 of" in result.stderr and not result.stdout


def test_odds_show_standing_orders_only_when_asked(tmp_path):
    file = tmp_path / "knights.txt"
    file.write_text(field_text(2, standing={"Aldo": "Stances: Boar"}))
    for format in ("text", "json", "bbcode"):
        call = ("odds", file, "Aldo", "Bram", "--format", format)
        assert "Boar" not in cli(*call).stdout
        assert "Boar" in cli(*call, "--show-orders").stdout


ACTS = [
    ["undo"],
    ["undo", "--last"],
    ["withdraw", "Hugo"],
    ["substitute", "Hugo", "--stock", "Household Knight"],
    ["correct", "Hugo", "Eye=3"],
    ["heal", "Gwen"],
    ["modify", "Hugo", "to hit", "-1"],
    ["correct-order", "Hugo", "train Eye"],
    ["correct-roll", "1", "3", "--turn", "1"],
    ["correct-result", "Edda", "Finn"],
]


@pytest.mark.parametrize("act", ACTS, ids=" ".join)
def test_a_dry_run_says_what_would_happen_and_changes_nothing(start, act):
    host = start(sheets(8))
    play(host, 2)
    host.correct("Gwen", ["Poisoned=yes"], "a feast")
    call, before = (act[0], host.path, *act[1:], "--reason", "why"), host.path.read_bytes()
    told = cli(*call, "--dry-run").stdout
    assert all(part in told for part in ("why", "Kept", "Changed", "Discarded"))
    assert cli_json(*call, "--dry-run")["discarded_turns"] == [2] * (act == ["undo"])
    assert host.path.read_bytes() == before
    cli(*call)
    assert host.path.read_bytes() != before


def test_a_person_is_asked_before_turns_go_or_the_seed_comes_out(start, monkeypatch):
    monkeypatch.setattr("tiltyard.cli.hosting.at_a_terminal", lambda: True)
    host = start(sheets(4, "spearfall"))
    finalist = play(host, 1).called[0]
    for call, warning in ((["undo"], "results of turn 1"), (["withdraw", finalist], "the seed")):
        result = cli(call[0], host.path, *call[1:], input="n\n", code=1)
        assert (warning in result.stderr, host.view().turn) == (True, 2)
    assert "Go ahead" not in cli("correct", host.path, finalist, "AC=9", "--reason", "x").stderr
    cli("undo", host.path, input="y\n")
    assert host.view().turn == 1


@pytest.mark.parametrize("rules", RULES)
def test_new_wording_does_not_condemn_a_record(start, rules, monkeypatch):
    record = play(start(sheets(4, rules))).export()
    contest = type(rulesets.get(rules).contest(*sheets(2, rules).sheets(), sheets(2, rules).house))
    monkeypatch.setattr(contest, "title", "Bash")
    monkeypatch.setattr(contest, "score", lambda *_: "doing well")
    monkeypatch.setattr("tiltyard.engine.schedule.round_name", lambda places: f"Last {places}")
    monkeypatch.setattr("tiltyard.engine.Fixture.row", lambda self: ("a match", "someone"))
    monkeypatch.setattr("tiltyard.rulesets.kingdom.happenings.effect", lambda *_: "things")
    assert verify(record).replayed


@pytest.mark.long
def test_the_record_of_the_largest_round_robin_verifies(start):
    host = start(sheets(256, "pendragon", field="round robin", wounds_carry_over=False))
    while not host.view().champion:
        host.advance(force=True)
    assert verify("".join(host.view().export_text())).entries == 258


@pytest.mark.parametrize("rules", RULES)
def test_a_game_begun_at_the_table_goes_on_by_post_and_back(tmp_path, rules):
    field, path = tiltyard.example_sheets(rules, lenient=True), tmp_path / "night.save"
    live = LiveTournament(
        field, Setup(by_hand=(field[0].name,), seed=3), pairings=[x.name for x in field]
    )
    while not live.in_match:
        live.enter("")
    for entry in ("", "", ""):
        live.enter(entry)
        tiltyard.save_table(live, path)
    assert cli_json("status", path)["turn"] == 1
    cli("advance", path, "--force")
    with pytest.raises(Refused, match="played by post"):
        tiltyard.save_table(LiveTournament(field, Setup()), path)
    with pytest.raises(Refused, match="changed from elsewhere"):
        tiltyard.save_table(live, path)
    while live.wanted:
        live.enter(FINISH)
    live.undo()
    live.enter(FINISH)
    tiltyard.save_table(live, path)
    with open_save(path) as save:
        view = save.tournament().view()
        assert verify(view.export()).champion == live.result().champion
        assert all(view.replay(at).steps[-1].position.verdict for at in view.replays)
        assert view.champion in words(view.story())
