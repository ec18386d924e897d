"""Errands' words made ready for their grammar."""

from collections.abc import Sequence
from dataclasses import replace

from tiltyard.engine.reading.phrases import END, Phrase, phrases
from tiltyard.engine.reading.tokens import FILLER, LINKS, OTHER, Token, kinds, split
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS


def with_prose(tokens: Sequence[Token]) -> list[Token]:
    """Small words are idle before a verb. Elsewhere most make prose, as in "cheaper than Teak"."""
    marked: list[Token] = []
    for clause in split(tokens, LINKS):
        words = (at for at, x in enumerate(clause) if x.kind not in (FILLER, OTHER, "NOT", "FIX"))
        start = next(words) if kinds(clause) & ERRANDS.set("verbs") else 0
        for at, one in enumerate(clause):
            is_prose = one.kind == FILLER and at >= start and not _is_idle(one, clause[at : at + 6])
            marked.append(one._replace(kind=OTHER, value="small") if is_prose else one)
    return marked


def _is_idle(word: Token, following: Sequence[Token]) -> bool:
    idle, after = ERRANDS.set("idle"), next((x.kind for x in following if x.kind != FILLER), "STOP")
    if after in {*ERRANDS.set("verbs"), "STAT"}:
        idle |= ERRANDS.set("before_a_verb")
    elif after in LINKS:
        idle |= ERRANDS.set("at_an_end")
    forms = word.said, word.said.removesuffix("s")
    return word.value in ("idle", "date") or " " in word.said or not idle.isdisjoint(forms)


def phrases_in(words: Sequence[Token]) -> list[Phrase]:
    """Only a ware's own words need a mark around them: "buy Teak, iron tip" has none before it."""
    said = phrases(__package__, "phrases", words)
    for at, last in enumerate(said[:-1], 1):
        if not {last.kind, said[at].kind} <= {"WARE", "COUNT", "TIP"}:
            said[at] = replace(said[at], firmest=END)
    return said
