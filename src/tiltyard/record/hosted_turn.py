"""A turn by post: the game's questions are answered from sealed orders."""

import random
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tiltyard.bots import Bot
from tiltyard.engine import Id, Order, Pair
from tiltyard.engine.game import CloseDue, Due, Input, Orders, OrdersDue, VerdictDue, go_on, run
from tiltyard.engine.match import Match, Step, StepDue
from tiltyard.errors import Refused
from tiltyard.record.acts import Turn
from tiltyard.record.answering import Answering, legal, settled, take_standing_orders
from tiltyard.record.dice import HostDice, derive
from tiltyard.record.recorder import Recorder
from tiltyard.sheets import Form

BEST = "best"


def says_best(plan: Mapping[str, str], form: Form[Any]) -> bool:
    """Whether any of these orders leaves a choice to the solver."""
    solved = (value for name, value in plan.items() if not name.endswith(form.plain_best))
    return any(BEST in re.split(", but |, | if ", value) for value in solved)


class HostedTurn(Answering):
    def __init__(self, recorder: Recorder, act: Turn, dice: HostDice, live: bool) -> None:
        super().__init__(recorder, act.best, live)
        self.act, self.dice = act, dice
        self.settings = act.settings or recorder.state.settings
        self.obeyed: dict[Id, Order] = {}
        self.stepped: set[Pair] = set()
        self.solvers: dict[Pair, Bot] = {}
        self.closed = False

    def play(self) -> None:
        take_standing_orders(self.game, self.act.standing)
        run(self.recorder, self.answer, self.dice)
        self.game.follow_plans()
        self.recorder.end_turn()

    def answer(self, due: Due) -> Input | None:
        if self.closed:
            return None
        if isinstance(due, StepDue):
            return self.step(due)
        if isinstance(due, OrdersDue):
            self.obeyed = {entrant: self.order_of(entrant) for entrant in due.entrants}
            return Orders(self.obeyed)
        if isinstance(due, VerdictDue):
            return settled(due, self.act.overruled)
        self.closed = isinstance(due, CloseDue)
        return go_on(due)

    def order_of(self, entrant: Id) -> Order:
        if self.live and entrant in self.game.bots:
            with suppress(Refused, KeyError):  # in a mend its order stands if it can
                return self.order_from(entrant, self.act.orders[entrant])
            self.act.orders[entrant] = self.bots_order(entrant)
        return self.order_from(entrant, self.act.orders.get(entrant))

    def step(self, due: StepDue) -> Step | None:
        match, pair = due.match, due.match.pair
        if not match.opened:
            return Step(pair, {})
        first = pair not in self.stepped
        if first:
            self.stepped.add(pair)
            self.drop_plans_for_one_choice(match)
        elif self.settings.pace == "choice" and any(
            pair[side] not in self.game.bots for side in due.questions
        ):
            return None
        return Step(pair, {side: self.choose(due, side, first) for side in due.questions})

    def drop_plans_for_one_choice(self, match: Match) -> None:
        """After an order that says no more than its first choice, silence means absence."""
        contest, state = match.contest, match.position.state
        for side, entrant in enumerate(match.pair):
            if self.game.plans and (order := self.obeyed.get(entrant)):
                first = contest.standing(state, side) if contest.ask(state, side) else None
                if all(value == first for value in order.plan.values()):
                    del self.game.plans[entrant]

    def choose(self, due: StepDue, side: int, first: bool) -> str:
        match, question, entrant = due.match, due.questions[side], due.match.pair[side]
        choice = self.act.orders.get(entrant) if first else None
        if not isinstance(choice, str) or choice not in (*question.options, BEST):
            choice = match.contest.standing(match.position.state, side)
            choice = None if choice == BEST else choice  # if the GM allows it
        orders = match.contest.sheets[side].orders
        may_be_best = self.settings.allow_best and says_best(orders, self.tournament.form)
        if choice == BEST or (choice is None and (may_be_best or entrant in self.game.bots)):
            choice = legal(self.decided(lambda: self.best(match, side)), due, side)
        return choice or next(iter(question.options))  # the first is neutral

    def best(self, match: Match, side: int) -> str:
        """The equilibrium: the solver is shown the public sheets alone."""
        if match.pair not in self.solvers:
            public = self.tournament.contest(match.pair, {one: {} for one in match.pair})
            self.dice.focus(*match.pair)
            luck = random.Random(derive(self.dice.seed, "bot", *self.dice.prefix))
            self.solvers[match.pair] = Bot(public.freed(0, 1), luck)
        return self.solvers[match.pair].best(match.position, side)
