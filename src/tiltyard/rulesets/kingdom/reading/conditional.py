"""Stricter checks for a plan with conditions, in which one word out of place changes much."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import LINKS, OTHER, SENTENCE_ENDS, Token, Unplaced, kinds, split
from tiltyard.rulesets.kingdom.reading.attaching import Clause
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS
from tiltyard.rulesets.kingdom.reading.rules import Rule

_BY_NUMBER = "give those bouts by number"
_COUNTED = {"NUM", "ORD", "LAST"}
_HEADS = {"COLON", "ARROW", "DASH", "COMMA"}


def check_rules(rules: Sequence[Rule], total: int) -> None:
    for rule in rules:
        _check_places(rule.clause, total)
        _check_tests(rule)
    for before, rule in pairwise(rules):
        if (before.tests or before.otherwise) and not (rule.tests or rule.otherwise):
            _check_has_no_condition(rule, before)


def _check_has_no_condition(rule: Rule, before: Rule) -> None:
    """It may be meant under the condition before it, as in "Boar if behind, except Lion in 5"."""
    clause = rule.clause
    copies = clause.stance.rule == "same" and not clause.stance.tokens[1:] and before.tests
    excepts = clause.has("EXCEPT") and not clause.has("REGARDLESS", "ALL") and rule.bouts != {1}
    if copies or (excepts and not clause.links & SENTENCE_ENDS):
        raise clause.unplaced("at any score, or on that condition? Give it its own sentence")
    apart = clause.links & SENTENCE_ENDS and "THEN" not in clause.links
    if before.tests and before.placed and rule.is_bare and apart:
        raise clause.unplaced("for which bouts?")


def _check_places(clause: Clause, total: int) -> None:
    """Two names for bouts may narrow each other, as in "the two before the last"."""
    runs: list[set[int]] = [set()]
    for one in (*clause.before, clause.stance, *clause.after):
        sized = [x for x in one.tokens if x.kind == "NUM" and x.before == "the"]
        if sized and one.sort == "where" and (one.tokens[1:] or sized[0].said.isalpha()):
            raise Unplaced.of(one.tokens, _BY_NUMBER)
        if one.sort == "where" and one is not clause.stance and one.rule != "onward":
            runs[-1] |= bouts_in(one, total)
        elif one.kind not in ("AND", "COMMA", "OR"):
            runs.append(set())
    if len({frozenset(run) for run in runs if run}) > 1:
        raise clause.unplaced("for which bouts? Name them once")
    for place, link, mark in zip(clause.after, clause.after[1:], clause.after[2:], strict=False):
        if (place.sort, link.kind, mark.kind) == ("where", "AND", "IF"):
            raise clause.unplaced("in those bouts, or in any? Give each its own sentence")


def _check_tests(rule: Rule) -> None:
    """Words may only look like a test: "even those", or "last Lance" for the last bout's stance."""
    clause = rule.clause
    sides = clause.before, clause.after
    if all(any(x.rule == "score" for x in side) for side in sides) and not clause.has(
        "OR", "UNLESS"
    ):
        raise clause.unplaced("give its condition once")
    if clause.stance.rule == "same" and rule.tests:
        raise clause.unplaced("the same as what? Name the stance")
    for side in sides:
        for at, one in enumerate(side):
            heads = side is clause.before and any(x.kind in _HEADS for x in side[at + 1 : at + 2])
            if one.rule == "fact" and not (heads or any(x.kind in CONDITIONS for x in side[:at])):
                raise Unplaced.of(one.tokens, 'if that is a condition, write "if"')


def check_all_used(rules: Sequence[Rule], tokens: Sequence[Token]) -> None:
    """Words that were passed over must not be able to narrow a condition, or to copy one."""
    used = {word.start: rule for rule in rules for word in rule.clause.words}
    begun = False
    for sentence in split(tokens, SENTENCE_ENDS):
        tested = any(used[one.start].tests for one in sentence if one.start in used)
        for clause in split(sentence, LINKS):
            if any(one.start in used for one in clause):
                _check_is_plain(clause if tested else [])
            elif (tested or begun) and _names_bouts(clause, tested):
                raise Unplaced.of(clause, "if that is part of the plan, give its bouts by number")
        begun |= tested


def _names_bouts(clause: Sequence[Token], tested: bool) -> bool:
    """ "One caveat" and "those two" name none. "Lion first" has its place in a plan by turns."""
    idle = {x for x, after in pairwise(clause) if (x.said, after.kind) == ("one", OTHER)}
    idle |= {one for one in clause if one.before in ("those", "these") or one.said == "b"}
    found = kinds({*clause} - idle)
    opens = "OPENER" in found or (found >= {"STANCE", "ORD"} and len(clause) < 4)
    named = found & {"NUM", "ORD", "SAME"} or (tested and found & {"BOUT", "STANCE"})
    return bool(named) and not opens


def _check_is_plain(clause: Sequence[Token]) -> None:
    """As "the late bouts", "I leave Lion" and "the last of those" are not."""
    for one, after in pairwise(clause):
        if one.kind == OTHER and after.kind in ("STANCE", "BOUT") and one.end + 1 == after.start:
            raise Unplaced.of(clause, "if that is part of the plan, say it in plainer words")
        picks = one.said == "of" and after.said in ("those", "these", "them")
        if picks and kinds(clause) & _COUNTED:
            raise Unplaced.of(clause, _BY_NUMBER)
