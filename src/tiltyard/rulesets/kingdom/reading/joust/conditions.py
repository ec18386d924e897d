"""What a plan's conditions mean."""

from collections.abc import Sequence
from typing import NamedTuple

from tiltyard.engine.reading.phrases import Phrase
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import kinds
from tiltyard.rulesets.kingdom.plan import AHEAD, ANY, BEHIND, FAR, LEVEL, Fact, Lead

_FACTS = {"LASTLANCE": "last lance", "BROKEN": "broken", "SCORED": "scored"}


class Test(NamedTuple):
    lead: Lead = ANY
    facts: frozenset[Fact] = frozenset()


def tests_in(phrases: Sequence[Phrase]) -> list[Test]:
    """The tests that a condition sets, of which any one will do."""
    tests: list[Test] = []
    joins: set[str] = set()
    for phrase in phrases:
        joins |= phrase.links if tests else set()
        if phrase.kind != "TEST":
            continue
        if tests and not joins & {"AND", "OR", "COMMA", "BUT"}:
            raise unplaced(phrases, 'put "and" or "or" between two conditions')
        both = _both(tests, _tests(phrase)) if joins & {"AND", "BUT"} else []
        tests, joins = both or tests + _tests(phrase), set()
    return tests


def covers_every_score(tests: Sequence[Test]) -> bool:
    return not negated(tests)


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
    sides = (False, True) if "ANYONE" in found else ("THEY" in found,)
    if fact := next((_FACTS[kind] for kind in _FACTS if kind in found), ""):
        if phrase.follows("we", "us", "our", "both"):
            raise unplaced([phrase], 'of which knight? Write "I", "he" or "either of us"')
        tests = [Test(ANY, frozenset({Fact(fact, theirs)})) for theirs in sides]
    elif "LEVEL" in found:
        tests = [Test(LEVEL)]
    else:
        least, most = _margin(phrase)
        leads = (("AHEAD" in found) != theirs for theirs in sides)
        tests = [Test((least, most) if ahead else (-most, -least)) for ahead in leads]
    denied = ("NOT" in found) != any(one.value == "not" for one in phrase.tokens)
    return negated(tests) if denied else tests


def _margin(phrase: Phrase) -> Lead:
    """A bare "ahead by 2" is met by a lead of 3 too, but "by 1" means just that."""
    found, points = kinds(phrase.tokens), phrase.values("POINTS")
    if not points:
        return AHEAD
    least, most = points[0], FAR
    if found & {"EXACTLY", "TO"} or (points == [1] and not found & {"ATLEAST", "ORMORE", "OVER"}):
        most = points[-1]
    elif found & {"ATMOST", "ORLESS", "UNDER"}:
        least, most = 1, points[0] - ("UNDER" in found)
    least += "OVER" in found
    if not 0 < least <= most or points[-1] >= FAR - 1:
        raise unplaced([phrase], "no lead is of that size")
    return least, most
