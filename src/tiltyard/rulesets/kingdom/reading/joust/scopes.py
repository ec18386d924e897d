"""Which bouts each rule with a condition is for."""

from collections.abc import Iterator, Mapping, Sequence

from tiltyard.engine.reading.phrases import COMMA, STOP
from tiltyard.rulesets.kingdom.reading.joust.filling import Filling, next_bouts
from tiltyard.rulesets.kingdom.reading.joust.rule import WHICH_BOUTS, Bouts, Rule

_NONE: Bouts = frozenset()


def scopes(
    rules: Sequence[Rule], filling: Filling, stances: Mapping[int, str], total: int
) -> Iterator[tuple[Rule, Bouts]]:
    """`stances` are those that the conditions vary, by bout."""
    every = frozenset(range(1, total + 1))
    bouts = _NONE  # of the rule before
    for at, rule in enumerate(rules):
        place, given = rule.place, _taken(rules[:at], filling) - filling.filled - filling.assumed
        first = max(n for n in range(at + 1) if not rules[n].place.has("FOLLOWS"))
        if not rule.tests:
            bouts = filling.bouts.get(rule, place.bouts)
            continue
        if rule.replaces and not place.bouts:
            bouts = frozenset(bout for bout in stances if stances[bout] == rule.replaces)
        elif place.bouts or place.has("CLOSER"):
            bouts = next_bouts(rule, 0, total)
        elif place.has("THAT"):
            bouts = bouts if place.size in (0, len(bouts)) else _NONE
        elif place.has("REST", "LATER") or ("THEN" in rules[first].links and _NONE < given < every):
            bouts = every - given
        elif "THEN" in rule.links and at and rules[at - 1].place.has("TO"):
            bouts = _NONE  # "until the last bout, then" leaves it some
        elif place.size or place.has("OPENER", "EARLIER", "INSIDE", "ONWARD"):
            bouts = _NONE
        else:
            bouts = _general(rules[:first], rules[first:], filling, every)
        if not bouts:
            raise rule.unplaced(WHICH_BOUTS)
        yield rule, bouts


def _taken(rules: Sequence[Rule], filling: Filling) -> Bouts:
    return _NONE.union(*(filling.bouts.get(one, ()) for one in rules))


def _general(before: Sequence[Rule], rest: Sequence[Rule], filling: Filling, every: Bouts) -> Bouts:
    """A condition that names no bouts is for all but those that are named after it, or fixed."""
    after = [one for one in rest if not one.tests or one.place.is_given]
    if before and _is_inside_a_part(rest[0], before, goes_on=bool(after)):
        return _NONE
    given = _taken(before, filling)
    later = _taken([one for one in after if one.place.bouts], filling) if given else _NONE
    has_a_usual = any(not one.tests and not one.place.bouts for one in before)
    if given and (given | later != every or (later and not has_a_usual)):
        return _NONE
    plain = [*filling.bouts]
    fixed = [x for x in plain if x.place.has("REGARDLESS") and (x.place.is_given or plain[1:])]
    fixed += [one for one in plain if one.place.has("ALL") and one.place.bouts]
    return every - _taken(fixed, filling) - later


def _is_inside_a_part(rule: Rule, before: Sequence[Rule], goes_on: bool) -> bool:
    """As it is in "Lion for 1-3. Boar for 4-5, but Eagle if ahead", by its weaker mark."""
    last = before[-1]
    if rule.place.has("ANY", "ALL") or (rule.is_general and last.phrases[0].kind != "PLACE"):
        return False
    parted = max((one.gap for one in before[1:] if not one.place.has("THAT")), default=0)
    gap = rule.gap if last.place.is_given or "THEN" in last.links else rule.phrases[0].firmest
    is_near = last.place.is_given and rule.gap < STOP and (bool(last.tests) or parted < COMMA)
    is_weak = gap < min(parted, STOP) or (goes_on and rule.gap < parted)
    return is_weak or is_near or "OR" in rule.links
