"""Text as people type it: files, loose spelling, numbers and lists."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import TypeVar

from tiltyard.errors import Refused

T = TypeVar("T")
FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 5_000_000  # a Foundry export of one character can reach 2 MB

# Control codes, line separators and the marks that reverse the direction of writing.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\ufeff\u200b]")  # colour codes, and marks of no width
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?:[.,]0{1,2})?")


def read_file(path: FilePath) -> str:
    """The text of a user's file."""
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise Refused(f"can't read {path}: {error.strerror}") from error


def decode(data: bytes, name: str) -> str:
    """The text of a file's bytes; `name` is what messages call the file."""
    from charset_normalizer import from_bytes

    if len(data) > MAX_FILE_BYTES:
        raise Refused(f"{name} is too large: the limit is {MAX_FILE_BYTES:,} bytes")
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=inf)
    # Nearly any bytes are valid Windows-1252, so it comes last.
    text = min(readings, key=lambda one: one.encoding == "cp1252", default=None)
    if text is None or "\0" in str(text):
        raise Refused(f"{name} is not a text file; save it as plain text or CSV, in UTF-8")
    return str(text)


def printable(text: str) -> str:
    """One line of text that no terminal will take for a command."""
    return _CONTROL.sub(" ", text)


def tidy(text: str) -> str:
    """Printable text with composed accents and single spaces."""
    text = _UNSEEN.sub("", text)
    return " ".join(unicodedata.normalize("NFC", printable(text)).split())


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The letters and digits of a word, so that case, accents and punctuation don't count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def quote(text: str) -> str:
    """A user's words, short enough for a message."""
    text = tidy(text)
    return f'"{text if len(text) <= 60 else text[:57] + "..."}"'


def listing(words: Iterable[str], last: str = "and") -> str:
    *most, final = [*words] or ["none"]
    return f"{', '.join(most)} {last} {final}" if most else final


@lru_cache(maxsize=4096)
def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    return _closest(fold(word[:80]), tuple(known), cutoff)


@lru_cache(maxsize=1024)  # a slip in one sheet is often in them all
def _closest(word: str, known: tuple[str, ...], cutoff: float) -> str | None:
    spellings = {fold(name): name for name in known}
    near = difflib.get_close_matches(word, spellings, n=1, cutoff=cutoff)
    return spellings[near[0]] if near else None


def unknown(kind: str, word: str, known: Iterable[str]) -> Refused:
    """The error for a word that is not among the known ones, with the likeliest fix."""
    names = list(dict.fromkeys(known))
    if near := closest(word, names):
        fix = f"did you mean {near}?"
    elif 0 < len(names) <= 16:
        fix = f"choose {listing(names, 'or')}"
    else:
        fix = "check the spelling"
    return Refused(f"no {kind} called {quote(word)[1:-1] or quote('')}; {fix}")


def look_up(kind: str, word: str, known: Iterable[str], also: Mapping[str, str] = {}) -> str:
    """The proper spelling of a known word. `also` maps other spellings to proper ones."""
    names = list(known)
    if word in names:
        return word
    spellings = [*((name, name) for name in names), *also.items()]
    for same in (lambda text: tidy(text).casefold(), fold):
        found = {name for spelling, name in spellings if same(spelling) == same(word) != ""}
        if len(found) == 1:
            return found.pop()
        if found:
            raise Refused(f"{quote(word)} could be {listing(sorted(found), 'or')}; say which")
    raise unknown(kind, word, names)


def whole_number(text: str, low: int, high: int) -> int:
    found = _WHOLE.fullmatch(
        re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", tidy(text)))
    )
    if not found:
        raise Refused(f"{quote(text)} is not a whole number; write one from {low:,} to {high:,}")
    number = int(found[1] + found[2].replace(",", ""))
    if not low <= number <= high:
        raise Refused(f"{number:,} is out of range; write a number from {low:,} to {high:,}")
    return number


def without_brackets(text: str) -> str:
    """The text without its remarks in round brackets."""
    return " ".join(re.sub(r"\([^()]*\)", " ", text).split())
