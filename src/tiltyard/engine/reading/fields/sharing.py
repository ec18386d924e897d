"""Two choices side by side, where a name or a denial may be meant for both."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.fields.builder import Choice
from tiltyard.engine.reading.fields.vocabulary import OPTIONS
from tiltyard.engine.reading.phrases import COMMA
from tiltyard.engine.reading.tokens import Unplaced


def doubt_of_sharing(choices: Sequence[Choice]) -> Unplaced | None:
    for last, choice in pairwise(choices):
        if _may_share_a_person(last, choice):
            return choice.unplaced("whose is that? Give each person's order by itself")
        if _may_share_a_denial(last, choice) or _is_signed(last, choice):
            return choice.unplaced('is the denial for both? Write "yes" or "no" for each')
    return None


def _may_share_a_person(last: Choice, choice: Choice) -> bool:
    """As in "Abe goes wild" and "Ann and Abe rally"."""
    if last.is_denied or choice.is_denied or bool(last.field) == bool(choice.field):
        return False
    first, verb = choice.phrases[0], choice.phrases[-1].tokens[0]
    shares = first.links == {"AND"} and first.kind == "PERSON" and not verb.said.endswith("s")
    return first.gap < COMMA or (shares and not last.field)


def _may_share_a_denial(last: Choice, choice: Choice) -> bool:
    """As in "don't spare and pull blows", "no mercy/pulling" and "mercy and pulling: no"."""
    first, opening = choice.phrases[0], last.phrases[0]
    is_tight = bool(first.links) and first.touches(last.phrases[-1])
    if choice.phrases[-1].kind == "ANSWER" and choice.value == "no":
        return (is_tight or first.links == {"AND"}) and last.value == "yes" and not last.phrases[1:]
    if is_tight:
        return _is_bare(choice) and opening.kind in ("NOT", "ANSWER")
    return first.links == {"AND"} and _is_bare(choice) and opening.kind == "NOT"


def _is_signed(last: Choice, choice: Choice) -> bool:
    """In "-mercy +pull" the plus is no "and", and so the dash may be no bullet."""
    word = choice.phrases[0].tokens[0]
    return word.before == "+" and word.start == last.phrases[-1].tokens[-1].end + len(" +")


def _is_bare(choice: Choice) -> bool:
    first, *others = choice.phrases
    return first.kind in OPTIONS and not others and all(x.said == "both" for x in first.lead)
