"""What the phrases that name bouts mean, each by itself and side by side."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import groupby, islice, product

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import outcomes, unplaced
from tiltyard.engine.reading.tokens import kinds
from tiltyard.rulesets.kingdom.reading.joust.rule import Place

_NAME_ONCE = "for which bouts? Name them once"
_MOST_WAYS = 64
_ONE_BOUT = {"bout", "round", "pass", "tilt", "course"}


def places_in(said: Sequence[Phrase], total: int) -> Iterator[Place]:
    """Each thing that a rule's places may mean together. "Lion for 2" may be a bout, or two."""
    rows = [[*row] for is_a_place, row in groupby(said, lambda x: x.kind == "PLACE") if is_a_place]
    each = (product(*(_meanings(one, total) for one in row)) for row in rows)
    ways = ([*islice(one, _MOST_WAYS)] for one in each)

    def joined(way: Sequence[Sequence[Place]]) -> list[Place]:
        places = [_in_a_row(row, one, total) for row, one in zip(rows, way, strict=True)]
        every = any(one.has("ALL") and not (one.bouts or one.has("ALWAYS")) for one in places)
        if every and any(one.bouts for one in places):
            raise unplaced(said, _NAME_ONCE)
        return [reduce(partial(as_one, said), places, Place())]

    return iter(outcomes(islice(product(*ways), _MOST_WAYS), joined))


def _meanings(phrase: Phrase, total: int) -> Iterator[Place]:
    numbers = phrase.values("NUM", "ORD", "LABEL", "COUNT")
    numbers += [total] * (phrase.form != "last_few" and "LAST" in kinds(phrase.tokens))
    first = phrase.tokens[0]
    if phrase.form == "relative":
        kind = "REGARDLESS" if first.kind == "EVENIF" else first.kind
        yield Place().marked(kind, *[first.said.upper()] * (first.value == "word"))
        if first.value == "maybe":
            yield Place()
    elif phrase.form == "count":
        words = kinds(phrase.tokens) & {"NEXT", "REST", "ALL", "THAT"}
        if numbers != [total] and "ALL" in words:
            words = {"THAT"}  # "all three"
        yield Place(size=numbers[0] if numbers else 1, words=frozenset(words))
    elif phrase.form in ("either", "spelt", "tally"):
        if phrase.form != "spelt" and 1 <= first.value <= total:
            yield Place(frozenset(numbers)).marked("NUMBERED")
        yield Place(size=first.value).marked(*["TALLY"] * (phrase.form == "tally"))
    else:
        yield from _bouts(phrase, numbers, total)


def _bouts(phrase: Phrase, numbers: list[int], total: int) -> Iterator[Place]:
    found, size = kinds(phrase.tokens), numbers[-1] if numbers else 1
    words = {"AFTER"} if phrase.form == "after" else set()
    match phrase.form:
        case "one":
            spans = [(size, size) if numbers else (total - 1, total - 1)]
            words = {"NUMBERED"} if found & {"NUM", "LABEL"} else set()
        case "span" | "onward" if "TO" in found:
            spans = [(numbers[0], size)]
        case "onward" | "after":
            spans, words = [(size + (phrase.form == "after"), total)], words | {"ONWARD"}
        case "before":
            spans, words = [(1, size - ("BEFORE" in found))], {"TO"}
        case "until":
            spans, words = [(1, size - 1), (1, size)], {"TO"}
        case "first_few" if 1 in numbers:
            spans = [(numbers[0], numbers[0] + size - 1)]
        case "last_few":
            spans = [(total - size + 1, total)]
        case "middle" if not numbers and phrase.tokens[-1].said not in _ONE_BOUT:
            yield Place(words=frozenset({"INSIDE"}))
            return
        case "middle" if (total - size) % 2 == 0:
            spans = [((total - size) // 2 + 1, (total + size) // 2)]
        case "ends":
            yield Place(frozenset({1, total}))
            return
        case "odd_or_even":
            yield Place(frozenset(range(1 + ("EVEN" in found), total + 1, 2)))
            return
        case _:
            raise unplaced([phrase], "give those bouts by number")
    if not all(1 <= first <= last <= total for first, last in spans):
        raise unplaced([phrase], f"the bouts run from 1 to {total}")
    for first, last in spans:
        yield Place(frozenset(range(first, last + 1)), words=frozenset(words))


def _in_a_row(phrases: Sequence[Phrase], places: Sequence[Place], total: int) -> Place:
    """Places side by side. They add up, as in "1, 3 and 5", or are one, as in "first two (1-2)"."""
    whole = places[0]
    for phrase, place in zip(phrases[1:], places[1:], strict=True):
        if "AND" in phrase.links:
            whole, place = _numbered(whole, total), _numbered(place, total)
        idle = {one.said for one in phrase.lead} - {"the"}
        adds = phrase.links & {"AND", "OR"} or not (phrase.links - {"COMMA"} or idle)
        picks = phrase.follows("of") and place.has("THAT")  # "the first two of those"
        if adds and whole.bouts and place.bouts and min(place.bouts) > max(whole.bouts):
            whole = Place(whole.bouts | place.bouts, words=whole.words - {"NUMBERED"})
        elif picks or ("AND" in phrase.links and place != whole):
            raise unplaced(phrases, "give those bouts by number")
        else:
            whole = as_one(phrases, whole, place)
    return whole


def _numbered(place: Place, total: int) -> Place:
    """As "begins" and "ends" are in "she begins and ends with Lion"."""
    ends = {"OPENER": 1, "CLOSER": total}
    bouts = frozenset(ends[word] for word in place.words & ends.keys())
    return Place(bouts) if bouts and not (place.bouts or place.size) else place


def as_one(phrases: Sequence[Phrase], first: Place, second: Place) -> Place:
    """Two names for the same bouts. In "if behind after 2, Boar in 3", one only says when."""
    bouts, size = first.bouts or second.bouts, first.size or second.size
    words = first.words | second.words
    if first.bouts and second.bouts and first.bouts != second.bouts:
        wide, narrow = sorted((first, second), key=lambda one: not one.has("AFTER"))
        if not (wide.has("AFTER") and min(wide.bouts) == min(narrow.bouts)):
            raise unplaced(phrases, _NAME_ONCE)
        return narrow
    if first.bouts and second.has("REST", "LATER", "INSIDE") and not second.bouts:
        raise unplaced(phrases, _NAME_ONCE)
    is_relative = words & {"NEXT", "EARLIER"} or words >= {"REST", "ONWARD"}
    if (first.size and second.size) or (bouts and is_relative):
        raise unplaced(phrases, _NAME_ONCE)
    if bouts and (size not in (0, len(bouts)) or ("OPENER" in words and 1 not in bouts)):
        raise unplaced(phrases, _NAME_ONCE)
    return Place(bouts, size, words)
