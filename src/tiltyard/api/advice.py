"""Advice for a player, from whichever game offers it."""

from collections.abc import Callable
from typing import Any

from tiltyard.api.sheets import rules_of
from tiltyard.engine import Tournament
from tiltyard.names import Names
from tiltyard.sheets import Sheet


def advise(
    fighter: Sheet, opponent: Sheet, *, progress: Callable[[], object] = lambda: None, **terms: Any
) -> Any:
    """What serves one best against another. `progress` is called as a search goes on."""
    rules, _ = rules_of((fighter, opponent), terms)
    return rules.hook("pair_advice", "advice; see the odds")(
        fighter, opponent, progress=progress, **terms
    )


def counsel_in(tournament: Tournament[Any, Any], name: str) -> Any:
    """Advice in a running tournament. It reads no one's standing orders."""
    advice = tournament.rules.hook("turn_advice", "advice for a tournament in play")
    return advice(tournament, Names("entrant", tournament.sheets).find(name))
