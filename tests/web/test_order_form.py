"""The order form shows the order in force, and seals what it shows."""

import pytest
from helpers import cli, cli_json
from spearfall.fighters import sheet

import tiltyard
from tiltyard.host import Viewer

A = "Aveline the Bold"


def sealed(host, name=A):
    return host.view(Viewer(name)).orders[name].text


def shown(player, form="/order"):
    boxes = player.form(form)[1].items()
    return [x for box, values in boxes for x in values if x and box[-1].isdigit()]


def resting(hall):
    host = hall.tournament(field=4)
    host.advance(force=True)
    name = host.view().called[0]
    kit = ["ducats=2000", "Lances=Teak, Spruce, Spruce", "Armour=Chainmail"]
    host.correct(name, kit, "a gift")
    return host, name


def test_a_later_bout_shows_its_number_the_plan_and_the_stance_that_it_gives(hall):
    host = hall.tournament(pace="choice")
    host.order(A, "Eagle, Lion, Boar")
    host.advance(force=True)
    player = hall.player(host, A)
    assert "Bout 2 Your plan is Stances: Eagle, Lion, Boar" in player.text
    assert "Keep to my plan" in player.text
    assert shown(player) == ["Lion"]
    player.send("/order")
    assert sealed(host) == "Lion"


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "plan", "standing"),
    [
        ("kingdom", "Eagle, Lion, Boar; Lance when ahead", "Boar"),
        ("kingdom", "Eagle", "Boar, Lion"),
        ("spearfall", "Approach: Insight; Stance: Wild; Defence: parry", "Counterattack: no"),
        ("spearfall", "as usual", "Stance: Wild; Approach: Insight"),
        ("pendragon", "Mercy: no; Pull Blows: yes", "Mercy: yes"),
    ],
)
def test_each_choice_that_is_shown_is_the_one_that_silence_plays(hall, rules, plan, standing):
    host = hall.tournament(rules, field=8 if rules == "pendragon" else 2, pace="choice", draw=False)
    if rules == "pendragon":  # it asks only at a knockdown, so there must be several duels
        host.set_house_rules(host.view().house.changed({"event": "duel"}))
    host.draw(list(host.view().ids))
    names, checked = host.view().called, 0
    for name in names:
        host.order(name, plan)
    host.advance(force=True)
    for name in names:
        host.set_standing_orders(name, standing)
    while checked < 3 and (view := host.view()).under_way:
        name = view.called[0]
        boxes = shown(hall.player(host, name))
        at, match = next(x for x in enumerate(view.tournament.fixtures()) if name in x[1].sides)
        host.advance(force=True)
        step = host.view().replay(at).steps[len(view.replay(at).steps)]
        assert boxes == [step.choices[match.sides.index(name)]]
        checked += 1
    assert checked


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "order"),
    [
        ("kingdom", "Lion. Bout 5: Boar if behind"),
        ("kingdom", "Lion. Eagle if ahead by 3 or more. Boar if ahead"),
        ("kingdom", "Lion. Eagle if on my last lance. Boar if level"),
        ("kingdom", "best, best, Lion, best, best; best when behind"),
        ("spearfall", "Stance: Wild; Rally: best; Tactics: best"),
        ("pendragon", "Mercy: best; Pull Blows: yes"),
    ],
)
def test_untouched_boxes_seal_the_order_that_was_written(hall, rules, order):
    host = hall.tournament(rules, allow_best=True)
    name = next(
        x for x, sheet in host.view().tournament.sheets.items() if getattr(sheet, "team", True)
    )
    written = host.order(name, order).order
    host.set_standing_orders(name, order)
    standing = host.view(Viewer(name)).standing_orders[name]
    player = hall.player(host, name).send("/order").send("/standing")
    assert sorted(sealed(host, name).split("; ")) == sorted(written.split("; "))
    assert host.view(Viewer(name)).standing_orders[name] == standing
    assert shown(player) == shown(player, "/standing")


def test_a_condition_outlasts_a_change_of_stance_and_can_be_dropped(hall):
    host = hall.tournament()
    host.order(A, "Lion. Eagle if ahead by 3 or more")
    player = hall.player(host, A)
    player.send("/order", {"answer-0": "bout 1: Boar", "answer-5": "When Ahead: Lance"})
    stances = "Stances: Boar, Lion, Lion, Lion, Lion"
    cases = "If ahead by 3 or more in any bout, Eagle. If ahead in any bout, Lance."
    assert sealed(host) == f"{stances}. {cases}"
    player.send("/order", {"answer-7": ""})
    assert sealed(host) == f"{stances}; When Ahead: Lance"


def test_what_an_order_leaves_to_standing_orders_is_shown(hall):
    host = hall.tournament()
    host.set_standing_orders(A, "Eagle, Lion")
    host.order(A, "Boar when behind")
    hall.player(host, A).send("/order")
    assert sealed(host) == "Stances: Eagle, Lion, Lion, Lion, Lion; When Behind: Boar"


def test_an_order_that_only_trades_shows_the_standing_action(hall):
    host, name = resting(hall)
    host.set_standing_orders(name, "Rest Day: train Eye")
    host.order(name, "buy Teak")
    assert shown(hall.player(host, name)) == ["train Eye", "buy Teak Lance"]


