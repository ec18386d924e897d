"""The 5th-edition features that a sheet may carry, and the d20 roll that obeys them."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from tiltyard.dice import D20, Dice, Pool, Reading, Roll
from tiltyard.rulesets.spearfall.readings import FAILURE

R = TypeVar("R")

ADVANTAGE, DISADVANTAGE = Pool(2, 20, "highest"), Pool(2, 20, "lowest")
ATTACK, INITIATIVE, CON_SAVE, DODGE, PARRY = "Attack", "Initiative", "Con Save", "Dodge", "Parry"
ROLLS = (ATTACK, INITIATIVE, CON_SAVE, DODGE, PARRY)  # and each skill
EVERY_ROLL = "all"
AGAIN = "roll again"


class AddedDie(NamedTuple):
    number: int  # below 0, the dice are taken away
    sides: int

    def __str__(self) -> str:
        return f"{self.number:+}d{self.sides}"


class Extras(NamedTuple):
    """What features do to one roll, besides choosing its pool."""

    added: tuple[AddedDie, ...] = ()
    rerolls: bool = False


PLAIN = Extras()


@dataclass(frozen=True)
class Features:
    """Each names the rolls that it is on."""

    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    added: tuple[tuple[AddedDie, tuple[str, ...]], ...] = ()
    rerolls: tuple[str, ...] = ()
    critical_from: int = 20

    def pool(self, *names: str, advantage: bool = False, disadvantage: bool = False) -> Pool:
        """For a roll that goes by these names. Any advantage cancels any disadvantage."""
        better = advantage or _is_on(self.advantage, names)
        worse = disadvantage or _is_on(self.disadvantage, names)
        return D20 if better == worse else ADVANTAGE if better else DISADVANTAGE

    def extras(self, *names: str) -> Extras:
        if not (self.added or self.rerolls):
            return PLAIN
        added = tuple(die for die, rolls in self.added if _is_on(rolls, names))
        return Extras(added, _is_on(self.rerolls, names))


NO_FEATURES = Features()


def _is_on(rolls: tuple[str, ...], names: tuple[str, ...]) -> bool:
    return bool(rolls) and (EVERY_ROLL in rolls or any(name in rolls for name in names))


def roll_d20(dice: Dice, roll: Roll, extras: Extras, read: Reading[R]) -> R:
    """Added dice come first, so that the d20's line can show them in its sum."""
    if extras == PLAIN:
        return dice.roll(roll, read)
    return dice.part(_roll_with_extras, roll, extras, read)


def _roll_with_extras(dice: Dice, roll: Roll, extras: Extras, read: Reading[R]) -> R:
    if extras.added:
        amount = dice.part(_added, roll.who, roll.what, extras.added)
        source = "".join(map(str, extras.added)).lstrip("+-")
        roll = roll._replace(modifiers=(*roll.modifiers, (source, amount)))
    if not extras.rerolls:
        return dice.roll(roll, read)
    result: Any = dice.roll(roll, _unless_a_1(read))
    kept: R = dice.roll(roll._replace(pool=D20), read) if result == AGAIN else result
    return kept


def _added(dice: Dice, who: str, what: str, added: tuple[AddedDie, ...]) -> int:
    if not added:
        return 0
    earlier, (number, sides) = dice.part(_added, who, what, added[:-1]), added[-1]
    name = f"{'added to' if number > 0 else 'taken from'} {what}"
    thrown = dice.total(Roll(who, name, Pool(abs(number), sides), style="part"))
    return earlier + (thrown if number > 0 else -thrown)


@cache
def _unless_a_1(read: Reading[R]) -> Reading[R | str]:
    return lambda die, bonus: AGAIN if die == 1 else read(die, bonus)


def higher(dice: Dice, rolls: tuple[Roll, Roll], extras: tuple[Extras, Extras]) -> int | None:
    """The side whose total is higher, or None if they are level."""
    if extras == (PLAIN, PLAIN):
        return dice.higher(*rolls)
    return dice.part(_higher, rolls, extras)


def _higher(dice: Dice, rolls: tuple[Roll, Roll], extras: tuple[Extras, Extras]) -> int | None:
    first = roll_d20(dice, rolls[0], extras[0], _sum)
    return roll_d20(dice, rolls[1], extras[1], _against(first))


@cache
def _against(first: int) -> Reading[int | None]:
    return lambda die, bonus: None if die + bonus == first else int(die + bonus > first)


def _sum(die: int, bonus: int) -> int:
    return die + bonus


@lru_cache(maxsize=4096)
def chance(pool: Pool, bonus: int, extras: Extras, read: Reading[str]) -> float:
    """Of not failing. From whole numbers, so that equal chances compare as equal."""
    naturals = {die: _ways(pool, die) * 20 for die in range(1, 21)}
    if extras.rerolls:
        naturals = {die: ways * (die > 1) + naturals[1] // 20 for die, ways in naturals.items()}
    amounts = Counter({bonus: 1})
    for number, sides in extras.added:
        for _ in range(abs(number)):
            before, amounts = amounts, Counter()
            for amount, ways in before.items():
                for face in range(1, sides + 1):
                    amounts[amount + (face if number > 0 else -face)] += ways
    passing = sum(
        ways * more
        for die, ways in naturals.items()
        for amount, more in amounts.items()
        if read(die, amount) != FAILURE
    )
    return float(Fraction(passing, sum(naturals.values()) * amounts.total()))


def _ways(pool: Pool, die: int) -> int:
    """Of 400."""
    return {ADVANTAGE: 2 * die - 1, DISADVANTAGE: 41 - 2 * die}.get(pool, 20)
