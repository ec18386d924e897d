"""Reading a message both with and without what may be chat, so that neither way hides the other.

A clause with no word of the game is passed over. One that has such a word is left out only if no
reading that keeps it means something else.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from tiltyard.engine.reading.clauses import REMARK_OR_ORDER, Clause, clauses_in
from tiltyard.engine.reading.readings import Reading, outcomes, two_meanings
from tiltyard.engine.reading.tokens import IDLE, LINKS, OTHER, SENTENCE_ENDS, SLIP, Token, Unplaced
from tiltyard.engine.reading.word_list import ENGLISH, WordList

T = TypeVar("T")
_MOST_IN_DOUBT = 4  # clauses that are each tried both ways; more are tried together
_MOST_STARTS = 6
_LEADS_IN = SENTENCE_ENDS | {"SO", "BUT", "COLON", "DASH"}


class Chat(NamedTuple):
    """Clauses that are left out, though they have words of the game."""

    words: list[Token]
    is_a_remark: bool  # by its own words, such as "he always", or as a reason or a question


class Selection(NamedTuple):
    kept: list[Token]
    left: list[Chat]


def read_past_chat(
    tokens: Sequence[Token], language: WordList, read: Callable[[Selection], Iterable[Reading[T]]]
) -> tuple[T, Selection]:
    """What the message means, if all its readings agree and one leaves no doubt."""
    check_words(tokens, language)
    clauses = clauses_in(tokens, language)

    def read_with(kept: list[Clause]) -> Iterator[tuple[Reading[T], list[Clause]]]:
        told = next((Unplaced.of(one.tokens, one.tells) for one in kept if one.tells), None)
        for reading in read(_selection(clauses, kept)):
            yield reading._replace(doubt=told or reading.doubt), kept

    try:
        found = outcomes(_ways(clauses), read_with)
    except Unplaced as error:
        raise _widened(error, clauses, language.advice) from None
    best, kept = min(found, key=lambda one: bool(one[0].doubt))
    if best.doubt:
        raise best.doubt
    _check_days(clauses, kept)
    for other, theirs in (one for one in found if one[0].meaning != best.meaning):
        if unsure := [one for one in clauses if (one in kept) != (one in theirs)]:
            raise Unplaced.of(unsure[0].tokens, REMARK_OR_ORDER)
        why = two_meanings(best.meaning, other.meaning)
        raise other.doubt or Unplaced.of([*kept[0].tokens, *kept[-1].tokens], why)
    return best.meaning, _selection(clauses, kept)


def check_words(tokens: Sequence[Token], language: WordList) -> None:
    """Some words have no place in any order, wherever they stand."""
    refusals = ENGLISH.refusals | language.refusals
    for one in tokens:
        if one.kind == SLIP:
            raise Unplaced.of([one], f"if that is {one.value}, spell it so; if not, leave it out")
        if one.kind in refusals:
            raise Unplaced.of([one], refusals[one.kind])


def _check_days(clauses: Sequence[Clause], kept: Sequence[Clause]) -> None:
    if orders := [one for one in kept if one.names]:
        span = clauses[: clauses.index(orders[-1]) + 1]
        check_one_day(orders[0].tokens, (x.tokens for x in span if x in kept or not x.has_words))


def check_one_day(first: Sequence[Token], clauses: Iterable[Sequence[Token]]) -> None:
    """A day may head the whole order. Named after its `first` clause begins, it may be another."""
    start = next(one.start for one in first if one.kind not in IDLE)
    for words in clauses:
        if any(one.value == "date" and one.start > start for one in words):
            raise Unplaced.of(words, ENGLISH.refusals["ELSEWHEN"])


def _widened(error: Unplaced, clauses: Sequence[Clause], advice: str) -> Unplaced:
    """With the unknown words of its clauses, which may be the cause."""
    touched = (one.tokens for one in clauses if any(map(error.holds, one.tokens)))
    unknown = [one for words in touched for one in words if one.kind == OTHER]
    start = min([error.start, *(one.start for one in unknown)])
    end = max([error.end, *(one.end for one in unknown)])
    return Unplaced(start, end, error.why or advice)


def _ways(clauses: Sequence[Clause]) -> Iterator[list[Clause]]:
    """The clauses to keep, in each way of reading the message. The plainest way comes first."""
    tried: list[list[Clause]] = []
    for start in _starts(clauses):
        later = [one for one in clauses[start:] if one.has_words and one.may_stay]
        doubtful = [one for one in later if one.may_go]
        groups = [[one] for one in doubtful]
        if len(groups) > _MOST_IN_DOUBT:
            groups = [[x for x in doubtful if bool(x.tells) == tells] for tells in (False, True)]
        for gone in product(*((x, []) if x and x[0].tells else ([], x) for x in groups)):
            left_out = {one for group in gone for one in group}
            if (kept := [one for one in later if one not in left_out]) not in tried:
                tried.append(kept)
                yield kept


def _starts(clauses: Sequence[Clause]) -> list[int]:
    """Where the order may begin: all before it may be chat, and leads in to it."""
    last = max((at for at, one in enumerate(clauses) if one.names), default=0)
    starts = []
    for at, one in enumerate(clauses[:last], 1):
        if one.has_words and not (one.may_go or one.may_open):
            break
        starts += [at] * (one.end in _LEADS_IN)
    return [0, *starts[-_MOST_STARTS:]]


def _selection(clauses: Sequence[Clause], kept: Sequence[Clause]) -> Selection:
    selection, keeps = Selection([], []), {*kept}
    last = None  # the clause before, if it is left out and its sentence goes on
    for clause in clauses:
        if clause in keeps or not clause.has_words:
            words = (x._replace(kind=OTHER) if x.kind == "REMARK" else x for x in clause.tokens)
            selection.kept.extend(words)
            last = None
            continue
        selection.kept.extend(one for one in clause.tokens if one.kind in LINKS | {"FIX"})
        if not last or last.tells != clause.tells:
            selection.left.append(Chat([], bool(clause.tells)))
        selection.left[-1].words.extend(clause.tokens)
        last = None if clause.end in SENTENCE_ENDS else clause
    return selection
