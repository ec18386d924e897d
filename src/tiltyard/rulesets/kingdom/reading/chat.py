"""Which parts of a message give no order, so that the rest can be read without them.

Chat may hold a stance, a stat or a number. It is left out only if the rest is a whole order.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from tiltyard.engine.reading.remarks import judges, may_change, only_asks
from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    kinds,
    split,
    word_set,
)
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS, LEADS, TESTS, WHERE
from tiltyard.rulesets.kingdom.reading.mentions import PRONOUNS
from tiltyard.rulesets.kingdom.reading.vocabulary import ANCHORS, DEEDS, GOODS, VERBS, WARES

_LEADS_IN = {"AND", "COMMA", "COLON", "DASH", "SO"}
_AMENDS = CONDITIONS | {"FIX", "ELSE", "OR", "INSTEAD", "INSTEADOF", "ALTERNATE", "REPEAT"}


def end_of_chat(tokens: Sequence[Token]) -> int:
    """Where the plan begins, if all before it may be chat; else 0."""
    if start := _end_of_lead_in(tokens):
        return start
    final = max((x.start for x in tokens if x.said.startswith("final ") and x.value), default=0)
    for part in split(tokens, SENTENCE_ENDS | {"SO", "BUT", "COLON"}):
        found, ended = kinds(part), part[-1].kind in ("STOP", "QUERY", "SO")
        prose = found & {OTHER, "NOT", "NO"}
        rides = any(_rides(clause, bool(prose)) for clause in split(part, CLAUSE_ENDS))
        muses = part[0].start < final and bool(prose or found & {"VAGUE", "ALTERNATE", "QUERY"})
        muses |= only_asks(part) and not found & WHERE
        heads = not ended and (found & CONDITIONS or (found & WHERE and not prose))
        heads = heads or (part[-1].kind == "COLON" and found & (WHERE | {"VAGUE"}) - {"NUM"})
        tests = found & TESTS or (found & LEADS and not prose)
        if heads or (tests and (found & {*CONDITIONS, "STANCE"} or not ended)):
            return start
        if rides and not muses:
            return start
        start += len(part)
    return 0


def _rides(clause: Sequence[Token], prose: bool) -> bool:
    """Whether a clause may order its stance, and does not just speak of it."""
    found = kinds(clause)
    told_of = any(x.kind == "STANCE" and y.kind not in CLAUSE_ENDS for x, y in pairwise(clause))
    told_of |= bool(found & {"NOT", "NO", "REMARK"}) or judges(clause, {"STANCE"})
    idle = {"REST", "AFTER", "ALL"} if clause[0].kind == "NOT" else set()  # "not Boar after that"
    return "STANCE" in found and bool(found & WHERE - idle or not (prose and told_of))


def _end_of_lead_in(tokens: Sequence[Token]) -> int:
    """Before a list of stances, "for my five bouts:" or "I rolled five times and" counts none."""
    first = next((at for at, one in enumerate(tokens) if one.kind == "STANCE"), 0)
    start = max((at + 1 for at in range(first) if tokens[at].kind in SENTENCE_ENDS), default=0)
    cut = max((at + 1 for at in range(start, first) if tokens[at].kind in _LEADS_IN), default=0)
    head = tokens[start:cut]
    if (len(head) < 4 and not kinds(head) & {"COLON", "DASH"}) or kinds(tokens[:start]) & (
        CONDITIONS | TESTS
    ):
        return 0
    tail = split(tokens[cut:], SENTENCE_ENDS)[0]
    listed = sum(one.kind == "STANCE" for one in tail) > 2 and not kinds(tail) & WHERE
    pairs = {(x.kind, y.kind) for x, y in pairwise(head) if x.said != "round"}  # or of the draw
    names_a_bout = pairs & {("BOUT", "NUM"), ("LAST", "BOUT"), ("LAST", "NUM")}
    plain = kinds(head) <= _LEADS_IN | {"FILLER", "NUM", "TIMES", "BOUT", "LAST", OTHER}
    return cut if listed and plain and not names_a_bout else 0


def beside_a_plan(tokens: Sequence[Token]) -> Iterator[Token]:
    """The chat before a plan, and the sentences after its start that can't change it."""
    start = end_of_chat(tokens)
    yield from tokens[:start]
    for sentence in split(tokens[start:], SENTENCE_ENDS)[1:]:
        words = [
            one
            for one, after in pairwise([*sentence, sentence[-1]])
            if not (one.kind == "NUM" and (after.kind == OTHER or after.said == "of"))
            and not _is_a_weapon(one)
        ]
        found = kinds(words)
        stances = "STANCE" in found and not only_asks(sentence)
        changes = found & (WHERE | LEADS | _AMENDS | {"BOUT", "TIMES", "VAGUE", "SAME"})
        unknown = sum(one.kind == OTHER for one in sentence)
        if (unknown > 1 or only_asks(sentence)) and not (stances or changes):
            yield from sentence[:-1] if sentence[-1].kind in ("LINE", "STOP") else sentence


