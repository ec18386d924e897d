"""A position as a user describes it, such as strikes=2-1."""

import re
from collections.abc import Mapping

from tiltyard.dice import Counter
from tiltyard.errors import Refused
from tiltyard.text import look_up, quote, whole_number

Both = tuple[int, int]


def read_position(
    facts: Mapping[str, str], limits: Mapping[str, int], wounds: tuple[Counter, Counter]
) -> tuple[list[Both], Both]:
    """Both sides' scores, each under its limit, and then their wounds if those are counted."""
    first, second = wounds
    names = [*limits, "wounds"] if first.limit else list(limits)
    given = {look_up("part of a position", name, names): text for name, text in facts.items()}

    def read(name: str, default: Both, limit: Both) -> Both:
        if name not in given:
            return default
        parts = re.split("[-,:]", given[name])
        if len(parts) != 2:
            raise Refused(f"{name} is {quote(given[name])}; give both sides', as in {name}=1-0")
        return whole_number(parts[0], 0, limit[0] - 1), whole_number(parts[1], 0, limit[1] - 1)

    scores = [read(name, (0, 0), (limit, limit)) for name, limit in limits.items()]
    return scores, read(
        "wounds", (first.start, second.start), (first.limit or 0, second.limit or 0)
    )
