"""A condition that names no bouts is for them all, unless its words tie it to some."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import LINKS, Token, word_set
from tiltyard.rulesets.kingdom.reading.attaching import Clause
from tiltyard.rulesets.kingdom.reading.draft import Draft
from tiltyard.rulesets.kingdom.reading.rules import Rule

_FULL_STOPS = {"STOP", "LINE"}


def mark_pointers(clauses: Sequence[Clause], tokens: Sequence[Token], total: int) -> None:
    """Note how many bouts each clause points back to, as "in those" and "for that one" do."""
    ends = [_end(clause, tokens) for clause in clauses]
    for clause, (start, end) in zip(clauses[1:], pairwise(ends), strict=True):
        start = min(start, clause.words[0].start)
        words = [one for one in tokens if start <= one.start < end]
        sizes = [one.value for one in words if one.before in ("those", "these")]
        there = any(x.kind != "IF" and y.said == "there" for x, y in pairwise(words))
        if clause.replaces:
            continue
        if _says("those_bouts", words):
            exact = [one for one in sizes if isinstance(one, int)]
            clause.points_to = {*exact} or {*range(2, total + 1)}
        elif there or _says("that_bout", words):
            clause.points_to = {*range(1, total + 1)} if there else {1}
        clause.is_general = _says("any_bout", words)


def _end(clause: Clause, tokens: Sequence[Token]) -> int:
    last = clause.words[-1].end
    return next((x.start for x in tokens if x.kind in LINKS and x.start >= last), tokens[-1].end)


def check_scope(
    corrected: Sequence[Rule],
    rules: Sequence[Rule],
    draft: Draft,
    replaced: Sequence[str],
    tokens: Sequence[Token],
) -> None:
    """`rules` may correct others. `replaced` has the stances that follow an "instead of"."""
    stances = {*draft.named.values(), draft.default} - {""}
    general = {case.stance for case in draft.cases if not case.bouts}
    varied = general and (len(stances) > 1 or any(case.bouts for case in draft.cases))
    for before, rule in pairwise([*corrected[-1:], *rules] if varied else ()):
        is_for_all = rule.tests and rule.stance in general
        if not is_for_all or rule.placed or rule.clause.is_general:
            continue
        start, end = before.clause.words[-1].end, _end(rule.clause, tokens)
        words = [one for one in tokens if start <= one.start < end]
        tied = _says("those_bouts", words) or _says("by_then", words)
        tied |= not stances.isdisjoint(replaced)
        if before.placed:
            tied |= bool(rule.clause.points_to) or _says("that_bout", words)
            is_a_part = bool(before.tests or before.clause.links & _FULL_STOPS)
            tied |= is_a_part and "SEMI" in rule.clause.links
        if before.is_bare and "THEN" in before.clause.links and rule.clause.links == {"COMMA"}:
            tied |= any(one.bouts for one in rules)
        if before.sentence == rule.sentence and not before.tests:  # which is one part of the plan
            tied |= any(x.sentence < rule.sentence and (x.placed or x.is_bare) for x in rules)
        if tied:
            raise rule.clause.unplaced("for some bouts, or for all? Name them")


def _says(key: str, words: Sequence[Token]) -> bool:
    said = " ".join(one.said for one in words)
    return any(f" {one} " in f" {said} " for one in word_set(__package__, "joust", key))
