"""Laying a plan's rules out over the bouts, with each run of conditions as one choice."""

from collections.abc import Sequence

from tiltyard.rulesets.kingdom.plan import LEVEL, SCORES, Case
from tiltyard.rulesets.kingdom.reading.draft import Draft, add_plain
from tiltyard.rulesets.kingdom.reading.rules import Rule

_ONE_OR_ALL = "for one bout, or for all? Name the bout, or use a new sentence"


def drafted(rules: Sequence[Rule], total: int) -> Draft:
    draft = Draft(total)
    waiting: list[tuple[Rule, int]] = []  # conditions that hold from some bout on, where it is open
    at = 0
    while at < len(rules):
        rule, end = rules[at], at + 1
        if rule.tests:
            end = _choice_end(rules, at)
            waiting += _add_choice(draft, rules, at, end)
        else:
            add_plain(draft, rules, at)
        at = end
    switches = rules[-1].clause.stance.tokens[0].before == "to"
    numbered = rules[-1].bouts and not (rules[-1].tests or switches)
    if numbered and draft.listed and draft.repeats and draft.open and not draft.default:
        raise rules[-1].clause.unplaced("and after that? Give a stance for every bout")
    for rule, start in waiting:
        bouts = {bout for bout in draft.open if bout >= start}
        if not bouts:
            raise rule.clause.unplaced("every bout has its stance already")
        draft.cases += _cases(draft, rule, bouts)
    return draft


def _choice_end(rules: Sequence[Rule], start: int) -> int:
    """Where a run of conditions for the same bouts ends, with any "otherwise"."""
    first, end = rules[start], start + 1
    for rule in rules[end:]:
        same = (rule.bouts, rule.rest) == (first.bouts, first.rest) or not rule.placed
        same &= rule.sentence == first.sentence or not (first.placed or rule.placed)
        closed = rule.sentence != first.sentence or "CLOSE" in rule.clause.links
        if first.clause.links & {"OPEN", "OR"} and closed and rule.tests:
            break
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
    more = end < len(rules) and _list_goes_on(draft, first, rules[end], bool(usual))
    in_list = draft.listed[-1:] == [rules[at - 1]] and rules[at - 1].sentence == first.sentence
    if in_list and len(draft.listed) > 1 and not first.placed:
        _check_is_one_item(choice, usual)
    bouts = set(first.bouts or (usual.bouts if usual else ()))
    if not (bouts or usual) and len(choice) == 1:
        bouts = _held_by(first.clause.replaces, draft)
    if usual and usual.closes:
        bouts = set(range(draft.total - (usual.count or 1) + 1, draft.total + 1))
    elif count := first.count or (usual.count if usual and draft.reached else 0):
        if draft.default and not draft.reached:
            raise first.clause.unplaced("a condition can't count bouts; name them")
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
            if usual and len(rules) == end - at and first.clause.opens_with != "where":
                draft.default = usual.stance  # "Boar in bout 5 if behind, otherwise Lion"
        return []
    if usual and not draft.reached and (more or usual.count):
        draft.cases += [case for rule in choice for case in _cases(draft, rule, set())]
        usual.otherwise = False
        add_plain(draft, rules, end - 1)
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


def _list_goes_on(draft: Draft, first: Rule, after: Rule, has_usual: bool) -> bool:
    """Whether `after` is the next in a list, where a choice that opens with `first` is one."""
    lines = {one.sentence for one in (*draft.listed, first)}
    by_line = len(lines) >= len(draft.listed) > 0 and bool(draft.open) and not first.placed
    chooses = has_usual and after.tests and "COMMA" in after.clause.links and not after.placed
    is_item = bool(after.is_bare or after.count or after.closes or chooses)
    return is_item and (by_line or after.sentence == first.sentence)


def _check_is_one_item(choice: Sequence[Rule], usual: Rule | None) -> None:
    """In "Lion, Lion, Boar if level. Eagle if not", the list may be for a level score."""
    first = choice[0]
    runs_on = choice[-1].sentence != first.sentence and first.clause.links <= {"COMMA"}
    if "OR" in first.clause.links if usual else runs_on:
        raise first.clause.unplaced(_ONE_OR_ALL)


def _held_by(stance: str, draft: Draft) -> set[int]:
    """The bouts that have this stance, if all have been given one and some another."""
    ridden = dict.fromkeys(draft.open, draft.default) | draft.named
    held = {bout for bout in ridden if ridden[bout] == stance}
    return held if all(ridden.values()) and len(held) < draft.total else set()


def _beside_a_list(draft: Draft, rule: Rule, more: bool) -> set[int]:
    """The bouts of a condition that stands in a list of stances; none, if it is for them all."""
    last, links = draft.listed[-1], rule.clause.links
    size = last.count or 1
    unless = rule.clause.has("UNLESS") and "THEN" in last.clause.links and draft.reached > 2
    if rule.is_aside and (more or unless or "OR" in links) and draft.reached > size - more:
        ends = not more and not last.count
        return set(range(draft.reached - size + 1, (draft.total if ends else draft.reached) + 1))
    one_short = draft.reached == draft.total - 1 and links <= {"COMMA"} and not last.count
    if more or (one_short and not rule.is_aside) or ("OPEN" in links and len(draft.listed) > 1):
        raise rule.clause.unplaced(_ONE_OR_ALL)
    return set()


def _cases(draft: Draft, rule: Rule, bouts: set[int]) -> list[Case]:
    where = frozenset(bouts if len(bouts) < draft.total else ())
    return [Case(draft.stance_of(rule), lead, facts, where) for lead, facts in rule.tests]