def test_the_basket_keeps_every_trade_when_the_action_changes(hall):
    host, name = resting(hall)
    trades = "sell 2 Spruce; buy 3 Teak; buy Scalemail; lances: Teak, Teak"
    written = host.order(name, f"train Eye; {trades}").order
    player = hall.player(host, name).send("/order", {"answer-0": "train Muscle"})
    assert sealed(host, name) == written.replace("Eye", "Muscle")
    tally = player.page.select_one(".tally").get_text()
    host.advance(force=True)
    knight = host.view().tournament.sheets[name]
    assert f"{knight.ducats:,} ducats" in tally and "4 lances" in tally


def test_standing_orders_take_a_plan_by_bout(hall):
    host = hall.tournament()
    picks = {"standing-0": "bout 1: Eagle", "standing-2": "bout 3: Boar"}
    hall.player(host, A).send("/standing", picks | {"standing-7": "Rest Day: train Eye"})
    standing = host.view(Viewer(A)).standing_orders[A]
    assert standing == {"Stances": "Eagle, Eagle, Boar", "Rest Day": "train Eye"}


def test_spearfall_names_the_teammates_and_what_a_box_left_alone_plays(hall):
    host = hall.tournament("spearfall")
    fighter = next(one for one in host.view().tournament.sheets.values() if one.team)
    groups = hall.player(host, fighter.name).page.select("#order fieldset")
    labels = {x.legend.text: [one.text for one in x.select("label")] for x in groups}
    assert labels["Stance"][0] == "As usual Balanced"
    assert all(any(mate.name in one for one in labels["Coach"]) for mate in fighter.team)


@pytest.mark.long
@pytest.mark.parametrize(
    ("order", "lacking"),
    [
        ("sell my armour", "no armour,"),
        ("sell my horse and all my lances", "no lance or steed,"),
        ("swap my armour for Scalemail", None),
        ("sell 2 Spruce", None),
    ],
)
def test_a_sale_that_forfeits_the_next_joust_is_warned_of(hall, order, lacking):
    host, name = resting(hall)
    for ahead in (False, True):
        warnings = host.dry_run(name, order, ahead=ahead).receipt.warnings
        assert [lacking in one for one in warnings] == [True] * bool(lacking)
    player = hall.player(host, name).send("/order", written=order, status=422 if lacking else 200)
    if lacking:
        assert host.view().ready == []
        assert lacking in player.send("/order").page.select_one("#receipt").text
    assert host.view().ready == [name]


def test_boxes_that_are_sent_back_keep_their_own_tally(hall):
    host, name = resting(hall)
    player = hall.player(host, name).send("/order", {"answer-1": "sell Chainmail"}, status=422)
    assert "0 Protection" in player.page.select_one(".tally").get_text()


def test_best_play_in_the_standing_orders_shows_and_can_be_turned_off(hall):
    host = hall.tournament("spearfall", allow_best=True)
    name = host.view().called[0]
    host.set_standing_orders(name, "Tactics: best")
    player = hall.player(host, name)
    assert shown(player) == ["Tactics: best"]
    box = player.page.select_one('#order [value="Tactics: orders"]')
    player.send("/order", {box["name"]: box["value"]})
    assert sealed(host, name) == "Tactics: orders"


@pytest.mark.long
def test_the_command_warns_too_and_takes_an_order_back(hall, save_file):
    _, name = resting(hall)
    assert "no armour" in cli("order", save_file, name, "sell my armour", "--dry-run").stdout
    assert (
        "no armour"
        in cli_json("order", save_file, name, "sell my armour")["orders"][0]["warnings"][0]
    )
    cli("order", save_file, name, "Boar", "--ahead")
    assert cli_json("order", save_file, name, "--take-back") == {"taken_back": ["Stances: Boar"]}
    assert "no order" in cli("order", save_file, name, "--take-back", code=1).stderr


def test_an_order_given_ahead_can_be_taken_back(hall):
    host = hall.tournament(field=8)
    name = next(one for one in host.view().ids if one not in host.view().called)
    host.order(name, "train Eye")
    host.order(name, "Boar")
    with pytest.raises(tiltyard.Refused):
        host.take_back(name, by=Viewer(A))
    assert "Taken back: train Eye" in hall.player(host, name).send("/take-back").text
    assert host.view(Viewer(name)).orders_ahead == ["Stances: Boar"]
    host.advance(force=True)
    assert host.view().ready == []
    host.take_back(name)
    assert not host.order(name, "Lion", ahead=True).replaced
    host.take_back(name)
    host.advance(force=True)
    assert name in host.view().waiting_on


def test_a_teams_form_shows_and_keeps_its_members_own_orders(hall):
    host = hall.save.new(tiltyard.house_rules("spearfall").changed({"teams": True}), seed=7)
    members = {"Ann": "Stance: Wild|Rally: Abe", "Abe": "", "Bo": "", "Bea": ""}
    host.enter("".join(sheet(name, f"Team: {name[0]}s|{x}") for name, x in members.items()))
    host.draw()
    host.order("As", "Lineup: Abe, Ann")
    player = hall.player(host, "As")
    parts = ["Ann's Rally: Abe", "Ann's Stance: Wild", "Lineup: Abe, Ann"]
    assert sorted(shown(player)) == parts
    player.send("/order").send("/standing")
    assert sorted(sealed(host, "As").split("; ")) == parts
    assert sorted(shown(player, "/standing")) == parts[:2]


def test_the_gm_gets_a_receipt_with_its_warnings(hall):
    _, name = resting(hall)
    desk = hall.owner()
    desk.get("/t/1/gm")
    desk.send("/order", name=name, order="train Eye; sell Chainmail")
    assert "train Eye; sell Chainmail" in desk.text and "forfeit" in desk.text
