"""Stricter checks for a plan with conditions, in which one word out of place changes much."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import SENTENCE_ENDS, Unplaced
from tiltyard.rulesets.kingdom.plan import SCORES
from tiltyard.rulesets.kingdom.reading.attaching import LABELS, Clause, is_led_in
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS
from tiltyard.rulesets.kingdom.reading.rules import Rule

_BY_NUMBER = "give those bouts by number"
_HEADS = {"COLON", "ARROW", "DASH", "COMMA"}


def check_rules(rules: Sequence[Rule], total: int) -> None:
    for rule in rules:
        _check_places(rule.clause, total)
        _check_tests(rule)
    headed = [one for one in rules if one.bouts and one.clause.opens_with == "where"]
    for before, rule in pairwise(rules):
        if not rule.clause.links and _may_be_cut_wrong(rule, before, len(headed) > 1):
            raise rule.clause.unplaced("for which bouts? Put a comma between two stances")
        if (before.tests or before.otherwise) and not (rule.tests or rule.otherwise):
            _check_has_no_condition(rule, before)


def _may_be_cut_wrong(rule: Rule, before: Rule, has_labels: bool) -> bool:
    """Of a rule that no mark parts from the one before."""
    opening = rule.clause.before[:1]
    if rule.is_bare:
        return has_labels or bool(before.tests and before.bouts)
    lone_test = any(x.rule == "score" for x in rule.clause.before) and not rule.clause.has(
        *CONDITIONS
    )
    always = bool(opening and opening[0].kind == "ALL" and rule.bouts)
    return always or (lone_test and before.is_bare)


def check_one_style(rules: Sequence[Rule]) -> None:
    """Where no mark parts them, bouts must all stand before their stances, or all after."""
    sides: set[bool] = set()
    for rule in rules:
        clause = rule.clause
        sides = sides if clause.links <= {"AND", "OR"} else set()
        for leads, side in ((True, clause.before), (False, clause.after)):
            places = [one for one in side if one.rule in LABELS and not rule.is_plural][:1]
            sides |= {leads for one in places if not is_led_in(one)}
        ends = clause.before[-1].tokens[-1] if clause.before else None
        unsized = ends and ends.kind == "POINTS" and ends.before != "by" and sides
        if len(sides) > 1 or unsized:
            raise clause.unplaced("for which bouts? Put a comma between two stances")


def _check_has_no_condition(rule: Rule, before: Rule) -> None:
    """It may be meant under the condition before it, as in "Boar if behind, except Lion in 5"."""
    clause = rule.clause
    copies = clause.stance.rule == "same" and not clause.stance.tokens[1:] and before.tests
    excepts = clause.has("EXCEPT") and not clause.has("REGARDLESS", "ALL") and rule.bouts != {1}
    if copies or (excepts and not clause.links & SENTENCE_ENDS):
        raise clause.unplaced("at any score, or on that condition? Give it its own sentence")
    apart = clause.links & {*SENTENCE_ENDS, "BUT"} and "THEN" not in clause.links
    if before.tests and before.placed and rule.is_bare and apart:
        raise clause.unplaced("for which bouts?")


def _check_places(clause: Clause, total: int) -> None:
    """Two names for bouts may narrow each other, as in "the two before the last"."""
    runs: list[set[int]] = [set()]
    joined = False
    for one in (*clause.before, clause.stance, *clause.after):
        sized = [x for x in one.tokens if x.kind == "NUM" and x.before == "the"]
        if sized and one.sort == "where" and (one.tokens[1:] or sized[0].said.isalpha()):
            raise Unplaced.of(one.tokens, _BY_NUMBER)
        if one.sort == "where" and one is not clause.stance and one.rule != "onward":
            runs += [set()] * (one.kind == "ORD" and one.tokens[0].before == "the" and not joined)
            runs[-1] |= bouts_in(one, total)
        elif one.kind not in ("AND", "COMMA", "OR"):
            runs.append(set())
        joined = one.rule == "link"
    if len({frozenset(run) for run in runs if run}) > 1:
        raise clause.unplaced("for which bouts? Name them once")
    for place, link, mark in zip(clause.after, clause.after[1:], clause.after[2:], strict=False):
        if (place.sort, link.kind, mark.kind) in (("where", "AND", "IF"), ("where", "OR", "IF")):
            raise clause.unplaced("in those bouts, or in any? Give each its own sentence")


def _check_tests(rule: Rule) -> None:
    """Words may only look like a test: "even those", or "last Lance" for the last bout's stance."""
    clause = rule.clause
    sides = clause.before, clause.after
    if all(any(x.rule == "score" for x in side) for side in sides) and not clause.has(
        "OR", "UNLESS"
    ):
        raise clause.unplaced("give its condition once")
    if {test.lead for test in rule.tests if not test.facts} >= {*SCORES.values()}:
        raise clause.unplaced("that is every score; give each its own stance")
    opens = [one.rule for one in clause.before if one.rule != "link"][:1] == ["opener"]
    if rule.tests and (clause.has("REPEAT") or (opens and not rule.placed)):
        raise clause.unplaced("for which bouts? Give their numbers")
    told = [one.rule == "score" for one in clause.said if one.rule == "score" or one.kind == "ELSE"]
    if rule.otherwise and told[:1] == [True]:
        raise clause.unplaced("on that condition, or otherwise? Give each its own sentence")
    for one, after in pairwise(clause.said):
        if one.rule == after.rule == "score":
            raise clause.unplaced("give its condition once")
    if clause.before[1:] and (clause.before[-2].rule, clause.before[-1].kind) == ("score", "IF"):
        raise clause.unplaced("a plan can depend on the bout, the points and the lances")
    if clause.stance.rule == "same" and rule.tests:
        raise clause.unplaced("the same as what? Name the stance")
    for side in sides:
        for at, one in enumerate(side):
            heads = side is clause.before and any(x.kind in _HEADS for x in side[at + 1 : at + 2])
            if one.rule == "fact" and not (heads or any(x.kind in CONDITIONS for x in side[:at])):
                raise Unplaced.of(one.tokens, 'if that is a condition, write "if"')
