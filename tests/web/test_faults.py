"""Simultaneous orders, old forms and leaks."""

import re

import pytest
from web.hall import Hall, sheet_texts, together

import tiltyard
from tiltyard.host import HostSettings, Viewer, open_save
from tiltyard.host.jobs.deadlines import Deadlines

A, B = "Aveline the Bold", "Bertran Oakenshaw"


def turns_of(host):
    return [entry.turn for entry in host.view().entries() if entry.kind == "turn"]


def test_two_orders_at_once_and_then_the_old_form_again(two_halls):
    one, two = two_halls
    host = one.tournament(pace="choice")
    Deadlines(host).set(None, True)
    first, second = one.player(host, A), two.player(two.save.tournament(), B)
    old = first.form("/order")
    together(
        lambda: first.send(old, written="Eagle"), lambda: second.send("/order", written="Boar")
    )
    assert host.view().ready == [A, B]
    clocks = [Deadlines(hall.save.tournament()) for hall in two_halls] * 2
    assert sum(together(*(lambda clock=clock: clock.keep() for clock in clocks))) == 1
    assert turns_of(host) == [1]
    assert host.view().replay(0).steps[1].choices == ("Eagle", "Boar")

    first.send(old, written="Lion", status=409)
    assert "meant for turn 1, and this is turn 2" in first.text
    assert host.view().ready == []
    assert first.page.select_one("#words [name=written]")["value"] == ""


def test_in_a_crowd_one_bad_order_spoils_no_other(two_halls):
    hall = two_halls[0]
    host = hall.tournament("spearfall", field=8)
    names = host.view().called
    players = [hall.player(host, name) for name in names]
    texts = ["Stance: Wild", "nonsense"] * 4
    together(
        *(
            lambda player=player, text=text: player.send(
                "/order", written=text, status=422 if text == "nonsense" else 200
            )
            for player, text in zip(players, texts, strict=True)
        )
    )
    assert host.view().ready == names[::2]
    assert all("Sealed for turn 1: Stance: Wild" in player.text for player in players[::2])


def test_a_double_click_resolves_or_undoes_once(hall):
    host = hall.tournament(field=8)
    gm = hall.owner().get("/t/1/gm")
    advance = gm.form("/advance")
    gm.send(advance, force="on").send(advance, force="on")
    assert turns_of(host) == [1]
    host.advance(force=True)
    for action in ("/undo", "/undo-last"):
        turn, undo = host.view().turn, gm.get("/t/1/gm/mend").send(action).form(action)
        assert (host.view().turn, "The results of turn" in gm.text) == (turn, True)
        gm.send(undo).send(undo)
        assert host.view().turn == turn - 1


def test_a_form_from_before_an_undo_is_refused(hall):
    host = hall.tournament(field=4)
    player = hall.player(host, A)
    old = player.form("/order")
    host.advance(force=True)
    host.undo(reopen=True)
    assert "before an undo" in player.send(old, status=409).text


def test_a_player_who_has_seen_the_turn_cannot_reorder_after_an_undo(hall):
    host = hall.tournament(field=4)
    player = hall.player(host, A).send("/order", written="Lion")
    form = player.form("/order")
    host.advance(force=True)
    host.undo()
    assert "its orders stand" in player.get(player.path).text
    assert not player.page.select("#order")
    player.send(form, written="Boar", stamp=host.view().stamp, status=422)
    player.send("/standing", more="Stances: Boar", status=422)
    assert host.view(Viewer(A)).orders[A].text == "Stances: Lion"
    host.advance(force=True)
    gm = hall.owner().get("/t/1/gm/mend")
    gm.send("/correct-order", name=A, order="Boar", reason="mistyped").confirm()
    assert host.view().replay(0).steps[1].choices[0] == "Boar"


