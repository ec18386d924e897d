"""A reading's rules, laid out over the bouts."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from tiltyard.rulesets.kingdom.plan import Case
from tiltyard.rulesets.kingdom.reading.joust.filling import filling_of
from tiltyard.rulesets.kingdom.reading.joust.rule import Bouts, Rule
from tiltyard.rulesets.kingdom.reading.joust.scopes import scopes
from tiltyard.text import plural


class Layout(NamedTuple):
    stances: dict[int, str]  # by bout
    cases: list[Case]  # each for one bout
    bouts: dict[Rule, Bouts]  # these three are as in a Filling
    filled: set[int]
    assumed: set[int]

    @property
    def unsaid(self) -> set[int]:
        return self.filled | self.assumed


def laid_out(rules: Sequence[Rule], total: int, earlier: Layout | None = None) -> Layout:
    """With an `earlier` plan to change, bouts may be left without a stance."""
    filling = filling_of([one for one in rules if one.is_plain], total, patches=bool(earlier))
    layout = Layout({}, [], *filling)
    models = {rule: _model(rule, rules, filling.bouts) for rule in filling.bouts}
    for rule, bouts in filling.bouts.items():
        known = (earlier.stances if earlier else {}) | layout.stances
        copy = rule._replace(stances=(known[models[rule]],)) if models[rule] in known else rule
        layout.stances.update(_by_bout(copy, bouts))
    for rule, bouts in scopes(rules, filling, (earlier or layout).stances, total):
        for bout, stance in _by_bout(rule, bouts).items():
            layout.cases.extend(Case(stance, *test, frozenset({bout})) for test in rule.tests)
    for rule, bouts in filling.bouts.items():
        theirs = [one for one in layout.cases if models[rule] in one.bouts]
        layout.cases.extend(x._replace(bouts=frozenset({n})) for x in theirs for n in bouts)
    return layout


def _model(rule: Rule, rules: Sequence[Rule], bouts: Mapping[Rule, Bouts]) -> int:
    """The bout that "the same" refers to: the one it names, or the last before. If none, 0."""
    if rule.stances[1:] or isinstance(named := rule.stances[0], str):
        return 0
    before = [one for one in rules[: rules.index(rule)] if not one.place.has("THAT")][-1:]
    is_a_row = rule.place.size > 1 and not rule.phrases[-1].follows("for")  # "the same two"
    models = (max(bouts[x]) for x in before if x in bouts and not (x.stances[1:] or is_a_row))
    return named or next(models, 0)


def _by_bout(rule: Rule, bouts: Bouts) -> dict[int, str]:
    size = len(rule.stances)
    if size > len(bouts) or (rule.place.has("LISTED") and size < len(bouts)):
        raise rule.unplaced(f"that is {plural(size, 'stance')} for {plural(len(bouts), 'bout')}")
    if any(isinstance(one, int) for one in rule.stances):
        raise rule.unplaced("the same as what? Name the stance")
    return dict(zip(sorted(bouts), cycle(map(str, rule.stances)), strict=False))
