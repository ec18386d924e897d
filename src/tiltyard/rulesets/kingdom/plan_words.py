"""A plan of stances as people are shown it. Saves keep the spelling that `plan` gives."""

from contextlib import suppress
from functools import lru_cache

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.orders import read_order
from tiltyard.rulesets.kingdom.plan import STANCES, Case, Plan, plan_in, plan_of
from tiltyard.text import listing


@lru_cache(maxsize=1024)
def plain_words(house: House, spelling: str) -> str:
    """Such as "Eagle, Lion, Lion, Lion, Lion. If ahead in bouts 2 to 4, Boar."

    It may be pasted as an order, so the spelling is kept unless the words are read the same.
    """
    plan = plan_in({STANCES: spelling})
    if plan.cases:
        words = " ".join((f"{', '.join(plan.by_bout)}.", *map(_sentence, plan.cases)))
        with suppress(Refused):
            if _same(house, plan, plan_in(read_order(house, words).plan)):
                return words
    return spelling


def _sentence(case: Case) -> str:
    if case.facts:  # "if I have scored in bout 3" would say when the point was scored
        return f"In {_bouts(case)}, {case.stance} if {case.condition}."
    return f"If {case.condition} in {_bouts(case)}, {case.stance}."


def _bouts(case: Case) -> str:
    bouts = sorted(case.bouts)
    if not bouts:
        return "any bout"
    if len(bouts) > 2 and bouts == [*range(bouts[0], bouts[-1] + 1)]:
        return f"bouts {bouts[0]} to {bouts[-1]}"
    return f"bout{'s' * (len(bouts) > 1)} {listing(map(str, bouts))}"


def _same(house: House, one: Plan, other: Plan) -> bool:
    first, second = one.spelling(house.bouts), other.spelling(house.bouts)
    if one.is_plain and other.is_plain:  # their cases may come in another order
        return plan_of(house, first, None, None) == plan_of(house, second, None, None)
    return first == second
