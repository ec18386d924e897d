"""Players that use the solver. Standing orders override them."""

import random
from collections.abc import Callable
from functools import cache
from typing import Any

from tiltyard.engine import Order, Position, Tournament
from tiltyard.engine.match import AnyContest
from tiltyard.rulesets.kingdom.tournament import KingdomTournament


class Bot:
    """Answers a contest's questions. Its draws from a mix are not the game's dice."""

    def __init__(self, contest: AnyContest, luck: random.Random, known: AnyContest | None = None):
        """Best play replies to the standing orders in `known`, by default the contest's own."""
        self.contest = contest
        self.known = known or contest
        self.luck = luck
        self.solution: Any = None

    def __call__(self, position: Position, side: int) -> str:
        ordered = self.contest.standing(position.state, side)
        return self.best(position, side) if ordered is None else ordered

    def best(self, position: Position, side: int) -> str:
        from tiltyard.solver import solve  # play on standing orders needs no numeric library

        try:
            mix = self.solution.mix(position.state, side) if self.solution else None
        except KeyError:  # someone has strayed from their standing orders
            mix = None
        if mix is None:
            self.solution = solve(self.known, position)
            mix = self.solution.mix(position.state, side)
        return str(self.luck.choices(list(mix), list(mix.values()))[0])


def turn_orders(tournament: Tournament[Any, Any]) -> Callable[[str], Order]:
    """The bots' orders as things stand. Each reads no standing orders but that entrant's own."""
    if isinstance(tournament, KingdomTournament):
        return _day_orders()(tournament)
    return tournament.default_order


@cache
def _day_orders() -> Callable[[KingdomTournament], Callable[[str], Order]]:
    from tiltyard.bots.kingdom import day_orders  # it loads the solver

    return day_orders


def order_for(tournament: Tournament[Any, Any], name: str) -> Order:
    return turn_orders(tournament)(name)
