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
from tiltyard.engine.game import AnyTournament, CloseDue, Due, Game, Input, Settle, run
from tiltyard.engine.match import Match, StepDue
from tiltyard.lab.knockouts import Round
from tiltyard.solver.clash import draw_ending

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
    rounds: list[Round]  # in place of those, for a knockout whose matches have known chances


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
            return Counted(Counter(), _rounds(samples))
        counts = Counter[tuple[str, str]]()
        for tournament in (sample.game.tournament for sample in samples):
            fixtures = tournament.fixtures()
            counts.update((one.round, name) for one in fixtures for name in one.sides if name)
            counts[TITLE, str(tournament.champion)] += 1
        return Counted(counts, [])


class Sample:
    """One tournament. A match's ending is drawn from its solution, where that is cheap to have."""

    def __init__(self, game: Game, wins: Mapping[Pair, float] | None, luck: random.Random) -> None:
        self.game, self.wins, self.bots = game, wins, Bots(luck)
        self.chances: dict[Pair, float] = {}  # the first side's, in each match that was drawn so
        self.lucks: dict[Pair, float] = {}  # how much of that was owed to the turn's lots
        self.before = dict(game.tournament.sheets)  # as the last turn closed

    def answer(self, due: Due) -> Input:
        if isinstance(due, StepDue) and not due.match.opened and (end := self.draw(due.match)):
            return Settle(due.match.pair, Position(end.state, (0, 0), 0, end))
        if isinstance(due, CloseDue):
            self.before = dict(self.game.tournament.sheets)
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
        if luck := self.game.tournament.rules.hooks.get("luck"):
            self.lucks[pair] = luck(self.game.tournament, pair, self.before)
        return verdict


def _rounds(samples: list[Sample]) -> list[Round]:
    """A match that was not drawn from a solution has its result for its chance."""
    numbers = {name: at for at, name in enumerate(samples[0].game.tournament.sheets)}

    def record(sample: Sample, number: int) -> tuple[list[int], list[float]]:
        schedule = sample.game.tournament.schedule
        fixtures = schedule.rounds[number]
        sides = (side and schedule.holder(side) for one in fixtures for side in one.sides)
        return [numbers[side] if side else len(numbers) for side in sides], [
            sample.chances.get(one.pair, one.winner == one.sides[0]) - sample.lucks.get(one.pair, 0)
            for one in fixtures
        ]

    rounds = []
    for number in range(len(samples[0].game.tournament.schedule.rounds)):
        places, chances = zip(*(record(sample, number) for sample in samples), strict=True)
        rounds.append(Round(np.array(places), np.array(chances, float)))
    return rounds
