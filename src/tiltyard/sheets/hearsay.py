"""Words whose numbers may not be the entrant's today: another's, last year's, or hoped for."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from tiltyard.sheets.form import Form
from tiltyard.sheets.found import SheetLines
from tiltyard.sheets.markup import Line
from tiltyard.sheets.numbers import numbers_in
from tiltyard.sheets.words import NAME_WORDS, NOT_CURRENT, OTHER_TIME, PERSON
from tiltyard.text import without_brackets

_WHOLE_SHEET = 4  # so many numbers together are a sheet, and no remark
_NAME = rf"(?-i:{NAME_WORDS})"
_HAS = r"(?:who )?(?:has|had|is|was|boasts|boasted|fights|fought|rides|rode)\b"
_OWNS = r"(?:(?:also|only|still|now) )?(?:has|had|boasts|boasted|fights|fought|wields|wielded)\b"
_WINTER = "winter(?: phases?| log)?(?: (?:of )?[0-9]+)?"
_REMARKS = rf"(?:[\w']+ )?(?:notes?|history|chronicle|{_WINTER}|signature|sig)|p\.?s\.?"
_SPARE_ARMOUR = "(?:old|spare) armou?r"
NOT_NOW = (  # a caption for another time, state or character
    rf"^(?:{OTHER_TIME}|(?:{NOT_CURRENT}) (?:(?-i:[a-z]+)|weapon)|{_SPARE_ARMOUR}"
    r"|family characteristic"
    r"|(?:[\w ]{1,20} )?record|(?:backup|alt|alternate) (?:character|knight)|alt"
    r"|raging|inspired|summon(?:s|ed)?|(?!human)\w+ form"
    r"|(?:at|by) (?:level|lvl) [0-9]+"
    r"|(?:with|while|when|during) (?!mounted|on |shield)[\w' ]{1,25}):"
)
_OTHERS = (
    rf"\b(?:his|her|my|their|whose|[\w-]{{1,30}}'s) (?:\w+ )?{PERSON}"
    rf"(?:(?:,| {_NAME}|, {_NAME},)? {_HAS}|'s(?= [\w ]{{1,30}} {_HAS}))",
    rf"\bby {_NAME}, (?=who ){_HAS}",
    rf"^(?:(?:elder|older|younger) )?{PERSON}(?::| - {_NAME}(?:,| -))",
    NOT_NOW,
    rf"^{_SPARE_ARMOUR} (?=\()",
    r"^(?:year |winter )?[45][0-9]{2}(?: AD)?(?::| -) (?=[a-z])",  # a line of a chronicle
    r"\b(?:hopes?|hoping|wants?|plan(?:s|ning)?|aims?|intends?|goal)(?: is)? to"
    r" (?:reach|raise|get|train|have)\b",
    r"\b(?:wants?|would like|working towards?|(?:aims?|aiming|hopes?|hoping) for) (?=\w+ [0-9])",
    r"\b\w+ [0-9]+ (?:wins|victories|sign-?ups?|starts|begins|opens)\b",
    r"\b(?:last year|once|formerly),? (?:(?:s?he|I) )?had\b|\bused to (?:have|be)\b",
    r"\b(?:beat|bested|defeated|unhorsed) (?:him|her|me) with\b",
    r"\bmy (?:other|old|last|previous) (?:knight|fighter|character)\b",
)
_UNCLEAR = (
    r"\b(?:(?:if|unless) (?:s?he|I|you)|needs?|requires?|(?:any|every|some|no) ?(?:one|body))\b",
    rf"\b(?:the|an?|that|another|every) (?:\w+ ){{1,2}}(?<!knight ){_OWNS}",
    r"\b\w+ [+-]?[0-9]+ (?:when|while|if|vs|versus|against|next)\b",
)
_NAMED = (
    rf"\b(?!(?:s?he|I|it|they|this|that|who|and|but|also)\b)"
    rf"(?P<who>(?P<styled>^(?:sir|dame) )?{_NAME})"
    rf"(?:(?:,? who)? {_OWNS}|,? whose\b|(?:(?<='s)|'s)(?= [\w ]{{1,30}} [+-]?[0-9])"
    r"|(?(styled)(?=[,: ][^0-9]*(?:[0-9]+[^0-9]*){1,2}$)|(?!)))"  # a line with few numbers
)
_END = r"[.!?;](?: |$)| \| |\b(?:s?he|I|him|me|but|while|whereas|now|own|gave|so)\b|$"
_HEARSAY = re.compile(
    rf"(?i)(?:(?P<other>{'|'.join(_OTHERS)})|{_NAMED}|{'|'.join(_UNCLEAR)}).*?(?={_END})"
)
_BRACKETED = re.compile(r"[(\[](?=[^()\[\]]*[a-zA-Z]:? [+-]?[0-9])([^()\[\]]*)[)\]]")
# A heading over remarks, or the line above a signature.
REMARKS = re.compile(rf"(?i)(?:{_REMARKS}):?|--|_{{17}}")


class Hearsay(NamedTuple):
    line: int
    clause: str
    who: str = ""  # the name that it is said of, which may turn out to be the entrant's
    is_unclear: bool = False  # so it must not be all that is said of a field
    in_brackets: bool = False  # then it is the entrant's, unless it is unclear or has a `who`


def without_hearsay(
    line: Line, form: Form[Any], block: SheetLines, is_remark: bool
) -> tuple[str, list[Hearsay]]:
    """The text less such clauses as give a field a number, and those clauses."""
    text, label = line.text, line.text.partition(":")[0]
    if not re.search("[0-9]", text) or form.known(label):
        return text, []
    if (is_remark or REMARKS.fullmatch(label)) and 0 < len(_given(text, form)) < _WHOLE_SHEET:
        # A line that opens with a field may be the sheet going on.
        return "", [Hearsay(line.number, text, is_unclear=bool(form.known(text.split()[0])))]
    if _is_bookkeeping(text, form):
        return "", [Hearsay(line.number, text)]
    heard = []
    for found in _HEARSAY.finditer(text):
        clause, who, given = found[0], found["who"] or "", _given(found[0], form)
        if found["other"]:  # an attack may go by its weapon's name, and armour by its kind
            spotted = form.spot(clause, "")[0]
            given += [name for name, value in spotted if re.match(r"[+-]|[0-9]+$", value)]
        is_in_brackets = text.count("(", 0, found.start()) > text.count(")", 0, found.start())
        may_begin = len(block.entries) < 3 or any(map(block.has, given))
        is_sheet = len(given) > 2 and may_begin if who else len(given) >= _WHOLE_SHEET
        is_others = found["other"] and not form.aside_in(found["other"])
        if given and (is_others or not (is_sheet or is_in_brackets or form.aside_in(clause))):
            heard.append(Hearsay(line.number, clause, who, not (who or found["other"])))
    for one in heard:
        text = text.replace(one.clause, one.who and f"{one.who} is here")  # it may be a title
    return (text.lstrip(" .!?;|") if heard else text), heard


def _is_bookkeeping(text: str, form: Form[Any]) -> bool:
    """Whether fields' names only say what a count is of, as in "Points spent: Bow 5"."""
    label, colon, value = text.partition(": ")
    is_label = colon and not re.search("[0-9]", label) and len(label.split()) < 4
    if not (is_label and re.search(form.bookkeeping, without_brackets(label))):
        return False
    return ":" not in value and bool(form.known(re.split("[0-9+]", value)[0]))


