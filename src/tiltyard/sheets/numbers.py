"""Numbers beside their names in running text, as in "SIZ 15 | DEX: 11" or "3 points in Eye"."""

import re
from typing import Any, NamedTuple

from tiltyard.sheets.fields import SECOND_NUMBER, Field
from tiltyard.sheets.form import Form
from tiltyard.text import fold

_WORDS = {"none": "0", "nil": "0", "zero": "0", "one": "1", "two": "2", "three": "3"}
_AMOUNT = r"[+-]?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?(?:[dD][0-9]+)?"
# Numbers that run together stay together, so that the field refuses them or knows what they mean.
_VALUE = (
    rf"{_AMOUNT}(?:(?: ?(?:[+/=]|->|=>) ?| \| (?![0-9]+[dD])| or |,? now |-| (?=[+-]))"
    rf"{_AMOUNT}(?![0-9])|(?:,| and| &)? {_AMOUNT}(?=$|[,;.](?![0-9])| \|| and [0-9]))*"
)
_NUMBER = re.compile(
    rf"[(\[] ?({_AMOUNT}) ?[)\]](?!:? [0-9]+(?:$|[,;.]| \|))"  # in "Sword (10) 15", a remark
    r"|\([^()]*\)|\[[^\[\]]*\]"
    rf"|(?<![0-9])({_VALUE}|\b(?i:{'|'.join(_WORDS)})\b)"
)
_LINK = re.compile(
    r"(?i)(?: (?:skill|score|stat|bonus|modifier|mod|rating|of|is|at|to|for|worth|now|an?|only"
    r"|should|be|read|went|up|rose|raised))+$"
)
_LABEL_AFTER = re.compile(
    r"(?i) (?:(?:points?|pts?|each|go|goes|went) )*(?:(?:in|into|to|of|on|for) )?"
    r"([^\W\d_]+)( [^\W\d_]+)?"
)
_AND_NEXT = re.compile(r"(?:,? and|,| &) ([^\W\d_]+)\b(?!:? [+-]?[0-9])")
# What follows a number that is no score, or is mistyped, as in "1O".
_UNIT = re.compile(
    r" (?:(?:year|winter|month|week|day)s? (?:ago|later|before|running|old|in)"
    r"|times|passive(?![ :]*\w))\b|[Ol]\b"
)
_SECOND = re.compile(SECOND_NUMBER)
_NO_PART_OF_A_NAME = (
    *("my", "his", "her", "their", "hes", "shes"),
    *("raised", "increased", "improved", "bumped"),
)
_SEPARATOR = re.compile(r"[,;|/.!?:\"]| - ")
REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class Pair(NamedTuple):
    field: Field | None  # None if the name is not in the game's vocabulary
    label: str
    value: str
    has_colon: bool = False
    in_prose: bool = False  # other words run up to the name


class Numbers(NamedTuple):
    pairs: list[Pair]
    passed: int  # how many were known, and of no use
    other_words: int
    strays: int  # numbers without a name


def numbers_in(text: str, form: Form[Any], section: str) -> Numbers:
    after, before = _names_first(text, form, section), _numbers_first(text, form, section)
    named = [pair for pair in after.pairs if pair.field]
    taken = {pair.field.name for pair in before if pair.field}
    count = sum(bool(pair.field) for pair in before)
    is_most = count > len(named) + after.passed and (count > 1 or text[:1] in "+-")
    if is_most or (before and re.fullmatch("[0-9]+ [A-Za-z ]+", text)):
        words = len(re.findall(r"[^\W\d_]+", REMARK.sub("", text))) - len(before)
        rest = [one for one in named if one.field and one.field.name not in taken]
        return Numbers(before + rest, 0, words, 0)
    is_mixed = after.strays if form.has_signs else re.search(r"(?:[0-9]|one|two|each) in\b", text)
    if is_mixed and named:  # "AC 17, +6 to hit", or "Eye 3, and 2 in Build"
        given = {pair.field.name for pair in named if pair.field}
        after.pairs.extend(one for one in before if one.field and one.field.name not in given)
    return after


def _known(label: str, form: Form[Any], section: str) -> Field | None:
    """A section may qualify a name, as "Saves" does "Con"."""
    return form.known(f"{label} {section}") or form.known(label)


