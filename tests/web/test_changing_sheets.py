"""A GM's correction, a player's own change, and what is said of a sheet."""

import json

import pytest
from web.hall import sheet_texts

import tiltyard
from tiltyard import rulesets
from tiltyard.chat import messages as chat
from tiltyard.errors import Refused
from tiltyard.host import Viewer, verify
from tiltyard.host.corrections.sheets import correctable
from tiltyard.record.acts import Change
from tiltyard.web.display import messages as web

A, B = "Aveline the Bold", "Bertran Oakenshaw"


@pytest.mark.long
@pytest.mark.parametrize("rules", rulesets.names())
def test_each_box_of_a_correction_reads_back_as_the_sheet_stands(hall, rules):
    host = hall.save.new(tiltyard.house_rules(rules))
    host.enter("\n".join(sheet_texts(rules)), lenient=True)
    host.add_stock(len(host.view().rules.stock_sheets(host.view().house)))
    tournament = host.view().tournament
    for name, sheet in tournament.sheets.items():
        for box in (one for one in correctable(tournament.form, sheet) if one.value):
            with pytest.raises(Refused, match="changes nothing"):
                host.correct(name, [Change(field=box.label, how="set", value=box.value)], "why")


def test_a_correction_changes_only_the_boxes_that_were_changed(hall):
    host = hall.tournament()
    gm = hall.owner().get(f"/t/1/gm/mend?correct={A}")
    host.correct(A, ["ducats=123"], "meanwhile")
    gm.send("/correct", {"now-Lances": "Teak x2\r\nSpruce", "now-Eye": "1"}, reason="a slip")
    assert "Eye from 3 to 1" in gm.text and host.view().tournament.sheets[A].eye == 3
    gm.confirm()
    knight = host.view().tournament.sheets[A]
    assert (knight.eye, [one.wood for one in knight.lances]) == (1, ["Teak", "Teak", "Spruce"])
    assert knight.ducats != 123  # before play, a purse follows from the lances


def test_only_the_applicant_sees_the_standing_orders_of_a_waiting_sheet(hall):
    hall.tournament(draw=False)
    sheet = sheet_texts()[-1] + "\nWhen Behind: boar"
    applicant = hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=sheet)
    assert "When Behind Boar" in applicant.text
    assert "Boar" not in hall.owner().get("/t/1/gm").response.text


def test_an_admitted_sheet_changes_by_the_gms_leave_and_keeps_its_secrets(hall):
    host = hall.tournament(draw=False)
    host.set_standing_orders(A, "Stances: Boar")
    player = hall.player(host, A)
    player.get(own := f"{player.path}/sheet")
    (text,) = player.form("/pasted")[1]["sheet"]
    assert "is taken" in player.send("/pasted", sheet=text.replace(A, B), status=422).text
    player.send("/pasted", sheet=text.replace(A, "Avel") + "\nWhen Behind: Lion")
    gm = hall.owner().get("/t/1/gm")
    assert f"Name from {A} to Avel" in gm.text and A in host.view().ids
    assert "Lion" not in gm.response.text and "Lion" not in gm.send("/admit").response.text
    orders = host.view(Viewer("Avel")).standing_orders["Avel"]
    assert orders == {"Stances": "Boar", "When Behind": "Lion"}
    late = player.get(own).form("/pasted")
    host.draw()
    assert "entries are closed" in player.send(late, status=422).text
    host.advance(force=True)
    assert verify(json.loads("".join(host.view().export_text()))).champion == host.view().champion


def test_a_change_that_still_waits_lapses_at_the_draw(hall):
    host = hall.tournament(draw=False)
    player = hall.player(host, A)
    (text,) = player.get(f"{player.path}/sheet").form("/pasted")[1]["sheet"]
    player.send("/pasted", sheet=text.replace(A, "Avel"))
    gm = hall.owner().get("/t/1/gm")
    host.draw()
    assert "no longer waits" in gm.send("/admit", status=422).text
    assert A in host.view().ids


KIT = "Lances: Teak\nArmor: Hide\nHorse: War\nEye: 3\nBuild: 3\nMuscle: 1\n"


@pytest.mark.parametrize(
    ("text", "said", "shown"),
    [
        (
            f"Name: Al, line 9\n{KIT}Homeland: line 4",
            "Al, line 9, line 8: Homeland: no homeland called line 4;",
            "Al, line 9: Homeland: no homeland called line 4;",
        ),
        (
            f"Name: Al of Nen\n{KIT}Name: Bo of Nen\n{KIT}",
            "Bo, line 8: the homeland Nen is taken by Al on line 1; choose",
            "Bo: the homeland Nen is taken by Al; choose",
        ),
        (
            f"Name: Al\n{KIT}Her Eye is 2 after the winter.",
            'Al, line 8: "2" was passed over: line 5 gives Eye',
            'Al: "2" was passed over: another line gives Eye',
        ),
        ('{"name": ', "the JSON breaks off at line 1, column 9; ", "The JSON breaks off; "),
    ],
)
def test_only_the_web_and_discord_leave_line_numbers_out(text, said, shown):
    try:
        checked = tiltyard.validate_text(text, "kingdom")
        (message,) = checked.errors or checked.warnings
    except Refused as refusal:
        (message,) = refusal.args
    assert message.startswith(said)
    assert web.sentence(message).startswith(shown)
    assert chat.sentence(message).startswith(shown)
