"""Close estimates from sampled knockouts, in which each match's exact chance is known.

Some of the samples give a rough model: how often one entrant beats another in each round. A
bracket's chances under that model can be worked out. Each other sample then adds only how far its
matches' chances were from the model's. So the dice and the draw drop out, and a poor model costs
only wider intervals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tiltyard.lab.estimates import Estimate
from tiltyard.solver.matrix import Floats, Ints

PARTS = 8  # of the samples, at least; each is judged by a model made from the others
MOST_CELLS = 2_000_000  # of a part's brackets, so that memory stays small
DRAWS = 16  # that are worked out under the model, for each that is played
DOUBT = 2  # matches that count for as much as what was believed before them


class Round(NamedTuple):
    """In many tournaments. An entrant is a number, and the one after the last is a bye."""

    places: Ints  # [tournament, place]; neighbours meet
    chances: Floats  # [tournament, match], of the first side

    def of(self, tournaments: Ints) -> "Round":
        return Round(self.places[tournaments], self.chances[tournaments])

    def modelled(self, wins: Floats) -> "Round":
        return Round(self.places, wins[self.places[:, ::2], self.places[:, 1::2]])


def survivors(rounds: Sequence[Round], count: int, undrawn: bool) -> list[list[Estimate]]:
    """For each round, each of the `count` entrants' chance of coming through it."""
    times, width = rounds[0].places.shape
    every, luck = np.arange(times), np.random.default_rng(0)
    parts = max(PARTS, times * width**2 // MOST_CELLS)
    sums = np.zeros((2, len(rounds), count))
    for part in range(min(parts, times)):
        models = _models([one.of(every[every % parts != part]) for one in rounds], count)
        first, *later = (one.of(every[part::parts]) for one in rounds)
        through = _through(first, models[1:], count)
        for at, one in enumerate(later, 1):
            through[at:] += _through(one, models[at + 1 :], count)
            through[at:] -= _through(one.modelled(models[at]), models[at + 1 :], count)
        if undrawn:
            through -= _through(first.modelled(models[0]), models[1:], count)
            for _ in range(DRAWS):
                other = _redrawn(first, count, luck).modelled(models[0])
                through += _through(other, models[1:], count) / DRAWS
        sums += through.sum(axis=1), (through**2).sum(axis=1)
    estimates = []
    for one, mean, square in zip(rounds, *sums / times, strict=True):
        variances = (square - mean**2).tolist()
        # A slight chance may stray below nothing.
        chances = (mean.clip(0) * mean.sum() / mean.clip(0).sum()).clip(0, 1).tolist()
        played = np.bincount(one.places.ravel(), minlength=count).tolist()
        estimates.append(list(map(Estimate.of_mean, chances, variances, [times] * count, played)))
    return estimates


def _models(rounds: Sequence[Round], count: int) -> list[Floats]:
    """For each round, the chance that the row beats the column. Each starts from the one before."""
    wins, models = np.full((count + 1, count + 1), 0.5), []
    for one in rounds:
        pairs = one.places[:, ::2] * (count + 1) + one.places[:, 1::2]
        met, won = (
            np.bincount(pairs.ravel(), weights, wins.size).reshape(wins.shape)[:count, :count]
            for weights in (None, one.chances.ravel())
        )
        met, won, believed = met + met.T, won + (met - won).T, wins[:count, :count]
        form = (won - met * believed).sum(axis=1) / (met.sum(axis=1) + DOUBT)
        believed = (believed + form[:, None] - form).clip(0, 1)
        wins = np.pad((won + DOUBT * believed) / (met + DOUBT), (0, 1))
        wins[:, count] = 1.0
        models.append(wins)
    return models


def _through(first: Round, models: Sequence[Floats], count: int) -> Floats:
    """By [round, tournament, entrant]: with the chances given, and then with the models'."""
    times = len(first.places)
    alive = [np.stack((first.chances, 1 - first.chances), axis=-1)]
    for later, wins in enumerate(models, 1):
        halves = (times, -1, 2, 2**later)
        top, bottom = np.moveaxis(alive[-1].reshape(halves), 2, 0)
        above, below = np.moveaxis(first.places.reshape(halves), 2, 0)
        meets = top[..., None] * bottom[..., None, :]
        won = meets * wins[above[..., None], below[..., None, :]]
        alive.append(np.stack((won.sum(axis=3), (meets - won).sum(axis=2)), axis=2))
    through = np.zeros((len(alive), times, count + 1))
    through[:, np.arange(times)[:, None], first.places] = [x.reshape(times, -1) for x in alive]
    return through[..., :count]


def _redrawn(first: Round, count: int, luck: np.random.Generator) -> Round:
    """The byes stay where they are."""
    places, taken = first.places.copy(), first.places < count
    places[taken] = luck.permuted(places[taken].reshape(len(places), -1), axis=1).ravel()
    return Round(places, first.chances)
