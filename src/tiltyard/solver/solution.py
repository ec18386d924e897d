"""What every solver answers."""

from abc import ABC, abstractmethod
from typing import Any

from tiltyard.engine import Position, Verdict

ENDLESS = "endless"  # how play that can never end is listed; each side gets half

Endings = dict[tuple[int, str], float]


class Solution(ABC):
    win: float  # the first side's chance

    @abstractmethod
    def endings(self) -> Endings:
        """The chance of each winner and way of winning."""

    def mix(self, state: Any, side: int) -> dict[str, float]:
        """How often the side should give each answer there; empty if nothing is left to it."""
        return {}

    def mix_at(self, position: Position, side: int) -> dict[str, float]:
        """The same, for any contest: in some it depends on the counters too."""
        return self.mix(position.state, side)


class Decided(Solution):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.win = 1.0 - verdict.winner

    def endings(self) -> Endings:
        return {(self.verdict.winner, self.verdict.how): 1.0}
