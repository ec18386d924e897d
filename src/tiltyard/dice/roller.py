"""The dice object that every rule is given, and the one that serves live play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from tiltyard.dice.events import Event, Rolled
from tiltyard.dice.rolls import COIN, Pool, Reading, Roll, total
from tiltyard.dice.sources import Source

P = ParamSpec("P")
R = TypeVar("R", bound=Hashable)
T = TypeVar("T")

Told = Event | Callable[[], Event]
Amount = int | Callable[[int], int]
# From the last roll's total, the amount counted, and the counter's new total.
Teller = Callable[[int, int, int], Event]


class Counter(NamedTuple):
    """A side's running total, such as wounds or points. Reaching the limit ends the contest."""

    start: int = 0
    limit: int | None = None


class _Lot(NamedTuple):
    place: int
    word: str  # what was drawn, where that is a name


def _total(die: int, bonus: int) -> int:
    return die + bonus


def _heads(die: int, bonus: int) -> bool:
    return die == 1


class Dice(ABC):
    """All that a rule can do besides returning: roll, count and tell."""

    recording = False  # whether anybody hears the events

    @abstractmethod
    def roll(self, roll: Roll, read: Reading[R]) -> R:
        """Roll, and return `read(die, bonus)`. The fewer the readings, the faster the odds."""

    @abstractmethod
    def count(self, side: int, amount: Amount, tell: Teller | None = None) -> bool:
        """Add to a side's counter; true at its limit, and the step must then give a verdict.

        The amount is a number or a function of the last roll's total, and never negative.
        """

    @abstractmethod
    def tell(self, event: Told) -> None:
        """Say what happened. A function is called only if somebody hears its event."""

    def part(self, rule: Callable[Concatenate["Dice", P], R], *args: P.args, **kw: P.kwargs) -> R:
        """Run a piece of a rule. Odds work it out once for equal arguments.

        It may count, unless the step has counted already.
        """
        return rule(self, *args, **kw)

    def shared(self, rule: Callable[..., R], *args: Hashable) -> R:
        """Run a part that odds keep for other contests too.

        They hand it each roll without names, so its result may depend only on dice and totals.
        """
        return rule(self, *args)

    def total(self, roll: Roll) -> int:
        return self.roll(roll, _total)

    def beats(self, roll: Roll) -> bool:
        """Whether the total is higher than what the roll is against."""
        mark = total(roll.against)
        return self.roll(roll, lambda die, bonus: die + bonus > mark)

    def higher(self, first: Roll, second: Roll) -> int | None:
        """Roll both in turn: 0 if the first total is higher, 1 if the second, None if level."""
        mark, answer = self.total(first), self.total(second)
        return None if mark == answer else int(answer > mark)

    def heads(self, who: str, what: str) -> bool:
        return self.roll(Roll(who, what, COIN), _heads)

    def pick(self, who: str, what: str, options: Sequence[T]) -> T:
        if len(options) == 1:
            return options[0]

        def read(die: int, bonus: int) -> _Lot:
            drawn = options[die - 1]
            return _Lot(die - 1, str(drawn) if isinstance(drawn, str) else "")

        return options[self.roll(Roll(who, what, Pool(1, len(options))), read).place]


class Roller(Dice):
    """Live play: takes faces from a source, and keeps the events."""

    waits = False  # whether a match stops for a roll that the source lacks, in place of failing

    def __init__(self, source: Source, recording: bool = True) -> None:
        self.source = source
        self.recording = recording
        self.events: list[Event] = []
        # The match being stepped sets these two.
        self.counters = (Counter(), Counter())
        self.counts = [0, 0]
        self._last = 0

    def roll(self, roll: Roll, read: Reading[R]) -> R:
        faces, by_hand, extra = self.source(roll) if roll.pool.number else ((), False, ())
        if extra:
            roll = roll._replace(modifiers=roll.modifiers + extra)
        die, bonus = roll.pool.value(faces), total(roll.modifiers)
        self._last = die + bonus
        reading = read(die, bonus)
        if self.recording:
            outcome = str(reading) if isinstance(reading, str) else getattr(reading, "word", "")
            self.events.append(Rolled(roll, faces, by_hand, outcome))
        return reading

    def count(self, side: int, amount: Amount, tell: Teller | None = None) -> bool:
        added = amount if isinstance(amount, int) else amount(self._last)
        self.counts[side] += added
        if tell and self.recording:
            self.events.append(tell(self._last, added, self.counts[side]))
        limit = self.counters[side].limit
        return limit is not None and self.counts[side] >= limit

    def tell(self, event: Told) -> None:
        if self.recording:
            self.events.append(event() if callable(event) else event)

    def focus(self, *entrants: str) -> None:
        """The next rolls are this match's or this entrant's; with none, the judge's."""
