"""The opponent's name, and unknown words that stand where a name does."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tiltyard.engine.reading.tokens import FILLER, OTHER, Token


def with_rival(tokens: Sequence[Token], rival: str) -> list[Token]:
    return [x._replace(kind="RIVAL") if x[:2] == ("PERSON", rival) else x for x in tokens]


def with_names(text: str, tokens: Sequence[Token], owners: bool) -> list[Token]:
    """The game says if there is no such person.

    With `owners`, a field may be one member's, as in "Maud's Stance".
    """
    marked = list(tokens)
    for at, (one, after) in enumerate(pairwise(tokens)):
        typed = text[one.start : one.end]
        owns = after.kind in ("FIELD", "OPTION") and typed.lower().endswith(("'s", "\u2019s"))
        if owners and owns and one.kind in ("PERSON", OTHER):
            marked[at] = one._replace(kind="OWNER", value=one.value or typed[:-2])
        elif one.kind == OTHER and one.capital and one.before and after.kind == "JOB":
            marked[at] = one._replace(kind="PERSON", value=typed)
        elif one.kind == "JOB" and after.kind == OTHER and after.capital:
            marked[at + 1] = after._replace(kind="PERSON", value=text[after.start : after.end])
        elif one.kind == "JOB" and after.kind in ("COLON", "DASH", "ARROW"):
            name = [*takewhile(lambda x: x.kind == OTHER, tokens[at + 2 :])]
            for n, word in enumerate(name):
                whole = text[word.start : name[-1].end]
                marked[at + 2 + n] = word._replace(kind=FILLER if n else "PERSON", value=whole)
    return marked
