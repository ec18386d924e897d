"""In Chromium: nothing happens twice, and nothing typed is lost."""

import re

import pytest
from playwright.sync_api import expect
from web.browsing import lose_the_answer, unfold
from web.hall import sheet_texts
from web.test_browser import browser, phone, press, server  # noqa: F401

from tiltyard.host import Viewer
from tiltyard.host.access.signups import SignUps
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.jobs.deadlines import Deadlines

pytestmark = pytest.mark.long
A, B = "Aveline the Bold", "Bertran Oakenshaw"


def drafts(page):
    return page.evaluate("JSON.stringify([{...sessionStorage}, {...localStorage}])")


def test_a_second_tap_does_not_land_on_the_next_page(stage):
    stage.tournament(field=0, draw=False)
    page = stage.phone(f"{stage.base}/sign-up")
    page.get_by_role("textbox", name="Name").fill("Oda")
    page.add_init_script(
        "addEventListener('DOMContentLoaded', () => "
        "window.blocked = getComputedStyle(document.querySelector('main a')).pointerEvents)"
    )
    press(page, "Sign up")
    page.wait_for_url("**/player/*")
    expect(page.get_by_role("button", name="Forget my links")).to_be_hidden()
    assert page.evaluate("window.blocked") == "none"
    press(page, "Take it back")
    expect(page.get_by_label("Your sheet")).to_be_visible()


def test_a_second_click_acts_no_more_and_shows_the_links(stage):
    host = stage.tournament(draw=False)
    gm = stage.gm(java_script_enabled=False)

    def twice(ending, button):
        lose_the_answer(gm, ending)
        press(gm, button)
        press(gm, button)

    unfold(gm, "Fill up with stock")
    twice("add-stock", "Add them")
    expect(gm.get_by_text("The stock opponents are entered")).to_be_visible()
    assert len(host.view().stock) == 1

    host.draw()
    Deadlines(host).set(Timetable.read("UTC", "2099-04-01T20:00", 1, "days"), False)
    gm.reload()
    twice("clock", "Extend by 1 day")
    expect(gm.locator("#roll-call")).to_contain_text("02 Apr 2099")

    purse = host.view().tournament.sheets[A].ducats
    gm.goto(f"{stage.base}/gm/mend?correct={A}")
    gm.get_by_label("Ducats").fill("+50")
    gm.locator("#correction").get_by_label("Reason").fill("a missed prize")
    press(gm, "Correct it")
    expect(gm.get_by_text(f"Ducats from {purse} to {purse + 50}")).to_be_visible()
    twice("correct", "Go ahead")
    expect(gm.get_by_label("Ducats")).to_have_value(str(purse + 50))

    gm.get_by_role("link", name="Players").click()
    twice("links", "Make the 2 missing links")
    links = gm.locator("#new-link").input_value()
    gm.get_by_role("link", name="Settings").click()
    unfold(gm, "Hand over")
    twice("hand-over", "Hand it over")
    tokens = re.findall("#(.+)", f"{links}\n{gm.locator('#new-link').input_value()}")
    assert [stage.hall.site.links.find(one).role for one in tokens] == ["player", "player", "gm"]


def test_a_sign_up_whose_answer_is_lost_keeps_its_boxes_and_gets_its_link(stage):
    host = stage.tournament(field=0, draw=False)
    page = stage.phone(f"{stage.base}/sign-up")
    page.get_by_role("textbox", name="Name").fill("Oda")
    page.get_by_role("group", name="Eye").get_by_label("3").check()
    unfold(page, "Standing orders")
    page.get_by_label("When Behind").select_option("Boar")
    lose_the_answer(page, "built", cut_off=True)
    press(page, "Sign up")
    page.wait_for_url("chrome-error://**")
    page.go_back()
    expect(page.locator(".tally")).to_contain_text("4 points left")
    press(page, "Sign up")
    expect(page.get_by_label("The link")).to_have_value(re.compile("key#."))
    assert len(SignUps(host).numbers()) == 1 and "Boar" not in drafts(page)

    press(page, "Take it back")
    expect(page.get_by_label("Your sheet")).to_have_value(re.compile("When Behind: Boar"))
    page.reload()
    expect(page.get_by_label("Your sheet")).to_have_value(re.compile("When Behind: Boar"))


