"""The table's pages in real Chromium: the keyboard, phones, and a line that drops."""

import random
import time
from collections import Counter
from datetime import UTC, datetime

import pytest
from helpers import need
from playwright.sync_api import expect
from web.browsing import lose_the_answer
from web.test_browser import browser, fits, phone, press, server  # noqa: F401
from web.test_browser_pages import AXE

from tiltyard.host import verify
from tiltyard.table.joining import Codes

# ruff: noqa: F811
LONG = pytest.mark.long
FOCUS = """() => {
  const at = document.activeElement, boxes = at.form?.querySelectorAll("[data-die]") ?? [];
  return {
    tag: at.matches("[data-answer]") && at.tagName,
    options: at.closest("[data-numbered]")?.querySelectorAll("button").length,
    dice: [...boxes].map((box) => [+box.min, +box.max]),
  };
}"""


@pytest.fixture
def night(stage):
    """Starts a tournament. Gives its host, the GM's laptop at its game night, and more phones."""
    stage.hall.now = datetime.now(UTC)

    def join(name):
        door = f"{stage.base}/night/join/{Codes(stage.host).new(name)}"
        press(own := stage.phone(door, has_touch=True, is_mobile=True), f"I am {name}")
        own.wait_for_url("**/night")
        return own

    def start(rules, field=2, **options):
        host, gm = stage.tournament(rules, field), stage.phone(stage.owner, **options)
        gm.set_viewport_size({"width": 1280, "height": 800})
        gm.wait_for_url("**/host")
        gm.goto(f"{stage.base}/night")
        return host, gm, join

    return start


def answered(page, *keys):
    """Presses keys, and waits for the page that answers them."""
    with page.expect_response(lambda x: x.request.method == "POST" and "/tally/" not in x.url):
        for key in keys:
            page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]", state="attached")


def delay_until(shown):
    began = time.monotonic()
    shown.wait_for()
    return time.monotonic() - began


def typed(number, most):
    return [*str(number), *["Enter"] * (number * 10 <= most)]


def step(page, luck):
    """Gives the next answer by the keyboard alone, and says how many presses that took."""
    presses, at = 0, page.evaluate(FOCUS)
    assert at["tag"], "the focus is not on the next answer"
    if at["tag"] != "INPUT" and not at["options"]:
        page.wait_for_timeout(320)  # sooner, an Enter would belong to the last number
    if at["tag"] == "SUMMARY":
        page.keyboard.press("Enter")
        page.wait_for_selector(":focus:not(summary)")
        presses, at = 1, page.evaluate(FOCUS)
    if at["options"]:
        keys = typed(luck.randint(1, at["options"]), at["options"])
    elif at["dice"]:
        keys = [key for low, high in at["dice"] for key in typed(luck.randint(low, high), high)]
    else:
        keys = ["s" if at["tag"] == "H2" else "Enter"]
    answered(page, *keys)
    assert not page.locator("main > [role=alert]:visible").count()
    return presses + len(keys), len(at["dice"])


def test_two_phones_and_the_gms_screen(night):
    host, gm, join = night("kingdom")
    first, second = host.view().ids
    host.orders(f"{first}: as usual\n{second}: as usual")
    gm.reload()
    answered(gm, "Enter")
    aveline = join(first)
    expect(aveline.get_by_text("Waiting for the GM")).to_be_visible()
    answered(gm, "Enter")

    gm.keyboard.press("Tab")
    gm.keyboard.press("Enter")
    expect(gm.get_by_text(f"Only {second} may look")).to_be_visible()
    press(aveline, "Boar")
    expect(aveline.get_by_text(f"{first}: ready")).to_be_visible()
    expect(gm.locator(".hand-over")).to_have_count(1)
    answered(gm, "4")
    delays = [delay_until(aveline.get_by_role("heading", name="to hit"))]
    assert all(stance in aveline.locator(".latest").text_content() for stance in ("Boar", "Lion"))

    before = host.version().number
    assert fits(aveline) and aveline.locator(".keys button").first.bounding_box()["height"] >= 44
    aveline.get_by_role("button", name="7", exact=True).dblclick(delay=40)
    expect(gm.locator(".latest")).to_contain_text("7 (by hand)")
    assert host.version().number == before + 1
    answered(gm, "u")
    delays.append(delay_until(aveline.locator(".latest:not(:has-text('7 (by hand)'))")))
    assert min(delays) < 1  # a busy machine may hold one up
    expect(gm.get_by_label("The die")).to_be_focused()


