"""The GM's one-off modifiers, which wait for their roll."""

from collections.abc import Iterable
from dataclasses import dataclass

from tiltyard.dice import COIN, Roll
from tiltyard.engine.schedule import Id
from tiltyard.errors import Refused
from tiltyard.text import quote

MAX_MODIFIER = 100
MAX_SOURCE = 60


@dataclass(frozen=True)
class WaitingModifier:
    entrant: Id
    amount: int
    roll: str | None = None  # its name; None is whatever they next roll in this match
    whole_match: bool = False
    source: str = "GM"

    def __post_init__(self) -> None:
        if not 0 < abs(self.amount) <= MAX_MODIFIER:
            raise Refused(f"a modifier is from -{MAX_MODIFIER} to +{MAX_MODIFIER}, and not 0")
        if len(self.source) > MAX_SOURCE:
            raise Refused(f"{quote(self.source)} is too long; the limit is {MAX_SOURCE} characters")

    @property
    def ends_with_the_match(self) -> bool:
        return self.whole_match or self.roll is None


def due(
    modifiers: Iterable[WaitingModifier], entrant: Id | None, roll: Roll
) -> list[WaitingModifier]:
    fitting = (one for one in modifiers if one.entrant == entrant and one.roll in (None, roll.what))
    return [] if roll.pool == COIN else list(fitting)
