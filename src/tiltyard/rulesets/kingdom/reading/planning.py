"""From a plan's words to the plan: a stance for each bout, and the cases that override it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tiltyard.engine.reading.grammar import phrases
from tiltyard.engine.reading.remarks import versions
from tiltyard.engine.reading.words import Token, Unplaced
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.plan import AHEAD, BEHIND, LEVEL, SCORES, Case, Plan
from tiltyard.rulesets.kingdom.reading.attaching import Phrase, attach
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.joust_words import ready
from tiltyard.rulesets.kingdom.reading.rules import Rule, rules_of
from tiltyard.text import listing, plural

MOST_STANCES = 60  # named in one order


@dataclass
class Draft:
    total: int
    named: dict[int, str] = field(default_factory=dict)  # bouts that were given a stance
    default: str = ""
    cases: list[Case] = field(default_factory=list)
    fixed: set[int] = field(default_factory=set)  # bouts in which no general case holds
    listed: list[Rule] = field(default_factory=list)  # those that count by their place in a list
    repeats: bool = False  # whether the last stance goes on to the end
    reached: int = 0

    @property
    def open(self) -> set[int]:
        return set(range(1, self.total + 1)) - self.named.keys()

    def name(self, rule: Rule, bouts: set[int]) -> None:
        stance = self.stance_of(rule)
        overrides = rule.clause.has("EXCEPT") or "BUT" in rule.clause.links
        for bout in sorted(bouts):
            if self.named.get(bout, stance) != stance and not overrides:
                raise rule.clause.unplaced(f"bout {bout} is given twice; keep one")
            self.named[bout] = stance
        self.reached = max(bouts, default=self.reached)
        if rule.clause.has("REGARDLESS", "ALL") or (self.cases and self.default):
            self.fixed |= bouts if rule.clause.has("REGARDLESS") or self.cases else set()

    def stance_of(self, rule: Rule) -> str:
        phrase = rule.clause.stance
        if phrase.rule != "same":
            return rule.stance
        bout = min(bouts_in(phrase, self.total)) if phrase.tokens[1:] else self.reached
        if bout not in self.named or rule.count or len(rule.bouts) > 1:
            raise rule.clause.unplaced("the same as what? Name the stance")
        return self.named[bout]

    def set_default(self, rule: Rule) -> None:
        if self.default not in ("", rule.stance) or rule.clause.stance.rule == "same":
            raise rule.clause.unplaced(f"{self.default or 'another stance'} has those bouts")
        self.default = rule.stance


def read_plan(tokens: Sequence[Token], total: int) -> Plan:
    if sum(one.kind in ("STANCE", "SAME") for one in tokens) > MOST_STANCES:
        raise Refused(f"that names over {MOST_STANCES} stances; a joust has {total} bouts")
    draft = Draft(total)
    banned: list[Phrase] = []
    for afresh, words in versions(tokens, {"STANCE"}):
        words, strays = ready(words)
        parsed = [Phrase(*one) for one in phrases(__package__, "joust", words)]
        banned = [one for one in parsed if one.rule == "banned"]
        for one, after in pairwise(parsed):
            if one.rule == "banned" and after.rule not in ("link", "banned", "stance"):
                raise Unplaced.of(one.tokens + after.tokens, "say what to ride, and when")
        replaced = [one.tokens[1].value for one in parsed if one.rule == "replaced"]
        parsed = [one for one in parsed if one.rule not in ("banned", "replaced")]
        rules = rules_of(attach(_without_keeps(parsed)), total)
        if not rules:
            raise Unplaced.of(words or tokens, "say what to ride")
        if replaced and len(rules) == 1 and rules[0].is_bare and len(draft.named) > 1:
            draft.named = {
                n: rules[0].stance if x in replaced else x for n, x in draft.named.items()
            }
            continue
        new = _drafted(rules, total)
        _check_list(new, strays)
        _check_bare(new, rules, strays)
        draft = _corrected(draft, new, rules[0], afresh)
    plan = _finished(draft)
    for phrase in banned:
        if phrase.tokens[1].value in (*plan.by_bout, *(case.stance for case in plan.cases)):
            raise Unplaced.of(phrase.tokens, "the plan rides it too")
    return plan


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


def _drafted(rules: Sequence[Rule], total: int) -> Draft:
    draft = Draft(total)
    waiting: list[tuple[Rule, int]] = []  # conditions that hold from some bout on, where it is open
    at = 0
    while at < len(rules):
        rule, end = rules[at], at + 1
        if rule.tests:
            end = _choice_end(rules, at)
            waiting += _add_choice(draft, rules, at, end)
        else:
            _add_plain(draft, rules, at)
        at = end
    for rule, start in waiting:
        bouts = {bout for bout in draft.open if bout >= start}
        if not bouts:
            raise rule.clause.unplaced("every bout has its stance already")
        draft.cases += _cases(draft, rule, bouts)
    return draft


def _add_plain(draft: Draft, rules: Sequence[Rule], at: int) -> None:
    rule, clause, total = rules[at], rules[at].clause, draft.total
    later = [one for one in rules[at + 1 :] if not one.tests]
    if "OR" in clause.links and not rule.otherwise:
        raise clause.unplaced("choose one stance, or say when to ride each")
    if rule.otherwise and not any(one.tests or one.placed for one in rules):
        raise clause.unplaced('"otherwise" needs a condition before it')
    goes_on = bool(later) and (later[0].is_bare or bool(later[0].count))
    if rule.bouts:
        draft.name(rule, rule.bouts)
        if "LAST" not in {one.kind for one in clause.said}:
            draft.repeats = len(rule.bouts) == 1 and not clause.has("ORD")
    elif rule.closes and not any(one.is_bare for one in later):
        size = rule.count or (total - draft.reached if draft.reached and not draft.default else 1)
        if not rule.count and size > 1 and len(draft.named) == 1 and draft.listed:
            raise clause.unplaced("from which bout? Give its number")
        if not rule.count and draft.listed and draft.listed[-1] is rules[at - 1]:
            size, draft.default = 1, draft.default or rules[at - 1].stance
        draft.name(rule, set(range(total - max(size, 1) + 1, total + 1)))
    elif not rule.count and (rule.rest or clause.has("ALL") or (rule.otherwise and not goes_on)):
        if (
            draft.listed
            and clause.has("ALL")
            and not (rule.rest or "THEN" in clause.links)
            and not (draft.listed[-1].count or draft.listed[-1].clause.has("OPENER"))
        ):
            raise clause.unplaced("some bouts have another stance already")
        if not draft.open and not draft.default:
            raise clause.unplaced("every bout has its stance already")
        draft.set_default(rule)
        draft.fixed |= draft.open if clause.has("REGARDLESS") and draft.named else set()
    elif rule.is_bare and _is_the_usual(draft, rules, at):
        draft.set_default(rule)
    else:
        bouts = set(range(draft.reached + 1, draft.reached + (rule.count or 1) + 1))
        if max(bouts) > total:
            stances = max(bouts) + sum(one.count or one.is_bare for one in later)
            raise Refused(f"that is {stances} stances for {plural(total, 'bout')}; drop the rest")
        if draft.default and rule.is_bare:
            raise clause.unplaced(f"for which bouts? {draft.default} has them all")
        draft.name(rule, bouts)
        draft.listed.append(rule)
        draft.repeats = not rule.count
        if (
            rule.is_bare
            and later
            and not goes_on
            and not later[0].closes
            and at
            and not any(one.rest or one.otherwise or one.clause.has("ALL") for one in later)
        ):
            del draft.named[draft.reached]  # "then Eagle" lasts until another bout is named
            draft.default = rule.stance
            taken = {bout for one in later for bout in one.bouts}
            draft.named |= {} if draft.reached in taken else {draft.reached: rule.stance}


def _is_the_usual(draft: Draft, rules: Sequence[Rule], at: int) -> bool:
    """Whether a stance with no bouts stands for all that the others don't name."""
    others = [one for one in rules if one is not rules[at] and not one.tests]
    if rules[at].clause.has("OPENER") or any(x.is_bare or x.count or x.rest for x in others):
        return False
    if any(
        (one.otherwise and not one.bouts) or (one.clause.has("ALL") and not one.bouts)
        for one in others
    ):
        return False
    return (not draft.named and (bool(others) or len(rules) > 1)) or draft.reached == draft.total


