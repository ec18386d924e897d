"""What a plan's phrases mean: which bouts, and on what conditions."""

from collections.abc import Sequence
from typing import NamedTuple

from tiltyard.engine.reading.words import Unplaced, kinds
from tiltyard.rulesets.kingdom.plan import AHEAD, ANY, BEHIND, FAR, LEVEL, Fact, Lead
from tiltyard.rulesets.kingdom.reading.attaching import TESTS, Phrase

_FACTS = {"LASTLANCE": "last lance", "BROKEN": "broken", "SCORED": "scored"}
_FACTS |= {"THEIRLAST": "last lance", "THEIRBROKEN": "broken", "THEIRSCORED": "scored"}


class Test(NamedTuple):
    lead: Lead = ANY
    facts: frozenset[Fact] = frozenset()


def condition(phrases: Sequence[Phrase]) -> list[Test]:
    """The tests that a clause sets, of which any one will do."""
    tests: list[Test] = []
    either = False
    for phrase in phrases:
        either |= phrase.kind == "OR" or phrase.tokens[0].said == "/"
        if phrase.rule in TESTS:
            new = _tests(phrase)
            both = [] if either else _both(tests, new)
            tests, either = both or tests + new, False
    return tests


def negated(tests: Sequence[Test]) -> list[Test]:
    result = [Test()]
    for lead, facts in tests:
        others = [Test(one) for one in _outside(lead)]
        others += [Test(ANY, frozenset({x._replace(holds=not x.holds)})) for x in sorted(facts)]
        result = list(dict.fromkeys(_both(result, others)))
    return result


def _outside(lead: Lead) -> list[Lead]:
    spans = ((-FAR, lead[0] - 1), (lead[1] + 1, FAR))
    parts = (_shared(span, side) for span in spans for side in (BEHIND, LEVEL, AHEAD))
    return [part for part in parts if part[0] <= part[1]]


def _shared(first: Lead, second: Lead) -> Lead:
    return max(first[0], second[0]), min(first[1], second[1])


def _both(first: Sequence[Test], second: Sequence[Test]) -> list[Test]:
    pairs = (Test(_shared(a.lead, b.lead), a.facts | b.facts) for a in first for b in second)
    return [one for one in dict.fromkeys(pairs) if one.lead[0] <= one.lead[1]]


def _tests(phrase: Phrase) -> list[Test]:
    found = kinds(phrase.tokens)
    if "ANYONE" in found:
        own = phrase.tokens[1:]
        sides = own, [phrase.tokens[0]._replace(kind="THEY"), *own]
        return [test for side in sides for test in _tests(phrase._replace(tokens=side))]
    if phrase.rule == "fact":
        kind = phrase.tokens[-1].kind
        theirs = "THEY" in found or kind.startswith("THEIR")
        test = Test(ANY, frozenset({Fact(_FACTS[kind], theirs)}))
    elif "LEVEL" in found:
        test = Test(LEVEL)
    else:
        least, most = _margin(phrase)
        test = Test((least, most) if ("AHEAD" in found) != ("THEY" in found) else (-most, -least))
    return negated([test]) if found & {"NOT", "NO"} else [test]


def _margin(phrase: Phrase) -> Lead:
    """A bare "ahead by 2" is met by a lead of 3 too, but "by 1" means just that."""
    found = kinds(phrase.tokens)
    points = [one.value for one in phrase.tokens if one.kind == "POINTS"]
    if not points:
        return AHEAD
    if "TO" in found and not any(one.before == "by" for one in phrase.tokens):
        raise Unplaced.of(phrase.tokens, 'for a margin write "by", and for bouts "in"')
    least, most = points[0], FAR
    if found & {"EXACTLY", "TO"} or (points == [1] and not found & _OR_MORE):
        most = points[-1]
    elif found & {"ATMOST", "ORLESS", "UNDER"}:
        least, most = 1, points[0] - ("UNDER" in found)
    least += "OVER" in found
    if not 0 < least <= most or points[-1] >= FAR - 1:
        raise Unplaced.of(phrase.tokens, "no lead is of that size")
    return least, most


_OR_MORE = {"ATLEAST", "ORMORE", "PLUS", "OVER"}


def bouts_in(phrase: Phrase, total: int) -> set[int]:
    """The bouts that a phrase names outright, if any."""
    found = kinds(phrase.tokens)
    numbers = [one.value for one in phrase.tokens if one.kind in ("NUM", "ORD", "LABEL")]
    numbers += [total] * ("LAST" in found and phrase.rule != "last_few")
    size = numbers[-1] if numbers else 1
    match phrase.rule:
        case "bouts" | "number" | "same":
            first = last = numbers[0] if numbers else total - 1
        case "span":
            first, last = numbers
        case "onward":
            first, last = size + ("AFTER" in found), total
        case "before":
            first, last = 1, size - ("BEFORE" in found)
        case "first_few" if numbers[0] == 1 or size == 1:
            first, last = numbers[0], numbers[0] + size - 1
        case "first_few":
            raise Unplaced.of(phrase.tokens, "give those bouts by number")
        case "last_few":
            first, last = total - size + 1, total
        case "middle" if (total - size) % 2 == 0 and (numbers or "BOUT" in found):
            first, last = (total - size) // 2 + 1, (total + size) // 2
        case "pattern" if found & {"ODD", "EVEN"}:
            return set(range(1 + ("EVEN" in found), total + 1, 2))
        case _:
            return set()
    if not 1 <= first <= last <= total:
        raise Unplaced.of(phrase.tokens, f"the bouts run from 1 to {total}")
    return set(range(first, last + 1))
