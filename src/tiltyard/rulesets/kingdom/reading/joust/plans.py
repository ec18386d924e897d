"""A layout as the plan that is stored, and whether two plans are the same."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from tiltyard.rulesets.kingdom.plan import FAR, LEVEL, Case, Fact, Plan
from tiltyard.rulesets.kingdom.reading.joust.layout import Layout

Situation = tuple[int, int, frozenset[Fact]]  # a bout, a lead, and what else holds


def plan_from(layout: Layout, total: int) -> Plan:
    by_bout = [layout.stances[bout] for bout in sorted(layout.stances)]
    while len(by_bout) > 1 and len(by_bout) in layout.unsaid:
        if by_bout[-1] != by_bout[-2]:
            break
        by_bout.pop()
    bouts: dict[Case, set[int]] = defaultdict(set)
    for case in layout.cases:
        idle = case.is_plain and case.lead == LEVEL
        idle &= all(layout.stances.get(bout) == case.stance for bout in case.bouts)
        idle &= not any(x[1:] == case[1:] and x != case for x in layout.cases)
        if not idle:
            bouts[case._replace(bouts=frozenset())] |= case.bouts
    for case, given in bouts.items():
        if len(given) == total - 1 and not case.lead[0] <= 0 <= case.lead[1]:
            given.add(1)  # it begins level, so this only makes the plan shorter to say
    cases = [x._replace(bouts=frozenset(ns if len(ns) < total else ())) for x, ns in bouts.items()]
    return Plan(tuple(by_bout), tuple(sorted(cases, key=lambda one: _breadth(one, total))))


def _breadth(case: Case, total: int) -> tuple[int, ...]:
    """Where two cases both fit, the one that asks more is ridden; if equal, the first given."""
    width = 0 if case.is_plain else case.lead[1] - case.lead[0]
    return -len(case.facts), case.is_plain, width, len(case.bouts) or total


def clash(plan: Plan, total: int) -> tuple[Case, Case] | None:
    """Two cases that ask the same, and of which neither is for a part of the other's bouts."""
    for first, second in combinations(plan.cases, 2):
        a, b = (one.bouts or frozenset(range(1, total + 1)) for one in (first, second))
        if first[1:3] == second[1:3] and a & b and not (a < b or b < a):
            return first, second
    return None


def situations(plans: Sequence[Plan], total: int) -> Iterator[Situation]:
    """One of each that the plans can tell apart. Bout 1 begins level."""
    cases = [case for plan in plans for case in plan.cases]
    edges = {x + step for case in cases for x in case.lead for step in (-1, 0, 1)}
    leads = sorted({0, *(lead for lead in edges if abs(lead) < FAR - 1)})
    asked = sorted({fact._replace(holds=True) for case in cases for fact in case.facts})
    for holds in product((False, True), repeat=len(asked)):
        facts = frozenset(x._replace(holds=y) for x, y in zip(asked, holds, strict=True))
        for bout in range(1, total + 1):
            yield from ((bout, lead, facts) for lead in (leads if bout > 1 else [0]))


def ridden(plan: Plan, situation: Situation) -> str:
    """Nothing, if the plan leaves it to the standing stances."""
    return plan._replace(by_bout=plan.by_bout or ("",)).stance(*situation)


def are_the_same(first: Plan, second: Plan, total: int) -> bool:
    return first == second or all(
        ridden(first, one) == ridden(second, one) for one in situations([first, second], total)
    )
