"""Words of a message that its plan did not use. They must not be able to change it."""

from collections.abc import Sequence, Set
from itertools import pairwise

from tiltyard.engine.reading.words import LINKS, OTHER, SENTENCE_ENDS, Token, Unplaced, kinds, split
from tiltyard.rulesets.kingdom.reading.draft import Draft
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS, TESTS
from tiltyard.rulesets.kingdom.reading.rules import Rule

_BY_NUMBER = "if that is part of the plan, name its stance and give its bouts by number"
_BEFORE_NO_BOUT = ("those", "these", "(", "day")
_PLACES = {"NUM", "ORD", "LAST", "MIDDLE", "OPENER", "CLOSER", "PENULTIMATE", "ENDS"}


def check_leftovers(
    message: Sequence[Token], used: Set[int], rules: Sequence[Rule], draft: Draft
) -> None:
    """`used` has the start of each word that was parsed."""
    leans = draft.open and draft.named  # on "the rest", or on the last stance to repeat
    tests = {word.start for rule in rules if rule.tests for word in rule.clause.words}
    begun = after_a_test = corrects = False
    for sentence in split(message, SENTENCE_ENDS):
        tested = any(one.start in tests for one in sentence)
        corrects |= begun and "FIX" in kinds(sentence)
        is_early = not (begun or any(one.start in used for one in sentence))
        if is_early and draft.open and _may_be_a_plan(sentence):
            raise Unplaced.of(sentence, _BY_NUMBER)
        for clause in split(sentence, LINKS):
            if any(one.start in used for one in clause):
                _check_is_plain(clause if tested else [])
                begun = True
                continue
            found = _telling_kinds(clause)
            amends = begun and _may_amend(found, corrects, "STANCE" in kinds(sentence))
            narrows = tested and found & {"BOUT", "STANCE"}
            copies = (tested or after_a_test) and found & {"NUM", "ORD", "SAME"}
            if amends or narrows or copies or (leans and _may_fill(clause, begun)):
                raise Unplaced.of(clause, _BY_NUMBER)
        after_a_test |= tested


def _may_amend(found: set[str], corrects: bool, beside_a_stance: bool) -> bool:
    """Of a clause, once the plan has begun."""
    rides = "STANCE" in found and "NOT" not in found
    supposes = found & (TESTS | CONDITIONS) and "GOES_ON" not in found
    return bool((rides and (corrects or found & _PLACES)) or (supposes and beside_a_stance))


def _may_fill(clause: Sequence[Token], begun: bool) -> bool:
    """Whether it may speak of a bout that the plan does not name."""
    found = _telling_kinds(clause)
    if begun:
        again = OTHER not in found and any(one.said == "again" for one in clause)
        return again or bool(found & _PLACES)
    plain = "BOUT" in found or found <= _PLACES | LINKS
    return plain and bool(found & _PLACES) and "REMARK" not in found


def _may_be_a_plan(sentence: Sequence[Token]) -> bool:
    """It places a stance, and is not about the past, the opponent or a choice that is open."""
    found = _telling_kinds(sentence)
    musing = found & {"REMARK", "THEY", "PERSON", "NOT", "VAGUE", "QUERY", "FIX"}
    return "STANCE" in found and bool(found & _PLACES) and not musing


def _telling_kinds(words: Sequence[Token]) -> set[str]:
    """ "One caveat", "those two", "two (2)" and "(b)" name no bout."""
    idle = {x for x, after in pairwise(words) if (x.said, after.kind) == ("one", OTHER)}
    idle |= {x for x in words if x.kind == "NUM" and not 0 < x.value < 10}
    idle |= {x for x in words if x.kind in ("NUM", "BOUT") and x.before in _BEFORE_NO_BOUT}
    return kinds({*words} - idle)


def _check_is_plain(clause: Sequence[Token]) -> None:
    """As "the late bouts", "I leave Lion" and "the last of those" are not, beside a condition."""
    for one, after in pairwise(clause):
        described = one.kind == OTHER and after.kind in ("STANCE", "BOUT", "UP", "DOWN")
        spoken_of = (one.kind, after.kind) == ("STANCE", OTHER) and one.before == "a"
        if (described or spoken_of) and one.end + 1 == after.start:
            raise Unplaced.of(clause, "if that is part of the plan, say it in plainer words")
        picks = one.said == "of" and after.said in ("those", "these", "them")
        if picks and kinds(clause) & {"NUM", "ORD", "LAST"}:
            raise Unplaced.of(clause, "give those bouts by number")
