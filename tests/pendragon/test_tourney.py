import json
import random
from collections import Counter
from dataclasses import replace

import pytest
from helpers import DATA, cli, cli_json, play_out, play_turn
from pendragon.lists import knight, told, words

import tiltyard
from tiltyard.dice import Given, Roller, seeded
from tiltyard.engine.events import Forfeited
from tiltyard.engine.game import Game
from tiltyard.errors import Refused
from tiltyard.rulesets.pendragon import RULES, events

EVENTS = ["archery", "falconry", "performance", "joust", "duel", "melee"]


def start(sheets, dice="", **terms):
    """A tourney in which neighbours meet."""
    house, names = tiltyard.house_rules("pendragon", **terms), [one.name for one in sheets]
    return RULES.start(sheets, house, Roller(Given(dice.split())), names)


def turn(tourney, dice):
    """Play a turn with exactly these dice, and return the tourney as saved and loaded."""
    given = Given(dice.split())
    play_turn(tourney, tourney.default_order, random.Random(), Roller(given))
    given.check_all_used()
    return RULES.load(json.loads(tourney.model_dump_json()))


def knights(names, **fields):
    return [knight(name, **fields) for name in names]


def honours(tourney):
    return [" ".join(row) for row in tourney.boards()[-1].rows]


def wounds(tourney):
    return [one.wounds for one in tourney.sheets.values()]


def field_of(count, teams=2):
    plain = knight("A", Tourney=10)
    return [replace(plain, name=f"K{at}", team=f"T{at % teams}") for at in range(count)]


@pytest.mark.parametrize(("carry", "carried"), [(True, [8, 11, 0, 11]), (False, [0, 0, 0, 0])])
def test_wounds_carry_over(carry, carried):
    tourney = start(knights("ABCD"), wounds_carry_over=carry)
    tourney = turn(tourney, "6 7 26 1  7 6 28 1  7 6 28 1")
    assert wounds(tourney) == carried
    assert tourney.contest(("A", "C")).place({}).counts == (carried[0], 0)


def test_the_unconscious_are_not_drawn_until_the_gm_heals_them():
    tourney = start(knights("ABC"), field="round robin", programme="archery, falconry, joust")
    tourney.correct("B", replace(tourney.sheets["B"], wounds=23))
    assert tourney.boards()[1].rows == (("B", "5 of 28", "lies unconscious"),)
    while tourney.event == "archery":
        tourney = turn(tourney, "7 19 " * 3 * ("B" not in tourney.pairs[0]))
    assert tourney.schedule.entrants == ["A", "C"]
    tourney.correct("B", replace(tourney.sheets["B"], wounds=0))
    assert turn(tourney, "7 4").schedule.entrants == ["A", "B", "C"]


def test_a_programme_ends_in_a_roll_of_honour_with_glory():
    glory = {"falconry": [30, 20, 5], "performance": "10"}
    tourney = start(knights("ABCD"), programme=["falconry", "performance"], glory=glory)
    for dice in ("7 4 7 4", "7 4", "4 7 7 4"):
        tourney = turn(tourney, dice)
    assert (tourney.stage(), tourney.champion, tourney.called()) == ("Performance: Final", None, [])
    tourney = turn(tourney, "7 4")
    assert honours(tourney) == ["A 1st 3rd 30", "C 2nd 2nd 20", "B 3rd 1st 15", "D 3rd 3rd 5"]
    assert tourney.champion == "A"


def test_glory_decides_a_programme_and_else_the_best_placings():
    def champion(**terms):
        tourney = start(knights("AB"), programme=["falconry", "performance", "falconry"], **terms)
        for dice in ("4 7", "7 4", "4 7"):
            tourney = turn(tourney, dice)
        return tourney.champion

    assert (champion(), champion(glory={"performance": 1})) == ("B", "A")


def test_the_crowds_favourite_has_most_criticals_and_then_most_successes():
    def favourites(first_round, final):
        sheets = knights("ABCD", Tourney=10)
        a, b, c, d = first_round.split()
        dice = f"{a},{b},7,6,28,1,{c},{d},7,6,28,1,{final},7,6,28,1"
        tourney, roller = start(sheets), Roller(Given(dice.split(",")))
        play_out(tourney, roller, random.Random())
        return [one.knights for one in told(roller, events.Favoured)]

    assert favourites("1 10 1 19", "1,1") == [("B",)]
    assert favourites("10 10 1 19", "1,1") == [("A",)]
    assert favourites("1 19 1 19", "1,1") == [("A", "C")]
    assert favourites("19 19 19 20", "19,19") == []


