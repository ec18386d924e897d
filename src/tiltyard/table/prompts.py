"""What live play wants, put as a question."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from tiltyard.dice import Roll, total
from tiltyard.table.entries import Choice, Interval, OrderWanted, Pause, Wanted

_SCREENFUL = 12  # options
_BONUS = re.compile("[+-][0-9]+")


def question(wanted: Wanted | None) -> list[str]:
    """What is wanted now. The last line is the one to answer on."""
    if isinstance(wanted, Choice):
        what, options = wanted.question
        default = (
            "in secret; Enter: standing orders" if wanted.secret else f"Enter: {wanted.default}"
        )
        return [*_listed(options), f"{wanted.who}, {what} ({default})?"]
    if isinstance(wanted, Roll):
        return [_call_for(wanted)]
    if isinstance(wanted, OrderWanted):
        rows = [_offer(one.options) for one in wanted.menu]
        default = wanted.default or "no change"
        return [*dict.fromkeys(rows), f"{wanted.who}, orders, parted by ; (Enter: {default})?"]
    if isinstance(wanted, Interval):
        coming = " against ".join(wanted.pair) or "the end of the round"
        return [f"Next: {coming}. Enter goes on:"]
    return ["Enter rolls on:" if isinstance(wanted, Pause) else "Enter ends; undo goes back:"]


def _call_for(roll: Roll) -> str:
    """Players are used to calling out a total, so it says when the program does the adding."""
    bonus = total(roll.modifiers)
    if roll.style == "under":
        return f"{roll._replace(what=f'{roll.what} at {bonus}')}?"
    against = f" against {total(roll.against)}" if roll.against else ""
    bare = f", before the {bonus:+}" if bonus else ""
    return f"{roll._replace(what=roll.what + against)}{bare}?"


def _listed(options: Mapping[str, str]) -> list[str]:
    """Too many for a screen stand in two columns, all but the first with only their bonus."""
    width, crowded = max(map(len, options)), len(options) > _SCREENFUL
    rows = [
        f"{number:3}  {one:{width}}  {_bonus(does) if crowded and number > 1 else does}"
        for number, (one, does) in enumerate(options.items(), 1)
    ]
    if not crowded:
        return rows
    half = (len(rows) + 1) // 2
    width = max(map(len, rows[1:half]))
    return [
        rows[0],
        *(f"{a:{width}} {b}" for a, b in zip_longest(rows[1:half], rows[half:], fillvalue="")),
    ]


def _bonus(does: str) -> str:
    return " ".join(_BONUS.findall(does))


def _offer(options: Mapping[str, str]) -> str:
    words = [word for word in options if word]
    more = ["... (board lists all)"] if len(words) > _SCREENFUL else []
    return "  " + "; ".join(words[:_SCREENFUL] + more)
