"""The table's pages, as a browser without JavaScript uses them."""

from functools import partial
from urllib.parse import urlsplit

import pytest
import segno
from web.hall import Hall, sheet_texts, together
from web.test_pages import check_markup

from tiltyard import rulesets
from tiltyard.host import open_save, verify
from tiltyard.web.site.guard import Address

A, B, NIGHT = "Aveline the Bold", "Bertran Oakenshaw", "/t/1/night"


def asks(visitor):
    """The forms that it may answer now."""
    return [one.form["action"] for one in visitor.page.select(".ask")]


def answer(visitor, entry, nth=0, status=200):
    return visitor.send(asks(visitor)[nth], entry=entry, status=status)


def at_the_first_stance(hall):
    host = hall.tournament()
    host.set_standing_orders(A, "Eagle")
    gm = hall.owner().get(NIGHT).send("/begin")
    while "Stance, in secret" not in gm.text:
        answer(gm, "")
    return host, gm


def test_each_browser_is_asked_only_what_is_its_own(hall):
    host, gm = at_the_first_stance(hall)
    aveline, watcher = hall.player(host, A).get(NIGHT), hall.visitor().get(NIGHT)
    assert len(gm.page.select("details.hand-over:not([open])")) == 2
    assert (len(asks(aveline)), asks(watcher)) == (1, [])
    assert not aveline.page.select(".hand-over") and not watcher.page.select("main form")
    theirs, token = asks(gm)[1], aveline.form(asks(aveline)[0])[1]
    assert "not yours" in aveline.send((theirs, token), entry="Lion", status=422).text
    for command in ("begin", "finish", "modify", "stop"):
        aveline.send((f"{NIGHT}/{command}", token), status=403)
    watcher.get("/key").send((theirs, watcher.form("/key")[1]), entry="Lion", status=403)
    watcher.get(f"{NIGHT}/player.svg?name={A}", 403)

    seen = []
    for stance in ("Boar", "Lion"):
        answer(aveline.get(NIGHT), stance)
        seen.append([one.get(NIGHT).text for one in (gm, watcher)])
        aveline.send("/undo")
    assert seen[0] == seen[1] and f"{A}: ready" in seen[0][1]


@pytest.mark.long
def test_a_form_that_is_sent_twice_at_once_acts_once(hall):
    host, gm = at_the_first_stance(hall)
    answer(answer(gm, "Lion"), "Boar")
    for form, typed in ((asks(gm)[0], {"entry": "7"}), ("/modify", {"amount": "2"}), ("/undo", {})):
        (action, values), before = gm.get(NIGHT).form(form), host.version().number
        twins = (gm.twin(hall.app).client for _ in range(2))
        posts = [partial(one.post, action, data=values | typed) for one in twins]
        assert sorted(one.status_code for one in together(*posts)) == [303, 409]
        assert host.version().number == before + 1


@pytest.mark.long
def test_a_refused_order_is_shown_again(hall):
    host = hall.tournament(field=4)
    while not host.view().tournament.resting:
        host.advance(force=True)
    name = host.view().called[0]
    gm = hall.owner().get(NIGHT).send("/begin")
    player = hall.player(host, name).get(NIGHT)
    answer(player, "train Eye; buy a dragon", status=422)
    assert player.page.select_one("input[name=entry][type=text]")["value"].endswith("a dragon")
    assert "Not sealed yet" in answer(player, "train Eye; sell my horse", status=422).text
    player.send(asks(player)[0], entry="train Eye; sell my horse", anyway="on")
    assert f"{name}: ready" in gm.get(NIGHT).text and "sell" not in gm.page.select_one("#owed").text
    while "Orders, in secret" in gm.text:
        gm.send(asks(gm)[0])  # as the boxes stand
    assert "steed" in host.view().tournament.unfit(name)


@pytest.mark.long
def test_the_shared_screen_opens_no_form_on_a_standing_order(hall):
    host = hall.tournament(field=4)
    while not host.view().tournament.resting:
        host.advance(force=True)
    name = host.view().called[0]
    host.set_standing_orders(name, {"Rest Day": "train Muscle"})
    gm, player = hall.owner().get(NIGHT).send("/begin"), hall.player(host, name).get(NIGHT)
    on_phone, on_screen = (one.form(asks(one)[0])[1]["answer-0"] for one in (player, gm))
    assert on_phone == ["train Muscle"] != on_screen


def test_on_loopback_the_page_says_how_to_let_phones_in(hall):
    hall.tournament()
    gm = hall.owner().get(NIGHT)
    assert "--host 0.0.0.0 --url http://" in gm.text and not gm.page.select("img.code")


def test_a_phone_joins_by_a_code_that_is_hidden_until_it_is_asked_for(save_file, monkeypatch):
    drawn, make = [], segno.make_qr
    monkeypatch.setattr(segno, "make_qr", lambda x, **more: drawn.append(x) or make(x, **more))
    with open_save(save_file) as save:
        hall = Hall(save, address=Address.read("http://games.test:8750"))
        host, gm = at_the_first_stance(hall)
        by_post = hall.player(host, A)
        (public,) = gm.page.select("img.code[src]")
        code = gm.page.select("details[name=code]:not([open]) img")[0]["data-src"]
        assert all(gm.client.get(x).mimetype == "image/svg+xml" for x in (public["src"], code))
        assert drawn[0] == f"http://games.test:8750{NIGHT}" and drawn[1].startswith(drawn[0])
        door = urlsplit(drawn[1]).path
        form = (phone := hall.visitor().get(door)).form(door)
        assert f"{A}: stance" in phone.send(form).send(form).text
        assert "has been used" in hall.visitor().get(door, 422).text
        assert asks(by_post.get(NIGHT)) == asks(phone)


@pytest.mark.long
def test_an_open_page_is_told_nothing_until_play_moves(hall):
    _, gm = at_the_first_stance(hall)
    watcher = hall.visitor().get(NIGHT)
    poll = watcher.page.select_one("#table")["data-poll"]
    watcher.get(poll, 204)
    answer(gm, "Lion")
    assert f"{A}: ready" in watcher.get(poll).text


@pytest.mark.long
@pytest.mark.parametrize("rules", rulesets.names())
def test_a_whole_night_on_one_screen(hall, rules):
    host = hall.tournament(rules, field=3)
    gm = hall.owner().get(NIGHT).send("/begin", dice="rolled")
    while asks(gm):
        check_markup(answer(gm, ""))
    assert f"{verify(host.view().export()).champion} is champion" in gm.text
    assert asks(gm.send("/undo"))


def test_a_throw_is_asked_for_in_whole_sentences(hall):
    visitor = hall.visitor().get("/table/spearfall").send("/table/spearfall", mode="table")
    for entry in ("nobody", "Pipkin"):
        visitor.send(visitor.path, entry=entry)
    assert "It counts as the throw + Performance 7. Against DC 13." in visitor.text


def test_a_match_shows_a_sheets_warnings_and_what_its_chances_assume(hall):
    visitor = hall.visitor().get("/table")
    visitor.send("/table/kingdom", first=sheet_texts()[0] + "Stanzes: Lion\nLuck: 3\n")
    warnings = visitor.page.select_one("#warnings").text
    assert "Luck" in warnings and ", line " not in warnings
    assert visitor.page.select_one(".assumes").text == "Exact, if both play best."
    assert "once that option is taken" in visitor.page.select_one("#worth").text
