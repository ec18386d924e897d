"""What the phrases of a ware describe: which, how many and with what tip."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Token, kinds
from tiltyard.rulesets.kingdom.gear import Kind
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

    def having(self, **changes: int | str | None) -> "Good":
        return self._replace(wanted=self.wanted._replace(**changes))  # type: ignore[arg-type]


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
    each = [one for one in counts if not is_a_number(one) and one is not span[0]]
    if (
        len(tips - {SOME_TIP}) > 1
        or len(sizes) > 1
        or sum(is_a_number(x) and "OPEN" not in x.links for x in counts) > 1
    ):
        return
    if any(count_in(x) not in {EVERY, *sizes} for x in each):
        return
    if any("OTHERS" in kinds(one.tokens) for one in counts) or (each and not tips):
        return
    later = span[span.index(counts[0]) :] if counts and counts[0] is not span[0] else ()
    if any(
        x.kind == "COUNT" and (x.follows("the") or (x in each and x.tokens[0].before == "of"))
        for x in later
    ):
        return  # "the two of them" and "two of each" are said of a list
    leading = span[0].kind == "TIP" and span[0].tokens[-1].said.endswith("s")
    if (each or leading) and min(sizes, default=1 + plural) < 2:
        return
    if tips and ware.kind != "lance":
        raise unplaced(span, "only a lance has a tip")
    if any(is_a_number(one) and not count_in(one) for one in counts):
        raise unplaced(span, "name only what to trade")
    count = min(sizes, default=EVERY if plural or not ware.kind else 1)
    tip = next(iter(tips - {SOME_TIP} or tips), ANY_TIP)
    is_counted = bool(sizes) or span[0].follows("a", "an")
    yield Good(ware._replace(tip=tip, count=count), tuple(span), is_counted)
