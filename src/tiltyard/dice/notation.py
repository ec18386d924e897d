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
    r"(?: ?(?P<keep>kh|kl|k|dh|dl)(?P<kept>[0-9]*)(?![a-z]))?|(?P<flat>[0-9]+))",
    re.IGNORECASE | re.ASCII,
)
_FIRST_DICE = re.compile(r"(?<!\S)[+-]? ?(?:[0-9]|d ?[0-9%])", re.IGNORECASE)
# Words that may have been meant to change the roll, and so can't pass for a label.
_NOT_A_LABEL = re.compile(
    r"""
      ^[^\w\[("'] | ^[0-9](?![0-9]*(?:st|nd|rd|th)\b) | ^\(?(?!dc|ac)[a-z]{1,2}[<>=]?[0-9]
    | (?:[+*/]|(?<![^\W\d])-)\ ?[0-9] | \b[0-9]*d[0-9%] | \+
    | \b(?:plus|minus|times|x|keep|drop|reroll)\ (?:[0-9]|(?:the\ )?(?:high|low))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ADVANTAGE = re.compile(r"\b(?:(?:dis)?adv(?:antage)?|dis)\b", re.IGNORECASE)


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
    label: str = ""

    def __str__(self) -> str:
        working = " ".join(f"{'+' if term.sign > 0 else '-'} {term}" for term in self.terms)
        label = f"{self.label}: " if self.label else ""
        return f"{label}{working.removeprefix('+ ')} = {self.total}"


def roll(notation: str, seed: int | None = None) -> FreeRoll:
    """Roll sums of dice and numbers. kh and kl keep the highest or lowest; dh and dl drop them.

    Words before or after the dice are a label, and so is anything after a #.
    """
    if len(notation) > MAX_LENGTH:
        raise Refused(f"that roll is too long: the limit is {MAX_LENGTH} characters")
    found, label = _read(notation)
    if sum(int(term["number"] or 1) for term in found if term["sides"]) > MAX_DICE:
        raise Refused(f"too many dice: the limit is {MAX_DICE:,} in one roll")
    throw = seeded(seed)
    terms = []
    for term in found:
        faces = throw(Roll("", "", _pool(term))).faces if term["sides"] else ()
        kept = _keep(faces, (term["keep"] or "").lower(), int(term["kept"] or 1))
        sign = int(term["sign"] + "1")
        value = sign * (sum(kept) if faces else int(term["flat"]))
        terms.append(Term(term[0].lower().replace(" ", "")[1:], sign, faces, kept, value))
    return FreeRoll(tuple(terms), sum(term.value for term in terms), label)


def _read(notation: str) -> tuple[list[re.Match[str]], str]:
    """The terms and the label."""
    unread = f"can't read the roll {quote(notation)}; write it like 6d6 or 2d20kh1+5"
    text, _, comment = re.sub("[\u2212\u2013]", "-", tidy(notation)).partition("#")
    if not (first := _FIRST_DICE.search(text)):
        raise Refused(unread)
    before, rest = text[: first.start()], text[first.start() :].strip()
    rest = rest if rest.startswith(("+", "-")) else f"+{rest}"
    found = []
    while term := _TERM.match(rest):
        found.append(term)
        rest = rest[term.end() :]
    if not found or rest[:1] not in ("", " ", ":", ",", "["):
        raise Refused(unread)
    words = [one.strip(" :,") for one in (before, rest)]
    if any(map(_NOT_A_LABEL.search, words)):
        raise Refused(f"{unread}, and put a # before a label that has numbers or signs")
    if any(map(_ADVANTAGE.search, words)) and not any(term["keep"] for term in found):
        raise Refused("write advantage as 2d20kh1, and disadvantage as 2d20kl1")
    return found, tidy(" ".join([*words, comment]))


def _pool(term: re.Match[str]) -> Pool:
    pool = Pool(int(term["number"] or 1), int(term["sides"].replace("%", "100")))
    if not pool.number or not 1 <= pool.sides <= MAX_SIDES:
        raise Refused(f"can't roll {pool}: it takes a die or more, of 1 to {MAX_SIDES:,} sides")
    return pool


def _keep(faces: tuple[int, ...], how: str, number: int) -> tuple[int, ...]:
    if not how:
        return faces
    if number > len(faces):
        raise Refused(f"can't keep or drop {number} of {len(faces)} dice")
    ordered = tuple(sorted(faces, reverse=how in ("k", "kh", "dh")))
    return ordered[:number] if how.startswith("k") else ordered[number:]
