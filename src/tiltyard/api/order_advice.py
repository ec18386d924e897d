"""Which standing orders do best against one opponent, in any game, and how that is shown."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from tiltyard.api.odds import percent
from tiltyard.engine import Block, Line, Table
from tiltyard.render import render

NOTICEABLE = 1e-6  # best play is solved no more closely than this

Orders = dict[str, str]


@dataclass(frozen=True)
class Plan:
    """Standing orders, and the exact chance of winning on them."""

    orders: Orders
    win: float

    def __str__(self) -> str:
        return written(self.orders, "\n")


def written(orders: Mapping[str, str], between: str = "; ") -> str:
    return between.join(f"{name}: {value}" for name, value in orders.items())


@dataclass(frozen=True, kw_only=True)
class OrderAdvice:
    """The opponent plays as in `odds` throughout. A chance is None if it is out of reach."""

    fighter: str
    opponent: str
    win: float | None  # on the sheet as it stands
    basis: str  # which orders those are, in words
    current: Plan  # the sheet's orders, with a default for any that is unset or left to the solver
    best: Plan  # of the fixed orders tried
    choices: dict[str, dict[str, float]]  # by order, then answer; other orders as in `best`
    reason: str  # for `best`; empty if no other orders were tried, or none makes a difference
    best_play: float | None  # with every choice left to the solver
    best_orders: Orders  # which leave them so, if the game has such orders and they are allowed
    hosted: bool  # in a tournament, where both sheets are taken to have no orders
    assured: float | None  # there, the least that `best_orders` win, whatever the opponent orders

    def blocks(self) -> list[Block]:
        return [
            Line("heading", f"Advice for {self.fighter} against {self.opponent}"),
            Line("highlight", f"{self._as_it_stands()} {self._on_fixed_orders()}".strip()),
            *(Line("highlight", sentence) for sentence in self._at_best_play()),
            *self._orders_to_give(),
            *self.tables(),
        ]

    @property
    def _leaves_choices(self) -> bool:
        """Whether the sheet plays otherwise than `current`, as when it leaves choices open."""
        return self.win is None or abs(self.win - self.current.win) > NOTICEABLE

    def _as_it_stands(self) -> str:
        if self.win is None:
            return "The sheet leaves choices to best play, which is out of reach here."
        return f"{self.basis}, {self.fighter} wins {percent(self.win)}."

    def _on_fixed_orders(self) -> str:
        current, best = self.current, self.best
        if not self.choices:
            return ""
        if self._leaves_choices:
            return f"The best fixed orders tried win {percent(best.win)}."
        if changes := {k: v for k, v in best.orders.items() if v != current.orders[k]}:
            return f"That rises to {percent(best.win)} with {written(changes)}."
        return "No other fixed orders tried do better."

    def _at_best_play(self) -> Iterator[str]:
        way = f"With {written(self.best_orders)}" if self.best_orders else "At best play"
        afresh = f"{way}, which weighs each choice afresh, the chance is"
        if self.assured is not None:
            yield f"{afresh} at least {percent(self.assured)}, whatever {self.opponent} orders."
        elif self.best_play is not None and not self.hosted:
            yield f"{afresh} {percent(self.best_play)}."

    def _orders_to_give(self) -> Iterator[Block]:
        """Fixed orders, and those that leave it all to the solver. The better come first."""
        instead = f"Or, in place of {written(self.best_orders)}"
        ways = [(self.best.orders, self.reason, instead)] if self.reason else []
        chance = self.assured if self.hosted else self.best_play
        if self.best_orders and chance is not None:
            if chance > self.best.win + NOTICEABLE:
                why = "The solver makes each choice as things stand, which fixed orders can't."
                ways.insert(0, (self.best_orders, why, ""))
            elif self.hosted and ways:
                why = f"This holds even if {self.opponent} doesn't keep to the default orders."
                ways.append((self.best_orders, why, "Or, to be safe"))
        first = "Orders to give" if self.hosted else "Orders to put on the sheet"
        for at, (orders, why, title) in enumerate(ways):
            yield Line("subheading", title if at else first)
            # An order is one line, and a sheet has a line for each.
            yield Line("verbatim", written(orders, "; " if self.hosted else "\n"))
            yield Line("story", why)

    def tables(self) -> list[Block]:
        rows = tuple(
            (
                f"{order}: {answer}" + " (advised)" * (answer == self.best.orders[order]),
                percent(win),
            )
            for order, wins in self.choices.items()
            for answer, win in wins.items()
        )
        title = "Each fixed order, with the rest as advised (exact)"
        return [Table(title, ("Order", "Chance"), rows)] if self.reason and rows else []

    def story(self, format: str = "text") -> str:
        return render(self.blocks(), format)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
