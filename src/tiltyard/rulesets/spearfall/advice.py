"""Advice for a Spearfall fighter: which orders are tried, and the table of approach and stance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tiltyard.api.odds import percent
from tiltyard.api.order_advice import OrderAdvice, Orders
from tiltyard.api.order_search import OrderSearch
from tiltyard.engine import Block, Line, Table
from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.fighter import (
    ABLEST,
    APPROACH,
    COACH,
    COUNTERATTACK,
    DEFENCE,
    NOBODY,
    RALLY,
    STANCE,
    Fighter,
)

_PAIR = (APPROACH, STANCE)


@dataclass(frozen=True, kw_only=True)
class Advice(OrderAdvice):
    pairs: dict[str, dict[str, float]]  # by approach, then stance; other orders as in `current`

    def tables(self) -> list[Block]:
        if not self.pairs:
            return [Line("note", f"{self.opponent} plays best, so no fixed orders were compared.")]
        stances = next(iter(self.pairs.values()))
        rows = sorted(self.pairs.items(), key=lambda row: -max(row[1].values()))
        grid = tuple((approach, *map(percent, wins.values())) for approach, wins in rows)
        rest = "the other orders by default" if self.hosted else "the sheet's other fixed orders"
        title = f"Each approach and stance, with {rest} (exact)"
        return [Table(title, (APPROACH, *stances), grid), *super().tables()]


class Search(OrderSearch):
    fighter: Fighter
    opponent: Fighter

    def answers(self, order: str, orders: Orders) -> list[str]:
        if order in (RALLY, COACH):
            return [NOBODY, orders[order], ABLEST] if self.fighter.team else [NOBODY]
        return super().answers(order, orders)

    def fixed(self, orders: Orders) -> Orders:
        return self.fighter.with_orders(orders).full_orders(self.house)

    def groups(self, orders: Orders) -> list[Sequence[str]]:
        if self.opponent.plays_best:  # each try would need a best reply of its own
            return []
        # The ablest coach depends on the approach, so those two also change together.
        return [[RALLY], [COACH], [DEFENCE], [COUNTERATTACK], [APPROACH, COACH], _PAIR]

    def advice(self, hosted: bool = False, allow_best: bool = True) -> Advice:
        if self.house.teams:
            raise Refused("advice is for one fight, so there is none while entrants are teams")
        advice = super().advice(hosted, allow_best)
        pairs: dict[str, dict[str, float]] = {}
        for plan in self.changes(advice.current, _PAIR) if advice.choices else ():
            pairs.setdefault(plan.orders[APPROACH], {})[plan.orders[STANCE]] = plan.win
        # Approach and stance have their own table.
        choices = {name: wins for name, wins in advice.choices.items() if name not in _PAIR}
        return Advice(**vars(replace(advice, choices=choices)), pairs=pairs)
