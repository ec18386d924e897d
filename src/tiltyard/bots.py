"""Players that use the solver. Standing orders override them."""

import random
from collections.abc import Callable
from typing import Any

from tiltyard.engine import Id, Order, Position, Tournament
from tiltyard.engine.game import Due, Input, Orders, OrdersDue, go_on
from tiltyard.engine.match import AnyContest, StepDue, questions


class Bot:
    """Answers a contest's questions. Its draws from a mix are not the game's dice."""

    def __init__(self, contest: AnyContest, luck: random.Random, known: AnyContest | None = None):
        """Best play replies to the standing orders in `known`, by default the contest's own."""
        self.contest = contest
        self.known = known or contest
        self.luck = luck
        self.solution: Any = None

    def __call__(self, position: Position, side: int) -> str:
        ordered = self.contest.ordered(position.state, side)
        return self.best(position, side) if ordered is None else ordered

    def best(self, position: Position, side: int) -> str:
        from tiltyard.solver import solve  # play on standing orders needs no numeric library

        try:
            mix = self.solution.mix_at(position, side) if self.solution else None
        except KeyError:  # someone has strayed from their standing orders
            mix = None
        if not mix:
            self.solution = solve(self.known, position)
            mix = self.solution.mix_at(position, side)
        if not mix:  # there is only one answer
            only = questions(self.known, position)[side].options
            return self.known.ordered(position.state, side) or next(iter(only))
        return str(self.luck.choices(list(mix), list(mix.values()))[0])


def turn_orders(tournament: Tournament[Any, Any]) -> Callable[[Id], Order]:
    """The bots' orders as things stand. Each reads no standing orders but that entrant's own."""
    bot = tournament.rules.hooks.get("bot")
    return bot(tournament) if bot else tournament.default_order


class Bots:
    """Answers all that a game waits for."""

    def __init__(self, luck: random.Random) -> None:
        self.luck = luck
        self.bot: Bot | None = None  # of the latest match, whose solution it keeps

    def __call__(self, due: Due) -> Input:
        if isinstance(due, StepDue):
            if not self.bot or self.bot.contest is not due.match.contest:
                self.bot = Bot(due.match.contest, self.luck)
            return due.answered_by(self.bot)
        if isinstance(due, OrdersDue):
            order_of = turn_orders(due.tournament)
            return Orders({entrant: order_of(entrant) for entrant in due.entrants})
        return go_on(due)
