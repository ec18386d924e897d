"""The lines that a MUSH prints for a roll."""

import re
from typing import NamedTuple

from tiltyard.dice import D20, Pool
from tiltyard.errors import Refused
from tiltyard.text import quote, tidy

MAX_LINE = 600  # anything longer is a pose
YOU = "You"

_COLOUR = re.compile(r"%[cx](?:[a-zA-Z]|<[^<>]{1,20}>)")
_TIME = r"(?:[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4},?[ T])?[0-9]{1,2}(?:[:.][0-9]{1,3}){1,3}"
_BRACKETED_TIME = r"[\[(<][^\])>:]*[0-9]:[0-9][^\])>]*[\])>]"
_STAMP = re.compile(rf"(?i)^(?:{_BRACKETED_TIME}|{_TIME}(?: ?[ap]m\b)?)[ :|>-]*")
_CHECK = re.compile(
    r"(?i)(?P<roller>.+?) "
    r"(?:check(?:ed|s)? (?:his|her|their|its|your)|(?P<proxy>makes? a check for)) "
    r"(?P<skill>.+?) (?:of|at) (?P<value>-?[0-9]{1,3}),? \w+ rolled (?P<die>[0-9]{1,6})\b"
)
_DICE = re.compile(
    r"(?i)(?P<roller>.+?) rolls? (?P<number>[0-9]{0,3})d(?P<sides>[0-9]{1,3}) and gets?"
    r" \( ?(?P<faces>[0-9]{1,3}(?:,? [0-9]{1,3})*) ?\)"
    r"(?: for a total of:? \(?(?P<total>[0-9]{1,6})\))?"
)
_LIKE_A_ROLL = re.compile(r"(?i)\bcheck.* (?:of|at) -?[0-9]+, |\brolls? [0-9]*d[0-9]\S* and get")
_BANNER = re.compile(r"(?i)\W*(?:critical|fumble)\W*(?:success|fail(?:ure)?|hit)?\W*")


class RollLine(NamedTuple):
    roller: str
    pool: Pool
    faces: tuple[int, ...]
    skill: str = ""  # of a check; it opens with a name if the check is made for someone else
    value: int = 0
    for_another: bool = False

    def __str__(self) -> str:
        what = f"{self.skill} at {self.value}" if self.skill else str(self.pool)
        return f"{self.roller}, {what}: {sum(self.faces)}"


def _bare(line: str) -> str:
    return _STAMP.sub("", _COLOUR.sub("", tidy(line))).strip()


def is_banner(line: str) -> bool:
    """The line before a critical's roll, which says nothing that the die doesn't."""
    return len(line) <= MAX_LINE and bool(_BANNER.fullmatch(_bare(line)))


def read_roll_line(line: str) -> RollLine | None:
    """The roll in a line, or None for chatter. What only looks like a roll is refused."""
    if len(line) > MAX_LINE:
        return None
    text = _bare(line)
    if found := _CHECK.match(text):
        check = found["skill"], int(found["value"]), bool(found["proxy"])
        roll = RollLine(found["roller"], D20, (int(found["die"]),), *check)
    elif found := _DICE.match(text):
        pool = Pool(int(found["number"] or 1), int(found["sides"]))
        faces = tuple(map(int, found["faces"].replace(",", "").split()))
        roll = RollLine(found["roller"], pool, faces)
        if found["total"] and int(found["total"]) != sum(faces):
            raise Refused(f"the dice in {quote(text)} make {sum(faces)}, not {found['total']}")
    elif _LIKE_A_ROLL.search(text):
        raise Refused(f"can't read the roll in {quote(text)}; paste it whole, or type the die")
    else:
        return None
    number, sides, _ = roll.pool
    if len(roll.faces) != number or not all(1 <= face <= sides for face in roll.faces):
        raise Refused(f"{roll.pool} can't show the dice in {quote(text)}")
    return roll
