"""The pages of a tournament of teams."""

import pytest

import tiltyard
from tiltyard.host import Viewer

BODY = "AC: 12\nAttack: +6\nInitiative: +2\nCon Save: +3\nStance: Wild"


def team(name, *members):
    return "\n\n".join(f"Name: {one}\nTeam: {name}\n{BODY}" for one in members)


@pytest.mark.long
def test_a_team_signs_up_keeps_its_members_orders_and_is_watched(hall):
    host = hall.save.new(tiltyard.house_rules("spearfall", teams=True, points_to_win=1), seed=1)
    host.enter(team("Bears", "Cora", "Dain"))
    player = hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=team("Wolves", "Al", "Bram"))
    gm = hall.owner().get("/t/1/gm").send("/admit").send("/draw")
    page = player.get(player.path).path
    player.send("/standing", {"standing-0": "Lineup: Bram"})
    assert host.view(Viewer("Wolves")).standing_orders["Wolves"] == {
        "Lineup": "Bram",
        "Al's Stance": "Wild",
        "Bram's Stance": "Wild",
    }
    assert "Sealed for turn 1" in player.get(page).send("/order").text
    for path in ("", "/sheets", "/chances", "/gm/mend"):
        assert "Wolves" in gm.get(f"/t/1{path}").text
    assert "Wild" not in hall.visitor().get("/t/1/sheets").text
    host.advance(force=True)
    assert "Bram" in hall.visitor().get("/t/1/match/1").text
