"""Setting aside what a message says besides its order: reasons, memories and headings."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    SENTENCE_ENDS,
    SLIP,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)

_CONDITIONS = {"IF", "UNLESS", "UNTIL"}
_OWN_VOICE = {"i", "ill", "im", "me", "my", "it", "going"}
_OPINIONS = {"looks", "look", "seems", "seem", "sounds", "sound", "would"}
_JUDGING = _OPINIONS | {"is", "are", "feels", "got", "has", "never"}
HESITATIONS = word_set(__package__, "words", "hesitations")
REMARK_OR_ORDER = "is it a remark or the order? Give it its own sentence"
_NUMBERS = {"NUM", "ORD", "LAST", "COUNT"}
_AMENDING = {
    "NOT",
    "SAME",
    "SWAP",
    "KEEP",
    "TIPWORD",
    "REGARDLESS",
    "VAGUE",
    "AHEAD",
    "BEHIND",
    "LEVEL",
}
_QUESTION = re.compile(r"does |(?:what|how|why|which) (?:does|do|is|are|would|much|many)\b")
_JOINS = {"but", "so"}
_POINTERS = {"it", "that", "this", "these", "those", "them", "order"}
_CHANGES = {"swap", "switch", "change", "make it", "make that"}
_COMMANDS = {"buy", "sell", "train", "attend", "grab", "purchase"}
_NOT_COMMANDING = {"to", "not", "would", "could", "you", "they"}  # before one of those


def without_remarks(tokens: Sequence[Token], anchors: Set[str]) -> list[Token]:
    """`anchors` are the kinds of token that name something to do."""
    kept: list[Token] = []
    ordered = False
    check_is_final(tokens, anchors)
    if slip := next((one for one in tokens if one.kind == SLIP), None):
        raise Unplaced.of([slip], f"if that is {slip.value}, spell it so; if not, leave it out")
    tokens = _without_courtesies(without_idle_numbers(tokens, anchors))
    answered = {x for x, after in pairwise(tokens) if after.said in ("yes", "yep", "yup")}
    for sentence in _sentences(tokens, anchors):
        if sentence[-1].kind == "QUERY" and (_is_a_request(sentence) or sentence[-1] in answered):
            sentence[-1] = sentence[-1]._replace(kind="STOP")
        if _asks(sentence, anchors):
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


def _asks(sentence: Sequence[Token], anchors: Set[str]) -> bool:
    """About something to do, with a question mark or without."""
    first = split(sentence, CLAUSE_ENDS)[0]
    unmarked = _QUESTION.match(" ".join(one.said for one in first[:2])) and kinds(first) & anchors
    return bool(unmarked or (sentence[-1].kind == "QUERY" and kinds(sentence) & anchors))


def check_is_final(tokens: Sequence[Token], anchors: Set[str]) -> None:
    for clause in split(tokens, CLAUSE_ENDS):
        if _holds_back(clause, anchors):
            raise Unplaced.of(clause, "send the order when it is final, and without those words")


def only_asks(sentence: Sequence[Token]) -> bool:
    """As "who needs church?" does, but not "how about Lion?" or "can I train Eye?"."""
    words = [x.said for x in sentence if x.kind not in CLAUSE_ENDS | {"AND"}]
    asking, suggesting = (word_set(__package__, "words", x) for x in ("asking", "suggesting"))
    asks = not asking.isdisjoint(words[:2]) and suggesting.isdisjoint(words)
    return sentence[-1].kind == "QUERY" and asks and not _is_a_request(sentence)


def _without_courtesies(tokens: Sequence[Token]) -> list[Token]:
    """Without "if that's allowed", or the "if not" that follows "am I too late?"."""
    kept: list[Token] = []
    for last, clause in pairwise([[], *split(tokens, CLAUSE_ENDS)]):
        late = kinds(last[-1:]) == {"QUERY"} and any(one.said == "late" for one in last)
        if late and [one.said for one in clause[:2]] == ["if", "not"]:
            clause = clause[2:]
        at = next((at for at, one in enumerate(clause) if one.kind == "IF"), len(clause))
        if kinds(clause[at:]) - CLAUSE_ENDS - {"FILLER", "SAME", "UNNAMED"} == {"IF", "ALLOWED"}:
            clause = clause[:at] + [x for x in clause[at:] if x.kind in CLAUSE_ENDS]
        kept += [x._replace(kind=OTHER) if x.kind == "ALLOWED" else x for x in clause]
    return kept


def judges(clause: Sequence[Token], anchors: Set[str]) -> bool:
    """As "Lion is for cowards" and "I hate to parry" do. Either may or may not be an order."""
    said_of = any(x.kind in anchors and after.said in _JUDGING for x, after in pairwise(clause))
    return (said_of and OTHER in kinds(clause)) or any(x.value == "opinion" for x in clause)


def _holds_back(clause: Sequence[Token], anchors: Set[str]) -> bool:
    """As "this is a draft", "don't use that" and "wait before you enter it" do."""
    found, said = kinds(clause), [one.said for one in clause if one.said not in ("please", "pls")]
    early = "NOT" in found and "yet" in said
    forbids = early or said[:1] == ["dont"] or said[:2] == ["do", "not"]
    put_off = bool(found & {"NOT", "UNTIL", "UNLESS"}) or "before" in said
    put_off &= "ENTER" in found and "REMARK" not in found
    points = not _POINTERS.isdisjoint(said) or (early and "anything" in said and "BUY" not in found)
    return "HOLD" in found or put_off or (forbids and points and not found & anchors)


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
        changes = one.value == "changes" or one.said in _CHANGES or (fix and one.said == "instead")
        if one not in used and ((fix and one.kind in _NUMBERS) or (changes and (fix or asks))):
            raise Unplaced.of(sentence, "if that changes the order, write the order in full")


def _is_a_request(question: Sequence[Token]) -> bool:
    words = " ".join(one.said for one in question)
    polite = re.search(
        r"\b(?:could i|could you|can you|may i|can i (?:get|have|grab)|please)\b", words
    )
    return bool(polite) and not re.search(r"\b(?:tell|explain|ask|know|what|how|afford)\b", words)


def without_idle_numbers(tokens: Sequence[Token], anchors: Set[str]) -> list[Token]:
    """Without dates, measures such as "2 days" or "Eye 3", and the echo in "three (3)"."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind == "NUM" and [x.said for x in kept[-2:]] == ["day", ":"]:
            kept.pop()
        last = kept[-1] if kept else token
        if (last.kind, token.kind) == ("DAY", "NUM"):
            if last.said != "day" and last.before in ("in", "on") and kinds(kept[-3:]) & anchors:
                raise Unplaced.of([last, token], "an order is for one turn only")
            kept[-1] = last._replace(kind="FILLER")
        elif (last.kind, token.said) == ("ORD", "day"):
            if kinds(kept[-4:]) & anchors:
                raise Unplaced.of([last, token], "an order is for one turn only")
            kept[-1] = last._replace(kind="FILLER")
        elif (last.kind, token.kind) == ("RATING", "NUM") or (
            last.kind == "NUM" and token.kind in ("UNIT", "RATING") and last.before != "for"
        ):
            kept[-1 - (last.before == "+") :] = [token._replace(kind=OTHER)]
        else:
            kept.append(token)
        if [one.kind for one in kept[-4:]] == ["NUM", "OPEN", "NUM", "CLOSE"]:
            first, second = kept[-4], kept[-2]
            if first.value == second.value and first.said != second.said:
                del kept[-3:]
    idle = {"DAY": "FILLER", "ENTER": "FILLER", "UNIT": OTHER, "RATING": OTHER}
    return [one._replace(kind=idle.get(one.kind, one.kind)) for one in kept]


