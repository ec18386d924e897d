"""A form that is sent twice acts once, and gets the same answer."""

import re
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from web.hall import serving, sheet_texts, together

from tiltyard.errors import Refused
from tiltyard.host.access import answers
from tiltyard.host.access.answers import Answer
from tiltyard.host.access.signups import SignUps
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.jobs.deadlines import Deadlines

A, B = "Aveline the Bold", "Bertran Oakenshaw"


def twice(halls, visitor, form, **changes):
    """At once, to both servers, each with the cookie as it was before either answered."""
    form, twins = visitor.form(form), [visitor.twin(hall.app) for hall in halls]
    together(*(lambda twin=twin: twin.send(form, **changes) for twin in twins))
    return twins


def links_on(visitor):
    return re.findall(r"key#([\w-]+)", visitor.response.text)


def test_two_servers_act_once_and_give_the_same_links(two_halls):
    one = two_halls[0]
    host = one.tournament(draw=False)
    first, second = twice(
        two_halls, one.visitor().get("/t/1/sign-up"), "/pasted", sheet=sheet_texts()[2]
    )
    assert links_on(first) == links_on(second) != [] and len(SignUps(host).numbers()) == 1

    gm = one.owner().get("/t/1/gm")
    for twin in twice(two_halls, gm, "/add-stock"):
        assert twin.text.count("The stock opponents are entered") == 1
    assert len(host.view().stock) == 1

    for page, form in (("players", "/links"), ("settings", "/hand-over")):
        gm.get(f"/t/1/gm/{page}")
        first, second = twice(two_halls, gm, form)
        assert links_on(first) == links_on(second) == links_on(gm.send(form)) != []
        assert all(map(one.site.links.find, links_on(first)))


@pytest.mark.long
def test_two_processes_give_one_link(hall, save_file):
    host = hall.tournament(draw=False)
    visitor = hall.visitor().get("/t/1/sign-up")
    action, values = visitor.form("/pasted")
    form = urlencode(values | {"sheet": sheet_texts()[2]}, doseq=True).encode()
    cookie = visitor.client.get_cookie(hall.app.config["SESSION_COOKIE_NAME"])

    def sign_up(address):
        first = Request(address + action, form)
        first.add_unredirected_header("Cookie", f"{cookie.key}={cookie.value}")
        with build_opener(HTTPCookieProcessor(), ProxyHandler({})).open(first) as page:
            return re.findall(r"key#([\w-]+)", page.read().decode())

    with serving(save_file) as (_, one, _), serving(save_file) as (_, two, _):
        links = together(*(lambda at=at: sign_up(at) for at in (one, two) * 3))
    assert links[0] and links == links[:1] * 6 and len(SignUps(host).numbers()) == 1


def test_extend_counts_once_for_each_time_that_the_desk_is_opened(hall):
    host = hall.tournament()
    Deadlines(host).set(Timetable.read("UTC", "2027-04-01T20:00", 1, "days"), False)
    gm = hall.owner().get("/t/1/gm")
    form = gm.form("/clock")
    gm.send(form, do="extend").send(form, do="extend")
    assert host.view().deadline.day == 2
    gm.send("/clock", do="extend")
    assert host.view().deadline.day == 3


def test_an_order_that_comes_again_after_its_turn_is_not_refused_or_filed(hall):
    host = hall.tournament(pace="choice")
    player = hall.player(host, A)
    action, values = player.form("/order")

    def send():
        return player.client.post(action, data=values, headers={"HX-Request": "true"})

    assert "Sealed for turn 1" in send().text
    host.advance(force=True)
    assert "Sealed for turn 1" in send().text and host.view().ready == []


@pytest.mark.long
def test_the_owner_keeps_a_replaced_link_and_opens_one_tournament(hall):
    owner = hall.owner()
    first, second = twice([hall, hall], owner, "/new/kingdom")
    assert first.path == second.path == "/t/1/gm"
    owner.twin(hall.app).send(owner.form("/relink"))  # its answer is lost
    assert hall.site.links.find(*links_on(owner.send("/relink")))


def test_another_browser_gets_no_answer_and_the_save_shows_none(hall, save_file):
    hall.tournament()
    gm = hall.owner().get("/t/1/gm/players")
    action, values = gm.form("/links")
    tokens = links_on(gm.send((action, values)))
    stranger = hall.visitor().get("/key")
    stranger.send((action, values), csrf_token=stranger.form("/key")[1]["csrf_token"], status=403)
    assert tokens and not any(one.encode() in Path(save_file).read_bytes() for one in tokens)


def test_an_act_whose_server_died_is_not_done_again_unasked(hall, monkeypatch):
    def die():
        raise SystemExit

    monkeypatch.setattr(answers, "PATIENCE", 0)
    answer = Answer(hall.save.database, b"secret")
    with pytest.raises(SystemExit):
        answer.once(die)
    with pytest.raises(Refused, match="may have been done"):
        answer.once(die)
    assert answer.once(lambda: {"done": 1}) == answer.once(die) == {"done": 1}
