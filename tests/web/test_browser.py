"""`tiltyard serve` in its own process, and real Chromium at a phone's width."""

import re
import shutil
from contextlib import contextmanager

import pytest
from helpers import cli, cli_json, need
from playwright.sync_api import expect, sync_playwright
from web.browsing import unfold
from web.hall import Hall, serving, sheet_texts

from tiltyard.host import open_save
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.market import prices

OFFLINE = "--disable-quic --no-first-run --disable-background-networking --disable-component-update"


@contextmanager
def chromium(*more):
    program = need(shutil.which("chromium"), "Chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        flags = [*OFFLINE.split(), "--disable-sync", "--disable-gpu", *more]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    save = tmp_path_factory.mktemp("served") / "new.save"
    with serving(save) as (_, address, link):
        yield save, address, link


@pytest.fixture
def phone(browser, server):
    """Opens a page in a browser of its own. No script may fail, and nothing leave the server."""
    contexts, faults = [], []

    def open_page(address, **options):
        context = browser.new_context(viewport={"width": 375, "height": 700}, **options)
        contexts.append(context)
        context.set_default_timeout(30_000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda said: "Content Security" in said.text and faults.append(said.text)
        )
        page.on(
            "request", lambda asked: asked.url.startswith(server[1]) or faults.append(asked.url)
        )
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 375


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_a_gm_and_two_players_from_an_empty_save_to_a_champion(phone, server):
    save, address, link = server
    gm = phone(link, permissions=["clipboard-read", "clipboard-write"])
    gm.get_by_label("Its name").fill("The Whitsun Tourney")
    assert "#" not in gm.url
    press(gm, "Open the entries")
    gm.get_by_role("link", name="Settings").click()
    gm.get_by_label("The next deadline").fill("2099-07-01T20:00")
    gm.get_by_label("Time zone").fill("Europe/London")
    gm.get_by_label("as soon as all orders are in").check()
    press(gm, "Save the deadlines")
    expect(gm.get_by_text("Deadlines fall every 2 days")).to_be_visible()

    oda = phone(f"{address}/t/1/sign-up", timezone_id="Asia/Tokyo", locale="en-GB")
    oda.get_by_role("textbox", name="Name").fill("Oda")
    oda.get_by_role("group", name="Eye").get_by_label("3").check()
    oda.get_by_label("Steed").select_option("Courier")
    expect(oda.locator(".tally")).to_have_text(re.compile(r"4 points left\s+360 ducats left"))
    assert fits(oda)
    press(oda, "Sign up")
    expect(oda.get_by_text("Your sheet is before the GM")).to_be_visible()
    bram = phone(f"{address}/t/1/sign-up")
    bram.get_by_text("Paste or upload a sheet").click()
    bram.get_by_label("Your sheet").fill(sheet_texts()[1])
    press(bram, "Send it to the GM")
    bram = phone(bram.get_by_label("The link").input_value())  # on another device

    gm.get_by_role("link", name="Desk").click()
    press(gm, "Admit all 2")
    press(gm, "Make the draw")
    expect(gm.get_by_text("The draw is made")).to_be_visible()
    spectator = phone(address)

    # From here on nobody reloads a page.
    expect(oda.locator("#owed")).to_contain_text(re.compile(r"2 Jul, 0?4:00"))
    oda.get_by_role("group", name="Bout 1").get_by_role("radio").first.focus()
    for key in ("ArrowRight", "Tab", "ArrowLeft", "Enter"):
        oda.keyboard.press(key)
    expect(oda.locator("#receipt")).to_contain_text("Stances: Eagle, Lion, Lance")
    assert fits(oda)
    assert cli_json("status", save)["waiting_on"] == ["Bertran Oakenshaw"]
    bram.get_by_text("Write it out instead").click()
    bram.get_by_label("Your order in words").fill("Egal")
    press(bram, "Seal these words")
    expect(bram.get_by_role("alert")).to_contain_text("did you mean Eagle")
    expect(spectator.get_by_text("Oda: ready")).to_be_visible()
    press(bram, "Use my standing orders")

    expect(spectator.locator(".champion")).to_be_visible()
    champion = cli_json("status", save)["champion"]
    expect(spectator.locator(".champion h2")).to_have_text(champion)
    expect((oda if champion == "Oda" else bram).get_by_text("You are champion!")).to_be_visible()
    expect(gm.locator(".champion")).to_be_visible()
    press(gm, "BBCode")
    expect(gm.get_by_text("BBCode ✓")).to_be_visible()
    copied = gm.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines() == cli("post", save, "--format", "bbcode").stdout.splitlines()
    assert fits(gm) and fits(spectator)

    spectator.locator("a.tie").click()
    press(spectator, "Next")
    expect(spectator.locator(".passage:visible")).to_have_count(1)
    expect(spectator.locator(".passage:visible")).to_contain_text("Bout 1")
    assert fits(spectator)


def test_the_market_basket_and_the_order_form_seal_what_they_show(phone, server):
    with open_save(server[0]) as save:
        hall = Hall(save)
        host = hall.tournament(field=4, name="The Market")
        host.advance(force=True)
        name = host.view().called[0]
        host.correct(name, ["ducats=1000"], "a gift")
        token = hall.site.links.for_players(host, [name])[name]
        today = host.view().tournament
        armour = today.sheets[name].armour
        left = 1000 - 5 * prices(today.house, today.event)[Ware("lance", "Spruce")]
    page = phone(f"{server[1]}/key#{token}")
    receipt, tally, buy = page.locator("#receipt"), page.locator(".tally"), "[data-basket] select"
    page.get_by_text("Write it out instead").click()
    page.get_by_label("Your order in words").fill("train Eye")
    press(page, "Seal these words")
    expect(receipt).to_contain_text("train Eye")
    expect(tally).to_contain_text("1,000 ducats")

    page.get_by_role("radio", name="Train Muscle").check()
    for _ in range(5):
        page.locator(buy).last.select_option("buy Spruce Lance")
    expect(page.locator(buy)).to_have_count(7)
    expect(tally).to_contain_text(f"{left:,} ducats")
    assert fits(page)
    press(page, "Seal my order")
    expect(receipt).to_contain_text("train Muscle" + "; buy Spruce Lance" * 5)

    page.locator(buy).first.select_option(f"sell {armour}")
    expect(tally).to_contain_text("no armour")
    press(page, "Seal my order")
    expect(page.get_by_role("alert")).to_contain_text("Not sealed yet")
    press(page, "Seal it anyway")
    expect(receipt).to_contain_text(f"sell {armour}" + "; buy Spruce Lance" * 5)

    # While the answer to a form is on its way, more presses send nothing.
    posts = []
    page.route("**/standing", lambda route: posts.append(route.fulfill(status=204)))
    page.get_by_text("Standing orders", exact=True).click()
    for _ in range(3):
        press(page, "Save standing orders")
    assert len(posts) == 1


def test_a_draft_outlasts_a_reload_but_not_its_player(stage):
    host = stage.tournament()
    first, second = host.view().called
    page = stage.player(first)
    words = page.get_by_label("Your order in words")
    unfold(page, "Write it out instead")
    words.fill("Boar, Eagle")
    page.reload()
    expect(words).to_have_value("Boar, Eagle")
    page.goto(stage.link(second))
    expect(page.get_by_role("heading", name=second, level=1)).to_be_visible()
    page.wait_for_load_state()
    assert "Boar, Eagle" not in page.evaluate("JSON.stringify(sessionStorage)")
