"""Rules that finish the one before them, as one rule with it."""

from itertools import pairwise

from tiltyard.engine.reading.phrases import STOP
from tiltyard.rulesets.kingdom.plan import LEVEL
from tiltyard.rulesets.kingdom.reading.joust.conditions import Test
from tiltyard.rulesets.kingdom.reading.joust.rule import Place, Rule, Rules


def joined_up(rules: Rules) -> Rules:
    for at, (last, rule) in enumerate(pairwise(rules)):
        if joined := _turned(last, rule) or _filled(last, rule):
            return joined_up((*rules[:at], joined, *rules[at + 2 :]))
    return _with_a_usual_list(rules)


def _turned(cycle: Rule, rule: Rule) -> Rule | None:
    """As in "alternate Lion and Boar, Boar first"."""
    opens = rule.is_plain and (rule.place.has("OPENER") or rule.place.bouts == {1})
    if not (cycle.place.has("CYCLE") and opens and rule.stances[0] in cycle.stances):
        return None
    turn = cycle.stances.index(rule.stances[0])
    return cycle._replace(stances=cycle.stances[turn:] + cycle.stances[:turn])


def _filled(hole: Rule, rule: Rule) -> Rule | None:
    """As in "except the third. That one is Boar"."""
    fits = rule.place.bouts == hole.place.bouts if rule.place.bouts else rule.place.has("THAT")
    if hole.kind != "hole" or not fits:
        return None
    place = Place(hole.place.bouts, words=rule.place.words - {"THAT"})
    return rule._replace(place=place, phrases=hole.phrases + rule.phrases)


def _with_a_usual_list(rules: Rules) -> Rules:
    """A list for a level score, or after "otherwise", is the plan that the conditions vary."""
    first, *others = rules
    if others and all(one.tests for one in rules):
        is_level = first.tests == (Test(LEVEL),) and first.place.has("LISTED")
        return (first._replace(tests=()), *others) if is_level else rules
    at = next((at for at, x in enumerate(rules) if not x.tests or x.place.is_given), 0)
    match rules[at : at + 2]:
        case [usual, after] if at and usual.is_plain and after.is_plain and after.gap < STOP:
            return *rules[:at], usual._replace(place=usual.place.without("ELSE")), *rules[at + 1 :]
    return rules