@LONG
def test_what_is_typed_outlasts_news_a_reload_and_a_cut_line(night):
    host, gm, join = night("kingdom", 4)
    while not host.view().tournament.resting:
        host.advance(force=True)
    first, second, *others = host.view().called
    host.orders("\n".join(f"{name}: as usual" for name in others))
    host.correct(first, ["ducats+=2000"], "a prize")
    own, other = join(first), join(second)
    gm.reload()
    answered(gm, "Enter")
    expect(own.locator(".tally")).to_contain_text("After this order")
    expect(own.locator("[data-basket]").last.locator("select")).to_have_count(1)
    own.get_by_label("Train Muscle").check()
    basket = own.locator("[data-basket]").last.locator("select")
    for row in range(5):
        basket.nth(row).select_option(index=1)
    basket.nth(1).select_option("")
    filled = "[...new FormData(document.querySelector('form.order'))].slice(2).filter(x => x[1])"
    order = own.evaluate(filled)
    other.get_by_text("Write it out").click()
    other.get_by_label("Your order in words").fill("train Eye; sell my horse")
    press(other, "Seal these words")
    other.get_by_label("Seal it anyway").check()
    press(other, "Seal these words")
    expect(own.get_by_text(f"{second}: ready")).to_be_visible()
    press(other, "Change my answer")
    expect(own.get_by_text(f"{second}: choosing")).to_be_visible()
    press(other, "Seal my order")
    expect(own.get_by_text(f"{second}: ready")).to_be_visible()
    assert own.evaluate(filled) == order
    own.reload()
    expect(own.get_by_label("Train Muscle")).to_be_checked()
    assert own.evaluate(filled) == order
    own.context.set_offline(True)
    press(own, "Seal my order")
    expect(own.get_by_text("The server doesn't answer")).to_be_visible()
    own.context.set_offline(False)
    muscle = host.view().tournament.sheets[first].muscle
    lose_the_answer(own, "answer/*", cut_off=True)
    press(own, "Seal my order")
    expect(own.get_by_text("Waiting for the GM")).to_be_visible()
    assert host.view().tournament.sheets[first].muscle == muscle + 1


@LONG
@pytest.mark.parametrize("rules", ["kingdom", "pendragon", "spearfall"])
def test_a_whole_night_by_the_keyboard_takes_one_to_three_presses_a_step(night, rules):
    host, gm, _ = night(rules, 2 if rules == "spearfall" else 3)
    luck, steps = random.Random(1), []
    while not gm.locator("#crowned").count():
        steps.append(step(gm, luck))
    presses = [count for count, _ in steps]
    print(rules, len(steps), "steps,", sum(presses), "presses:", sorted(Counter(presses).items()))
    assert all(count <= (4 if dice > 1 else 3) for count, dice in steps)
    assert verify(host.view().export()).by_hand


@LONG
@pytest.mark.parametrize(
    ("rules", "scheme"), [("kingdom", "light"), ("kingdom", "dark"), ("spearfall", "dark")]
)
def test_axe_finds_no_fault_in_a_game_night(night, stage, rules, scheme):
    need(AXE.exists(), "axe-core")
    (host, gm, _), luck, faults = night(rules, color_scheme=scheme), random.Random(1), []
    door = f"{stage.base}/night/join/{Codes(host).new(next(iter(host.view().ids)))}"
    own = stage.phone(door, color_scheme=scheme)

    def check(*pages):
        for page in pages:
            page.evaluate(AXE.read_text())
            found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            faults.extend((page.url, one["id"], one["nodes"][0]["html"][:150]) for one in found)
        assert fits(own)

    check(own)
    press(own, "I am")
    own.wait_for_url("**/night")
    for _ in range(8):
        own.reload()
        check(gm, own)
        step(gm, luck)
    assert faults == []


@LONG
@pytest.mark.parametrize("rules", ["kingdom", "pendragon", "spearfall"])
def test_one_match_by_the_keyboard(phone, server, rules):
    page, luck = phone(f"{server[1]}/table/{rules}"), random.Random(1)
    press(page, "Begin the match")
    page.wait_for_selector("[data-answer]:focus")
    wanted = page.locator("#wanted h2")
    first = wanted.text_content()
    step(page, luck)
    answered(page, "u")
    assert wanted.text_content() == first and fits(page)
    for _ in range(4):
        step(page, luck)
    asked = wanted.text_content()
    page.reload()
    assert wanted.text_content() == asked
    press(page, "Play it out")
    expect(wanted).to_contain_text(" wins")
    assert "100.0%" in page.locator(".versus").text_content()
