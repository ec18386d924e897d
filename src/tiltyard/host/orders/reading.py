"""A player's words, before the game reads them."""

import re
from contextlib import suppress
from typing import Any

from tiltyard.engine.orders import check_order_length
from tiltyard.engine.plan_reading import read_plan
from tiltyard.errors import Refused
from tiltyard.sheets import Form
from tiltyard.text import fold, tidy

_AS_USUAL = {"asusual", "usual", "standingorders", "standing", "default", "ready", "pass"}
MARKUP = re.compile(r"(?i)\[/?(?:b|i|u|quote|spoiler|color|size)(?:[= ][^\]]*)?\]|\*\*|__|`")
_COURTESY = re.compile(
    r"(?im)(?:^|(?<=[.!,;] ))(?:hi|hello|hey|greetings|thanks|thank you|thx|cheers|good luck)"
    r"(?: (?:gm|there|all|again))?(?:[.!,]+|$)|,? ?\b(?:please|pls)\b"
)


def clean(text: str) -> str:
    check_order_length(text)
    lines = (tidy(_COURTESY.sub("", tidy(line))) for line in MARKUP.sub("", text).splitlines())
    return "\n".join(filter(None, lines))


def says_as_usual(text: str) -> bool:
    return fold(text) in _AS_USUAL


def read_standing(form: Form[Any], text: str) -> dict[str, str]:
    """A whole set of standing orders: `Field: value`, parted by semicolons or lines."""
    orders: dict[str, str] = {}
    text = clean(text)
    for clause in re.split(r"[;\n]", "" if fold(text) == "none" else text):
        label, colon, value = clause.partition(":")
        field = form.find(label) if colon else None
        if not field or field not in form.orders:
            orders |= _unlabelled(form, clause)
        elif value.strip():
            orders[field.name] = field.read(value.strip())
    return orders


def _unlabelled(form: Form[Any], clause: str) -> dict[str, str]:
    """Words that would do for several fields mean the first, as "Lion, Boar" does."""
    try:
        return read_plan(form, clause)
    except Refused:
        for first in form.orders[:1]:
            with suppress(Refused):
                return {first.name: first.read(clause.strip())}
        raise