def _names_first(text: str, form: Form[Any], section: str) -> Numbers:
    pairs: list[Pair] = []
    passed = words = strays = start = 0
    for found in _NUMBER.finditer(text):
        if not (value := found[1] or found[2]):
            continue
        if _UNIT.match(text, found.end()) and not text[: found.start()].endswith(": "):
            continue
        lead = text[max(start, found.start() - 120) : found.start()]
        bare = lead.rstrip(" :=|>-").removesuffix(".")
        label = _SEPARATOR.split(bare)[-1].lstrip(" ])+&-")
        if not fold(REMARK.sub("", label)):
            strays += bool(found[2]) and value[-1].isdigit()
            continue
        words += len(re.findall(r"\S*\w\S*", REMARK.sub("", bare[: len(bare) - len(label)])))
        label = re.sub(r"^(?:\(?[^()]*\) ?|\[[^\[\]]*\] ?|and |& )+", "", label)
        pair, extra = _pair(label, _WORDS.get(value.lower(), value), form, section)
        if value.lower() in _WORDS and not (pair and pair.field):
            continue
        words, start = words + extra, found.end()
        if pair is None:
            passed += 1
        else:
            # In "Attack - 1" the dash may be a minus.
            sign = "- " if lead.endswith(" - ") and value[0].isdigit() else ""
            is_joined = re.search(r"[\w)]$", lead) and value[0] == "-"  # "Axe-16"
            if is_joined and not (form.has_signs and re.search(r"[a-z]\+[0-9]", text)):
                sign, pair = "- ", pair._replace(value=value[1:])
            if second := _SECOND.match(text, found.end()):  # kept, for the reader's warning
                pair = pair._replace(value=f"{pair.value} ({second[1] or second[2]})")
            has_colon = lead.rstrip(" ").endswith((":", "="))
            pairs.append(pair._replace(value=sign + pair.value, has_colon=has_colon))
    words += len(re.findall(r"[^\W\d_]{2,}", REMARK.sub("", text[start:])))
    return Numbers(pairs, passed, words, strays)


def _pair(label: str, value: str, form: Form[Any], section: str) -> tuple[Pair | None, int]:
    """The pair, or None if the game has no use for it; and how many words were left over."""
    for name in dict.fromkeys((label, _LINK.sub("", label))):
        words = re.findall(r"[^\s(]+(?: ?\([^()]*\))?", name)
        for cut in range(max(len(words) - 4, 0), len(words)):
            tail = " ".join(words[cut:])
            if any(map(form.passes_over, (tail, f"{tail} {section}"))) or form.is_minor(tail):
                return None, cut
            one = _known(tail, form, section)
            if one and (not cut or words[cut - 1].islower() or _opens(words[:cut], form)):
                return Pair(one, tail, value, in_prose=bool(cut) and words[cut - 1].islower()), cut
    return Pair(None, label, value), 0 if label.istitle() else len(label.split())


def _opens(words: list[str], form: Form[Any]) -> bool:
    """Whether capitalised words before a name are no part of it, as "Great" is of "Great Sword"."""
    lead = " ".join(words)
    return len(words) > 1 or form.passes_over(lead) or fold(lead) in _NO_PART_OF_A_NAME


def _numbers_first(text: str, form: Form[Any], section: str) -> list[Pair]:
    pairs = []
    for found in _NUMBER.finditer(text):
        if found[2] and (name := _LABEL_AFTER.match(text, found.end())):
            value = _WORDS.get(found[2].lower(), found[2])
            is_count = name[1].islower() if form.has_signs else value in ("1", "2", "3")
            if is_count and value[0] not in "+-" and not form.unset_is_zero:
                continue  # "one attack", "1 Dagger"
            for label in (name[1] + (name[2] or ""), name[1], " ".join(name[0].split()[:2])):
                if (one := _known(label, form, section)) and one.is_number:
                    end = name.start(1) + len(label)
                    shared = _also(text, end, form) if "each" in name[0] else []
                    pairs += [Pair(each, each.name, value) for each in (one, *shared)]
                    break
            else:
                if name[1].istitle() and not form.passes_over(name[1]):
                    pairs.append(Pair(None, name[1], found[2]))
    return pairs


def _also(text: str, at: int, form: Form[Any]) -> list[Field]:
    """The rest of "one each in Eye, Build and Muscle"."""
    fields = []
    while (more := _AND_NEXT.match(text, at)) and (one := form.known(more[1])) and one.is_number:
        fields.append(one)
        at = more.end()
    return fields
