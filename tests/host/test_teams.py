"""Spearfall's teams in a hosted tournament."""

import json

import pytest
from host.hosted import sheet

import tiltyard
from tiltyard.host import GM
from tiltyard.render import render

TEAMS = {"Aldo": "Wolves", "Bram": "Wolves", "Cora": "Bears", "Dain": "Bears"}


def field(**house):
    text = "".join(
        sheet(name, "spearfall", f"Team: {team}\nStance: Acrobatic") for name, team in TEAMS.items()
    )
    return tiltyard.validate_text(text, points_to_win=1, **house)


def story(host):
    return render(host.view().post(), "text")


@pytest.mark.parametrize("pace", ["match", "choice"])
def test_fighters_are_named_in_secret_and_the_record_verifies(start, pace):
    host = start(field(teams=True), pace=pace)
    host.order("Wolves", "Bram")
    assert host.view().tournament.sheets["Wolves"].orders == {}
    assert "Lineup" not in json.dumps(host.view().export())
    host.advance(force=True)
    assert "Bram" in next(line for line in story(host).splitlines() if "Fight 1" in line)
    while not host.view().champion:
        host.advance(force=True)
    assert tiltyard.verify(json.dumps(host.view().export())).champion in ("Wolves", "Bears")


def test_a_correction_and_an_amendment_keep_the_members_orders(start):
    host = start(field(teams=True))
    host.correct("Wolves", ["Bram's AC=19"], "a shield")
    host.amend({"fights_per_tie": 1}, "time is short")
    assert host.view().tournament.sheets["Wolves"].members[1].ac == 19
    host.advance(force=True)
    assert story(host).count("(Acrobatic stance") >= 2


def test_without_teams_a_modifier_can_name_a_team(start):
    host = start(field())
    host.modify("Bears", "attack", 1, "home ground")
    assert [one.entrant for one in host.view(GM).tournament.modifiers] == ["Cora", "Dain"]


@pytest.mark.parametrize("teams", [True, False])
@pytest.mark.parametrize("draw", [True, False])
def test_teams_cannot_be_switched_once_they_have_entered(start, teams, draw):
    host = start(field(teams=teams), draw=draw, as_listed=draw)
    with pytest.raises(tiltyard.Refused, match="teams"):
        host.amend({"teams": not teams}, "second thoughts")
