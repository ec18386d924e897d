"""Numbers that can't be read for certain, and so must not be read in silence."""

import re
from typing import Any

from tiltyard.sheets.draft import Unplaced
from tiltyard.sheets.form import Form
from tiltyard.sheets.found import FieldLine, SheetLines, Trust
from tiltyard.sheets.markup import Line
from tiltyard.text import fold, quote, without_brackets

# Numbers that would otherwise be left at 0: "Balance and Eye 3", "Eye III", "Eye ***".
_UNCLEAR = re.compile(
    r"(?<!\w)(?<![Nn]o )[A-Z][a-z]+(?: and | ?[/&] ?)[A-Z][a-z]+:? [1-9]"
    r"|^\w+ (?:I{1,3}|\*{1,3})(?:$|,)|\b(?:last|final|spare|remaining) points?\b"
)
_NOTHING_IN = re.compile(
    r"(?i)\b(?:(?:nothing|none|no points) (?:in|on|for) [^0-9.;]*|no [a-z]+(?: n?or [a-z]+)?)"
    r"(?:[.;]|$)"
)
_THE_REST = re.compile(
    r"(?i)\b(?:the rest|everything else|all others?|others)(?: at| are|:)? [1-9]\b"
)


def check_zeros(block: SheetLines, line: Line, form: Form[Any]) -> None:
    if _UNCLEAR.search(line.typed):
        note_unread(block, line.number, line.text, form)
    if rest := _THE_REST.search(line.text):
        block.errors.append((line.number, f"{quote(rest[0])} is unclear; give each its own number"))


def note_unread(block: SheetLines, line: int, text: str, form: Form[Any]) -> None:
    """The number fields that a text names must be given somewhere."""
    aside = form.aside_in(text)
    own = _NOTHING_IN.sub("", without_brackets(text[: aside.start() if aside else None]))
    for word in re.findall(r"[^\W\d_]+", own):
        if (one := form.find(word)) and one.is_number and not form.is_minor(word):
            block.unread.setdefault(one.name, line)


def without_dash(entry: FieldLine, block: SheetLines, form: Form[Any], dashed: bool) -> FieldLine:
    """A dash may part a name from its number. It is an error if it could be a minus."""
    one, bare = entry.field, entry.value[1:].lstrip()
    is_odd = entry.trust == Trust.BARE and not form.has_signs  # "Sword -11"
    is_odd = is_odd and bool(re.match("-[0-9]", entry.value)) and one.reads(entry.value)
    if not (is_odd or entry.value.startswith("- ")):
        return entry
    if (is_odd or (form.has_signs and not dashed)) and one.reads(f"-{bare}"):
        fix = f'write "{one.name}: +{bare}" or -{bare}'
        block.errors.append((entry.line, f"the dash after {one.name} may be a minus; {fix}"))
    return entry._replace(value=bare)


def add_unknown(block: SheetLines, number: Unplaced, form: Form[Any]) -> None:
    """Its name may be misspelt, but "Lances 3" is a count."""
    meant, message = form.nearest(number.label, 0.75)
    word, name = fold(number.label), fold(meant.name) if meant else ""
    is_slip = abs(len(word) - len(name)) < 3 and word != f"{name}s"
    if block.has(number.label):
        return  # it became a field of its own
    if not (meant and meant.is_number and is_slip):
        block.unplaced.append(number)
    elif not block.has(meant.name) and all(one.field is not meant for one, _ in block.misspelt):
        block.take_misspelt(meant, number.value, number.line, message)
