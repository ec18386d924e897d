"""One ware of a rest day's order: how many, and with which tip."""

from collections.abc import Sequence
from dataclasses import dataclass

from tiltyard.engine.reading.words import Token, Unplaced
from tiltyard.rulesets.kingdom.knight import MAX_LANCES
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, Wanted


@dataclass(eq=False)
class Entry:
    verb: str  # the kind of its token; "" while none is known
    wanted: Wanted
    words: list[Token]
    swapped: bool = False  # whether it goes in exchange for another
    shares: int = 0  # of its lances, how many have been given a tip of their own
    unbought: bool = False  # whether it is kept only by "don't buy"

    @property
    def may_be_owned(self) -> bool:
        return self.verb == "BUY" and not (self.is_single or number_in(self.words))

    @property
    def is_single(self) -> bool:
        return self.words[0].before in ("a", "an")

    def split(self, number: int, tip: str | None, words: list[Token]) -> list["Entry"]:
        """As in "three Teak, one with steel"."""
        if number > self.wanted.count or self.wanted.tip != ANY_TIP:
            raise Unplaced.of(words, "that is more tips than lances")
        part = Entry(self.verb, self.wanted._replace(count=number, tip=tip), words)
        self.wanted = self.wanted._replace(count=self.wanted.count - number)
        self.shares += number
        return [part, self] if self.wanted.count else [part]


def share_tip(listed: Sequence[Entry], tokens: Sequence[Token], said_of_all: bool) -> None:
    """ "Teak and Spruce with iron tips" puts one on each."""
    *others, last = listed
    others = [x for x in others if x.wanted.kind == "lance" and x.wanted.tip == ANY_TIP]
    plural = said_of_all or any(one.said in ("tips", "heads") for one in tokens)
    if not others or not plural or last.wanted.tip in (None, ANY_TIP):
        return
    if last.wanted.count > 1 and not any(one.said == "all" for one in tokens):
        if any(one.said == "both" for one in tokens) and others[-1].wanted.count == 1:
            return
        raise Unplaced.of(tokens, "on which lances? Give each its own tip")
    for one in others:
        one.wanted = one.wanted._replace(tip=last.wanted.tip)


def number_in(tokens: Sequence[Token], or_both: bool = True) -> int:
    counts = ("NUM", "BY", "ALL") if or_both else ("NUM", "BY")
    numbers = {one.value for one in tokens if one.kind in counts and one.value is not None}
    if len(numbers) > 1 or not all(1 <= number <= MAX_LANCES for number in numbers):
        raise Unplaced.of(tokens, f"give one number from 1 to {MAX_LANCES}")
    return int(numbers.pop()) if numbers else 0
