"""The tournament's rulings: days, bets, maidens, events, actions and trade."""

from dataclasses import replace

import pytest
from knights import HOUSE, given, knight, opened, quiet, told

from tiltyard import Refused
from tiltyard.dice import Roller, Throw, seeded
from tiltyard.engine import Position, Verdict
from tiltyard.engine.game import Game
from tiltyard.rulesets.kingdom import maidens
from tiltyard.rulesets.kingdom.bets import payment, place_bets
from tiltyard.rulesets.kingdom.gear import read_ware
from tiltyard.rulesets.kingdom.joust import Tilt
from tiltyard.rulesets.kingdom.maidens import Maiden
from tiltyard.rulesets.kingdom.market import prices


def field(size, **changes):
    return [knight(name, **changes) for name in "ABCDEFGHIJKLMNOP"[:size]]


def end_day(tournament, dice, broken=(0, 0)):
    """The first knight of each joust wins it, and nobody acts."""
    for pair in list(tournament.pairs):
        if tournament.begin(pair, dice):
            end = Position(Tilt(1, 2, broken), (2, 0), 1, Verdict(0, "points"))
            tournament.settle(pair, end, dice)
    tournament.close(dice)


def play_days(tournament, dice):
    while not tournament.champion:
        end_day(tournament, dice)
    return [one.day for one in tournament.fixtures() if one.played]


def resting(event=None, **changes):
    """Day 2 of eight knights, where E has yet to ride."""
    tournament, dice = opened(*field(8, **changes))
    end_day(tournament, dice)
    tournament.event = event
    tournament.maidens = [Maiden("Lady Oriel", "Nen"), Maiden("Lady Ursula", "Zon")]
    return tournament, dice


def order(tournament, dice, text, name="E"):
    tournament.obey(name, tournament.read_order(name, text), dice)
    return tournament.sheets[name]


@pytest.mark.parametrize(
    ("size", "house", "days"),
    [
        (2, {}, [1]),
        (3, {}, [1, 3]),
        (5, {}, [1, 3, 5, 7]),
        (8, {}, [1, 1, 3, 3, 5, 7, 9]),
        (8, {"half_finals_share_a_day": True}, [1, 1, 3, 3, 5, 5, 7]),
        (11, {}, [1, 1, 3, 5, 5, 7, 7, 9, 11, 13]),
    ],
)
def test_which_days_jousts_fall_on(size, house, days):
    assert play_days(*opened(*field(size), **house)) == days


def test_a_bye_earns_nothing():
    tournament, dice = opened(*field(3))
    end_day(tournament, dice)
    assert (tournament.sheets["A"].ducats, tournament.sheets["A"].renown) == (0, 0)
    assert tournament.sheets["B"].renown == 1


@pytest.mark.parametrize("lack", [{"lances": ()}, {"armour": None}, {"steed": None}])
def test_a_knight_without_their_kit_forfeits_and_the_walkover_earns_nothing(lack):
    tournament, dice = opened(
        knight("A", **lack), knight("B", blessings=("Eye",), shared_time=True)
    )
    before = tournament.sheets["B"]
    assert play_days(tournament, dice) == []
    assert (tournament.champion, tournament.sheets["B"]) == ("B", before)


@pytest.mark.parametrize(("coin", "winner"), [("heads", "A"), ("tails", "B")])
def test_when_both_forfeit_the_coin_decides(coin, winner):
    tournament, _ = opened(*field(2, lances=()))
    end_day(tournament, given(coin))
    assert tournament.champion == winner


def test_the_betting_example_of_the_post():
    jorik, evereste, dice = knight("Jorik", renown=2), knight("Evereste", renown=3), given("38 51")
    bets = place_bets(HOUSE, (jorik, evereste), 2, None, dice)
    assert [str(event.roll.pool) for event in told(dice, "Rolled")] == ["7d10", "8d10"]
    assert bets == ((38, 51), 10)
    assert payment(HOUSE, jorik, evereste, 51, bets.crowd).ducats == 510


