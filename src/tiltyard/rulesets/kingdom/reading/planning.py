"""From a plan's words to the plan: a stance for each bout, and the cases that override it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from tiltyard.engine.reading.grammar import phrases
from tiltyard.engine.reading.remarks import versions
from tiltyard.engine.reading.words import LINKS, OTHER, Token, Unplaced, kinds, split
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.plan import AHEAD, BEHIND, LEVEL, SCORES, Case, Plan
from tiltyard.rulesets.kingdom.reading.asides import without_asides
from tiltyard.rulesets.kingdom.reading.attaching import Phrase, attach
from tiltyard.rulesets.kingdom.reading.chat import end_of_chat
from tiltyard.rulesets.kingdom.reading.checks import (
    check_all_ridden,
    check_bouts,
    check_brackets,
    check_clauses,
    check_is_one_list,
    check_is_ridden,
)
from tiltyard.rulesets.kingdom.reading.choices import drafted
from tiltyard.rulesets.kingdom.reading.conditional import check_one_style, check_rules
from tiltyard.rulesets.kingdom.reading.corrections import (
    corrected,
    edited,
    with_corrections,
    without_slips,
)
from tiltyard.rulesets.kingdom.reading.draft import Draft
from tiltyard.rulesets.kingdom.reading.joust_words import ready
from tiltyard.rulesets.kingdom.reading.leftovers import check_leftovers
from tiltyard.rulesets.kingdom.reading.references import with_references
from tiltyard.rulesets.kingdom.reading.rules import Rule, rules_of
from tiltyard.rulesets.kingdom.reading.scope import check_scope, mark_pointers
from tiltyard.rulesets.kingdom.reading.sharing import shared
from tiltyard.text import listing

MOST_STANCES = 60  # named in one order


def read_plan(tokens: Sequence[Token], message: Sequence[Token], total: int, whole: bool) -> Plan:
    """`whole` asks for a plan that leaves no room for the `message`'s words that were left out."""
    if sum(one.kind in ("STANCE", "SAME") for one in tokens) > MOST_STANCES:
        raise Refused(f"that names over {MOST_STANCES} stances; a joust has {total} bouts")
    check_brackets(tokens := without_slips(tokens))
    draft = Draft(total)
    banned: list[Phrase] = []
    last: list[Rule] = []
    every: list[Rule] = []
    used: set[int] = set()
    given: set[int] = set()  # bouts that were singled out for a stance
    for force, words in versions(with_corrections(tokens, total), {"STANCE", "SWAP"}):
        if changed := edited(draft, words):
            draft, last = changed, []
            used |= {one.start for one in words}
            continue
        read = _whole_after_chat(words, total) or _read(words, total)
        rules, new, banned, replaced, _ = read
        used |= read.used
        if whole and not (read.is_whole or draft.named or draft.default):
            raise Unplaced.of(words, "give a stance for every bout")
        if any(case.stance in replaced for case in draft.cases) and not new.cases:
            raise Unplaced.of(words, "write the changed order in full")
        if replaced and len(rules) == 1 and rules[0].is_bare and len(draft.named) > 1:
            draft.named |= {n: rules[0].stance for n, x in draft.named.items() if x in replaced}
            last = []
            continue
        if banned and draft.cases and rules[0].is_bare and len(new.named) < total:
            raise rules[0].clause.unplaced("what does it replace? Write the changed order in full")
        given |= {bout for one in rules if not one.tests for bout in one.bouts}
        given |= {1} if rules[0].clause.has("OPENER") and not rules[0].tests else set()
        gone = {draft.named.get(bout) for bout in new.named if new.open and not new.listed}
        banned = [one for one in banned if {one.tokens[1].value} != gone]  # "3 is Lion, not Boar"
        draft = corrected(draft, new, rules[0], "all" in force)
        check_scope(last, rules, draft, replaced, tokens)
        last = rules
        every += rules
    plan = _finished(draft)
    check_one_style(every)
    check_rules(every if any(one.tests for one in every) else [], total)
    check_leftovers(message, used, every, draft)
    check_all_ridden(plan, last, total)
    check_is_ridden(plan, {n: x for n, x in draft.named.items() if n in given})
    for phrase in banned:
        if phrase.tokens[1].value in (*plan.by_bout, *(case.stance for case in plan.cases)):
            raise Unplaced.of(phrase.tokens, "the plan rides it too")
    return plan


