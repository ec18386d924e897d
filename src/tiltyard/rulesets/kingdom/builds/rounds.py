"""The rounds that a build will face, with rivals who have trained and shopped on the way."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tiltyard.lab.contender import Trial
from tiltyard.rulesets.kingdom.joust import Joust, lists
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS, Knight, armoury, summed
from tiltyard.solver.clash import Variants
from tiltyard.solver.clash_tables import blow_table
from tiltyard.solver.matrix import Floats

MOST_ROUNDS = 4  # that stand for a longer tournament


class Round(NamedTuple):
    rivals: list[Knight]  # as they were on the day, in several tournaments
    trained: int  # the points that a build has gained by then


def rounds_met(trial: Trial, knights: Sequence[Knight], times: int) -> list[Round]:
    """From so many tournaments, which these knights ride in turn."""
    met: dict[int, list[tuple[Knight, int]]] = {}
    for number in range(times):
        knight = knights[number % len(knights)]
        contender = trial.contender(knight, -1 - number)
        contender.title()
        for at, (then, rival) in enumerate(contender.met):
            met.setdefault(at, []).append((rival, _points(then) - _points(knight)))
    rounds = [
        Round([rival for rival, _ in some], round(fmean(points for _, points in some)))
        for some in met.values()
    ]
    count = min(len(rounds), MOST_ROUNDS)
    return [rounds[at * len(rounds) // count] for at in range(count)]


def by_promise(knights: Sequence[Knight], rounds: Sequence[Round]) -> list[Knight]:
    """Likeliest first to win every round, if they trained one stat all along and bought nothing."""
    promise: dict[Knight, float] = {}
    for _, group in groupby(sorted(knights, key=_rack_length), _rack_length):
        some = list(group)
        chances = np.ones((len(JOUSTING_STATS), len(some)))
        for one in rounds:
            after = [trained(x, stat, one.trained) for stat in JOUSTING_STATS for x in some]
            chances *= _wins(after, one.rivals).reshape(chances.shape)
        promise.update(zip(some, chances.max(axis=0).round(9).tolist(), strict=True))
    return sorted(promise, key=lambda one: (promise[one], one.ducats), reverse=True)


def trained(knight: Knight, stat: str, points: int) -> Knight:
    return knight.changed(**{stat.lower(): getattr(knight, stat.lower()) + points})


def _wins(knights: Sequence[Knight], rivals: Sequence[Knight]) -> Floats:
    """Each one's mean chance. All have the same number of lances."""
    house = knights[0].house
    parts = armoury(house)
    numbers = [summed(parts.body(x) + parts.lance(lance)) for x in knights for lance in x.lances]
    postures = np.array(numbers) @ blow_table(lists(house)).weights
    racks = np.arange(len(postures)).reshape(len(knights), -1)
    wins = [Variants.of(Joust(knights[0], x, house)).wins(postures, racks) for x in rivals]
    return np.asarray(np.mean(wins, axis=0))


def _points(knight: Knight) -> int:
    return sum(getattr(knight, stat.lower()) for stat in JOUSTING_STATS)


def _rack_length(knight: Knight) -> int:
    return len(knight.lances)