@pytest.mark.parametrize(
    ("jousts", "house", "event", "pool", "crowd"),
    [
        (4, {}, None, "4d10", 4),
        (1, {}, None, "11d10", 11),
        (1, {"bets_start_at_3d10": True}, None, "4d10", 11),
        (4, {}, "Foreign Dignitaries", "4d10", 8),
    ],
)
def test_bets_and_crowd_by_round(jousts, house, event, pool, crowd):
    dice = Roller(quiet)
    bets = place_bets(HOUSE.changed(house), (knight(renown=1), knight("B")), jousts, event, dice)
    assert (str(dice.events[0].roll.pool), bets.crowd) == (pool, crowd)


def test_the_winner_takes_the_losers_pool_tripled_and_doubled_and_then_the_renown():
    effects = {"shared_time": True, "poisoned": True, "blessings": ("Eye",)}
    first = knight("A", ["Teak", "Spruce"], renown=1, ducats=7, maiden="Lady Oriel", **effects)
    tournament, _ = opened(first, knight("B"))
    tournament.sheets["A"] = first  # without the final's gift
    end_day(tournament, given("100 20"), broken=(1, 0))
    after = knight("A", ["Spruce"], renown=2, ducats=7 + 20 * 11 * 3 * 2, maiden="Lady Oriel")
    assert tournament.sheets["A"] == after


def test_a_missing_homeland_is_drawn_from_the_free_ones():
    def ones(roll):
        return Throw((2 if roll.pool.keep == "coin" else 1,))

    tournament, _ = opened(knight("A"), knight("B", homeland="Abago"), knight("C"), source=ones)
    assert [one.homeland for one in tournament.sheets.values()] == ["Abantes", "Abago", "Agerena"]


def test_four_maidens_come_from_different_homelands_and_favour_their_own():
    def first_homeland(roll):
        return Throw((1,)) if "maiden" in roll.what else quiet(roll)

    knights = [replace(one, homeland=HOUSE.homelands[at + 3]) for at, one in enumerate(field(8))]
    tournament, _ = opened(*knights, source=first_homeland, maidens=4)
    assert [maiden.homeland for maiden in tournament.maidens] == list(HOUSE.homelands[:4])
    assert len({maiden.name for maiden in tournament.maidens}) == 4
    favoured = {name: one.maiden for name, one in tournament.sheets.items() if one.maiden}
    assert favoured == {"A": tournament.maidens[3].name}


@pytest.mark.parametrize(
    ("dice", "must", "favourite", "courting"),
    [
        ("tails", False, None, {"C": 4}),
        ("heads 6 3 1", False, "A", {}),
        ("heads 4 3 1", False, None, {}),  # B and C tie on 5
        ("heads 4 3 2", False, "C", {}),
        ("4 3 1 2 1", True, "C", {}),  # only the tied roll again, courting included
    ],
)
def test_how_a_maiden_chooses(dice, must, favourite, courting):
    maiden, dice = Maiden("Lady Oriel", "Nen", {"C": 4}), given(dice)
    suitors = {"A": knight("A"), "B": knight("B", renown=1), "C": knight("C")}
    chosen = maidens.choose(HOUSE, maiden, suitors, must, dice)
    dice.source.check_all_used()
    assert (chosen, maiden.courting) == (favourite, courting)


def test_maidens_all_choose_among_four_are_freed_by_a_loss_and_bring_gifts_to_the_final():
    tournament, dice = opened(*field(8), source=seeded(1), maidens=4, events=False)
    while tournament.day < 5:
        end_day(tournament, dice)
    assert all(tournament.sheets[name].maiden for name in "ACEG")
    assert len({tournament.sheets[name].maiden for name in "ACEG"}) == 4
    end_day(tournament, dice)
    assert len(tournament.free_maidens()) == 1
    assert not told(dice, "ArtifactGiven")
    play_days(tournament, dice)
    gifts = {gift.knight: gift.artifact for gift in told(dice, "ArtifactGiven")}
    assert gifts == {name: tournament.sheets[name].artifacts[0] for name in "AE"}


