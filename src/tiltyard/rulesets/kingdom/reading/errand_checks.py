"""Checks that errands, as they were read, drop no wish and obey nothing that was only told."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)
from tiltyard.rulesets.kingdom.day_order import NO_ACTION, DayOrder
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, GOODS, VERBS, WARES

_LINKS = CLAUSE_ENDS | {"AND"}
_ARTICLES = ("the", "a", "an")
_DENIALS = {"NOT", "NO", "NOTHING"}
# Beside one of these, a stat is no training: "Teak gives Balance", "Balance: 50".
_NO_DEED = GOODS | {"REMARK", "INSTEAD", "NUM", "COLON"}


def check_errands(riding: Sequence[Token], doing: Sequence[Token], order: DayOrder) -> None:
    stances = {one.start for one in riding if one.kind == "STANCE"}
    people = {one.start for one in riding if one.kind == "PERSON"}
    clauses = [x for x in split(doing, _LINKS) if kinds(x) - _LINKS]
    for clause, following in pairwise([*clauses, []]):
        rides = any(one.start in stances for one in clause)
        if not rides and _asks_for_unknown(clause, bool(order.plan)):
            raise Unplaced.of(clause, "the market has nothing called that")
        if order.plan:
            continue
        if _denies_twice(clause):
            raise Unplaced.of(clause, "if that is today's order, say just what to do")
        if _heads_wares([x for x in clause if x.start not in people], following):
            raise Unplaced.of([*clause, *following], "say whether to buy or to sell")
        if _is_for_later(clause) and kinds([*clause, *following]) & ANCHORS:
            raise Unplaced.of(clause, "today, or another day? Give only today's order")
        excepts = [one.kind for one in clause[-2:]] == ["ALL", "BUT"]
        if excepts and "TIP" in kinds([*clause, *following]):
            raise Unplaced.of([*clause, *following], "on which lances? Give each its own tip")
        if _turns_a_denial(clause, following):
            raise Unplaced.of(following, "say whether to buy or to sell")
        if _picks_out(clause):
            raise Unplaced.of(clause, "name the ware")
        if _may_be_the_action(clause, order):
            raise Unplaced.of(clause, "is that the day's action? Say just what to do")


def _asks_for_unknown(clause: Sequence[Token], plan: bool) -> bool:
    """As "get me a hat" does, or "and a hat" on a rest day."""
    fetching = word_set(__package__, "errands", "fetching")
    words = [x for x in clause if x.kind not in _LINKS | {"ALSO", "FILLER", "NUM"}]
    things = [one for one in words if one.kind != "BUY" and one.said not in fetching]
    asks = not fetching.isdisjoint([clause[0].before, *(one.said for one in clause)])
    asks |= clause[0].said in ("a", "an") and clause[0].before in ("and", "plus") and not plan
    named = any(x.kind == OTHER and x.capital and x.before in _ARTICLES for x in things[:2])
    unknown = (x for x, after in pairwise(clause) if after.kind == OTHER)
    gets = any(one.before == "for" and one.said in _ARTICLES for one in unknown)
    swapped = gets and "SWAP" in kinds(clause) and sum(one.kind in WARES for one in clause) == 1
    if swapped or (asks and named and not (plan or kinds(clause) & ANCHORS)):
        return True
    if not (asks and len(things) < 3 and kinds(things) == {OTHER}):
        return False
    plural = things[-1].said.endswith("s") and "BUY" in kinds(words)
    return plural or things[0].before in ("a", "an", "new", "some")


def _denies_twice(clause: Sequence[Token]) -> bool:
    """As "don't forget to sell it" and "no harm in training" do."""
    *opening, verb = split(clause, ANCHORS | {"BUY"})[0]
    denied = [one for run in split(opening, {"NOT", "NO"})[1:] for one in run]
    turned = kinds(denied) & {"NOT", "NO", OTHER}
    return bool(turned and kinds(clause) & ANCHORS) and verb.kind in DEEDS | {"BUY", "SELL"}


def _heads_wares(heading: Sequence[Token], listed: Sequence[Token]) -> bool:
    """As "Current kit:" does. The wares under it may not be for buying."""
    found = kinds(heading)
    unknown = found & {OTHER, "LATER"} or any(x.said in ("current", "old") for x in heading)
    verbless = kinds(listed) & WARES and not (found | kinds(listed)) & (VERBS | {"GOES"})
    return "COLON" in found and bool(unknown and verbless)


def _is_for_later(heading: Sequence[Token]) -> bool:
    """As "Wishlist:" is."""
    later = not word_set(__package__, "errands", "for_later").isdisjoint(x.said for x in heading)
    return later and heading[-1].kind in ("COLON", "DASH", "LINE") and not kinds(heading) & ANCHORS


def _turns_a_denial(clause: Sequence[Token], following: Sequence[Token]) -> bool:
    """As the last words of "I'm not selling the oak, just the Teak" do."""
    denied = kinds(clause) & {"NOT", "NO"} and kinds(clause) & {"BUY", "SELL"}
    turns = clause[-1].kind == "BUT" or any(x.said in ("just", "only") for x in following)
    verbless = kinds(following) & GOODS and not kinds(following) & (VERBS | {"GOES"})
    return bool(denied and turns and verbless)


def _picks_out(clause: Sequence[Token]) -> bool:
    """As "the cheaper of my two lances" does."""
    picks = any((x.before, x.kind, y.said) == ("the", OTHER, "of") for x, y in pairwise(clause))
    return picks and "SELL" in kinds(clause) and bool(kinds(clause) & GOODS)


def _may_be_the_action(clause: Sequence[Token], order: DayOrder) -> bool:
    """As "I want the +1 Balance" may, or words on the crowd beside "no training"."""
    found = kinds(clause)
    if not order.action:  # then any word for one must be denied, or of another day
        named = found & (DEEDS - {"TRAIN"} | {"STAT"})
        told = [one.kind for one in clause if one.kind not in _LINKS | {"FILLER"}]
        just_done = (
            len(told) == 2 and told[0] == "REMARK" and told[1] in ("STAT", "CHURCH", "CROWD")
        )
        return just_done or (bool(named) and not found & (_DENIALS | _NO_DEED))
    if order.action == NO_ACTION:
        return bool(found & {"CROWD", "CHURCH", "MAIDEN", "STAT"}) and not found & _DENIALS
    gain = any(
        x.kind == "PLUS" and x.before in ("the", "its", "that", "for", "want") for x in clause
    )
    trained = any(x.kind == "STAT" and x.value in str(order.action) for x in clause)
    return gain and trained and "TRAIN" not in found
