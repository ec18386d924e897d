"""The first step of a parse: tokens as phrases, with the marks between them kept aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, UnexpectedToken
from lark import Token as Terminal
from lark.lexer import Lexer

from tiltyard.engine.reading.tokens import FILLER, LINKS, OTHER, Token, Unplaced, kinds, split

# How firmly two phrases are parted.
CLOSE, DASH, COMMA, BUT, SEMI, STOP, LINE, PARAGRAPH, END = range(9)
_GAPS = {"DASH": DASH, "ARROW": DASH, "OPEN": DASH, "SEMI": SEMI, "LINE": LINE}
_GAPS |= {"BUT": BUT, "EXCEPT": BUT, "SO": BUT, "STOP": STOP, "QUERY": STOP}
_GAPS |= {"|": SEMI, "\n\n": PARAGRAPH}


@dataclass(frozen=True, eq=False)
class Phrase:
    kind: str  # a terminal of the next grammar
    form: str  # the rule that gave it, if its kind has several
    tokens: tuple[Token, ...]
    lead: tuple[Token, ...]  # the idle words since the last link or phrase
    links: frozenset[str]  # the kinds of link since the last phrase
    gap: int  # how firmly they part it from that one
    loosest: int  # the same, at its least and at its most, as a dash may join or part
    firmest: int
    depth: int  # of brackets

    def follows(self, *words: str) -> bool:
        return any(one.said in words for one in self.lead)

    def touches(self, last: "Phrase") -> bool:
        """Whether just one character parts them, as a "/" may."""
        return last.tokens[-1].end + 1 == self.tokens[0].start

    def values(self, *kinds: str) -> list[Any]:
        return [one.value for one in self.tokens if one.kind in kinds]


class _Ready(Lexer):
    """The text is in tokens already."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, kinds: Sequence[str]) -> Iterator[Terminal]:  # type: ignore[override]
        return (Terminal(kind, at) for at, kind in enumerate(kinds))


@cache
def parser(package: str, name: str, **options: str) -> Lark:
    """It parses a row of kinds. The value of each leaf is its place in the row."""
    grammar = files(package).joinpath(f"{name}.lark").read_text("utf-8")
    terminals = {*re.findall(r"\b[A-Z]{2,}\b", re.sub("//.*", "", grammar))}
    return Lark(f"{grammar}\n%declare {' '.join(sorted(terminals))}", lexer=_Ready, **options)


def phrases(package: str, name: str, tokens: Sequence[Token]) -> list[Phrase]:
    """Each rule under the grammar's start is a kind of phrase. A `word` keeps its own kind."""
    places = [at for at, one in enumerate(tokens) if one.kind not in (FILLER, OTHER)]
    row = ["LINK" if tokens[at].kind in LINKS else tokens[at].kind for at in places]
    try:
        tree: Any = parser(package, name, parser="lalr").parse(row)
    except UnexpectedToken as error:
        stuck = places[error.token.value if error.token.type != "$END" else -1]
        clause = next(one for one in split(tokens, LINKS) if tokens[stuck] in one)
        why = "that can be taken in more than one way" * (tokens[stuck].kind == "VAGUE")
        raise Unplaced.of(clause, why) from None
    found: list[Phrase] = []
    end = 0
    for one in (one for one in tree.children if not isinstance(one, Terminal)):
        own = [places[leaf.value] for leaf in one.scan_values(lambda _: True)]
        kind = tokens[own[0]].kind if one.data == "word" else one.data.upper()
        form = str(getattr(one.children[0], "data", one.data))
        words = tuple(tokens[at] for at in own)
        found.append(_phrase(kind, form, words, tokens[end : own[0]], found[-1] if found else None))
        end = own[-1] + 1
    return found


def _phrase(
    kind: str, form: str, words: tuple[Token, ...], between: Sequence[Token], last: Phrase | None
) -> Phrase:
    links = [one for one in between if one.kind in LINKS]
    lead = between[between.index(links[-1]) + 1 :] if links else between
    gap, depth = (_gap(links), last.depth) if last else (END, 0)
    firmest = max(gap, SEMI * bool(kinds(links) & {"DASH", "OPEN"}))
    for link in links:
        depth = max(depth + (link.kind == "OPEN") - (link.kind == "CLOSE"), 0)
    return Phrase(kind, form, words, tuple(lead), frozenset(kinds(links)), gap, gap, firmest, depth)


def _gap(links: Sequence[Token]) -> int:
    row = [one.kind for one in links]
    marks = (one for one in links if one.kind != "COLON")  # a table's "|" may stand for one
    gaps = [_GAPS.get(one.said[:2], _GAPS.get(one.kind, COMMA)) for one in marks]
    return max(CLOSE, BUT * ("COMMA" in row and bool({"AND", "THEN"} & {*row})), *gaps)
