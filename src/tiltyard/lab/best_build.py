"""The search for the best builds, in whichever game offers it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from tiltyard.api.sheets import rules_of
from tiltyard.lab.race import Race
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet
from tiltyard.text import look_up


def best_build(
    field: Sequence[Sheet],
    lances: int = 2,
    *,
    goal: str | None = None,
    top: int = 5,
    fixed: Mapping[str, Any] = {},
    times: int | None = None,
    seed: int = 0,
    workers: Workers | None = None,
    **changes: Any,
) -> Any:
    """The legal builds likeliest to take the title from the field, which keeps its orders.

    About `times` tournaments are shared among the candidates. With `goal="joust"` nothing is
    sampled, and the builds are those with the highest mean chance in one joust.
    `fixed` settles choices by the sheet's fields: {"Wealth": 0, "Horse": "Courier"}.
    """
    rules, house = rules_of(field, changes)
    search = rules.hook("best_build", "builds to search")
    workers = workers or Workers(1)
    usual = "title" if rules.hooks.best_for_title else "joust"
    if look_up("goal", goal or usual, ("title", "joust")) == "title":
        search = rules.hook("best_for_title", "search for the title")
        search = partial(search, race=Race(field, house, times, seed, workers))
    return search(field, house, lances=lances, top=top, fixed=fixed, workers=workers)
