"""What a game may offer besides its rules. Game-blind code reaches a game only through these."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

# A function or class, or "module:name" for one that is loaded only when it is asked for.
Hook = Callable[..., Any] | str | None


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """Each is optional."""

    # (tournament) -> a function from an entrant's id to their Order for this turn.
    # Without it bots give default orders. Within a match they play by the solver either way.
    bot: Hook = None
    # (tournament, pair, the sheets of a turn ago) -> about how much this turn's lots added
    # to the first side's chance. It must average nothing; samples less it give closer intervals.
    luck: Hook = None
    # (first, second, progress=, **terms) -> advice for the first, with `blocks` and `to_json`.
    # Without it, advice compares the standing orders on the game's form.
    pair_advice: Hook = None
    # A subclass of api.order_search.OrderSearch, which says which of those orders to compare.
    order_search: Hook = None
    # (tournament, name, under_way=, habits=) -> advice as things stand, with `blocks`, `to_json`.
    turn_advice: Hook = None
    # (house) -> a sheets.Builder: the boxes of a sheet, where its fields alone would not do.
    builder: Hook = None
    # (house, sheet=None) -> by event, the fields that the sheet lacks, each with any alternatives.
    needs: Hook = None
    # (tournament, entrant) -> labels and words for what an entrant has gained beside their sheet.
    condition: Hook = None
    # (field, house, lances=, top=, fixed=, workers=) -> the best builds for one contest.
    best_build: Hook = None
    # The same, and race=, a lab.race.Race -> the best builds for the title.
    best_for_title: Hook = None
    # (label, house, workers, lances=, fighter=) -> lab.findings.Findings.
    # Without it, a study varies the numbers and the choices on the game's form.
    study: Hook = None
    # (dice, sheet or None, skill, value or None, modifiers): rolls the console's +check.
    skill_check: Hook = None
    # (live) -> a table.pastes.PastedRolls, which fits pasted lines to the rolls that play wants.
    pasted_rolls: Hook = None

    def get(self, name: str) -> Callable[..., Any] | None:
        return loaded(getattr(self, name))


@cache
def loaded(hook: Hook) -> Callable[..., Any] | None:
    return pkgutil.resolve_name(hook) if isinstance(hook, str) else hook
