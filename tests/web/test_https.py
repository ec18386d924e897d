"""The browser tests' main paths once more, in Chromium behind a proxy that speaks HTTPS."""

import re

import pytest
from playwright.sync_api import expect
from web.browsing import unfold
from web.hall import sheet_texts
from web.proxy import NAME, behind_https
from web.test_browser import (  # noqa: F401
    chromium,
    phone,
    press,
    test_a_gm_and_two_players_from_an_empty_save_to_a_champion,
    test_the_market_basket_and_the_order_form_seal_what_they_show,
)

from tiltyard.text import MAX_FILE_BYTES

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def browser():
    loopback = f"--host-resolver-rules=MAP {NAME} 127.0.0.1"
    with chromium(loopback, "--ignore-certificate-errors") as launched:
        yield launched


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with behind_https(tmp_path_factory.mktemp("proxied")) as served:
        yield served


def test_the_cookie_is_secure_and_links_bear_the_public_address(stage):
    stage.tournament()
    gm = stage.gm("/players")
    (cookie,) = gm.context.cookies()
    assert cookie["name"].startswith("__Host-") and cookie["secure"] and cookie["httpOnly"]
    assert "max-age" in gm.reload().headers["strict-transport-security"]
    press(gm, "missing link")
    link = re.search(r"\S+/key#[\w-]+", gm.locator("textarea").first.input_value())[0]
    assert link.startswith(f"https://{NAME}:")
    stage.phone(link).wait_for_url(f"{stage.base}/player/*")


def test_the_proxy_lets_through_a_file_that_the_server_then_judges(stage):
    stage.tournament(field=0, draw=False)
    page = stage.phone(f"{stage.base}/sign-up")
    unfold(page, "Paste or upload a sheet")
    answers = {"x" * (MAX_FILE_BYTES + 1): "limit is", sheet_texts()[0]: "sheet is before the GM"}
    for text, answer in answers.items():
        file = {"name": "sheet.txt", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("[type=file]").set_input_files(file)
        press(page, "Send it to the GM")
        expect(page.locator("main")).to_contain_text(answer)
