"""Signs that an order is not simply the sender's, for this turn, and in full."""

from collections.abc import Container, Sequence
from itertools import pairwise

from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)
from tiltyard.rulesets.kingdom.day_order import DayOrder
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, GOODS

_OWN_ONLY = "a player orders only for their own knight"
_NOW_ONLY = "is that for another time? Send only the coming turn's order"
_DENIALS = {"NOT", "NO", "NOTHING", "INSTEAD", "REMARK", "LATER"}


def check_is_own(riding: Sequence[Token], doing: Sequence[Token], own: str, rival: str) -> None:
    """Refuse "Bram's orders: Lion" and "buy a Teak for Bram"."""
    orders, behalf = (word_set(__package__, "joust", x) for x in ("orders", "behalf"))
    others = {x.start: x for x in riding if x.kind == "PERSON" and x.value != own}
    for clause in split(riding, CLAUSE_ENDS):
        for at, one in enumerate(clause):
            if one.start not in others:
                continue
            last = {x.said for x in clause[max(at - 3, 0) : at]}
            after = clause[min(at + 1, len(clause) - 1)]
            heads = clause[-1].kind == "COLON" and clause[0].said not in ("vs", "v", "against")
            owns = after.said in orders or (len(clause) == 2 and clause[0] is riding[0])
            sent = one.before == "from" or (one.before == "for" and one.value != rival)
            relayed = one.before in ("for", "of") and last & behalf
            if (heads and (owns or (sent and last & orders))) or relayed or after.said == "behalf":
                raise Unplaced.of(clause, _OWN_ONLY)
    friends, rides = word_set(__package__, "errands", "friends"), "STANCE" in kinds(riding)
    for clause in split(doing, CLAUSE_ENDS | {"AND"}):
        if not rides:
            _check_doer(clause, others)
        trades = kinds(clause) & GOODS and kinds(clause) & {"BUY", "SELL"}
        for one, after in pairwise(clause if trades else ()):
            another = after.start in others or after.said in friends
            given = {one.said, one.before} & {"for", "to", "from"} or one.kind in ("BUY", "SELL")
            if another and given:
                raise Unplaced.of(clause, "a knight trades only with the market, and for himself")


def _check_doer(clause: Sequence[Token], others: Container[int]) -> None:
    """Refuse "Bram is buying Chainmail"."""
    words = [one for one in clause if one.kind != "FILLER"]
    for one, verb in pairwise(words if kinds(words) & ANCHORS - {"SELL"} else ()):
        acts = verb.said.partition(" ")[0].endswith(("s", "ing")) or verb.before == "will"
        if acts and one.start in others and verb.kind in DEEDS | {"BUY", "SELL", "SWAP"}:
            raise Unplaced.of(clause, _OWN_ONLY)


def check_is_current(riding: Sequence[Token], doing: Sequence[Token], own: str) -> None:
    """Refuse "His list: Lion", "Old plan: Lion" and "Next week: train Eye"."""
    orders, times, whose = (word_set(__package__, "joust", x) for x in ("orders", "times", "whose"))
    if any(one.kind == "PERSON" and one.value == own for one in riding):
        whose -= {"his", "her", "their"}  # it is a story of the sender's knight
    named = {x.start for x in riding if x.kind == "STANCE"}
    named |= {x.start for x in doing if x.kind in ANCHORS}
    clauses = [x for x in split(riding, CLAUSE_ENDS) if kinds(x) - CLAUSE_ENDS]
    for clause, following in pairwise([*clauses, []]):
        words = [one for one in clause if one.kind not in CLAUSE_ENDS]
        here, below = (any(one.start in named for one in x) for x in (clause, following))
        only = all(x.kind != OTHER or x.said in orders | times | whose for x in words)
        only |= words[-1].said in orders and clause[-1].kind == "DASH"
        heads = below and (clause[-1].kind == "COLON" or (only and clause[-1].kind != "STOP"))
        opening = [x for x in words if named and x.start < min(named)]
        if opening and (here or (below and clause[-1].kind != "STOP")) and _puts_off(opening):
            raise Unplaced.of(words, _NOW_ONLY)
        if "REMARK" in kinds(words) or not (here or heads):
            continue
        if any(x.said in times and x.before in ("next", "last", "following") for x in words):
            raise Unplaced.of(words, _NOW_ONLY)
        owners = (x.said for at, y in enumerate(words) if y.said in orders for x in words[:at][-2:])
        if not whose.isdisjoint(owners) and kinds([*clause, *following]) & {"STANCE"}:
            raise Unplaced.of(words, "is that your order for this joust? Send that alone")


