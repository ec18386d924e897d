"""Lines that may be standing orders and were not read as any. No warning repeats their words."""

import re
from functools import lru_cache
from typing import Any

from tiltyard.sheets.form import Form
from tiltyard.sheets.found import SheetLines
from tiltyard.sheets.loose import EDIT
from tiltyard.sheets.markup import Line
from tiltyard.text import listing

_CUES = r"tactic|strategy|plan|order|always|never|first|then|bout|ahead|behind|train|court|attend"


def is_like_an_order(text: str, form: Form[Any], is_edit: bool) -> bool:
    """Whether it has a word of the game's orders, and one more sign: a crest may have a Lion."""
    found = _words(form).findall(text)
    return any(found) and len(found) + is_edit > 1


@lru_cache(maxsize=16)
def _words(form: Form[Any]) -> re.Pattern[str]:
    names = {x.removesuffix("s") for one in form.orders for x in (one.name, *one.aliases)}
    options = {x for one in form.orders for x in one.options} - {"yes", "no", "best"}
    gear = {x for x in options if form.known(x)}  # as Lance is
    own = "|".join(map(re.escape, sorted((names | options) - gear))) or "(?!)"
    cues = "|".join([_CUES, *map(re.escape, sorted(gear))])
    return re.compile(rf"(?i)\b(?:({own})|{cues})s?\b")


def warn_if_unread(block: SheetLines, line: Line, form: Form[Any]) -> None:
    entries = [*block.entries, *(entry for entry, _ in block.misspelt)]
    here = [one for one in entries if one.line == line.number]
    orders = [one for one in entries if one.field in form.orders]
    labelled = form.known(line.text.partition(":")[0])
    is_read = any(x in here or line.text in x.value or x.field is labelled for x in orders)
    if is_read or (here and not EDIT.match(line.text)):
        return
    block.warnings = [
        (at, why) for at, why in block.warnings if at != line.number or '"' not in why
    ]
    labels = listing((f'"{one.name}: ..."' for one in form.orders), "or")
    cause = f"this line set no standing order; if it should, write {labels}"
    block.warnings.append((line.number, cause))
