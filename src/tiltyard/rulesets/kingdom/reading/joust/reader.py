"""From a message's words to its plan, by way of every reading that the grammar allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from tiltyard.engine.reading.chat import Selection, read_past_chat
from tiltyard.engine.reading.readings import Reading, readings
from tiltyard.engine.reading.tokens import Token
from tiltyard.engine.reading.versions import Version, read_versions
from tiltyard.rulesets.kingdom.plan import Plan
from tiltyard.rulesets.kingdom.reading.joust import checks, leftovers
from tiltyard.rulesets.kingdom.reading.joust.builder import Builder
from tiltyard.rulesets.kingdom.reading.joust.corrections import corrected
from tiltyard.rulesets.kingdom.reading.joust.doubts import doubts, is_strained
from tiltyard.rulesets.kingdom.reading.joust.joining import joined_up
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout, laid_out
from tiltyard.rulesets.kingdom.reading.joust.phrasing import phrases_in
from tiltyard.rulesets.kingdom.reading.joust.plans import are_the_same, plan_from
from tiltyard.rulesets.kingdom.reading.joust.rule import Rules
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST


@dataclass
class _Meaning:
    """Two are equal if they ride the same stances, however they are put."""

    plan: Plan
    total: int

    def __str__(self) -> str:
        return self.plan.spelling(self.total)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Meaning) and are_the_same(self.plan, other.plan, self.total)


def read_plan(tokens: Sequence[Token], total: int) -> tuple[Plan, Selection]:
    meaning, selection = read_past_chat(tokens, JOUST, partial(_read, total))
    return meaning.plan, selection


def _read(total: int, selection: Selection) -> Iterator[Reading[_Meaning]]:
    def parse(words: list[Token]) -> list[Rules]:
        ways = readings(__package__, "plan", phrases_in(words, total), Builder(total))
        return sorted((joined_up(one, total) for one in ways), key=_marks_inside)

    def read(rules: Rules, version: Version, old: Layout | None) -> Reading[Layout]:
        checks.check_rules(rules)
        if old:
            layout = corrected(old, rules, total, afresh="all" in version.force)
            prose = leftovers.unknown_words(rules, layout, version.words)
        else:
            checks.check_plan(rules, layout := laid_out(rules, total), total)
            leftovers.check_left_out(rules, layout, selection)
            prose = leftovers.doubts(rules, layout, selection)
        doubt = next(chain(doubts(rules, layout, total), prose), None)
        return Reading(layout, doubt, is_strained(rules))

    if not (found := read_versions(selection, parse, read)):
        yield Reading(_Meaning(Plan(()), total))
    for layout, doubt, _ in sorted(found, key=lambda one: len(one.meaning.cases)):
        yield Reading(_Meaning(plan_from(layout, total), total), doubt)


def _marks_inside(rules: Rules) -> int:
    """If every reading fails, the one that keeps closest to the punctuation says why."""
    return sum(phrase.gap for one in rules for phrase in one.phrases[1:])
