"""The pages as people use them, without JavaScript."""

import io
import json
from datetime import timedelta

import pytest
from helpers import cli
from web.hall import sheet_texts

import tiltyard
from tiltyard import rulesets
from tiltyard.api.odds import percent
from tiltyard.host import GM, Viewer, verify
from tiltyard.render import render

A, B = "Aveline the Bold", "Bertran Oakenshaw"
GM_PAGES = ("/gm", "/gm/posts", "/gm/players", "/gm/mend", "/gm/settings")


def check_markup(visitor):
    page = visitor.page
    for box in page.select("input:not([type=hidden]), select, textarea"):
        assert box.find_parent("label") or box.get("aria-label"), box
    assert all(button.get_text(strip=True) for button in page.select("button"))
    assert len(page.select("h1")) == 1
    assert not page.select("script:not([src]), style, [style], [onclick], [onerror], blink")
    ids = [one["id"] for one in page.select("[id]")]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("pace", ["match", pytest.param("choice", marks=pytest.mark.long)])
@pytest.mark.parametrize("rules", rulesets.names())
def test_from_sign_up_to_champion_with_markup_for_names(hall, rules, pace):
    gm = hall.owner().get(f"/host/new/{rules}")
    gm.send(f"/new/{rules}", name="<blink>Cup</blink>", pace=pace, show_odds="on")
    names = ["<blink>Aldo", '"><blink a="{{ 7*7 }}&amp;']
    players = {}
    for name, sheet in zip(names, sheet_texts(rules), strict=False):
        sheet = f"Name: {name}\n{sheet.partition(chr(10))[2]}"
        players[name] = hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=sheet)
        assert "before the GM" in players[name].text
    check_markup(gm.get("/t/1/gm"))
    gm.send("/admit").send("/draw")
    host = hall.save.tournament()

    def look_round(*more):
        for path in ("", "/story", "/sheets", *GM_PAGES, *more):
            check_markup(gm.get(f"/t/1{path}"))
        for name, player in players.items():
            check_markup(player.get(player.path.removesuffix("/order")))
            assert player.page.h1.span.text == name

    look_round("/chances")
    while not (view := host.view()).champion:
        for name in view.called if view.turn <= 3 else ():
            assert (
                f"Sealed for turn {view.turn}"
                in players[name].get(players[name].path).send("/order").text
            )
        if view.turn <= 3:
            gm.get("/t/1/gm").send("/advance")
        else:
            host.advance(force=True)
    look_round("/match/1")
    assert gm.get("/").page.select_one(".champion h2").text == view.champion
    assert verify(json.loads(gm.get("/t/1/record.json").response.text)).champion == view.champion


@pytest.mark.parametrize(
    "house",
    [{"field": "round robin"}, {"field": "gauntlet"}, {"programme": ["archery", "melee", "joust"]}],
    ids=str,
)
def test_other_kinds_of_field_show_every_played_match(hall, house):
    host = hall.save.new(tiltyard.house_rules("pendragon", house), seed=1)
    host.enter("\n".join(sheet_texts("pendragon")[:5]))
    host.draw()
    spectator = hall.visitor()
    while not host.view().champion:
        host.advance(force=True)
        watchable = [one["href"] for one in spectator.get("/").page.select("a.tie")]
        assert sorted(watchable) == sorted(f"/t/1/match/{at + 1}" for at in host.view().replays)
    for path in (watchable[0], watchable[-1]):
        assert spectator.get(path).page.select(".chart")


def test_the_replay_charts_the_exact_chance_from_start_to_verdict(hall):
    host = hall.tournament(show_odds=True)
    before = tiltyard.odds(*host.view().tournament.sheets.values()).win
    host.advance(force=True)
    page = hall.visitor().get("/t/1/match/1").page
    chances = page.select_one(".chart")["aria-label"].partition(": ")[2].split(", ")
    assert chances[0] == percent(before)
    assert chances[-1] == percent(host.view().champion == A)
    assert len(chances) == len(page.select(".passage")) == len(host.view().replay(0).steps)
    assert page.select(".passage .die")


def test_a_poll_is_silent_until_something_changes(hall):
    host = hall.tournament(field=4)
    spectator = hall.visitor()
    address = spectator.get("/").page.select_one("#roll-call")["hx-get"]
    assert "HX-Trigger" not in spectator.get(address, 204).response.headers
    host.order(A, "Lion")
    newer = spectator.get("/").page.select_one("#roll-call")["hx-get"]
    spectator.get(newer, 204)  # and not the roll call that the first poll saw
    assert f"{A}: ready" in spectator.get(address).text
    assert "HX-Trigger" not in spectator.response.headers
    host.advance(force=True)
    hall.now += timedelta(seconds=1)
    assert spectator.get(address).response.headers["HX-Trigger"] == "news"


