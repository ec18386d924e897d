"""Emoji that show a word of the game. One may only adorn a word that is written out."""

import re
import unicodedata
from collections.abc import Container, Sequence
from contextlib import suppress

from tiltyard.engine.reading.tokens import FILLER, LINKS, Meaning, Token, Unplaced

_SHORTCODE = re.compile(r"(?<![\w:]):([a-z_]{2,30}):(?!\w)")
_SYMBOL = re.compile(r"[\u2600-\u27bf\U0001f300-\U0001faff]")


def without_shortcodes(text: str) -> str:
    """A chat's `:lion:` or `:two:` becomes its character, if Unicode has one of that name."""

    def character(code: re.Match[str]) -> str:
        for name in (code[1], f"{code[1]} face", f"digit {code[1]}"):
            with suppress(KeyError):
                return unicodedata.lookup(name.replace("_", " "))
        return " "

    return _SHORTCODE.sub(character, text)


def check_pictures(
    text: str,
    tokens: Sequence[Token],
    phrases: dict[tuple[str, ...], Meaning],
    kinds: Container[str],
) -> None:
    """Of the `kinds` of word that a picture may stand in for."""
    for symbol in _SYMBOL.finditer(text) if tokens else ():
        name = unicodedata.name(symbol[0], "").lower().removesuffix(" face")
        kind, value = phrases.get((name,), ("", None))
        if kind in kinds and not _adorns(symbol, (kind, value), tokens):
            why = f"if that is {name.title()}, write the word; if not, leave it out"
            raise Unplaced(*symbol.span(), why)


def _adorns(symbol: re.Match[str], meaning: Meaning, tokens: Sequence[Token]) -> bool:
    """As it does beside its word, and where it can't be one more of a list."""
    text, kind = symbol.string, meaning[0]
    named = [one for one in tokens if one[:2] == meaning]
    gaps = (text[symbol.end() : x.start] + text[x.end : symbol.start()] for x in named)
    before = [x.kind for x in tokens if x.end <= symbol.start() and x.kind != FILLER]
    is_listed = not before or before[-1] in LINKS | {kind, "NUM"}
    is_the_only = all(one in named for one in tokens if one.kind == kind)
    return bool(named) and (is_the_only or not is_listed or any(not x.strip(" !") for x in gaps))
