"""A plan as far as it has been read, and laying out the rules that have no condition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.plan import Case
from tiltyard.rulesets.kingdom.reading.conditions import bouts_in
from tiltyard.rulesets.kingdom.reading.rules import Rule
from tiltyard.text import plural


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
        if firm:
            self.lift(bouts)
        if firm or (self.cases and (self.default or rule.clause.has("ALL"))):
            self.fixed |= bouts

    def lift(self, bouts: set[int]) -> None:
        """Take these bouts out of the cases that name them."""
        kept = (one for one in self.cases if not one.bouts or one.bouts - bouts)
        self.cases = [one._replace(bouts=one.bouts - bouts) for one in kept]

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


def add_plain(draft: Draft, rules: Sequence[Rule], at: int) -> None:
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
        if len(draft.listed) == total:
            raise clause.unplaced("every bout has its stance already")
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
