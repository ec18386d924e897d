"""What each kind of d20 roll comes to. Equal readings are one object, so odds reuse them."""

from functools import cache

from tiltyard.dice import Reading
from tiltyard.rulesets.spearfall.state import Blow

SUCCESS, FAILURE = "success", "failure"
CRITICAL_SUCCESS, CRITICAL_FAILURE = "critical success", "critical failure"
MISS, HIT, CRITICAL_HIT = "miss", "hit", "critical hit"
DODGED, PARRIED = "dodged", "parried"


@cache
def meeting(dc: int, on_20: str = "", on_1: str = "") -> Reading[str]:
    """A natural 20 or 1 is special only where it is given a result of its own."""

    def read(die: int, bonus: int) -> str:
        natural = on_20 if die == 20 else on_1 if die == 1 else ""
        return natural or (SUCCESS if die + bonus >= dc else FAILURE)

    return read


@cache
def hitting(ac: int, critical_from: int, criticals_can_be_defended: bool) -> Reading[Blow]:
    def read(die: int, bonus: int) -> Blow:
        if die >= critical_from:
            return Blow(CRITICAL_HIT, die + bonus if criticals_can_be_defended else None)
        if die == 1 or die + bonus < ac:
            return Blow(MISS)
        return Blow(HIT, die + bonus)

    return read


def stopping(attack: int) -> Reading[str]:
    """A defence's total becomes the AC, and an attack that meets an AC hits."""
    return meeting(attack + 1)
