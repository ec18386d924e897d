"""The Discord webhook, against a mock on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from web.hall import Hall, sheet_texts
from web.test_faults import together, turns_of

from tiltyard import Refused
from tiltyard.host import open_save
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.host.jobs.discord import check_address
from tiltyard.host.jobs.runner import running_jobs
from tiltyard.host.jobs.webhook import Webhook
from tiltyard.render import render_parts

PATH = "/api/webhooks/123/sEcReT-t0ken"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        mock.asked.append(
            (self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        )
        mock.may_answer.wait(30)
        status, headers, body = mock.answers.pop(0) if mock.answers else (200, {}, "{}")
        if status == 200:
            mock.posted.append(mock.asked[-1][1]["content"])
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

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
        expected += render_parts(host.view().news(entry), "discord")
        drain(hook, 1000 * entry.number)
    assert mock.posted[1:] == expected and len(expected) > 3
    for path, message in mock.asked:
        assert path == f"{PATH}?wait=true"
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
    assert mock.posted[1:] == render_parts(host.view().post(), "discord")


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
    assert mock.posted[1:] == render_parts(host.view().news(entry), "discord")
    desk = hall.owner().get("/t/1/gm").page.select_one("#text-1").get_text()
    for post in ("".join(mock.posted), desk):
        assert "In turn 2, the GM retyped the orders of Hamon" in post
        assert (post.count("Turn 2 \u2013"), post.count("Turn 3 \u2013")) == (1, 1)
