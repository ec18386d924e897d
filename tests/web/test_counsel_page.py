"""Advice on a player's own page."""

from tiltyard.host import Viewer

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
    assert order in host.view(Viewer(player=A)).orders[A].text
    hall.visitor().get(f"{own}/counsel", status=403)
