"""The GM's one-off modifiers, which wait for their roll."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tiltyard.dice import COIN, Roll
from tiltyard.engine.schedule import Id
from tiltyard.errors import Refused
from tiltyard.text import quote

MAX_MODIFIER = 100
MAX_SOURCE = 60
MAX_ROUNDS = 999


@dataclass(frozen=True)
class WaitingModifier:
    entrant: Id
    amount: int
    roll: str | None = None  # its name; None is whatever they next roll in this match
    whole_match: bool = False
    source: str = "GM"
    rounds: int | None = None  # for which it is on every such roll; in Kingdom, days

    def __post_init__(self) -> None:
        if not 0 < abs(self.amount) <= MAX_MODIFIER:
            raise Refused(f"a modifier is from -{MAX_MODIFIER} to +{MAX_MODIFIER}, and not 0")
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise Refused(f"a modifier lasts 1 to {MAX_ROUNDS} rounds or days")
        if len(self.source) > MAX_SOURCE:
            raise Refused(f"{quote(self.source)} is too long; the limit is {MAX_SOURCE} characters")

    @property
    def ends_with_the_match(self) -> bool:
        return self.whole_match or self.roll is None

    @property
    def is_for_one_roll(self) -> bool:
        return not self.whole_match and not self.rounds


def after_a_round(modifiers: Iterable[WaitingModifier]) -> list[WaitingModifier]:
    lasting = (one for one in modifiers if one.rounds != 1)
    return [replace(one, rounds=one.rounds - 1) if one.rounds else one for one in lasting]


def due(
    modifiers: Iterable[WaitingModifier], entrant: Id | None, roll: Roll
) -> list[WaitingModifier]:
    fitting = (one for one in modifiers if one.entrant == entrant and one.roll in (None, roll.what))
    return [] if roll.pool == COIN or roll.style == "part" else list(fitting)
