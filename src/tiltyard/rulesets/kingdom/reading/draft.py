"""Laying a plan's rules out over the bouts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.plan import LEVEL, SCORES, Case
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.rules import Rule
from tiltyard.text import plural

_ONE_OR_ALL = "for one bout, or for all? Name the bout, or use a new sentence"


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
    onward: float = inf  # where a stance began that lasts until a later bout is named

    @property
    def open(self) -> set[int]:
        return set(range(1, self.total + 1)) - self.named.keys()

    def name(self, rule: Rule, bouts: set[int]) -> None:
        stance = self.stance_of(rule)
        overrides = rule.clause.has("EXCEPT") or "BUT" in rule.clause.links
        switches = rule.clause.stance.tokens[0].before == "to" and self.total not in bouts
        overrides |= min(bouts, default=0) > self.onward and not switches
        for bout in sorted(bouts):
            if self.named.get(bout, stance) != stance and not overrides:
                raise rule.clause.unplaced(f"bout {bout} is given twice; keep one")
            self.named[bout] = stance
        lasts = any(x.rule == "onward" and "end" not in x.tokens[-1].said for x in rule.clause.said)
        self.onward = min(bouts) if lasts and bouts else inf
        if rule.clause.stance.rule == "same":
            model = self._model(rule)
            self.cases += [
                x._replace(bouts=frozenset(bouts)) for x in self.cases if model in x.bouts
            ]
        self.reached = max(bouts, default=self.reached)
        firm = any(x.kind == "REGARDLESS" or x.tokens[0].said == "always" for x in rule.clause.said)
        if firm or (self.cases and (self.default or rule.clause.has("ALL"))):
            self.fixed |= bouts

    def stance_of(self, rule: Rule) -> str:
        phrase, bout = rule.clause.stance, self._model(rule)
        one_bout = phrase.tokens[1:] and not any(x.sort == "where" for x in rule.clause.after)
        known = bout in self.named and not rule.count and (one_bout or len(rule.bouts) < 2)
        return self.named[bout] if phrase.rule == "same" and known else rule.stance

    def _model(self, rule: Rule) -> int:
        """The bout that "the same" refers to."""
        phrase = rule.clause.stance
        return min(bouts_in(phrase, self.total)) if phrase.tokens[1:] else self.reached

    def set_default(self, rule: Rule) -> None:
        if self.default not in ("", rule.stance):
            raise rule.clause.unplaced(f"{self.default} has those bouts")
        self.default = rule.stance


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
    if any(one.tokens[0].value == "earlier" for one in clause.said):
        start = min(draft.named, default=1)
        if start == 1 or max(draft.named) - start >= len(draft.named):
            raise clause.unplaced("before which bout? Give the bouts by number")
        if max(draft.open) > start:
            if at != 1 or not rule.rest:
                raise clause.unplaced("before which bout? Give the bouts by number")
            rule.bouts = set(range(1, start))
    if rule.count and not rule.closes and draft.reached == total and clause.has("REST", "MIDDLE"):
        draft.reached = min(draft.open, default=total + 1) - 1  # it goes back to fill the gap
    goes_on = bool(later) and (later[0].is_bare or bool(later[0].count))
    if rule.bouts:
        draft.name(rule, rule.bouts)
        if "LAST" not in {one.kind for one in clause.said}:
            draft.repeats = len(rule.bouts) == 1 and not clause.has("ORD")
    elif rule.closes and not any(one.is_bare for one in later):
        size = rule.count or (total - draft.reached if draft.reached and not draft.default else 1)
        fills = any(x.clause.has("REST", "MIDDLE") or total - 1 in x.bouts for x in rules[at + 1 :])
        size = 1 if fills and not rule.count else size
        if not rule.count and size > 1 and len(draft.named) == 1 and draft.listed:
            raise clause.unplaced("from which bout? Give its number")
        if not (rule.count or fills or rules[at - 1].count) and draft.listed[-1:] == [
            rules[at - 1]
        ]:
            size, draft.default = 1, draft.default or rules[at - 1].stance
        draft.name(rule, set(range(total - max(size, 1) + 1, total + 1)))
    elif not rule.count and (rule.rest or clause.has("ALL") or (rule.otherwise and not goes_on)):
        if (
            {one.stance for one in draft.listed} - {rule.stance}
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
        follows = "THEN" in clause.links and rule.sentence == rules[at - 1].sentence
        if draft.listed and clause.has("OPENER") and not follows:
            raise clause.unplaced("bout 1 has its stance already")
        if draft.default and (rule.is_bare or not (clause.has("OPENER", "EXCEPT") or draft.named)):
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
    more = end < len(rules) and (rules[end].sentence == first.sentence or _is_an_item(draft, first))
    chooses = more and usual and rules[end].tests and "COMMA" in rules[end].clause.links
    more = more and bool(
        rules[end].is_bare
        or rules[end].count
        or rules[end].closes
        or (chooses and not rules[end].placed)
    )
    in_list = bool(draft.listed) and draft.listed[-1] is rules[at - 1]
    in_list = in_list and rules[at - 1].sentence == first.sentence
    runs_on = choice[-1].sentence != first.sentence and first.clause.links <= {"COMMA"}
    doubled = usual and "OR" in first.clause.links  # the list's stance is the usual one already
    if (
        in_list
        and not first.placed
        and len(draft.listed) > 1
        and (doubled or (runs_on and not usual))
    ):
        raise first.clause.unplaced(_ONE_OR_ALL)
    bouts = set(first.bouts or (usual.bouts if usual else ()))
    if goes := first.clause.replaces:
        ridden = dict.fromkeys(draft.open, draft.default) | draft.named
        held = {bout for bout, stance in ridden.items() if stance == goes}
        if (
            all(ridden.values())
            and not bouts
            and not usual
            and len(choice) == 1
            and len(held) < draft.total
        ):
            bouts = held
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


def _is_an_item(draft: Draft, rule: Rule) -> bool:
    """Whether it stands in a list that has a line, or a sentence, for each bout."""
    lines = {one.sentence for one in (*draft.listed, rule)}
    return len(lines) >= len(draft.listed) > 0 and bool(draft.open) and not rule.placed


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
