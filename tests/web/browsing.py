"""For tests that share one served save, each with a tournament of its own."""

import http.client
import secrets
from urllib.parse import urlsplit

from web.hall import Hall, sheet_texts

import tiltyard
from tiltyard.host import HostSettings


class Stage:
    def __init__(self, save, server, phone):
        self.hall, self.phone, (_, self.address, self.owner) = Hall(save), phone, server

    def tournament(self, rules="kingdom", field=2, draw=True, house=None, **settings):
        house, name = tiltyard.house_rules(rules, house), secrets.token_hex(4)
        self.host = host = self.hall.save.new(house, name, HostSettings(**settings), seed=7)
        self.base = f"{self.address}/t/{host.id}"
        if field:
            host.enter("\n".join(sheet_texts(rules)[:field]))
        if draw:
            host.draw(list(host.view().ids))
        return host

    def link(self, name):
        token = self.hall.site.links.for_players(self.host, [name])[name]
        return f"{self.address}/key#{token}"

    def player(self, name):
        page = self.phone(self.link(name))
        page.wait_for_url("**/player/*")
        return page

    def gm(self, path="", **options):
        page = self.phone(self.owner, **options)
        if options.get("java_script_enabled") is False:
            page.get_by_label("Paste the whole link").fill(self.owner)
            page.keyboard.press("Enter")
        page.wait_for_url("**/host")
        page.goto(f"{self.base}/gm{path}")
        return page


def unfold(page, title):
    page.locator("summary", has_text=title).first.click()


def lose_the_answer(page, ending, cut_off=False):
    """The next such form reaches the server, and the browser hears nothing or an error."""

    def forward(route):
        asked, where = route.request, urlsplit(route.request.url)
        line = http.client.HTTPConnection(where.netloc)
        headers = {k: v for k, v in asked.all_headers().items() if k in ("cookie", "content-type")}
        line.request("POST", where.path, asked.post_data_buffer, headers)
        assert line.getresponse().status in (200, 303)
        line.close()
        route.abort() if cut_off else route.fulfill(status=204)

    page.route(f"**/{ending}", forward, times=1)
