"""Why a sound reading may still not be what the player meant."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tiltyard.engine.reading.phrases import BUT, COMMA, DASH, STOP
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout
from tiltyard.rulesets.kingdom.reading.joust.phrasing import is_a_label
from tiltyard.rulesets.kingdom.reading.joust.plans import plan_from, ridden, situations
from tiltyard.rulesets.kingdom.reading.joust.rule import WHICH_BOUTS, Rule

_HOW_LONG = "in that bout, or from then on? Give the bouts by number"


def doubts(rules: Sequence[Rule], layout: Layout, total: int) -> Iterator[Unplaced]:
    plan = plan_from(layout, total)
    met = {(one[0], ridden(plan, one)) for one in situations([plan], total)}
    for bout, stance in layout.stances.items():
        in_a_run = bout == 1 and layout.stances.get(2) == stance
        if (bout, stance) not in met and bout not in layout.unsaid and not in_a_run:
            yield rules[-1].unplaced(f"it leaves no room for {stance} in bout {bout}")
    for last, rule in pairwise(rules):
        if rule.tests and rule.links == {"COMMA"} and _may_be_for_more(last, rule, layout):
            yield rule.unplaced(WHICH_BOUTS)
    for last, rule in (one for one in pairwise(rules) if one[1].is_plain):
        if _may_share_a_condition(last, rule):
            yield rule.unplaced("at any score, or on that condition? Use a full stop")
        if _may_share_bouts(last, rule):
            yield rule.unplaced(WHICH_BOUTS)
        counts = [one for one in rule.phrases[1:] if one.form == "count"]
        if last.is_bare and counts and (counts[0].gap > DASH or rule.links == {"AND"}):
            yield rule.unplaced("is the count for one stance, or both? Write them out")
        if rule.place.has("SWITCH") and _may_last(rule, rules, layout):
            yield rule.unplaced(_HOW_LONG)
        if _breaks_a_cycle(last, rule, layout, total):
            yield rule.unplaced("by turns to the end, or not? Write the stances out")
    yield from (one.unplaced(_HOW_LONG) for one in rules if _may_go_on(one, rules, total))


def _may_be_for_more(last: Rule, case: Rule, layout: Layout) -> bool:
    """As in "Lion for two, then Boar, Eagle if ahead"."""
    is_placed = any(one.kind == "PLACE" for one in case.phrases) or not case.place.has("THAT")
    is_a_part = last.is_bare and 2 not in layout.bouts.get(last, ())
    return is_a_part and last.links == {"COMMA", "THEN"} and not is_placed


def _may_share_a_condition(last: Rule, rule: Rule) -> bool:
    """As in "if behind, Lion in 4 and Boar in 5", and "Eagle if ahead. Only Eagle in 5"."""
    is_open = last.supposes and not last.place.has("CHOICE") and rule.gap <= COMMA
    narrows = rule.phrases[0].follows("only") and bool(last.tests) and last.stances == rule.stances
    narrows |= bool(last.tests and "EXCEPT" in rule.links and last.place.is_given)
    return narrows or (is_open and not (rule.is_other or rule.place.has("REGARDLESS")))


def _may_share_bouts(last: Rule, rule: Rule) -> bool:
    """As in "bouts 1-3: Lion, Boar", and "bout 1: Lion and Boar"."""
    heads = last.is_plain and last.phrases[-1].kind == "STANCE"
    has_room = len(last.place.bouts) > (0 if rule.links == {"AND"} else 1)
    return heads and has_room and rule.is_bare and rule.gap < STOP and "THEN" not in rule.links


def _may_last(switch: Rule, rules: Sequence[Rule], layout: Layout) -> bool:
    """As a switch in bout 3 may, if bout 4 is not named after it. So may what it goes back from."""
    if len(switch.place.bouts) != 1:
        return False
    (bout,) = switch.place.bouts
    earlier = {n for one in rules[: rules.index(switch)] for n in layout.bouts.get(one, ())}
    aside = switch.gap >= BUT and "THEN" not in switch.links and rules[0].is_bare
    back = layout.stances.get(bout - 1) in switch.stances
    return bout + 1 in earlier or back or (aside and bout + 1 in layout.assumed)


def _may_go_on(rule: Rule, rules: Sequence[Rule], total: int) -> bool:
    """As it may after "by bout 3" and "come round 4", unless the next bout has words of its own."""
    says_when = any(one.kind == "PLACE" and one.follows("by", "come") for one in rule.phrases)
    says_when |= bool(rule.tests) and rule.place.has("SWITCH") and not rule.place.has("THAT")
    if not says_when or len(rule.place.bouts) != 1 or total in rule.place.bouts:
        return False
    (bout,) = rule.place.bouts
    later = (one.place for one in rules[rules.index(rule) + 1 :])
    lasts = rule.is_plain and rule.place.has("SWITCH")
    return not (lasts or any(bout + 1 in one.bouts for one in later))


def _breaks_a_cycle(cycle: Rule, rule: Rule, layout: Layout, total: int) -> bool:
    """As "alternate Lion and Boar, ending on Boar" would, unless it is to begin with Boar."""
    ends = cycle.place.has("CYCLE") and rule.place.has("CLOSER") and not rule.place.size
    is_apart = rule.links & {"BUT", "EXCEPT", "THEN"}
    return ends and not is_apart and layout.stances.get(total - 1) in rule.stances


def is_strained(rules: Sequence[Rule]) -> bool:
    """As it is to part "otherwise" from its condition, or to read "b1 Lion b2" as Lion in 2."""
    stray = any(x.tests and y.place.has("ELSE") and not y.place.bouts for x, y in pairwise(rules))
    ends = (one.phrases[-1] for one in rules)
    mixes = is_a_label(rules[0].phrases[0]) and any(is_a_label(x) and not x.links for x in ends)
    cuts = any(_cuts_a_block(last, rule) for last, rule in pairwise(rules))
    return stray or mixes or cuts or any(one.place.has("STRAINED") for one in rules)


def _cuts_a_block(last: Rule, rule: Rule) -> bool:
    """As to leave Eagle out of the condition in "If ahead: Boar in 2-3, Eagle in 4-5"."""
    said = [one for one in last.phrases if one.kind != "IF"]
    is_headed = said[0].kind == "TEST" and any(one.links == {"COLON"} for one in said[1:2])
    is_listed = bool(last.place.bouts and rule.place.bouts) and rule.gap <= COMMA
    return is_headed and is_listed and rule.is_plain and not rule.place.has("REGARDLESS")
