"""The names in a message: the sender's, the opponent's, and those of teammates."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile

from tiltyard.engine.reading.tokens import FILLER, OTHER, Token

# The values of filler that stands for someone. words.toml lists the pronouns.
SENDER, OWN_NAME, RIVAL, THEY, THEM = "sender", "own name", "rival", "they", "them"


def is_the_sender(word: Token) -> bool:
    return word.kind == FILLER and word.value in (SENDER, OWN_NAME)


def is_the_opponent(word: Token) -> bool:
    """Or may be, if it is a pronoun."""
    return word.kind == FILLER and word.value in (RIVAL, THEY, THEM)


def with_sides(tokens: Sequence[Token], sides: Mapping[str, str]) -> list[Token]:
    """`sides` gives OWN_NAME or RIVAL for a name."""
    return [
        x._replace(kind=FILLER, value=sides[x.value]) if _is_one_of(x, sides) else x for x in tokens
    ]


def _is_one_of(word: Token, names: Mapping[str, str]) -> bool:
    return word.kind == "PERSON" and word.value in names


def with_names(text: str, tokens: Sequence[Token], owners: bool) -> list[Token]:
    """Unknown words that stand where a name does. The game says if there is no such person.

    With `owners`, a field may be one member's, as in "Maud's Stance".
    """
    marked = list(tokens)
    for at, (one, after) in enumerate(pairwise(tokens)):
        typed = text[one.start : one.end]
        is_owned = after.kind in ("FIELD", "OPTION", "SWITCH")
        owns = owners and is_owned and typed.lower().endswith(("'s", "\u2019s"))
        if owns and one.kind in ("PERSON", OTHER):
            marked[at] = one._replace(kind="OWNER", value=one.value or typed[:-2])
        elif one.before == ":" and after.kind == "LINE" and _is_a_side(marked[at]):
            marked[at] = one._replace(kind=OTHER, value=None)  # so that the label has its value
        elif one.kind == OTHER and one.capital and one.before and after.kind == "JOB":
            marked[at] = one._replace(kind="PERSON", value=typed)
        elif one.kind == "JOB" and after.kind == OTHER and after.capital:
            marked[at + 1] = after._replace(kind="PERSON", value=text[after.start : after.end])
        elif one.kind == "JOB" and after.kind in ("COLON", "DASH", "ARROW"):
            name = [*takewhile(_may_be_a_name, tokens[at + 2 :])]
            for n, word in enumerate(name):
                whole = text[word.start : name[-1].end]
                marked[at + 2 + n] = word._replace(kind=FILLER if n else "PERSON", value=whole)
    return marked


def _may_be_a_name(word: Token) -> bool:
    return word.kind == OTHER or _is_a_side(word)


def _is_a_side(word: Token) -> bool:
    return word.kind == FILLER and word.value in (OWN_NAME, RIVAL)
