"""In Chromium: each page says what its user needs, and a form seals what it shows."""

import re
import sys
from pathlib import Path

import pytest
from helpers import need
from playwright.sync_api import expect
from web.browsing import unfold
from web.hall import sheet_texts
from web.test_browser import browser, fits, phone, press, server  # noqa: F401

from tiltyard import rulesets
from tiltyard.host import Viewer
from tiltyard.host.clock.timetable import Timetable
from tiltyard.host.jobs.deadlines import Deadlines

pytestmark = pytest.mark.long
A, B = "Aveline the Bold", "Bertran Oakenshaw"
AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")


def picked(page):
    return page.locator("#order :checked").evaluate_all("all => all.map(one => one.value)")


def test_the_form_follows_the_plan_and_a_tap_beats_earlier_words(stage):
    host = stage.tournament(pace="choice")
    page = stage.player(A)
    for words, shown in (("best", "best"), ("Eagle, Lion, Boar", "Eagle")):
        unfold(page, "Write it out")
        page.get_by_label("Your order in words").fill(words)
        press(page, "Seal these words")
        expect(page.locator("#receipt")).to_contain_text(shown)
        assert picked(page)[0] == f"bout 1: {shown}"
    page.locator("#order").get_by_role("group", name="Bout 3").get_by_label("Eagle").check()
    press(page, "Seal my order")
    expect(page.locator("#receipt")).to_contain_text("Eagle, Lion, Eagle")
    page.locator("#order").get_by_role("group", name="Bout 1").get_by_label("Boar").check()
    host.advance(force=True)
    page.reload()  # the draft was for a turn that is past
    expect(page.locator("#order")).to_contain_text(re.compile(r"Bout 2\s*Your plan is .*Lion"))
    assert picked(page) == ["Lion"]
    press(page, "Keep to my plan")
    expect(page.locator("#receipt")).to_be_visible()
    host.advance(force=True)
    assert host.view().replay(0).steps[2].choices[0] == "Lion"

    host = stage.tournament("spearfall")
    fighter = host.view().tournament.sheets[host.view().called[0]]
    coach = stage.player(fighter.name).locator("#order").get_by_role("group", name="Coach")
    expect(coach).to_contain_text(fighter.team[0].name)


def test_a_reopened_basket_and_its_draft_keep_every_row(stage):
    host = stage.tournament(field=4)
    host.advance(force=True)
    name = host.view().called[0]
    host.correct(name, ["ducats=2000", "Lances=Teak, Spruce, Spruce"], "a gift")
    written = host.order(name, "train Eye; sell 2 Spruce; buy 3 Teak; buy Scalemail").order
    page = stage.player(name)
    page.get_by_role("radio", name="Train Muscle").first.check()
    rows = page.locator("#order [data-basket] select")
    for _ in range(3):
        rows.last.select_option("buy Spruce Lance")
    rows.nth(-3).select_option("")
    page.reload()
    press(page, "Seal my order")
    expect(page.locator("#receipt")).to_contain_text("train Muscle")
    wanted = written.replace("Eye", "Muscle") + "; buy Spruce Lance" * 2
    assert host.view(Viewer(name)).orders[name].text == wanted


def test_a_rest_day_shows_the_next_opponent_what_waits_and_the_present_round(stage):
    host = stage.tournament(field=8)
    host.advance(force=True)
    first, second, *_ = (one.winner for one in host.view().tournament.fixtures())
    host.order(first, "attend services")
    host.advance(force=True)
    host.advance(force=True)
    host.modify(first, "to hit", 2, "a tailwind")
    page, knight = stage.player(first), host.view().tournament.sheets[first]
    expect(page.locator("#next")).to_contain_text(f"Your next opponent is {second}")
    for words in ("Maiden", f"+2 {knight.blessings[0]}", '+2 on your next roll for "to hit"'):
        expect(page.locator("#condition")).to_contain_text(words)
    page.get_by_role("link", name="See the lists").click()
    assert 0 <= page.get_by_role("heading", name="Half-finals").bounding_box()["x"] < 200


def test_the_tabs_keep_to_one_row_and_the_boards_fit(stage):
    host = stage.tournament(field=4, show_odds=True)
    host.advance(force=True)
    gm = stage.gm()
    for page in (stage.player(host.view().called[0]), gm):
        assert page.locator(".tabs").bounding_box()["height"] < 60
        for tab in page.locator(".tabs a").all():
            expect(tab).to_be_in_viewport(ratio=0.95)
    gm.goto(stage.base)
    fit = "all => all.every(x => x.scrollWidth <= x.clientWidth)"
    assert gm.locator(".board .scroll:visible").evaluate_all(fit)


def test_one_save_adds_many_entries_and_they_outlast_a_reload_and_a_refusal(stage):
    host = stage.tournament("spearfall", draw=False)
    gm = stage.gm("/settings")
    unfold(gm, "House rules")
    unfold(gm, "Stances")
    new, added = gm.locator("[data-new^=stances]"), {"Low": 1, "wild": 2, "High": 3}
    for at, (name, ac) in enumerate(added.items()):
        new.last.locator("summary").click()
        new.last.get_by_label("Called").fill(name)
        new.nth(at).locator("[name$='.ac']").fill(str(ac))
    gm.reload()
    press(gm, "Save the house rules")
    expect(gm.get_by_role("alert")).to_contain_text('there is "wild" already')
    new.nth(1).get_by_label("Called").fill("Middle")
    press(gm, "Save the house rules")
    expect(gm.get_by_text("The house rules are saved")).to_be_visible()
    stances = host.view().house.stances
    assert [stances[name].ac for name in ("Low", "Middle", "High")] == [1, 2, 3]


