"""Contests in which both sides choose a stance in secret and then strike at once.

Any contest gets exact odds. One that is split up in this way gets them in microseconds, because
its blows are tabulated once for the house rules, and its states once for each shape.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any

from tiltyard.dice import Dice
from tiltyard.engine.contest import Contest, H, S, State, Verdict

Numbers = Sequence[int]


class ClashRules(ABC):
    """The part of the rules that is the same for every pair. One object serves them all."""

    stances: dict[str, Numbers]  # what each choice adds to a side's numbers
    spans: Sequence[range]  # past the ends of its span, a margin makes no more difference

    @abstractmethod
    def margins(self, striker: Numbers, target: Numbers) -> Numbers:
        """All that a blow depends on. Each margin is a weighted sum of the numbers."""

    @abstractmethod
    def blow(self, dice: Dice, margins: Numbers) -> Hashable: ...

    @abstractmethod
    def judge(self, dice: Dice, shape: Any, state: Any, blows: Any) -> Hashable | Verdict:
        """What follows from a pair of blows. Play never comes back to a state."""

    @abstractmethod
    def posture(self, state: Any, side: int) -> int:
        """Which of the side's postures it is in."""

    @abstractmethod
    def situation(self, shape: Any, state: Any, side: int) -> int:
        """Which entry of the side's plan applies."""


class Clash(Contest[S, H, State]):
    rules: ClashRules
    shape: Hashable  # all that `judge` needs to know of the pair

    @abstractmethod
    def postures(self, side: int) -> Sequence[Numbers]:
        """The side's numbers before its stance, with each weapon that it may hold."""

    @abstractmethod
    def plan(self, side: int) -> Sequence[int]:
        """For each situation, the place of the ordered stance, or -1 for the best."""

    def tabled(self, state: State) -> State:
        """A state of play as `judge` has it for this shape, without what no plan asks about."""
        return state
