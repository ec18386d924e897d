"""match --interactive, table and console, through a pipe and through a terminal."""

import json
import os
from types import SimpleNamespace

import pytest
from helpers import DATA, cli
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input

import tiltyard
from tiltyard import rulesets
from tiltyard.cli import table_input
from tiltyard.cli.table_input import Prompt
from tiltyard.table.saves import load_table

KINGDOM = ("Aveline the Bold", "Bertran Oakenshaw")
PENDRAGON = ("Sir Amaury of Sarum", "Dame Isaut the Red")
DUEL = "duel amaury vs isaut with sharp=true, first_knockdown=true\n5\n5\n\n\n9\n18\n26\n"


def rolls_in(events):
    return [(one["roll"][:2], one["faces"]) for one in events if "faces" in one]


@pytest.fixture
def sheets(tmp_path):
    def write(rules):
        path = tmp_path / f"{rules}.txt"
        path.write_text(rulesets.get(rules).examples, "utf-8")
        return path

    return write


def test_piped_answers_give_the_same_match_as_given_dice(sheets):
    call = ("match", sheets("pendragon"), *PENDRAGON, "--format", "json")
    answers = "\ufeff5\r\n21\r\n\r\n6\r\n9\r\nundo\r\n7\r\n6\r\n%\r\n1 4 2 6 3 1\r\n19\r\n6"
    live = cli(*call, "-i", "--by-hand", "all", input=answers)
    given = cli(*call, "--dice", "5,6,7,6,1 4 2 6 3 1,19,6")
    assert json.loads(live.stdout)["events"] == json.loads(given.stdout)["events"]
    assert "give a face from 1 to 20" in live.stderr
    assert "(exact, not counting this step's dice)" in live.stderr


def test_a_secret_is_not_echoed_and_an_early_end_is_refused(sheets):
    call = ("match", sheets("kingdom"), *KINGDOM, "-i")
    results = [cli(*call, input=text, code=1) for text in ("lx\nlio\nu\n4\n", "bx\nboa\nu\n3\n")]
    assert results[0].output == results[1].output
    assert (
        "the input ended before play was over, at: Bertran Oakenshaw, Stance" in results[0].stderr
    )
    assert results[0].stdout == ""


def test_advantage_asks_for_both_dice(sheets):
    call = ("match", sheets("spearfall"), "Maud Longreach", "Tam Quickfoot", "-i", "--bot", "tam")
    result = cli(*call, "--by-hand", "maud", input="1\nwat ins\n20\n7\n20 9\nfinish\n")
    assert "Insight against 13, with advantage: two d20s, before the +5?" in result.stderr
    assert "give 2 faces from 1 to 20" in result.stderr
    assert "d20 20 (highest of 20 9) (by hand)" in result.stdout


@pytest.mark.parametrize("options", [("--bot", "all"), ("-i", "--times", "2")])
def test_options_that_do_not_go_together(sheets, options):
    cli("match", sheets("kingdom"), *KINGDOM, *options, code=2)


@pytest.mark.parametrize("rules", rulesets.names())
def test_a_tournament_goes_on_from_its_save(sheets, tmp_path, rules):
    call = ("table", sheets(rules), "--lenient", "--bot", "all", "--seed", 3, "--format", "json")
    whole = cli(*call, input="\n\n" + "finish\n" * 20)
    stopped = cli(*call, input="\n\nfinish\nfinish\n", code=1)
    save = tmp_path / f"{rules}-table-2.save"
    assert f'--resume "{save}"' in stopped.stderr.splitlines()[-1]
    rest = cli("table", "--resume", save, "--format", "json", input="finish\n" * 20)
    assert rest.stdout == whole.stdout
    assert "stand as saved" not in rest.stderr
    assert "exists" in cli(*call, "--save", save, code=1).stderr


