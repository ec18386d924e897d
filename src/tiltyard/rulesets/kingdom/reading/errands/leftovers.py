"""Words that errands did not use. None of them may be an errand that was not understood."""

from collections.abc import Iterator, Sequence
from math import inf

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    PLAINER,
    Token,
    Unplaced,
    kinds,
    split,
)
from tiltyard.rulesets.kingdom.reading.errands.errand import Errand, ordered
from tiltyard.rulesets.kingdom.reading.errands.goods import wanted_in
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS


def check_left_out(errands: Sequence[Errand], selection: Selection) -> None:
    """Chat may name only what the order goes on to settle, unless it is plainly a remark."""
    acts = any(one.action for one in errands)
    message = (*selection.kept, *(word for one in selection.left for word in one.words))
    named_from = min((one.start for one in message if wanted_in([one])), default=inf)
    for words, is_a_remark in selection.left:
        if is_a_remark:
            doubt = _may_be_meant(words) or (ERRANDS.fits("action", words) and not acts)
        else:
            doubt = not (words[-1].kind == "SO" or _is_settled(words, errands))
            doubt |= ERRANDS.fits("ordering", words) or ERRANDS.fits("tipping", words)
            doubt |= ERRANDS.fits("counting", words) and named_from < words[0].start
            doubt |= ERRANDS.fits("lone_count", words)
        if doubt or ERRANDS.fits("changing", words):
            raise Unplaced.of(words, PLAINER)


def _may_be_meant(remark: Sequence[Token]) -> bool:
    declines = any(one.value == "declines" for one in remark) or remark[-1].kind == "BUT"
    suggests = remark[-1].kind == "QUERY" and ERRANDS.fits("suggesting", remark)
    return suggests or (ERRANDS.fits("in_no_remark", remark) and not declines)


def _is_settled(words: Sequence[Token], errands: Sequence[Errand]) -> bool:
    """What the knight has is not settled by a purchase, nor "a faster horse" by a sale."""
    later = [x for x in ordered(errands) if x[0].phrases[0].tokens[0].start > words[0].start]
    owns = any(one.said in ("my", "his", "her", "both") for one in words)
    is_known = any(one.said in ("the", "this", "that", "these", "those") for one in words)
    idle = {"BUY"} if owns else set() if is_known else {"SELL"}
    for ware in wanted_in(words):
        verbs = {errand.verb for errand, good in later if good.wanted.may_be(ware)}
        if not verbs - (set() if ware.names else idle):
            return False
    return not ERRANDS.fits("acting", words) or any(x.action and not x.is_denied for x in errands)


def check_kept(selection: Selection) -> None:
    """A ware or an action that is only spoken of is no errand."""
    for clause in split(selection.kept, LINKS):
        has_a_verb = kinds(clause) & ERRANDS.set("verbs") or "NOT" in kinds(clause)
        has_words = kinds(clause) - LINKS - {FILLER, OTHER, "FIX"}
        if OTHER in kinds(clause) and has_words and not has_a_verb:
            raise Unplaced.of(clause, PLAINER)


def doubts(errands: Sequence[Errand], selection: Selection) -> Iterator[Unplaced]:
    """Unknown words that stand among the order's own."""
    undone = {"trade", "action"} - {"action" if x.verb == "ACT" else "trade" for x in errands}
    last: list[Token] = []
    starts = [one.phrases[0].tokens[0].start for one in errands]
    for clause in split(selection.kept, LINKS):
        if OTHER in kinds(clause) and ERRANDS.fits("unknown", clause):
            yield Unplaced.of(clause, PLAINER)
        if ERRANDS.fits("unknown_ware", [*last[-2:], *clause]):
            yield Unplaced.of(clause, "the market has no such ware")
        if "action" in undone and ERRANDS.fits("unknown_action", [*last[-1:], *clause]):
            yield Unplaced.of(clause, "if that is the day's action, name it as the rules do")
        heads = any(0 <= start - clause[-1].end < 5 for start in starts[1:])
        if heads and len(clause) < 5 and ERRANDS.fits("label", clause):
            yield Unplaced.of(clause, "if what follows is for today, leave that out")
        for hint in (x for x in clause if x.kind == OTHER and x.value in undone):
            yield Unplaced.of([hint], "if that is an order, name the ware or the action")
        last = clause