def _puts_off(heading: Sequence[Token]) -> bool:
    """As "for the final", "next round" and "after the joust" do, before the order's first word."""
    said = [one.said.replace(" - ", " ") for one in heading]
    a_round = said[-1] in word_set(__package__, "joust", "rounds") and "the" in said[-3:]
    after = "DAY" in kinds(heading) and any(x.startswith("after") for x in said)
    coming = said[0] == "next" and said[1:2] in (["round"], ["joust"], ["match"], ["turn"])
    return (a_round and said[0] in ("for", "in", "after")) or after or coming


def check_no_circumstance(riding: Sequence[Token]) -> None:
    """Refuse "in the rain: Lion", which is a condition without its "if"."""
    openers, weather = (word_set(__package__, "joust", x) for x in ("circumstances", "weather"))
    for sentence in split(riding, SENTENCE_ENDS):
        for clause in split(sentence, CLAUSE_ENDS) if "STANCE" in kinds(sentence) else ():
            heads = clause[-1].kind == "COLON" and clause[0].said in openers
            heads &= kinds(clause) == {"FILLER", OTHER, "COLON"}
            wet = any(
                y.said in weather and {x.said, x.before} & openers for x, y in pairwise(clause)
            )
            wet &= "UNTIL" not in kinds(clause) and sum(x.kind == OTHER for x in clause) < 3
            if heads or wet:
                raise Unplaced.of(
                    clause, "a plan can depend on the bout, the points and the lances"
                )


def check_hints(doing: Sequence[Token], order: DayOrder) -> None:
    """A story that goes to the armourer, or to the yard, must say what it wants there."""
    buys = any(verb == "buy" for verb, _ in order.trades)
    for no, word in pairwise(doing if buys and "FIX" not in kinds(doing) else ()):
        if no.kind == "NO" and word.said in ("purchases", "shopping"):
            raise Unplaced.of([no, word], "the order has a purchase too")
    done = {ware.kind for _, ware in order.trades} | ({"trade"} if order.trades else set())
    done |= {"action"} if order.action else set()
    done |= {"action"} if _declines(doing, "actions") else set()
    undone = {"armour", "steed", "lance", "trade", "action"} - done
    undone &= {"action"} if _declines(doing, "trades") else undone
    hints = {word for kind in undone for word in word_set(__package__, "errands", kind)}
    wanting = word_set(__package__, "errands", "wanting")
    for sentence in split(doing, SENTENCE_ENDS):
        for clause in split(sentence, CLAUSE_ENDS):
            said = [one.said for one in clause]
            wants = "something" in said and not order.trades and not kinds(sentence) & ANCHORS
            wants = wants and not wanting.isdisjoint(said[: said.index("something")][-2:])
            if (wants or hints & {*said}) and not kinds(clause) & _DENIALS:
                raise Unplaced.of(clause, "if that is an order, name the ware or the action")


def declines_action(doing: Sequence[Token]) -> bool:
    """As "no action", "skip my action" and "I won't train" do."""
    for sentence in split(doing, SENTENCE_ENDS | {"COMMA", "SO", "BUT"}):
        words = [one for one in sentence if one.kind not in ("FILLER", "COLON")]
        pairs = {(x.kind, y.kind) for x, y in pairwise(words)}
        skips = pairs & {("NO", "TRAIN"), ("NOT", "TRAIN"), ("TRAIN", "NOTHING")}
        unsure = kinds(sentence) & {"REMARK", "QUERY"} or any("change" in x.said for x in words)
        if (skips or _declines(sentence, "actions")) and not unsure:
            return True
    return False


def _declines(doing: Sequence[Token], what: str) -> bool:
    names = word_set(__package__, "errands", what)
    words = [one for one in doing if one.kind not in ("COLON", "DASH")]
    return any(
        (x.kind == "NO" and y.said in names) or (x.said in names and y.kind == "NOTHING")
        for x, y in pairwise(words)
    )
