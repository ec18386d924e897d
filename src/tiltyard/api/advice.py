"""Advice for a player, from whichever game offers it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, Line, Pair, Position, Tournament
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.sheets import Sheet

_LACKING = "advice; see the odds"


def advise(
    fighter: Sheet, opponent: Sheet, *, progress: Callable[[], object] = lambda: None, **terms: Any
) -> Any:
    """What serves one best against another. `progress` is called as a search goes on."""
    rules, _ = rules_of((fighter, opponent), terms)
    return rules.hook("pair_advice", _LACKING)(fighter, opponent, progress=progress, **terms)


def counsel_in(
    tournament: Tournament[Any, Any],
    name: str,
    *,
    under_way: Mapping[Pair, Position] | None = None,
    habits: Mapping[str, Mapping[str, int]] | None = None,
    hidden: Collection[str] = (),
) -> Any:
    """Advice in a running tournament. It reads no one's standing orders, and no hidden sheet.

    `habits` says how often each entrant has made each choice so far.
    """
    hooks, name = tournament.rules.hooks, Names("entrant", tournament.sheets).find(name)
    if not hooks.turn_advice:
        return _for_the_next_match(tournament, name, under_way or {}, hidden)
    _check_shown([one for one in tournament.remaining() if one in hidden])
    advice = tournament.rules.hook("turn_advice", _LACKING)
    return advice(tournament, name, under_way=under_way or {}, habits=habits or {})


@dataclass(frozen=True)
class NextMatch:
    """A game's advice for a pair, and what it leaves out in a tournament."""

    advice: Any
    notes: list[str]

    def blocks(self) -> list[Block]:
        return [*self.advice.blocks(), *(Line("note", note) for note in self.notes)]

    def to_json(self) -> dict[str, Any]:
        return {**self.advice.to_json(), "notes": self.notes}


def _for_the_next_match(
    tournament: Tournament[Any, Any],
    name: str,
    under_way: Mapping[Pair, Position],
    hidden: Collection[str],
) -> NextMatch:
    tournament.rules.hook("pair_advice", _LACKING)
    if tournament.champion or name not in tournament.remaining():
        raise Refused(f"{name} has no match left to play")
    pair = next((pair for pair in (*under_way, *tournament.pairs) if name in pair), None)
    if not pair:
        raise Refused(f"{name} has no match this turn, so there is no opponent yet")
    _check_shown([one for one in pair if one in hidden])
    sheets = [sheet.public() for sheet in tournament.contest(pair).sheets]
    notes = ["Standing orders are secret, so both sheets are taken to have the default ones."]
    if pair in under_way:
        notes.append("The chances are those at the start of the match.")
    return NextMatch(advise(*(sheets if name == pair[0] else sheets[::-1])), notes)


def _check_shown(hidden: list[str]) -> None:
    if hidden:
        raise Refused(f"the GM keeps {hidden[0]}'s sheet hidden, and advice would give it away")
