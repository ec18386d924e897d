"""Refusals and warnings, as a page words them."""

import re
from functools import partial

from tiltyard.errors import Remedy, worded

REMEDIES = {
    Remedy.ADMIT_AS_WRITTEN: "or have the GM admit it as written",
    Remedy.FORCE: "enter their orders, or tick the box for default orders",
    Remedy.STANDING_ORDERS: "change those under Players",
    Remedy.UNDO_LAST: 'to take back a correction or the draw, use "Undo the last thing done"',
}

# A box shows no line numbers. The line itself is not quoted, as it may hold a standing order.
_WITHOUT_LINE_NUMBERS = (
    (r"^line \d+ \((.+?)\):", r"\1:"),
    (r"^line \d+: |, line \d+(?=:)| (?:on|at) line \d+(?:, column \d+)?", ""),
    (r"\bline \d+(?= gives)", "another line"),
    (r"\bline \d+", "a line"),
)


def sentence(text: str, stop: bool = True) -> str:
    text = remark(worded(text, REMEDIES))
    return text[:1].upper() + text[1:] + ("." if stop and text[-1:] not in ".?!" else "")


def remark(text: str) -> str:
    """A user's own words, which stand in quotes, stay as they are."""
    for pattern, instead in _WITHOUT_LINE_NUMBERS:
        text = re.sub(rf'{pattern}|(?P<quoted>"[^"]*")', partial(_unless_quoted, instead), text)
    return text


def _unless_quoted(instead: str, found: re.Match[str]) -> str:
    return found["quoted"] or found.expand(instead)