class _Version(NamedTuple):
    rules: list[Rule]
    draft: Draft
    banned: list[Phrase]  # as in "not Boar"
    replaced: list[str]  # as in "instead of Boar"
    used: set[int]  # where each word that was parsed begins

    @property
    def is_whole(self) -> bool:
        """Whether it leaves no room for anything that was said before it."""
        first, draft = self.rules[0], self.draft
        if first.is_bare:
            usual = bool(draft.default and draft.cases) and not first.clause.has("THEN")
            return usual or (len(draft.listed) > 1 and not draft.open)
        goes_on = first.rest or first.otherwise or first.clause.has("THEN", "OR")
        return (
            (
                not draft.open
                or bool(draft.default)
                or (draft.repeats and bool(first.bouts) and len(self.rules) > 1)
            )
            and not goes_on
            and (1 in draft.named or not draft.named)
        )


def _read(tokens: Sequence[Token], total: int) -> _Version:
    words, asides = without_asides(with_references(tokens, total))
    check_clauses(words)
    words, strays = ready(said := words)
    parsed = [Phrase(*one) for one in phrases(__package__, "joust", words)]
    for one, after in pairwise(parsed):
        if one.rule == "banned" and (
            after.rule not in ("link", "banned", "stance") or after.kind == "OPEN"
        ):
            raise Unplaced.of(one.tokens + after.tokens, "say what to ride, and when")
    used = {word.start for one in parsed if one.rule != "link" for word in one.tokens}
    banned = [one for one in parsed if one.rule == "banned"]
    replaced = [one.tokens[1].value for one in parsed if one.rule == "replaced"]
    parsed = [one for one in parsed if one.rule != "banned"]
    mark_pointers(clauses := attach(_without_keeps(parsed)), tokens, total)
    if not (rules := shared(rules_of(clauses, total), total)):
        raise Unplaced.of(asides or words or tokens, "say what to ride")
    check_bouts(rules, total)
    read = _Version(rules, drafted(rules, total), banned, replaced, used)
    idle = rules[-1].is_bare or read.draft.default not in read.draft.named.values()
    if not read.draft.open and read.draft.default and idle:
        raise Refused(f"no bout is left for {read.draft.default}; give each bout one stance")
    if asides and not read.is_whole:
        raise Unplaced.of(asides, "is that part of the plan? Give a stance for every bout")
    told = OTHER in kinds(split(tokens, {"STANCE"})[0])
    if told and len(rules) == 1 and any(x.kind == "REST" for x in rules[0].clause.said):
        raise rules[0].clause.unplaced("the rest after what? Give a stance for every bout")
    _check_list(read, strays, said)
    check_is_one_list(read.draft, tokens)
    _check_bare(read.draft, rules, strays)
    return read


def _whole_after_chat(tokens: Sequence[Token], total: int) -> _Version | None:
    """Chat may hold numbers and stances, if a whole plan follows. Before a "so" it is a reason."""
    if start := end_of_chat(tokens):
        excuse = tokens[start - 1].said == "so" and not kinds(tokens[:start]) & {"STANCE", "BOUT"}
        with suppress(Refused, Unplaced):
            read = _read(tokens[start:], total)
            return read if read.is_whole or excuse else None
    return None


def _without_keeps(parsed: Sequence[Phrase]) -> list[Phrase]:
    """ "Otherwise stick to the plan" says nothing new."""
    kept: list[Phrase] = []
    for phrase in parsed:
        if phrase.kind != "KEEP":
            kept.append(phrase)
            continue
        while kept and kept[-1].kind in ("ELSE", "IFNOT", "COMMA", "COLON"):
            kept.pop()
        if kept and kept[-1].sort == "when" and len(kept) > 2 and kept[-3].rule == "link":
            raise Unplaced.of(phrase.tokens, "leave out a case that changes nothing")
    return kept


def _check_list(read: _Version, strays: Sequence[Token], words: Sequence[Token]) -> None:
    """In a list that stops short, an unknown word may have been a stance, a count or a bout."""
    listed = read.draft.listed
    if not listed or not read.draft.open:
        return
    first, last = (listed[at].clause.stance.tokens[0] for at in (0, -1))
    linked = all("THEN" in one.clause.links for one in listed[1:])
    filled = any(x.rest or x.otherwise or x.clause.has("ALL") for x in read.rules)
    bare = [x for x in read.rules if x.is_bare and not x.clause.has("OPENER")]
    ends = read.rules[-1] if "THEN" in read.rules[-1].clause.links else None
    uncounted = {one.clause.stance.tokens[0].start for one in bare if one is not ends}
    for clause in split(words, LINKS):
        alone = len(kinds(clause) - LINKS) == len(clause[:-1] or clause) == 1
        varied = any(x.start in uncounted for x in clause) and len(read.rules) > 1 and not filled
        for one in (one for one in clause if one.kind == OTHER):
            beside = first.start - one.end < 8 and one.start - last.end < 8
            lone = alone or sum(abs(x.start - one.start) < 25 for x in strays) == 1
            in_the_list = one in strays and (not linked or (beside and lone))
            if in_the_list or (varied and not one.capital):
                raise Unplaced.of([one], "it is no stance")


