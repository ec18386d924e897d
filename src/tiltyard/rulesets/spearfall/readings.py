"""What each kind of d20 roll comes to."""

from typing import NamedTuple

from tiltyard.rulesets.spearfall.state import Blow

SUCCESS, FAILURE = "success", "failure"
CRITICAL_SUCCESS, CRITICAL_FAILURE = "critical success", "critical failure"
MISS, HIT, CRITICAL_HIT = "miss", "hit", "critical hit"
DODGED, PARRIED = "dodged", "parried"


class Test(NamedTuple):
    """A roll that must meet a DC. A natural 1 or 20 is special only where it is said to be."""

    dc: int
    on_20: str = ""
    on_1: str = ""

    def __call__(self, die: int, bonus: int) -> str:
        natural = self.on_20 if die == 20 else self.on_1 if die == 1 else ""
        return natural or (SUCCESS if die + bonus >= self.dc else FAILURE)


class Attack(NamedTuple):
    ac: int
    critical_from: int
    criticals_can_be_defended: bool

    def __call__(self, die: int, bonus: int) -> Blow:
        if die >= self.critical_from:
            return Blow(CRITICAL_HIT, die + bonus if self.criticals_can_be_defended else None)
        if die == 1 or die + bonus < self.ac:
            return Blow(MISS)
        return Blow(HIT, die + bonus)


def to_stop(attack: int) -> Test:
    """A defence's total becomes the AC, and an attack that meets an AC hits."""
    return Test(attack + 1)
