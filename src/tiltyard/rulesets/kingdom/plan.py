"""A knight's plan for a joust: stances by bout, and the cases in which another is ridden.

A plan is kept in its proper spelling, such as "Eagle, Lion, but Boar if behind in bout 5".
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from tiltyard.rulesets.kingdom.house import House

BEST = "best"
STANCES, WHEN_AHEAD, WHEN_BEHIND = PLAN_FIELDS = ("Stances", "When Ahead", "When Behind")

FAR = 999  # more than any lead
Lead = tuple[int, int]  # the least and the most
ANY, LEVEL, AHEAD, BEHIND = (-FAR, FAR), (0, 0), (1, FAR), (-FAR, -1)
SCORES = {"level": LEVEL, "ahead": AHEAD, "behind": BEHIND}


class Fact(NamedTuple):
    """Something besides the score that a plan can depend on."""

    what: str  # "last lance", "broken" or "scored"
    theirs: bool = False
    holds: bool = True

    def __str__(self) -> str:
        no = "" if self.holds else "not "
        if self.what == "last lance":
            return f"they are {no}on their last lance" if self.theirs else f"{no}on my last lance"
        done = "scored" if self.what == "scored" else "broken a lance"
        return f"{'they' if self.theirs else 'I'} have {no}{done}"


_FACTS = {
    str(fact := Fact(what, theirs, holds)): fact
    for what in ("last lance", "broken", "scored")
    for theirs in (False, True)
    for holds in (False, True)
}


class Case(NamedTuple):
    """A stance, and when to ride it."""

    stance: str
    lead: Lead = ANY
    facts: frozenset[Fact] = frozenset()
    bouts: frozenset[int] = frozenset()  # counted from 1; with none, any bout

    def fits(self, bout: int, lead: int, facts: Iterable[Fact] = ()) -> bool:
        in_time = not self.bouts or bout in self.bouts
        return in_time and self.lead[0] <= lead <= self.lead[1] and self.facts.issubset(facts)

    @property
    def is_plain(self) -> bool:
        """Whether it asks no more than the bout, and who leads."""
        return not self.facts and self.lead in SCORES.values()

    @property
    def condition(self) -> str:
        tests = [_lead_in_words(self.lead)] * (self.lead != ANY) + sorted(map(str, self.facts))
        return " and ".join(tests)

    def __str__(self) -> str:
        numbers = " and ".join(map(str, sorted(self.bouts)))
        where = f" in bout{'s' * (len(self.bouts) > 1)} {numbers}" if self.bouts else ""
        return f"{self.stance} if {self.condition}{where}"

    @classmethod
    def from_spelling(cls, text: str) -> "Case":
        stance, _, rest = text.rpartition(" if ")
        tests, _, where = rest.partition(" in bout")
        facts = frozenset(_FACTS[one] for one in tests.split(" and ") if one in _FACTS)
        lead = _lead_of(tests.partition(" and ")[0])
        return cls(stance, lead, facts, frozenset(map(int, re.findall("[0-9]+", where))))


def _lead_in_words(lead: Lead) -> str:
    side = "level" if lead == LEVEL else "ahead" if lead[0] > 0 else "behind"
    least, most = sorted(map(abs, lead))
    if lead in SCORES.values():
        return side
    if least == most:
        return f"{side} by exactly {least}"
    return f"{side} by {least} or more" if most == FAR else f"{side} by {least} to {most}"


def _lead_of(words: str) -> Lead:
    side, numbers = words.partition(" ")[0], [*map(int, re.findall("[0-9]+", words))]
    if not numbers:
        return SCORES.get(side, ANY)
    least, most = numbers[0], FAR if words.endswith("more") else numbers[-1]
    return (least, most) if side == "ahead" else (-most, -least)


class Plan(NamedTuple):
    by_bout: tuple[str, ...]  # the last repeats
    cases: tuple[Case, ...] = ()  # the first that fits is ridden

    def stance(self, bout: int, lead: int, facts: Iterable[Fact] = ()) -> str:
        for case in self.cases:
            if case.fits(bout, lead, facts):
                return case.stance
        return self.by_bout[bout - 1 if bout < len(self.by_bout) else -1]

    @property
    def is_plain(self) -> bool:
        return all(case.is_plain for case in self.cases)

    def plain(self) -> "Plan":
        return Plan(self.by_bout, tuple(case for case in self.cases if case.is_plain))

    def spelling(self, bouts: int) -> str:
        """All of it as the one field, Stances."""
        if not self.cases:
            return ", ".join(self.by_bout)
        every = self.by_bout + self.by_bout[-1:] * (bouts - len(self.by_bout))
        return ", but ".join((", ".join(every), *map(str, self.cases)))

    def fields(self, bouts: int) -> dict[str, str]:
        whens = {AHEAD: WHEN_AHEAD, BEHIND: WHEN_BEHIND}
        if any(case.bouts or case.facts or case.lead not in whens for case in self.cases):
            return {STANCES: self.spelling(bouts)}
        found = {whens[case.lead]: case.stance for case in self.cases}
        found[STANCES] = ", ".join(self.by_bout)
        return {name: found[name] for name in PLAN_FIELDS if found.get(name)}


@lru_cache(maxsize=1024)
def _plan(stances: str | None, ahead: str | None, behind: str | None) -> Plan:
    by_bout, *cases = (stances or BEST).split(", but ")
    whens = [Case(one, lead) for one, lead in ((ahead, AHEAD), (behind, BEHIND)) if one]
    return Plan(tuple(by_bout.split(", ")), (*whens, *map(Case.from_spelling, cases)))


def plan_in(orders: Mapping[str, str]) -> Plan:
    return _plan(orders.get(STANCES), orders.get(WHEN_AHEAD), orders.get(WHEN_BEHIND))


def gives_stances(orders: Mapping[str, str]) -> bool:
    """Whether standing orders say more of a joust than to play best."""
    return plan_in(orders) != plan_in({})


def situation(bout: int, lead: int) -> int:
    """Where a plan keeps its stance for this bout, counted from 0, with this lead on points."""
    return 3 * bout + (lead > 0) + 2 * (lead < 0)


@lru_cache(maxsize=1024)
def plan_of(house: House, stances: str | None, *when: str | None) -> tuple[int, ...]:
    """Each situation's stance by its place among the stances, or -1 for the best.

    Cases that ask more than the bout and who leads are left out.
    """
    places = {name: place for place, name in enumerate(house.stances)} | {BEST: -1}
    plan = _plan(stances, *when).plain()
    bouts = range(1, house.bouts + 1)
    return tuple([places[plan.stance(bout, lead)] for bout in bouts for lead in (0, 1, -1)])
