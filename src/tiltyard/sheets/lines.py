"""One line of a post: its label and value without markup, and whether it is prose."""

import re

from tiltyard.sheets.form import NAME, Field
from tiltyard.sheets.markup import plain
from tiltyard.text import without_brackets

_TAGS = r"[bius*]|colou?r|size|font|center|left|right|quote|spoiler|code|list|li|indent|hr"
_TAG = re.compile(rf"\[/?(?:{_TAGS})(?:[= ][^\[\]]*)?\]", re.IGNORECASE)
_EMOJI = "\u2190-\u2bff\ufe0f\U0001f000-\U0001faff"
_LEADING = re.compile(
    rf"(?:{_TAG.pattern}|[\s>#*_`\u2022\u00b7{_EMOJI}+-]|[0-9]{{1,2}}[.)] )*", re.IGNORECASE
)
_WRAPPED = re.compile(
    r"\[(b|i|u|color|size)(?:=[^\[\]]*)?\](.+)\[/\1\]|(\*\*|__)(.+)\3", re.IGNORECASE
)
_SMALL_WORDS = {"the", "of", "de", "du", "la", "le", "van", "von", "der", "and", "a", "with"}


def split_line(line: str) -> tuple[str, str | None]:
    """A line's label and value, without the markup around them."""
    label, colon, value = line.replace("\uff1a", ":").partition(":")
    if not colon:
        label, colon, value = _TAG.sub("", line).partition("=")
    if "''" in label:  # a wiki's bold or italics
        label, value = (re.sub("'{2,}", "", part) for part in (label, value))
    markup = "".join(_LEADING.findall(label)[:1])
    bare = _unmarked(label[len(markup) :])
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


def _unmarked(text: str) -> str:
    return _TAG.sub("", text).replace("**", "").strip(" *_`")


def plain_value(one: Field, value: str) -> str:
    """A value without markup. A name loses only tags around it or its username."""
    if one is not NAME:
        return (
            _unmarked(value)
            if one.listed_under or (value.isascii() and "[" not in value and "<" not in value)
            else plain(value)
        )
    value = _unwrapped(value)
    if parts := re.fullmatch(r"(.+?) ((?:\[\w\]|\*\*)?\([^()]+\)(?:\[/\w\]|\*\*)?)", value):
        return f"{_unwrapped(parts[1])} {_unwrapped(parts[2])}"
    return value


def _unwrapped(text: str) -> str:
    while wrapped := _WRAPPED.fullmatch(text):
        text = (wrapped[2] or wrapped[4]).strip()
    return text


def is_sentence(value: str) -> bool:
    text = without_brackets(_unmarked(value))
    words = (text.lower() if text.isupper() else text).split()
    plain = [word for word in words if word[0].islower() and word not in _SMALL_WORDS]
    if len(words) < 4 or re.match(r"[+-]?[0-9]", text):
        return False
    return len(plain) >= 8 or (len(plain) >= 2 and text.endswith((".", "!", "?")))
