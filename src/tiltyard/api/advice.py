"""Advice for a player: a game's own, or else the best of its standing orders."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from tiltyard import rulesets
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, Line, Pair, Position, Tournament
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.names import Names
from tiltyard.sheets import Sheet


def advise(
    fighter: Sheet, opponent: Sheet, *, progress: Callable[[], object] = lambda: None, **terms: Any
) -> Any:
    """What serves one best against another. `progress` is called as a search goes on."""
    rules, house = rules_of((fighter, opponent), terms)
    if own := rules.hooks.get("pair_advice"):
        return own(fighter, opponent, progress=progress, **terms)
    return _search(rules.contest(fighter, opponent, house), 0, progress).advice()


def _search(contest: AnyContest, side: int, progress: Callable[[], object] = lambda: None) -> Any:
    from tiltyard.api.order_search import OrderSearch  # `status` needs no solver, so it loads late

    search = rulesets.get(contest.house.rules).hooks.get("order_search") or OrderSearch
    return search(contest, side, progress)


def counsel_in(
    tournament: Tournament[Any, Any],
    name: str,
    *,
    under_way: Mapping[Pair, Position] | None = None,
    habits: Mapping[str, Mapping[str, int]] | None = None,
    hidden: Collection[str] = (),
    allow_best: bool = True,
) -> Any:
    """Advice in a running tournament. It reads no one's standing orders, and no hidden sheet.

    `habits` says how often each entrant has made each choice so far.
    `allow_best` says whether an order may leave choices to the solver.
    """
    hooks, name = tournament.rules.hooks, Names("entrant", tournament.sheets).find(name)
    if not (advice := hooks.get("turn_advice")):
        return _for_the_next_match(tournament, name, under_way or {}, hidden, allow_best)
    _check_shown([one for one in tournament.remaining() if one in hidden])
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
    allow_best: bool,
) -> NextMatch:
    if tournament.champion or name not in tournament.remaining():
        raise Refused(f"{name} has no match left to play")
    pair = next((pair for pair in (*under_way, *tournament.pairs) if name in pair), None)
    if not pair:
        raise Refused(f"{name} has no match this turn, so there is no opponent yet")
    _check_shown([one for one in pair if one in hidden])
    advice = advise_in(tournament, pair, name, allow_best)
    if pair in under_way:
        advice.notes.append("The chances are those at the start of the match.")
    return advice


def advise_in(
    tournament: Tournament[Any, Any], pair: Pair, name: str, allow_best: bool
) -> NextMatch:
    """For one of any two entrants, from their public sheets."""
    contest, side = tournament.contest(pair, {one: {} for one in pair}), pair.index(name)
    notes = ["Standing orders are secret, so both sheets are taken to have none."]
    if tournament.rules.hooks.pair_advice:
        return NextMatch(advise(contest.sheets[side], contest.sheets[1 - side]), notes)
    if not allow_best:
        notes.append("In this tournament no order may leave choices to the solver.")
    return NextMatch(_search(contest, side).advice(hosted=True, allow_best=allow_best), notes)


def _check_shown(hidden: list[str]) -> None:
    if hidden:
        raise Refused(f"the GM keeps {hidden[0]}'s sheet hidden, and advice would give it away")
