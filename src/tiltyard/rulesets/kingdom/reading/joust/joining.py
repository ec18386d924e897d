"""Rules that finish the one before them, as one rule with it."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.phrases import STOP
from tiltyard.rulesets.kingdom.plan import LEVEL
from tiltyard.rulesets.kingdom.reading.joust.conditions import Test, covers_every_score
from tiltyard.rulesets.kingdom.reading.joust.rule import Place, Rule, Rules


def joined_up(rules: Rules, total: int) -> Rules:
    for at, (last, rule) in enumerate(pairwise(rules)):
        if joined := _turned(last, rule) or _filled(last, rule):
            return joined_up((*rules[:at], joined, *rules[at + 2 :]), total)
    return _with_a_usual_list(rules, total)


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


def _leave_it_the_rest(first: Rule, others: Sequence[Rule], total: int) -> bool:
    """As in "Eagle unless behind. If behind, Lion in 2-3 and Boar in 4-5"."""
    bouts = {bout for one in others for bout in one.place.bouts}
    are_alike = all(one.tests == others[0].tests and one.place.bouts for one in others)
    is_whole = are_alike and bouts >= {*range(2, total + 1)} and not first.place.is_given
    tests = [*first.tests, *others[0].tests]
    return is_whole and Test(LEVEL) in first.tests and covers_every_score(tests)


def _with_a_usual_list(rules: Rules, total: int) -> Rules:
    """A list for a level score, or after "otherwise", is the plan that the conditions vary."""
    first, *others = rules
    if others and all(one.tests for one in rules):
        is_level = first.tests == (Test(LEVEL),) and first.place.has("LISTED")
        is_usual = is_level or _leave_it_the_rest(first, others, total)
        return (first._replace(tests=()), *others) if is_usual else rules
    at = next((at for at, x in enumerate(rules) if not x.tests or x.place.is_given), 0)
    match rules[at : at + 2]:
        case [usual, after] if at and usual.is_plain and after.is_plain and after.gap < STOP:
            return *rules[:at], usual._replace(place=usual.place.without("ELSE")), *rules[at + 1 :]
    return rules
