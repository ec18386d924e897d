"""What a roll is: which dice, for whom, and each modifier with its source."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

R = TypeVar("R")

Modifiers = tuple[tuple[str, int], ...]
# Turns the dice's value and the sum of the modifiers into all that the rule needs to know.
Reading = Callable[[int, int], R]


def total(modifiers: Modifiers) -> int:
    amount = 0
    for _, value in modifiers:
        amount += value
    return amount


class Pool(NamedTuple):
    """Dice thrown together, and what is kept of them. A coin's heads is 1 and its tails 2."""

    number: int
    sides: int
    keep: Literal["sum", "highest", "lowest", "coin"] = "sum"

    def value(self, faces: tuple[int, ...]) -> int:
        if self.keep == "highest":
            return max(faces)
        return min(faces) if self.keep == "lowest" else sum(faces)

    def __str__(self) -> str:
        if self.keep == "coin":
            return "coin"
        return f"{'' if self.number == 1 else self.number}d{self.sides}"


COIN = Pool(1, 2, "coin")
D20 = Pool(1, 20)
NO_DICE = Pool(0, 1)  # a comparison of numbers that players should see itemised


class Roll(NamedTuple):
    who: str  # the entrant whose side throws, or "" for the judge
    what: str
    pool: Pool
    modifiers: Modifiers = ()
    against: Modifiers = ()
    # "under": the modifiers add up to the skill that the die is held against.
    # "answer": this roll is what the one before it has to beat.
    # "part": its total is a modifier of the next roll.
    style: Literal["over", "under", "answer", "part"] = "over"

    def __str__(self) -> str:
        """The roll as it is called for at a table."""
        edge = {"highest": "with advantage", "lowest": "with disadvantage"}.get(self.pool.keep)
        dice = f"two d{self.pool.sides}s" if edge and self.pool.number == 2 else str(self.pool)
        return f"{', '.join(filter(None, (self.who, self.what, edge)))}: {dice}"


class Throw(NamedTuple):
    """How the dice fell. Several dice that add up may be given as their total alone."""

    faces: tuple[int, ...]
    by_hand: bool = False
    modifiers: Modifiers = ()  # one-off, on top of the roll's own
