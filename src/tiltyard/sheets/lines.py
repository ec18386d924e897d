"""One line of a post: its label and value without markup."""

import re

from tiltyard.sheets.fields import NAME, Field
from tiltyard.sheets.markup import plain
from tiltyard.sheets.words import TAG, unmarked

_EMOJI = "\u2190-\u2bff\ufe0f\U0001f000-\U0001faff"
_LEADING = re.compile(
    rf"(?:{TAG}|[\s>|#*_`\u2022\u00b7{_EMOJI}+-]|[0-9]{{1,2}}[.)] )*", re.IGNORECASE
)
_WRAPPED = re.compile(
    r"\[(b|i|u|color|size|url)(?:=[^\[\]]*)?\](.+)\[/\1\]|(\*\*|__)(.+)\3", re.IGNORECASE
)


def split_line(line: str) -> tuple[str, str | None]:
    """A line's label and value, without the markup around them."""
    label, colon, value = re.sub("\uff1a| ::(?= )", ":", line).partition(":")
    if not colon:
        label, colon, value = re.sub(TAG, "", line).partition("=")
    if "''" in label:  # a wiki's bold or italics
        label, value = (re.sub("'{2,}", "", part) for part in (label, value))
    markup = "".join(_LEADING.findall(label)[:1])
    bare = unmarked(label[len(markup) :])
    # Only markup that the label opened is taken off the value, so "Aldo [b]" stays whole.
    for opened in re.findall(r"\[(\w+)[^\[\]]*\]|(\*{1,3}|_{1,3}|`)(?![ *_])", markup)[::-1]:
        closer = f"[/{opened[0].lower()}]" if opened[0] else opened[1]
        value = value.strip()
        if closer in label[len(markup) :].lower():
            continue
        if value.lower().startswith(closer):
            value = value[len(closer) :]
        elif value.lower().endswith(closer):
            value = value[: -len(closer)]
    return bare, value.strip() if colon else None


def plain_value(one: Field, value: str) -> str:
    """A value without markup. A name loses only tags around it or its username."""
    if one is not NAME:
        is_simple = value.isascii() and not re.search(r"[\[<]|&\w+;", value)
        return unmarked(value) if one.listed_under or is_simple else plain(value)
    value = _unwrapped(value)
    if parts := re.fullmatch(r"(.+?) ((?:\[\w\]|\*\*)?\([^()]+\)(?:\[/\w\]|\*\*)?)", value):
        return f"{_unwrapped(parts[1])} {_unwrapped(parts[2])}"
    return value


def _unwrapped(text: str) -> str:
    while wrapped := _WRAPPED.fullmatch(text):
        text = (wrapped[2] or wrapped[4]).strip()
    return text
