"""What lies ahead of a Kingdom knight, by places among those who remain."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.solver.matrix import Ints

SAMPLE = 3  # rivals who stand for the rest

Bracket = tuple[int, ...]  # how many remain of each fixture of the round
Prospect = tuple[int, Ints, Ints, int]  # a place, and its Road with only a few rivals of each kind


class Road(NamedTuple):
    foes: list[int]  # the next opponent, or those who may turn out to be
    others: list[int]  # the rest of the field
    later: int  # rounds after the next joust


def bracket_of(tournament: KingdomTournament) -> Bracket:
    fixtures, gone = tournament.schedule.rounds[-1], tournament.withdrawn
    if not gone:
        return tuple([1 if one.winner else 2 for one in fixtures])
    remaining, holder = set(tournament.remaining()), tournament.schedule.holder
    return tuple(len(remaining.intersection(map(holder, one.pair))) for one in fixtures)


def road(bracket: Bracket, place: int) -> Road:
    fixture_of = [at for at, count in enumerate(bracket) for _ in range(count)]
    through = bracket[fixture_of[place]] == 1 and len(bracket) > 1
    rivals = [at for at in range(len(fixture_of)) if at != place]
    met = fixture_of[place] ^ 1 if through else fixture_of[place]  # neighbours meet next
    foes = [at for at in rivals if fixture_of[at] == met]
    others = [at for at in rivals if at not in foes]
    return Road(foes or others or [place], others, len(bracket).bit_length() - 1 - through)


@lru_cache(maxsize=8192)
def prospect(bracket: Bracket, place: int) -> Prospect:
    foes, others, later = road(bracket, place)
    return place, _few(foes), _few(others if later else []), later


def _few(rivals: Sequence[int]) -> Ints:
    count = min(len(rivals), SAMPLE)
    return np.array([rivals[at * len(rivals) // count] for at in range(count)], np.int64)