def test_the_gm_gets_receipts_and_sees_a_paused_clock(stage):
    host = stage.tournament()
    Deadlines(host).set(Timetable.read("UTC", "2099-04-01T20:00", 1, "days"), False)
    gm = stage.gm(timezone_id="UTC", locale="en-GB")
    unfold(gm, "Paste many orders")
    gm.get_by_label("Orders", exact=False).and_(gm.locator("textarea")).fill(
        f"{A}: Boar\n{B}: Egal"
    )
    press(gm, "Seal the orders")
    expect(gm.locator("#receipts")).to_contain_text(f"{A}, for turn 1: Stances: Boar")
    expect(gm.get_by_role("alert")).to_have_text(re.compile(f"^{B}: .*did you mean Eagle"))
    press(gm, "Pause the clock")
    expect(gm.locator("#roll-call")).to_contain_text(re.compile("paused.*1 Apr, 20:00"))


def test_a_programme_is_picked_and_a_sheet_is_completed_for_it(stage):
    stage.tournament()
    gm = stage.gm()
    gm.get_by_role("link", name="Host").click()
    gm.get_by_label("Its name").fill("Pentecost")
    gm.get_by_role("link", name="Pendragon").click()
    for event in ("archery", "falconry"):
        gm.get_by_label("Programme").last.select_option(event)
    press(gm, "Open the entries")
    page = stage.phone(gm.get_by_label("Where players sign up").input_value())
    expect(page.locator("#needs")).to_have_text("ArcheryBowFalconryFalconry")
    page.get_by_role("textbox", name="Name").fill("Sir Ed")
    page.get_by_label("for the archery").fill("12")
    press(page, "Sign up")
    expect(page.get_by_text("For the falconry, this sheet still needs Falconry")).to_be_visible()
    gm.reload()
    press(gm, "Admit Sir Ed")
    expect(gm.get_by_text("Admitted Sir Ed")).to_be_visible()
    page.get_by_role("link", name="Complete my sheet").click()
    page.get_by_label("for the falconry").fill("9")
    press(page, "Send the changes")
    expect(page.get_by_text("Your change is before the GM")).to_be_visible()
    gm.reload()
    expect(gm.get_by_text("Falconry from none to 9")).to_be_visible()
    press(gm, "Admit Sir Ed")
    expect(page.locator(".numbers")).to_have_text("Bow12Falconry9")


@pytest.mark.parametrize("rules", rulesets.names())
def test_a_replay_begins_at_the_beginning_and_advice_fits(stage, rules):
    stage.tournament(rules).advance(force=True)
    page = stage.phone(f"{stage.base}/match/1")
    expect(page.locator(".passage:visible")).to_have_attribute("data-step", "0")
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    press(page, "Next")
    expect(page.locator(".passage:visible")).to_have_attribute("data-step", "1")
    for part in (".versus:visible", ".passage:visible p", "[data-replay=next]"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    page.goto(f"{stage.address}/odds/{rules}")
    press(page, "Work out the odds")
    expect(page.locator(".versus")).to_be_visible()
    assert page.locator(".scroll").evaluate_all(
        "all => all.every(x => x.scrollWidth <= x.clientWidth)"
    )


@pytest.mark.parametrize(
    ("rules", "scheme", "width"),
    [("kingdom", "light", 375), ("pendragon", "dark", 375), ("spearfall", "light", 1280)],
)
def test_axe_finds_no_fault_and_no_page_speaks_of_the_command_line(stage, rules, scheme, width):
    need(AXE.exists(), "axe-core")
    faults = []

    def check(*paths):
        for path in paths or [None]:
            if path is not None:
                page.goto(stage.base + path if path[:2] != "//" else stage.address + path[1:])
            page.wait_for_load_state()
            page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
            page.evaluate(AXE.read_text())
            for one in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]:
                faults.append((page.url[:60], one["id"], one["nodes"][0]["html"][:150]))
            said = page.locator("main").inner_text()
            faults.extend(re.findall(r" --[a-z].*|TOML.*|\bline \d.*", said))
            assert width > 375 or fits(page), page.url

    def submit(button):
        with page.expect_navigation():
            press(page, button)
        check()

    host = stage.tournament(rules, field=4, draw=False, show_odds=True)
    page = stage.gm(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    check("//", "//key", "//nowhere", f"//host/new/{rules}", f"//build/{rules}", f"//odds/{rules}")
    submit("Work out the odds")
    check("", "/sign-up")
    page.get_by_label("Your sheet").fill("Name: Nobody\nAC: many\nEye: many\nSIZ: many")
    submit("Send it to the GM")
    page.get_by_label("Your sheet").fill(sheet_texts(rules)[4] + "Colour of eyes: x\n")
    submit("Send it to the GM")
    check(page.url.removeprefix(stage.base) + "/sheet", "/gm")
    host.draw()
    page.goto(stage.link(name := host.view().called[0]))
    page.wait_for_url("**/player/*")
    check(own := page.url.removeprefix(stage.base), f"{own}/counsel", "/gm")
    host.advance(force=True)
    check(own, "", "/story", "/story/0", "/sheets", "/luck", "/chances", "/match/1")
    check("/gm/posts", "/gm/invent", f"/gm/mend?turn=1&correct={name}")
    submit("Undo it")
    check("/gm/players")
    submit("missing link")
    while not host.view().champion:
        host.advance(force=True)
    check("", "/gm", "/gm/settings")
    submit("Hand it over")
    assert not faults, "\n".join(map(str, faults))
