"""From sampled tournaments to chances with 95% intervals."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tiltyard.solver.matrix import Floats


class Estimate(NamedTuple):
    chance: float
    low: float
    high: float

    @classmethod
    def exact(cls, chance: float) -> "Estimate":
        return cls(chance, chance, chance)

    @classmethod
    def sampled(cls, share: float, times: float) -> "Estimate":
        """With Wilson's interval, which stays honest near 0 and 1."""
        weight = 1.959964**2 / times
        spread = sqrt(weight * (share * (1 - share) + weight / 4))
        low, high = ((share + weight / 2 + sign * spread) / (1 + weight) for sign in (-1, 1))
        return cls(share, min(max(low, 0.0), share), max(min(high, 1.0), share))

    @classmethod
    def mean_of(cls, chances: Sequence[float]) -> "Estimate":
        """From tournaments that each give a chance, which says more than a win or a loss."""
        mean, times = fmean(chances), len(chances)
        gain = mean * (1 - mean) / max(float(np.var(chances)), 1e-100)
        return cls.sampled(mean, times * _trusted(gain, times))

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        return max(self.high - self.chance, self.chance - self.low)


def _trusted(gain: float, matches: float) -> float:
    """How many counted tournaments one is worth. A few matches say little of their own spread."""
    return min(max(gain, 1), 1 + matches / 10)


def moments(records: Floats) -> Floats:
    """All that `survivors` needs of some tournaments, in a form that adds up.

    `records` is [tournament, entrant, (whether in the round, the chance of winning it), round].
    """
    flat = records.reshape(*records.shape[:2], -1)
    flat = np.pad(flat, ((0, 0), (0, 0), (0, 1)), constant_values=1)  # for the plain sums
    return np.asarray(np.einsum("nea,neb->eab", flat, flat))


def survivors(moments: Floats) -> list[list[Estimate]]:
    """For each round of a knockout, each entrant's chance of coming through it.

    That is the chance of coming through the one before, times the mean exact chance of the matches
    played in it. The dice of those matches drop out, so it is much closer than a count of winners.
    """
    rounds = moments.shape[1] // 2
    each = np.arange(rounds)
    played, won, draws = moments[:, -1, :rounds], moments[:, -1, rounds:-1], moments[0, -1, -1]
    rates = won / np.maximum(played, 1e-100)
    estimates = []
    for last in range(rounds):
        chances = rates[:, : last + 1].prod(axis=1)
        # The delta method: how far each tournament moves the product.
        pull = chances[:, None] / np.maximum(won, 1e-100) * (each <= last)
        slopes = np.hstack((-rates * pull, pull))
        variances = np.einsum("ea,eab,eb->e", slopes, moments[:, :-1, :-1], slopes)
        gains = chances * (1 - chances) / np.maximum(variances * draws, 1e-100)
        worth = draws * np.array(list(map(_trusted, gains, played[:, last])))
        chances = _summing_to(2 ** (rounds - 1 - last), chances)
        estimates.append(list(map(Estimate.sampled, chances.tolist(), worth.tolist())))
    return estimates


def _summing_to(places: int, chances: Floats) -> Floats:
    """Each entrant's figure comes from their own matches, so the sum is a little off."""
    for _ in range(100):
        give = chances * (1 - chances)
        if give.sum() > 1e-12:
            chances = chances + give * np.clip((places - chances.sum()) / give.sum(), -0.5, 0.5)
    return chances
