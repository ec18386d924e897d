from dataclasses import replace
from itertools import product
from statistics import fmean

import numpy as np
import pytest
from helpers import DATA, cli, cli_json
from knights import HOUSE, random_field

import tiltyard
from tiltyard import best_build
from tiltyard.rulesets.kingdom import House, Joust
from tiltyard.rulesets.kingdom.builds.space import Builds
from tiltyard.rulesets.kingdom.knight import STATS, Knight, Lance
from tiltyard.solver.clash import Variants
from tiltyard.solver.clash_tables import blow_table

POST = DATA / "kingdom_post.txt"
BEST = 0.8250443989


def test_the_number_of_builds():
    assert [Builds(HOUSE).count(n) for n in (1, 2, 3)] == [437_205, 11_468_022, 261_866_274]


def test_the_best_against_the_posted_field_is_ready_to_post():
    found = cli_json("best-build", POST, "--lenient", "--for", "joust", "--workers", 1)
    assert found["searched"] == 11_468_022
    wins = [build["win"] for build in found["builds"]]
    assert wins[0] == pytest.approx(BEST, abs=1e-9)
    assert wins == sorted(set(wins), reverse=True)
    checked = tiltyard.validate_text("\n\n".join(build["sheet"] for build in found["builds"]))
    assert checked.warnings == []
    field = tiltyard.read_sheets(POST, lenient=True)
    again = [fmean(tiltyard.odds(one, foe).win for foe in field) for one in checked.sheets()]
    assert again == pytest.approx(wins, abs=1e-12)
    assert len(wins) == 5


def one_by_one(house, field, lances, stats):
    """Every build of these stats, each with its own call for odds: the best for each body."""
    all_lances = [Lance(*x) for x in product(house.woods, [None, *house.tips])]
    count, best = 0, []
    for spread, armour, steed in product(stats, house.armours, house.steeds):
        left = house.purse + house.ducats_per_wealth * spread[5]
        left -= house.armours[armour].price + house.steeds[steed].price
        body = Knight(name="", house=house, armour=armour, steed=steed)
        body = replace(body, **dict(zip(map(str.lower, STATS), spread, strict=True)))
        wins = [
            fmean(tiltyard.odds(replace(body, lances=rack), foe).win for foe in field)
            for length in range(1, lances + 1)
            for rack in product(all_lances, repeat=length)
            if sum(house.woods[w].price + (house.tips[t].price if t else 0) for w, t in rack)
            <= left
        ]
        count, best = count + len(wins), best + sorted(wins)[-1:]
    return count, sorted({round(win, 10) for win in best}, reverse=True)


@pytest.mark.parametrize(
    ("changes", "orders", "top"),
    [
        ({"broken_hit_points": 2}, {}, 3),
        (
            {"lance_strain": "without the tip"},
            {"Stances": "Lion, Boar", "When Ahead": "Eagle"},
            100,
        ),
        ({"without_a_lance": "none left", "unseating_die": 2}, {"Stances": "Eagle"}, 2),
    ],
)
def test_the_search_finds_what_trying_every_build_finds(changes, orders, top):
    shelves = {"woods": ("Wurian Pine", "Spruce"), "tips": ("Steel",)}
    shelves |= {"armours": ("Gambeson", "Hide Armor", "Lamellar"), "steeds": ("Plain", "War")}
    few = {shelf: {x: getattr(HOUSE, shelf)[x] for x in names} for shelf, names in shelves.items()}
    house = House(purse=500, stat_points=4, **few | changes)
    field = [
        replace(
            one,
            house=house,
            armour="Lamellar",
            steed="War",
            balance=0,
            eye=0,
            muscle=0,
            build=2,
            lances=(Lance("Spruce"),) * 4,
            orders=orders,
        )
        for one in random_field(2, top)
    ]
    stats = [(*x, 0, 0) for x in product(range(4), repeat=4) if sum(x) == 4 and x[2] == 2]
    count, best = one_by_one(house, field, 3, stats)
    found = best_build(
        field, 3, goal="joust", top=top, fixed={"eye": 2, "Renown": 0, "wealth": "0"}
    )
    assert found.searched == count
    assert [build.win for build in found.builds] == pytest.approx(best[:top], abs=1e-9)
    assert any(len(build.knight.lances) > 1 for build in found.builds)


def test_the_start_of_a_rack_bounds_all_that_begin_so():
    knight, foe = random_field(2, 5)
    joust = Joust(knight, replace(foe, armour="Platemail"), HOUSE)
    parts = Builds(HOUSE).lance_parts + joust.postures(0)[0] @ blow_table(joust.rules).weights
    racks = np.array(list(product(range(36), repeat=2)))
    whole = Variants.of(joust).wins(parts, racks).reshape(36, 36).max(axis=1)
    bounds = Variants.of(joust).wins(parts, np.arange(36).reshape(36, 1))
    assert (whole <= bounds + 1e-12).all()
    assert bounds.max() < 1


def test_fixed_choices_are_kept():
    fixes = ["--fix", "wealth=0", "--fix", "Steed: courier", "--fix", "Lance=Teak with iron tip"]
    fixes += ["--for", "joust"]
    found = cli_json("best-build", POST, "Knight 1", *fixes)
    for build in found["builds"]:
        (knight,) = tiltyard.validate_text(build["sheet"]).sheets()
        assert (knight.wealth, knight.steed) == (0, "Courier")
        assert knight.lances[0] == Lance("Teak", "Iron")
    assert "wins" in cli("best-build", POST, "Knight 1", *fixes).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--fix Welth=0", "did you mean Wealth?"),
        ("--fix Wealth=4", "from 0 to 3"),
        ("--fix Wealth", "like Wealth=0"),
        ("--fix Horse=War --fix Steed=Plain", "fixed twice"),
        ("--fix Eye=3 --fix Build=3 --fix Muscle=3", "no sheet spends 7"),
        ("--fix Wealth=0 --fix Horse=Champion", "no purse pays"),
        ("--fix Lances=3xTeak", "3 lances are fixed"),
        ("--lances 0", "give 1 to"),
        ("--top 0", "from 1 to 100"),
        ("--times 0", "can't play 0 times"),
        ("--workers 0", "from 1 to"),
        ("--set stat_cap=40 --set stat_points=100", "fix some choices"),
    ],
)
def test_what_cannot_be_searched(options, message):
    assert message in cli("best-build", POST, "Knight 1", *options.split(), code=1).stderr


def test_only_kingdom_has_builds():
    with pytest.raises(tiltyard.Refused, match="has no builds"):
        best_build(tiltyard.example_sheets("spearfall"))
