"""Advice for a Spearfall fighter: which standing orders do best against a given opponent."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

from tiltyard.api.odds import odds, percent
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.render import render
from tiltyard.rulesets.spearfall.fighter import (
    ABLEST,
    APPROACH,
    COACH,
    COUNTERATTACK,
    DEFENCE,
    NOBODY,
    RALLY,
    STANCE,
    TACTICS,
    Fighter,
)
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.orders import DEFENCES
from tiltyard.sheets import Sheet

_OTHER_ORDERS = (RALLY, COACH, DEFENCE, COUNTERATTACK)
_GAIN = 1e-10  # a change must win more than rounding does

Orders = dict[str, str]


@dataclass(frozen=True)
class Plan:
    """All six standing orders, and the exact chance of winning on them."""

    orders: Orders
    win: float

    def __str__(self) -> str:
        return "\n".join(f"{name}: {value}" for name, value in self.orders.items())


@dataclass(frozen=True)
class Advice:
    """The opponent follows their own standing orders throughout."""

    fighter: str
    opponent: str
    current: Plan  # the sheet as it stands
    best: Plan  # no other approach and stance, and no change to one other order, does better
    pairs: dict[str, dict[str, float]]  # by approach, then stance; other orders as in `current`
    choices: dict[str, dict[str, float]]  # by order, then answer; other orders as in `best`
    best_play: float | None  # with every choice left to the solver, unless that is out of reach

    def blocks(self) -> list[Block]:
        current, best = self.current, self.best
        heading = Line("heading", f"Advice for {self.fighter} against {self.opponent}")
        freely = []
        if self.best_play is not None:
            order = f"{TACTICS}: best, which weighs each choice afresh"
            freely = [Line("highlight", f"With {order}, the chance is {percent(self.best_play)}.")]
        verdict = f"On the sheet's orders, {self.fighter} wins {percent(current.win)} of fights."
        if not self.pairs:
            verdict += f" {self.opponent} plays best, so no other fixed orders were tried."
            return [heading, Line("highlight", verdict), *freely]
        if best.orders == current.orders:
            verdict += " No change tried does better."
        else:
            changes = (f"{k}: {v}" for k, v in best.orders.items() if v != current.orders[k])
            verdict += f" That rises to {percent(best.win)} with {'; '.join(changes)}."
        stances = next(iter(self.pairs.values()))
        rows = sorted(self.pairs.items(), key=lambda row: -max(row[1].values()))
        grid = tuple((approach, *map(percent, wins.values())) for approach, wins in rows)
        choices = tuple(
            (f"{order}: {answer}" + " (advised)" * (answer == best.orders[order]), percent(win))
            for order, wins in self.choices.items()
            for answer, win in wins.items()
        )
        advised = f"{best.orders[APPROACH]}, {best.orders[STANCE]}"
        return [
            heading,
            Line("highlight", verdict),
            *freely,
            Table(
                "Each approach and stance, with the sheet's other orders (exact)",
                (APPROACH, *stances),
                grid,
            ),
            Table(
                f"Each other order, with {advised} and the rest as advised (exact)",
                ("Order", "Chance"),
                choices,
            ),
            Line("subheading", "Orders to put on the sheet"),
            Line("verbatim", str(best)),
        ]

    def story(self, format: str = "text") -> str:
        return render(self.blocks(), format)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def chance_with(fighter: Sheet, opponent: Sheet, orders: Mapping[str, str], **terms: Any) -> float:
    """The fighter's exact chance with some standing orders changed, as in {"Stance": "Wild"}."""
    rules, house = rules_of((fighter, opponent), terms)
    changed = fighter.with_orders(fighter.orders | rules.form_for(house).spelt(orders))
    return odds(changed, opponent, **terms).win


def advise(
    fighter: Fighter, opponent: Fighter, progress: Callable[[], object], **terms: Any
) -> Advice:
    """Climbs from the sheet's orders until no change helps. `progress` is called at each try."""
    _, house = rules_of((fighter, opponent), terms)
    if house.teams:
        raise Refused("advice is for one fight, so there is none while entrants are teams")
    fighter, best_play = fighter.on_fixed_orders(), None
    with suppress(Refused):
        best_play = chance_with(fighter, opponent, {TACTICS: "best"}, **terms)
    trials = _Trials(fighter, opponent, house, terms, progress)
    current = trials.plan(fighter.orders)
    if opponent.plays_best:  # each try would need a best reply of its own
        return Advice(fighter.name, opponent.name, current, current, {}, {}, best_play)
    pairs = trials.pairs(current)
    best = _better(current, pairs)
    while True:
        before = best
        for order in _OTHER_ORDERS:
            best = _better(best, trials.answers(best, order))
        best = _better(best, trials.lessons(best))
        # The whole table costs most, so it waits until nothing else helps.
        if best is before and (best := _better(best, trials.pairs(best))) is before:
            break
    grid: dict[str, dict[str, float]] = {}
    for plan in pairs:
        grid.setdefault(plan.orders[APPROACH], {})[plan.orders[STANCE]] = plan.win
    choices = {
        order: {plan.orders[order]: plan.win for plan in trials.answers(best, order)}
        for order in _OTHER_ORDERS
    }
    return Advice(fighter.name, opponent.name, current, best, grid, choices, best_play)


def _better(plan: Plan, others: list[Plan]) -> Plan:
    best = max(others, key=lambda other: other.win, default=plan)
    return best if best.win > plan.win + _GAIN else plan


class _Trials:
    """One fighter's chances against one opponent, each set of orders solved once."""

    def __init__(
        self,
        fighter: Fighter,
        opponent: Sheet,
        house: House,
        terms: Mapping[str, Any],
        progress: Callable[[], object],
    ) -> None:
        self.fighter, self.opponent, self.house = fighter, opponent, house
        self.terms, self.progress = terms, progress
        self.tried: dict[tuple[str, ...], Plan] = {}

    def plan(self, orders: Orders) -> Plan:
        orders = self.fighter.with_orders(orders).full_orders(self.house)
        key = tuple(orders.values())
        if key not in self.tried:
            win = chance_with(self.fighter, self.opponent, orders, **self.terms)
            self.tried[key] = Plan(orders, win)
            self.progress()
        return self.tried[key]

    def pairs(self, plan: Plan) -> list[Plan]:
        return [
            self.plan(plan.orders | {APPROACH: approach, STANCE: stance})
            for approach, stance in product(self.house.approaches, self.house.stances)
        ]

    def lessons(self, plan: Plan) -> list[Plan]:
        """Each approach with its ablest coach and with none, since the two go together."""
        coaches = (NOBODY, ABLEST) if self.fighter.team else ()
        return [
            self.plan(plan.orders | {APPROACH: approach, COACH: coach})
            for approach, coach in product(self.house.approaches, coaches)
        ]

    def answers(self, plan: Plan, order: str) -> list[Plan]:
        helpers = [NOBODY, plan.orders[order], ABLEST] if self.fighter.team else [NOBODY]
        answers = {DEFENCE: list(DEFENCES), COUNTERATTACK: ["yes", "no"]}.get(order, helpers)
        return [self.plan(plan.orders | {order: answer}) for answer in answers]
