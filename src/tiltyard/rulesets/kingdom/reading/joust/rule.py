"""One thing that a plan says: a stance, with its bouts and its condition."""

from typing import Literal, NamedTuple

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.rulesets.kingdom.reading.joust.conditions import Test

Bouts = frozenset[int]
WHICH_BOUTS = "for which bouts? Give their numbers"
_POSITIONS = {"OPENER", "CLOSER", "REST", "ALL", "ONWARD", "LATER", "EARLIER", "NEXT", "INSIDE"}


class Place(NamedTuple):
    """Which bouts a stance is for, as far as the words beside it say.

    Its `words` are kinds from words.toml, such as REST, and these marks of how it was said:

        NUMBERED, TALLY  a bout by its number, and a bare number taken for a count
        LISTED, CYCLE    a stance for each of its bouts, and stances by turns
        CHOICE           a part of "Eagle if ahead, otherwise Boar"
        FOLLOWS          a condition for the same bouts as the one before it
        IMPLIED          a condition with no "if"
        SWITCH, PLURAL   as in "switch to Boar", and "two Boars"
        STRAINED         a reading that counts only where there is no other
    """

    bouts: Bouts = frozenset()  # by number
    size: int = 0  # so many, from where the plan has got to
    words: frozenset[str] = frozenset()

    @property
    def is_given(self) -> bool:
        return bool(self.bouts or self.size or self.words & _POSITIONS)

    def has(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def marked(self, *words: str) -> "Place":
        return self._replace(words=self.words.union(words))

    def without(self, *words: str) -> "Place":
        return self._replace(words=self.words.difference(words))


THERE = Place().marked("THAT")  # the bouts of the rule before


class Rule(NamedTuple):
    stances: tuple[str | int, ...]  # by turns; a number is that bout's, and 0 the last one named
    place: Place
    phrases: tuple[Phrase, ...]
    tests: tuple[Test, ...] = ()  # any one will do
    replaces: str = ""  # it is for the bouts that have this stance
    kind: Literal["ride", "ban", "hole", "swap"] = "ride"

    @property
    def gap(self) -> int:
        return self.phrases[0].gap

    @property
    def links(self) -> frozenset[str]:
        return self.phrases[0].links

    @property
    def is_plain(self) -> bool:
        return self.kind == "ride" and not self.tests

    @property
    def is_bare(self) -> bool:
        """Whether only its place in the plan tells its bouts."""
        return self.is_plain and not (self.place.is_given or self.place.has("ELSE", "CYCLE"))

    @property
    def is_other(self) -> bool:
        """Whether it is for what a condition or the other rules leave."""
        return self.place.has("ELSE", "REST", "CHOICE")

    @property
    def is_general(self) -> bool:
        """Whether it has such words as "in any bout" or "whenever"."""
        return self.place.has("ANY") or any(one.tokens[0].value == "any" for one in self.phrases)

    @property
    def supposes(self) -> bool:
        """Whether its condition comes before its stance."""
        row = [one.kind for one in self.phrases if one.kind in ("TEST", "STANCE")]
        return bool(self.tests) and row[0] == "TEST"

    def marked(self, *words: str) -> "Rule":
        return self._replace(place=self.place.marked(*words))

    def unplaced(self, why: str) -> Unplaced:
        return unplaced(self.phrases, why)


Rules = tuple[Rule, ...]
