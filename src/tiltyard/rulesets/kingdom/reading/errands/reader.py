"""From a message's words to its errands, by way of every reading that the grammar allows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from tiltyard.engine.reading.chat import Selection, read_past_chat, versions
from tiltyard.engine.reading.phrases import END, Phrase, phrases
from tiltyard.engine.reading.readings import Reading, outcomes, readings
from tiltyard.engine.reading.tokens import Token
from tiltyard.rulesets.kingdom.reading.errands import checks, leftovers
from tiltyard.rulesets.kingdom.reading.errands.corrections import corrected
from tiltyard.rulesets.kingdom.reading.errands.rules import Builder, Errands
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS


@dataclass
class _Meaning:
    errands: Errands

    def __str__(self) -> str:
        done = [one for one in self.errands if not one.is_denied and one.verb != "KEEP"]
        parts = {str(one.what): 1 for one in done if one.verb == "ACT"}
        wares = ((x.verb, ware) for x in done if x.verb != "ACT" for ware in x.what.wanted.wares())
        parts |= Counter(f"{verb.lower()} {ware}" for verb, ware in wares)
        return "; ".join(sorted(f"{x} x{n}" if n > 1 else x for x, n in parts.items()))

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other)


def read_errands(tokens: Sequence[Token]) -> tuple[Errands, Selection]:
    meaning, selection = read_past_chat(tokens, ERRANDS, partial(_read, tokens))
    return meaning.errands, selection


def _read(message: Sequence[Token], selection: Selection) -> Iterator[Reading[_Meaning]]:
    leftovers.check_kept(selection)
    found: list[Errands] = [()]
    for force, words in versions(selection):
        ways = readings(__package__, "errands", _phrases_in(words), Builder(message))
        ways = [one for one in ways if not checks.is_strained(one)] or ways
        ways.sort(key=lambda errands: len({one.phrases for one in errands}))
        said = {words[0].before, *(one.said for one in words)}
        found = outcomes(ways, partial(_with, found, force, said))
    yield from outcomes(found, partial(_checked, selection))


def _with(earlier: list[Errands], force: set[str], said: set[str], new: Errands) -> list[Errands]:
    checks.check_row(new)
    new = checks.without_echoes(new)
    return outcomes(earlier, lambda old: [corrected(old, new, force, said) if old else new])


def _checked(selection: Selection, errands: Errands) -> Iterator[Reading[_Meaning]]:
    checks.check_order(errands)
    leftovers.check_left_out(errands, selection)
    doubts = chain(checks.doubts(errands), leftovers.doubts(errands, selection))
    yield Reading(_Meaning(errands), next(doubts, None))


def _phrases_in(words: Sequence[Token]) -> list[Phrase]:
    """Only a ware's own words need a mark around them: "buy Teak, iron tip" has none before it."""
    said = phrases(__package__, "phrases", words)
    for at, last in enumerate(said[:-1], 1):
        if not {last.kind, said[at].kind} <= {"WARE", "COUNT", "TIP"}:
            said[at] = replace(said[at], firmest=END)
    return said
