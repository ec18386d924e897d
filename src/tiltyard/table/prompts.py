"""What live play wants, put as a question."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from tiltyard.dice import Roll, total
from tiltyard.table.entries import Choice, Errand, Interval, Pause, Wanted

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
        at = f" at {total(wanted.modifiers)}" if wanted.style == "under" else ""
        return [f"{wanted._replace(what=wanted.what + at)}?"]
    if isinstance(wanted, Errand):
        rows = [_offer(one.options) for one in wanted.menu]
        default = wanted.default or "no change"
        return [*dict.fromkeys(rows), f"{wanted.who}, orders, parted by ; (Enter: {default})?"]
    if isinstance(wanted, Interval):
        coming = " against ".join(wanted.pair) or "the end of the round"
        return [f"Next: {coming}. Enter goes on:"]
    return ["Enter rolls on:" if isinstance(wanted, Pause) else "Enter ends; undo goes back:"]


def _listed(options: Mapping[str, str]) -> list[str]:
    """Too many for a screen stand in two columns, each with only its bonus."""
    width, crowded = max(map(len, options)), len(options) > _SCREENFUL
    rows = [
        f"{number:3}  {one:{width}}  {' '.join(_BONUS.findall(does)) if crowded else does}"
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


def _offer(options: Mapping[str, str]) -> str:
    words = [word for word in options if word]
    more = ["... (board lists all)"] if len(words) > _SCREENFUL else []
    return "  " + "; ".join(words[:_SCREENFUL] + more)
