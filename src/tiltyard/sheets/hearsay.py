"""Words whose numbers are not the entrant's today: a relative's, last year's, or hoped for."""

import re
from typing import Any

from tiltyard.sheets.form import Form
from tiltyard.sheets.numbers import numbers_in
from tiltyard.sheets.words import NAME_WORDS

_PERSON = (
    r"(?:(?:grand|step|half-?)?(?:father|mother|brother|sister|son|daughter)|uncle|aunt|cousin"
    r"|nephew|niece|twin|heir|rival|enemy|foe|opponent|friend|mentor|teacher|tutor|lord|liege"
    r"|lady|dog|hawk|falcon)"
)
_HAS = r"(?:who )?(?:has|had|is|was|boasts|boasted|fights|fought|rides|rode)\b"
_OPENINGS = (
    rf"\b(?:his|her|my|their|whose|[\w-]{{1,30}}'s) (?:\w+ )?{_PERSON}"
    rf"(?:(?:,| (?-i:{NAME_WORDS})|, (?-i:{NAME_WORDS}),)? {_HAS}|'s(?= [\w ]{{1,30}} {_HAS}))",
    rf"\bby (?-i:{NAME_WORDS}), (?=who ){_HAS}",
    rf"^(?:(?:elder|older|younger) )?{_PERSON}(?::| -) (?-i:{NAME_WORDS})(?:,| -)",
    r"^(?:goals?|aims?|ambitions?|wish ?list|family characteristic|(?:last|next) year):",
    r"\b(?:hopes?|hoping|wants?|plans?|aims?|intends?) to (?:reach|raise|get|train|have)\b",
    r"\b(?:last year|once|formerly),? (?:(?:s?he|I) )?had\b|\bused to (?:have|be)\b",
)
_END = r"[.!?;](?: |$)| \| |\b(?:s?he|I|him|me|but|while|whereas|now|own|gave|so)\b|$"
_HEARSAY = re.compile(rf"(?i)(?:{'|'.join(_OPENINGS)}).*?(?={_END})")


def without_hearsay(text: str, form: Form[Any]) -> tuple[str, list[str]]:
    """The text less such clauses as give a field a number, and those clauses."""
    if not re.search("[0-9]", text) or form.known(text.partition(":")[0]):
        return text, []
    clauses = [
        clause
        for clause in _HEARSAY.findall(text)
        if any(pair.field for pair in numbers_in(clause, form, "").pairs)
    ]
    for clause in clauses:
        text = text.replace(clause, "")
    return (text.lstrip(" .!?;|") if clauses else text), clauses
