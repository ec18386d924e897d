"""Where a fight stands between two steps."""

from typing import Literal, NamedTuple

BOOING, NEUTRAL, CHEERING = -1, 0, 1
FAVOURS = {BOOING: "booing", NEUTRAL: "neutral", CHEERING: "cheering"}

Phase = Literal[
    "crowd",
    "coaching",
    "approach",
    "stance",
    "initiative",
    "tie",
    "attack",
    "defence",
    "counter",
    "score",
]


class Footing(NamedTuple):
    """What bears on one fighter's rolls."""

    favour: int = NEUTRAL
    approach: str = ""  # one that succeeded, and whose effects last
    stance: str = ""


class Coaching(NamedTuple):
    approach: str = ""  # the one that the fighter must take
    result: str = ""


class Blow(NamedTuple):
    """An attack, as it is rolled and as it ends."""

    word: str = ""  # miss, hit or critical hit; after a defence, also dodged or parried
    total: int | None = None  # kept only while a defence may yet beat it


class Ring(NamedTuple):
    phase: Phase
    footings: tuple[Footing, Footing] = (Footing(), Footing())
    inspired: tuple[bool, bool] = (False, False)  # by a natural 20 on the approach
    striker: int = 0  # the side whose attack is being made, defended or countered
    blow: Blow = Blow()
    coaching: tuple[Coaching, Coaching] = (Coaching(), Coaching())


def swayed(favour: int, steps: int) -> int:
    return min(max(favour + steps, BOOING), CHEERING)