def test_an_order_outlasts_the_other_forms_a_cut_line_and_being_taken_back(stage):
    host = stage.tournament(field=4)
    page = stage.player(A)
    boar = page.locator("#order").get_by_role("group", name="Bout 2").get_by_label("Boar")
    boar.check()
    unfold(page, "Order ahead")
    page.get_by_label("Your next order").fill("train Eye")
    unfold(page, "Standing orders")
    page.get_by_label("Or in words").fill("When Behind: Unicorn")
    press(page, "Save these words")
    expect(page.get_by_role("alert")).to_contain_text("Unicorn")
    page.get_by_label("Or in words").fill("When Behind: Lion")
    press(page, "Save these words")
    expect(page.get_by_text("Your standing orders are saved")).to_be_visible()
    expect(page.get_by_label("Or in words")).to_have_value("")
    expect(page.locator("#standing .draft")).to_have_count(0)
    expect(page.get_by_label("Your next order")).to_have_value("train Eye")
    press(page, "Seal it ahead")
    press(page, "Take it back")
    expect(page.get_by_text("Taken back")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Your next order")).to_have_value("train Eye")
    expect(boar).to_be_checked()

    page.context.set_offline(True)
    press(page, "Seal my order")
    expect(page.get_by_text("No answer came")).to_be_visible()
    page.context.set_offline(False)
    for stance in ("Boar", "Lion", "Boar"):
        page.locator("#order").get_by_role("group", name="Bout 2").get_by_label(stance).check()
        press(page, "Seal my order")
        expect(page.locator("#receipt")).to_contain_text(f"Lance, {stance}, Lance")
        assert f"Lance, {stance}, Lance" in host.view(Viewer(A)).orders[A].text
    assert "Boar" not in drafts(page)


def test_a_refused_form_and_a_preview_that_is_left_keep_what_was_typed(stage):
    host = stage.tournament("spearfall")
    gm = stage.gm("/invent")
    for title in ("Change house rules", "Stances", "Wild"):
        unfold(gm, title)
    gm.locator('[name="house-stances.Wild.hit"]').fill("-5")
    gm.get_by_label("Fights per tie").fill("2")
    gm.get_by_role("textbox", name="Reason").fill("too strong")
    press(gm, "Change them")
    expect(gm.get_by_role("alert")).to_contain_text("Fights per tie must be odd")
    gm.get_by_label("Fights per tie").fill("5")
    gm.reload()
    expect(gm.locator('[name="house-stances.Wild.hit"]')).to_be_visible()
    press(gm, "Change them")
    expect(gm.get_by_text("The house rules are changed")).to_be_visible()
    assert (host.view().house.stances["Wild"].hit, host.view().house.fights_per_tie) == (-5, 5)
    expect(gm.locator(".draft")).to_have_count(0)

    gm.goto(f"{stage.base}/gm/mend?correct={host.view().called[0]}")
    gm.get_by_label("AC", exact=True).fill("19")
    gm.locator("#correction").get_by_label("Reason").fill("a shield")
    press(gm, "Correct it")
    gm.get_by_role("link", name="Leave it be").click()
    expect(gm.get_by_label("AC", exact=True)).to_have_value("19")
    press(gm, "Clear it")
    gm.reload()
    expect(gm.get_by_label("AC", exact=True)).to_have_value("15")


def test_odds_and_build_have_addresses_and_follow_a_sheet_to_its_game(stage):
    sheet = sheet_texts("pendragon")[3] + "Swrod: 3\n"
    page = stage.phone(f"{stage.address}/odds")
    page.get_by_label("First sheet").fill(sheet)
    page.get_by_role("link", name="Spearfall").click()
    expect(page.get_by_label("First sheet")).to_have_value(sheet)
    press(page, "Work out the odds")
    expect(page.locator("[aria-current]")).to_have_text("Pendragon")
    expect(page.get_by_text("Swrod looks like a misspelling")).to_be_visible()
    assert not re.search(r"line \d", page.locator("main").inner_text())
    chance = page.locator(".versus").text_content()
    assert stage.phone(page.url).locator(".versus").text_content() == chance

    page.get_by_role("link", name="Build").click()
    page.get_by_role("textbox", name="Name").fill("Oda")
    page.get_by_label("Steed").select_option("Courier")
    press(page, "Write the sheet")
    written = page.get_by_label("The sheet").input_value()
    friend = stage.phone(page.url)
    expect(friend.get_by_label("The sheet")).to_have_value(written)
    expect(friend.get_by_label("Steed")).to_have_value("Courier")
    press(page, "See its odds")
    expect(page.locator(".versus")).to_contain_text("Oda")
    page.go_back()
    expect(page.get_by_label("The sheet")).to_have_value(written)
    page.go_back()
    expect(page.get_by_label("Steed")).to_have_value("Courier")
    page.go_back()
    assert page.locator(".versus").text_content() == chance
