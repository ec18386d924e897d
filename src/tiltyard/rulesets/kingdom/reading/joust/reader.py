"""From a message's words to its plan, by way of every reading that the grammar allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from tiltyard.engine.reading.chat import Selection, read_past_chat, versions
from tiltyard.engine.reading.readings import Reading, outcomes, readings
from tiltyard.engine.reading.tokens import Token
from tiltyard.rulesets.kingdom.plan import Plan
from tiltyard.rulesets.kingdom.reading.joust import checks, leftovers
from tiltyard.rulesets.kingdom.reading.joust.corrections import corrected
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout, laid_out
from tiltyard.rulesets.kingdom.reading.joust.phrasing import phrases_in
from tiltyard.rulesets.kingdom.reading.joust.plans import are_the_same, plan_from
from tiltyard.rulesets.kingdom.reading.joust.rules import Builder, Rules, joined_up
from tiltyard.rulesets.kingdom.reading.vocabulary import JOUST


@dataclass
class _Meaning:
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
    found: list[Reading[Layout]] = []
    for force, words in versions(selection):
        ways = [*map(joined_up, readings(__package__, "plan", phrases_in(words), Builder(total)))]
        ways.sort(key=lambda rules: sum(x.gap for one in rules for x in one.phrases[1:]))
        lay_out = (
            partial(_corrected, found, "all" in force, words)
            if found
            else partial(_first, selection)
        )
        found = outcomes(ways, partial(lay_out, total))
        found = [one for one in found if not one.meaning.is_strained] or found
    if not found:
        yield Reading(_Meaning(Plan(()), total))
    for layout, doubt in sorted(found, key=lambda one: len(one.meaning.cases)):
        yield Reading(_Meaning(plan_from(layout, total), total), doubt)


def _first(selection: Selection, total: int, rules: Rules) -> Iterator[Reading[Layout]]:
    checks.check_rules(rules)
    layout = laid_out(rules, total)
    layout.is_strained = checks.is_strained(rules)
    checks.check_plan(rules, layout, total)
    leftovers.check_left_out(rules, layout, selection)
    doubts = chain(checks.doubts(rules, layout, total), leftovers.doubts(rules, layout, selection))
    yield Reading(layout, next(doubts, None))


def _corrected(
    earlier: list[Reading[Layout]], afresh: bool, words: list[Token], total: int, rules: Rules
) -> Iterator[Reading[Layout]]:
    checks.check_rules(rules)
    for old, doubt in earlier:
        layout = corrected(old, rules, total, afresh)
        prose = leftovers.unknown_words(rules, layout, words)
        yield Reading(
            layout, doubt or next(chain(checks.doubts(rules, layout, total), prose), None)
        )