def _check_bare(draft: Draft, rules: Sequence[Rule], strays: Sequence[Token]) -> None:
    """A stance that is only mentioned, or only paired with another, has no bout."""
    if len(draft.listed) == draft.total and len({x.sentence for x in draft.listed[1:]}) > 1:
        return  # a story, told bout by bout
    for before, rule in pairwise(rules):
        near = any(abs(one.start - rule.clause.stance.tokens[0].start) < 30 for one in strays)
        apart = rule.sentence != before.sentence and "THEN" not in rule.clause.links
        if rule.is_bare and near and apart and (before.bouts or rule.stance == draft.default):
            raise rule.clause.unplaced("for which bouts?")
    for rule, after in pairwise(rules):
        if not rule.is_bare or rule.clause.has("OPENER") or "THEN" in after.clause.links:
            continue
        start, end = rule.clause.stance.tokens[0].start, after.clause.stance.tokens[0].start
        in_prose = any(start - 30 < one.start < end for one in strays)
        another = any(x.otherwise or x.rest for x in rules) or not (after.tests or after.bouts)
        paired = after.is_bare and after.clause.links == {"AND"} and draft.open
        if (in_prose and another and rule.sentence != after.sentence) or paired:
            raise rule.clause.unplaced("for which bouts?")


def _finished(draft: Draft) -> Plan:
    every = frozenset(range(1, draft.total + 1))
    named, cases = dict(draft.named), list(dict.fromkeys(draft.cases))
    if draft.fixed:
        cases = [x if x.bouts else x._replace(bouts=every - draft.fixed) for x in cases]
        cases = cases if every - draft.fixed else [x for x in cases if x.bouts]
    _check_agree(cases, every)
    cases = _narrowest_first(cases, every)
    unnamed = sorted(draft.open) if not draft.default else []
    for bout in unnamed:
        plain = [x for x in cases if x.is_plain and (not x.bouts or bout in x.bouts)]
        by_lead = {x.lead: x.stance for x in reversed(plain)}
        if LEVEL in by_lead and (bout == 1 or len(by_lead) == len(SCORES)):
            named[bout] = by_lead[LEVEL]
        elif LEVEL in by_lead and not draft.named:
            named[bout] = by_lead[LEVEL]
            if not all(x.is_plain for x in cases) or len(by_lead) < 2:
                continue
            del named[bout]
    missing = [bout for bout in unnamed if bout not in named]
    only_whens = not named and all(x == Case(x.stance, x.lead) for x in cases)
    if only_whens and not draft.default and {x.lead for x in cases} <= {AHEAD, BEHIND}:
        return Plan((), tuple(cases))  # the standing stances go on
    if missing and not (draft.repeats and missing[0] > max(named, default=draft.total)):
        which = f"bout{'s' * (len(missing) > 1)} {listing(map(str, missing))}"
        raise Refused(f"no stance is given for {which}; give one for every bout from 1")
    by_bout = [named.get(bout, draft.default) for bout in sorted(every) if bout not in missing]
    while len(by_bout) > max(draft.named, default=1) and by_bout[-1] == by_bout[-2]:
        by_bout.pop()
    base = Plan(tuple(by_bout))
    level = [x for x in cases if x.is_plain and x.lead == LEVEL]
    idle = [x for x in level if all(base.stance(n, 0) == x.stance for n in x.bouts or every)]
    return Plan(base.by_bout, tuple(x for x in cases if x not in idle or idle != level))


def _check_agree(cases: Sequence[Case], every: frozenset[int]) -> None:
    for at, first in enumerate(cases):
        for second in cases[:at]:
            a, b = first.bouts or every, second.bouts or every
            clash = a & b and not (a < b or b < a) and first.stance != second.stance
            if clash and first[1:3] == second[1:3]:
                raise Refused(f'that case is given twice, as "{second}" and "{first}"; keep one')


def _narrowest_first(cases: Sequence[Case], every: frozenset[int]) -> list[Case]:
    """Where two cases both fit, the one that asks more is ridden; if equal, the first given."""

    def breadth(case: Case) -> tuple[int, ...]:
        width = 0 if case.lead == LEVEL else case.lead[1] - case.lead[0]
        return (
            -len(case.facts),
            case.is_plain,
            0 if case.is_plain else width,
            len(case.bouts or every),
        )

    return sorted(cases, key=breadth)