def all_that_can_be_fetched(path, stance, pace):
    """By B, a spectator and the GM, once A has ordered that stance and made it a standing order."""
    with open_save(path, create=True) as save:
        hall = Hall(save)
        settings = HostSettings(pace=pace, show_odds=True)
        host = save.new(tiltyard.house_rules("kingdom"), None, settings, seed="a-secret-seed")
        host.enter(f"{sheet_texts()[0]}When Behind: {stance}\n\n{sheet_texts()[1]}")
        host.draw([A, B])
        player, rival = hall.player(host, A), hall.player(host, B)
        player.send("/standing", {"standing-0": f"bout 1: {stance}"}).send("/order", written=stance)
        assert stance in host.view(Viewer(A)).orders[A].text
        public = ["", "/story", "/sheets", "/chances", f"/chances?first={B}&second={A}"]
        public += ["/poll?seen=0", "/record.json", "/story-discord.txt", "/bracket.svg"]
        desks = ["/gm", "/gm/posts", "/gm/posts?which=reminder", "/gm/players", "/gm/mend"]
        visits = [(hall.visitor(), public), (rival, [*public, rival.path.removeprefix("/t/1")])]
        visits.append((hall.owner(), [*public, *desks, "/gm/settings"]))
        pages = {
            (who, path): visitor.get(f"/t/1{path}").response.text
            for who, (visitor, paths) in enumerate(visits)
            for path in paths
        }
    random = r'((csrf_token|once)" value|holder)="[^"]+|key#[\w-]+|news=[0-9a-f]{16}'
    return {key: re.sub(random, "", page) for key, page in pages.items()}


@pytest.mark.parametrize("pace", ["match", "choice"])
def test_nothing_that_others_can_fetch_tells_lion_from_boar(tmp_path, pace):
    lion, boar = (all_that_can_be_fetched(tmp_path / one, one, pace) for one in ("Lion", "Boar"))
    assert f"{A}: ready" in lion[0, ""]
    for key, page in lion.items():
        assert page == boar[key], key
        assert "a-secret-seed" not in page


def test_the_gm_sees_orders_only_by_opening_them_on_the_record(hall):
    host = hall.tournament()
    hall.player(host, A).send("/order", written="Lion, Boar, Lion")
    gm = hall.owner().get("/t/1/gm")
    assert "Lion, Boar, Lion" not in gm.response.text
    assert "Lion, Boar, Lion" in gm.send("/unseal", reason="a dispute").text
    story = hall.visitor().get("/t/1/story").text
    assert "a dispute" in story and "Lion, Boar, Lion" not in story


def test_a_waiting_sheets_standing_orders_are_sealed_too(hall):
    hall.tournament(field=0, draw=False)
    sheet = sheet_texts()[0] + "Stances: Lion, Boar, Lion"
    hall.visitor().get("/t/1/sign-up").send("/pasted", sheet=sheet)
    desk = hall.owner().get("/t/1/gm")
    assert A in desk.text and "Boar" not in desk.response.text


def test_lance_ordered_is_not_absence(hall):
    host = hall.tournament()
    hall.player(host, A).send("/order")
    hall.owner().get("/t/1/gm").send("/advance", force="on")
    assert host.view().turn_entry(1).act.absent == [B]
    assert host.view().replay(0).steps[1].choices == ("Lance", "Lance")


def test_odds_and_stock_sheets_are_hidden_as_the_gm_chooses(hall):
    host = hall.tournament("spearfall", field=2, draw=False, hide_stock=True)
    host.add_stock(2)
    people, stock = list(host.view().ids)[:2], host.view().stock
    host.draw([people[0], stock[0], people[1], stock[1]])
    host.advance(force=True)
    gm, spectator = hall.owner(), hall.visitor()

    def numbers_shown(visitor):
        return len(visitor.get("/t/1/sheets").page.select(".sheet .numbers"))

    assert (numbers_shown(gm), numbers_shown(spectator)) == (4, 2)
    assert gm.get("/t/1/match/1").page.select(".chart")
    assert "%" not in spectator.get("/t/1/match/1").text
    spectator.get("/t/1/chances", 422)
    gm.get("/t/1/gm/settings").send("/configure", show_odds="on")
    assert "%" not in spectator.get("/t/1/match/1").text  # its chart would tell of the stock sheet
    spectator.get(f"/t/1/chances?first={people[0]}&second={stock[0]}", 422)
    gm.send("/configure", hide_stock=None)
    assert numbers_shown(spectator) == 4
    assert spectator.get("/t/1/match/1").page.select(".chart")