def test_a_substitute_takes_over_the_place_but_must_suit_the_events_left():
    tourney = turn(start(knights("AB"), programme=["falconry", "performance", "archery"]), "7 4")
    with pytest.raises(Refused, match="Z: the performance needs Singing"):
        tourney.correct("A", knight("Z", Singing=None))
    Game(tourney).substitute("A", "Z", knight("Z", Falconry=None), erase=False)
    tourney = turn(turn(tourney, "7 4"), "20 1")
    assert honours(tourney) == ["B 2nd 2nd 1st placings", "Z  1st 2nd placings", "A 1st   "]
    assert [one.sides for one in tourney.fixtures()] == [("A", "B"), ("Z", "B"), ("Z", "B")]


@pytest.mark.parametrize("field", ["knockout", "round robin", "gauntlet"])
@pytest.mark.parametrize("seed", range(8))
def test_a_programme_survives_any_withdrawals(field, seed):
    luck, dice = random.Random(seed), Roller(seeded(seed))
    house = tiltyard.house_rules("pendragon", field=field, programme=luck.sample(EVENTS, 3))
    tourney = RULES.start(field_of(6, 3), house, dice)
    while not tourney.champion:
        while len(tourney.remaining()) > 1 and luck.random() < 0.35:
            tourney.withdraw(luck.choice(tourney.remaining()), dice)
        assert tourney.stage() and tourney.boards()
        play_turn(tourney, tourney.default_order, luck, dice)
    assert tourney.champion not in tourney.withdrawn
    assert honours(tourney)[0].startswith(tourney.champion)


def teams():
    return [*knights("AB", Team="Red"), knight("C", Team="red"), knight("X", Team="Blue")]


@pytest.mark.parametrize(("carry", "after"), [(True, [5, 5, 0, 10]), (False, [0, 0, 0, 0])])
def test_a_melee_goes_in_waves_to_the_last_team_standing(carry, after):
    tourney = start(teams(), "1", event="melee", wounds_carry_over=carry)
    assert (tourney.stage(), tourney.pairs) == ("Wave 1", [("A", "X")])
    # Strikes win nothing, and X is wounded before flooring A. The lots then give X against B.
    tourney = turn(tourney, "7 6 5 " * 3 + "7 6 27 1  6 7 28  3 1")
    assert (tourney.pairs, tourney.remaining()) == ([("X", "B")], ["B", "C", "X"])
    assert wounds(tourney) == [5, 0, 0, 5]
    tourney = turn(tourney, "7 6 27 1  6 7 28")
    assert (tourney.champion, wounds(tourney)) == ("B", after)
    assert honours(tourney) == ["B 1st", "A 1st", "C 1st", "X 2nd"]


def test_a_melee_needs_teams():
    with pytest.raises(Refused, match="B: the melee needs Team"):
        tiltyard.play([knight("A", Team="Red"), knight("B")], event="melee")
    with pytest.raises(Refused, match="two teams or more"):
        tiltyard.play(teams()[:3], event="melee")


def test_the_unconscious_take_no_part_in_a_melee():
    sheets = [*teams(), knight("Y", Team="Green", Wounds=25)]
    result = tiltyard.play(sheets, seed=1, event="melee")
    assert all("Y" not in one.sides for one in result.tournament.fixtures())
    assert honours(result.tournament)[-1] == "Y 3rd"


def test_a_large_melee_pairs_only_foes_and_leaves_one_team():
    result = tiltyard.play(field_of(41, 3), seed=2, event="melee")
    team = {name: one.team for name, one in result.tournament.sheets.items()}
    assert all(team[one.sides[0]] != team[one.sides[1]] for one in result.matches)
    assert {one.how for one in result.matches} <= {"knockdown", "unconsciousness"}
    bouts = Counter((one.round, name) for one in result.matches for name in one.sides)
    assert set(bouts.values()) == {1}
    (held,) = told(result, events.FieldHeld)
    assert {team[name] for name in held.standing} == {held.team}
    assert len(result.matches) == 41 - len(held.standing)
    assert result.champion in held.standing and f"victory to {held.team}" in words(result)


@pytest.mark.parametrize("count", [2, 3, 5, 256])
def test_a_knockout_plays_one_match_fewer_than_its_field(count):
    assert len(tiltyard.play(field_of(count), seed=count).matches) == count - 1


