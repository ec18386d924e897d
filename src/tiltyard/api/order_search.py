"""The search for the best standing orders. It knows a game only by its form and its contest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

from tiltyard import rulesets
from tiltyard.api.odds import Odds, odds, percent
from tiltyard.api.order_advice import NOTICEABLE, OrderAdvice, Orders, Plan
from tiltyard.api.sheets import rules_of
from tiltyard.engine.match import AnyContest
from tiltyard.errors import Refused
from tiltyard.sheets import Sheet

MOST_AT_ONCE = 64  # if a game's orders have no more combinations than this, all are tried
_GAIN = 1e-10  # a change must win more than rounding does


def chance_with(fighter: Sheet, opponent: Sheet, orders: Mapping[str, str], **terms: Any) -> float:
    """The fighter's exact chance with some standing orders changed, as in {"Stance": "Wild"}."""
    rules, house = rules_of((fighter, opponent), terms)
    changed = fighter.with_orders(fighter.orders | rules.form_for(house).spelt(orders))
    return odds(changed, opponent, **terms).win


class OrderSearch:
    """One side's chances in one contest, each set of orders solved once.

    A game may subclass it to say which orders are worth trying.
    """

    def __init__(self, contest: AnyContest, side: int, progress: Callable[[], object]) -> None:
        self.side, self.house, self.progress = side, contest.house, progress
        self.fighter, self.opponent = contest.sheets[side], contest.sheets[1 - side]
        self.rules = rulesets.get(self.house.rules)
        self.form = self.rules.form_for(self.house)
        self.fields = {one.name: one for one in self.form.orders}
        self.tried: dict[frozenset[tuple[str, str]], Plan] = {}

    # What a game may change.

    def answers(self, order: str, orders: Orders) -> list[str]:
        """The fixed answers that are worth trying in place of the one in `orders`."""
        options = self.form.options(self.fighter, self.fields[order])
        return [one for one in options if (order, one) not in self.form.best_plan().items()]

    def fixed(self, orders: Orders) -> Orders:
        """The orders, with a fixed answer for each that is unset or left to the solver."""
        firsts = {name: some[0] for name in self.fields if (some := self.answers(name, orders))}
        kept = {k: v for k, v in orders.items() if (k, v) not in self.form.best_plan().items()}
        return {**firsts, **self.form.default_orders, **kept}

    def groups(self, orders: Orders) -> list[Sequence[str]]:
        """The orders that are changed together, the quickest to try first."""
        counts = {name: len(self.answers(name, orders)) for name in orders}
        names = [name for name, count in counts.items() if count > 1]
        if names and prod(counts[name] for name in names) <= MOST_AT_ONCE:
            return [names]
        return [[name] for name in names]

    def advice(self, hosted: bool = False, allow_best: bool = True) -> OrderAdvice:
        """`hosted` is for a tournament's public sheets, and `allow_best` is its setting."""
        current = self.plan(self.fighter.orders)
        best = self.climb(current)
        names = dict.fromkeys(name for group in self.groups(best.orders) for name in group)
        choices = {
            name: {plan.orders[name]: plan.win for plan in self.changes(best, [name])}
            for name in names
        }
        solver_orders = self.form.best_plan()
        free = self.contest(self.fighter.orders | solver_orders)
        # A host's solver can't see the opponent's orders, so it guards against all of them.
        guards = hosted and allow_best and solver_orders
        return OrderAdvice(
            fighter=self.fighter.name,
            opponent=self.opponent.name,
            win=self.win_if_in_reach(self.contest(self.fighter.orders)),
            basis=self.basis(current, hosted),
            current=current,
            best=best,
            choices=choices,
            reason=self.reason(current, best, choices),
            best_play=self.win_if_in_reach(
                free if solver_orders else self.contest({}).freed(self.side)
            ),
            best_orders=solver_orders if allow_best else {},
            hosted=hosted,
            assured=self.win_if_in_reach(self.contest({}).freed(0, 1)) if guards else None,
        )

    # The search.

    def contest(self, orders: Orders) -> AnyContest:
        fighter = self.fighter.with_orders(orders)
        first, second = (self.opponent, fighter) if self.side else (fighter, self.opponent)
        return self.rules.contest(first, second, self.house)

    def win(self, contest: AnyContest) -> float:
        first = Odds(contest).win
        return 1 - first if self.side else first

    def win_if_in_reach(self, contest: AnyContest) -> float | None:
        with suppress(Refused):
            return self.win(contest)
        return None

    def plan(self, orders: Orders) -> Plan:
        orders = self.fixed(orders)
        if (key := frozenset(orders.items())) not in self.tried:
            self.form.check_orders(self.fighter.with_orders(orders))
            self.tried[key] = Plan(orders, self.win(self.contest(orders)))
            self.progress()
        return self.tried[key]

    def changes(self, plan: Plan, group: Sequence[str]) -> Iterator[Plan]:
        """The plan with every combination of answers to these orders that the game allows."""
        for answers in product(*(self.answers(name, plan.orders) for name in group)):
            with suppress(Refused):
                yield self.plan(plan.orders | dict(zip(group, answers, strict=True)))

    def climb(self, plan: Plan) -> Plan:
        """Change a group of orders for as long as that gains. Slow groups wait for quick ones."""
        for group in self.groups(plan.orders):
            best = max(self.changes(plan, group), key=lambda other: other.win, default=plan)
            if best.win > plan.win + _GAIN:
                return self.climb(best)
        return plan

    def basis(self, current: Plan, hosted: bool) -> str:
        if not hosted:
            return "On the sheet's orders"
        if current.orders and current.orders.keys() <= self.form.default_orders.keys():
            return "On the default orders"
        return "If both play best wherever the game has no default order"

    def reason(self, current: Plan, best: Plan, choices: Mapping[str, Mapping[str, float]]) -> str:
        """Names the order that costs most to give up: for the present answer, or the next best."""
        changed = [name for name in choices if best.orders[name] != current.orders[name]]
        others = []  # each as its chance, the order and the answer
        for name in changed or choices:
            wins = {k: win for k, win in choices[name].items() if win < best.win - NOTICEABLE}
            if current.orders[name] in wins:
                wins = {current.orders[name]: wins[current.orders[name]]}
            if wins:
                others.append(max((win, name, answer) for answer, win in wins.items()))
        if not others:
            gains = best.win > current.win + NOTICEABLE
            return "No one of these orders matters most, but together they gain." * gains
        win, name, other = min(others)
        effect = self.form.options(self.fighter, self.fields[name]).get(best.orders[name])
        was, then = percent(best.win), percent(win)
        return (
            f"{name}: {best.orders[name]}{f' ({effect})' if effect else ''} matters most: "
            f"with {name}: {other} in its place, {was} would fall "
            + ("slightly." if then == was else f"to {then}.")
        )
