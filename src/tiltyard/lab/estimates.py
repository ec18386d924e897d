"""From sampled tournaments to chances with 95% intervals."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

import numpy as np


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
        mean, times = min(max(fmean(chances), 0.0), 1.0), len(chances)
        return cls.of_mean(mean, float(np.var(chances)), times, times)

    @classmethod
    def of_mean(cls, mean: float, variance: float, times: int, matches: int) -> "Estimate":
        """Each tournament is worth several counted ones, but few matches say little of how many."""
        worth = mean * (1 - mean) / max(variance, 1e-100)
        return cls.sampled(mean, times * min(max(worth, 1), 1 + matches / 10))

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        return max(self.high - self.chance, self.chance - self.low)
