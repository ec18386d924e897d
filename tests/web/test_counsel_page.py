"""Advice on a player's own page."""

from tiltyard.host import Viewer
from tiltyard.rulesets.kingdom.orders import read_order

A = "Aveline the Bold"


def test_counsel_waits_for_the_gm_and_its_order_can_be_sealed(hall):
    host = hall.tournament()
    player = hall.player(host, A)
    assert not player.page.select("#counsel")
    own = player.path
    assert "keeps the odds hidden" in player.get(f"{own}/counsel", status=422).text
    host.configure(show_odds=True)
    player.get(player.get(own).page.select_one("#counsel a")["href"])
    assert "against best play" in player.text
    order = player.page.select_one("[name=written]")["value"]
    player.send("/order")
    view = host.view(Viewer(player=A))
    assert read_order(view.house, order) == read_order(view.house, view.orders[A].text)
    hall.visitor().get(f"{own}/counsel", status=403)


def test_a_game_without_advice_of_its_own_has_counsel_that_keeps_to_the_settings(hall):
    host = hall.tournament("pendragon", show_odds=True, allow_best=False)
    first, second = host.view().ids
    player = hall.player(host, first)
    player.get(player.page.select_one("#counsel a")["href"])
    chances = hall.visitor().get(f"/t/{host.id}/chances?first={first}&second={second}")
    for text in (player.text, chances.text):
        assert "On the default orders" in text and "Mercy: best" not in text
