"""What makes a reading unsound, though the grammar allows it."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.phrases import STOP
from tiltyard.rulesets.kingdom.plan import STANCES
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout
from tiltyard.rulesets.kingdom.reading.joust.plans import clash, plan_from, ridden, situations
from tiltyard.rulesets.kingdom.reading.joust.rule import WHICH_BOUTS, Rule

_OTHERWISE = "and otherwise? Give a stance for every bout"


def check_rules(rules: Sequence[Rule]) -> None:
    """Each rule leans only on what is there, and follows from the one before."""
    plain = [one for one in rules if one.is_plain]
    cases = [one for one in rules if one.tests]
    for rule in rules:
        place = rule.place
        if rule.kind == "hole":
            raise rule.unplaced("say what to ride in the bouts that are left out")
        if place.has("IFSO") or (rule.is_plain and place.has("THAT", "ANY") and not place.bouts):
            raise rule.unplaced(WHICH_BOUTS)
        if place.has("TALLY") and any(one.place.bouts for one in plain):
            raise rule.unplaced('that bout, or so many? Write "in bout 2" or "x2"')
        if place.has("MOSTLY") and (place.bouts or len(rules) == 1):
            raise rule.unplaced(_OTHERWISE)
        is_lone = cases == [rule] and not (place.bouts or any(x.is_other for x in plain))
        if place.has("IMPLIED") and is_lone:
            raise rule.unplaced('if that is a condition, write "if"')
    if rules[0].place.has("REST", "ELSE", "LATER", "NEXT", "THAT") and not rules[0].place.bouts:
        raise rules[0].unplaced("and before that? Give a stance for every bout")
    for last, rule in pairwise(rules):
        if why := (_fault_of_case if rule.tests else _fault_of_plain)(last, rule):
            raise rule.unplaced(why)


def _fault_of_case(last: Rule, rule: Rule) -> str:
    end = rule.phrases[-1]
    trails = end.kind == "PLACE" and rule.place.bouts and end.links and rule.gap < STOP
    if last.tests and not last.place.is_given and trails:
        return "are those bouts for one condition, or for each? Put them first"
    opens = rule.phrases[0].tokens[0].kind == "ELSE" and (last.tests or last.place.bouts)
    if rule.place.has("ELSE") and not opens:
        return '"otherwise" needs a condition before it'
    return ""


def _fault_of_plain(last: Rule, rule: Rule) -> str:
    place, links = rule.place, rule.links
    if "OR" in links and not place.has("ELSE"):
        return "choose one stance, or say when to ride each"
    if last.is_plain and last.place.has("ONWARD") and not last.place.bouts and rule.is_bare:
        return WHICH_BOUTS
    if not place.is_given and ("SO" in links or (last.kind == "ban" and "AND" in links)):
        return "name only the stances to ride"
    if place.has("ELSE") and last.is_bare and not (last.tests or place.bouts):
        return '"otherwise" needs a condition before it'
    if place.has("ELSE") and last.tests and not (last.place.is_given or place.bouts):
        return "in those bouts, or in the others? Give their numbers"
    unless = any(one.kind == "UNLESS" for one in last.phrases) and not last.supposes
    answers = "BUT" in links or (unless if "THEN" in links else last.place.bouts)
    if last.tests and rule.is_bare and answers and not place.has("CHOICE"):
        return WHICH_BOUTS
    covers = place.has("ALL") and not (place.bouts or place.has("REST") or "THEN" in links)
    opens = place.has("OPENER") and not links & {"BUT", "EXCEPT"}
    if last.is_bare and last.stances != rule.stances and (covers or opens):
        return "some of those bouts have another stance already"
    return ""


def check_plan(rules: Sequence[Rule], layout: Layout, total: int) -> None:
    """Each stance that is ordered is ridden, and none that is ruled out."""
    plan = plan_from(layout, total)
    if "EXCEPT" in rules[0].links:
        raise rules[0].unplaced("give the usual stance first, and then its exceptions")
    if not plan.by_bout and (not plan.cases or STANCES in plan.fields(total)):
        raise rules[0].unplaced(_OTHERWISE)
    if len(rules) == 1 and rules[0].place.has("OPENER") and layout.assumed:
        raise rules[0].unplaced("and after that? Give a stance for every bout")
    if cases := clash(plan, total):
        raise rules[-1].unplaced('that case is given twice, as "{}" and "{}"'.format(*cases))
    stances = {ridden(plan, one) for one in situations([plan], total)}
    for rule in rules:
        if rule.kind == "swap" or (rule.replaces and not rule.tests):
            raise rule.unplaced("write the changed order in full")
        if rule.is_plain and rule.place.has("OPENER") and plan.stance(1, 0) not in rule.stances:
            raise rule.unplaced("the conditions leave no room for it")
        if rule.kind == "ban" and stances & {*rule.stances}:
            raise rule.unplaced("the plan rides it too")
        if rule.kind == "ride" and {x for x in rule.stances if isinstance(x, str)} - stances:
            raise rule.unplaced("the rest of the plan leaves no room for it")
