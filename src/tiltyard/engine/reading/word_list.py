"""A package's `words.toml`: the kinds of a game's words, and what they mean beside each other."""

import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from tiltyard.engine.reading.patterns import Pattern, Tagged
from tiltyard.engine.reading.tokens import FILLER, Meaning, Token


class WordList:
    def __init__(self, package: str) -> None:
        self.package = package
        self.set = cache(self._set)
        self._rule = cache(self._patterns)

    @cached_property
    def _file(self) -> dict[str, Any]:
        return tomllib.loads(files(self.package).joinpath("words.toml").read_text("utf-8"))

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        """By phrase. A key of the file is a kind, and may give a value too, as in "NUM:2"."""
        meanings: dict[str, Meaning] = {}
        for key, phrases in self._file.items():
            if isinstance(phrases, str):
                meanings |= {phrase.strip(): _meaning(key) for phrase in phrases.split(",")}
        return meanings

    @property
    def refusals(self) -> dict[str, str]:
        """The kinds that no order may hold, each with the reason."""
        return dict(self._file.get("refusals", {}))

    @property
    def advice(self) -> str:
        """For words that fit no rule of the grammar."""
        return str(self._file["rules"]["advice"])

    def fits(self, rule: str, tokens: Sequence[Token]) -> bool:
        """Whether any of the rule's patterns is found."""
        tagged = Tagged(tokens)
        return any(pattern.fits(tagged) for pattern, _ in self._rule(rule))

    def with_senses(self, tokens: Sequence[Token], rule: str = "senses") -> list[Token]:
        """Apply each line in turn. `NUM [DASH] NUM -> TO` makes such a dash a TO."""
        marked, tagged = list(tokens), Tagged(tokens)
        for pattern, sense in self._rule(rule):
            kind, value = _meaning(sense)
            value = value or "idle" * (kind == FILLER)
            for at in (places := pattern.places(tagged)):
                marked[at] = marked[at]._replace(kind=kind, value=value or marked[at].value)
            tagged = Tagged(marked) if places else tagged
        return marked

    def _set(self, key: str) -> frozenset[str]:
        """Words that are alike in some way, whatever their kinds."""
        return frozenset(map(str.strip, self._file["sets"][key].split(",")))

    def _patterns(self, rule: str) -> list[tuple[Pattern, str]]:
        lines = (x for x in self._file["rules"][rule].splitlines() if not x.startswith("#"))
        parts = (line.partition(" -> ") for line in lines)
        return [(Pattern(text, self._file.get("groups", {})), sense) for text, _, sense in parts]


def _meaning(key: str) -> Meaning:
    kind, _, value = key.partition(":")
    return kind, int(value) if value.isdigit() else value or None


ENGLISH = WordList(__package__)
