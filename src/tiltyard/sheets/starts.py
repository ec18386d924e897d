"""Where one sheet of a post ends, and the next begins."""

from typing import Any

from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines
from tiltyard.sheets.titles import LIKELY, Title


def is_complete(
    blocks: list[SheetLines], form: Form[Any], loose: list[FieldLine], titles: list[Title]
) -> bool:
    """Whether the last of them is a whole sheet."""
    *before, block = blocks
    required = [one.name for one in form.fields if one.required]
    if len(block.entries) > 1 and all(map(block.has, required)):
        return True
    if len(block.entries) < 4:
        return False
    # What is required may be in a list or a sentence, or be worked out.
    top = block.entries[0].line
    above = max((entry.line for one in before for entry in one.entries[-1:]), default=0)
    is_titled = any(above < one.line <= top and one.strength >= LIKELY for one in titles[-5:])
    return is_titled or (bool(loose) and loose[-1].line > top)


def split_off(
    block: SheetLines, earlier: FieldLine, entry: FieldLine, titles: list[Title], form: Form[Any]
) -> SheetLines:
    """The sheet that a field's second showing begins, which may have begun some lines above."""
    new = SheetLines(repeated=entry)
    title = max((one for one in titles[-20:] if one.line > earlier.line), default=None)
    if title and (title.strength >= LIKELY or title.line > block.entries[-1].line):
        cut = sum(one.line < title.line for one in block.entries)
        new.line = title.line if title.strength >= LIKELY else 0
    else:
        cut = _wrapped_around(block, entry.field.name, form)
    new.add(*block.entries[cut:])
    block.keep(block.entries[:cut])
    block.repeated = block.repeated or entry
    return new


def _wrapped_around(block: SheetLines, name: str, form: Form[Any]) -> int:
    """How many lines are a sheet's own, where its last are really the first of the next."""
    places = {one.name: place for place, one in enumerate(form.all_fields)}
    ranks = [places.get(entry.field.name, len(places)) for entry in block.entries]
    rank, cut = places.get(name, 0), len(ranks)
    while cut and ranks[cut - 1] < rank:
        cut -= 1
    return len(ranks) if not cut or ranks[cut - 1] == rank else cut
