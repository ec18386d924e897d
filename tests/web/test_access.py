"""Who may do what, and the guards round every page."""

import base64
import io
from pathlib import Path

import pytest
from web.hall import Hall, sheet_texts

from tiltyard.host import open_save
from tiltyard.host.access import signups
from tiltyard.host.access.limits import MAX_SHEET
from tiltyard.host.access.signups import SignUps
from tiltyard.web.site import limits
from tiltyard.web.site.guard import Address

EVERYONE = {"stranger", "applicant", "player", "rival", "replaced", "other GM", "GM", "owner"}
ALLOWED = {"gm": {"GM"}, "owner": {"owner"}, "player": {"player"}}
ALLOWED |= dict.fromkeys(("static", "watch", "signup", "keys", "tools", "table", "luck"), EVERYONE)
ALLOWED |= dict.fromkeys(("night.page", "codes.public", "codes.door", "codes.join"), EVERYONE)
ALLOWED |= {f"night.{one}": {"GM", "player", "rival"} for one in ("answer", "tally", "undo")}
ALLOWED |= {"night": {"GM"}, "codes": {"GM"}}
FILLERS = {"t": 1, "rules": "kingdom", "turn": 0, "number": 1, "format": "bbcode", "kind": "svg"}
FILLERS |= {"filename": "tiltyard.css", "match": "unsigned", "stamp": "1", "key": "1", "code": "1"}


def routes(app, **fillers):
    """Every method and address that the application has."""
    urls = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        values = {name: (FILLERS | fillers)[name] for name in rule.arguments}
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, urls.build(rule.endpoint, values, method)


def test_every_route_against_every_role(hall):
    host = hall.tournament(field=4, show_odds=True)
    other = hall.tournament(field=0, draw=False, name="Other")
    host.advance(force=True)
    links, (first, second, *_) = hall.site.links, host.view().ids
    tokens = {
        "stranger": None,
        "replaced": links.for_players(host, [first])[first],
        "applicant": SignUps(other).add(sheet_texts()[0]),
        "rival": links.for_players(host, [second])[second],
        "other GM": links.hand_over(other),
        "player": links.for_players(host, [first])[first],
        "GM": links.hand_over(host),
        "owner": links.for_owner(),
    }
    assert set(tokens) == EVERYONE
    # Those that end a role come last.
    last = ("owner.take_back", "gm.links", "gm.hand_over", "owner.relink", "keys.forget")
    every = list(routes(hall.app, link=links.find(tokens["player"]).id))
    every.sort(key=lambda route: last.index(route[0]) if route[0] in last else -1)
    for role, token in tokens.items():
        visitor = hall.visitor()
        with visitor.client.session_transaction() as session:
            session["links"] = [token] if token else []
        csrf = {"csrf_token": visitor.get("/key").form("/key")[1]["csrf_token"]}
        for endpoint, method, path in every:
            allowed = role in (ALLOWED.get(endpoint) or ALLOWED[endpoint.partition(".")[0]])
            if role == "owner" and endpoint in ("gm.links", "gm.hand_over"):
                allowed = True  # having taken the tournament back
            before = host.version()
            data = csrf if method == "POST" else None
            response = visitor.client.open(path, method=method, data=data)
            response.close()
            assert (response.status_code != 403) == allowed, (role, method, path)
            assert response.status_code < 500
            assert allowed or host.version() == before
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
            assert "unsafe" not in response.headers["Content-Security-Policy"]
            assert response.headers["Referrer-Policy"] == "same-origin"
            assert endpoint == "static" or response.headers["Cache-Control"] == "no-store"


def test_no_form_is_taken_without_its_own_browsers_csrf_token(hall):
    host = hall.tournament()
    owner, before = hall.owner(), host.version()
    others = hall.visitor().get("/key").form("/key")[1]["csrf_token"]
    posts = [path for _, method, path in routes(hall.app, link=1) if method == "POST"]
    assert len(posts) > 30
    for path in posts:
        for data in ({}, {"csrf_token": others}):
            assert owner.client.post(path, data=data | {"force": "on"}).status_code == 400, path
    assert host.version() == before


def test_links_are_long_and_the_save_holds_none(hall, save_file):
    host = hall.tournament(draw=False)
    links = hall.site.links
    tokens = [links.for_owner(), links.hand_over(host), SignUps(host).add(sheet_texts()[2])]
    tokens += links.for_players(host, ["Aveline the Bold"]).values()
    for token in tokens:
        visitor = hall.visitor().open(token)
        assert len(base64.urlsafe_b64decode(token)) * 8 >= 128
        assert token not in visitor.response.request.url
        assert token.encode() not in Path(save_file).read_bytes()


def test_a_link_preview_learns_nothing_and_spends_nothing(hall):
    host = hall.tournament()
    token = hall.site.links.for_players(host, ["Aveline the Bold"])["Aveline the Bold"]
    fetched, _, secret = hall.site.link(token, "http://localhost").partition("#")
    assert secret == token
    assert "Aveline" not in hall.visitor().get(fetched).response.text
    assert "You owe an order" in hall.visitor().open(token).text


