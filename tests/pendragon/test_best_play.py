"""Mercy and pulled blows, left to the solver."""

from itertools import product
from math import sqrt

import pytest

import tiltyard


def duellists(**terms):
    first, second, *_ = tiltyard.example_sheets("pendragon", event="duel", **terms)
    return first.public(), second.public()


def test_best_does_as_well_as_any_fixed_orders():
    first, second = duellists()
    best = tiltyard.odds(first.with_orders({"Mercy": "best", "Pull Blows": "best"}), second)
    fixed = [
        tiltyard.odds(first.with_orders({"Mercy": mercy, "Pull Blows": pull}), second).win
        for mercy, pull in product(("yes", "no"), repeat=2)
    ]
    assert min(fixed) < max(fixed) <= best.win + 1e-9
    assert best.win == pytest.approx(max(fixed), abs=1e-3)
    assert max(best.options(0).values()) == pytest.approx(best.win)
    assert sum(won for won, _ in best.endings.values()) == pytest.approx(best.win)


def test_best_gains_nothing_where_pressing_gives_nothing():
    first, second = duellists(press_bonus=0, press_penalty=0)
    wins = [tiltyard.odds(first.with_orders({"Mercy": one}), second).win for one in ("best", "yes")]
    assert wins[0] == pytest.approx(wins[1], abs=1e-9)


def test_live_play_wins_as_often_as_the_solution_says():
    first, second = (x.with_orders({"Mercy": "best", "Pull Blows": "best"}) for x in duellists())
    win = tiltyard.odds(first, second).win
    won, _ = tiltyard.series(first, second, 500, seed=1).wins
    assert abs(won / 500 - win) < 4 * sqrt(win * (1 - win) / 500)
