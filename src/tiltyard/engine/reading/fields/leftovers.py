"""Words that the choices did not use. None of them may be a choice that was not understood."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain, pairwise

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.fields.vocabulary import FIELDS
from tiltyard.engine.reading.tokens import (
    LINKS,
    OTHER,
    PLAINER,
    SENTENCE_ENDS,
    TITLES,
    Token,
    Unplaced,
    kinds,
    speaks,
    split,
)


def check_chat(plan: Mapping[str, str], selection: Selection, fields: Set[str]) -> None:
    """Chat may name only what the order settles, unless it is plainly a remark."""
    for words, is_a_remark in selection.left:
        if (_may_be_meant if is_a_remark else _may_be_an_order)(words, plan):
            raise Unplaced.of(words, PLAINER)
    for clause in split(selection.kept, LINKS):
        if FIELDS.fits("spoken_of", clause):
            raise Unplaced.of(clause, PLAINER)
    unsure = (x for x, is_told in selection.left if not is_told or FIELDS.fits("unsure_remark", x))
    for word in chain(selection.kept, *unsure):
        if word.kind == OTHER and word.value in fields and word.value not in plan:  # a hint
            raise _only_a_hint(word)


def check_unset(tokens: Sequence[Token], unset: Set[str]) -> None:
    """What is said of a fall or a miss may be the choice that it brings up, in other words."""
    for clause in split(tokens, SENTENCE_ENDS | {"COMMA"}):
        is_theirs = any(x.kind == "RIVAL" or x.said in FIELDS.set("opponent") for x in clause)
        for word in clause if is_theirs and "REMARK" not in kinds(clause) else ():
            if word.kind == "MOMENT" and word.value in unset:
                raise _only_a_hint(word)


def _only_a_hint(word: Token) -> Unplaced:
    return Unplaced.of([word], f'if that is an order, write "{word.value}:" and its value')


def _is_settled(words: Sequence[Token], plan: Mapping[str, str]) -> bool:
    named = [{field for field, _ in one.value} for one in words if one.kind == "OPTION"]
    named += [{one.value} for one in words if one.kind in ("FIELD", "JOB")]
    given = ", ".join(plan.values()).split(", ")
    people = {one.value for one in words if one.kind == "PERSON"}
    return all(one & plan.keys() for one in named) and people <= {*given}


def _may_be_meant(remark: Sequence[Token], plan: Mapping[str, str]) -> bool:
    hedges = remark[-1].kind == "QUERY" or any(one.value == "wishes" for one in remark)
    return not _is_settled(remark, plan) and (hedges or FIELDS.fits("unsure_remark", remark))


def _may_be_an_order(words: Sequence[Token], plan: Mapping[str, str]) -> bool:
    """Another option than the order's must be denied, or an ordinary word as in "a wild grin"."""
    others = [x for x in words if x.kind == "OPTION" and plan.items().isdisjoint(x.value)]
    is_a_name = any(" " in one.said or one.before == "and" for one in others)
    is_a_word = FIELDS.fits("spoken_of", words) and not is_a_name
    agrees = _is_settled(words, plan) and (not others or is_a_word or "NOT" in kinds(words))
    orders = FIELDS.fits("ordering", words) or FIELDS.fits("limiting", words)
    return orders or not (agrees or words[-1].kind == "SO")


def doubts(words: Sequence[Token]) -> Iterator[Unplaced]:
    """Unknown words that stand among the order's own, and options that may be another's."""
    is_a_story = not speaks(words) and any(map(_tells_of_a_knight, split(words, LINKS)))
    for sentence in split(words, {"STOP", "LINE", "QUERY"}):
        for clause in split(sentence, LINKS):
            is_loose = not (is_a_story or FIELDS.fits("labelled", clause))
            if FIELDS.fits("unknown", clause) or (is_loose and FIELDS.fits("turning", clause)):
                yield Unplaced.of(clause, PLAINER)
            if not is_a_story and FIELDS.fits("owned", clause):
                yield Unplaced.of(clause, 'whose is that? For your own, write "my"')
            if kinds(sentence) & FIELDS.set("anchors") and _is_a_stranger(clause):
                yield Unplaced.of(clause[:1], "it is no order")


def _tells_of_a_knight(clause: Sequence[Token]) -> bool:
    """As "Aldo grins" and "Dame Maud" do."""
    names = ((x, y) for x, y in pairwise(clause) if x.kind == OTHER and x.capital)
    return any(x.before in TITLES or _is_a_verb(y) for x, y in names)


def _is_a_verb(word: Token) -> bool:
    """An option that ends in a plain "s" may be a plural, as in "screw counterattacks"."""
    said = word.said.partition(" ")[0]
    is_inflected = said.endswith("es" if word.kind == "OPTION" and said == word.said else "s")
    return said in ("will", "shall") or (is_inflected and said not in ("his", "this", "as", "us"))


def _is_a_stranger(clause: Sequence[Token]) -> bool:
    """As "Reckless" is in "Insight, Reckless, parry", but not a heading, a verb or an adverb."""
    is_alone = [one.kind for one in clause if one.kind not in LINKS] == [OTHER]
    is_prose = clause[-1].kind in ("COLON", "OPEN") or re.search("[^s]s$|ly$", clause[0].said)
    return is_alone and not is_prose