def _orders_in(sentence: Sequence[Token], anchors: Set[str]) -> list[Token]:
    kept: list[Token] = []
    listing = False  # whether a remark that named something may be going on with more
    commas = {x for x, after in pairwise(sentence) if x.said == "," and after.said in _JOINS}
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
                raise Unplaced.of(clause, REMARK_OR_ORDER)
        elif said is None and not reason:
            kept += _without_amounts(clause, anchors)
            listing = False
            continue
        elif said is not None and not reason and kinds(clause[:said]) & anchors:
            _check_is_whole(clause[:said], clause, kept, anchors)
        goes_on = bool(found & anchors) and (said is None or clause[said].value != "complains")
        listing = (listing or goes_on) and end.kind in ("COMMA", "AND")
        listing |= end.kind == "COLON" and not found & anchors and _heads_a_list(clause, said)
        kept += [one for one in clause[:-1] if one.kind == "FIX"]
        kept += [end] if end.kind in CLAUSE_ENDS | {"BECAUSE"} else []
    return [one._replace(kind="COMMA") if one.kind == "BECAUSE" else one for one in kept]


def _without_amounts(clause: list[Token], anchors: Set[str]) -> list[Token]:
    """The "some" of "fingers crossed for some good rolls" leaves nothing open."""
    found = kinds(clause)
    chat = OTHER in found and not found & {*anchors, "BOUT"} and "BUY" not in kinds(clause[-4:])
    return [x for at, x in enumerate(clause) if not (chat and at > 1 and x.value == "amount")]