def test_the_form_shows_the_present_order_so_that_one_part_can_change(hall):
    host = hall.tournament(field=4)
    player = hall.player(host, A).send("/order", written="Eagle, Boar; Lion when behind")
    player.send("/order", {"answer-2": "bout 3: Lance"})
    sealed = "Stances: Eagle, Boar, Lance, Boar, Boar; When Behind: Lion"
    assert host.view(Viewer(A)).orders[A].text == sealed

    host.advance(force=True)
    name = host.view().called[0]
    host.correct(name, ["ducats=500"], "a gift")
    player = hall.player(host, name)
    assert "Market: lances" in player.text and "You have 500 ducats" in player.text
    player.send("/order", written="train Eye; buy Teak; buy Spruce").send("/order")
    assert "train Eye; buy Teak Lance; buy Spruce Lance" in player.page.select_one("#receipt").text


def test_an_untouched_form_changes_no_standing_order(hall):
    host = hall.tournament("spearfall")
    name = host.view().called[0]
    assert "Sealed for turn 1: as usual" in hall.player(host, name).send("/order").text


def test_a_refused_order_names_the_cause_and_keeps_what_was_typed(hall):
    player = hall.player(hall.tournament(), A).send("/order", written="Egal", status=422)
    assert "did you mean Eagle?" in player.text
    assert player.page.select_one("#words [name=written]")["value"] == "Egal"


def test_standing_orders_are_kept_changed_and_cleared(hall):
    host = hall.tournament()
    player = hall.player(host, A).send("/standing", more="Stances: Lion, Boar")
    player.send("/standing", {"standing-5": "When Ahead: Eagle"})
    assert host.view(Viewer(A)).standing_orders[A] == {
        "Stances": "Lion, Boar, Boar, Boar, Boar",
        "When Ahead": "Eagle",
    }
    player.send("/standing", {f"standing-{box}": "" for box in range(6)})
    assert host.view(Viewer(A)).standing_orders[A] == {}


def test_the_builder_counts_points_and_ducats_and_offers_free_homelands(hall):
    host = hall.tournament(field=1, draw=False)
    hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=sheet_texts()[1])
    visitor = hall.visitor().get("/t/1/sign-up")
    homelands = [one["value"] for one in visitor.page.select('[name="sheet-Homeland"] option')]
    assert len(homelands) == 1 + 119 and not {"Avalon", "Dubar"} & {*homelands}
    choices = {
        "sheet-Name": "Oda",
        "sheet-Eye": "3",
        "sheet-Wealth": "1",
        "sheet-Horse": "Champion",
    }
    choices["sheet-Lances"] = ["Teak Lance with Iron Tip", "", "Spruce Lance"]
    _, values = visitor.form("/built")
    tally = visitor.send(("/t/1/sign-up/left", values), choices).text
    assert tally == "3 points left 50 ducats over"  # 1,000 - (150 + 100 + 50 + 750)
    visitor.get("/t/1/sign-up").send("/built", choices, status=422)
    assert "save 50" in visitor.text and "--" not in visitor.text and ", line" not in visitor.text
    visitor.send("/built", {"sheet-Horse": "War"})
    hall.owner().get("/t/1/gm").send("/admit")
    oda = host.view().tournament.sheets["Oda"]
    assert (oda.eye, len(oda.lances), oda.ducats) == (3, 2, 500)


@pytest.mark.parametrize("rules", ["pendragon", "spearfall"])
def test_other_games_get_a_builder_from_their_fields(hall, rules):
    sheet = tiltyard.example_sheets(rules)[0].public()
    form = rulesets.get(rules).form_for(sheet.house)
    visitor = hall.visitor().get(f"/build/{rules}")
    boxes, more = {}, []
    for label, value in form.labelled(sheet):
        if f"sheet-{label}" in visitor.form(f"/build/{rules}")[1].keys() - boxes.keys():
            boxes[f"sheet-{label}"] = value
        else:
            more.append(f"{label}: {value}")
    visitor.send(f"/build/{rules}", boxes | {"sheet-more": "\r\n".join(more)})
    written = visitor.page.select_one("#written").get_text()
    assert tiltyard.validate_text(written, rules).sheets() == [sheet]


