"""The Discord webhook, against a mock on loopback."""

import io
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from web.hall import Hall, sheet_texts, together
from web.test_faults import turns_of
from werkzeug.formparser import parse_form_data

from tiltyard import Refused
from tiltyard.host import open_save
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.host.jobs.discord import check_address
from tiltyard.host.jobs.runner import running_jobs
from tiltyard.host.jobs.webhook import Webhook
from tiltyard.render import render
from tiltyard.render.chat import with_file
from tiltyard.store import web_tables

PATH = "/api/webhooks/123/sEcReT-t0ken"
CALLED = "/api/v10/webhooks/123/sEcReT-t0ken?wait=true"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        assert re.fullmatch(r"DiscordBot \([a-z]+:\S+, [0-9.]+\)", self.headers["User-Agent"])
        mock.asked.append((self.path, self.message()))
        mock.may_answer.wait(30)
        status, headers, body = mock.answers.pop(0) if mock.answers else (200, {}, "{}")
        if status == 200:
            mock.posted.append(mock.asked[-1][1]["content"])
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def message(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if (kind := self.headers["Content-Type"]) == "application/json":
            return json.loads(body)
        request = {"CONTENT_TYPE": kind, "CONTENT_LENGTH": str(len(body))}
        _, form, files = parse_form_data(request | {"wsgi.input": io.BytesIO(body)})
        message, file = json.loads(form["payload_json"]), files["files[0]"]
        assert message["attachments"] == [{"id": 0, "filename": file.filename}]
        return message | {"file": file.read().decode()}

    def log_message(self, *anything):
        pass


@pytest.fixture
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.posted, server.answers = [], [], []
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.may_answer = threading.Event()
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def hooked(host, mock):
    hook = Webhook(host, mock.origin)
    hook.set(mock.origin + PATH)
    return hook


def drain(hook, now=1000):
    while hook.deliver(now := now + 1):
        pass


def eventually(condition):
    end = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.01)


def test_each_post_arrives_whole_in_order_and_pings_nobody(hall, mock):
    host = hall.tournament(field=7, draw=False)
    host.enter(sheet_texts()[7].replace("Hamon the Unready", "@everyone"))
    hook, expected = hooked(host, mock), []
    for act in (host.draw, lambda: host.advance(force=True), host.undo):
        entry = act()
        expected += with_file(host.view().news(entry))[0]
        drain(hook, 1000 * entry.number)
    assert mock.posted[1:] == expected and len(expected) > 3
    for path, message in mock.asked:
        assert path == CALLED
        assert message["allowed_mentions"] == {"parse": []}
        assert 0 < len(message["content"]) <= 2000


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        ((429, {"Retry-After": "65"}, '{"retry_after": 64.5}'), 64.5),
        ((429, {"Retry-After": "30"}, "<html>"), 30),
        ((500, {}, ""), 5),
        ((302, {"Location": "/elsewhere"}, ""), 5),
    ],
)
def test_a_message_is_sent_again_after_the_wait(hall, mock, answer, wait):
    hook = hooked(hall.tournament(), mock)
    mock.answers = [answer]
    assert hook.deliver(1000) and not hook.deliver(1000 + wait - 0.1)
    assert (len(mock.asked), hook.status().waiting) == (1, 1)
    assert hook.deliver(1000 + wait + 30)
    assert (len(mock.posted), hook.status()) == (1, (True, 0, ""))


def test_a_spent_allowance_is_waited_out(hall, mock):
    host = hall.tournament()
    hook = hooked(host, mock)
    host.advance(force=True)
    mock.answers = [(200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "20.5"}, "")]
    assert hook.deliver(1000) and not hook.deliver(1020) and hook.deliver(1050)


def test_a_deleted_webhook_is_never_called_again(hall, mock):
    host = hall.tournament()
    hook = hooked(host, mock)
    mock.answers = [(404, {}, "")]
    host.advance(force=True)
    drain(hook)
    assert not hook.deliver(10**6) and len(mock.asked) == 1
    assert "no longer accepts" in hall.owner().get("/t/1/gm/settings").text


def test_two_servers_send_each_message_once(two_halls, mock):
    host = two_halls[0].tournament(field=8)
    hooked(host, mock)
    host.advance(force=True)
    hooks = [Webhook(hall.save.tournament(), mock.origin) for hall in two_halls] * 2
    for now in range(1000, 3000, 200):
        together(*(lambda hook=hook, now=now: hook.deliver(now) for hook in hooks))
    assert mock.posted[1:] == with_file(host.view().post())[0]