def test_maidens_choose_only_on_odd_days_after_the_event():
    tournament, dice = opened(*field(8), maidens=1)
    end_day(tournament, dice)
    end_day(tournament, dice)
    coins = [e.roll.what.split()[-1] for e in told(dice, "Rolled") if e.roll.pool.keep == "coin"]
    assert coins == ["begins", "chooses", "begins", "begins", "chooses"]


def test_a_finalist_without_a_maiden_gets_no_gift_and_one_with_may_leave_it_off():
    tournament, dice = opened(*field(2), source=seeded(2), maidens=1)
    (gift,) = told(dice, "ArtifactGiven")
    assert tournament.sheets[gift.knight].worn == [gift.artifact]
    assert order(tournament, dice, f"leave off {gift.artifact}", gift.knight).worn == []


@pytest.mark.parametrize(
    ("tosses", "events"),
    [
        ("heads 1 tails tails tails", [0, 0, 0, None]),
        ("heads 1 heads 7 tails tails tails", [0, 6, 6, 6, None]),
        ("heads 2 tails heads 2 tails tails tails", [1, 1, 1, 1, 1, None]),
    ],
)
def test_an_event_lasts_three_days_unless_replaced_or_restarted(tosses, events):
    tournament, _ = opened(*field(2))
    dice = given(tosses)
    for event in events:
        tournament.day += 1
        tournament.toss_for_event(dice)
        assert tournament.event == (None if event is None else list(HOUSE.day_events)[event])


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (None, [200, 150, 300, 1200, 200, None]),
        ("Dwarven Caravan", [180, 150, 240, 960, 200, None]),
        ("Elven Woodcharmers", [180, 150, 300, 1200, 200, None]),
        ("Equine Stampede", [200, 150, 300, 1200, 400, None]),
        ("Zyrtec Has Come", [200, 150, 300, 1200, 200, 600]),
    ],
)
def test_prices_by_event(event, expected):
    wares = ["steel Teak", "Hide", "Chainmail", "Full Plate", "War horse", "hunters ring"]
    assert [prices(HOUSE, event).get(read_ware(HOUSE, text).ware) for text in wares] == expected


def test_dwarves_discount_the_tip_and_elves_the_wood():
    lance = read_ware(HOUSE, "Tunian Oak with Iron Tip").ware
    assert prices(HOUSE, "Dwarven Caravan")[lance] == 290
    assert prices(HOUSE, "Elven Woodcharmers")[lance] == 250


def test_training_is_permanent_and_has_no_cap():
    tournament, dice = resting(eye=3)
    order(tournament, dice, "train Eye")
    play_days(tournament, dice)
    assert tournament.sheets["E"].eye == 4


def test_courting_and_blessings_add_up_but_shared_time_and_poison_do_not():
    tournament, dice = resting("Alcohol Poisoning")
    for text in ("court Ursula", "attend services", "share time") * 2:
        after = order(tournament, given("3") if "attend" in text else dice, text)
    assert [maiden.courting for maiden in tournament.maidens] == [{}, {"E": 8}]
    assert (after.blessings, after.shared_time, after.poisoned) == (("Eye", "Eye"), True, True)


def test_only_the_poisoning_poisons():
    assert not order(*resting(), "share time").poisoned


def test_a_murder_blocks_all_but_training_and_trade():
    tournament, dice = resting("Murder Most Foul", ducats=100)
    for text in ("court Oriel", "share time", "attend services"):
        with pytest.raises(Refused, match="during Murder Most Foul; train instead"):
            tournament.read_order("E", text)
    after = order(tournament, dice, "train Muscle; buy Teak")
    assert (after.muscle, len(after.lances)) == (1, 2)


