"""Which clauses of a message may be chat, and what is left of it with and without them.

A clause that names nothing of the game is passed over. Any other is left out only where it may be
chat, and then the message is read both ways, so that one way can't hide the other.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, TypeVar

from tiltyard.engine.reading.readings import Reading, outcomes
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    SLIP,
    Token,
    Unplaced,
    kinds,
    split,
)
from tiltyard.engine.reading.word_list import ENGLISH, WordList

T = TypeVar("T")
_REMARK_OR_ORDER = "is it a remark or the order? Leave it out, or say it in plainer words"
_MOST_IN_DOUBT = 4  # clauses that are each tried both ways; more are tried as one
_IDLE = LINKS | {FILLER, OTHER, "FIX"}
_REQUEST = re.compile(
    r"\b(?:could i|could you|would you|can you|may i|can i (?:get|have|grab)|please)\b"
)
_QUESTION = re.compile(
    r"would (?!like|love|you)|does |is (?!it|that)|(?:what|how|why|which) (?:do|is|are|would|m[au])"
)
_INQUIRY = re.compile(r"\b(?:tell|explain|ask|know|what|how|afford)\b")


class Chat(NamedTuple):
    """Clauses that are left out, though they have words of the game."""

    words: list[Token]
    is_a_remark: bool  # by its own words, as "he always", or as a reason or a question


class Selection(NamedTuple):
    kept: list[Token]
    left: list[Chat]


@dataclass(eq=False)
class _Clause:
    tokens: list[Token]
    has_words: bool  # of the game
    names: bool  # something to do
    may_go: bool = False  # whether it may be left out, wherever it stands
    may_open: bool = False  # or only before the order
    may_stay: bool = True
    tells: str = ""  # why it is no order; it is kept only to see whether it would change one


def read_past_chat(
    tokens: Sequence[Token],
    language: WordList,
    read: Callable[[Selection], Iterable[Reading[T]]],
) -> tuple[T, Selection]:
    """What the message means, if all its readings agree."""
    for one in tokens:
        if one.kind == SLIP:
            raise Unplaced.of([one], f"if that is {one.value}, spell it so; if not, leave it out")
        if why := (ENGLISH.refusals | language.refusals).get(one.kind):
            raise Unplaced.of([one], why)
    clauses = _clauses(tokens, language)

    def read_with(kept: list[_Clause]) -> list[tuple[Reading[T], list[_Clause]]]:
        told = next((Unplaced.of(x.tokens, x.tells) for x in kept if x.tells), None)
        found = read(_selection(clauses, kept))
        return [(Reading(meaning, told or doubt), kept) for meaning, doubt in found]

    try:
        found = outcomes(_ways(clauses), read_with)
    except Unplaced as error:
        touched = (x.tokens for x in clauses if any(map(error.holds, x.tokens)))
        unknown = [one for words in touched for one in words if one.kind == OTHER]
        start = min([error.start, *(one.start for one in unknown)])
        end = max([error.end, *(one.end for one in unknown)])
        raise Unplaced(start, end, error.why or language.advice) from None
    (meaning, _), kept = min(found, key=lambda one: bool(one[0].doubt))
    for (other, doubt), theirs in found:
        if other == meaning and not all(one.doubt for one, _ in found):
            continue
        if unsure := [one for one in clauses if (one in kept) != (one in theirs)]:
            raise Unplaced.of(unsure[0].tokens, _REMARK_OR_ORDER)
        words = [one for clause in kept for one in clause.tokens]
        raise doubt or Unplaced.of(words, f'it may mean "{meaning}" or "{other}"; write the one')
    return meaning, _selection(clauses, kept)


def _clauses(tokens: Sequence[Token], language: WordList) -> list[_Clause]:
    anchors = language.set("anchors")
    clauses: list[_Clause] = []
    for sentence in split(tokens, SENTENCE_ENDS):
        orders, asks = bool(kinds(sentence) & anchors), _asks(sentence)
        is_prose = asks or bool(kinds(sentence) & {OTHER, "REMARK", "NOT", "NO", "BAN"})
        going_on = corrects = False
        for at, words in enumerate(parts := split(sentence, LINKS)):
            found, link = kinds(words), parts[at - 1][-1].kind if at else ""
            clause = _Clause(words, bool(found - _IDLE), bool(found & anchors))
            going_on &= link not in ("SO", "BUT") and words[0].said != "i"
            supposes = language.fits("conditions", words) and words[-1].kind != "SO"
            corrects = (corrects or "FIX" in found) and any(one.names for one in clauses)
            is_firm = language.fits("firm", words) and not clause.names
            is_firm |= clause.names and "OR" in (link, words[-1].kind)
            if "REMARK" in found or link == "BECAUSE" or going_on or (asks and orders):
                first = next((x.kind for x in words if x.kind in anchors | {"REMARK"}), "")
                clause.tells = "it is a question, not an order" if asks else _REMARK_OR_ORDER
                clause.may_go = asks or not (orders and supposes)
                clause.may_stay = not clause.may_go or (
                    first != "REMARK" and (clause.names or is_firm)
                )
                leads = clause.names or words[-1].kind in ("COLON", "DASH")
                wishes = any(one.value == "wishes" for one in words)
                going_on |= first == "REMARK" and leads and not wishes
            elif not (corrects or is_firm or (supposes and orders)):
                clause.may_open = is_prose or not orders
                clause.may_go = (OTHER in found or not orders) and not language.fits(
                    "ordering", words
                )
                ends = sentence[-1].kind == "STOP" or sentence[-1] is tokens[-1]
                clause.may_stay = orders or not (ends and OTHER in kinds(sentence))
            clauses.append(clause)
    return clauses


def _asks(sentence: Sequence[Token]) -> bool:
    said = " ".join(one.said for one in sentence)
    requests = _REQUEST.search(said) and not _INQUIRY.search(said)
    return bool(sentence[-1].kind == "QUERY" or _QUESTION.match(said)) and not requests


def _ways(clauses: Sequence[_Clause]) -> Iterator[list[_Clause]]:
    """The clauses to keep, in each way of reading the message. The plainest way comes first."""
    tried: list[list[_Clause]] = []
    for start in _starts(clauses):
        later = [one for one in clauses[start:] if one.has_words and one.may_stay]
        doubtful = [[one] for one in later if one.may_go]
        if len(doubtful) > _MOST_IN_DOUBT:
            doubtful = [
                [x for (x,) in doubtful if bool(x.tells) == tells] for tells in (False, True)
            ]
        for gone in product(*((x, []) if x and x[0].tells else ([], x) for x in doubtful)):
            kept = [one for one in later if not any(one in x for x in gone)]
            if kept not in tried:
                tried.append(kept)
                yield kept


def _starts(clauses: Sequence[_Clause]) -> list[int]:
    """Where the order may begin: all before it may be chat, and ends a sentence or leads in."""
    starts = [0]
    for at, one in enumerate(clauses[:-1], 1):
        if one.has_words and not (one.may_go or one.may_open):
            break
        if one.tokens[-1].kind in SENTENCE_ENDS | {"SO", "BUT", "COLON", "DASH"}:
            starts.append(at)
    return [0, *[at for at in starts[1:] if any(one.names for one in clauses[at:])][-6:]]


def _selection(clauses: Sequence[_Clause], kept: Sequence[_Clause]) -> Selection:
    selection = Selection([], [])
    last = None  # the clause before, if it is left out and its sentence goes on
    for clause in clauses:
        if clause in kept or not clause.has_words:
            selection.kept.extend(x for x in clause.tokens if x.kind != "REMARK")
            last = None
            continue
        selection.kept.extend(x for x in clause.tokens if x.kind in LINKS | {"FIX"})
        if last and last.tells == clause.tells:
            selection.left[-1].words.extend(clause.tokens)
        else:
            selection.left.append(Chat([*clause.tokens], bool(clause.tells)))
        last = None if clause.tokens[-1].kind in SENTENCE_ENDS else clause
    return selection


def versions(selection: Selection) -> Iterator[tuple[set[str], list[Token]]]:
    """The order and each correction to it, with its force: the values of its FIX words."""
    fixes: list[Token] = []
    begun = False
    for run in split(selection.kept, {"FIX"}):
        words = [one for one in run if one.kind != "FIX"]
        if kinds(words) - _IDLE:
            yield {one.value for one in fixes}, words
            fixes, begun = [], True
        fixes += [one for one in run[-1:] if one.kind == "FIX"]
    if not (begun and fixes):
        return
    if any(one.value in ("all", "halts") for one in fixes):
        raise Unplaced.of(fixes, "it takes the order back, and gives no other")
    unread = [
        x for words in (selection.kept, *(one.words for one in selection.left)) for x in words
    ]
    unread = [x for x in unread if x.start > fixes[0].start and x.kind not in _IDLE - {OTHER}]
    if (len(unread) > 1 and fixes[0].value != "maybe") or kinds(unread) - {
        OTHER
    }:  # more than "edit: formatting"
        raise Unplaced.of([fixes[0], unread[-1]], "write the changed order in full")
