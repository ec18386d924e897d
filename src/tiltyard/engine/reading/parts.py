"""The parts of a clause of plain English, as far as its small words show them."""

from collections.abc import Sequence

from tiltyard.engine.reading.words import OTHER, Token, word_set

HELPING, DETERMINERS, PREPOSITIONS, OTHERS, _SELVES = (
    word_set(__package__, "words", key)
    for key in ("helping", "determiners", "prepositions", "others", "selves")
)
WHO = 'who does that? If it is you, write "I"'


def is_a_noun(word: Token) -> bool:
    """An unknown word that is no name, and says neither how nor where."""
    adverb = word.said.endswith(("ly", "ing")) or word.said in PREPOSITIONS
    return word.kind == OTHER and not (word.capital or adverb)


def says_i(words: Sequence[Token]) -> bool:
    return any(one.said in ("i", "ill", "im") for one in words)


def doer(lead: Sequence[Token]) -> list[Token]:
    """The words before a verb, up to the last of its subject."""
    return [x for x in lead if x.said not in HELPING and not x.said.endswith("ly")]


def is_anothers(lead: Sequence[Token], rest: Sequence[Token]) -> bool:
    """Whether a verb is not the sender's, as in "you buy Teak" and "the monks are praying"."""
    words = doer(lead)
    if not words or (rest[0].said.endswith("ing") and words[-1] is lead[-1]):
        return False
    if words[0].said in ("everyone", "everybody") and not says_i(lead):
        return True
    if words[-1].said == "you":
        asked = {"i", "me", "my", "please"} & {one.said for one in (*lead, *rest)}
        allowed = rest[0].kind == "SELL" and lead[-1].before == "you" and lead[-1].said == "can"
        return not (asked or allowed or words[-1].before in HELPING)
    starts = [x for x in words[-4:-1] if x.said in DETERMINERS]
    subject = bool(starts) and starts[-1].before not in PREPOSITIONS
    subject &= not any(x.kind == OTHER and x.capital and x.before for x in words[-3:-2])  # a title
    named = subject and (is_a_noun(words[-1]) or words[-1].said == "crowd")
    named = named and words[-1].said not in _SELVES
    return named or (words[-1].said in OTHERS and (subject or not starts))
