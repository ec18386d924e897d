"""Words of a plan that stand for others in it: "that one", "the first two", "stay there"."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tiltyard.engine.reading.words import (
    CLAUSE_ENDS,
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
    word_set,
)
from tiltyard.rulesets.kingdom.reading.joust_words import CONDITIONS, LEADS, TESTS, WHERE

_SCORES = LEADS | {"LEVEL"}
_BOUTS = {"NUM", "ORD", "LAST"}
_SPAN = _BOUTS | {"BOUT", "TO", "UNTIL", "FILLER", "COMMA", "AND", "DASH", "OPEN"}
_UP_TO = {"to", "up to", "until", "up until", "till", "til"}


def with_references(tokens: Sequence[Token], total: int) -> list[Token]:
    marked: list[Token] = []
    for sentence in split(_with_glosses(_spelt_out(tokens)), SENTENCE_ENDS):
        _check_can_change_back(sentence, marked[-30:])
        sentence = _with_replacements(_with_changes(sentence))
        marked += _with_manners(_with_moments(sentence, total))
    marked = [x._replace(kind="FILLER") if x.kind == "STAY" else x for x in marked]
    return _with_repeats(marked)


def _words(key: str) -> frozenset[str]:
    return word_set(__package__, "joust", key)


def _spelt_out(tokens: Sequence[Token]) -> list[Token]:
    """ "Either end" is the first bout and the last. "Mostly" will do if the rest are named."""
    marked: list[Token] = []
    numbered = kinds(tokens) >= {"BOUT", "NUM"} or bool(kinds(tokens) & TESTS)
    for clause in split(tokens, CLAUSE_ENDS):
        usual = numbered and not kinds(clause) & WHERE
        for one, after in pairwise([*clause, clause[-1]]):
            if one.said == "and after" and (after.said == "the" or after.kind in _BOUTS | {"BOUT"}):
                marked += [one._replace(kind=kind) for kind in ("AND", "AFTER")]
            elif one.said == "save" and after.said == "the" and kinds(clause) & _BOUTS:
                marked.append(one._replace(kind="EXCEPT"))
            elif one.kind == "ENDS":
                marked += [one._replace(kind=x, value=1) for x in ("ORD", "AND", "LAST")]
            else:
                marked.append(one._replace(kind="ALL") if one.said == "mostly" and usual else one)
    return marked


def _with_glosses(tokens: Sequence[Token]) -> list[Token]:
    """In "early (1-2)", the numbers say what the word means. "The two first" are the first two."""
    loose = {
        one
        for one, bracket, number in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if (one.value == "when" or one.kind == "MIDDLE" or one.said == "late")
        and (bracket.kind, number.kind) in (("OPEN", "NUM"), ("OPEN", "BOUT"))
    }
    loose |= {x for x in tokens if x.kind == "NUM" and x.before in ("those", "these")}
    kept = [one for one in tokens if one not in loose]
    for at, (one, after) in enumerate(pairwise(kept[:])):
        if (one.before, one.kind) == ("the", "NUM") and after.said in (
            "first",
            "last",
            "in the middle",
        ):
            kept[at : at + 2] = after._replace(start=one.start), one._replace(end=after.end)
    return kept


def _check_can_change_back(sentence: Sequence[Token], earlier: Sequence[Token]) -> None:
    """A plan looks at the score afresh in each bout, so it can't keep to a lead that has gone."""
    before = (
        split(earlier, SENTENCE_ENDS)[-1] if earlier and "STANCE" not in kinds(sentence) else []
    )
    once = False
    stances = 2  # how many have been named since a condition on the score, its own among them
    for clause in split([*before, *sentence], LINKS):
        found = kinds(clause)
        if found & _SCORES and found & CONDITIONS:
            once = "UNTIL" in found or any(x.said in _words("once") for x in clause)
            stances = -("UNTIL" in found and "STANCE" in found)
        stances += ("STANCE" in found) + 2 * ("ELSE" in found)
        if stances == 1 and ("STAY" in found or (once and found & {"REST", "ONWARD"})):
            why = 'each bout goes by the score as it begins; write as in "Lion, but Eagle if ahead"'
            raise Unplaced.of(clause, why)


def _with_changes(sentence: list[Token]) -> list[Token]:
    """In "Lion up to bout 3, where I switch to Boar", bout 3 is Boar's."""
    for at, one in enumerate(sentence):
        if one.said not in _words("at_that_bout"):
            continue
        span = [*takewhile(lambda x: x.kind in _SPAN, reversed(sentence[:at]))][::-1]
        reach = next((x for x in span if x.kind in ("TO", "UNTIL") or x.said in ("to", "-")), None)
        rides = "STANCE" in kinds(split(sentence[at:], LINKS - {"COMMA"})[0][:7])
        ridden = kinds(sentence[: at - len(span)][-1:]) == {"STANCE"}
        if not (reach and rides and ridden and kinds(span[span.index(reach) :]) & _BOUTS):
            continue
        if reach.said not in _UP_TO or kinds(span[: span.index(reach)]) & _BOUTS:
            raise Unplaced.of([*span, one], "which stance has that bout? Give the bouts by number")
        sentence[sentence.index(reach)] = reach._replace(kind="BEFORE")
        sentence[at] = one._replace(kind="THEN")
    return sentence