def test_sign_ups_that_clash_are_declined_or_are_taken_back(hall):
    host = hall.tournament(field=0, draw=False, allow_best=False)
    first = hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=sheet_texts()[0])
    second = hall.visitor().get("/t/1/sign-up")
    for sheet, cause in [
        (sheet_texts()[0].replace("Avalon", "Thule").upper(), "is taken"),
        (sheet_texts()[0].replace(A, "Other"), "homeland Avalon is taken"),
        (sheet_texts()[1] + "Stances: best", "doesn't allow"),
        ("\n".join(sheet_texts()[1:3]), "one at a time"),
    ]:
        assert cause in second.send("/pasted", sheet=sheet, status=422).text
        assert second.form("/pasted")[1]["sheet"] == [sheet]
    assert not host.view().ids
    hall.owner().get("/t/1/gm").send("/decline", reason="Too bold")
    assert "Too bold" in first.get(first.path).text
    assert "before the GM" in first.send("/retract").send("/pasted").text
    host.add_stock(2)
    host.draw()
    assert "entries are closed" in second.send("/pasted", sheet=sheet_texts()[3], status=422).text


def test_the_gm_sets_house_rules_by_box_and_by_file(hall):
    file = io.BytesIO("purse = 900\r\n[woods]\r\nYew = { price = 5 }\r\n".encode("utf-8-sig"))
    gm = hall.owner().send("/new/kingdom", {"house-bouts": "99"}, status=422)
    assert "bouts" in gm.text and not hall.save.tournaments()
    gm.send("/new/kingdom", {"house-bouts": "3", "house-events": "no", "toml-file": (file, "h")})
    gm.get("/t/1/gm/settings").send("/house-rules", {"house-maidens": "0"})
    house = hall.save.tournament().view().house
    assert (house.bouts, house.events, house.purse, house.maidens) == (3, False, 900, 0)
    assert "Yew Lance" in hall.visitor().get("/t/1/sign-up").text


def test_the_gm_can_do_all_that_the_commands_do(hall):
    host = hall.tournament(field=0, draw=False)
    gm = hall.owner().get("/t/1/gm").send("/enter", sheets="\n".join(sheet_texts()[:6]))
    gm.send("/add-stock", count="2")
    names = list(host.view().ids)
    gm.send("/draw", pairings="\r\n".join(names))
    assert host.view().tournament.pairs[0] == (A, B)
    gm.send("/order", name=A, order="Lion")
    gm.send("/orders", orders=f"{B}: Boar\r\nNobody: Lion", status=422)
    assert "1 order sealed" in gm.text and "Nobody" in gm.text
    assert f"Waiting on {names[2]} and {names[3]}" in gm.send("/advance", status=422).text
    gm.get("/t/1/gm/mend").send("/modify", name=A, roll="to hit", amount="2", reason="a tailwind")
    gm.confirm()
    gm.get("/t/1/gm").send("/advance", force="on", dice="30")
    assert "(by hand)" in gm.get("/t/1/story").text and "a tailwind" in gm.text

    gm.get("/t/1/gm/mend?turn=1").send("/correct-roll", number="1", faces="29", reason="misread")
    gm.confirm()
    assert "3d10 29" in gm.get("/t/1/story").text
    loser = host.view().tournament.fixtures()[0].loser
    gm.get("/t/1/gm/mend").send(
        "/correct-result", winner=loser, loser=({A, B} - {loser}).pop(), reason="foul"
    ).confirm()
    assert host.view().tournament.fixtures()[0].winner == loser
    boxes = {"now-Ducats": "777", "now-Poisoned": "yes"}
    gm.get(f"/t/1/gm/mend?correct={loser}").send("/correct", boxes, reason="a feast").confirm()
    gm.send("/heal", name=loser, reason="a leech").confirm()
    sheet = host.view().tournament.sheets[loser]
    assert (sheet.ducats, sheet.poisoned) == (777, False)

    gm.get("/t/1/gm/players").send("/standing", name=names[4], orders="Stances: Boar")
    assert host.view(Viewer(names[4])).standing_orders[names[4]] == {"Stances": "Boar"}
    gm.send("/substitute", name=names[4], sheet="Household Knight").confirm()
    gm.send("/withdraw", name=names[5]).confirm()
    assert not {names[4], names[5]} & {*host.view(GM).tournament.remaining()}
    assert gm.send("/links").page.select_one("#new-link").text.count("/key#") == 5
    gm.get("/t/1/gm/mend").send("/undo", reopen="on").confirm()
    assert (host.view().turn, host.view().ready) == (1, [])


