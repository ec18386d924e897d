"""Playing a tournament many times over, on its own rules, without telling it."""

import gc
import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tiltyard import rulesets
from tiltyard.bots import Bots
from tiltyard.dice import QuietRoller, Roller
from tiltyard.engine import Clash, Pair, Position, Verdict
from tiltyard.engine.game import AnyTournament, Due, Game, Input, Settle, run
from tiltyard.engine.match import Match, StepDue
from tiltyard.lab.estimates import moments
from tiltyard.solver.clash import draw_ending
from tiltyard.solver.matrix import Floats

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

    def matches(self, remaining: int) -> int:
        """About how many are still to be played, with so many entrants in."""
        rounds = len(self.sheets) / 2 if self.house.field == "round robin" else 1
        return int((remaining - 1) * rounds)

    def game(self, dice: Roller) -> Game:
        game = Game(self.tournament(dice), bots=[sheet.name for sheet in self.sheets])
        for pair, position in self.under_way.items():
            game.plans = {}
            game.matches[pair] = Match(game.contest(pair), pair, position, opened=True)
        return game


_parsed = lru_cache(maxsize=1)(json.loads)


class Counted(NamedTuple):
    counts: Counter[tuple[str, str]]  # how often each entrant is in each round, and takes the title
    moments: Floats  # in place of those, for a knockout whose matches have known chances


@contextmanager
def no_collecting() -> Iterator[None]:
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

    @no_collecting()
    def __call__(self, numbers: range) -> Counted:
        seed = f"{self.seed} {numbers.start}"
        dice, luck = QuietRoller(f"forecast {seed}"), random.Random(f"bots {seed}")
        samples = [Sample(self.start.game(dice), self.wins, luck) for _ in numbers]
        for sample in samples:
            run(sample.game, sample.answer, dice)
        if self.weighs:
            return Counted(Counter(), moments(_records(samples)))
        counts = Counter[tuple[str, str]]()
        for tournament in (sample.game.tournament for sample in samples):
            fixtures = tournament.fixtures()
            counts.update((one.round, name) for one in fixtures for name in one.sides if name)
            counts[TITLE, str(tournament.champion)] += 1
        return Counted(counts, np.empty(0))


class Sample:
    """One tournament. A match's ending is drawn from its solution, where that is cheap to have."""

    def __init__(self, game: Game, wins: Mapping[Pair, float] | None, luck: random.Random) -> None:
        self.game, self.wins, self.bots = game, wins, Bots(luck)
        self.chances: dict[Pair, float] = {}  # the first side's, in each match that was drawn so

    def answer(self, due: Due) -> Input:
        if isinstance(due, StepDue) and not due.match.opened and (end := self.draw(due.match)):
            return Settle(due.match.pair, Position(end.state, (0, 0), 0, end))
        return self.bots(due)

    def draw(self, match: Match) -> Verdict | None:
        pair, point = match.pair, self.bots.luck.random()
        if any(one.entrant in pair for one in self.game.tournament.modifiers):
            return None  # no solution counts them
        if self.wins is not None:
            self.chances[pair] = self.wins[pair]
            return Verdict(int(point >= self.wins[pair]), "")
        if not isinstance(match.contest, Clash):
            return None
        self.chances[pair], verdict = draw_ending(match.contest, point)
        return verdict


def _records(samples: list[Sample]) -> Floats:
    """Each tournament's record, as `moments` takes them."""
    first = samples[0].game.tournament
    places = {name: at for at, name in enumerate(first.sheets)}
    records = np.zeros((len(samples), len(places), 2, len(first.schedule.rounds)))
    for record, sample in zip(records, samples, strict=True):
        schedule = sample.game.tournament.schedule
        for number, fixtures in enumerate(schedule.rounds):
            for one in fixtures:
                chance = sample.chances.get(one.pair, one.winner == one.sides[0])
                for side, its_chance in zip(one.sides, (chance, 1 - chance), strict=True):
                    if side:
                        record[places[schedule.holder(side)], :, number] = 1, its_chance
    return records.clip(0, 1)
