"""The one matcher of names as people type them."""

import re
from collections.abc import Iterable, Mapping

from tiltyard.errors import Refused
from tiltyard.text import fold, listing, quote, tidy, unknown

_TITLES = {"sir", "dame", "lady", "lord", "the", "of", "de"}


class Names:
    """Finds who or what is meant by part of a name, or by another name such as a username."""

    def __init__(self, kind: str, names: Iterable[str], also: Mapping[str, str] = {}) -> None:
        """`also` maps each name to its other one."""
        self.kind, self.names = kind, list(names)
        self._words = {name: [*filter(None, map(fold, name.split()))] for name in self.names}
        self._spelt: dict[str, list[str]] = {}
        for spellings in (  # the later outrank the earlier
            also.items(),
            [(name, f"{name} {other}") for name, other in also.items() if other],
            [(name, name) for name in self.names],
        ):
            level: dict[str, list[str]] = {}
            for name, spelling in spellings:
                level.setdefault(fold(spelling), []).append(name)
            self._spelt |= level
        self._spelt.pop("", None)
        self._with_word: dict[str, list[str]] = {}
        for name, words in self._words.items():
            for word in dict.fromkeys(words):
                self._with_word.setdefault(word, []).append(name)

    def fitting(self, typed: str, shortened: bool = False) -> list[str]:
        """Those that it spells, else that have all its words, else, if `shortened`, begin so."""
        if typed in self._words:
            return [typed]
        if spelt := self._spelt.get(start := fold(typed)):
            return [one for one in spelt if one.casefold() == tidy(typed).casefold()] or spelt
        if not start:
            return []
        if not shortened:
            first, *others = filter(None, map(fold, typed.split()))
            return [x for x in self._with_word.get(first, ()) if {*others} <= {*self._words[x]}]
        return [name for name in self.names if fold(name).startswith(start)] or [
            name
            for name, own in self._words.items()
            if any("".join(own[at:]).startswith(start) for at in range(len(own)))
        ]

    def find(self, typed: str, shortened: bool = False) -> str:
        fits = self.fitting(typed, shortened)
        if len(fits) > 1:
            raise Refused(f"{quote(typed)} could be {listing(fits[:6], 'or')}; say which")
        if not fits:
            raise unknown(self.kind, typed, self.names)
        return fits[0]

    def leading(self, text: str) -> tuple[list[str], str]:
        """Whom the first words of a text name, titles apart, and the rest of it."""
        words = text.split()
        for end in range(min(len(words), 12), 0, -1):
            if found := self.beginning(" ".join(words[:end])):
                return found, " ".join(words[end:])
        return [], text

    def beginning(self, typed: str) -> list[str]:
        """Those that it spells, else whose names begin with its words: "Aldo's" for "Sir Aldo"."""
        words = _untitled(map(fold, re.sub(r"['\u2019]s$", "", typed).split()))
        return self._spelt.get(fold(typed)) or [
            name
            for name, own in self._words.items()
            if words and words == _untitled(own)[: len(words)]
        ]


def _untitled(words: Iterable[str]) -> list[str]:
    return [word for word in words if word and word not in _TITLES]
