"""The GM's own events, prizes and maidens, and house rules that change in play."""

import tomllib

import pytest
from knights import HOUSE, given, knight, told

from tiltyard import Refused
from tiltyard.dice import Roller, seeded
from tiltyard.engine import Position, Verdict
from tiltyard.render import narrate
from tiltyard.rulesets.kingdom import RULES
from tiltyard.rulesets.kingdom.advice import in_tournament
from tiltyard.rulesets.kingdom.bets import place_bets
from tiltyard.rulesets.kingdom.bot.day import day_orders
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Tilt
from tiltyard.rulesets.kingdom.market import prices
from tiltyard.solver import solve


def begun(event=None, rest=False, first=None, **changes):
    """Four knights on day 1, or on day 2 with C and D yet to ride."""
    events = {"day_events": {"Mud": event}} if event else {}
    house, dice = (
        HOUSE.changed({"events": False, "maidens": 0} | events | changes),
        Roller(seeded(1)),
    )
    knights = [first or knight("A", eye=2), *map(knight, "BCD")]
    tournament = RULES.start(knights, house, dice, list("ABCD"))
    if rest:
        ride(tournament, dice)
    if event:
        tournament.start_event("mud", dice)
    return tournament, dice


def ride(tournament, dice):
    for pair in list(tournament.pairs):
        tournament.begin(pair, dice)
        tournament.settle(pair, Position(Tilt(1, 2), (2, 0), 1, Verdict(0, "points")), dice)
    tournament.close(dice)


def test_mud_is_in_the_odds_for_two_days():
    tournament, dice = begun({"balance": -1, "days": 2})
    muddy = RULES.contest(knight("A", eye=2, balance=-1), knight("B", balance=-1), HOUSE)
    dry = RULES.contest(knight("A", eye=2), knight("B"), HOUSE)
    assert solve(tournament.contest(("A", "B"))).win == solve(muddy).win != solve(dry).win
    assert in_tournament(tournament, "A").next == pytest.approx(solve(muddy).win)
    assert (
        narrate(dice.events, RULES.wording)[-1].text
        == "Mud begins: -1 Balance for all, 2 days at most."
    )
    ride(tournament, dice)
    assert (tournament.event, tournament.planned("C", {}).conditions) == ("Mud", ())
    ride(tournament, dice)
    assert (tournament.event, len(told(dice, "EventEnded"))) == (None, 1)


def test_modifiers_after_an_action_count_once_and_for_one_joust():
    tournament, dice = begun({"muscle": -2, "after": "training"}, rest=True)
    for name, text in (("C", "train Eye"), ("C", "train Eye"), ("D", "share time")):
        tournament.obey(name, tournament.read_order(name, text), dice)
    tournament.amend(tournament.house.changed({"day_events": {"Mud": False}}))
    tournament = RULES.load(tournament.model_dump(mode="json"))
    weak = RULES.contest(knight("C", eye=2, muscle=-2), knight("D"), HOUSE)
    assert solve(tournament.contest(("C", "D"))).win == solve(weak).win
    ride(tournament, dice)
    ride(tournament, dice)
    assert not tournament.sheets["C"].conditions


@pytest.mark.parametrize(
    ("event", "deed"),
    [
        ({"balance": 5, "after": "attend services"}, "attend services"),
        ({"bars": ["train", "share time"]}, "attend services"),
        ({"bars": ["train", "share time", "attend services"]}, None),
    ],
)
def test_bots_and_absent_knights_go_by_the_event(event, deed):
    tournament, dice = begun(event, rest=True)
    order = tournament.check_order("C", day_orders(tournament)("C"))
    assert (order.action and order.action.deed) == deed
    tournament.obey("D", tournament.check_order("D", tournament.default_order("D")), dice)
    assert bool(told(dice, "Trained")) == ("bars" not in event)


def test_prices_and_crowd_come_from_the_entry():
    fair = {"percent_off": {"Horses": 25, "woods": -50}, "times_price": {"tip": 2}, "crowd": -9}
    house = HOUSE.changed({"events": {"Fair": fair}})
    today = prices(house, "Fair")
    assert (today[Ware("steed", "War")], today[Ware("lance", "Teak", "Iron")]) == (150, 250)
    assert place_bets(house, (knight(), knight("B")), 4, "Fair", Roller(seeded(1))).crowd == 1


def test_stored_switches_still_set_the_standard_events():
    house = House.model_validate({"events": True, "dwarven_discount": 50})
    assert prices(house, "Dwarven Caravan")[Ware("armour", "Chainmail")] == 150


