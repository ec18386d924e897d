"""What someone else says, in quotation marks: 'Bram said "pull your blows and I'll pull mine"'."""

import re
from collections.abc import Sequence

from tiltyard.engine.reading.fields.names import RIVAL, is_the_sender
from tiltyard.engine.reading.fields.vocabulary import NAMED
from tiltyard.engine.reading.tokens import FILLER, LINKS, OTHER, Token, kinds

_QUOTATION = re.compile('["\u201c][^"\u201c\u201d]+["\u201d]')


def with_quotations(text: str, tokens: Sequence[Token]) -> list[Token]:
    """It orders nothing, and is one clause with the words that lead in to it."""
    marked = list(tokens)
    for found in _QUOTATION.finditer(text):
        inside = [at for at, one in enumerate(tokens) if found.start() < one.start < found.end()]
        if inside and _is_anothers(tokens, inside[0], inside[-1]):
            for at in inside:
                marked[at] = tokens[at]._replace(kind=_kind_of(tokens[at], at == inside[-1]))
    return marked


def _is_anothers(tokens: Sequence[Token], first: int, last: int) -> bool:
    beside = [*tokens[max(first - 3, 0) : first], *tokens[last + 1 : last + 4]]
    is_named = any(one.kind == "PERSON" or one[:2] == (FILLER, RIVAL) for one in beside)
    is_told = bool(kinds(beside) & {OTHER, "REMARK"}) and not any(map(is_the_sender, beside))
    return last > first and (is_named or is_told)


def _kind_of(word: Token, is_the_last: bool) -> str:
    if word.kind in NAMED:
        return "MENTION"
    return word.kind if is_the_last and word.kind in LINKS else OTHER