def _with_replacements(sentence: list[Token]) -> list[Token]:
    """Under a condition, "swap the Lions for Boar" is "Boar instead of Lion"."""
    places = [at for at, one in enumerate(sentence) if one.kind == "STANCE"]
    for first, second in pairwise(places if kinds(sentence) & TESTS else ()):
        old, new = sentence[first], sentence[second]
        lead = [*takewhile(lambda x: x.said in _words("before_replaced"), sentence[:first][::-1])]
        between = " ".join(one.said for one in sentence[first + 1 : second])
        between = between.removesuffix(" an").removesuffix(" a")
        commands = bool(lead) and lead[-1].said in _words("replacing")
        start = first - len(lead)
        if kinds(sentence[:start][-1:]) & _BOUTS:
            continue  # "the second Lion"
        if between in _words("replaced_by") or (commands and between in ("for", "with", "to")):
            instead = sentence[first + 1]._replace(kind="INSTEAD")
            return [*sentence[:start], new, instead, old, *sentence[second + 1 :]]
    return sentence


def _with_moments(sentence: Sequence[Token], total: int) -> list[Token]:
    """ "If I'm behind before the fifth" tests the score as that bout begins."""
    said = " ".join(one.said for one in sentence)
    points = any(f" {one} " in f" {said} " for one in {"there", "make it", *_words("that_bout")})
    marked: list[Token] = []
    for clause in split(sentence, CLAUSE_ENDS):
        for at, one in enumerate(clause):
            earlier, later = clause[max(at - 4, 0) : at], clause[at + 1 : at + 4]
            tested = kinds(earlier) & (TESTS | LEADS) and "STANCE" not in kinds(earlier[-2:])
            place = next((x.kind for x in later if x.kind != "FILLER"), "")
            placed = place in ("BOUT", "ORD", "LAST")
            if one.said == "where" and kinds(split(clause[at:], {"STANCE"})[0]) & TESTS:
                one = one._replace(kind="IF")
            elif tested and (one.kind == "BEFORE" or (one.said == "by" and placed)):
                if not (points or any(x.kind == "LAST" or x.value == total for x in later)):
                    raise Unplaced.of(clause, 'in which bouts? Write "in", or "from"')
                one = one._replace(kind="FILLER")
            elif tested and one.said == "either" and placed:
                one = one._replace(kind="FILLER")
            elif one.said in ("as", "like") and _compares(clause, earlier, later):
                one = one._replace(kind="SAME", value="as")
            elif one.said == "end" and placed and later[0].said == "of":
                one = one._replace(kind="AFTER" if tested else "VAGUE")
            elif one.kind in ("BEFORE", "AFTER") and placed and _is_a_bout(earlier[-1:]):
                raise Unplaced.of(clause, "give those bouts by number")
            marked.append(one)
    return marked


def _compares(clause: Sequence[Token], earlier: Sequence[Token], later: Sequence[Token]) -> bool:
    """As in "bout 3 as bout 1"."""
    plain = kinds(clause) <= CLAUSE_ENDS | {"BOUT", "NUM", "FILLER", "AND"}
    return plain and "NUM" in kinds(earlier[-2:]) and [x.kind for x in later[:2]] == ["BOUT", "NUM"]


def _is_a_bout(words: Sequence[Token]) -> bool:
    """As in "the one after the first"."""
    return any(x.kind in ("NUM", "BOUT") and x.before == "the" for x in words)


def _with_manners(sentence: Sequence[Token]) -> list[Token]:
    """In "for the first he sits light, as the Eagle", the stance is how he does it."""
    marked: list[Token] = []
    for clause, following in pairwise([*split(sentence, LINKS), []]):
        found = kinds(clause)
        tells = OTHER in found and "STANCE" not in found and not found & (CONDITIONS | {"NOT"})
        how = following and following[0].said in _words("manner") and not kinds(following) & WHERE
        joins = tells and how and "STANCE" in kinds(following) and found & {"ORD", "LAST", "BOUT"}
        marked += clause[:-1] if joins and clause[-1].kind in ("COMMA", "AND") else clause
    return marked


def _with_repeats(tokens: list[Token]) -> list[Token]:
    """After a plain list: "repeat the first two", or "alternate between that and Boar"."""
    words = [x for x in tokens if x.kind not in LINKS | {"FILLER", "OPENER"}]
    size = next((at for at, one in enumerate(words) if one.kind != "STANCE"), 0)
    if not size:
        return tokens
    mark, following = words[size], words[size + 1 : size + 4]
    at, shape = tokens.index(mark), [x.kind for x in following]
    with_that = any(one.said in ("that", "with") for one in tokens[at + 1 : at + 2])
    if mark.kind == "ALTERNATE" and size == 1 and with_that and shape[1:2] != ["STANCE"]:
        return [mark, words[0], *tokens[at + 2 :]]
    if mark.kind == "REPEAT" and shape[:2] == ["ORD", "NUM"] and following[0].value == 1:
        end = tokens.index(following[1 + (shape[2:] == ["BOUT"])]) + 1
        if following[1].value <= size:
            again = [
                x._replace(start=mark.start, end=mark.end) for x in words[: following[1].value]
            ]
            return [*tokens[:at], *again, *tokens[end:]]
    return tokens