def test_courting_needs_a_free_maiden_and_a_knight_with_none():
    tournament, _ = resting()
    tournament.change("F", maiden="Lady Oriel")
    with pytest.raises(Refused, match="F has Lady Oriel"):
        tournament.read_order("F", "court Ursula")
    with pytest.raises(Refused, match="no free maiden called Oriel"):
        tournament.read_order("E", "court Oriel")


def test_items_sell_at_half_their_list_price_whatever_the_event():
    tournament, dice = resting("Equine Stampede", lances=["Teak/Iron"], steed="Champion")
    after = order(tournament, dice, "sell Champion; sell Teak with iron tip")
    assert (after.ducats, after.lacking) == (375 + 75, ["lance", "steed"])


def test_a_new_armour_replaces_the_old_and_sales_pay_for_purchases():
    tournament, dice = resting(ducats=150, lances=["Tunian Oak", "Teak"])
    after = order(tournament, dice, "buy Chainmail; sell Tunian Oak")
    assert (after.armour, after.ducats) == ("Chainmail", 150 + 25 + 125 - 300)


def test_lances_can_be_put_in_order():
    tournament, dice = resting(ducats=100, lances=["Spruce", "Greenheart"])
    after = order(tournament, dice, "buy Teak; lances: Teak, Greenheart")
    assert [lance.wood for lance in after.lances] == ["Teak", "Greenheart", "Spruce"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("buy Hunter's Ring", "only during Zyrtec"),
        ("buy 2 Teak", "costs 100 ducats and E would have 50"),
        ("buy Iron Tip", "no wood"),
        ("sell Teak", "has no Teak Lance to sell"),
        ("lances: Teak", "has no Teak Lance"),
        ("wear Hunter's Ring", "doesn't own"),
        ("train Eye; share time", "one action"),
        ("train Renown", "trains Balance, Build, Eye or Muscle"),
        ("train", "say what to train"),
        ("court", "say whom"),
        ("Lion", "rest day"),
        ("juggle Eye", "Eye"),
    ],
)
def test_orders_that_cannot_be_obeyed(text, message):
    tournament, _ = resting(ducats=150)
    with pytest.raises(Refused, match=message):
        tournament.read_order("E", text)


@pytest.mark.parametrize("text", ["train Eye", "buy Teak"])
def test_no_action_or_trade_on_a_joust_day(text):
    with pytest.raises(Refused, match="joust day"):
        opened(*field(2, ducats=500))[0].read_order("A", text)


def test_an_absent_knight_rides_lance_trains_and_buys_a_cheap_lance():
    tournament, _ = resting(ducats=150)
    tournament.change("E", lances=())
    assert str(tournament.default_order("E")) == "train Balance; buy Wurian Pine Lance"
    assert str(opened(*field(2))[0].default_order("A")) == "Stances: Lance"


def test_stances_given_for_a_joust_replace_the_whole_standing_plan():
    tournament, dice = opened(*field(2, orders={"Stances": "Boar", "When Behind": "Lion"}))

    def plan(text):
        return tournament.obey("A", tournament.read_order("A", text), dice)

    assert plan("Eagle") == {"Stances": "Eagle"}
    assert plan("Eagle when behind") == {"Stances": "Boar", "When Behind": "Eagle"}
    assert (
        tournament.obey("A", tournament.default_order("A"), dice) == tournament.sheets["A"].orders
    )


def test_a_withdrawal_gives_a_walkover_that_takes_no_day():
    tournament, dice = opened(*field(8))
    tournament.withdraw("F", dice)
    assert play_days(tournament, dice) == [1, 1, 3, 5, 7, 9]
    assert [e.loser for e in told(dice, "Forfeited")] == ["F"]