def _is_a_weapon(token: Token) -> bool:
    owned = token.before in word_set(__package__, "joust", "before_a_weapon")
    return token.said == "lances" or (token.said == "lance" and owned)


class _Orders(NamedTuple):
    """What the clauses that have an order's verb settle."""

    start: int
    acts: bool  # whether they give the day's action
    wares: dict[object, int]  # where each is last traded
    points_back: int  # where "it" or "them" is last said
    trades_from: float  # where a ware or a trade is first named


def beside_errands(tokens: Sequence[Token]) -> Iterator[Token]:
    """The clauses that have no verb of an order, and that name nothing but what one settles."""
    clauses = split(tokens, CLAUSE_ENDS)
    commands = [x for x in clauses if _commands(x) and x[-1].kind != "QUERY"]
    if not commands:
        return
    orders = _Orders(
        commands[0][0].start,
        any(_is_an_action(kinds(x)) for x in commands),
        {one.value: one.start for x in commands for one in x if one.kind in WARES},
        max((one.start for one in tokens if one.said in PRONOUNS), default=0),
        min((one.start for one in tokens if one.kind in GOODS | {"BUY", "SELL"}), default=inf),
    )
    sign_offs = word_set(__package__, "errands", "sign_offs")
    for earlier, last, clause in zip([[], [], *clauses], [[], *clauses], clauses, strict=False):
        signs = any(one.said in sign_offs for one in [*earlier, *last][-3:])
        headed = kinds(last[-2:]) & (VERBS | DEEDS) and last[-1].kind not in SENTENCE_ENDS
        if not headed and _is_chat(clause, orders, signs):
            keeps_end = clause[-1].kind in CLAUSE_ENDS - {"COLON", "QUERY", "SO"}
            yield from clause[:-1] if keeps_end else clause


def _is_chat(clause: Sequence[Token], orders: _Orders, signs: bool) -> bool:
    found, end = kinds(clause), clause[-1]
    early = end.end <= orders.start
    leads_in = end.kind in ("COLON", "SO")
    if only_asks(clause):
        wants = found & (VERBS | {"NUM"}) or any(x.said in ("a", "an", "any") for x in clause)
        wants = wants or orders.points_back > end.start
        return not (found & GOODS and wants) and (orders.acts or not found & ANCHORS - {"SELL"})
    if _commands(clause) or found & _AMENDS:
        return False
    if _is_of_another(clause):
        return True
    counts = clause[0].kind == "NUM" or ("NUM" in found and end.kind == "OPEN")
    if OTHER not in found or counts:
        return False
    if named := [one.value for one in clause if one.kind in WARES]:
        settled = all(orders.wares.get(one, 0) > end.start for one in named)
        return settled and not found & {"NUM", "TIP", "NOTIP", "BUY"}
    if found & GOODS:
        return False
    if found & ANCHORS:
        told = judges(clause, ANCHORS) or (early and end.kind == "SO")
        changes = not early and any(map(may_change, clause))
        return orders.acts and told and not changes and "VISIT" not in found
    needs = all(x.said == "need" for x in clause if x.kind in ("BUY", "VAGUE", "NUM"))
    apart = early or signs or (orders.acts and end.end <= orders.trades_from)
    return apart and (needs or leads_in or "BUY" not in found)


def _is_an_action(found: set[str]) -> bool:
    """ "Train that" is not, as it needs the chat for its stat."""
    whole = found & DEEDS - {"TRAIN"} or found >= {"TRAIN", "STAT"}
    return bool(whole) and not found & {"NOT", "NO"}


def _is_of_another(clause: Sequence[Token]) -> bool:
    """As "he has Chainmail" is."""
    others, having = (word_set(__package__, "errands", x) for x in ("others", "having"))
    said = [one.said for one in clause[:5]]
    has = any(x in others and y in having - others for x, y in pairwise(said))
    return has and not kinds(clause) & {"AND", "THEN"}


def _commands(clause: Sequence[Token]) -> bool:
    """Whether it has a verb that is only ever an order's, or one that may be and its object."""
    found = kinds(clause)
    sure = any(one.kind in DEEDS | {"BUY", "SELL", "SWAP"} and not one.value for one in clause)
    trades = found & {"BUY", "SWAP", "GOES", "KEEP"} and found & GOODS
    return sure or bool(trades) or found >= {"TRAIN", "STAT"}
