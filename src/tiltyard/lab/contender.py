"""One entrant's chance of the title, from as few tournaments as will do.

Where a loss would put them out, the tournament goes on as if they had won, and counts for as much
as that win was likely. So every tournament says something of every round.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from tiltyard.dice import QuietRoller
from tiltyard.engine import Clash, Verdict
from tiltyard.engine.game import Close, Due, Input, run
from tiltyard.engine.match import Match
from tiltyard.lab.sampling import Sample, Start, no_collecting
from tiltyard.sheets import Sheet
from tiltyard.solver.clash import draw_ending

TRIES = 12  # at drawing a win, before a match is given up as lost


class Contender(Sample):
    """One tournament, followed for as long as its first entrant is in it."""

    def __init__(self, start: Start, seed: str) -> None:
        game = start.game(QuietRoller(f"draw {seed}"))
        super().__init__(game, None, random.Random(f"bots {seed}"))
        self.seed, self.name, self.weight = seed, start.sheets[0].name, 1.0
        self.luck = 0.0  # what the lots before their matches added to their chance
        self.met: list[tuple[Any, Any]] = []  # their sheet and the opponent's, in each match

    def title(self) -> float:
        """Play it. The mean of this over many seeds is the chance of the title."""
        tournament = self.game.tournament
        for turn in count():
            # New dice each turn keep one seed's luck the same for any sheet that is tried.
            dice = QuietRoller(f"{turn} {self.seed}")
            if turn:
                self.game.apply(Close(), dice)
            run(self.game, self.until_the_close, dice)
            if tournament.champion or self.name not in tournament.remaining():
                break
        return (self.weight if tournament.champion == self.name else 0.0) - self.luck

    def until_the_close(self, due: Due) -> Input | None:
        answer = self.answer(due)
        return None if isinstance(answer, Close) else answer

    def draw(self, match: Match) -> Verdict | None:
        verdict = super().draw(match)
        if self.name not in match.pair:
            return verdict
        side, contest = match.pair.index(self.name), match.contest
        self.met.append((contest.sheets[side], contest.sheets[1 - side]))
        if not (verdict and isinstance(contest, Clash)) or contest.house.field == "round robin":
            return verdict
        chance = abs(side - self.chances[match.pair])
        self.luck += self.weight * self.lucks.get(match.pair, 0.0) * (1 - 2 * side)
        # The tries make a win this many times as likely.
        self.weight /= sum((1 - chance) ** tried for tried in range(TRIES))
        luck = random.Random(f"again {len(self.met)} {self.seed}")
        for _ in range(TRIES - 1):
            if verdict.winner == side:
                break
            _, verdict = draw_ending(contest, luck.random())
        return verdict


@dataclass(frozen=True)
class Trial:
    """Plays a sheet among these rivals, in the tournaments with the given numbers."""

    rivals: Sequence[Sheet]
    seed: int

    def contender(self, sheet: Sheet, number: int) -> Contender:
        name = max((rival.name for rival in self.rivals), key=len) + " II"  # so that none has it
        start = Start([sheet.changed(name=name), *self.rivals], sheet.house)
        return Contender(start, f"{self.seed} {number}")

    @no_collecting()
    def __call__(self, task: tuple[Sheet, range]) -> list[float]:
        sheet, numbers = task
        return [self.contender(sheet, number).title() for number in numbers]
