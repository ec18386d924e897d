"""A word of the game where a person's name stands: "Hi Lance", "Leon: ..." or "- Bruiser"."""

import re
from collections.abc import Sequence, Set

from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)
from tiltyard.rulesets.kingdom.plan import BEST
from tiltyard.rulesets.kingdom.reading.joust_words import WHERE
from tiltyard.rulesets.kingdom.reading.vocabulary import VERBS

_NAMES = {"STANCE", "ITEM", "TIP"}  # the kinds that may pass for one
_SIGNING = re.compile(r"\n\s*[-~\u2013\u2014]|\n\s*\n|--|[~\u2014]")
_WHY = "if that is a name, leave it out; if not, list it with the rest"


def check_no_names(text: str, tokens: Sequence[Token], anchors: Set[str]) -> None:
    """`anchors` are the kinds that name something to do. One alone is the order, and no name."""
    named = [one for one in tokens if one.kind in anchors]
    if len(named) < 2:
        return
    first, last = named[0], named[-1]
    if first.kind in _NAMES and _is_greeted(first, tokens[tokens.index(first) + 1 :], anchors):
        raise Unplaced.of([first], _WHY)
    words = [one for one in tokens if one.kind not in CLAUSE_ENDS]
    if last.kind in _NAMES and last is words[-1] and _signs(text, first, words[-2], last):
        raise Unplaced.of([last], _WHY)


def without_best_wishes(tokens: list[Token]) -> list[Token]:
    """After a plan, "Best, Aldo" is a sign-off, and no call for best play."""
    stances = [at for at, one in enumerate(tokens) if one.kind == "STANCE"]
    if len(stances) < 2 or tokens[at := stances[-1]].value != BEST:
        return tokens
    signs = tokens[at - 1].kind in SENTENCE_ENDS and kinds(tokens[at + 1 : at + 2]) == {"COMMA"}
    return tokens[:at] if signs and not kinds(tokens[at:]) & WHERE else tokens


def _is_greeted(one: Token, later: Sequence[Token], anchors: Set[str]) -> bool:
    """Or it heads an order, as its sender's name would."""
    if one.before in word_set(__package__, "joust", "greetings"):
        return one.capital and later[0].kind in CLAUSE_ENDS
    heads = not one.before and later[0].kind == "COLON" and one.said != "lances"
    return heads and bool(kinds(split(later[1:], CLAUSE_ENDS)[0]) & anchors - {"SELL"})


def _signs(text: str, first: Token, before: Token, last: Token) -> bool:
    """The last word follows a sign-off, or a mark that the rest of the order doesn't use."""
    gap = text[before.end : last.start]
    if ":" in gap or before.kind in VERBS:
        return False
    if before.said in word_set(__package__, "errands", "sign_offs"):
        return True
    order = "\n" + text[text.rfind("\n", 0, first.start) + 1 : before.end]
    labelled = not {*"\n.!"} & {*gap} and before.kind != last.kind  # as in "bout 5 -- Lion"
    mark = _SIGNING.search(gap)
    return mark is not None and mark[0] not in order and not labelled