def test_a_murder_leaves_only_training_on_the_menu_and_overrides_a_rest_day_order():
    tournament, _ = resting("Murder Most Foul", orders={"Rest Day": "share time"})
    assert [text.split()[0] for text in tournament.menu("E")[0].options] == ["train"] * 4
    assert str(tournament.default_order("E")) == "train Balance"
    tournament.event = None
    assert str(tournament.default_order("E")) == "share time"


def test_the_only_free_maiden_needs_no_naming():
    tournament, _ = resting()
    tournament.change("F", maiden="Lady Oriel")
    assert str(tournament.read_order("E", "court")) == "court Lady Ursula"


def test_a_sale_takes_the_last_lance_of_its_kind_and_is_told_with_its_price():
    tournament, dice = resting(lances=["Teak", "Spruce", "Teak", "Greenheart"])
    after = order(tournament, dice, "sell Teak")
    assert [lance.wood for lance in after.lances] == ["Teak", "Spruce", "Greenheart"]
    assert [(sale.verb, sale.change) for sale in told(dice, "Traded")] == [("sell", 50)]


def test_magical_items_go_on_and_off_one_by_one():
    ring, orb = owned = ("Hunter's Ring", "Orb of the Eyes")
    tournament, dice = resting(artifacts=(*owned, "Giant's Girdle"), left_off=owned)
    assert order(tournament, dice, "sell Giant's Girdle").worn == []
    assert order(tournament, dice, f"wear {ring}").worn == [ring]
    assert order(tournament, dice, f"wear {orb}; leave off {ring}").worn == [orb]


def test_the_last_ducats_buy_an_absent_knight_a_lance():
    tournament, _ = resting()
    tournament.change("E", lances=(), ducats=40)
    assert len(tournament.default_order("E").trades) == 1


def test_a_substitute_takes_the_place_the_maiden_and_the_courting():
    tournament, _ = resting()
    tournament.change("E", maiden="Lady Oriel")
    tournament.maidens[1].courting["E"] = 4
    Game(tournament).substitute("E", "Z", knight("Z"), erase=False)
    assert tournament.sheets["E"].maiden is None
    assert tournament.remaining() == ["A", "C", "Z", "F", "G", "H"]
    assert (tournament.sheets["Z"].maiden, tournament.maidens[1].courting) == (
        "Lady Oriel",
        {"Z": 4},
    )


def test_who_is_called_and_what_they_are_shown_goes_by_the_day():
    tournament, dice = opened(*field(8))
    assert (tournament.called(), tournament.notices()) == (list("ABCD"), [])
    assert tournament.menu("A")[0].what == "Bout 1"
    end_day(tournament, dice)
    tournament.event, tournament.event_began = "Equine Stampede", 2
    assert tournament.called() == list("ACEFGH")
    boards = {table.title: table.rows for table in tournament.boards()}
    assert boards["Event"][0][2] == "day 4"
    assert ("War", "400", "+2 vs Unseating Roll") in boards["Market: steeds"]


def test_a_rest_day_order_without_its_detail_keeps_to_the_deed():
    tournament, _ = resting(orders={"Rest Day": "court"})
    assert str(tournament.default_order("E")) == "court Lady Oriel"


def test_two_knights_cannot_share_a_homeland():
    with pytest.raises(Refused, match="homeland of their own"):
        opened(*field(2, homeland="Nen"))


def test_a_sale_pays_for_another_of_what_is_owned_and_the_story_gives_both_prices():
    tournament, dice = resting(ducats=10, lances=["Teak", "Greenheart"])
    order(tournament, dice, "buy Teak; sell Greenheart")
    assert [(one.verb, one.change) for one in told(dice, "Traded")] == [
        ("sell", 100),
        ("buy", -100),
    ]


@pytest.mark.parametrize(("event", "poison"), [(None, 0), ("Alcohol Poisoning", 1)])
def test_poison_is_told_only_when_it_strikes(event, poison):
    tournament, dice = resting(event)
    order(tournament, dice, "share time")
    assert [one.poison for one in told(dice, "SharedTime")] == [poison]
