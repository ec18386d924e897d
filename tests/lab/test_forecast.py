import random
from collections import Counter
from dataclasses import replace
from itertools import permutations, product
from math import sqrt

import numpy as np
import pytest
from helpers import DATA, cli, cli_json, play_match
from knights import HOUSE, opened, random_field

import tiltyard
from tiltyard.bots import Bot
from tiltyard.dice import Roller, seeded
from tiltyard.lab.estimates import Estimate
from tiltyard.lab.forecast import _sampled, forecast
from tiltyard.lab.knockouts import Round, survivors
from tiltyard.lab.sampling import Start
from tiltyard.rulesets.kingdom import Joust
from tiltyard.rulesets.kingdom.bot.gifts import luck_of_the_gifts
from tiltyard.solver import solve
from tiltyard.solver.clash import draw_ending

POST = DATA / "kingdom_post.txt"


def near(first, second, *samples):
    """Within four standard errors."""
    mean = (first + second) / 2
    return abs(first - second) <= 4 * sqrt(mean * (1 - mean) * sum(1 / n for n in samples)) + 1e-9


def write(path, sheets):
    path.write_text(tiltyard.write_sheets(sheets), "utf-8")
    return path


@pytest.mark.parametrize(
    ("rules", "changes", "exact", "times"),
    [
        pytest.param("kingdom", {}, False, 4000, marks=pytest.mark.long),
        ("kingdom", {}, False, 40),
        pytest.param("pendragon", {}, False, 1000, marks=pytest.mark.long),
        pytest.param("pendragon", {"event": "melee"}, False, 1000, marks=pytest.mark.long),
        ("pendragon", {}, False, 50),
        ("pendragon", {"event": "archery"}, True, 150),
        ("pendragon", {"event": "archery", "field": "gauntlet"}, True, 80),
        ("pendragon", {"event": "archery", "field": "round robin"}, False, 50),
        ("spearfall", {"points_to_win": 1}, True, 50),
    ],
)
def test_a_forecast_agrees_with_play(rules, changes, exact, times):
    sheets = tiltyard.example_sheets(rules, **changes)[:5]
    told = forecast(sheets, times, seed=1)
    plays = [tiltyard.play(sheets, seed=seed) for seed in range(times)]
    titles = Counter(play.champion for play in plays)
    finals = Counter(name for play in plays for name in play.tournament.fixtures()[-1].sides)
    samples = [times] * (1 if exact else 2)
    assert (told.exact, sum(told.title)) == (exact, pytest.approx(1))
    for at, name in enumerate(told.names):
        assert near(told.title[at], titles[name] / times, *samples)
        if told.rounds:
            assert near(told.rounds["Final"][at], finals[name] / times, *samples)


def test_a_drawn_ending_breaks_lances_as_often_as_live_play():
    first, second = (replace(one, armour="Lamellar") for one in random_field(2, 2))
    joust, luck, dice = Joust(first, second, HOUSE), random.Random(1), Roller(seeded(1), False)
    bot, times = Bot(joust, luck), 600
    live = (play_match(joust, bot, dice) for _ in range(times))
    played = Counter((end.verdict.winner, end.state.broken) for end in live)
    wins, ends = zip(*(draw_ending(joust, luck.random()) for _ in range(times)), strict=True)
    assert len(played) > 5 and set(wins) == {solve(joust).win}
    drawn = Counter((end.winner, end.state.broken) for end in ends)
    assert all(near(played[x] / times, drawn[x] / times, times, times) for x in played | drawn)


@pytest.mark.long
def test_the_intervals_of_a_sampled_knockout_hold_the_truth():
    field = tiltyard.example_sheets("kingdom")
    truth = forecast(field, 20_000, seed=0).estimates
    for_stage = {stage: [] for stage in truth}
    for seed in range(1, 101):
        for stage, estimates in forecast(field, 200, seed=seed).estimates.items():
            both = zip(estimates, truth[stage], strict=True)
            for_stage[stage] += [one.low <= true.chance <= one.high for one, true in both]
    assert min(map(np.mean, for_stage.values())) > 0.93