def _heads_a_list(clause: Sequence[Token], remark: int | None) -> bool:
    """What follows "last time he rode:" is a remark too, but not so after "hope this works:"."""
    return remark is not None and not clause[remark].said.startswith("hop")


def _check_orders_nothing(
    clause: Sequence[Token], start: int, reason: bool, follows: bool, anchors: Set[str]
) -> None:
    """With no comma, an order may run on from a remark: "lost my lance buy a Teak"."""
    unclear = Unplaced.of(clause, REMARK_OR_ORDER)
    if any(one.value == "declines" or one.said == "would" for one in clause[start + 1 :]):
        return
    theirs = any(one.said.partition(" ")[0] in ("he", "she", "they") for one in clause)
    if follows and not theirs and kinds(clause) & anchors and kinds(clause) & {"LAST", "BOUT"}:
        raise unclear
    if follows and clause[0].kind == "THEN" and kinds(clause) & {"REST", "BOUT"}:
        raise unclear  # "then what I did in bout 1"
    if clause[0].said in ("for", "in", "bout") and kinds(clause[1:start][:2]) & _NUMBERS:
        raise unclear  # "for 5, what I did in 2"
    if not (theirs or reason) and _names_more(clause[start:], anchors):
        raise unclear
    for at, one in enumerate(clause[start + 1 :], start + 1):
        commands = one.said in _COMMANDS and one.before not in _NOT_COMMANDING
        commands |= reason and one.kind in anchors and one.before in ("will", "ill")
        if (commands or (reason and one.kind in ("THEN", "ELSE"))) and kinds(clause[at:]) & anchors:
            raise unclear


def _names_more(remark: Sequence[Token], anchors: Set[str]) -> bool:
    """As "I was hoping to buy a Teak" and "yesterday's winnings go on a Bruiser" do."""
    at = next((at for at, one in enumerate(remark) if one.kind in anchors), 0)
    if not at or remark[-1].kind == "BUT":
        return False
    new = remark[at].before in ("a", "an") or "NUM" in kinds(remark[max(at - 2, 0) : at])
    wishes = any(x.said in word_set(__package__, "words", "wishes") for x in remark[:at])
    between = {x.kind for x in remark[1:at] if x.before not in ("to", "about", "of", "should")}
    goes_on = between & {OTHER, "GOES", "MONEY", "BUY", "KEEP"} and "REMARK" not in between
    ordered = new or kinds(remark) & {"BUY", "SELL", "TRAIN", "BOUT", "LAST"}
    trades = goes_on and between & {"BUY", "SELL"}
    return bool((new and goes_on) or trades or (wishes and ordered))


def _is_a_wish(clause: Sequence[Token], following: Sequence[Token], anchors: Set[str]) -> bool:
    """As in "I'd buy it, but", or "it looks fine, but I can't afford it"."""
    if clause[-1].kind != "BUT":
        return False
    subject = [one for one in clause if one.kind != "FILLER" or one.said in _OPINIONS]
    verb = next(one for one in subject if one.kind not in anchors)
    declined = any(one.value == "declines" for one in following) and not kinds(following) & anchors
    return any(x.said.endswith("would") for x in clause[:3]) or (
        declined and verb.said in _OPINIONS
    )


def _check_is_whole(
    subject: Sequence[Token], clause: Sequence[Token], earlier: Sequence[Token], anchors: Set[str]
) -> None:
    """In "Lion, Boar like last time", what is named before the remark may well be ordered."""
    in_a_list = len(earlier) > 1 and earlier[-2].kind in anchors
    in_a_list = in_a_list and earlier[-1].kind in ("COMMA", "AND")
    in_a_list &= subject[0].said != "i" or not any(one.value == "declines" for one in clause)
    last = max(at for at, one in enumerate(subject) if one.kind in anchors)
    runs_on = any(
        one.said not in word_set(__package__, "words", "before_verb") for one in subject[last + 1 :]
    )
    if in_a_list or runs_on:
        raise Unplaced.of(clause, REMARK_OR_ORDER)


