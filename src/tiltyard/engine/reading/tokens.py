"""The words and marks of a message, and the error for those that have no place in an order."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tiltyard.errors import Refused
from tiltyard.text import quote

Meaning = tuple[str, Any]  # a kind of token, and its value

OTHER = "OTHER"  # a word that the vocabulary lacks
FILLER = "FILLER"  # one that it has, and that changes nothing
SLIP = "SLIP"  # one that may be a slip, or a word in its own right
SENTENCE_ENDS = frozenset({"STOP", "LINE", "SEMI", "QUERY"})
CLAUSE_ENDS = SENTENCE_ENDS | {"COMMA", "COLON", "DASH", "OPEN", "CLOSE", "BUT", "SO"}
LINKS = CLAUSE_ENDS | {"AND", "THEN", "ARROW", "OR", "EXCEPT", "BECAUSE"}
IDLE = LINKS | {FILLER, OTHER, "FIX"}  # all other kinds are words of the game
TITLES = ("sir", "ser", "dame")

PLAINER = "if that is an order, say it in plainer words; if not, leave it out"


class Token(NamedTuple):
    kind: str
    value: Any
    start: int
    end: int
    said: str  # its words, folded
    before: str = ""  # the word before it
    meant: str = ""  # if it was a slip, the word that it was read as
    capital: bool = False


def slips(text: str, tokens: Iterable[Token]) -> tuple[str, ...]:
    notes = (f"read {quote(text[x.start : x.end])} as {x.meant}" for x in tokens if x.meant)
    return tuple(dict.fromkeys(notes))


def split(tokens: Iterable[Token], ends: Iterable[str]) -> list[list[Token]]:
    """Runs of tokens, each with the mark that ends it."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        runs[-1].append(token)
        if token.kind in ends:
            runs.append([])
    return [run for run in runs if run]


def kinds(tokens: Iterable[Token]) -> set[str]:
    return {one.kind for one in tokens}


def speaks(tokens: Iterable[Token]) -> bool:
    """Whether the sender says "I", so that "he" is someone else."""
    return any(one.said.partition(" ")[0] in ("i", "ill", "im", "me") for one in tokens)


class Unplaced(Exception):
    """Words that matter and have no place in the order."""

    def __init__(self, start: int, end: int, why: str = "") -> None:
        self.start, self.end, self.why = start, end, why

    @classmethod
    def of(cls, tokens: Sequence[Token], why: str = "") -> "Unplaced":
        return cls(tokens[0].start, tokens[-1].end, why)

    def holds(self, token: Token) -> bool:
        return self.start <= token.start < self.end

    def refusal(self, text: str, understood: Iterable[str]) -> Refused:
        words = quote(text[self.start : self.end].strip(" ,.;\n"))
        cause = f"can't place {words}" + (f": {self.why}" if self.why else "")
        so_far = ", ".join(understood)
        so_far = f" (understood: {quote(so_far)[1:-1]})" if so_far else ""
        return Refused(cause + so_far)