def _choice_end(rules: Sequence[Rule], start: int) -> int:
    """Where a run of conditions for the same bouts ends, with any "otherwise"."""
    first, end = rules[start], start + 1
    for rule in rules[end:]:
        same = (rule.bouts, rule.rest) == (first.bouts, first.rest) or not rule.placed
        same &= rule.sentence == first.sentence or not (first.placed or rule.placed)
        if rule.otherwise and not rule.tests:
            return end + (same or (not first.placed and _ends_its_sentence(rules, end)))
        if not (rule.tests and same) or (first.placed and not rule.placed):
            break
        end += 1
    return end


def _ends_its_sentence(rules: Sequence[Rule], at: int) -> bool:
    last = at + 1 == len(rules) or rules[at + 1].sentence != rules[at].sentence
    return last and not any(one.sort == "where" for one in rules[at].clause.before)


def _add_choice(draft: Draft, rules: Sequence[Rule], at: int, end: int) -> list[tuple[Rule, int]]:
    """Conditions, and what to ride if none is met. Gives those whose bouts are not yet known."""
    choice, first = list(rules[at:end]), rules[at]
    usual = choice.pop() if not choice[-1].tests else None
    leads = {test.lead: one for one in choice for test in one.tests if not test.facts}
    whole = usual or (leads[LEVEL] if leads.keys() >= {*SCORES.values()} else None)
    then = "THEN" in first.clause.links
    more = end < len(rules) and rules[end].sentence == first.sentence
    more = more and (rules[end].is_bare or bool(rules[end].count or rules[end].closes))
    in_list = bool(draft.listed) and draft.listed[-1] is rules[at - 1]
    in_list = in_list and rules[at - 1].sentence == first.sentence
    bouts = set(first.bouts or (usual.bouts if usual else ()))
    if first.closes or (usual and usual.closes):
        bouts = set(range(draft.total - (first.count or 1) + 1, draft.total + 1))
    elif count := first.count or (usual.count if usual and draft.reached else 0):
        bouts = set(range(draft.reached + 1, draft.reached + count + 1))
    elif not bouts and whole and more and draft.reached:
        bouts = {draft.reached + 1}
    elif not bouts and in_list and not whole and not first.rest:
        bouts = _beside_a_list(draft, first, more)
    if bouts and max(bouts) > draft.total:
        raise first.clause.unplaced(f"the bouts run from 1 to {draft.total}")
    if bouts:
        draft.cases += [case for rule in choice for case in _cases(draft, rule, bouts)]
        if whole:
            fixed, whole.bouts = set(draft.fixed), bouts
            draft.named |= dict.fromkeys(bouts, draft.stance_of(whole))
            draft.reached, draft.repeats, draft.fixed = max(bouts), False, fixed
            if usual and len(rules) == end - at and first.clause.after:
                draft.default = usual.stance  # "Boar in bout 5 if behind, otherwise Lion"
        return []
    if usual and not draft.reached and (more or usual.count):
        draft.cases += [case for rule in choice for case in _cases(draft, rule, set())]
        usual.otherwise = False
        _add_plain(draft, rules, end - 1)
        return []
    if whole and (usual or (draft.open and not draft.default)):
        if draft.default and not draft.named and rules[0].is_bare:
            draft.named, draft.default = {1: draft.default}, ""
        draft.set_default(whole)
        return [(rule, 1) for rule in choice]
    if first.rest or (then and draft.reached):
        return [(rule, draft.reached + 1 if then else 1) for rule in choice]
    draft.cases += [case for rule in choice for case in _cases(draft, rule, set())]
    return []


