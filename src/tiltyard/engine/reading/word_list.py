"""A file of a game's words: their kinds, and what they mean beside each other.

Under `[rules]` are patterns, one to a line. A pattern is a row of terms, each for one token that is
not filler. `NUM` is a kind of token, `NUM:2` one with that value, `once` what it says, and `^by`
the word before it. `A|B` is either, `A&B` both, `!A` not A, and `A?` may be absent. `EDGE` is a
link or an end of the text, and `...` any words up to one. `[groups]` gives names to sets of kinds.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from tiltyard.engine.reading.tokens import FILLER, LINKS, Meaning, Token


class WordList:
    def __init__(self, package: str, name: str = "words") -> None:
        self.package, self.name = package, name
        self.set = cache(self._set)
        self._patterns = cache(self._compiled)

    @cached_property
    def _file(self) -> dict[str, Any]:
        return tomllib.loads(files(self.package).joinpath(f"{self.name}.toml").read_text("utf-8"))

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        """By phrase. A key of the file is a kind, and may give a value too, as in "NUM:2"."""
        meanings: dict[str, Meaning] = {}
        for key, phrases in self._file.items():
            if isinstance(phrases, str):
                kind, _, value = key.partition(":")
                meaning = (kind, int(value) if value.isdigit() else value or None)
                meanings |= {phrase.strip(): meaning for phrase in phrases.split(",")}
        return meanings

    @property
    def refusals(self) -> dict[str, str]:
        """The kinds that no order may hold, each with the reason."""
        return dict(self._file.get("refusals", {}))

    @property
    def advice(self) -> str:
        """For words that fit no rule of the grammar."""
        return str(self._file["rules"]["advice"])

    def _set(self, key: str) -> frozenset[str]:
        return frozenset(map(str.strip, self._file["sets"][key].split(",")))

    def fits(self, rule: str, tokens: Sequence[Token]) -> bool:
        text = _tagged(tokens)
        return any(pattern.search(text) for pattern, _ in self._patterns(rule))

    def with_senses(self, tokens: Sequence[Token], rule: str = "senses") -> list[Token]:
        """Apply each line in turn. `NUM [DASH] NUM -> TO` makes such a dash a TO."""
        marked = list(tokens)
        text = ""
        for pattern, sense in self._patterns(rule):
            kind, _, value = sense.partition(":")
            value = value or "idle" * (kind == FILLER)
            if not text:
                places = [at for at, one in enumerate(marked) if one.kind != FILLER]
                text = _tagged(marked)
            for at in [text.count(" ", 0, x.start(1)) - 1 for x in pattern.finditer(text)]:
                one, text = marked[places[at]], ""
                marked[places[at]] = one._replace(kind=kind, value=value or one.value)
        return marked

    def _compiled(self, rule: str) -> list[tuple[re.Pattern[str], str]]:
        lines = (x for x in self._file["rules"][rule].splitlines() if not x.startswith("#"))
        parts = (line.partition(" -> ") for line in lines)
        rows = (("".join(map(self._term, row.split())), kind) for row, _, kind in parts)
        return [(re.compile(f"(?={row})"), kind) for row, kind in rows]

    def _term(self, term: str) -> str:
        if term == "...":
            return r"(?: (?!\S*/EDGE/)\S++){0,12}?"
        groups, tests = self._file.get("groups", {}), ""
        for test in term.strip("[]?").split("&"):
            names = "|".join(groups.get(name, name) for name in test.lstrip("!").split("|"))
            tags = "|".join(map(re.escape, names.split("|")))
            tests += rf"(?{'!' if test.startswith('!') else '='}\S*/(?:{tags})/)"
        return rf"({'' if term.startswith('[') else '?:'} {tests}\S++){'?' * term.endswith('?')}"


def _tagged(tokens: Sequence[Token]) -> str:
    pairs = zip([None, *tokens], tokens, strict=False)
    words = "".join(_tags(one, last) for last, one in pairs if one.kind != FILLER)
    last = tokens[-1].said.rpartition(" ")[2] if tokens else ""
    return f" /EDGE/START/{words} /EDGE/END/^{last}/"


def _tags(one: Token, last: Token | None) -> str:
    """Such as " /NUM/NUM:2/two/^by/"."""
    value = f"{one.kind}:{one.value}" if isinstance(one.value, int | str) else "EDGE"
    tags = [one.kind, value * (value != "EDGE" or one.kind in LINKS), one.said, f"^{one.before}"]
    tags += ["CAPITAL"] * one.capital + ["LARGE"] * (one.kind == "NUM" and one.value > 20)
    tags += ["INFLECTED"] * one.said.partition(" ")[0].endswith(("s", "ing"))
    tags += ["BARE"] * (not last or last.kind != FILLER)
    return f" /{'_'.join('/'.join(tags).split())}/"


ENGLISH = WordList(__package__)
