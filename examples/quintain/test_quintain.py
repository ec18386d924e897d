"""What the quintain gets without asking. Install it, and run these from Tiltyard's checkout."""

import json

import pytest
from helpers import cli, cli_json
from web.hall import Hall

import tiltyard
from tiltyard import rulesets
from tiltyard.engine import Hooks, Order
from tiltyard.host import open_save
from tiltyard.lab.findings import Findings, Measure, Pick
from tiltyard.sheets import Box, Section


@pytest.fixture
def sheets(tmp_path):
    path = tmp_path / "riders.txt"
    path.write_text(cli("sheets", "--rules", "quintain").stdout)
    return path


def test_validate_tells_the_game_by_its_fields(sheets):
    assert "4 Quintain sheets: 0 errors" in cli("validate", sheets).output
    slip = cli("validate", "-", input="Name: Ed\n**eye**: 5\nSeat: 1\nAim: rnig", code=1).output
    assert "add up to 6, over 5" in slip
    assert "did you mean ring?" in slip


def test_a_match_on_given_dice(sheets):
    story = cli("match", sheets, "Cole", "Dot", "--dice", "8,6,7,7,2,2").output
    assert "Cole: 3. Dot: 2." in story
    assert "Cole outscores Dot." in story


def test_the_slower_rider_to_one_mark_meets_the_sandbag(sheets):
    options = ["-i", "--by-hand", "all", "--set", "courses=1"]
    story = cli("match", sheets, "Alys", "Bran", *options, input="helm\nhelm\n5\n1\n5\n").output
    assert "Bran is late to the helm" in story
    assert "Alys: 2. Bran: 0." in story


def test_odds_of_one_course(sheets):
    cole, dot = 15 / 36, 21 / 36  # an 8 or more takes Cole's ring, and a 7 Dot's helm
    win = cole + (1 - cole) * (1 - dot) / 2
    assert f"Cole {win:.1%}" in cli("odds", sheets, "Cole", "Dot", "--set", "courses=1").output


def test_play_and_forecast(sheets):
    assert cli_json("play", sheets, "--seed", 1)["champion"] in ("Alys", "Bran", "Cole", "Dot")
    assert "Chances (exact)" in cli("forecast", sheets, "--workers", 1).output


@pytest.mark.parametrize(("pace", "turns"), [("match", 2), ("choice", 6)])
def test_hosting(sheets, tmp_path, pace, turns):
    save, record = tmp_path / "tilt.save", tmp_path / "record.json"
    cli("new", save, sheets, "--as-listed", "--pace", pace, "--seed", 1)
    cli("order", save, "Alys", "Ring")
    assert "Alys, lance" in next(
        line for line in cli("advance", save, "--force").output.splitlines() if "ring 10" in line
    )
    for _ in range(turns - 1):
        cli("advance", save, "--force")
    record.write_text(cli("export", save).stdout)
    assert json.loads(record.read_text())["champion"] in cli("verify", record).output


def test_the_web_pages(tmp_path):
    with open_save(tmp_path / "tilt.save", create=True) as save:
        hall = Hall(save)
        host = hall.tournament("quintain", field=1, draw=False, show_odds=True)
        gm, ed = hall.owner(), hall.visitor()
        boxes = {"sheet-Name": "Ed", "sheet-Eye": "3", "sheet-Seat": "2"}
        ed.get("/t/1/sign-up").send("/built", boxes)
        gm.get("/t/1/gm").send("/admit").send("/draw")
        ed.get(ed.path).send("/order", {"answer-0": "Aim: ring"})
        assert "Sealed for turn 1: Aim: ring" in ed.text
        assert "%" in ed.get("/t/1/chances").text
        gm.get("/t/1/gm").send("/advance", force="on")
        assert f"{host.view().champion} is champion" in ed.get("/t/1").page.text
        assert "against ring 10" in ed.get("/t/1/match/1").text
        twin = "Name: Ed\nEye: 3\nSeat: 2"
        assert (
            "Ed 50.0%" in ed.get("/odds/quintain").send("/quintain", first=twin, second=twin).text
        )
        assert "mark for course 1" in ed.get("/table/quintain").send("/quintain").text


class Builder:
    def __init__(self, house):
        self.house = house

    def sections(self, taken):
        points = {str(number): str(number) for number in range(6)}
        return [Section("Training", "", [Box(one, one, "", points) for one in ("Eye", "Seat")])]

    def left(self, values):
        spent = sum(int(value) for field, value in values if field in ("Eye", "Seat"))
        return {"lessons": self.house.training - spent}


def study(label, house, workers, **options):
    endings = {"endings": Measure("What decides", "", {"points": 1.0})}
    return Findings(label, "One rider", [Pick("Alys", 1.0, "")], [[0.5]], 0.5, {}, endings)


def test_hooks_give_it_a_bot_a_builder_and_a_study(tmp_path, monkeypatch):
    def bot(tournament):
        return lambda entrant: Order({"Aim": "shield"})

    hooks = Hooks(bot=bot, builder=Builder, study=study)
    monkeypatch.setitem(vars(rulesets.get("quintain")), "hooks", hooks)
    assert {one.mark for one in tiltyard.demo("quintain").events if hasattr(one, "mark")} == {
        "shield"
    }
    assert "One rider" in cli("study", "--rules", "quintain", "--out", tmp_path / "s.html").output
    with open_save(tmp_path / "save", create=True) as save:
        assert "5 lessons left" in Hall(save).visitor().get("/build/quintain").text


def test_a_study_finds_the_best_way_to_spend_the_training():
    changes = {"courses": 1, "training": 2}
    (found,) = tiltyard.study("quintain", {"Short": changes}, times=0).findings
    assert set(found.measures["Eye"].values) == {"Eye 0", "Eye 1", "Eye 2"}
    text = "Name,Eye,Seat\nA,0,2\nB,1,1\nC,2,0\n"
    (best,) = tiltyard.validate_text(found.mix[0].sheet, "quintain", **changes).sheets()
    for rider in tiltyard.validate_text(text, "quintain", **changes).sheets():
        win = tiltyard.odds(rider, best).win
        assert found.measures["Eye"].values[f"Eye {rider.eye}"] == pytest.approx(win)
        assert win < 0.5 + 1e-9