def test_a_hanging_webhook_holds_up_nothing_and_its_address_is_never_shown(save_file, mock, caplog):
    with open_save(save_file) as save:
        hall = Hall(save, webhook_origin=mock.origin)
        host, gm = hall.tournament(field=4), hall.owner()
        mock.may_answer.clear()
        gm.get("/t/1/gm/settings").send("/webhook", address=f"{mock.origin}{PATH}!", status=422)
        pages = [gm.response.text, gm.send("/webhook", address=mock.origin + PATH).response.text]
        Deadlines(host).set(None, True)
        with running_jobs(hall.save, hall.site.webhook_origin, tick=0.01):
            eventually(lambda: mock.asked)
            for name in host.view().called:
                host.order(name, "Lion")
            eventually(lambda: turns_of(host) == [1])
            assert not mock.posted
            mock.may_answer.set()
        pages += [gm.get(f"/t/1{path}").response.text for path in ("/gm", "/story", "/record.json")]
    assert "sEcReT" not in "".join(pages) + caplog.text


def test_only_discord_over_https_is_accepted_by_default():
    for good in (f"https://discord.com{PATH}", f"https://ptb.discordapp.com{PATH}?thread_id=5"):
        assert check_address(good) == good
    origins = ("http://discord.com", "https://discord.com.example", "https://discord.com@example")
    bad = [origin + PATH for origin in (*origins, "http://127.0.0.1:9", "https://discord.com:8")]
    for address in (*bad, f"https://discord.com{PATH}/../../x", f"https://discord.com{PATH}\n"):
        with pytest.raises(Refused, match="not a Discord webhook") as refusal:
            check_address(address)
        assert "sEcReT" not in str(refusal.value)


def test_a_mend_of_an_earlier_turn_is_one_post_everywhere(hall, mock):
    host = hall.tournament(field=8)
    for _ in range(3):
        host.advance(force=True)
    hook = hooked(host, mock)
    entry = host.correct_order("Hamon", "train Eye", "I misread it", turn=2)
    drain(hook)
    assert mock.posted[1:] == with_file(host.view().news(entry))[0]
    desk = hall.owner().get("/t/1/gm").page.select_one("#text-1").get_text()
    for post in ("".join(mock.posted), desk):
        assert "In turn 2, the GM retyped the orders of Hamon" in post
        assert (post.count("Turn 2 \u2013"), post.count("Turn 3 \u2013")) == (1, 1)


def test_a_turn_is_a_message_or_two_with_the_whole_post_attached(hall, mock):
    host = hall.tournament(field=8)
    hook = hooked(host, mock)
    host.advance(force=True)
    drain(hook)
    assert len(mock.posted[1:]) <= 2
    assert mock.asked[-1][1]["file"].strip() == render(host.view().post(), "text")
    assert not re.search("d10|Market", "".join(mock.posted))


def test_a_forum_channel_gets_one_thread_for_all_posts(hall, mock):
    host = hall.tournament(name="Spring Lists")
    hook = hooked(host, mock)
    mock.answers = [(400, {}, '{"code": 220001}'), (200, {}, '{"id": "9", "channel_id": "77"}')]
    host.advance(force=True)
    drain(hook)
    (_, refused), (_, first), *later = mock.asked
    assert first == refused | {"thread_name": "Spring Lists"}
    assert {(path, "thread_name" in x) for path, x in later} == {(f"{CALLED}&thread_id=77", False)}
    assert hook.status() == (True, 0, "")


@pytest.mark.parametrize("thread", ["77", "https://discord.com/channels/5/77"])
def test_a_thread_is_given_by_its_id_or_its_link(hall, mock, thread):
    hook = Webhook(hall.tournament(), mock.origin)
    with pytest.raises(Refused, match="not a Discord thread"):
        hook.set(mock.origin + PATH, "the lists")
    hook.set(mock.origin + PATH, thread)
    mock.answers = [(400, {}, '{"code": 10003}')]
    drain(hook)
    assert mock.asked[0][0] == f"{CALLED}&thread_id=77"
    assert "no such thread" in hook.status().problem


def test_a_queue_of_plain_texts_is_sent(hall, mock):
    host = hall.tournament()
    hook = hooked(host, mock)
    queue = web_tables.Rows(host.repository.database, web_tables.webhooks)
    queue.change({"queue": '["one", "two"]'}, tournament=host.id)
    drain(hook)
    assert mock.posted == ["one", "two"]
