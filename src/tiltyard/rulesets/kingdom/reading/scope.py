"""A condition that names no bouts is for them all, unless its words may tie it to some."""

from collections.abc import Sequence

from tiltyard.engine.reading.words import Token, word_set
from tiltyard.rulesets.kingdom.reading.draft import Draft
from tiltyard.rulesets.kingdom.reading.rules import Rule


def check_scope(
    corrected: Sequence[Rule],
    rules: Sequence[Rule],
    draft: Draft,
    replaced: Sequence[str],
    tokens: Sequence[Token],
) -> None:
    """`rules` may correct others. `replaced` has the stances that follow an "instead of"."""
    stances = {*draft.named.values(), draft.default} - {""}
    rule = next((one for one in rules if one.tests and not one.bouts), None)
    if not rule or len(stances) < 2 or all(case.bouts for case in draft.cases):
        return
    own = [one for one in rules[: rules.index(rule)] if not one.tests]
    earlier = own or corrected
    start = earlier[-1].clause.stance.tokens[0].end if earlier else 0
    words = [one for one in tokens if one.start >= start]
    tied = _says("pointers", words) or not stances.isdisjoint(replaced)
    if earlier and earlier[-1].placed:
        tied |= _says("that_bout", words) or _shares_a_sentence(own, rule)
    if tied and not _says("any_bout", words):
        raise rule.clause.unplaced("for some bouts, or for all? Name them")


def _says(key: str, words: Sequence[Token]) -> bool:
    said = " ".join(one.said for one in words)
    return any(f" {one} " in f" {said} " for one in word_set(__package__, "joust", key))


def _shares_a_sentence(earlier: list[Rule], rule: Rule) -> bool:
    """With only part of the plan, as in "Lion for 1-3. Boar for 4-5, but Eagle if ahead"."""
    apart = [one for one in earlier if one.sentence != rule.sentence]
    return apart != earlier and any(one.placed or one.is_bare for one in apart)