def bracketed(line: Line, form: Form[Any], is_own: bool) -> Iterator[Hearsay]:
    """Fields in another value's brackets, as in "Armor 10 (Shield 6)"."""
    for found in islice(_BRACKETED.finditer(line.text), 20):
        before, pairs = line.text[: found.start()].rstrip(), numbers_in(found[1], form, "").pairs
        values = [one.value for one in pairs if one.field and one.field not in form.sources]
        is_effect = re.search("d" if form.has_signs else "[d+-]", "".join(values))  # of gear
        if values and (len(values) > 2 or not is_effect) and not form.aside_in(before):
            label = before.partition(":")[0]
            who = "" if form.known(label) else "".join(re.findall(f"{NAME_WORDS}$", before[-80:]))
            subject = re.fullmatch(rf"({NAME_WORDS}) is (?:[a-z, ]|\([^()]*\))+", before)
            who = subject[1] if subject else who
            is_beside = _given(before[-80:], form) and not (form.has_signs and before[-1].isalpha())
            is_placed = who or is_beside or form.known(label) or form.is_heading(before)
            is_list = found[1][-1].isdigit() and not any(one.in_prose for one in pairs)
            is_other = re.search(rf"(?i)^(?!name).*\b{PERSON}\b", before)
            is_clear = is_own and is_placed and is_list and not is_other
            yield Hearsay(line.number, found[1], who, not is_clear, in_brackets=True)


def _given(text: str, form: Form[Any]) -> list[str]:
    return [pair.field.name for pair in numbers_in(text, form, "").pairs if pair.field]
