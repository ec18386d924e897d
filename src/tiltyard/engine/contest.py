"""A contest between two sides, written as a pure step function."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any, Generic, NamedTuple, Self, TypeVar

from tiltyard.dice import Counter, Dice
from tiltyard.engine.house import HouseRules
from tiltyard.errors import Refused
from tiltyard.sheets import Sheet

S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=HouseRules)
State = TypeVar("State", bound=Hashable)

Choices = tuple[str | None, str | None]  # None for a side that was not asked

COIN = "coin"


class Question(NamedTuple):
    """A choice to make. It is secret when both sides are asked in the same step."""

    what: str
    options: Mapping[str, str]  # each with what it does


class Verdict(NamedTuple):
    winner: int  # the side: 0 or 1
    how: str  # a few words, by which odds are broken down and the ending is worded
    state: Any = None  # where things stood, if the tournament needs to know


class Position(NamedTuple):
    """All there is to know of a match between two steps."""

    state: Any
    counts: tuple[int, int]
    passes: int = 0
    verdict: Verdict | None = None


def judges_coin(dice: Dice, state: Any = None) -> Verdict:
    return Verdict(0 if dice.heads("", "the judge's coin") else 1, COIN, state)


class Contest(ABC, Generic[S, H, State]):
    """The rules of one match. The state is a small named tuple that never changes its class."""

    title = "Match"
    counters = (Counter(), Counter())
    free = (False, False)  # whether each side chooses freely, whatever `standing` gives
    keeps_solution = False  # true where best play is slow, and set by the sheets and house alone
    # For one that is made of smaller contests: "module:name" of its own `solver.Solution`.
    solved_by = ""

    def __init__(self, first: S, second: S, house: H) -> None:
        self.sheets = (first, second)
        self.names = (first.name, second.name)
        self.house = house

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def step(self, state: State, choices: Choices, dice: Dice) -> State | Verdict:
        """Play up to the next decision, or to where play comes round again."""

    @abstractmethod
    def score(self, state: State, side: int, count: int) -> str:
        """How a side stands, in a few words; `count` is its counter."""

    def ask(self, state: State, side: int) -> Question | None:
        """What this side must choose before the step, if anything."""
        return None

    def standing(self, state: State, side: int) -> str | None:
        """The answer that the side's standing orders give, or None to play as well as can be."""
        return None

    def freed(self, *sides: int) -> Self:
        """This contest, with these sides bound by no default orders. Give it `public` sheets."""
        contest = copy.copy(self)
        contest.free = (self.free[0] or 0 in sides, self.free[1] or 1 in sides)
        return contest

    def ordered(self, state: State, side: int) -> str | None:
        """The answer that binds the side, if any."""
        return None if self.free[side] else self.standing(state, side)

    def is_same(self, other: "Contest[Any, Any, Any]") -> bool:
        """Whether a solution of one serves the other."""
        ours, theirs = ((type(x), x.names, x.free, x.sheets, x.house) for x in (self, other))
        return ours == theirs

    def hubs(self, state: State) -> tuple[State, ...]:
        """The few states that play keeps coming round to from here, until it leaves them all.

        With `likeness`, it lets best play be solved for a large contest. Play enters at a hub,
        and between two hubs no state comes twice, except one that asks nothing and repeats.
        """
        return (state,)

    def likeness(self, state: State) -> Hashable:
        """Equal for states that have the same choices and chances on the way to their own hubs.

        Whatever leaves the hubs, or counts, must lead from both to states that play the same.
        """
        return state

    def on_orders(self) -> "Contest[S, H, State]":
        """This contest for odds. It may play on through what standing orders answer, unasked."""
        return self

    def opening(self, dice: Dice) -> State:
        """Ceremony that changes no result, so odds skip it. Returns the start, noted as need be."""
        return self.start()

    def is_pass(self, state: State) -> bool:
        """Whether the step from here counts towards the limit on passes."""
        return True

    def heading(self, position: Position) -> str:
        """What the story calls the pass or round that the step from here opens, if any."""
        return ""

    def sheet_at(self, position: Position, side: int) -> S:
        """A side's sheet with whatever the match has done to it so far, such as wounds."""
        return self.sheets[side]

    def sheet_after(self, end: Position, side: int) -> S:
        """And with what lasts into a later match."""
        return self.sheets[side]

    def place(self, facts: Mapping[str, str]) -> Position:
        """The position that a user describes, such as {"bout": "3"}."""
        if facts:
            raise Refused(f"a {self.title.lower()} has no positions to name")
        return Position(self.start(), (self.counters[0].start, self.counters[1].start))
