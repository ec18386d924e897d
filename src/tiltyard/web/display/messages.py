"""Refusals and warnings, as a page words them."""

from tiltyard.errors import Remedy, without_lines, worded

REMEDIES = {
    Remedy.ADMIT_AS_WRITTEN: "or have the GM admit it as written",
    Remedy.FORCE: "enter their orders, or tick the box for default orders",
    Remedy.STANDING_ORDERS: "change those under Players",
    Remedy.UNDO_LAST: 'to take back a correction or the draw, use "Undo the last thing done"',
}


def sentence(text: str, stop: bool = True) -> str:
    text = without_lines(worded(text, REMEDIES))
    return text[:1].upper() + text[1:] + ("." if stop and text[-1:] not in ".?!" else "")