def _beside_a_list(draft: Draft, rule: Rule, more: bool) -> set[int]:
    """The bouts of a condition that stands in a list of stances; none, if it is for them all."""
    last, links = draft.listed[-1], rule.clause.links
    size = last.count or 1
    if rule.is_aside and (more or "OR" in links) and draft.reached > size - more:
        ends = not more and not last.count
        return set(range(draft.reached - size + 1, (draft.total if ends else draft.reached) + 1))
    one_short = draft.reached == draft.total - 1 and links <= {"COMMA"} and not last.count
    if more or (one_short and not rule.is_aside) or ("OPEN" in links and len(draft.listed) > 1):
        raise rule.clause.unplaced("for one bout, or for all? Name the bout, or use a new sentence")
    return set()


def _cases(draft: Draft, rule: Rule, bouts: set[int]) -> list[Case]:
    where = frozenset(bouts if len(bouts) < draft.total else ())
    return [Case(draft.stance_of(rule), lead, facts, where) for lead, facts in rule.tests]


def _check_list(draft: Draft, strays: Sequence[Token]) -> None:
    """In a list that stops short, an unknown word may have been meant for a stance."""
    if not strays or not draft.listed or not draft.open:
        return
    first, last = (draft.listed[at].clause.stance.tokens[0] for at in (0, -1))
    linked = all("THEN" in one.clause.links for one in draft.listed[1:])
    for stray in strays:
        beside = first.start - stray.end < 8 and stray.start - last.end < 8
        lone = sum(abs(one.start - stray.start) < 25 for one in strays) == 1
        if (beside and lone) or not linked:
            raise Unplaced.of([stray], "it is no stance")