def test_a_bracket_by_hand_and_the_mean_of_all_draws():
    sheets = tiltyard.example_sheets("pendragon", event="falconry")[:3]
    win = tiltyard.field_odds(sheets).win
    a, b, c = (sheet.name for sheet in sheets)
    drawn = forecast(sheets, pairings=[a, None, b, c])
    assert drawn.title[0] == pytest.approx(win[1][2] * win[0][1] + win[2][1] * win[0][2])
    assert drawn.rounds == {"Final": pytest.approx([1, win[1][2], win[2][1]])}
    draws = [forecast(sheets, pairings=order).title for order in permutations((a, b, c))]
    assert forecast(sheets).title == pytest.approx(np.mean(draws, axis=0))


def test_an_interval_holds_the_truth_nineteen_times_in_twenty():
    shares = np.random.default_rng(1).binomial(200, 0.1, 4000) / 200
    held = np.mean(
        [low <= 0.1 <= high for _, low, high in (Estimate.sampled(x, 200) for x in shares)]
    )
    assert 0.935 < held < 0.97


@pytest.mark.parametrize("runs", [pytest.param(500, marks=pytest.mark.long), 25])
def test_known_chances_give_closer_intervals_that_still_hold(runs):
    """Four entrants whose form on the day lasts from the half-final into the final."""
    luck = np.random.default_rng(1)

    def records(times):
        form, rows = luck.normal((1.5, 0.5, 0, -1.5), 0.7, (times, 4)), np.arange(times)[:, None]
        places, rounds = luck.permuted(np.tile(np.arange(4), (times, 1)), axis=1), []
        for _ in range(2):
            first, second = places[:, ::2], places[:, 1::2]
            chances = 1 / (1 + np.exp(form[rows, second] - form[rows, first]))
            rounds.append(Round(places, chances))
            places = np.where(luck.random(chances.shape) < chances, first, second)
        return rounds, places[:, 0]

    truth = np.bincount(records(400_000)[1]) / 400_000
    titles = np.array([survivors(records(300)[0], 4, True)[-1] for _ in range(runs)])
    chance, low, high = titles.transpose(2, 0, 1)
    assert chance.sum(axis=1) == pytest.approx(1)
    assert chance.mean(axis=0) == pytest.approx(truth, abs=0.002 + 0.04 / sqrt(runs))
    assert ((low <= truth) & (truth <= high)).mean(axis=0).min() > 0.95 - 0.65 / sqrt(runs)
    assert (high - low)[:, 0].mean() < 0.7 * np.ptp(Estimate.sampled(truth[0], 300))


def hosted(tmp_path, name, sheets, seed, *options):
    save = tmp_path / f"{name}.save"
    cli(
        "new",
        save,
        write(tmp_path / f"{name}.txt", sheets),
        "--as-listed",
        "--lenient",
        "--seed",
        seed,
        *options,
    )
    return save


def test_a_saves_orders_and_seed_change_nothing(tmp_path):
    knights = [
        replace(one, homeland=x)
        for one, x in zip(random_field(4, 1), HOUSE.homelands, strict=False)
    ]
    calm = ["--set", "events=false", "--set", "maidens=0"]
    secretive = [
        replace(one, orders={"Stances": "Boar", "Rest Day": "share time"}) for one in knights
    ]
    plain, secret = (
        hosted(tmp_path, "a", knights, 1, *calm),
        hosted(tmp_path, "b", secretive, 2, *calm),
    )
    cli("order", secret, "Knight 1", "Lion")
    for command in (["forecast", "--times", 8, "--seed", 1], ["counsel", "Knight 1"]):
        name, *options = command
        assert cli_json(name, plain, *options) == cli_json(name, secret, *options)


def test_a_save_is_forecast_as_it_stands(tmp_path):
    fighters = tiltyard.example_sheets("spearfall")[:4]
    save = hosted(tmp_path, "fight", fighters, 1)
    cli("withdraw", save, fighters[0].name)
    told = cli_json("forecast", save)
    assert (told["exact"], told["title"][0], told["rounds"]["Final"][1]) == (True, 0, 1)
    cli("advance", save, "--force")
    winner = next(x for x in fighters if x.name == cli_json("status", save)["matches"][0]["winner"])
    chance = tiltyard.odds(fighters[1].public(), winner.public()).win
    assert cli_json("forecast", save)["title"][1] == pytest.approx(chance)
    cli("advance", save, "--force")
    told = cli_json("forecast", save)
    assert told["names"][told["title"].index(1)] == cli_json("status", save)["champion"]
    assert "own field" in cli("forecast", save, "--set", "points_to_win=1", code=2).stderr


