"""Checks of a d20 against a skill, alone or opposed."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from tiltyard.dice import D20, Dice, Modifiers, Roll
from tiltyard.rulesets.pendragon.knight import Knight


class Grade(StrEnum):
    FUMBLE = "fumble"
    FAILURE = "failure"
    SUCCESS = "success"
    CRITICAL = "critical"


FUMBLE, FAILURE, SUCCESS, CRITICAL = Grade
PASSING = (SUCCESS, CRITICAL)


class Check(NamedTuple):
    grade: Grade
    worth: int = 0  # the higher wins an opposed check
    raised: bool = False  # a skill over 20 made it worth more than its die

    @property
    def word(self) -> str:
        if not self.raised:
            return str(self.grade)
        return f"{self.grade} (skill over 20 raises the die to {self.worth})"


class Opposed(NamedTuple):
    winner: int | None
    grades: tuple[Grade, Grade]

    @property
    def tied(self) -> bool:
        """Two criticals, or two equal successes."""
        return self.winner is None and self.grades[0] in PASSING


@lru_cache(maxsize=4096)
def check_roll(who: str, skill: str, value: int, modifiers: Modifiers = ()) -> Roll:
    """Modifiers change the skill, not the die, so a reading's bonus is the skill."""
    return Roll(who, skill, D20, ((skill, value), *modifiers), style="under")


@lru_cache(maxsize=4096)
def read_check(die: int, skill: int) -> Check:
    worth = die + max(skill - 20, 0)
    if die == skill or (skill >= 20 and worth >= 20):
        return Check(CRITICAL, 20, die < 20 < skill)
    if die < skill:
        return Check(SUCCESS, worth, worth > die)
    return Check(FUMBLE if die == 20 else FAILURE)


def read_bare(die: int, skill: int) -> Check:
    """In a game of skill a plain success is worth its bare die."""
    check = read_check(die, skill)
    return Check(SUCCESS, die) if check.grade is SUCCESS else check


@lru_cache(maxsize=4096)
def _read_alone(die: int, skill: int) -> Check:
    """With nothing to beat, all plain successes are alike."""
    check = read_check(die, skill)
    return Check(SUCCESS) if check.grade is SUCCESS else check


def grade_of(dice: Dice, roll: Roll) -> Grade:
    return dice.roll(roll, _read_alone).grade


def succeeds(dice: Dice, roll: Roll) -> bool:
    return grade_of(dice, roll) in PASSING


class _Answer(NamedTuple):
    word: str
    result: Opposed


@dataclass(slots=True, unsafe_hash=True)  # as good as frozen, and quicker to make
class _Against:
    """Reads the second check only for how it compares, which spares the odds most of its faces."""

    first: Check
    bare: bool

    def __call__(self, die: int, skill: int) -> _Answer:
        return _compared(self.first, (read_bare if self.bare else read_check)(die, skill))


@lru_cache(maxsize=4096)
def _compared(first: Check, second: Check) -> _Answer:
    winner = None if first.worth == second.worth else int(second.worth > first.worth)
    return _Answer(second.word, Opposed(winner, (first.grade, second.grade)))


def oppose(dice: Dice, first: Roll, second: Roll, bare: bool = False) -> Opposed:
    check = dice.roll(first, read_bare if bare else read_check)
    return dice.roll(second, _Against(check, bare)).result


def unopposed(dice: Dice, side: int, roll: Roll) -> Opposed:
    """One side checks alone. The other, who makes no check, counts as having failed."""
    grade = grade_of(dice, roll)
    grades = (FAILURE, grade) if side else (grade, FAILURE)
    return Opposed(side if grade in PASSING else None, grades)


def free_check(
    dice: Dice, knight: Knight | None, skill: str, value: int | None, modifiers: Modifiers
) -> None:
    """Outside any contest: at a value, or else at the knight's own."""
    if knight and value is None:
        skill, value = knight.look_up(skill)
    dice.roll(check_roll(knight.name if knight else "", skill, value or 0, modifiers), read_check)
