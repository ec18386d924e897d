"""Which bouts each rule with no condition takes."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tiltyard.rulesets.kingdom.reading.joust.rule import WHICH_BOUTS, Bouts, Rule
from tiltyard.text import listing, plural


class Filling(NamedTuple):
    bouts: dict[Rule, Bouts]
    filled: set[int]  # bouts that only such words as "the rest" or "all" gave
    assumed: set[int]  # bouts into which a stance was carried on


def filling_of(rules: Sequence[Rule], total: int, patches: bool) -> Filling:
    """If the rules only patch an earlier plan, bouts may be left without a stance."""
    usual = None if patches else _usual(rules, total)
    named = _named(rules, usual, total, patches)
    owners = {bout: rule for rule in named for bout in named[rule]}
    filling = Filling({}, set(), set())
    runs = groupby(range(1, total + 1), owners.__contains__) if rules and not patches else ()
    for run in [[*run] for is_owned, run in runs if not is_owned]:
        before, after = owners.get(run[0] - 1), owners.get(run[-1] + 1)
        if rule := _said_to_reach(rules, before, after) or usual:
            filling.filled.update(run)
        elif rule := before and _carried_on(rules, before, after):
            filling.assumed.update(run)
        else:
            which = f"bout{'s' * (len(run) > 1)} {listing(map(str, run))}"
            raise (before or rules[0]).unplaced(f"no stance is given for {which}")
        owners |= dict.fromkeys(run, rule)
    for rule in rules:
        own = named.get(rule, frozenset())
        is_repeated = all(owners[bout].stances == rule.stances for bout in own)
        bouts = frozenset(n for n in owners if owners[n] is rule or (is_repeated and n in own))
        _check_has_its_bouts(rule, bouts and own | bouts, is_first=rule is rules[0])
        filling.bouts[rule] = bouts
    return filling


def _usual(rules: Sequence[Rule], total: int) -> Rule | None:
    """The rule for all the bouts that no other names."""
    unnamed = [one for one in rules if not one.place.bouts]
    usual = [x for x in unnamed if x.place.has("REST", "ALL", "ELSE")]
    usual = [x for x in usual if not x.place.has("EARLIER", "CYCLE")]
    usual = [x for x in usual if x.place.has("REST") or not x.place.has("LATER")]
    if usual[1:]:
        raise usual[1].unplaced("those bouts have a stance already")
    unnamed = [one for one in unnamed if not one.place.has("CLOSER", "OPENER")]
    if not usual and len(unnamed) == 1 and _is_for_the_rest(unnamed[0], rules, total):
        return unnamed[0]
    return usual[0] if usual else None


def _is_for_the_rest(rule: Rule, rules: Sequence[Rule], total: int) -> bool:
    """As the first stance is in "Lion, Boar in 3", but not in "Lion, then Boar in 3"."""
    if rule.place.is_given:
        return False
    if not (at := rules.index(rule)):
        return not any("THEN" in one.links or one.place.has("SWITCH") for one in rules)
    at_the_end = total in rules[at - 1].place.bouts or rules[at - 1].place.has("CLOSER")
    return (at_the_end or rule.place.has("CHOICE")) and "THEN" not in rule.links


def _named(
    rules: Sequence[Rule], usual: Rule | None, total: int, patches: bool
) -> dict[Rule, Bouts]:
    """The bouts that the rules take in turn, by number or from where the plan has got to."""
    named: dict[Rule, Bouts] = {}
    owners: dict[int, Rule] = {}
    reached = 0
    for at, rule in enumerate(rules):
        if rule is usual or (rule.place.has("EARLIER", "INSIDE") and not rule.place.bouts):
            continue
        is_fixed = rule.place.bouts or rule.place.has("OPENER", "CLOSER")
        if not is_fixed and (patches or usual in rules[:at]):
            raise rule.unplaced(WHICH_BOUTS)
        named[rule] = next_bouts(rule, reached, total)
        for bout in sorted(named[rule]):
            if bout in owners and not _gives_way(owners[bout], rule):
                raise rule.unplaced(f"bout {bout} is given twice; keep one")
            owners[bout], reached = rule, bout
    return named


def next_bouts(rule: Rule, reached: int, total: int) -> Bouts:
    place, size = rule.place, rule.place.size or len(rule.stances)
    if place.has("TO") and "THEN" in rule.links and max(place.bouts) > reached:
        return frozenset(range(reached + 1, max(place.bouts) + 1))  # "then Boar until bout 4"
    if place.bouts:
        return place.bouts
    start = total - size if place.has("CLOSER") else 0 if place.has("OPENER") else reached
    if start + size > total or start < 0:
        raise rule.unplaced(f"that is more stances than the {plural(total, 'bout')}")
    return frozenset(range(start + 1, start + size + 1))


def _gives_way(first: Rule, second: Rule) -> bool:
    """As in "Lion for 1-4, except Boar in 3", and "Lion from 2 on, Boar in 5"."""
    if not second.place.bouts:
        return False
    lasts = first.place.has("ONWARD") and min(second.place.bouts) > min(first.place.bouts or {0})
    return lasts or bool(second.links & {"EXCEPT", "BUT"}) or first.stances == second.stances


def _said_to_reach(rules: Sequence[Rule], before: Rule | None, after: Rule | None) -> Rule | None:
    """For open bouts between two rules' own: "before that", "in between" or "from then on"."""
    word = "INSIDE" if before else "EARLIER"
    said = [x for x in rules if x.place.has(word) and after and not x.place.bouts]
    if before and before.place.has("LATER", "ONWARD", "CYCLE"):
        said += [before] * (not (before.place.bouts or before.place.size))
    return said[0] if said else None


def _carried_on(rules: Sequence[Rule], before: Rule, after: Rule | None) -> Rule | None:
    """The last of a list repeats, and "then Eagle" lasts until another bout is named."""
    at, place = rules.index(before), before.place
    opens = place.has("OPENER") and not place.size
    if place.has("SWITCH") and len(place.bouts) == 1:
        return before
    if not after:
        numbered = all(one.place.has("NUMBERED") for one in rules)
        return before if before.is_bare or numbered or (opens and len(rules) == 1) else None
    in_a_list = at and rules[at - 1].is_bare and "THEN" not in before.links
    if (before.is_bare and not in_a_list) or (opens and after.place.has("SWITCH", "ONWARD")):
        return before
    closes = after.place.has("CLOSER") and not (after.place.size or after.place.bouts)
    return after if closes and (place.size or len(place.bouts) > 1) else None


def _check_has_its_bouts(rule: Rule, bouts: Bouts, is_first: bool) -> None:
    place = rule.place
    fits = bool(bouts) and (place.has("ALL") or place.size in (0, len(bouts)))
    if fits and place.has("CYCLE"):
        fits = max(bouts) - min(bouts) < len(bouts) and (1 in bouts or not is_first)
    if not (fits or (bouts and place.bouts)):
        raise rule.unplaced("the rest of the plan doesn't leave it those bouts")
