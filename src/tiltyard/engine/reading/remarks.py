"""Setting aside what a message says besides its order: reasons, memories and headings."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
)

_CONDITIONS = {"IF", "UNLESS", "UNTIL"}
_OWN_VOICE = {"i", "ill", "im", "me", "my"}
_OPINIONS = {"looks", "look", "seems", "seem", "sounds", "sound", "would"}
_HESITATIONS = {"hmm", "hm", "um", "uh", "ah", "er"}
_REMARK_OR_ORDER = "is it a remark or the order? Give it its own sentence"
_NUMBERS = {"NUM", "ORD", "LAST", "COUNT"}
_TIMES = {"days", "weeks", "hours", "minutes", "mins", "months", "years", "pm"}
_CHANGES = {"swap", "switch", "change", "make it", "make that"}
_COMMANDS = {"buy", "sell", "train", "attend", "grab", "purchase"}
_NOT_COMMANDING = {"to", "not", "would", "could", "you", "they"}  # before one of those


def without_remarks(tokens: Sequence[Token], anchors: Set[str]) -> list[Token]:
    """`anchors` are the kinds of token that name something to do."""
    kept: list[Token] = []
    ordered = False
    for sentence in _sentences(_without_dates(_without_echoes(tokens), anchors), anchors):
        if sentence[-1].kind == "QUERY" and _is_a_request(sentence):
            sentence[-1] = sentence[-1]._replace(kind="STOP")
        if sentence[-1].kind == "QUERY" and kinds(sentence) & anchors:
            raise Unplaced.of(sentence, "it is a question, not an order")
        words = sentence[-1:] if sentence[-1].kind == "QUERY" else _orders_in(sentence, anchors)
        if ordered or kinds(words) & anchors:
            _check_changes_nothing(sentence, words, "FIX" in kinds(kept[-2:]))
        after = sentence[0].kind == "AFTER" and sentence[0] not in words
        if ordered and after and kinds(words) & anchors:
            raise Unplaced.of(sentence, "an order can't depend on that")
        kept += words
        ordered |= bool(kinds(words) & anchors)
    return _with_corrections(kept, anchors)


def _sentences(tokens: Sequence[Token], anchors: Set[str]) -> Iterator[list[Token]]:
    """A question in brackets is a sentence of its own, unless it names something to do."""
    for sentence in split(tokens, SENTENCE_ENDS):
        aside = split(sentence, {"OPEN"})[-1]
        at = len(sentence) - len(aside) - 1
        if at > 0 and aside[-1].kind == "QUERY" and not kinds(aside) & {*anchors, "CLOSE", "VAGUE"}:
            yield from ([*sentence[:at], sentence[at]._replace(kind="STOP")], aside)
        else:
            yield sentence


def _check_changes_nothing(sentence: Sequence[Token], kept: Sequence[Token], fix: bool) -> None:
    """After an order, a question or a remark may be a change to it, as "Edit: swap 1 and 2?" is."""
    used = set(kept)
    asks = sentence[-1].kind == "QUERY"
    for one in sentence:
        fix |= one.kind == "FIX"
        changes = one.value == "changes" or one.said in _CHANGES
        if one not in used and ((fix and one.kind in _NUMBERS) or (changes and (fix or asks))):
            raise Unplaced.of(sentence, "if that changes the order, write the order in full")


def _is_a_request(question: Sequence[Token]) -> bool:
    words = " ".join(one.said for one in question)
    polite = re.search(
        r"\b(?:could i|could you|can you|may i|can i (?:get|have|grab)|please)\b", words
    )
    return bool(polite) and not re.search(r"\b(?:tell|explain|ask|know|what|how|afford)\b", words)


def _without_echoes(tokens: Sequence[Token]) -> list[Token]:
    """ "Three (3)" is one number."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        if [one.kind for one in kept[-4:]] == ["NUM", "OPEN", "NUM", "CLOSE"]:
            first, second = kept[-4], kept[-2]
            if first.value == second.value and first.said != second.said:
                del kept[-3:]
    return kept