def test_a_joust_under_way_goes_on_from_its_score(tmp_path):
    from tiltyard.host import GM, open_save

    knights = [replace(one, build=9, balance=5) for one in random_field(2, 4)]
    save = hosted(tmp_path, "bouts", knights, 1, "--pace", "choice")
    for _ in range(3):
        cli("advance", save, "--force")
    with open_save(save) as opened:
        now = opened.tournament(None).view(GM).prospects()
    ((pair, position),) = now.under_way.items()
    chance = solve(now.tournament.contest(pair), position).win
    assert not near(chance, solve(now.tournament.contest(pair)).win, 300)
    assert near(cli_json("forecast", save, "--seed", 1, "--times", 300)["title"][0], chance, 300)


def test_the_words_and_pictures(tmp_path):
    sheets = [replace(x, name=f"$\\{at} <b> 騎士 $") for at, x in enumerate(random_field(3, 1))]
    file = write(tmp_path / "field.txt", sheets)
    told = cli("forecast", file, "--lenient", "--times", 20, "--png", tmp_path / "a.png").stdout
    assert "sampled from 20 tournaments" in told and "95% interval" in told
    cli("odds", file, "--lenient", "--png", tmp_path / "b.png")
    cli("odds", file, sheets[0].name, sheets[1].name, "--lenient", "--png", tmp_path / "c.png")
    assert [x.read_bytes()[:4] for x in tmp_path.glob("*.png")] == [b"\x89PNG"] * 3
    assert "ends in .png" in cli("odds", file, "--png", file, code=1).stderr
    assert "no folder" in cli("odds", file, "--png", tmp_path / "no" / "a.png", code=1).stderr
    assert "from 1 to" in cli("forecast", file, "--lenient", "--times", 0, code=1).stderr


def test_a_margin_sets_how_many_tournaments_are_sampled():
    knights = tiltyard.example_sheets("pendragon", event="archery", field="round robin")[:3]
    found = forecast(knights, within=0.035, seed=1)
    assert 0.03 < max(one.margin for one in found.estimates["Title"]) <= 0.035
    assert "a margin of 3.5 points" in found.blocks()[1].text


def test_the_luck_of_the_gifts_averages_nothing():
    tournament, _ = opened(*(replace(x, maiden=x.name) for x in random_field(2, 1)), maidens=0)
    pair, lucks = ("Knight 1", "Knight 2"), []
    before = {name: one.changed(artifacts=()) for name, one in tournament.sheets.items()}
    for gifts in product(HOUSE.artifacts, repeat=2):
        for name, gift in zip(pair, gifts, strict=True):
            tournament.change(name, artifacts=(gift,))
        lucks.append(luck_of_the_gifts(tournament, pair, before))
    assert np.mean(lucks) == pytest.approx(0, abs=1e-6) and np.std(lucks) > 0.05
    assert luck_of_the_gifts(tournament, pair, tournament.sheets) == 0


@pytest.mark.parametrize("count", [2, 3, 5, 8])
def test_sampled_knockouts_give_the_exact_chances_where_nothing_carries_over(count):
    sheets = tiltyard.example_sheets("pendragon", event="falconry")[:count]
    exact, start = forecast(sheets).estimates, Start(sheets, sheets[0].house)
    now = start.tournament(Roller(seeded(0)))
    sampled, _ = _sampled(start, now, 7, 100, None, 1, tiltyard.Workers(1))
    for stage, estimates in exact.items():
        chances = [one.chance for one in estimates]
        assert [one.chance for one in sampled[stage]] == pytest.approx(chances, abs=0.015)


@pytest.mark.parametrize("typed", ["0.01", "1", "1%", "±1 %"])
def test_a_margin_is_a_chance_or_points(typed):
    from tiltyard.cli.commands.forecast import _margin

    assert _margin(typed) == 0.01


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--within 0", 1, "0.01 is one point"),
        ("--within 50", 1, "at least 0.1% and under 50%"),
        ("--within 0.4", 2, "0.4% for 0.4 of a point, or 40% for 40 points"),
        ("--within 0.5", 2, "0.5% for 0.5 of a point"),
        ("--within nan", 1, "0.01 is one point"),
        ("--within close", 2, "0.01 or 1%"),
        ("--within 0.01 --times 9", 2, "not both"),
    ],
)
def test_margins_that_are_refused(options, code, message):
    assert message in cli("forecast", POST, "--lenient", *options.split(), code=code).stderr
