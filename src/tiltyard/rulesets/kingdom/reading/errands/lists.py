"""Goods in a list, with what is said once of several: "both with iron", or "two each"."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.rulesets.kingdom.reading.errands.goods import (
    EVERY,
    Good,
    Goods,
    count_in,
    is_a_number,
    tip_in,
)


class Shared(NamedTuple):
    """What is said after a list, of all of it."""

    phrases: tuple[Phrase, ...]


class Share(NamedTuple):
    """So many of one ware with a tip, as in "two with iron"."""

    size: Phrase
    tip: Phrase


def listed(said: Iterable[object]) -> Goods:
    """The goods among a rule's children."""
    goods: list[Good] = []
    for one in said:
        if isinstance(one, Shared):
            lances = [*takewhile(lambda x: x.is_open, reversed(goods))][::-1]
            if len(lances) < 2 or not (changed := _with_shared(lances, one.phrases)):
                raise unplaced(one.phrases, "which lances is that for? Say it after each")
            goods[-len(lances) :] = changed
        elif isinstance(one, tuple):
            _check_follows(goods, one[0])
            goods += one
    total, *parts = goods
    heads = total.is_open and not total.wanted.names  # "three lances: two Teak and a Spruce"
    heads &= any(one.phrases[0].links & {"COLON", "OPEN"} for one in parts[:1])
    sums = total.wanted.count == sum(one.wanted.count for one in parts)
    return tuple(parts if heads and sums else goods)


def _check_follows(goods: Sequence[Good], good: Good) -> None:
    """After "two Teak", "one with iron" is no third. After "a Teak with steel", it is another."""
    for last in goods[-1:]:
        is_shared_out = sum(one.kind == "COUNT" for one in last.phrases) > 1
        has_room = last.is_open and (last.wanted.count != 1 or any(x.is_open for x in goods[:-1]))
        if not good.is_named and (last.wanted.kind != "lance" or is_shared_out or has_room):
            raise unplaced(good.phrases, "is that one more, or one of those?")
        if not (last.is_named or good.phrases[0].links):
            raise unplaced(good.phrases, "put a comma between two wares")


def _with_shared(lances: Sequence[Good], said: Sequence[Phrase]) -> list[Good]:
    """Nothing, if the words don't fit these lances."""
    tips = [one for one in said if one.kind == "TIP"]
    counts = [one for one in said if one.kind == "COUNT"]
    if "BUT" in said[0].links:
        return []
    if not tips:
        each = [*map(is_a_number, counts)] == [True, False]
        fits = each and not any(one.is_counted for one in lances)
        return [one.having(count=count_in(counts[0])) for one in lances if fits]
    fits = _may_be_of_all(*tips)
    for count in counts:
        sizes = EVERY, len(lances), sum(one.wanted.count for one in lances)
        fits = (count.follows("the") or not is_a_number(count)) and count_in(count) in sizes
    return [one.having(tip=tip_in(*tips)) for one in lances if fits]


def _may_be_of_all(tip: Phrase) -> bool:
    """As "with iron" may be, and "with iron tips". "With an iron tip" and "(iron)" are not."""
    if any(one.said.endswith("s") for one in tip.tokens):
        return True
    is_of_one = tip.follows("a", "an") or "OPEN" in tip.links or bool(tip.tokens[1:])
    return not is_of_one and bool(tip.lead or tip.links)


def shared_out(whole: Good, shares: Sequence[Share]) -> Goods:
    """As in "three Teak: two with iron, the other with steel". Any that are left have no tip."""
    first, given = shares[0].size, sum(count_in(one.size) for one in shares)
    total = given if "COLON" in first.links and not whole.is_counted else whole.wanted.count
    rests = sum(not count_in(one.size) for one in shares)
    fits = rests < 2 and total >= max(given + rests, 2)
    if not (fits and is_a_number(first) and "AND" not in first.links):
        return ()
    parts = [(count_in(one.size) or total - given, tip_in(one.tip)) for one in shares]
    parts += [(total - given, None)] * (total > given and not rests)
    return tuple(whole.having(count=count, tip=tip) for count, tip in parts)
