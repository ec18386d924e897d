"""Playing a tournament many times over, on its own rules, without telling it."""

import json
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from tiltyard import rulesets
from tiltyard.bots import Bot, order_for
from tiltyard.dice import Roller, seeded
from tiltyard.engine import Clash, Pair, Position, Tournament, Verdict, match
from tiltyard.engine.tournament import play_turn
from tiltyard.solver.clash import AnyClash, ClashSolution

AnyTournament = Tournament[Any, Any]

TITLE = ""  # counted like a round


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


@dataclass(frozen=True)
class Sampler:
    start: Start
    seed: int
    wins: Mapping[Pair, float] | None = None  # if they never change

    def __call__(self, numbers: range) -> Counter[tuple[str, str]]:
        """How often each entrant is in each round, and takes the title."""
        start, counts = self.start, Counter[tuple[str, str]]()
        dice = Roller(seeded(f"forecast {self.seed} {numbers.start}"), recording=False)
        luck = random.Random(f"forecast's bots {self.seed} {numbers.start}")

        def run(contest: match.AnyContest, choose: match.Chooser, dice: Roller) -> Position:
            """A match's ending is drawn from its solution, where that is cheap to have."""
            if self.wins is not None:
                verdict = Verdict(int(luck.random() >= self.wins[contest.names]), "")
            elif isinstance(contest, Clash):
                verdict = _solved(_Same(contest)).draw(luck)
            else:
                return match.run(contest, choose, dice)
            return Position(verdict.state, (0, 0), verdict=verdict)

        for _ in numbers:
            tournament = start.tournament(dice)
            for pair, position in start.under_way.items():
                contest = tournament.contest(pair)
                end = match.run(contest, Bot(contest, luck), dice, position)
                tournament.settle(pair, end, dice)
            if start.under_way:
                tournament.close(dice)
            while not tournament.champion:
                play_turn(
                    tournament, partial(order_for, tournament), partial(Bot, luck=luck), dice, run
                )
            counts.update(
                (one.round, name) for one in tournament.fixtures() for name in one.sides if name
            )
            counts[TITLE, tournament.champion] += 1
        return counts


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
