"""Patterns over tokens, by which a word list says what a word means beside others.

A pattern is a row of terms, each for one token. Filler is passed over.

    NUM, NUM:2    a kind of token, and one with that value
    once, ^by     what it says, and the word before it; "_" stands for a space
    EDGE          a link, or an end of the text: START or END
    BARE          a token with no filler before it; also CAPITAL, INFLECTED, ADVERB and LARGE
    A|B, A&B, !A  either, both, and not
    A?, ...       one that may be absent, and any words up to an EDGE
    [A]           the token that the pattern is about
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from tiltyard.engine.reading.tokens import FILLER, LINKS, Token

_INFLECTED = re.compile(r"\S*(?:[^s]s|ing)(?: |$)")
_LARGE = 20  # more than anyone counts, so it is a price or a date


class Tagged:
    """Tokens as text for patterns to search, such as " /NUM/NUM:2/two/^by/" for each."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.places = [at for at, one in enumerate(tokens) if one.kind != FILLER]
        last = tokens[-1].said.rpartition(" ")[2] if tokens else ""
        rows = [["EDGE", "START"], *(_tags(tokens, at) for at in self.places)]
        is_bare = not tokens or tokens[-1].kind != FILLER
        rows.append(["EDGE", "END", f"^{last}", *["BARE"] * is_bare])
        self.text = "".join(f" /{'_'.join('/'.join(row).split())}/" for row in rows)
        self.tags = {*self.text.split("/")}


def _tags(tokens: Sequence[Token], at: int) -> list[str]:
    one = tokens[at]
    tests = {
        f"{one.kind}:{one.value}": isinstance(one.value, int | str),
        "EDGE": one.kind in LINKS,
        "BARE": not at or tokens[at - 1].kind != FILLER,
        "CAPITAL": one.capital,
        "INFLECTED": bool(_INFLECTED.match(one.said)),
        "ADVERB": one.said.endswith("ly"),
        "LARGE": one.kind == "NUM" and one.value > _LARGE,
    }
    return [one.kind, one.said, f"^{one.before}", *(tag for tag in tests if tests[tag])]


class Pattern:
    def __init__(self, text: str, groups: Mapping[str, str]) -> None:
        """`groups` gives names to sets of kinds."""
        self.terms = re.sub("[A-Z]+", lambda name: groups.get(name[0], name[0]), text).split()
        sure = (one.strip("[]") for one in self.terms if not one.endswith(("?", "...")))
        self.needs = [{*x.split("|")} for one in sure for x in one.split("&") if x[0] != "!"]

    def fits(self, tagged: Tagged) -> bool:
        return self._may_fit(tagged) and bool(self._regex.search(tagged.text))

    def places(self, tagged: Tagged) -> list[int]:
        """Of the tokens that it is about."""
        found = self._regex.finditer(tagged.text) if self._may_fit(tagged) else ()
        return [tagged.places[tagged.text.count(" ", 0, one.start(1)) - 1] for one in found]

    def _may_fit(self, tagged: Tagged) -> bool:
        """Most patterns can't, so they are never compiled."""
        return not any(map(tagged.tags.isdisjoint, self.needs))

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(f"(?={''.join(map(_regex_of, self.terms))})")


def _regex_of(term: str) -> str:
    if term == "...":
        return r"(?: (?!\S*/EDGE/)\S++){0,12}?"
    tests = ""
    for test in term.strip("[]?").split("&"):
        tags = "|".join(map(re.escape, test.lstrip("!").split("|")))
        tests += rf"(?{'!' if test.startswith('!') else '='}\S*/(?:{tags})/)"
    return rf"({'' if term.startswith('[') else '?:'} {tests}\S++){'?' * term.endswith('?')}"
