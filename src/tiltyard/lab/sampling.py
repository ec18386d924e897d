"""Playing a tournament many times over, on its own rules, without telling it."""

import json
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from tiltyard import rulesets
from tiltyard.bots import Bot, turn_orders
from tiltyard.dice import Roller, seeded
from tiltyard.engine import Clash, Pair, Position, Tournament, Verdict, match
from tiltyard.engine.tournament import play_turn
from tiltyard.lab.estimates import moments
from tiltyard.solver.clash import AnyClash, ClashSolution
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


_parsed = lru_cache(maxsize=1)(json.loads)


class Tally(NamedTuple):
    counts: Counter[tuple[str, str]]  # how often each entrant is in each round, and takes the title
    moments: Floats  # in place of those, for a knockout whose matches have known chances


@dataclass(frozen=True)
class Sampler:
    start: Start
    seed: int
    weighs: bool  # it is one knockout, and its matches' chances are known
    wins: Mapping[Pair, float] | None = None  # if they never change

    def __call__(self, numbers: range) -> Tally:
        dice = Roller(seeded(f"forecast {self.seed} {numbers.start}"), recording=False)
        luck = random.Random(f"forecast's bots {self.seed} {numbers.start}")
        counts, records = Counter[tuple[str, str]](), []
        for _ in numbers:
            tournament, chances = self.play(dice, luck)
            if self.weighs:
                records.append(_record(tournament, chances))
                continue
            fixtures = tournament.fixtures()
            counts.update((one.round, name) for one in fixtures for name in one.sides if name)
            counts[TITLE, str(tournament.champion)] += 1
        return Tally(counts, moments(np.array(records)) if records else np.empty(0))

    def play(self, dice: Roller, luck: random.Random) -> tuple[AnyTournament, dict[Pair, float]]:
        """The tournament at its end, and the first side's chance in each match that was drawn."""
        tournament, chances = self.start.tournament(dice), {}

        def run(contest: match.AnyContest, choose: match.Chooser, dice: Roller) -> Position:
            """A match's ending is drawn from its solution, where that is cheap to have."""
            if self.wins is not None:
                chance = self.wins[contest.names]
                verdict = Verdict(int(luck.random() >= chance), "")
            elif isinstance(contest, Clash):
                solution = _solved(_Same(contest))
                chance, verdict = solution.win, solution.draw(luck)
            else:
                return match.run(contest, choose, dice)
            chances[contest.names] = chance
            return Position(verdict.state, (0, 0), verdict=verdict)

        for pair, position in self.start.under_way.items():
            contest = tournament.contest(pair)
            tournament.settle(pair, match.run(contest, Bot(contest, luck), dice, position), dice)
        if self.start.under_way:
            tournament.close(dice)
        while not tournament.champion:
            play_turn(tournament, turn_orders(tournament), partial(Bot, luck=luck), dice, run)
        return tournament, chances


def _record(tournament: AnyTournament, chances: Mapping[Pair, float]) -> Floats:
    rounds, places = tournament.schedule.rounds, {x: at for at, x in enumerate(tournament.sheets)}
    record = np.zeros((len(places), 2, len(rounds)))
    for number, fixtures in enumerate(rounds):
        for one in fixtures:
            chance = min(max(chances.get(one.pair, one.winner == one.sides[0]), 0.0), 1.0)
            for name, share in zip(filter(None, one.sides), (chance, 1 - chance), strict=False):
                record[places[name], :, number] = 1.0, share
    return record


class _Same:
    """A clash, equal to any that plays the same."""

    def __init__(self, contest: AnyClash) -> None:
        self.contest = contest
        sides = ((*contest.postures(side), contest.plan(side)) for side in (0, 1))
        self.key = (contest.rules, contest.shape, *sides)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.key == other.key


@lru_cache(maxsize=8192)
def _solved(clash: _Same) -> ClashSolution:
    return ClashSolution(clash.contest, clash.contest.start())
