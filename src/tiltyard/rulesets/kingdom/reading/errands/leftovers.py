"""Words that errands did not use. None of them may be an errand that was not understood."""

from collections.abc import Iterator, Sequence
from math import inf

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.tokens import FILLER, LINKS, OTHER, Token, Unplaced, kinds, split
from tiltyard.rulesets.kingdom.reading.errands.goods import Good, wanted_in
from tiltyard.rulesets.kingdom.reading.errands.rules import Errand
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS
from tiltyard.rulesets.kingdom.wanted import Wanted

_PLAINER = "if that is an order, say it in plainer words; if not, leave it out"


def with_prose(tokens: Sequence[Token]) -> list[Token]:
    """Small words are idle before a verb. Elsewhere most make prose, as in "cheaper than Teak"."""
    marked: list[Token] = []
    verbs = ERRANDS.set("verbs")
    for clause in split(tokens, LINKS):
        words = (at for at, x in enumerate(clause) if x.kind not in (FILLER, OTHER, "NOT", "FIX"))
        start = next(words) if kinds(clause) & verbs else 0
        for at, one in enumerate(clause):
            after = next((x.kind for x in clause[at : at + 6] if x.kind != FILLER), "STOP")
            where = (
                "before_a_verb"
                if after in {*verbs, "STAT"}
                else "at_an_end"
                if after in LINKS
                else "idle"
            )
            is_idle = at < start or one.value == "idle" or " " in one.said
            is_idle |= one.said.removesuffix("s") in ERRANDS.set("idle")
            is_idle |= one.said in ERRANDS.set("idle") or one.said in ERRANDS.set(where)
            is_prose = one.kind == FILLER and not is_idle
            marked.append(one._replace(kind=OTHER, value="small") if is_prose else one)
    return marked


def check_left_out(errands: Sequence[Errand], selection: Selection) -> None:
    """Chat may name only what the order goes on to settle, unless it is plainly a remark."""
    goods = [one for one in errands if isinstance(one.what, Good)]
    acts = any(one.verb == "ACT" and not one.is_denied for one in errands)
    message = (*selection.kept, *(word for one in selection.left for word in one.words))
    named_from = min((x.start for x in message if wanted_in([x])), default=inf)
    for words, is_a_remark in selection.left:
        later = [x for x in goods if x.phrases[0].tokens[0].start > words[0].start]
        if is_a_remark:
            declines = any(one.value == "declines" for one in words) or words[-1].kind == "BUT"
            doubt = ERRANDS.fits("in_no_remark", words) and not declines
            doubt |= words[-1].kind == "QUERY" and ERRANDS.fits("suggesting", words)
        else:
            doubt = not all(_is_settled(x, words, later) for x in wanted_in(words))
            doubt = doubt or (ERRANDS.fits("acting", words) and not acts)
            doubt &= words[-1].kind != "SO"
            doubt |= ERRANDS.fits("ordering", words) or ERRANDS.fits("tipping", words)
            doubt |= ERRANDS.fits("counting", words) and named_from < words[0].start
        if doubt or ERRANDS.fits("changing", words):
            raise Unplaced.of(words, _PLAINER)


def _is_settled(ware: Wanted, words: Sequence[Token], later: Sequence[Errand]) -> bool:
    """What the knight has is not settled by buying another."""
    owned = not ware.names and any(one.said in ("my", "his", "her", "both") for one in words)
    return any(x.what.wanted.may_be(ware) and not (owned and x.verb == "BUY") for x in later)


def check_kept(selection: Selection) -> None:
    """A ware or an action that is only spoken of is no errand."""
    for clause in split(selection.kept, LINKS):
        has_a_verb = kinds(clause) & ERRANDS.set("verbs") or "NOT" in kinds(clause)
        has_words = kinds(clause) - LINKS - {FILLER, OTHER, "FIX"}
        if OTHER in kinds(clause) and has_words and not has_a_verb:
            raise Unplaced.of(clause, _PLAINER)


def doubts(errands: Sequence[Errand], selection: Selection) -> Iterator[Unplaced]:
    """Unknown words that stand among the order's own."""
    undone = {"trade", "action"} - {"action" if x.verb == "ACT" else "trade" for x in errands}
    last: list[Token] = []
    for clause in split(selection.kept, LINKS):
        if OTHER in kinds(clause) and ERRANDS.fits("unknown", clause):
            yield Unplaced.of(clause, _PLAINER)
        if ERRANDS.fits("unknown_ware", [*last[-2:], *clause]):
            yield Unplaced.of(clause, "the market has no such ware")
        for hint in (x for x in clause if x.kind == OTHER and x.value in undone):
            yield Unplaced.of([hint], "if that is an order, name the ware or the action")
        last = clause
