"""A site to test, and visitors who use its real forms as a browser without JavaScript would."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from threading import Barrier

from bs4 import BeautifulSoup
from jinja2 import BytecodeCache

import tiltyard
from tiltyard.host import HostSettings
from tiltyard.web.app import create_app
from tiltyard.web.site.shared import Site


class Visitor:
    def __init__(self, app):
        self.client = app.test_client()
        self.response = self._page = None

    def twin(self, app):
        """The same browser with a request of its own under way, perhaps to another server."""
        twin, name = Visitor(app), app.config["SESSION_COOKIE_NAME"]
        twin.client.set_cookie(name, self.client.get_cookie(name).value)
        return twin

    def get(self, path, status=200):
        return self._seen(self.client.get(path, follow_redirects=True), status)

    def _seen(self, response, status):
        self.response, self._page = response, None
        assert response.status_code == status, self.text
        return self

    @property
    def page(self):
        self._page = self._page or BeautifulSoup(self.response.text, "html.parser")
        return self._page

    @property
    def text(self):
        page = self.page
        return " ".join((page.main or page).get_text(" ").split())

    @property
    def path(self):
        return self.response.request.path

    def form(self, ending):
        """The action and present values of the page's first form whose action ends so."""
        form = self.page.select_one(f'form[action$="{ending}"]')
        assert form, f"no form for {ending} in: {self.text}"
        values = {}
        for box in form.select("input[name], select[name], textarea[name]"):
            if box.name == "select":
                value = (box.select_one("[selected]") or box.option)["value"]
            elif box.name == "textarea":
                value = box.get_text().removeprefix("\n")
            elif box["type"] in ("radio", "checkbox", "file") and not box.has_attr("checked"):
                continue
            else:
                value = box.get("value", "on")
            values.setdefault(box["name"], []).append(value)
        return form["action"], values

    def send(self, form, changes=(), /, status=200, **named):
        action, values = self.form(form) if isinstance(form, str) else form
        data = {k: v for k, v in (values | dict(changes) | named).items() if v is not None}
        return self._seen(self.client.post(action, data=data, follow_redirects=True), status)

    def confirm(self):
        """Say yes to a preview."""
        assert "Nothing is changed yet" in self.text
        return self.send(self.path)

    def open(self, token, status=200):
        return self.get("/key").send("/key", link=f"http://localhost/key#{token}", status=status)


class Hall:
    def __init__(self, save, **options):
        self.now = datetime(2027, 3, 20, 12, tzinfo=UTC)
        self.save, self.site, save.now = save, Site(save, **options), lambda: self.now
        self.app = create_app(self.site)
        self.app.testing = True
        self.app.jinja_env.bytecode_cache = _Compiled()

    def visitor(self):
        return Visitor(self.app)

    def owner(self):
        return self.visitor().open(self.site.links.for_owner())

    def player(self, host, name):
        return self.visitor().open(self.site.links.for_players(host, [name])[name])

    def tournament(self, rules="kingdom", field=2, draw=True, name=None, **settings):
        """Of the first example sheets, without their standing orders, paired in that order."""
        host = self.save.new(tiltyard.house_rules(rules), name, HostSettings(**settings), seed=7)
        if field:
            host.enter("\n".join(sheet_texts(rules)[:field]))
        if draw:
            host.draw(list(host.view().ids))
        return host


class _Compiled(BytecodeCache):
    """Templates are compiled once for all tests."""

    buckets = {}

    def load_bytecode(self, bucket):
        bucket.code = self.buckets.get(bucket.key)

    def dump_bytecode(self, bucket):
        self.buckets[bucket.key] = bucket.code


def together(*jobs):
    barrier = Barrier(len(jobs))

    def run(job):
        barrier.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@cache
def sheet_texts(rules="kingdom"):
    sheets = tiltyard.example_sheets(rules, lenient=True)
    return tuple(tiltyard.write_sheets([sheet.public()]) for sheet in sheets)


@contextmanager
def serving(target, *options):
    """Runs `tiltyard serve`, and gives the process, its address and the GM's link."""
    command = [sys.executable, "-m", "tiltyard", "serve", str(target), "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            lines = [process.stdout.readline() for _ in range(2)]
            assert all(lines), process.stderr.read()
            address, link = (line.split()[-1] for line in lines)
            yield process, address.rstrip("/"), link
        finally:
            process.terminate()
