"""An option that may be someone else's, or that hangs on an unknown word, is only a MENTION."""

from collections.abc import Sequence

from tiltyard.engine.reading.fields.labels import LABEL
from tiltyard.engine.reading.fields.names import OWN_NAME, THEY, is_the_opponent
from tiltyard.engine.reading.fields.vocabulary import FIELDS, OPTIONS
from tiltyard.engine.reading.tokens import FILLER, OTHER, Token


def with_unsure_options(clause: Sequence[Token], is_a_story: bool) -> list[Token]:
    is_plain = is_a_story or any(one[:2] == (FILLER, LABEL) for one in clause)
    marked = list(clause)
    for at in (at for at, one in enumerate(clause) if one.kind in OPTIONS):
        if _describes_the_opponent(clause, at):
            marked[at] = clause[at]._replace(kind=OTHER, value=None)
        elif _is_theirs(clause, at, is_a_story) or _hangs_on_an_unknown_word(clause, at, is_plain):
            marked[at] = clause[at]._replace(kind="MENTION")
    return marked


def _describes_the_opponent(clause: Sequence[Token], at: int) -> bool:
    """As in "my wild foe", where it is only an ordinary word."""
    is_a_noun = any(x.said in ("foe", "opponent", "rival") for x in clause[at + 1 : at + 2])
    return is_a_noun and clause[at].before in ("my", "the", "a")


def _is_theirs(clause: Sequence[Token], at: int, is_a_story: bool) -> bool:
    """As in "the mercy he shows" and, outside a story, "his parry"."""
    if clause[at].before in ("my", "the", "a"):
        return any(map(is_the_opponent, clause[at + 1 : at + 2]))
    return clause[at].before in ("his", "her", "their", "your") and not is_a_story


def _hangs_on_an_unknown_word(clause: Sequence[Token], at: int, is_plain: bool) -> bool:
    """As in "abjure mercy". If it `is_plain`, a word such as "into" may stand between them."""
    for word in reversed(clause[:at]):
        if word.kind == OTHER:
            return True
        is_a_subject = word.value in (THEY, OWN_NAME) or word.said == "i"
        leads_in = word.said in FIELDS.set("leading_in") and clause[at].kind == "OPTION"
        is_sure = is_a_subject or (is_plain and (leads_in or word.said == "with"))
        if is_sure or word.kind not in (FILLER, "HINT"):
            return False
    return False