def test_the_posts_to_copy_are_those_of_the_command(hall, save_file):
    host = hall.tournament(field=4)
    host.advance(force=True)
    gm = hall.owner().get("/t/1/gm")
    for format in ("bbcode", "markdown", "mush"):
        copied = gm.page.select_one(f"#{format}-1").get_text()
        assert copied.strip() == cli("post", save_file, "--format", format).stdout.strip()
    gm.get("/t/1/gm/settings").send("/configure", dialect="smf")
    own = gm.get("/t/1/gm").page.select_one("#smf-1").get_text()
    assert own.strip() == cli("post", save_file).stdout.strip()
    reminder = gm.get("/t/1/gm/posts?which=reminder").page.select_one("#text-1").get_text()
    assert reminder.strip() == render(host.view().reminder(), "text")
    assert gm.get("/t/1/bracket.png").response.data.startswith(b"\x89PNG")


def test_several_tournaments_share_the_front_page(hall):
    assert "stand empty" in hall.visitor().get("/").text
    for rules in rulesets.names():
        hall.tournament(rules, name=f"The {rules} cup")
    titles = [one.text for one in hall.visitor().get("/").page.select(".cards h2")]
    assert titles == [f"The {rules} cup" for rules in reversed(rulesets.names())]


@pytest.mark.parametrize("rules", rulesets.names())
def test_the_odds_page_gives_the_exact_chance(hall, rules):
    visitor = hall.visitor().get(f"/odds/{rules}")
    check_markup(visitor.send(f"/odds/{rules}"))
    first, second = (one.public() for one in tiltyard.example_sheets(rules, lenient=True)[:2])
    assert visitor.page.select_one(".versus strong").text == percent(
        tiltyard.odds(first, second).win
    )
    assert f"Advice for {first.name}" in visitor.text
    assert "The second box" in visitor.send(f"/odds/{rules}", second="Hello", status=422).text


def test_odds_of_twins_under_other_terms(hall):
    sheet = sheet_texts("pendragon")[0]
    visitor = hall.visitor().get("/odds/pendragon")
    visitor.send("/odds/pendragon", {"house-event": "archery"}, first=sheet, second=sheet)
    assert [one.text for one in visitor.page.select(".versus strong")] == ["50.0%"] * 2
    assert "unhors" not in visitor.text


def test_practice_against_the_bot_with_a_modifier_and_undo(hall, monkeypatch):
    monkeypatch.setattr("tiltyard.web.pages.table.some_seed", lambda _: 4)
    visitor = hall.visitor().get("/table").send("/table/kingdom", mode="practice")
    start = visitor.path
    assert visitor.page.select_one("#wanted h2").text == f"{A}: stance"
    visitor.send(visitor.path, do="modify", who=A, amount="3", source="<blink>sun")
    first_bout = visitor.send(visitor.path, entry="Boar").text
    assert "<blink>sun 3" in first_bout
    check_markup(visitor)
    assert visitor.send(visitor.path, do="undo").send(visitor.path, entry="Boar").text == first_bout
    assert " wins" in visitor.send(visitor.path, do="finish").page.select_one("#wanted h2").text
    assert "<blink>sun 3" in visitor.page.select_one("#text-1").text
    assert visitor.get(f"{visitor.path}/again").form("/table/kingdom")[1]["mode"] == ["practice"]
    visitor.get(start[:-3] + "abc", 404)


def test_an_impossible_die_is_refused_at_the_table(hall):
    visitor = hall.visitor().get("/table/pendragon").send("/table/pendragon")
    assert "can't show" in visitor.send(visitor.path, entry="21", status=422).text


def test_the_gm_sees_what_was_last_mended(hall):
    host = hall.tournament()
    host.correct(A, ["ducats+=100"], "a missed prize")
    gm = hall.owner().get("/t/1/gm/mend")
    assert "a missed prize" in gm.page.select_one("#lately li").text
    assert "Undone: " in gm.send("/undo-last").confirm().page.select_one("#lately").text


@pytest.mark.parametrize("page", ["odds", "table"])
def test_a_pair_that_cant_meet_is_told_of_the_misspelt_line(hall, page):
    sheet = sheet_texts("pendragon")[3].replace("Horsemanship", "Horsmanship")
    visitor = hall.visitor().get(f"/{page}/pendragon").send("/pendragon", first=sheet, status=422)
    said = visitor.page.select_one("[role=alert]").text
    assert said.count("needs Horsemanship") == 1 and "Horsmanship looks like a misspelling" in said
