"""Exact chances in a knockout or gauntlet in which nothing carries over from match to match."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from tiltyard.engine import Gauntlet, Knockout
from tiltyard.engine.schedule import round_name
from tiltyard.solver.matrix import Floats

Reach = dict[str, Floats]  # by round, each entrant's chance of being in it


def _meet(wins: Floats, first: Floats, second: Floats) -> Floats:
    """Who goes through, from who may stand on each side. An empty side is a bye."""
    if not (first.any() and second.any()):
        return first + second
    return np.add(first * (wins @ second), second * (first @ (1 - wins)))


def drawn(schedule: Knockout, names: Sequence[str], wins: Floats) -> tuple[Floats, Reach]:
    """The title and the rounds, from the last round that has begun."""
    entrant: Mapping[str | None, Floats] = {None: np.zeros(len(names))} | dict(
        zip(names, np.eye(len(names)), strict=True)
    )
    places = [
        entrant[name]
        for fixture in schedule.rounds[-1]
        for name in ((schedule.holder(fixture.winner), None) if fixture.winner else fixture.sides)
    ]
    reach = {}
    while len(places) > 1:
        places = [_meet(wins, *pair) for pair in zip(places[::2], places[1::2], strict=True)]
        if len(places) > 1:
            reach[round_name(len(places))] = np.sum(places, axis=0)
    return places[0], reach


def undrawn(schedule: Knockout, wins: Floats) -> tuple[Floats, Reach]:
    """The same over every draw. Only the places of the byes are taken from `schedule`."""
    count = len(wins)

    @cache
    def through(filled: tuple[bool, ...], group: tuple[int, ...]) -> Floats:
        """Who comes out of these places, when the group is drawn into them."""
        if len(group) < 2:
            return np.bincount(np.array(group, int), minlength=count).astype(np.float64)
        top, bottom = filled[: len(filled) // 2], filled[len(filled) // 2 :]
        ways = [
            _meet(
                wins, through(top, some), through(bottom, tuple(x for x in group if x not in some))
            )
            for some in combinations(group, sum(top))
        ]
        return np.divide(sum(ways), len(ways))

    def after(size: int) -> Floats:
        filled = tuple(name is not None for name in schedule.places)
        parts = (filled[at : at + size] for at in range(0, len(filled), size))
        means = [
            np.mean([through(part, x) for x in combinations(range(count), sum(part))], axis=0)
            for part in parts
        ]
        return np.asarray(sum(means))

    places = len(schedule.places)
    sizes = [2**power for power in range(1, places.bit_length() - 1)]
    return after(places), {round_name(places // size): after(size) for size in sizes}


def gauntlet(schedule: Gauntlet, names: Sequence[str], wins: Floats) -> Floats:
    """The title, from the challenge in hand, which is undecided."""
    challenger, *opponents = map(names.index, schedule.entrants)
    title, alive = np.zeros(len(names)), 1.0
    for opponent in opponents[len(schedule.rounds) - 1 :]:
        title[opponent] = alive * (1 - wins[challenger, opponent])
        alive *= wins[challenger, opponent]
    title[challenger] = alive
    return title
