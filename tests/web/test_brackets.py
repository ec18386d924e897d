"""The lists page and the pictures show every event, and the match for third place."""

import re

from web.hall import sheet_texts

import tiltyard
from tiltyard.host import HostSettings


def finished(hall, **house):
    host = hall.save.new(tiltyard.house_rules("pendragon", **house), None, HostSettings(), seed=7)
    host.enter("\n".join(sheet_texts("pendragon")[:4]))
    host.draw()
    while not host.view().champion:
        host.advance(force=True)
    return host.view()


def test_a_finished_programme_has_a_bracket_for_each_event(hall):
    view = finished(hall, programme=["archery", "falconry"], third_place=True)
    visitor = hall.owner()
    page = visitor.get("/t/1").page
    assert [one["aria-label"] for one in page.select(".bracket")] == ["Archery", "Falconry"]
    assert [one.text for one in page.select("h2")].count("Third place") == 2
    links = {int(one["href"].rpartition("/")[2]): one.text for one in page.select("a.tie")}
    assert sorted(links) == list(range(1, 9))
    for number, fixture in enumerate(view.tournament.fixtures(), 1):
        assert f"{fixture.winner} won" in links[number]
    words = re.findall(r">([^<]+)</text>", visitor.get("/t/1/bracket.svg").response.text)
    headings = [one for one in words if one in ("Archery", "Falconry", "Final", "Third place")]
    assert headings == ["Archery", "Final", "Third place", "Falconry", "Final", "Third place"]
