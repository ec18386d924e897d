"""Changes to a plan that a player makes further down the same message."""

from collections.abc import Sequence
from dataclasses import replace

from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.rulesets.kingdom.reading.joust.checks import check_plan
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout, laid_out
from tiltyard.rulesets.kingdom.reading.joust.rules import Rule

_IN_FULL = "what does it replace? Write the changed order in full"


def corrected(old: Layout, rules: Sequence[Rule], total: int, afresh: bool) -> Layout:
    """A whole plan replaces the old one. Anything less changes just what it names."""
    first = rules[0]
    if len(rules) == 1 and (
        first.kind == "swap" or (first.replaces and first.is_plain and not first.place.is_given)
    ):
        return _edited(old, first)
    if any(one.kind == "swap" for one in rules):
        raise first.unplaced(_IN_FULL)
    try:
        new = laid_out(rules, total)
    except Unplaced:
        new = Layout()
    if not new.stances or (new.assumed and first.place.is_given) or "EXCEPT" in first.links:
        return _patched(old, rules, total)
    check_plan(rules, new, total)
    one_stance = len({*old.stances.values()}) == 1 and not old.cases
    one_stance &= not (first.phrases[0].follows("swap", "replace", "change") and rules[1:])
    plain = [one for one in rules if one.is_plain]
    lone = any(one.is_bare and new.bouts[one] & new.filled for one in plain)
    unsure = (new.assumed or lone) and not one_stance
    unsure |= bool(old.cases) and not (new.cases or first.place.has("ALL", "REGARDLESS"))
    if unsure and not afresh:
        raise first.unplaced(_IN_FULL)
    return new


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
        raise rule.unplaced(_IN_FULL)
    return replace(old, stances=old.stances | changes, filled=set(), assumed=set())


def _patched(old: Layout, rules: Sequence[Rule], total: int) -> Layout:
    new = laid_out(rules, total, old)
    renewed = {case[1:] for case in new.cases}
    kept = [case for case in old.cases if case[1:] not in renewed]
    for case in kept:
        if new.cases or case.bouts & new.stances.keys() or case.stance in new.stances.values():
            raise rules[0].unplaced("do the conditions still hold? Write the order in full")
    if old.cases and sum(bool(one.tests) for one in rules) > 1:
        raise rules[0].unplaced(_IN_FULL)
    gone = {old.stances.get(bout) for bout in new.stances}
    unwanted = {x for rule in rules for x in (rule.stances if rule.kind == "ban" else ())}
    if None in gone or (unwanted and unwanted != gone):  # "3 is Lion, not Boar"
        raise rules[0].unplaced(_IN_FULL)
    given = new.stances.keys()
    return Layout(
        old.stances | new.stances, new.cases + kept, old.filled - given, old.assumed - given
    )
