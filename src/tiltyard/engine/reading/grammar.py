"""Parsing tokens with a Lark grammar, whose terminals are the kinds of token."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, UnexpectedToken
from lark import Token as Terminal
from lark.lexer import Lexer

from tiltyard.engine.reading.words import CLAUSE_ENDS, Token, Unplaced, split


class _Ready(Lexer):
    """The text is in tokens already."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: Sequence[Token]) -> Iterator[Terminal]:  # type: ignore[override]
        return (Terminal(one.kind, one) for one in tokens)


@cache
def _parser(package: str, name: str) -> Lark:
    grammar = files(package).joinpath(f"{name}.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer=_Ready)  # LALR takes linear time


def phrases(package: str, name: str, tokens: Sequence[Token]) -> list[tuple[str, list[Token]]]:
    """Each phrase under the grammar's start rule: its rule's name, and its tokens."""
    try:
        tree: Any = _parser(package, name).parse(tokens)
    except UnexpectedToken as error:
        stuck = error.token.value if isinstance(error.token.value, Token) else tokens[-1]
        raise Unplaced.of(next(x for x in split(tokens, CLAUSE_ENDS) if stuck in x)) from None
    return [(str(one.data), [leaf.value for leaf in one.children]) for one in tree.children]
