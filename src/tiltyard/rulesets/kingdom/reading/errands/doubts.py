"""Why a sound reading of errands may still not be what the player meant."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from tiltyard.engine.reading.phrases import STOP
from tiltyard.engine.reading.tokens import Unplaced
from tiltyard.rulesets.kingdom.reading.errands.checks import BUY_OR_SELL
from tiltyard.rulesets.kingdom.reading.errands.errand import Errand, ordered
from tiltyard.rulesets.kingdom.reading.errands.goods import Good
from tiltyard.rulesets.kingdom.reading.vocabulary import ERRANDS


def doubts(errands: Sequence[Errand]) -> Iterator[Unplaced]:
    yield from _of_purchases(ordered(errands, "BUY"))
    yield from _of_verbs(errands)


def _of_purchases(bought: Sequence[tuple[Errand, Good]]) -> Iterator[Unplaced]:
    for (last, first), (errand, second) in pairwise(bought):
        leads = [one.kind for one in first.phrases if one.kind != "COUNT"][:1] == ["TIP"]
        if leads and second.is_open and not second.is_counted and last is errand:
            yield errand.unplaced("which lances is the tip for? Say it with each")
        start = second.phrases[0]  # of "Teak/Spruce"
        if first.is_open and second.is_open and start.links and start.touches(first.phrases[-1]):
            yield errand.unplaced('both, or one of them? Put "and" between two purchases')
    for errand, good in bought:  # "replace them with Spruce"
        if "them" in errand.phrases[0].tokens[0].said and good.is_open and not good.is_counted:
            yield errand.unplaced("say how many")
    for (last, first), (errand, second) in combinations(bought, 2):
        verbs = {one.phrases[0].tokens[0].said for one in (last, errand)}
        is_an_aside = "COLON" in errand.phrases[0].links  # "OOC: buy a Teak"
        if _may_restate(first, second, last is not errand and len(verbs) == 1 and not is_an_aside):
            yield errand.unplaced("is that a second purchase, or the same? Name each once")


def _of_verbs(errands: Sequence[Errand]) -> Iterator[Unplaced]:
    for last, errand in pairwise(errands):  # "Teak, Spruce (sell)"
        is_tagged = errand.verb == "SELL" and "OPEN" in errand.phrases[-1].links
        if last.is_implied and last.goods and is_tagged and errand.phrases[0].gap < STOP:
            yield last.unplaced(BUY_OR_SELL)
    for errand in errands if errands[1:] else ():
        word, *others = (one for phrase in errand.phrases for one in phrase.tokens)
        is_alone = errand.is_implied and not (others or errand.phrases[0].follows("a", "an"))
        is_alone &= errand in (errands[0], errands[-1]) or not word.capital  # a heading, or a name
        if is_alone and word.said in ERRANDS.set("everyday"):
            yield errand.unplaced("if that is an order, give it a verb")
    for errand, good in ordered(errands, "SELL"):
        if good.phrases[0].follows("new", "fresh", "me"):
            yield errand.unplaced(BUY_OR_SELL)


def _may_restate(first: Good, second: Good, in_turn: bool) -> bool:
    """`in_turn` is for two orders that are put alike, as "Buy Teak. Buy Teak" are."""
    if first.phrases == second.phrases or first.wanted.kind != second.wanted.kind:
        return False
    if (first.wanted.kind in ("steed", "armour") and not in_turn) or not second.is_named:
        return first.wanted.kind != "lance" or not second.is_counted or second.is_open
    said = {word.said for one in second.phrases for word in (*one.lead, *one.tokens)}
    if first.wanted.names != second.wanted.names or in_turn or said & ERRANDS.set("adding"):
        return False
    if first.wanted.tip != second.wanted.tip:
        return second.is_definite or not second.is_counted
    is_listed = second.phrases[0].links - {"CLOSE"} in ({"COMMA"}, {"LINE"}, {"LINE", "SEMI"})
    return not is_listed or first.is_counted or second.is_counted or second.is_definite


def is_strained(errands: Sequence[Errand]) -> bool:
    """As it is to cut one list of purchases in two."""
    pairs = ((x, y) for x, y in pairwise(errands) if x.verb == y.verb == "BUY" and not x.is_denied)
    return any(errand.is_implied and errand.phrases[0].gap < STOP for _, errand in pairs)
