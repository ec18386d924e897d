"""The search for the best builds, in whichever game offers it."""

from collections.abc import Mapping, Sequence
from typing import Any

from tiltyard.api.sheets import rules_of
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet


def best_build(
    field: Sequence[Sheet],
    lances: int = 2,
    *,
    top: int = 5,
    fixed: Mapping[str, Any] = {},
    workers: Workers | None = None,
    **changes: Any,
) -> Any:
    """The legal builds with the highest mean chance against the field, which keeps its orders.

    `fixed` settles choices by the sheet's fields: {"Wealth": 0, "Horse": "Courier"}.
    """
    rules, house = rules_of(field, changes)
    search = rules.hook("best_build", "builds to search")
    return search(field, house, lances=lances, top=top, fixed=fixed, workers=workers or Workers(1))
