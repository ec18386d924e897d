"""Words that a plan did not use. The more it leaves unsaid, the fewer of them there may be.

A plan that names a stance for each bout checks itself: a stray stance would be one too many. One
that leans on "the rest", on a condition or on its last stance repeating does not.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tiltyard.engine.reading.chat import Selection
from tiltyard.engine.reading.phrases import LINE, STOP
from tiltyard.engine.reading.tokens import (
    FILLER,
    LINKS,
    OTHER,
    SENTENCE_ENDS,
    Token,
    Unplaced,
    kinds,
    split,
)
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout
from tiltyard.rulesets.kingdom.reading.joust.rule import Rule
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST

_PLAINER = "if that is part of the plan, name its stance and give its bouts by number"
_EVERY_BOUT = "with other words around it, a plan must give a stance for every bout"


def check_left_out(rules: Sequence[Rule], layout: Layout, selection: Selection) -> None:
    start, end = _span(rules)
    for words, is_a_remark in selection.left:
        early, names = words[0].start < start, "STANCE" in kinds(words)
        is_told = is_a_remark and JOUST.fits("told_of", words)
        if _is_short(rules, layout) and ((names and not is_told) or start < words[0].start < end):
            raise Unplaced.of(words, _EVERY_BOUT)
        if early and is_a_remark and words[-1].kind != "QUERY":
            continue
        if (_may_begin if early else _may_change)(words, layout, _checks_itself(rules, layout)):
            raise Unplaced.of(words, _PLAINER)


def _may_begin(words: Sequence[Token], layout: Layout, checks_itself: bool) -> bool:
    """Of chat before the plan: whether it may be a part of it."""
    names, places = "STANCE" in kinds(words), JOUST.fits("placing", words)
    if (names and places and words[-1].kind == "QUERY") or JOUST.fits("whole", words):
        return True
    heads = names or words[-1].kind in ("COLON", "AND", "THEN") or JOUST.fits("bout", words)
    if heads and JOUST.fits("change", words):
        return True
    if layout.assumed:
        return places or "VAGUE" in kinds(words)
    return places and heads and not checks_itself


def _may_change(words: Sequence[Token], _: Layout, checks_itself: bool) -> bool:
    """Of chat in the plan or after it."""
    if JOUST.fits("bout", words) or JOUST.fits("change", words):
        return True
    if words[-1].kind == "QUERY" and "STANCE" not in kinds(words):
        return JOUST.fits("moving", words)
    if not checks_itself:
        return JOUST.fits("telling", words)
    return ("STANCE" in kinds(words) or OTHER not in kinds(words)) and JOUST.fits("placing", words)


def doubts(rules: Sequence[Rule], layout: Layout, selection: Selection) -> Iterator[Unplaced]:
    yield from unknown_words(rules, layout, selection.kept)
    if _is_short(rules, layout):
        yield from _strangers(rules, selection.kept)
    if prose := _around_a_whole_plan(rules, selection.kept):
        yield Unplaced.of(prose, "is that the plan, or only talk? Give one plan")
    if layout.unsaid and len({*layout.stances.values()}) > 1:
        yield from _hints_at_a_repeat(rules, selection.kept)
    if layout.assumed:
        yield from _doubts_of_a_list([one for one in rules if one.is_plain], selection.kept)


def unknown_words(
    rules: Sequence[Rule], layout: Layout, words: Sequence[Token]
) -> Iterator[Unplaced]:
    """Those that may change a condition, or which bouts are meant."""
    ends = {rule.phrases[-1].tokens[-1] for rule in rules}
    first, *others = rules
    is_apart = first.is_bare and others[1:] and others[0].gap >= STOP
    is_apart = is_apart and all(one.is_bare and one.gap < STOP for one in others[1:])
    for clause, after in pairwise([*split(words, LINKS), []]):
        if OTHER not in kinds(clause):
            continue
        if JOUST.fits("unknown_condition", clause):
            yield Unplaced.of(clause, "a plan can depend on the bout, the points and the lances")
        goes_on = JOUST.fits("placing", clause) and JOUST.fits("placing", after)
        trails = "STANCE" not in kinds(clause) and (goes_on or not ends.isdisjoint(clause))
        shifts = JOUST.fits("unknown_place", clause) and not _checks_itself(rules, layout)
        flourish = is_apart and first.phrases[-1].tokens[-1] in clause  # "Like an eagle! Boar, ..."
        if trails or flourish or (shifts and not all(x.capital for x in clause if x.kind == OTHER)):
            yield Unplaced.of(clause, _PLAINER)


def _strangers(rules: Sequence[Rule], words: Sequence[Token]) -> Iterator[Unplaced]:
    """In a plan that stops short, an unknown word may have been a stance or a count."""
    start, end = _span(rules)
    sure = [one for one in rules if one.place.is_given] + [rules[-1]] * ("THEN" in rules[-1].links)
    placed = {one.tokens[0] for rule in sure for one in rule.phrases if one.kind == "STANCE"}
    for clause in (one for one in split(words, LINKS) if OTHER in kinds(one)):
        unknown = [one for one in clause if one.kind == OTHER]
        inside = clause[-1].end > start and clause[0].start < end
        beside = len(unknown) == 1 and clause[-1].end > start - 4 and clause[0].start < end + 8
        harmless = len(rules) == 1 and (inside or len(clause) > 2 or clause[-1].kind == "STOP")
        harmless |= not placed.isdisjoint(clause)
        if (inside or beside) and (
            not harmless or (len(rules) == 1 and JOUST.fits("told", clause))
        ):
            yield Unplaced.of(unknown, "it is no stance")
    if "THEN" in rules[0].links and words[0].kind != "THEN":
        yield rules[0].unplaced("and before that? Give a stance for every bout")


def _around_a_whole_plan(rules: Sequence[Rule], words: Sequence[Token]) -> list[Token]:
    """The unknown words of "The money is on all Lion", if another sentence gives other stances."""
    if len(rules) < 2:
        return []
    first, second = rules[:2]
    is_whole = first.is_plain and first.place.has("ALL")
    is_apart = second.is_plain and second.gap >= STOP and not second.links & {"BUT", "EXCEPT"}
    if not (is_whole and is_apart):
        return []
    opening, end = first.phrases[0].tokens[0], second.phrases[0].tokens[0].start
    sentence = next(one for one in split(words, SENTENCE_ENDS) if opening in one)
    return [one for one in words if one.kind == OTHER and sentence[0].start <= one.start < end]


def _hints_at_a_repeat(rules: Sequence[Rule], words: Sequence[Token]) -> Iterator[Unplaced]:
    """As "keep switching" does after "Lion, then Boar"."""
    if rules[-1].is_plain and not any(one.place.has("CYCLE") for one in rules):
        last = max(one.start for one in words if one.kind == "STANCE")
        for clause in split([one for one in words if one.start > last], SENTENCE_ENDS | {"COMMA"}):
            hints = [x for x in clause if x.kind == FILLER and x.said in JOUST.set("repeating")]
            if hints and OTHER not in kinds(clause):
                yield Unplaced.of(clause, "does the list repeat? Write each stance out")


def _doubts_of_a_list(rules: Sequence[Rule], tokens: Sequence[Token]) -> Iterator[Unplaced]:
    """Its stances must follow each other in one way, with no words that make it something else."""
    bare = [one for one in rules if one.is_bare and not one.place.has("CHOICE")]
    joins = [one.links - {"AND"} or one.links for one in rules[1:] if "THEN" not in one.links]
    ways = {one for one in joins if one != {"AND"}}
    if bare and (len(ways) > 1 or joins[:1] == [{"AND"}] or frozenset({"COLON"}) in ways):
        yield bare[-1].unplaced("does it go on, or start again? Write one list")
    if bare and (hedges := [one for one in tokens if one.said in JOUST.set("hedges")]):
        yield Unplaced.of(hedges, "in which bout? Give its number")
    for last, rule in pairwise(rules):
        first, second = last.phrases[-1].tokens[-1], rule.phrases[0].tokens[0]
        idle = {x.said for x in tokens if x.kind == FILLER and first.start < x.start < second.start}
        is_wordy = "THEN" not in rule.links and not idle <= JOUST.set("in_a_list")
        signs = rule is rules[-1] and rule.gap >= LINE and second.meant  # "Leon" may be a name
        if rule in bare and (is_wordy or signs or rule.stances == (0,)):
            yield rule.unplaced(_EVERY_BOUT)
        if last in bare and last.place.has("PLURAL"):
            yield last.unplaced("how many?")


def _span(rules: Sequence[Rule]) -> tuple[int, int]:
    used = [word for rule in rules for phrase in rule.phrases for word in phrase.tokens]
    return min(one.start for one in used), max(one.end for one in used)


def _checks_itself(rules: Sequence[Rule], layout: Layout) -> bool:
    return (len(rules) == 1 and rules[0].place.has("ALL")) or not (layout.unsaid or layout.cases)


def _is_short(rules: Sequence[Rule], layout: Layout) -> bool:
    """Whether it gives only the first few stances, or only a condition."""
    plain = [one for one in rules if one.is_plain]
    return (
        bool(layout.assumed) or not plain or (plain[0].is_bare and not (plain[1:] or layout.cases))
    )
