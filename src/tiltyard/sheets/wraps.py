"""Lines that were broken to fit a page, put together again."""

import re
from typing import Any

from tiltyard.sheets.fields import MAX_LINE
from tiltyard.sheets.form import Form
from tiltyard.sheets.markup import Line

_MOST = 12  # lines that may make one
_LAST_WORDS = re.compile(
    r"(?:^|[0-9:)](?P<mark>[,;]| [|/])? )(?P<words>[A-Za-z' ()]{2,40}?):?(?: \+)?$"
)
# Not the count in "2 spears", a list's "1. Sword", or the first number of "2 Eye".
_A_VALUE = re.compile(
    r"[+-]?[0-9]{1,3}(?:d6)?(?:\.?$|[,;] | [(|+-]|[+/][+0-9-]| and | [A-Za-z ]+ [0-9])"
)
_CLOSES = re.compile(r"[^()]*\)")


def rejoined(line: Line, lines: list[Line], at: int, form: Form[Any]) -> tuple[Line, int]:
    """The line with those from `at` on that continue it, and how many they are."""
    used = 0
    for below in lines[at : at + _MOST]:
        text = line.text and below.text and _joined(line.text, below, form)
        if not text or len(text) > MAX_LINE:
            break
        line, used = line._replace(typed=text, text=text), used + 1
    return line, used


def _joined(text: str, below: Line, form: Form[Any]) -> str:
    """Both as one line, or nothing if they are two."""
    end, rest = text[-60:], below.text
    if re.search(form.runs_on, f"{text}\n{rest}"):
        return f"{text} {rest}"
    if below.after_gap or below.is_item:
        return ""
    if _A_VALUE.match(rest) and _awaits_number(text, form):
        return f"{text} {rest}"
    if below.is_stressed:
        return ""
    last, first = end.rpartition(" ")[2], re.split("[ :,]", rest)[0]
    if last.endswith("-") and first.islower() and form.known(last[:-1] + first):
        return text[:-1] + rest
    is_one = (
        (re.search(r" \([\w+][^()]*$", end) and _CLOSES.match(rest))
        or (re.search("(?:[0-9] in|[a-z], [0-9]+)$", end) and _is_number(first, form))
        or (re.search(r"[,;:] [A-Z]\w+$", end) and _is_label(f"{last} {first}", form))
        or _is_one_sentence(text, rest, form)
    )
    return f"{text} {rest}" if is_one else ""


def _is_one_sentence(text: str, rest: str, form: Form[Any]) -> bool:
    """Its second half may open with a sheet's word, as "saving throws against spells" does."""
    if text.islower() or len(text) < 30 or not re.search(r"[A-Za-z,]$", text):
        return False
    if form.known(re.split(r" ?[:+0-9]", rest)[0]) or re.search(r" [-|] |^[\w ]+:", rest):
        return False
    if rest[0].islower():
        return "." in rest or rest.count(" ") > 3
    is_prose = len(text) > 50 and not re.search("[0-9:]", text[-100:]) and _is_wordy(text[-100:])
    return is_prose and (_is_wordy(rest) or bool(re.search("[.!]", rest)))


def _is_wordy(text: str) -> bool:
    return len(re.findall(r"\b[a-z]+\b", text)) > 4


def _awaits_number(text: str, form: Form[Any]) -> bool:
    """Whether it ends in a name that has no number yet, as "Dagger 9, Sword" does."""
    if not (found := _LAST_WORDS.search(text, max(len(text) - 60, 0))):
        return False
    if found["mark"]:
        return True
    words = found["words"].split()
    if re.search("[0-9]", text):  # in "3 Eye 2 Build" each has its number before it
        opening = re.split("[+-]?[0-9]", text)[0].split()[-1:]
        return _is_number(found["words"], form) and any(_is_number(x, form) for x in opening)
    return any(
        _is_number(" ".join(words[at:]), form)
        and (not at or form.is_heading(" ".join(words[:at])))
        and (not found.start() or form.is_heading(text.partition(":")[0]))
        for at in range(3)
    )


def _is_label(label: str, form: Form[Any]) -> bool:
    return _is_number(label, form) or form.passes_over(label)


def _is_number(label: str, form: Form[Any]) -> bool:
    return bool((one := form.known(label)) and one.is_number)
