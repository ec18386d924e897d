"""Orders in several words that may stand apart, as in "let ... him ... rise"."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tiltyard.engine.reading.fields.names import is_the_opponent
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Meaning,
    Token,
    split,
)

_MOST_APART = 8  # words, from the first to the last
_TAKEN_IN = (FILLER, OTHER, "PLAIN", "HINT", "MOMENT")  # where they stand between its parts


class Idiom(NamedTuple):
    parts: tuple[frozenset[str], ...]
    meaning: Meaning

    @property
    def is_a_reply(self) -> bool:
        """To a moment, which may be in the clause before: "if he falls, attack"."""
        return any("MOMENT" in part for part in self.parts)


def idiom_in(text: str, meaning: Meaning) -> Idiom:
    """Such as "let|allow + OPPONENT + rise|stand". PERSON stands for a teammate."""
    return Idiom(tuple(frozenset(part.split("|")) for part in text.split(" + ")), meaning)


def with_idioms(tokens: Sequence[Token], idioms: Sequence[Idiom]) -> list[Token]:
    marked = _marked(tokens, LINKS, [one for one in idioms if not one.is_a_reply])
    return _marked(marked, SENTENCE_ENDS, [one for one in idioms if one.is_a_reply])


def _marked(tokens: Sequence[Token], ends: Iterable[str], idioms: Sequence[Idiom]) -> list[Token]:
    marked: list[Token] = []
    for run in split(tokens, ends):
        names = [_names(one) for one in run]
        for idiom in idioms:
            if places := _places(names, idiom):
                _join(run, places[-1:] if idiom.is_a_reply else places, idiom.meaning)
                names = [set() if at in places else one for at, one in enumerate(names)]
        marked += run
    return marked


def _names(word: Token) -> set[str]:
    """By which an idiom may name a word."""
    said = {word.said, word.said.removesuffix("s"), word.kind}
    return said | {"OPPONENT"} if is_the_opponent(word) else said


def _places(names: Sequence[set[str]], idiom: Idiom) -> list[int]:
    """Of its parts, in their order. The latest start takes in the fewest other words."""
    for start in reversed([at for at, one in enumerate(names) if one & idiom.parts[0]]):
        later = iter(range(start, min(start + _MOST_APART + 1, len(names))))
        places = [next((at for at in later if names[at] & part), -1) for part in idiom.parts]
        if -1 not in places:
            return places
    return []


def _join(clause: list[Token], places: Sequence[int], meaning: Meaning) -> None:
    """The last word takes the meaning of them all."""
    first, end, (kind, value) = clause[places[0]], places[-1], meaning
    for at, word in enumerate(clause[places[0] : end], places[0]):
        if word.kind != "PERSON" and (at in places or word.kind in _TAKEN_IN):
            clause[at] = word._replace(kind=FILLER, value="idle")
    said = f"{first.said} {clause[end].said}"
    clause[end] = clause[end]._replace(kind=kind, value=value, said=said, before=first.before)
