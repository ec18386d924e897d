"""A knight's plan for a joust: stances by bout, and when ahead or behind."""

import re
from functools import lru_cache

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.house import House
from tiltyard.text import look_up, without_brackets

BEST = "best"
STANCES, WHEN_AHEAD, WHEN_BEHIND = PLAN_FIELDS = ("Stances", "When Ahead", "When Behind")


def read_stance(house: House, text: str) -> str:
    word = re.sub(r"(?i)\bstance\b", "", without_brackets(text))
    return look_up("stance", word.strip(), [*house.stances, BEST])


def read_stances(house: House, text: str) -> str:
    words = re.split(r"(?i)[,;/>]|\b(?:then|and)\b", without_brackets(text))
    words = [word for word in words if word.strip(" .-")]
    if len(words) == 1 and not any(" " in name for name in house.stances):
        words = re.sub(r"(?i)\bstance\b", "", words[0]).split()
    stances = [read_stance(house, word) for word in words or [text]]
    if len(stances) > house.bouts:
        raise Refused(f"that is {len(stances)} stances for {house.bouts} bouts; drop the rest")
    return ", ".join(stances)


def situation(bout: int, lead: int) -> int:
    """Where a plan keeps its stance for this bout, counted from 0, with this lead on points."""
    return 3 * bout + (lead > 0) + 2 * (lead < 0)


@lru_cache(maxsize=1024)
def plan_of(house: House, stances: str | None, *when: str | None) -> tuple[int, ...]:
    """Each situation's stance by its place among the stances, or -1 for the best."""
    places = {name: place for place, name in enumerate(house.stances)} | {BEST: -1}
    by_bout = (stances or BEST).split(", ")
    return tuple(
        places[override or by_bout[min(bout, len(by_bout) - 1)]]
        for bout in range(house.bouts)
        for override in (None, *when)
    )
