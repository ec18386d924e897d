"""A plan's phrases, with what their neighbours tell of the numbers and the gaps."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from tiltyard.engine.reading.phrases import CLOSE, SEMI, STOP, Phrase, phrases
from tiltyard.engine.reading.readings import unplaced
from tiltyard.engine.reading.tokens import Token
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST

_MOST_IN_A_ROW = 12
_OPENS_A_RULE = ("LABEL", "ELSE", "IFSO", "OPENER")


def phrases_in(words: Sequence[Token], total: int) -> list[Phrase]:
    said = phrases(__package__, "phrases", words)
    _check_size(said, total)
    for at, one in enumerate(said):
        if one.form == "number":
            said[at] = replace(one, form=_form(one, said[at + 1 : at + 2]))
    tallies = [at for at, one in enumerate(said) if one.form == "tally"]
    if tallies[:1] == [0] and [said[at].tokens[0].value for at in tallies[:3]] == [1, 2, 3]:
        said = [_as_a_bout(one) if one.form == "tally" else one for one in said]  # "1 Lion 2 Boar"
    for at, one in enumerate(said[1:], 1):
        last = said[at - 1]
        joins = one.links <= {"AND", "OR", "COMMA"} and one.links != {"COMMA"}
        if joins and _names_bouts(last) and _names_bouts(one):
            said[at - 1], one = _as_a_bout(last), _as_a_bout(one)  # "4 and 5"
        elif last.kind != "TEST" or not (one.kind == "TEST" or _is_or_if(one)):
            joins = False
        tested = "TEST" in (last.kind, said[max(at - 1 - _names_bouts(last), 0)].kind)
        answers = tested and "THEN" in one.links and one.gap < STOP  # "if ahead then Eagle"
        ends_a_ride = _ends_a_ride(last, said[at - 2 : at - 1])
        points = one.links in ({"DASH"}, {"ARROW"}) and not ends_a_ride
        loosest = CLOSE if joins or answers or points else one.gap
        loosest = STOP if one.links == {"CLOSE", "COMMA"} and not tested else loosest
        firmest = max(loosest, one.firmest, SEMI * (one.tokens[0].kind in _OPENS_A_RULE))
        said[at] = replace(one, loosest=loosest, firmest=firmest)
    return said


def _check_size(said: Sequence[Phrase], total: int) -> None:
    """Each way of grouping the phrases is tried, so there can't be many more than a plan needs."""
    most = 4 * (total + 1)
    if extra := [one for one in said if one.kind == "STANCE"][most:]:
        raise unplaced(extra, f"a plan may name {most} stances; a joust has {total} bouts")
    for kind, row in groupby(said, lambda one: one.kind):
        if kind != "STANCE" and (extra := [*row][_MOST_IN_A_ROW:]):
            raise unplaced(extra, f"a list of bouts or conditions may have {_MOST_IN_A_ROW} parts")


def with_turns(tokens: Sequence[Token]) -> list[Token]:
    """One numbered turn is the day's, as in "Turn 3: Lion, Boar". Several are bouts."""
    turns = [x for x, y in pairwise(tokens) if x.said in ("turn", "turns") and y.kind == "NUM"]
    return [x._replace(kind="BOUT") if turns[1:] and x in turns else x for x in tokens]


def is_plural(word: Token) -> bool:
    return word.said == f"{word.value}s".lower()


def is_a_label(phrase: Phrase) -> bool:
    return _names_bouts(phrase) and not phrase.lead and phrase.tokens[0].kind in ("BOUT", "NUM")


def _form(number: Phrase, after: Sequence[Phrase]) -> str:
    """A bare number is "one" bout, a "count" of them or, like that of "Lion for 2", "either"."""
    said = number.tokens[0].said
    if any(x.kind == "STANCE" and not x.links and is_plural(x.tokens[0]) for x in after):
        return "count"
    if said in JOUST.set("amounts") or (said.isalpha() and number.follows("the")):
        return "count"
    heads = any("COLON" in x.links or x.follows("is", "be") for x in after)
    if heads or number.follows("in", "on", "at", "into"):
        return "one"
    return "either" if number.follows("for", "the") else "spelt" if said.isalpha() else "tally"


def _is_or_if(phrase: Phrase) -> bool:
    return phrase.kind == "IF" and phrase.links == {"OR"}


def _ends_a_ride(phrase: Phrase, before: Sequence[Phrase]) -> bool:
    """As the count does in "Lion x3 > Boar"."""
    follows = any(one.kind == "STANCE" for one in before) and not phrase.links
    return follows and phrase.tokens[0].kind == "TIMES"


def _names_bouts(phrase: Phrase) -> bool:
    return phrase.kind == "PLACE" and phrase.form not in ("count", "relative")


def _as_a_bout(phrase: Phrase) -> Phrase:
    return replace(phrase, form="one") if phrase.form in ("either", "spelt", "tally") else phrase
