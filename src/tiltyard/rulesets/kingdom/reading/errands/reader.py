"""From a message's words to its errands, by way of every reading that the grammar allows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from tiltyard.engine.reading.chat import Selection, read_past_chat
from tiltyard.engine.reading.readings import Reading, outcomes, readings
from tiltyard.engine.reading.tokens import Token
from tiltyard.engine.reading.versions import Version, read_versions
from tiltyard.rulesets.kingdom.reading.errands import checks, leftovers
from tiltyard.rulesets.kingdom.reading.errands.builder import Builder
from tiltyard.rulesets.kingdom.reading.errands.corrections import corrected, without_echoes
from tiltyard.rulesets.kingdom.reading.errands.doubts import doubts, is_strained
from tiltyard.rulesets.kingdom.reading.errands.errand import Errands, ordered
from tiltyard.rulesets.kingdom.reading.errands.phrasing import phrases_in
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS


@dataclass
class _Meaning:
    """Two are equal if they do the same, however they are put."""

    errands: Errands

    def __str__(self) -> str:
        parts = {str(one.action): 1 for one in self.errands if one.action and not one.is_denied}
        goods = ((x.verb.lower(), good) for x, good in ordered(self.errands) if x.verb != "KEEP")
        parts |= Counter(f"{verb} {ware}" for verb, good in goods for ware in good.wanted.wares())
        return "; ".join(sorted(f"{part} x{n}" if n > 1 else part for part, n in parts.items()))

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other)


def read_errands(tokens: Sequence[Token]) -> tuple[Errands, Selection]:
    meaning, selection = read_past_chat(tokens, ERRANDS, partial(_read, Builder(tokens)))
    return meaning.errands, selection


def _read(builder: Builder, selection: Selection) -> list[Reading[_Meaning]]:
    def parse(words: list[Token]) -> list[Errands]:
        return sorted(readings(__package__, "errands", phrases_in(words), builder), key=len)

    def read(errands: Errands, version: Version, old: Errands | None) -> Reading[Errands]:
        checks.check_row(errands)
        new = without_echoes(errands)
        return Reading(corrected(old, new, version) if old else new, None, is_strained(errands))

    def checked(errands: Errands) -> Iterator[Reading[_Meaning]]:
        checks.check_order(errands)
        leftovers.check_left_out(errands, selection)
        doubt = next(chain(doubts(errands), leftovers.doubts(errands, selection)), None)
        yield Reading(_Meaning(errands), doubt)

    leftovers.check_kept(selection)
    found = [one.meaning for one in read_versions(selection, parse, read)]
    return outcomes(found or [()], checked)