def test_the_lot_passes_over_removed_events_and_the_gms_own():
    events = {"Alcohol Poisoning": False, "Dwarven Caravan": {"gm_only": True}}
    tournament, _ = begun(events=True, day_events=events)
    tournament.toss_for_event(given("heads 1"))
    assert tournament.event == "Elven Woodcharmers"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"woods": False}, "without woods"),
        ({"stances": dict.fromkeys(HOUSE.stances, "remove")}, "without stances"),
        ({"woods": {"Teek": False}}, "did you mean Teak"),
        ({"day_events": {"Mud": {"balanse": -1}}}, "did you mean day_events.Mud.balance"),
        ({"day_events": {"Mud": {"bars": "dance"}}}, "no action called dance"),
        ({"day_events": {"Mud": {"crowd": "bouts"}}}, "whole number"),
        ({"named_maidens": ["Ann", "ann"]}, "twice"),
        ({"named_maidens": list("ABCDE")}, "raise maidens"),
        ({"third_place": True}, "no joust for third place"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(changes, cause):
    with pytest.raises(Refused, match=cause):
        HOUSE.changed(changes)


def test_printed_rules_keep_removals_zeros_and_events():
    changes = {"tips": False, "woods": {"Teak": {"balance": 0}}, "events": {"Mud": {"eye": 1}}}
    house = HOUSE.changed(changes | {"lines": {"Crowned": "Hail, {champion}!"}})
    assert HOUSE.changed(tomllib.loads(house.to_toml())) == house
    assert house.differences()["tips.Iron"] == "removed"


@pytest.mark.parametrize("artifacts", [{}, {"Spur": {"price": 0, "one_off": True}}])
def test_maidens_give_nothing_where_there_is_nothing_to_give(artifacts):
    house = House(artifacts=artifacts)
    final = RULES.start([knight("A"), knight("B")], house, Roller(seeded(1)))
    assert [(bool(x.maiden), x.artifacts) for x in final.sheets.values()] == [(True, ())] * 2
    assert all(ware.kind != "artifact" for ware in prices(house, "Zyrtec Has Come"))


def test_named_maidens_come_in_order_and_can_be_courted():
    names = ["Dame Ragnell", "Dame Lyonesse"]
    tournament, _ = begun(rest=True, maidens=3, named_maidens=names)
    assert [one.name for one in tournament.maidens][:2] == names
    for name in tournament.sheets:
        tournament.change(name, maiden=None)
    for words in ("court ragnell", "spend time with Dame Ragnell"):
        assert str(tournament.read_order("C", words)) == "court Dame Ragnell"
    assert str(tournament.read_order("C", "spend time with the crowd")) == "share time"
    with pytest.raises(Refused):
        tournament.read_order("C", "court Dame")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"woods": {"Spruce": False}}, "Spruce can't be removed while A owns it"),
        ({"tips": False}, "Iron tip"),
        ({"stances": {"Boar": False}}, "A's standing orders"),
        ({"purse": 1}, "purse can't change"),
        ({"maidens": 2}, "maidens have come"),
    ],
)
def test_an_amendment_strands_nothing(changes, cause):
    first = knight("A", ["Spruce/Iron"], orders={"Stances": "Boar, Lion"})
    tournament, _ = begun(first=first)
    with pytest.raises(Refused, match=cause):
        tournament.amend(tournament.house.changed(changes))
    tournament.amend(tournament.house.changed({"bouts": 1}))
    assert tournament.contest(("A", "B")).house.bouts == tournament.sheets["A"].house.bouts == 1


@pytest.mark.parametrize(
    ("words", "gains"),
    [
        ("1,200 ducats", {"Ducats": "1200"}),
        ("Teak lance with an iron tip", {"Lances": "Teak Lance with Iron Tip"}),
        ("Teak lance (5 Endurance, +1 Balance)", {"Lances": "Teak Lance"}),
        ("two Spruce", {"Lances": "Spruce Lance x2"}),
        ("a champion horse", {"Horse": "Champion"}),
        ("Hunter's Ring (+3 Eye)", {"Magical Items": "Hunter's Ring"}),
    ],
)
def test_a_prize_from_the_catalogue(words, gains):
    assert begun()[0].gift(words) == ({}, gains)


@pytest.mark.parametrize(
    "words",
    [
        "Lucky Spur: +1 Eye, -1 Balance",
        "a Lucky Spur (Eye +1 and Balance \u22121)",
        "Lucky Spur +1 eye; -1 balance",
    ],
)
def test_a_one_off_item(words):
    item = {"eye": 1, "balance": -1, "price": 0, "one_off": True}
    expected = {"artifacts": {"Lucky Spur": item}}, {"Magical Items": "Lucky Spur"}
    tournament, _ = begun(rest=True)
    assert tournament.gift(words) == expected
    tournament.amend(tournament.house.changed(expected[0]))
    assert tournament.gift(words) == ({}, expected[1])
    tournament.change("C", artifacts=("Lucky Spur",))
    with pytest.raises(Refused, match="no dealer"):
        tournament.read_order("C", "sell Lucky Spur")


@pytest.mark.parametrize("words", ["Spur: +1 Luck", "Teak: +1 Eye", "a pony", "0 ducats", ""])
def test_a_prize_that_cannot_be_read_is_refused(words):
    with pytest.raises(Refused):
        begun()[0].gift(words)
