"""Orders that take two words, which may stand apart: "let ... rise", or "full ... force"."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tiltyard.engine.reading.tokens import FILLER, LINKS, Meaning, Token, split

_MOST_APART = 6  # words
_KEPT = ("NOT", "NO", "PERSON")  # between the two


class Pair(NamedTuple):
    firsts: frozenset[str]
    seconds: frozenset[str]
    meaning: Meaning


def pair_in(text: str, meaning: Meaning) -> Pair:
    """Such as "let|lets + rise|stand". PERSON stands for anyone's name."""
    firsts, seconds = (frozenset(words.split("|")) for words in text.split(" + "))
    return Pair(firsts, seconds, meaning)


def with_pairs(tokens: Sequence[Token], pairs: Iterable[Pair]) -> list[Token]:
    marked: list[Token] = []
    for clause in split(tokens, LINKS):
        for pair in pairs:
            _join(clause, pair)
        marked += clause
    return marked


def _join(clause: list[Token], pair: Pair) -> None:
    """The later word takes the meaning of both."""
    firsts = [at for at, one in enumerate(clause) if {one.said, one.kind} & pair.firsts]
    seconds = [at for at, x in enumerate(clause) if x.said.rpartition(" ")[2] in pair.seconds]
    near = ((at, n) for at in firsts for n in seconds if 0 < abs(at - n) <= _MOST_APART)
    if found := next(near, None):
        start, end = sorted(found)
        first, (kind, value) = clause[start], pair.meaning
        said = f"{first.said} {clause[end].said}"
        clause[start:end] = (
            x if x.kind in _KEPT else x._replace(kind=FILLER) for x in clause[start:end]
        )
        clause[end] = clause[end]._replace(kind=kind, value=value, said=said, before=first.before)