def _without_dates(tokens: Sequence[Token], anchors: Set[str]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        if token.kind == "NUM" and kept and kept[-1].kind == "DAY":
            day = kept[-1]
            if day.said != "day" and day.before in ("in", "on") and kinds(kept[-3:]) & anchors:
                raise Unplaced.of([day, token], "an order is for one turn only")
            kept[-1] = kept[-1]._replace(kind="FILLER")
        elif token.said in _TIMES and kept and kept[-1].kind == "NUM" and kept[-1].before != "for":
            kept[-1:] = [token._replace(kind=OTHER)]
        else:
            kept.append(token)
    return [one._replace(kind="FILLER") if one.kind == "DAY" else one for one in kept]


def _orders_in(sentence: Sequence[Token], anchors: Set[str]) -> list[Token]:
    kept: list[Token] = []
    listing = False  # whether a remark that named something may be going on with more
    commas = {x for x, after in pairwise(sentence) if (x.said, after.said) == (",", "but")}
    sentence = [one for one in sentence if one not in commas]
    clauses = split(sentence, CLAUSE_ENDS | {"BECAUSE", "AND"})
    for clause, following in pairwise([*clauses, []]):
        found, end = kinds(clause), clause[-1]
        reason = bool(kept) and kept[-1].kind == "BECAUSE"
        if reason:
            kept[-1] = kept[-1]._replace(kind="COMMA")
        said = next((at for at, one in enumerate(clause) if one.kind == "REMARK"), None)
        if said is None and _is_a_wish(clause, following, anchors):
            said = 0
        if said is not None and "let me know" not in clause[said].said and found & _CONDITIONS:
            raise Unplaced.of(clause, "an order can't depend on that")
        if reason or said is not None:
            _check_orders_nothing(
                clause, said or 0, reason, bool(kinds(kept[-8:]) & anchors), anchors
            )
        if listing and said is None and found & anchors and clause[0].said not in _OWN_VOICE:
            if not found <= anchors | CLAUSE_ENDS | {"AND"}:
                raise Unplaced.of(clause, _REMARK_OR_ORDER)
        elif said is None and not reason:
            kept += clause
            listing = False
            continue
        elif said is not None and not reason and kinds(clause[:said]) & anchors:
            _check_is_whole(clause[:said], clause, kept, anchors)
        listing = (listing or bool(found & anchors)) and end.kind in ("COMMA", "AND")
        listing |= end.kind == "COLON" and not found & anchors and _heads_a_list(clause, said)
        kept += [one for one in clause[:-1] if one.kind == "FIX"]
        kept += [end] if end.kind in CLAUSE_ENDS | {"BECAUSE"} else []
    return [one._replace(kind="COMMA") if one.kind == "BECAUSE" else one for one in kept]


def _heads_a_list(clause: Sequence[Token], remark: int | None) -> bool:
    """What follows "last time he rode:" is a remark too, but not so after "hope this works:"."""
    return remark is not None and not clause[remark].said.startswith("hop")


def _check_orders_nothing(
    clause: Sequence[Token], start: int, reason: bool, follows: bool, anchors: Set[str]
) -> None:
    """With no comma, an order may run on from a remark: "lost my lance buy a Teak"."""
    unclear = Unplaced.of(clause, _REMARK_OR_ORDER)
    if any(one.value == "declines" or one.said == "would" for one in clause[start + 1 :]):
        return
    theirs = any(one.said.split()[0] in ("he", "she", "they") for one in clause if one.said)
    if follows and not theirs and kinds(clause) & anchors and kinds(clause) & {"LAST", "BOUT"}:
        raise unclear
    for at, one in enumerate(clause[start + 1 :], start + 1):
        commands = one.said in _COMMANDS and one.before not in _NOT_COMMANDING
        if (commands or (reason and one.kind in ("THEN", "ELSE"))) and kinds(clause[at:]) & anchors:
            raise unclear


def _is_a_wish(clause: Sequence[Token], following: Sequence[Token], anchors: Set[str]) -> bool:
    """As in "I'd buy it, but", or "it looks fine, but I can't afford it"."""
    if clause[-1].kind != "BUT":
        return False
    subject = [one for one in clause if one.kind != "FILLER" or one.said in _OPINIONS]
    verb = next(one for one in subject if one.kind not in anchors)
    declined = any(one.value == "declines" for one in following) and not kinds(following) & anchors
    return any(one.said == "would" for one in clause[:3]) or (declined and verb.said in _OPINIONS)


def _check_is_whole(
    subject: Sequence[Token], clause: Sequence[Token], earlier: Sequence[Token], anchors: Set[str]
) -> None:
    """In "Lion, Boar like last time", what is named before the remark may well be ordered."""
    in_a_list = len(earlier) > 1 and earlier[-2].kind in anchors
    in_a_list = in_a_list and earlier[-1].kind in ("COMMA", "AND")
    in_a_list &= subject[0].said != "i" or not any(one.value == "declines" for one in clause)
    last = max(at for at, one in enumerate(subject) if one.kind in anchors)
    runs_on = any(one.said not in ("is", "are", "has", "really") for one in subject[last + 1 :])
    if in_a_list or runs_on:
        raise Unplaced.of(clause, _REMARK_OR_ORDER)


def _with_corrections(tokens: Sequence[Token], anchors: Set[str]) -> list[Token]:
    """A "no" that stands alone corrects, and so may a "sorry" in the middle of an order."""
    last = max((at for at, one in enumerate(tokens) if one.kind in anchors), default=0)
    marked = [x for at, x in enumerate(tokens) if at < last or x.said != "final answer"]
    tokens = list(marked)
    for at, one in enumerate(tokens[:-1]):
        if one.kind == "NO" and tokens[at + 1].kind in CLAUSE_ENDS | {"FIX"}:
            opens = (CLAUSE_ENDS - {"COLON", "DASH"}) | {"FIX", OTHER}
            if not at or tokens[at - 1].kind in opens or one.before in _HESITATIONS:
                marked[at] = one._replace(kind="FIX")
        elif one.said in ("make it", "make that") and _is_within_a_rule(tokens[:at][-30:]):
            marked[at] = one._replace(kind="FILLER")
        elif one.said == "sorry" and anchors & kinds(tokens[at + 1 : at + 3]):
            marked[at] = one._replace(kind="FIX")
    return marked


def _is_within_a_rule(earlier: Sequence[Token]) -> bool:
    """As "make it" is in "if I trail, make it Lion"."""
    sentence = split(earlier, SENTENCE_ENDS | {"FIX"})[-1] if earlier else []
    return bool(kinds(sentence) & _CONDITIONS) and sentence[-1].kind not in SENTENCE_ENDS


def _may_change(word: Token) -> bool:
    matters = word.kind in _NUMBERS | _CONDITIONS | {"NOT", "SAME", "SWAP", "KEEP", "TIPWORD"}
    return matters or word.value == "changes" or word.said in _CHANGES


def versions(tokens: Sequence[Token], anchors: Set[str]) -> list[tuple[bool, list[Token]]]:
    """The order and each correction to it, with whether that takes back all before it."""
    found: list[tuple[bool, list[Token]]] = []
    afresh, last = False, None
    for run in split(tokens, {"FIX"}):
        words = [one for one in run if one.kind != "FIX"]
        if kinds(words) & anchors:
            found.append((afresh, words))
            afresh, last = False, None
        elif found and any(map(_may_change, words)):
            raise Unplaced.of(words, "write the changed order in full")
        if run[-1].kind == "FIX":
            afresh, last = afresh or run[-1].value == "all", run[-1]
    if found and last and (afresh or last.said in ("no", "wait no", "no wait", "changed my mind")):
        raise Unplaced.of([last], "it takes the order back, and gives no other")
    return found
