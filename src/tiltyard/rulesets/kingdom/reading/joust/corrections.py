"""What a correction does to a plan."""

from collections.abc import Sequence

from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.engine.reading.versions import IN_FULL
from tiltyard.rulesets.kingdom.reading.joust.checks import check_plan
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout, laid_out
from tiltyard.rulesets.kingdom.reading.joust.rule import Rule


def corrected(old: Layout, rules: Sequence[Rule], total: int, afresh: bool) -> Layout:
    """A whole plan replaces the old one. Anything less leaves "the rest the same"."""
    rules = [x for x in rules if not (x.stances == (0,) and x.place.has("REST"))] or rules
    first = rules[0]
    if any(x.kind == "swap" or (x.replaces and x.is_bare) for x in rules):
        if rules[1:]:
            raise first.unplaced(IN_FULL)
        return _edited(old, first)
    try:
        new = laid_out(rules, total)
    except Unplaced:
        return _patched(old, rules, total)
    is_partial = new.assumed and not any(one.is_bare for one in rules)
    if not new.stances or is_partial or "EXCEPT" in first.links:
        return _patched(old, rules, total)
    check_plan(rules, new, total)
    if not afresh and _may_be_a_patch(old, new, rules):
        raise first.unplaced(IN_FULL)
    return new


def _may_be_a_patch(old: Layout, new: Layout, rules: Sequence[Rule]) -> bool:
    """As a lone stance may be after a list, and a plan with no conditions after one with."""
    first = rules[0]
    is_short = new.assumed or any(one.is_bare and new.bouts[one] & new.filled for one in rules)
    swaps = bool(rules[1:]) and first.phrases[0].follows("swap", "replace", "change")
    was_one_stance = len({*old.stances.values()}) == 1 and not (old.cases or swaps)
    drops_cases = old.cases and not (new.cases or first.place.has("ALL", "REGARDLESS"))
    return bool(drops_cases or (is_short and not was_one_stance))


def _edited(old: Layout, rule: Rule) -> Layout:
    """After "swap the last two" or "change Boar to Lion"."""
    if rule.kind == "swap":
        first, second = rule.place.bouts
        changes = {first: old.stances.get(second, ""), second: old.stances.get(first, "")}
    else:
        bouts = [bout for bout, stance in old.stances.items() if stance == rule.replaces]
        every = len(bouts) in (1, len(old.stances)) or rule.place.has("PLURAL")
        changes = dict.fromkeys(bouts if every else (), str(rule.stances[0]))
    if old.cases or not changes:
        raise rule.unplaced(IN_FULL)
    return Layout(old.stances | changes, [], {}, set(), set())


def _patched(old: Layout, rules: Sequence[Rule], total: int) -> Layout:
    """The old conditions must stay apart from the change, or be given again just as they were."""
    first = rules[0]
    opens = first.is_plain and (first.place.has("OPENER") or 1 in first.place.bouts)
    if opens and first.phrases[0].kind == "STANCE" and first.phrases[0].follows("a", "an", "the"):
        raise first.unplaced(IN_FULL)  # "put a Lance first" may move the others on
    new = laid_out(rules, total, old)
    kept = [] if new.cases else old.cases
    renews = {x[1:] for x in old.cases} == {x[1:] for x in new.cases} and len(rules) == 1
    touched = any(x.bouts & new.stances.keys() or x.stance in new.stances.values() for x in kept)
    if touched or (old.cases and new.cases and not renews):
        raise first.unplaced("do the conditions still hold? Write the order in full")
    gone = {old.stances.get(bout) for bout in new.stances}
    unwanted = {stance for one in rules if one.kind == "ban" for stance in one.stances}
    if None in gone or (unwanted and unwanted != gone):  # "3 is Lion, not Boar"
        raise first.unplaced(IN_FULL)
    unsaid = (bouts - new.stances.keys() for bouts in (old.filled, old.assumed))
    return Layout(old.stances | new.stances, new.cases + kept, {}, *unsaid)
