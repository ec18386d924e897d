"""Signing up with a file."""

import io
import json

import pytest
from web.hall import sheet_texts

from tiltyard.host.access.signups import SignUps
from tiltyard.web.site import limits

ACTOR = {
    "name": "Ren",
    "system": {"abilities": {"str": {"value": 16}}, "biography": "x" * limits.MAX_FORM_BYTES},
    "items": [{"name": "Club", "type": "weapon", "system": {"actionType": "mwak"}}],
}


def upload(hall):
    file = io.BytesIO(json.dumps(ACTOR).encode()), "ren.json"
    return hall.visitor().get("/t/1/sign-up").send("/pasted", {"sheet-file": file})


def test_an_export_is_shown_with_its_workings_and_admitted(hall):
    host = hall.tournament("spearfall", field=0, draw=False)
    assert "Attack +3: Club, Strength +3" in upload(hall).text
    waiting = SignUps(host)
    assert len(waiting.rows.first(tournament=host.id).sheet) < 1000
    assert waiting.admit(*waiting.numbers()) == "Ren"
    assert [one.attack for one in host.view().tournament.sheets.values()] == [3]


def test_an_export_is_taken_back_as_lines(hall):
    hall.tournament("spearfall", field=0, draw=False)
    assert "Name: Ren AC: 10 Attack: +3" in upload(hall).send("/retract").text


def test_a_sheet_that_waits_under_its_whole_name_is_admitted(hall):
    host = hall.tournament(field=0, draw=False)
    waiting = SignUps(host)
    lines = [one for one in sheet_texts()[0].splitlines() if not one.startswith(("Name", "Home"))]
    waiting.add("\n".join(["Name: Rhea of Tunia", *lines]))
    waiting.rows.change({"claims": '{"Name": "Rhea of Tunia"}'}, tournament=host.id)
    assert waiting.admit(*waiting.numbers()) == "Rhea"


@pytest.mark.parametrize(("game", "other"), [("pendragon", "spearfall"), ("spearfall", "kingdom")])
def test_another_games_sheet_is_refused_and_kept(hall, game, other):
    hall.tournament(game, field=0, draw=False)
    visitor, sheet = hall.visitor().get("/t/1/sign-up"), sheet_texts(other)[0]
    visitor.send("/pasted", sheet=sheet, status=422)
    assert f"That is a {other.title()} sheet, and the game is {game.title()}" in visitor.text
    assert visitor.form("/pasted")[1]["sheet"] == [sheet]


def test_a_sheet_with_some_of_another_games_fields_is_taken(hall):
    hall.tournament("spearfall", field=0, draw=False)
    sheet = "Name: Ren\nSTR: 16\nDEX: 12\nCON: 14\nAC: 15\nAttack: +5"
    assert "before the GM" in hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=sheet).text
