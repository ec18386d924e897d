"""What a plan's message says of people and of stances, apart from what to ride."""

from collections.abc import Sequence
from itertools import pairwise

from tiltyard.engine.reading.parts import OTHERS
from tiltyard.engine.reading.remarks import judges
from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
)
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS, LEADS, TESTS, WHERE

_CRY = "is that part of the plan? Put it in the list, or leave it out"
_TITLES = {"sir": "he", "ser": "he", "lord": "he", "dame": "she", "lady": "she"}
_PRONOUNS = {"he": "his", "she": "her"}


def with_sides(
    tokens: Sequence[Token], own: str, rival: str, message: Sequence[Token]
) -> list[Token]:
    """Names and pronouns as the sender, who needs no word, or as the opponent.

    The whole `message` also has what was left out as chat.
    """
    speaks = any(one.said in ("i", "ill", "im", "me") for one in tokens)
    riders = set() if speaks else _riders(tokens)
    titled = {(_TITLES.get(x.before), x.said) for x in tokens if x.kind == OTHER}
    titled = {one for one in titled if one[0]}
    heroes = {name for pronoun, name in titled if pronoun in riders and len(titled) == 1}
    marked: list[Token] = []
    unclear = {x for rider in riders or _PRONOUNS for x in (rider, _PRONOUNS[rider])}
    # In a story, or under "Dame Ketta:", "she" may be either knight.
    told = bool(riders) or (_opens_a_story(message, own) and not speaks)
    if any(x[0].kind == "STANCE" and "THEY" not in kinds(x[:2]) for x in split(tokens, {"STOP"})):
        riders = set()  # a story's sentences don't open with a bare stance
    for clause in split(tokens, CLAUSE_ENDS):
        tests = kinds(clause) & (TESTS | LEADS)
        for one, after in pairwise([*clause, clause[-1]]):
            kind, named = one.kind, one.value if one.kind == "PERSON" else None
            acts = after.said.endswith("s") or after.said in ("will", "shall", "should")
            rides = acts and "STANCE" in kinds(clause)
            hero = named == own or (one.kind == OTHER and one.capital) or one.before in _TITLES
            told |= rides and (hero or one.said == "knight")
            told |= one.said in _PRONOUNS and after.kind == OTHER and not (tests or speaks)
            if one.said in riders or (tests and (named == own or one.said in heroes)):
                kind = "FILLER"
            elif kind == "PERSON":
                owns = after.kind == "STANCE" and one.end - one.start > len(one.said)  # "Bram's"
                theirs = named == rival if tests or owns else rides and named != own
                kind = "THEY" if theirs else OTHER
            elif not tests and ((rides and one.said in OTHERS) or _is_the_foes(one, clause)):
                kind = "THEY"
            elif told and tests and kind in TESTS | {"THEY"} and unclear & {*one.said.split()}:
                raise Unplaced.of(clause, 'which knight is that? Write "I" or "my opponent"')
            elif one is clause[0] and one.said == "should" and tests:
                kind = "IF"
            marked.append(one._replace(kind=kind))
    return marked


def _opens_a_story(message: Sequence[Token], own: str) -> bool:
    """Whether the knight is spoken of, by name or as "his" or "her", before the first stance."""
    opening = split(message, {"STANCE"})[0]
    named = any(x.value == own if x.kind == "PERSON" else x.before in _TITLES for x in opening)
    return named or opening[0].said in _TITLES or any(x.said in ("his", "her") for x in opening)


def _is_the_foes(one: Token, clause: Sequence[Token]) -> bool:
    """As "you go Lion" and "Lion for him" are, but not "can you put me on Lion"."""
    if one.said not in ("him", "you", "your"):
        return False
    at = clause.index(one)
    if one.said in ("him", "you") and one.before == "for":
        return kinds(clause[max(at - 2, 0) : at - 1]) == {"STANCE"}
    words = split(clause, {"STANCE"})[0]
    own = {"i", "me", "my"} & {word for x in words for word in x.said.split()}
    return one is clause[0] and one.said in ("you", "your") and "STANCE" in kinds(words) and not own


def _riders(tokens: Sequence[Token]) -> set[str]:
    """The pronouns of a story of the sender's knight, as in "she rides as the Lion"."""
    found = set()
    for clause in split(tokens, CLAUSE_ENDS):
        words = [x for x in clause if x.kind in {"THEY", "STANCE"} | TESTS | CONDITIONS]
        for at, (one, after) in enumerate(pairwise(words)):
            supposed = (at and words[at - 1].kind in CONDITIONS) or one.before == "where"
            if after.kind == "STANCE" and not supposed and clause[-1].said != "so":
                found.add(one.said)
    found |= {x.said for x, after in pairwise(tokens) if after.said == "shall"}
    return found & _PRONOUNS.keys()


def without_asides(tokens: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The plan's tokens, and words that can be passed over only if the plan is whole without."""
    kept: list[Token] = []
    asides: list[Token] = []
    for clause in split(_without_war_cries(tokens), CLAUSE_ENDS):
        end = len(clause) - (clause[-1].kind in CLAUSE_ENDS)
        cut = 0 if _is_an_opinion(clause) else _idle_condition(clause[:end])
        if cut < end and clause[cut].kind == "UNTIL":
            clause[cut], cut = clause[cut]._replace(kind="ONWARD"), cut + 1
        else:
            asides = asides or clause[cut:end]
        kept += clause[:cut] + clause[end:]
    return [x._replace(kind=OTHER) if x.kind == "GOES_ON" else x for x in kept], asides


def _without_war_cries(tokens: Sequence[Token]) -> list[Token]:
    """ "For the Lion!" orders nothing. Beside a list, "Go Lion!" or "- The Lion" may not."""
    kept: list[Token] = []
    for clause in split(tokens, CLAUSE_ENDS):
        words = [one for one in clause if one.kind not in CLAUSE_ENDS]
        opening = [one.said for one in words[-3:-1]]
        cries = opening in (["for", "the"], ["by", "the"]) and words[-1].kind == "STANCE"
        if cries and kinds(words[-4:-3]) <= {"STANCE"} and clause[-1].kind != "COLON":
            if len(words) > 3:
                raise Unplaced.of(words[-3:], _CRY)
            clause = clause[3:]
        kept += clause
    bare = [x for x in split(kept, SENTENCE_ENDS) if not kinds(x) & WHERE]
    counts = [sum(one.kind == "STANCE" for one in x) for x in bare]
    if counts.count(1) == 1 and max(counts) > 1:
        lone = bare[counts.index(1)]
        if "FILLER" in kinds(lone) and OTHER not in kinds(lone) and not _is_an_opinion(lone):
            raise Unplaced.of(lone, _CRY)
    return kept


def _is_an_opinion(clause: Sequence[Token]) -> bool:
    """As "Lion is for cowards", "I hate Boar" and "he rides Eagle" are."""
    found = kinds(clause)
    said = "THEY" in found or judges(clause, {"STANCE"})
    return said and "STANCE" in found and not found & WHERE


def _idle_condition(clause: Sequence[Token]) -> int:
    """Where "if we get that far" or "until one of us falls" begins; else the clause's end."""
    at = next((at for at, one in enumerate(clause) if one.kind in CONDITIONS), len(clause))
    found = kinds(clause[at:]) - {"FILLER"}
    ends = {"UNTIL", "ANYONE"} <= found <= {"UNTIL", "ANYONE", OTHER, "DOWN"}
    return at if ends or found == {"IF", "GOES_ON"} else len(clause)
