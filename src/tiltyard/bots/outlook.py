"""What lies ahead of a Kingdom knight, from what everyone can see."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from tiltyard.bots.scales import Kit, chances, kit_of
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.solver.matrix import Floats

T = TypeVar("T")

SAMPLE = 3
HOPE = 0.02  # added to every chance, so that a hopeless joust doesn't outweigh all the rest


class Road(NamedTuple):
    foes: list[str]  # the next opponent, or those who may turn out to be
    others: list[str]  # the rest of the field
    later: int  # rounds after the next joust


def road(tournament: KingdomTournament, name: str) -> Road:
    fixtures = tournament.schedule.rounds[-1]
    at = next(at for at, fixture in enumerate(fixtures) if name in fixture.sides)
    through = bool(fixtures[at].winner) and len(fixtures) > 1
    fixture, remaining = fixtures[at ^ through], tournament.remaining()
    foes = [foe for foe in fixture.sides if foe and foe != name and foe in remaining]
    others = [other for other in remaining if other != name and other not in foes]
    return Road(foes or others or [name], others, len(fixtures).bit_length() - 1 - through)


class Outlook(NamedTuple):
    """The jousts that stand between a knight and the title, each as a few likely rivals."""

    house: House
    foes: tuple[Kit, ...]
    others: tuple[Kit, ...]  # if there are none, the foes stand for them
    later: int

    def worth(self, kits: list[Kit]) -> list[float]:
        """The logarithm of each kit's chance of the title, roughly."""
        now = _log_mean(chances(self.house, kits, self.foes))
        then = _log_mean(chances(self.house, kits, self.others)) if self.others else now
        worth: list[float] = (now + self.later * then).tolist()
        return worth


def outlook(tournament: KingdomTournament, way: Road) -> Outlook:
    foes, others = (
        tuple(kit_of(tournament.house, tournament.sheets[name]) for name in few(names))
        for names in (way.foes, way.others if way.later else [])
    )
    return Outlook(tournament.house, foes, others, way.later)


def few(rivals: Sequence[T]) -> tuple[T, ...]:
    """Some from all over the list, to stand for the rest."""
    count = min(len(rivals), SAMPLE)
    return tuple(rivals[at * len(rivals) // count] for at in range(count))


def _log_mean(wins: Floats) -> Floats:
    return np.asarray(np.log(wins.sum(axis=1) / wins.shape[1] + HOPE))
