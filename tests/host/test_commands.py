"""The hosting commands, as a GM calls them."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import cli, cli_json
from host.hosted import batch, field_text, forked, play, sheets
from PIL import Image

from tiltyard.host import open_save

SHARED_DAY = "half_finals_share_a_day=true"
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def save(tmp_path):
    (tmp_path / "sheets.txt").write_text(field_text(4))
    options = ("--as-listed", "--seed", 5, "--set", SHARED_DAY)
    cli("new", tmp_path / "save.db", tmp_path / "sheets.txt", *options)
    return tmp_path / "save.db"


def run_forked(*arguments):
    process = forked(cli, *arguments)
    process.join()
    assert process.exitcode == 0


def run_afresh(*arguments):
    command = [sys.executable, "-m", "tiltyard", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("size", "run"),
    [(2, run_afresh), (4, run_forked), pytest.param(16, run_afresh, marks=pytest.mark.long)],
)
def test_a_process_for_each_command_gives_what_one_process_does(start, tmp_path, size, run):
    whole = play(start(sheets(size), seed=7, as_listed=False)).export()
    save, file = tmp_path / "commands.db", tmp_path / "text.txt"
    file.write_text(field_text(size))
    run("new", save, file, "--seed", 7, "--set", SHARED_DAY)
    with open_save(save) as opened:
        while not (view := opened.tournament().view()).champion:
            if view.called:
                file.write_text(batch(view))
                run("orders", save, file)
            run("advance", save)
    assert json.loads(cli("export", save).stdout) == whole


def test_an_evening(save):
    status = cli_json("status", save)
    assert (status["turn"], status["champion"], status["matches"]) == (1, None, [])
    assert "Aldo: Stances: Lion" in cli("order", save, "aldo", "Lion").stdout
    pasted = cli("orders", save, input="Bram: Boar\nCora: Wolf\n", code=1)
    assert "line 2 (Cora)" in pasted.stderr
    assert cli_json("status", save)["waiting_on"] == ["Cora", "Dain"]
    assert "Cora and Dain" in cli("advance", save, code=1).stderr
    assert "this is turn 1" in cli("advance", save, "--force", "--turn", 2, code=1).stderr
    assert cli("advance", save, "--force").stdout == cli("post", save).stdout
    first = cli_json("status", save)["matches"][0]
    assert (first["sides"], first["day"]) == (["Aldo", "Bram"], 1)
    assert cli_json("undo", save)["matches"] == []
    assert "(undone)" in cli("post", save, "--all").stdout


@pytest.mark.parametrize(
    "command",
    [
        ["status"],
        ["post"],
        ["post", "--reminder"],
        ["post", "--luck"],
        ["rolls"],
        ["settings", "--pace", "bout"],
        ["standing", "Aldo", "Stances: Lion"],
        ["unseal"],
        ["correct", "Aldo", "Eye=3", "--reason", "why"],
        ["modify", "Aldo", "to hit", "-2", "--reason", "why"],
        ["correct-result", "Aldo", "Bram", "--reason", "why"],
        ["substitute", "Aldo", "--stock", "Hedge Knight"],
        ["withdraw", "Aldo"],
        ["undo", "--last"],
    ],
)
def test_each_command_speaks_json(save, command):
    assert cli_json(command[0], save, *command[1:])


def test_a_guessable_seed_is_warned_of(tmp_path):
    result = cli("new", tmp_path / "save.db", "--rules", "spearfall", "--seed", 1)
    assert "can guess this seed" in result.stderr
    assert "Entries are open" in result.stdout


def test_each_roll_is_asked_for(tmp_path):
    save = tmp_path / "save.db"
    cli("new", save, "-", "--as-listed", input=field_text(2, "pendragon"))
    result = cli("advance", save, "--force", "--by-hand", input="15\n33\n3\n40\n\n")
    assert "can't show" in result.stderr
    assert result.stdout.count("(by hand)") == 3
    assert cli_json("status", save)["champion"] == "Aldo"


def test_verify_exits_1_on_an_altered_record(save, tmp_path):
    cli("advance", save, "--force")
    record = tmp_path / "record.json"
    record.write_text(cli("export", save).stdout)
    assert "only the seals were checked" in cli("verify", record).stdout
    record.write_text(record.read_text().replace("Cora", "Cara"))
    assert "entry 2 (enter, turn 0) was altered" in cli("verify", record, code=1).stderr


def test_status_and_advance_load_nothing_heavy(save):
    heavy = "{'numpy', 'numba', 'matplotlib', 'alembic', 'flask', 'PIL'}"
    script = f"""
import sys
from tiltyard.cli import main
for command in (["status"], ["advance", "--force"]):
    main([*command, sys.argv[1]], standalone_mode=False)
assert not {heavy} & set(sys.modules), {heavy} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script, save], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("size", "field"),
    [(2, "knockout"), (11, "knockout"), (256, "knockout"), (5, "round robin"), (3, "gauntlet")],
)
def test_the_bracket_shows_names_as_plain_text(start, tmp_path, size, field):
    names = ["<b>&$x$", *(f"No {number}" for number in range(1, size))]
    host = start(sheets(names, "pendragon", field=field, event="archery"))
    play(host, 1 if size < 99 else 0)
    for kind in ("svg", "png"):
        cli("bracket", host.path, tmp_path / f"bracket.{kind}")
    svg = ElementTree.parse(tmp_path / "bracket.svg").getroot()
    texts = [one for one in svg if one.tag.endswith("text")]
    assert set(names[: 2 if field == "gauntlet" else size]) <= {one.text for one in texts}
    width, height = float(svg.get("width")), float(svg.get("height"))
    assert all(
        0 < float(one.get("x")) < width and 0 < float(one.get("y")) < height for one in texts
    )
    with Image.open(tmp_path / "bracket.png") as png:
        assert png.width / png.height == pytest.approx(width / height, rel=0.01)
        assert len(png.getcolors(10**5)) > 50
