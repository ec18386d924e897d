"""What each rule of errands.lark means: a row of errands."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, takewhile
from typing import Any, NamedTuple

from tiltyard.engine.reading.phrases import END, LINE, STOP, Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import LINKS, OTHER, Token, Unplaced, kinds, split
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, Action
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS
from tiltyard.rulesets.kingdom.reading.errands.goods import (
    EVERY,
    Good,
    count_in,
    described,
    is_a_number,
    tip_in,
    wanted_in,
)
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS
from tiltyard.rulesets.kingdom.wanted import Wanted
from tiltyard.text import listing

_DEEDS = {"SERVICES": "attend services", "CHURCH": "attend services"}
_DEEDS |= {"SHARE": "share time", "CROWD": "share time"}
UNNAMED = Wanted("lance", ())


class Errand(NamedTuple):
    verb: str  # ACT, a kind of verb such as BUY, or AMEND
    what: Any  # an Action, a Good, or None for "anything"
    phrases: tuple[Phrase, ...]
    is_denied: bool = False
    is_implied: bool = False  # whether it has no verb of its own

    def unplaced(self, why: str) -> Unplaced:
        return unplaced(self.phrases, why)


Errands = tuple[Errand, ...]
Goods = tuple[Good, ...]
Span = Sequence[Phrase]


class Builder:
    def __init__(self, message: Sequence[Token]) -> None:
        self.message = message  # with its chat, to which "it" may refer

    def start(self, _: Span, *items: Errands) -> Iterator[Errands]:
        yield tuple(chain(*items))

    def action(self, span: Span, *_: Phrase) -> Iterator[Errands]:
        words = [word for one in span for word in one.tokens]
        named = next((x.value for x in words if x.kind in ("STAT", "MAIDEN")), None)
        deeds = {_DEEDS[one.kind] for one in words if one.kind in _DEEDS}
        deeds |= {"train"} if "STAT" in kinds(words) else set()
        deeds |= {"court"} if kinds(words) & {"COURT", "MAIDEN"} else set()
        named = (
            f"Lady {named}"
            if words[-1].kind == "MAIDEN"
            and words[-1].before == "lady"
            and not named.startswith("Lady")
            else named
        )
        if len(deeds) == 1 and not any(x.links & {"AND", "THEN", "BUT", "STOP"} for x in span[1:]):
            implied = kinds(words) <= {"STAT", "CHURCH", "CROWD"}
            if implied and span[0].follows("a", "an", "my", "your", "to"):
                return
            yield (Errand("ACT", Action(*deeds, named), tuple(span), is_implied=implied),)

    def train_it(self, span: Span, *_: Phrase) -> Iterator[Errands]:
        stats = {one.value for one in self._just_said(span[-1]) if one.kind == "STAT"}
        if span[-1].tokens[0].kind != "IT" or len(stats) != 1:
            raise unplaced(span[:1], f"say which of {listing(JOUSTING_STATS, 'or')} to train")
        yield (Errand("ACT", Action("train", *stats), tuple(span)),)

    def trade(self, span: Span, *said: Phrase | Goods) -> Iterator[Errands]:
        verb = next((one.tokens[0].kind for one in said if isinstance(one, Phrase)), "")
        goods = _goods(said)
        is_heading = span[0].kind == "VERB" and bool(span[1].links - {"AND"})
        later = [*dict.fromkeys(one.phrases[0] for one in goods)][1:]
        if any(one.gap >= STOP for one in later) and not is_heading:
            return
        if any(one.links & {"BUT", "SO", "OR", "ARROW"} for one in later):
            return
        if span[0].kind == "VERB" and span[1].links & {"AND", "STOP", "SEMI", "COMMA"}:
            if span[1].gap < LINE:
                return
        if span[-1] is said[-1] and any("AND" not in one.links for one in later[-1:]):
            return
        verb = {"": "BUY", "BOUGHT": "BUY", "SOLD": "SELL", "KEPT": "KEEP"}.get(verb, verb)
        implied = not any(isinstance(one, Phrase) for one in said)
        yield tuple(Errand(verb, one, tuple(span), is_implied=implied) for one in goods)

    def trade_but(self, span: Span, verb: Phrase, whole: Goods, *said: Any) -> Iterator[Errands]:
        if verb.tokens[0].kind == "SELL" and whole[0].wanted.count == EVERY:
            kept = (Errand("KEEP", one, tuple(span)) for one in _goods(said))
            yield Errand("SELL", whole[0], tuple(span)), *kept

    def amendment(self, span: Span, *_: Phrase) -> Iterator[Errands]:
        for good in described(UNNAMED, span):
            yield (Errand("AMEND", good, tuple(span)),)

    def exchange(self, span: Span, *said: Phrase | Goods) -> Iterator[Errands]:
        at = next(at for at, x in enumerate(said) if isinstance(x, Phrase) and x.kind == "FOR")
        sold = [Errand("SELL", one, tuple(span)) for one in _goods(said[:at])]
        bought = [Errand("BUY", one, tuple(span)) for one in _goods(said[at:])]
        several = (
            sum(x.what.wanted.count or 2 for x in sold) > 1
            and bought[0].what.wanted.kind == "lance"
        )
        if several and not bought[0].what.is_counted:
            raise bought[0].unplaced("say how many")
        if span[0].kind == "SWAP" or sold[0].what.wanted.kind == bought[0].what.wanted.kind:
            yield *sold, *bought

    def denial(self, span: Span, *said: Any) -> Iterator[Errands]:
        verbs = [x.tokens[0].kind for x in span if x.kind in ("VERB", "SWAP", "TRAIN", "ACTION")]
        verb = {"TRAIN": "ACT", "ACTION": "ACT"}.get(*(verbs or [""])[:1] * 2)
        what = next((one[0] for one in said if isinstance(one, tuple)), None)
        if span[-1] is said[-1] and span[-1].kind == "TIP":
            what = Good(UNNAMED._replace(tip=tip_in(span[-1])), tuple(span[-1:]))
        if isinstance(what, Errand):
            verb, what = "ACT", what.what
        elif verb == "ACT":
            what = NO_ACTION
        runs_on = (
            span[0].tokens[0].said in ("no", "without")
            and not ((verbs and verb != "ACT") or what == NO_ACTION)
            and not span[0].links
            and span[0].gap < END
        )
        if not (runs_on or any(one.links for one in span[1:] if one.kind != "NOTHING")):
            yield (Errand(verb, what, tuple(span), is_denied=True),)

    def shared(self, span: Span, *_: Phrase) -> Iterator["_Shared"]:
        yield _Shared(tuple(span))

    def share(self, span: Span, *_: Phrase) -> Iterator[tuple[Phrase, Phrase]]:
        count, tip = sorted(span, key=lambda one: one.kind)
        if count is span[0] or count.follows("on", "for"):
            yield count, tip

    def good(self, span: Span, *_: Phrase) -> Iterator[Goods]:
        (named,) = (one for one in span if one.kind == "WARE")
        at = span.index(named)
        if any(one.follows("with") for one in span[:at] if one.kind == "TIP"):
            return
        if any(one.links - {"COLON", "DASH"} for one in span[1 : at + 1]):
            return
        for one in span[at + 1 :]:
            if (
                one.links & {"BUT", "THEN", "SO", "OR"}
                or (
                    ("AND" in one.links and one.kind == "COUNT")
                    or ("AND" in one.links and span[0].kind == "COUNT")
                )
                or one.gap > STOP
            ):
                return
        for count, tip in pairwise(span[at + 1 :]):
            if is_a_number(count) and count.links and tip.follows("with"):
                return  # "a Teak and a Spruce, one with iron"
        for ware in self._wares(named):
            yield from ((one,) for one in described(ware, span))

    def shared_out(self, span: Span, *said: Any) -> Iterator[Goods]:
        shares = [one for one in said if isinstance(one, tuple)]
        for (whole,) in self.good([one for one in said if isinstance(one, Phrase)]):
            given = sum(count_in(x) for x, _ in shares)
            lists = "COLON" in shares[0][0].links and not whole.is_counted
            whole = whole.having(count=given) if lists else whole
            left = whole.wanted.count - given
            rest = [tip for count, tip in shares if not count_in(count)]
            parts = [(count_in(count) or left, tip_in(tip)) for count, tip in shares]
            parts += [(left, None)] * (left > 0 and not rest)
            whole = whole._replace(phrases=tuple(span))
            if all(size > 0 for size, _ in parts) and left >= 0 and len(rest) < 2:
                if (
                    is_a_number(shares[0][0])
                    and "AND" not in shares[0][0].links
                    and whole.wanted.count > 1
                ):
                    yield tuple(whole.having(count=size, tip=tip) for size, tip in parts)

    def more(self, span: Span, count: Phrase, *_: Phrase) -> Iterator[Goods]:
        """With no ware, it is of the one that was just named."""
        if (
            count.tokens[0].kind == "NUM"
            and not count.tokens[1:]
            and "COLON" not in count.links
            and not count.follows("the")
            and OTHER not in kinds(count.lead)
            and not (
                span[1:]
                and span[1].tokens[-1].said == "tip"
                and not span[1].lead
                and "TIP" in kinds(span[1].tokens)
            )
        ):
            for ware in self._just_named(count):
                yield from ((one,) for one in described(ware, span))

    def trade_some(self, span: Span, verb: Phrase, *said: Phrase) -> Iterator[Errands]:
        for goods in () if "TIP" in kinds(self._just_said(said[0])) else self.more(said, *said):
            yield from self.trade(span, verb, goods)

    def _wares(self, named: Phrase) -> list[Wanted]:
        if named.tokens[0].kind == "IT":
            is_plain = not kinds(self._just_said(named)) & {"NUM", "TIP"}
            return self._just_named(named) if is_plain else []
        if named.tokens[0].kind == "OLD":
            earlier = wanted_in(
                [one for one in self.message if one.end <= named.tokens[0].start][-8:]
            )
            return [Wanted(kind, ()) for kind in {one.kind for one in earlier}]
        if named.tokens[0].kind == "EVERYTHING":
            return [Wanted(None, ())]
        return wares if len(wares := wanted_in(named.tokens)) == 1 else []

    def _just_named(self, phrase: Phrase) -> list[Wanted]:
        wares = wanted_in(self._just_said(phrase))
        return wares if len(wares) == 1 else []

    def _just_said(self, phrase: Phrase) -> list[Token]:
        """The last few clauses, unless one of them denies a ware or asks about it."""
        earlier = [one for one in self.message if one.end <= phrase.tokens[0].start][-60:]
        clauses = [one for one in split(earlier, LINKS) if kinds(one) - LINKS][-4:]
        denied = any(ERRANDS.fits("disowning", one) and wanted_in(one) for one in clauses)
        return [] if denied else [*chain(*clauses)]


class _Shared(NamedTuple):
    """What is said once, after a list, of all of it."""

    phrases: tuple[Phrase, ...]


def _goods(said: Sequence[Any]) -> list[Good]:
    goods: list[Good] = []
    for one in said:
        if isinstance(one, _Shared):
            lances = [*takewhile(lambda x: x.is_open, reversed(goods))]
            if len(lances) < 2 or not (changes := _of_each(one.phrases, lances)):
                raise unplaced(one.phrases, "which lances is that for? Say it after each")
            goods[-len(lances) :] = [x.having(**changes) for x in reversed(lances)]
        elif isinstance(one, tuple):
            if goods and not one[0].is_named and not _takes_one_more(goods):
                raise unplaced(one[0].phrases, "is that one more, or one of those?")
            if goods and not goods[-1].is_named and not one[0].phrases[0].links:
                raise unplaced(one[0].phrases, "put a comma between two wares")
            goods += one
    total, *parts = goods
    heads = parts and parts[0].phrases[0].links & {"COLON", "OPEN"} and total.is_open
    sums = (
        heads
        and not total.wanted.names
        and total.wanted.count == sum(x.wanted.count for x in parts)
    )
    return parts if sums else goods  # "three lances: two Teak and a Spruce"


def _takes_one_more(goods: Sequence[Good]) -> bool:
    """Whether "one with iron" after these can only be another of the last."""
    last = goods[-1]
    is_shared_out = sum(one.kind == "COUNT" for one in last.phrases) > 1
    has_room = last.is_open and (last.wanted.count != 1 or any(x.is_open for x in goods[:-1]))
    return last.wanted.kind == "lance" and not (is_shared_out or has_room)


def _of_each(shared: Span, lances: Sequence[Good]) -> dict[str, Any]:
    """What "two each" or "both with iron" changes, if it fits these lances."""
    tips = [one for one in shared if one.kind == "TIP"]
    counts = [one for one in shared if one.kind == "COUNT"]
    if "BUT" in shared[0].links:
        return {}
    if not tips:
        fits = [*map(is_a_number, counts)] == [True, False] and not any(
            x.is_counted for x in lances
        )
        return {"count": count_in(counts[0])} if fits else {}
    sizes = EVERY, len(lances), sum(one.wanted.count for one in lances)
    of_all = (
        (not is_a_number(counts[0]) or counts[0].follows("the")) and count_in(counts[0]) in sizes
        if counts
        else _may_be_of_all(*tips)
    )
    return {"tip": tip_in(*tips)} if of_all else {}


def _may_be_of_all(tip: Phrase) -> bool:
    """ "With iron" may be. "With an iron tip" and "(iron)" are not."""
    plural = any(one.said.endswith("s") for one in tip.tokens)
    return plural or not (
        tip.follows("a", "an")
        or "OPEN" in tip.links
        or tip.tokens[1:]
        or (not tip.lead and not tip.links)
    )