def _check_bare(draft: Draft, rules: Sequence[Rule], strays: Sequence[Token]) -> None:
    """A stance that is only mentioned, or only paired with another, has no bout."""
    if len(draft.listed) == draft.total:
        return
    for rule, after in pairwise(rules):
        if not rule.is_bare or rule.clause.has("OPENER") or "THEN" in after.clause.links:
            continue
        start, end = rule.clause.stance.tokens[0].start, after.clause.stance.tokens[0].start
        in_prose = any(start - 30 < one.start < end for one in strays)
        another = any(x.otherwise or x.rest for x in rules) or not (after.tests or after.bouts)
        paired = after.is_bare and after.clause.links == {"AND"} and draft.open
        if (in_prose and another and rule.sentence != after.sentence) or paired:
            raise rule.clause.unplaced("for which bouts?")


def _corrected(old: Draft, new: Draft, first: Rule, afresh: bool) -> Draft:
    if not (old.named or old.default or old.cases):
        return new
    one_stance = len(new.listed) == 1 and new.listed[0].is_bare and not new.cases
    was_one = len({*old.named.values(), old.default} - {""}) == 1 and not old.cases
    if not new.open or (new.default and not first.rest) or (new.listed and (afresh or was_one)):
        if old.cases and not new.cases and not afresh and not first.clause.has("ALL", "REGARDLESS"):
            raise first.clause.unplaced("do the conditions still hold? Write the order in full")
        return new
    if new.listed or new.default or one_stance:
        raise first.clause.unplaced("what does it replace? Write the changed order in full")
    if old.named and old.repeats and not old.default:
        old.default = old.named[max(old.named)]
    old.named |= new.named
    old.fixed |= new.fixed
    changed = {case[1:] for case in new.cases}
    old.cases = new.cases + [case for case in old.cases if case[1:] not in changed]
    return old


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