@pytest.mark.parametrize("entries", [None, ["no such entry"]])
def test_a_save_of_the_first_format_goes_on_even_if_its_entries_play_otherwise(entries, tmp_path):
    """It was saved in the middle of the second joust, with one knight wounded."""
    save = tmp_path / "save.json"
    held = json.loads((DATA / "table_save_1.json").read_text("utf-8"))
    save.write_text(json.dumps(held if entries is None else held | {"entries": entries}))
    told, loaded = rolls_in(held["standing"]["events"]), load_table(save)
    assert rolls_in(event.to_json() for event in loaded.events)[: len(told)] == told
    assert loaded.tournament == loaded.rules.load(held["standing"]["tournament"])
    assert json.loads(json.dumps(loaded.position)) == held["standing"]["position"]
    assert json.loads(json.dumps(loaded.entries)) == ([] if entries else held["entries"])
    ended = cli("table", "--resume", save, "--format", "json", input="finish\n" * 9)
    assert rolls_in(json.loads(ended.stdout)["events"])[: len(told)] == told
    assert ("stand as saved" in ended.stderr) == bool(entries)
    assert load_table(save).tournament.champion == json.loads(ended.stdout)["champion"]
    save.write_text("{")
    assert "damaged" in cli("table", "--resume", save, code=1).stderr


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("+check lance", "against 16:"),
        ("+check Lance+5-2", "against 19 (Lance 16 + modifier 5 - modifier 2)"),
        ("+check Lance -5", "against 11"),
        ("+check Faerie Lore at 23", "against 23:"),
        ("+check isaut/dex", "Dame Isaut the Red, DEX: d20"),
        ("+check Famous Knight Lance", "against 18:"),
        ("droll 6d6", "6d6 ("),
        ("+sheet", "29 of 29"),
        ("+sheet young", "Young Knight"),
        ("who", "stock opponent"),
    ],
)
def test_console_commands(sheets, command, told):
    assert told in cli("console", sheets("pendragon"), input=f"as amaury\n{command}\n").stdout


def test_the_console_goes_on_after_a_slip(sheets):
    result = cli("console", sheets("pendragon"), input="+check Lance\n+chek\ndroll d6\n", code=1)
    assert "whose Lance?" in result.stderr
    assert "did you mean +check?" in result.stderr
    assert result.stdout.startswith("d6 (")


def test_wounds_of_a_console_match_stay_until_healed(sheets):
    answers = f"{DUEL}+sheet isaut\nheal isaut\n+sheet isaut\n"
    told = cli("console", sheets("pendragon"), input=answers).stdout
    before, after = told.split("is healed")
    assert "14 of 28" in before.rpartition("Field")[2]
    assert "28 of 28" in after


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ("2", "2"),
        ("li\r", "li"),
        ("\x1a", "undo"),
        ("20:15 Aldo\r", "20:15 Aldo"),
        ("\x1b[200~one\rtwo\x1b[201~", "one\ntwo"),
        ("\x03", None),
        ("\x04", None),
    ],
)
def test_keys_at_a_terminal(keys, answer, monkeypatch):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    with create_pipe_input() as pipe, create_app_session(pipe):
        pipe.send_text(keys)
        try:
            with table_input.keyboard() as person:
                heard = person.ask(Prompt(["Stance?"], "", keys="1234"))
        except EOFError:
            heard = None
    assert heard == answer


def test_wounds_outlast_the_console_in_a_new_file(sheets, tmp_path):
    original = sheets("pendragon")
    before = original.read_text("utf-8")
    cli("console", original, input="droll d6\n")
    assert list(tmp_path.iterdir()) == [original]
    kept = tmp_path / "pendragon-wounds-1.txt"
    assert f'tiltyard console "{kept}"' in cli("console", original, input=DUEL).stderr
    assert "14 of 28" in cli("console", kept, input="+sheet isaut\nheal isaut\n").stdout
    healed = tmp_path / "pendragon-wounds-2.txt"
    assert tiltyard.read_sheets(healed) == tiltyard.read_sheets(original)
    assert "Wounds: 14" in kept.read_text("utf-8")
    assert original.read_text("utf-8") == before


def test_a_person_may_type_the_next_command_at_the_end_of_a_match(sheets, monkeypatch):
    monkeypatch.setattr(table_input._Pipe, "is_person", True)
    result = cli("console", sheets("pendragon"), input=f"{DUEL}heal isaut\njoust odo vs isaut\n")
    assert "Dame Isaut the Red is healed" in result.stdout
    assert "error" not in result.stderr
    assert "called off" in result.stderr


def test_nothing_is_echoed_between_prompts(monkeypatch):
    termios = pytest.importorskip("termios")
    keys, screen = os.openpty()
    with os.fdopen(keys, "rb"), os.fdopen(screen) as terminal, create_app_session():
        monkeypatch.setattr("sys.stdin", terminal)
        with table_input.keyboard():
            assert not termios.tcgetattr(terminal)[3] & termios.ECHO
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