def test_a_replaced_link_stops_at_once_and_the_record_says_so(hall):
    host = hall.tournament()
    old = hall.player(host, "Aveline the Bold")
    gm = hall.owner().get("/t/1/gm/players").send("/links", name="Aveline the Bold")
    link = gm.page.select_one("#new-link").get_text().strip()
    old.get(old.path, 403)
    assert "You owe an order" in hall.visitor().open(link.partition("#")[2]).text
    assert link not in gm.get("/t/1/gm/players").response.text
    assert "new private link for Aveline the Bold" in hall.visitor().get("/t/1/story").text


def test_a_link_follows_a_corrected_name_but_opens_no_successors_page(hall):
    host = hall.tournament(draw=False)
    player = hall.player(host, "Aveline the Bold")
    host.correct("Aveline the Bold", ["Name=Avel"], "spelling")
    assert player.get(player.path).page.h1.span.text == "Avel"
    host.withdraw("Avel")
    host.enter(sheet_texts()[0].replace("Aveline the Bold", "Avel") + "Stances: Boar")
    assert "Your place is gone" in player.get(player.path).text
    assert "Boar" not in player.response.text


def test_handing_over_and_taking_back(hall):
    hall.tournament()
    owner = hall.owner().get("/t/1/gm/settings").send("/hand-over")
    heir = hall.visitor().open(owner.page.select_one("#new-link").get_text().partition("#")[2])
    assert heir.path == "/t/1/gm"
    owner.get("/t/1/gm", 403).get("/host").send("/take-back/1")
    heir.get("/t/1/gm", 403)
    assert "handed over" in heir.get("/t/1/story").text


def test_the_owner_can_end_earlier_links_and_a_browser_can_forget(hall):
    earlier, owner = hall.owner(), hall.owner().send("/relink")
    earlier.get("/host", 403)
    owner.get("/host").send("/forget").get("/host", 403)


def test_only_loopback_names_are_answered_by_default(hall):
    client = hall.visitor().client
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400
    cookie = client.get("/key", headers={"Host": "127.0.0.1:8750"}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie


def test_behind_https_the_cookie_is_secure_and_links_name_the_site(save_file):
    with open_save(save_file) as save:
        hall = Hall(save, address=Address.read("https://lists.example/"))
        response = hall.visitor().client.get("https://lists.example/key")
    assert response.headers["Set-Cookie"].startswith("__Host-")
    assert "Secure" in response.headers["Set-Cookie"]
    assert "Strict-Transport-Security" in response.headers
    assert hall.site.link("x") == "https://lists.example/key#x"


def test_uploads_past_the_limit_are_refused(hall):
    hall.tournament(field=0, draw=False)
    visitor = hall.visitor().get("/t/1/sign-up")
    visitor.send("/pasted", sheet="x" * limits.MAX_GM_FORM_BYTES, status=413)
    visitor.get("/t/1/sign-up").send("/built", more="x" * limits.MAX_FORM_BYTES, status=413)
    visitor.get("/t/1/sign-up").send("/pasted", sheet="x" * (MAX_SHEET + 1), status=422)
    assert "the limit is 8,000" in visitor.text

    def upload(padding):
        return {"sheets-file": (io.BytesIO((sheet_texts()[0] + padding).encode("utf-16")), "a.txt")}

    gm = hall.owner().get("/t/1/gm").send("/enter", upload("\n" * limits.MAX_FORM_BYTES))
    assert "1 entered" in gm.text
    gm.send("/enter", upload("\n" * limits.MAX_GM_FORM_BYTES), status=413)


@pytest.mark.parametrize(
    ("page", "form", "allowance"),
    [("/odds", "/odds/kingdom", "odds"), ("/t/1/sign-up", "/pasted", "sign_ups")],
)
def test_one_address_gets_only_so_many_tries(hall, page, form, allowance):
    hall.tournament(field=0, draw=False)
    visitor = hall.visitor().get(page)
    action, values = visitor.form(form)
    values |= {"first": "nonsense", "sheet": "nonsense"}
    most = getattr(hall.site.limits, allowance).most
    codes = [visitor.client.post(action, data=values).status_code for _ in range(most)]
    assert set(codes) == {422}
    assert f"The limit is {most}" in visitor.send((action, values), status=429).text
    elsewhere = visitor.client.post(action, data=values, environ_base={"REMOTE_ADDR": "127.0.0.2"})
    assert elsewhere.status_code == 422


def test_only_so_many_sheets_may_wait(hall, monkeypatch):
    monkeypatch.setattr(signups, "MAX_WAITING", 1)
    hall.tournament(field=0, draw=False)
    first, second, *_ = sheet_texts()
    hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=first)
    refused = hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=second, status=422)
    assert "the limit" in refused.text


def test_addresses_that_lead_nowhere(hall):
    hall.tournament()
    for path in ("/t/2", "/t/" + "9" * 30, "/t/1/match/1", "/t/1/story/5", "/odds/chess"):
        assert "no such page" in hall.visitor().get(path, 404).text