def _with_corrections(tokens: Sequence[Token], anchors: Set[str]) -> list[Token]:
    """A "no" that stands alone corrects, and so may a "sorry" in the middle of an order."""
    last = max((at for at, one in enumerate(tokens) if one.kind in anchors), default=0)
    marked = [x for at, x in enumerate(tokens) if at < last or x.said != "final answer"]
    tokens = list(marked)
    for at, one in enumerate(tokens[:-1]):
        if at and [x.kind for x in tokens[at - 1 : at + 2]] == ["FIX", "NO", "STAT"]:
            raise Unplaced.of(tokens[at : at + 2], "write the changed order in full")
        if one.kind == "NO" and (
            tokens[at + 1].kind in CLAUSE_ENDS | {"FIX"} or tokens[at + 1].said in ("i", "ill")
        ):
            opens = (CLAUSE_ENDS - {"COLON", "DASH"}) | {"FIX", OTHER}
            after_a_fix = [x.kind for x in tokens[max(at - 2, 0) : at]] == ["FIX", "COLON"]
            if not at or after_a_fix or tokens[at - 1].kind in opens or one.before in HESITATIONS:
                marked[at] = one._replace(kind="FIX", value="halts")
        elif (
            one.kind == "FIX"
            and one.said.startswith("make")
            and _is_within_a_rule(tokens[:at][-30:])
        ):
            marked[at] = one._replace(kind="FILLER")
        elif one.said == "sorry" and (
            anchors & kinds([x for x in tokens[at + 1 : at + 4] if x.kind != "NUM"][:2])
            or [x.kind for x in tokens[at + 1 : at + 5] if x.kind != "COMMA"][:2] == ["NUM", "NOT"]
            or kinds(tokens[at + 1 : at + 2]) & {"AHEAD", "BEHIND", "LEVEL"}
            or _amends_a_place(tokens[at + 1 : at + 9], anchors)
        ):
            marked[at] = one._replace(kind="FIX")
    return marked


def _amends_a_place(later: Sequence[Token], anchors: Set[str]) -> bool:
    """As ", the 3rd is Boar" and "last two should be Boar" do."""
    *words, named = split(later, anchors)[0]
    plain = kinds(words) <= _NUMBERS | {"COMMA", "FILLER", "BOUT"} and kinds(words) & _NUMBERS
    return bool(plain and named.kind in anchors and named.before in ("is", "be"))


def _is_within_a_rule(earlier: Sequence[Token]) -> bool:
    """As "make it" is in "if I trail, make it Lion"."""
    sentence = split(earlier, SENTENCE_ENDS | {"FIX"})[-1] if earlier else []
    return bool(kinds(sentence) & _CONDITIONS) and sentence[-1].kind not in SENTENCE_ENDS


def may_change(word: Token) -> bool:
    matters = word.kind in _NUMBERS | _CONDITIONS | _AMENDING
    return matters or word.value == "changes" or word.said in _CHANGES | {"instead"}


def _is_unread(correction: Sequence[Token], anchors: Set[str]) -> bool:
    """Whether its first sentence names nothing, and says more than such as "formatting"."""
    first = [x for run in split(correction, SENTENCE_ENDS)[:1] for x in run]
    says_more = kinds(first) & _NUMBERS or sum(one.kind == OTHER for one in first) > 1
    return bool(says_more) and not kinds(first) & anchors


def versions(tokens: Sequence[Token], anchors: Set[str]) -> list[tuple[set[str], list[Token]]]:
    """The order and each correction to it, with its force: the values of its FIX words."""
    found: list[tuple[set[str], list[Token]]] = []
    fixes: list[Token] = []
    for run in split(tokens, {"FIX"}):
        words = [one for one in run if one.kind != "FIX"]
        part = any(one.kind == "ORD" or one.said == "last" for one in words[:1])
        if found and part and fixes and fixes[-1].value == "all":  # "forget that last one"
            raise Unplaced.of([fixes[-1], words[0]], "write the changed order in full")
        if found and _is_unread(words, anchors) and not any(one.value for one in fixes):
            raise Unplaced.of(words, "write the changed order in full")
        if kinds(words) & anchors:
            found.append(({one.value for one in fixes}, words))
            fixes = []
        elif found and any(map(may_change, words)):
            raise Unplaced.of(words, "write the changed order in full")
        fixes += [one for one in run[-1:] if one.kind == "FIX"]
    if found and any(one.value for one in fixes):
        raise Unplaced.of(fixes, "it takes the order back, and gives no other")
    return found
