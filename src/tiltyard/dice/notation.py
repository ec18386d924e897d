"""Free rolls in dice notation, such as 2d20kh1+5."""

import re
from dataclasses import dataclass

from tiltyard.dice.rolls import Pool, Roll
from tiltyard.dice.sources import seeded
from tiltyard.errors import Refused
from tiltyard.text import quote, tidy

MAX_DICE = 1000
MAX_SIDES = 1_000_000
MAX_LENGTH = 200

_TERM = re.compile(
    r" ?(?P<sign>[+-]) ?(?:(?P<number>[0-9]*) ?d ?(?P<sides>[0-9]+|%)"
    r"(?: ?(?P<keep>kh|kl|k|dh|dl)(?P<kept>[0-9]*))?|(?P<flat>[0-9]+))"
)


@dataclass(frozen=True)
class Term:
    notation: str
    sign: int
    faces: tuple[int, ...]
    kept: tuple[int, ...]
    value: int

    def __str__(self) -> str:
        if not self.faces:
            return self.notation
        faces, kept = (" ".join(map(str, dice)) for dice in (self.faces, self.kept))
        return f"{self.notation} ({faces}{'' if faces == kept else f', keeping {kept}'})"


@dataclass(frozen=True)
class FreeRoll:
    terms: tuple[Term, ...]
    total: int

    def __str__(self) -> str:
        working = " ".join(f"{'+' if term.sign > 0 else '-'} {term}" for term in self.terms)
        return f"{working.removeprefix('+ ')} = {self.total}"


def roll(notation: str, seed: int | None = None) -> FreeRoll:
    """Roll sums of dice and numbers. kh and kl keep the highest or lowest; dh and dl drop them."""
    if len(notation) > MAX_LENGTH:
        raise Refused(f"that roll is too long: the limit is {MAX_LENGTH} characters")
    text = tidy(notation).lower().replace("\u2212", "-")
    text = text if text.startswith(("+", "-")) else f"+{text}"
    found = list(_TERM.finditer(text))
    if "".join(term[0] for term in found) != text:
        raise Refused(f"can't read the roll {quote(notation)}; write it like 6d6 or 2d20kh1+5")
    if sum(int(term["number"] or 1) for term in found if term["sides"]) > MAX_DICE:
        raise Refused(f"too many dice: the limit is {MAX_DICE:,} in one roll")
    throw = seeded(seed)
    terms = []
    for term in found:
        faces = throw(Roll("", "", _pool(term))).faces if term["sides"] else ()
        kept = _keep(faces, term["keep"], int(term["kept"] or 1))
        sign = int(term["sign"] + "1")
        value = sign * (sum(kept) if faces else int(term["flat"]))
        terms.append(Term(term[0].replace(" ", "")[1:], sign, faces, kept, value))
    return FreeRoll(tuple(terms), sum(term.value for term in terms))


def _pool(term: re.Match[str]) -> Pool:
    pool = Pool(int(term["number"] or 1), int(term["sides"].replace("%", "100")))
    if not pool.number or not 1 <= pool.sides <= MAX_SIDES:
        raise Refused(f"can't roll {pool}: it takes a die or more, of 1 to {MAX_SIDES:,} sides")
    return pool


def _keep(faces: tuple[int, ...], how: str | None, number: int) -> tuple[int, ...]:
    if how is None:
        return faces
    if number > len(faces):
        raise Refused(f"can't keep or drop {number} of {len(faces)} dice")
    ordered = tuple(sorted(faces, reverse=how in ("k", "kh", "dh")))
    return ordered[:number] if how.startswith("k") else ordered[number:]
