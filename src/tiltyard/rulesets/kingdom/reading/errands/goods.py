"""What the phrases of a ware describe: which, how many and with what tip."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Token, kinds
from tiltyard.rulesets.kingdom.gear import Kind
from tiltyard.rulesets.kingdom.knight import MAX_LANCES
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, SOME_TIP, Wanted

EVERY = 0  # as a count: all that there are
_OWN = ("the", "my", "his", "her", "that", "this", "those", "these")


class Good(NamedTuple):
    wanted: Wanted
    phrases: tuple[Phrase, ...]
    is_counted: bool = False  # by a number, or by "a"

    @property
    def is_definite(self) -> bool:
        return self.phrases[0].follows(*_OWN)

    @property
    def is_named(self) -> bool:
        """Whether its own words say what it is, and not "it" or "the old one"."""
        return any(x.kind == "WARE" and x.tokens[0].kind not in ("IT", "OLD") for x in self.phrases)

    @property
    def is_open(self) -> bool:
        """Whether it is a lance whose tip is not given."""
        return self.wanted.kind == "lance" and self.wanted.tip == ANY_TIP

    def is_surely(self, other: "Good") -> bool:
        """Whether the two name the same, as "the Teak" and "my iron-tipped Teak" do."""
        ours, theirs = self.wanted, other.wanted
        is_any_lance = ours.kind == "lance" and not ours.names and bool(theirs.names)
        fits = bool(ours.count and theirs.kind) and ours.may_be(theirs)
        return fits and ours.names_the_same(theirs) and not is_any_lance

    def having(self, **changes: int | str | None) -> "Good":
        return self._replace(wanted=self.wanted._replace(**changes))  # type: ignore[arg-type]


Goods = tuple[Good, ...]


def wanted_in(words: Sequence[Token]) -> list[Wanted]:
    """The wares that words name. A "horse" beside a horse's name is no other."""
    named = [Wanted("lance", (x.value,)) for x in words if x.kind == "WOOD"]
    named += [Wanted("lance", x.value) for x in words if x.kind == "WHICH"]
    named += [Wanted(x.value.kind, (x.value.name,)) for x in words if x.kind == "ITEM"]
    sorts: set[Kind] = {x.value or "lance" for x in words if x.kind in ("KIND", "LANCE")}
    others = sorted(sorts - {one.kind for one in named})
    return [*dict.fromkeys(named), *(Wanted(kind, ()) for kind in others)]


def tip_in(phrase: Phrase) -> str | None:
    return None if "NOTIP" in kinds(phrase.tokens) else [*phrase.values("TIP"), SOME_TIP][0]


def count_in(phrase: Phrase) -> int:
    return next(iter(phrase.values("NUM")), phrase.tokens[0].value or EVERY)


def is_a_number(phrase: Phrase) -> bool:
    return phrase.kind == "COUNT" and phrase.tokens[0].kind in ("NUM", "TIMES")


def described(ware: Wanted, span: Sequence[Phrase]) -> Iterator[Good]:
    """The ware with the count and the tip that are said of it, if each is said once."""
    counts = [one for one in span if one.kind == "COUNT"]
    tips = {tip_in(one) for one in span if one.kind == "TIP"}
    named = [word for one in span if one.kind == "WARE" for word in one.tokens]
    plural = any(one.said.endswith("s") and one.kind != "ITEM" for one in named)
    sizes = {count_in(one) for one in counts if is_a_number(one) or one is span[0]}
    numbers = sum(is_a_number(one) and "OPEN" not in one.links for one in counts)
    count = min(sizes, default=EVERY if plural or not ware.kind else 1)
    if len(tips - {SOME_TIP}) > 1 or len(sizes) > 1 or numbers > 1 or _is_of_others(span, count):
        return
    if tips and ware.kind != "lance":
        raise unplaced(span, "only a lance has a tip")
    if any(is_a_number(one) and not 1 <= count_in(one) <= MAX_LANCES for one in counts):
        raise unplaced(span, f"give a number from 1 to {MAX_LANCES}")
    tip = next(iter(tips - {SOME_TIP} or tips), ANY_TIP)
    is_counted = bool(sizes) or span[0].follows("a", "an")
    yield Good(ware._replace(tip=tip, count=count), tuple(span), is_counted)


def _is_of_others(span: Sequence[Phrase], count: int) -> bool:
    """Whether "both", "tips", "the two of them" or "two of each" takes in more than this ware."""
    has_a_tip = any(one.kind == "TIP" for one in span)
    for one in (one for one in span[1:] if one.kind == "COUNT"):
        fits = has_a_tip and count != 1 and count_in(one) in (EVERY, count)
        if one.follows("the") or not (is_a_number(one) or (fits and not one.follows("of"))):
            return True
    tips = span[0].kind == "TIP" and span[0].tokens[-1].said.endswith("s") and bool(span[1:])
    return (tips and count == 1) or any("OTHERS" in kinds(one.tokens) for one in span)
