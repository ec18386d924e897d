"""Words that the choices did not use. None of them may be a choice that was not understood."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.fields.vocabulary import FIELDS
from tiltyard.engine.reading.tokens import LINKS, OTHER, PLAINER, Token, Unplaced, kinds, split


def check_chat(plan: Mapping[str, str], selection: Selection, fields: Set[str]) -> None:
    """Chat may name only what the order settles, unless it is plainly a remark."""
    for words, is_a_remark in selection.left:
        if (_may_be_meant if is_a_remark else _may_be_an_order)(words, plan):
            raise Unplaced.of(words, PLAINER)
    for clause in split(selection.kept, LINKS):
        if FIELDS.fits("spoken_of", clause):
            raise Unplaced.of(clause, PLAINER)
    for word in chain(selection.kept, *(x.words for x in selection.left if not x.is_a_remark)):
        if word.kind == OTHER and word.value in fields and word.value not in plan:  # a hint
            raise Unplaced.of([word], f'if that is an order, write "{word.value}:" and its value')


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
    is_a_word = FIELDS.fits("spoken_of", words) and all(" " not in one.said for one in others)
    agrees = _is_settled(words, plan) and (not others or is_a_word or "NOT" in kinds(words))
    orders = FIELDS.fits("ordering", words) or FIELDS.fits("limiting", words)
    return orders or not (agrees or words[-1].kind == "SO")


def doubts(words: Sequence[Token]) -> Iterator[Unplaced]:
    """Unknown words that stand among the order's own."""
    for sentence in split(words, {"STOP", "LINE", "QUERY"}):
        for clause in split(sentence, LINKS):
            if FIELDS.fits("unknown", clause):
                yield Unplaced.of(clause, PLAINER)
            if kinds(sentence) & FIELDS.set("anchors") and _is_a_stranger(clause):
                yield Unplaced.of(clause[:1], "it is no order")


def _is_a_stranger(clause: Sequence[Token]) -> bool:
    """As "Reckless" is in "Insight, Reckless, parry", but not a heading, a verb or an adverb."""
    is_alone = [one.kind for one in clause if one.kind not in LINKS] == [OTHER]
    is_prose = clause[-1].kind in ("COLON", "OPEN") or clause[0].said.endswith(("s", "ly"))
    return is_alone and not is_prose
