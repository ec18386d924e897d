"""A message's clauses, and which of them may be chat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tiltyard.engine.reading.tokens import IDLE, LINKS, OTHER, SENTENCE_ENDS, Token, kinds, split
from tiltyard.engine.reading.word_list import WordList

REMARK_OR_ORDER = "is it a remark or the order? Leave it out, or say it in plainer words"
A_QUESTION = "it is a question, not an order"
_PROSE = {OTHER, "REMARK", "NOT", "NO", "BAN"}
_REQUEST = re.compile(
    r"\b(?:could i|(?:could|would|can) you|may i|can i (?:get|have|grab)|please)\b"
)
_INQUIRY = re.compile(r"\b(?:tell|explain|ask|know|what|how|afford)\b")
_QUESTION = re.compile(
    r"would (?!like|love|you)|does (?!not)|(?:do|am) i |is (?!it|that)"
    r"|(?:what|how|why|which) (?:do|is|are|would|m[au])"
)


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    link: str  # the kind of link before it
    names: bool  # something to do
    may_stay: bool = True
    may_go: bool = False  # whether it may be left out, wherever it stands
    may_open: bool = False  # or at least before the order begins
    tells: str = ""  # why it is no order; it is kept only to see whether it would change one

    @property
    def has_words(self) -> bool:
        """Of the game."""
        return bool(kinds(self.tokens) - IDLE)

    @property
    def end(self) -> str:
        return self.tokens[-1].kind


def clauses_in(tokens: Sequence[Token], language: WordList) -> list[Clause]:
    clauses: list[Clause] = []
    for sentence in split(tokens, SENTENCE_ENDS):
        begun = any(one.names for one in clauses)
        is_finished = sentence[-1].kind == "STOP" or sentence[-1] is tokens[-1]
        clauses += _Sentence(sentence, language, is_finished).clauses(begun)
    return clauses


def is_a_question(sentence: Sequence[Token]) -> bool:
    """A request such as "could you buy a Teak?" is not one."""
    said = " ".join(one.said for one in sentence)
    requests = _REQUEST.search(said) and not _INQUIRY.search(said)
    return bool(sentence[-1].kind == "QUERY" or _QUESTION.match(said)) and not requests


class _Sentence:
    def __init__(self, tokens: list[Token], language: WordList, is_finished: bool) -> None:
        self.tokens, self.language, self.anchors = tokens, language, language.set("anchors")
        self.names = bool(kinds(tokens) & self.anchors)
        self.may_head = not (is_finished and OTHER in kinds(tokens))  # what follows it
        self.asks = is_a_question(tokens)

    def clauses(self, begun: bool) -> Iterator[Clause]:
        link, in_a_remark, corrects = "", False, False
        for words in split(self.tokens, LINKS):
            clause = Clause(words, link, bool(kinds(words) & self.anchors))
            in_a_remark &= link not in ("SO", "BUT") and words[0].said != "i"
            corrects |= begun and "FIX" in kinds(words)
            is_told = "REMARK" in kinds(words) or link == "BECAUSE" or (self.asks and self.names)
            if is_told or in_a_remark:
                in_a_remark |= self._sort_remark(clause)
            elif not (corrects or self._is_firm(clause) or self._supposes(clause)):
                self._sort_prose(clause)
            link, begun = clause.end, begun or clause.names
            yield clause

    def _sort_remark(self, clause: Clause) -> bool:
        """Gives whether the remark goes on, as "last time I rode Lion, Boar" does."""
        first = next((x for x in clause.tokens if x.kind in self.anchors | {"REMARK"}), None)
        is_sure = bool(first and first.kind == "REMARK")
        clause.tells = A_QUESTION if self.asks else REMARK_OR_ORDER
        clause.may_go = self.asks or not self._supposes(clause)
        may_order = not is_sure and (clause.names or self._is_firm(clause))
        clause.may_stay = may_order or not clause.may_go
        wishes = any(one.value == "wishes" for one in clause.tokens)
        return is_sure and (clause.names or clause.end in ("COLON", "DASH")) and not wishes

    def _sort_prose(self, clause: Clause) -> None:
        is_idle = OTHER in kinds(clause.tokens) or not self.names
        clause.may_go = is_idle and not self.language.fits("ordering", clause.tokens)
        clause.may_open = self.asks or not self.names or bool(kinds(self.tokens) & _PROSE)
        clause.may_stay = self.names or self.may_head

    def _is_firm(self, clause: Clause) -> bool:
        if clause.names:
            return "OR" in (clause.link, clause.end)
        return self.language.fits("firm", clause.tokens)

    def _supposes(self, clause: Clause) -> bool:
        return self.names and clause.end != "SO" and self.language.fits("conditions", clause.tokens)
