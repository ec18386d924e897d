"""Playing a tournament many times over, on its own rules, without telling it."""

import gc
import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from tiltyard import rulesets
from tiltyard.bots import Bot, turn_orders
from tiltyard.dice import QuietRoller, Roller
from tiltyard.engine import Clash, Pair, Position, Tournament, Verdict, match
from tiltyard.engine.tournament import carry_out
from tiltyard.lab.estimates import moments
from tiltyard.rulesets.kingdom.tournament import KingdomTournament
from tiltyard.solver.clash import draw_ending
from tiltyard.solver.matrix import Floats

AnyTournament = Tournament[Any, Any]

TITLE = "Title"  # counted like a round


@dataclass(frozen=True)
class Start:
    """Where every sample begins: at the opening, or else at a tournament as it stands."""

    sheets: Sequence[Any]
    house: Any
    pairings: Sequence[str | None] | None = None
    stored: str | None = None  # the tournament's JSON
    under_way: Mapping[Pair, Position] = field(default_factory=dict)

    def tournament(self, dice: Roller) -> AnyTournament:
        rules = rulesets.get(self.house.rules)
        if self.stored is None:
            return rules.start(self.sheets, self.house, dice, self.pairings)
        return rules.load(_parsed(self.stored) | {"house": self.house})

    def resume(self, dice: Roller, luck: random.Random) -> AnyTournament:
        """The same, with any matches under way played to their end."""
        tournament = self.tournament(dice)
        for pair, position in self.under_way.items():
            contest = tournament.contest(pair)
            tournament.settle(pair, match.run(contest, Bot(contest, luck), dice, position), dice)
        if self.under_way:
            tournament.close(dice)
        return tournament


_parsed = lru_cache(maxsize=1)(json.loads)


def family_size(tournament: AnyTournament) -> int:
    """The most tournaments that one becomes. Kingdom's may branch at both half-finals."""
    return 4 if isinstance(tournament, KingdomTournament) else 1


class Tally(NamedTuple):
    counts: Counter[tuple[str, str]]  # how often each entrant is in each round, and takes the title
    moments: Floats  # in place of those, for a knockout whose matches have known chances


@dataclass
class Sample:
    """One tournament being played. Those that branched from one another are a family."""

    tournament: AnyTournament
    family: int
    branches: int  # the most tournaments that it may become
    weight: float = 1.0  # its share of its family
    # The first side's chance, in each match whose ending was drawn.
    chances: dict[Pair, float] = field(default_factory=dict)


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Play makes many objects and no cycles, so the garbage collector would only lose time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@dataclass(frozen=True)
class Sampler:
    start: Start
    seed: int
    weighs: bool  # it is one knockout, and its matches' chances are known
    wins: Mapping[Pair, float] | None = None  # if they never change

    @_no_collecting()
    def __call__(self, numbers: range) -> Tally:
        samples = Batch(self, f"{self.seed} {numbers.start}").play(len(numbers))
        if self.weighs:
            return Tally(Counter(), moments(_records(samples)))
        counts = Counter[tuple[str, str]]()
        for sample in samples:
            fixtures = sample.tournament.fixtures()
            counts.update((one.round, name) for one in fixtures for name in one.sides if name)
            counts[TITLE, str(sample.tournament.champion)] += 1
        return Tally(counts, np.empty(0))


class Batch:
    """Tournaments played side by side, a turn at a time."""

    def __init__(self, sampler: Sampler, seed: str) -> None:
        self.start, self.wins = sampler.start, sampler.wins
        self.dice, self.luck = QuietRoller(f"forecast {seed}"), random.Random(f"bots {seed}")
        self.samples: list[Sample] = []

    def play(self, times: int) -> list[Sample]:
        while left := times - len(self.samples):
            while left:
                tournament = self.start.resume(self.dice, self.luck)
                branches = min(family_size(tournament), left)
                self.samples.append(Sample(tournament, len(self.samples), branches))
                left -= branches
            while playing := [one for one in self.samples if not one.tournament.champion]:
                self.turn(playing)
        return self.samples

    def turn(self, samples: list[Sample]) -> None:
        """All the orders first and then all the play, which is kinder to the processor's caches."""
        orders, bot = [], partial(Bot, luck=self.luck)
        for sample in samples:
            order_of = turn_orders(sample.tournament)
            orders.append({name: order_of(name) for name in sample.tournament.called()})
        for sample, given in zip(samples, orders, strict=True):
            carry_out(sample.tournament, given, bot, self.dice, partial(self.run, sample))

    def run(
        self, sample: Sample, contest: match.AnyContest, choose: match.Chooser, dice: Roller
    ) -> Position:
        """A match's ending is drawn from its solution, where that is cheap to have."""
        point, pair = self.luck.random(), contest.names
        if self.wins is not None:
            sample.chances[pair] = self.wins[pair]
            return _ended(Verdict(int(point >= self.wins[pair]), ""))
        if not isinstance(contest, Clash):
            return match.run(contest, choose, dice)
        sample.chances[pair], verdict, opposite = draw_ending(contest, point)
        if twin := self.branch(sample):
            twin.settle(pair, _ended(opposite), dice)
            twin.close(dice)
        return _ended(verdict)

    def branch(self, sample: Sample) -> KingdomTournament | None:
        """A twin, if a half-final is about to end the day.

        Few knights come so far, so the title's chances are least sure there.
        """
        tournament = sample.tournament
        if sample.branches == 1 or not isinstance(tournament, KingdomTournament):
            return None
        if tournament.jousts_in_round != 2 or len(tournament.pairs) > 1:
            return None
        twin, its_share = tournament.branch(), sample.branches // 2
        sample.branches, sample.weight = sample.branches - its_share, sample.weight / 2
        self.samples.append(
            Sample(twin, sample.family, its_share, sample.weight, {**sample.chances})
        )
        return twin


def _ended(verdict: Verdict) -> Position:
    return Position(verdict.state, (0, 0), 0, verdict)


def _records(samples: list[Sample]) -> Floats:
    """Each family's mean record, as `moments` takes them."""
    first = samples[0].tournament
    places = {name: at for at, name in enumerate(first.sheets)}
    families: dict[int, int] = {}
    rows: list[float] = []
    for sample in samples:
        family = families.setdefault(sample.family, len(families))
        for number, fixtures in enumerate(sample.tournament.schedule.rounds):
            for one in fixtures:
                chance = sample.chances.get(one.pair, one.winner == one.sides[0])
                rows += family, places[one.sides[0]], number, sample.weight, chance
                if one.sides[1]:
                    rows += family, places[one.sides[1]], number, sample.weight, 1 - chance
    *where, weights, chances = np.array(rows).reshape(-1, 5).T
    family_at, entrant, round_at = np.array(where, np.int64)
    records = np.zeros((len(families), len(places), 2, len(first.schedule.rounds)))
    np.add.at(records, (family_at, entrant, 0, round_at), weights)
    np.add.at(records, (family_at, entrant, 1, round_at), weights * chances.clip(0, 1))
    return records
