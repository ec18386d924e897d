"""Where faces come from: a seeded generator, or dice that someone threw."""

import random
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from tiltyard.dice.rolls import Roll, Throw
from tiltyard.errors import Refused
from tiltyard.text import plural, quote, tidy

Source = Callable[[Roll], Throw]

_COIN_FACES = {"heads": 1, "head": 1, "h": 1, "tails": 2, "tail": 2, "t": 2}


def seeded(seed: int | str | None) -> Source:
    return thrown_by(random.Random(seed).random)  # the one method whose sequence Python keeps


def thrown_by(draw: Callable[[], float]) -> Source:
    def throw(roll: Roll) -> Throw:
        number, sides, _ = roll.pool
        if number == 1:
            return _showing(int(draw() * sides) + 1)
        return Throw(tuple([int(draw() * sides) + 1 for _ in range(number)]))

    return throw


@lru_cache(maxsize=128)
def _showing(face: int) -> Throw:
    return Throw((face,))


def read_throw(roll: Roll, entry: str) -> Throw:
    """Read typed dice: a face, every face, the total of dice that add up, heads or tails."""
    number, sides, keep = roll.pool
    entry = tidy(entry).lower()
    if keep == "coin":
        if entry in _COIN_FACES:
            return Throw((_COIN_FACES[entry],), by_hand=True)
        raise Refused(f"{roll} can't show {quote(entry)}; give heads or tails")
    if re.fullmatch(r"[0-9]{1,6}( [0-9]{1,6})*", entry):
        faces = tuple(map(int, entry.split()))
        is_total = keep == "sum" and len(faces) == 1 and number <= faces[0] <= number * sides
        if is_total or (len(faces) == number and all(1 <= face <= sides for face in faces)):
            return Throw(faces, by_hand=True)
    if keep == "sum":
        fix = f"give {'a face' if number == 1 else 'a total'} from {number} to {number * sides}"
    else:
        fix = f"give {number} faces from 1 to {sides}, with a space between"
    raise Refused(f"{roll} can't show {quote(entry)}; {fix}")


class DiceWanted(Refused):
    """The given dice ran out. Run the step again once this roll is answered."""

    def __init__(self, roll: Roll, used: int) -> None:
        super().__init__(f"the dice ran out after {plural(used, 'roll')}; next is {roll}")
        self.roll = roll


class Given:
    """A source that feeds entries in order, each typed or already read."""

    def __init__(self, entries: Iterable[str | Throw]) -> None:
        self.entries = list(entries)
        self.used = 0

    def __call__(self, roll: Roll) -> Throw:
        if self.used == len(self.entries):
            raise DiceWanted(roll, self.used)
        entry = self.entries[self.used]
        self.used += 1
        try:
            return read_throw(roll, entry) if isinstance(entry, str) else entry
        except Refused as error:
            raise Refused(f"roll {self.used}: {error}") from None

    def check_all_used(self) -> None:
        if left := self.entries[self.used :]:
            raise Refused(
                f"play ended after {plural(self.used, 'roll')}, with {len(left)} left over: "
                f"{quote(','.join(map(str, left)))}"
            )
