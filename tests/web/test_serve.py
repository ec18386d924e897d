"""The `serve` and `gm-link` commands."""

import re
import runpy
import socket
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from helpers import cli
from web.hall import Hall, serving

from tiltyard.host import open_save


def test_every_start_prints_a_working_link_that_no_log_holds(hall, save_file):
    earlier = cli("gm-link", save_file).stdout.strip()
    with serving(save_file) as (process, address, link):
        with build_opener(ProxyHandler({})).open(link) as preview:
            assert b"Your private link" in preview.read()
        process.terminate()
        assert link.partition("#")[2] not in "".join(process.communicate())
    assert link.startswith(f"{address}/key#") and address.startswith("http://127.0.0.1:")
    tokens = [one.partition("#")[2] for one in (earlier, link)]
    visitors = [hall.visitor().open(token) for token in tokens]
    assert [visitor.path for visitor in visitors] == ["/host"] * 2
    newest = cli("gm-link", save_file, "--revoke", "--url", "https://lists.example").stdout
    assert newest.startswith("https://lists.example/key#")
    for visitor in visitors:
        visitor.get("/host", 403)


def test_behind_an_https_proxy_a_link_signs_in(save_file):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = "https://lists.example"
    with serving(save_file, "--port", str(port), "--url", site) as (_, _, link):
        proxy = HTTPConnection("127.0.0.1", port)
        headers = {"Host": "lists.example", "X-Forwarded-For": "192.0.2.1"}
        proxy.request("GET", "/key", headers=headers)
        door = proxy.getresponse()
        csrf = re.search(r'csrf_token" value="([^"]+)', door.read().decode())[1]
        headers["Cookie"] = door.getheader("Set-Cookie").partition(";")[0]
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        for referrer, status in (("https://other.example/", 400), (f"{site}/key", 303)):
            form = urlencode({"csrf_token": csrf, "link": link})
            proxy.request("POST", "/key", form, headers | {"Referer": referrer})
            with proxy.getresponse() as answer:
                assert (answer.status, bool(answer.read())) == (status, True)
        proxy.close()
    assert link.startswith(f"{site}/key#")


def test_a_browser_stays_signed_in_across_a_restart(hall, save_file):
    owner = hall.owner()
    with open_save(save_file) as save:
        owner.client.application = Hall(save).app
        assert owner.send("/new/kingdom").path == "/t/1/gm"


def test_serve_refuses_what_it_cannot_do(save_file, tmp_path):
    assert "--url" in cli("serve", save_file, "--host", "0.0.0.0", code=1).stderr
    assert "write it like" in cli("serve", save_file, "--url", "lists.example/x", code=1).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli("serve", save_file, "--port", taken.getsockname()[1], code=1).stderr
    notes = tmp_path / "notes.txt"
    notes.write_text("not a save")
    assert "not a Tiltyard save" in cli("serve", notes, code=1).stderr
    assert notes.read_text() == "not a save"


@pytest.mark.long
@pytest.mark.parametrize("target", ["save_file", "postgres_url"])
def test_under_load_no_order_is_lost_and_each_turn_resolves_once(request, target):
    load = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "load.py"))
    figures, _ = load["measure"](str(request.getfixturevalue(target)), turns=2)
    assert (figures.sent, figures.lost, figures.not_once) == (4 + 121, 0, 0)