def test_in_a_round_robin_all_meet_and_the_unconscious_forfeit():
    result = tiltyard.play(field_of(9), seed=1, field="round robin")
    assert len(result.matches) + len(told(result, Forfeited)) == 36 > len(result.matches)
    standings = [row[0] for row in result.tournament.boards()[0].rows]
    places = {row[0]: row[1] for row in result.tournament.boards()[-1].rows}
    assert [int(places[name][:-2]) for name in standings] == list(range(1, 10))


def test_stock_opponents_come_in_tiers_and_can_enter_anything():
    house = tiltyard.house_rules("pendragon")
    stock = RULES.stock_sheets(house)
    skills = ("Lance", "Horsemanship", "Sword", "Tourney", "Bow", "Hunting", "Play", "Compose")
    assert [(one.name, *{one.numbers[skill] for skill in skills}) for one in stock] == [
        ("Young Knight", 13),
        ("Average Knight", 15),
        ("Notable Knight", 16),
        ("Famous Knight", 18),
    ]
    terms = {"programme": EVENTS, "long_falconry": True, "performance_skill": "Orate"}
    result = tiltyard.play([knight("A", Team="Red", Orate=9), *stock], seed=1, **terms)
    assert len(told(result, events.EventOpened)) == 6
    odds = cli_json("odds", DATA / "pendragon.txt", "Famous Knight", "young knight")
    assert odds["win"][0][1] > 0.75


def test_the_gauntlet_runs_up_the_tiers_until_a_loss():
    tiers, lengths = [f"{tier} Knight" for tier in ("Young", "Average", "Notable", "Famous")], set()
    for seed in range(12):
        run = cli_json(
            "play", DATA / "pendragon.txt", "Cecily", "--field", "gauntlet", "--seed", seed
        )
        met = run["matches"]
        assert [one["sides"] for one in met] == [["Cecily", tier] for tier in tiers[: len(met)]]
        assert all(one["winner"] == "Cecily" for one in met[:-1])
        assert run["champion"] == met[-1]["winner"]
        assert len(met) == 4 or run["champion"] != "Cecily"
        lengths.add(len(met))
    assert 4 in lengths and len(lengths) > 1


def test_the_demo_is_a_programme_with_glory():
    story = cli("demo", "--rules", "pendragon", "--seed", 1).stdout
    assert all(part in story for part in ("Archery: ", "Joust: ", "Wave 1", "Glory", "The crowd"))


def test_the_crowd_settles_a_level_programme_and_remembers_a_joust_ended_on_foot():
    sheets = knights("AB", Tourney=10)
    tourney = turn(start(sheets, programme="joust, falconry", lances=1), "19 1  20 16  7 6 28")
    tourney = turn(tourney, "4 7")
    assert honours(tourney) == ["B 2nd 1st 1 success Tourney checks", "A 1st 2nd  "]


def test_a_gauntlet_places_only_its_winner_and_the_challenger():
    tourney = turn(turn(start(knights("ABCD"), field="gauntlet", event="falconry"), "7 4"), "4 7")
    assert honours(tourney) == ["C 1st", "A 2nd", "B ", "D "]


def test_one_who_withdraws_from_a_round_robin_is_placed_last():
    tourney = turn(start(knights("ABC"), field="round robin", event="falconry"), "7 4")
    tourney = turn(tourney, "4 7")
    (leader,) = (row[0] for row in tourney.boards()[0].rows if row[1] == "1")
    tourney.withdraw(leader, Roller(Given([])))
    while not tourney.champion:
        tourney = turn(tourney, "7 4" if tourney.pairs else "")
    assert honours(tourney)[-1] == f"{leader} 3rd"


def two_a_side():
    return start([*knights("AB", Team="Red"), *knights("XY", Team="Blue")], "1 1 1", event="melee")


def test_of_a_melees_equal_victors_the_least_wounded_is_champion():
    assert turn(two_a_side(), "6 7 27 1  7 6 28  7 6 28").champion == "B"


def test_a_corrected_team_counts_from_the_next_wave():
    tourney = two_a_side()
    tourney.correct("B", knight("B", Team="Green"))
    assert turn(tourney, "7 6 28  7 6 28  1").pairs == [("A", "B")]


def test_only_those_with_a_choice_are_asked_for_orders():
    sheets = [knight("A"), knight("B", Wounds=25)]
    joust, archery = start(sheets), start(sheets, event="archery")
    assert (joust.called(), [one.what for one in joust.menu("A")]) == (
        ["A"],
        ["Mercy", "Pull Blows"],
    )
    assert (archery.called(), archery.menu("A")) == ([], [])
