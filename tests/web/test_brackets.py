"""The lists page and the pictures show every event, and the match for third place."""

import re

import pytest
from web.hall import sheet_texts

import tiltyard
from tiltyard.engine import Table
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


@pytest.mark.parametrize(("field", "table"), [("knockout", "Final"), ("round robin", "Standings")])
def test_the_status_of_a_finished_programme_has_each_events_table(hall, field, table):
    view = finished(hall, programme=["archery", "falconry"], field=field)
    tables = [one for one in view.status() if isinstance(one, Table)]
    titles = [f"Archery: {table}", f"Falconry: {table}"]
    assert [one.title for one in tables] == [*titles, "Roll of honour"]
    for one, (_, schedule) in zip(tables, view.tournament.schedules(), strict=False):
        assert one.rows == schedule.table().rows
    page = hall.visitor().get("/t/1").text
    assert [title in page for title in titles] == [field != "knockout"] * 2  # a tree shows a final


def test_a_round_that_waits_for_a_latecomer_shows_only_what_is_settled(hall):
    host = hall.tournament(field=0, draw=False)
    host.add_stock(5)
    host.draw(names := list(host.view().ids))
    for _ in range(3):
        host.advance()
    host.add_stock(1)
    visitor = hall.visitor()
    on_the_page = visitor.get("/t/1").page.select_one(".bracket").get_text("|").split("|")
    drawn = re.findall(r">([^<]+)</text>", visitor.get("/t/1/bracket.svg").response.text)
    winner = host.view().tournament.schedule.put_off[0][0].winner
    for shown in (on_the_page, drawn):
        assert (shown.count(names[2]), shown.count(winner)) == (1, 3)
