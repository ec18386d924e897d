"""Dice for play that nobody watches."""

import random
from collections.abc import Sequence
from math import trunc

from tiltyard.dice.roller import R, Roller, T, Told
from tiltyard.dice.rolls import Reading, Roll, total
from tiltyard.dice.sources import thrown_by


class QuietRoller(Roller):
    """Rolls as `Roller(seeded(seed))` does, but keeps no record, and so is much faster."""

    def __init__(self, seed: int | str | None) -> None:
        self.draw = random.Random(seed).random
        super().__init__(thrown_by(self.draw), recording=False)

    def roll(self, roll: Roll, read: Reading[R]) -> R:
        number, sides, keep = roll.pool
        if keep != "sum":
            return super().roll(roll, read)
        die, draw, bonus = 0, self.draw, total(roll.modifiers)
        while number > 0:
            die += trunc(draw() * sides) + 1
            number -= 1
        self._last = die + bonus
        return read(die, bonus)

    def heads(self, who: str, what: str) -> bool:
        return self.draw() < 0.5

    def pick(self, who: str, what: str, options: Sequence[T]) -> T:
        return options[0 if len(options) == 1 else trunc(self.draw() * len(options))]

    def tell(self, event: Told) -> None:
        pass
