"""What "it", "two" and "the old one" stand for: something just named, perhaps in chat."""

from collections.abc import Sequence
from itertools import chain

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.tokens import LINKS, Token, kinds, split
from tiltyard.rulesets.kingdom.reading.errands.goods import wanted_in
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS
from tiltyard.rulesets.kingdom.wanted import Wanted

_REACH = 4  # clauses


class Pronouns:
    def __init__(self, message: Sequence[Token]) -> None:
        self.message = message

    def wares(self, phrase: Phrase) -> list[Wanted]:
        """What a ware's phrase may be."""
        match phrase.tokens[0].kind:
            case "IT":
                is_plain = not kinds(self.just_said(phrase)) & {"NUM", "TIP"}
                return self.just_named(phrase) if is_plain else []
            case "OLD":
                reach = 60 if phrase.tokens[0].said.endswith("s") else 8  # "the old ones"
                earlier = wanted_in(self._before(phrase)[-reach:])
                return [Wanted(kind, ()) for kind in dict.fromkeys(x.kind for x in earlier)]
            case "EVERYTHING":
                return [Wanted(None, ())]
        return wares if len(wares := wanted_in(phrase.tokens)) == 1 else []

    def just_named(self, phrase: Phrase) -> list[Wanted]:
        return wares if len(wares := wanted_in(self.just_said(phrase))) == 1 else []

    def just_said(self, phrase: Phrase) -> list[Token]:
        """The last few clauses, unless one of them denies a ware or asks about it."""
        clauses = [x for x in split(self._before(phrase), LINKS) if kinds(x) - LINKS][-_REACH:]
        denied = any(wanted_in(one) and ERRANDS.fits("disowning", one) for one in clauses)
        return [] if denied else [*chain(*clauses)]

    def _before(self, phrase: Phrase) -> Sequence[Token]:
        return [one for one in self.message if one.end <= phrase.tokens[0].start][-60:]
