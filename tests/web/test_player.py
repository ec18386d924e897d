"""What a player's own page tells and offers."""

import pytest
from web.hall import sheet_texts

from tiltyard.host import Viewer
from tiltyard.web.display.heraldry import arms

A = "Aveline the Bold"


def test_a_knight_with_no_lance_is_warned_and_buys_one_with_an_untouched_form(hall):
    host = hall.tournament(field=8)
    host.advance(force=True)
    name = host.view().called[0]
    assert "forfeits" not in hall.player(host, name).text
    host.correct(name, ["Lances=none", "ducats=100"], "all broken")
    player = hall.player(host, name)
    assert "has no lance" in player.text
    player.send("/order")
    host.advance(force=True)
    assert len(host.view().tournament.sheets[name].lances) == 1


def test_standing_orders_in_words_get_a_receipt_with_any_slips(hall):
    host = hall.tournament()
    player, gm = hall.player(host, A), hall.owner().get("/t/1/gm/players")
    player.send("/standing", more="Boar, Eagel")
    gm.send("/standing", name=A, orders="Boar, Eagel")
    for said in (player.text, gm.text):
        assert 'Stances: Boar, Eagle. The herald read "Eagel" as Eagle' in said


def test_the_gm_sees_an_order_given_ahead_once_the_orders_are_opened(hall):
    hall.tournament().order(A, "train Muscle", ahead=True)
    gm = hall.owner().get("/t/1/gm")
    assert "train Muscle" not in gm.text
    assert f"{A}, ahead train Muscle" in gm.send("/unseal").text


def test_a_player_finds_their_last_match_and_its_chart_with_odds_off(hall):
    host = hall.tournament(field=4, pace="choice")
    host.advance(force=True)
    assert host.view().under_way
    assert not hall.visitor().get("/t/1/match/1").page.select(".chart")
    while not (fixture := host.view().tournament.fixtures()[0]).winner:
        host.advance(force=True)
    assert not host.view().may_see_odds
    assert f"You beat {fixture.loser}" in hall.player(host, fixture.winner).text
    loser = hall.player(host, fixture.loser)
    assert f"You lost to {fixture.winner}" in loser.text
    assert [one["href"] for one in loser.page.select("#matches a")] == ["/t/1/match/1"]
    assert loser.get(loser.page.select_one("#last a")["href"]).page.select(".chart")


@pytest.mark.parametrize("allowed", [True, False])
def test_the_solver_is_offered_only_if_the_gm_allows_it(hall, allowed):
    host = hall.tournament(allow_best=allowed)
    player = hall.player(host, A)
    assert bool(player.page.select('[name=written][value="best"]')) == allowed
    player.send("/order", written="best", status=200 if allowed else 422)
    assert (A in host.view(Viewer(player=A)).orders) == allowed


def test_teammates_whose_names_give_one_design_are_told_apart_on_every_page(hall):
    first = "Sir 0"
    names = (f"Sir {number}" for number in range(1, 9999))
    twin = next(one for one in names if arms(one, "Salisbury") == arms(first, "Salisbury"))
    host = hall.tournament("pendragon", field=0, draw=False)
    rest = sheet_texts("pendragon")[0].partition("\n")[2]
    host.enter("\n".join(f"Name: {name}\n{rest}" for name in (first, twin)))
    blazons = [one.text for one in hall.visitor().get("/t/1/sheets").page.select(".shield title")]
    assert len(set(blazons)) == 2
    assert hall.player(host, twin).page.select_one("h1 title").text == blazons[1]


def test_a_player_orders_ahead_and_is_told_of_a_slip(hall):
    host = hall.tournament(field=8)
    name = next(one for one in host.view().ids if one not in host.view().called)
    player = hall.player(host, name)
    assert "empty" in player.send("/order", ahead=" ", status=422).text
    text = hall.player(host, name).send("/order", ahead="Egale, then Boar").text
    assert "Stances: Eagle, Boar" in text
    assert 'read "Egale" as Eagle' in text
    assert host.view().ready == []
