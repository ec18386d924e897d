"""What a Kingdom knight is advised, and how it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tiltyard.api.odds import percent
from tiltyard.engine import Block, Line, Table
from tiltyard.rulesets.kingdom.stance_advice import StancePlan
from tiltyard.text import listing

MOST_SHOWN = 10  # purchases; a full purse allows about sixty

_LEGEND = (
    "Worth is how much likelier the bot reckons that the title becomes, since rivals will train "
    "and shop too. The other figures are exact points of chance, for each row by itself against "
    "rivals who stand still. Training lasts, and a blessing counts as the mean of the four."
)


@dataclass(frozen=True)
class Option:
    order: str  # as a player would give it
    cost: int  # after any trade-in
    next: float  # what it adds to the chance against the next opponent
    field: float | None  # and to the mean chance against the rest, if there are any
    advised: bool = False  # whether the bot's order holds it
    worth: float = 0.0  # the share by which the bot reckons that it raises the title's chance

    @property
    def helps(self) -> bool:
        """Whether any of its figures shows a gain."""
        return round(max(self.worth, self.next, self.field or 0), 3) > 0

    def gains(self) -> list[str]:
        points = (gain for gain in (self.next, self.field) if gain is not None)
        return [signed(self.worth), *(f"{round(100 * gain, 1) + 0:+.1f}" for gain in points)]


@dataclass(frozen=True)
class Counsel:
    """Exact chances under best play, against rivals as they stand and any stances that show."""

    knight: str
    ducats: int
    foes: list[str]  # the next opponent, or those who may turn out to be
    next: float
    field: float | None
    actions: list[Option]  # by worth
    purchases: list[Option]
    notes: list[str]
    suggestion: str | None = None  # a bot's order for a rest day
    reason: str = ""  # for that order
    plans: Sequence[StancePlan] = ()  # for a joust with one known foe, the advised first
    rides: bool = False  # today, so that nothing can be trained or bought before the joust
    on_orders: Sequence[str] = ()  # rivals who are taken to ride the stances on their sheets

    def blocks(self) -> list[Block]:
        foes = listing(self.foes, "or")
        now = f"{self.knight} has a chance of {percent(self.next)} against {foes}"
        rest = "" if self.field is None else f", and {percent(self.field)} against the rest"
        play = "under best play"
        if self.on_orders:
            play = f"with best play against the standing orders of {listing(self.on_orders)}"
        blocks: list[Block] = [
            Line("heading", f"Advice for {self.knight}"),
            Line("highlight", f"{now}{rest} (exact, {play})."),
        ]
        for at, plan in enumerate(self.plans):
            title, chances = "Or, by habits", f"{percent(plan.against_best)} against best play"
            if plan.against_orders is not None:
                title = f"Or, if {foes} may order otherwise"
                ordered = f"{percent(plan.against_orders)} against {foes}'s standing orders"
                chances = f"{ordered}, and {chances}"
            if plan.against_habits is not None:
                chances += f", and {percent(plan.against_habits)} against {foes}'s habits so far"
            if plan.order != plan.plan:
                whole = plan.plan.removesuffix(".")
                chances += f', if the later bouts follow the plan "{whole}"'
            why = Line("story", f"It wins {chances}. {plan.reason}")
            heading = Line("subheading", title if at else "Stances to order")
            blocks += [heading, Line("verbatim", plan.order), why]
        if self.suggestion:
            title = "With a rest day first, a bot" if self.plans else "A bot"
            blocks += [
                Line("subheading", f"{title} would order"),
                Line("verbatim", self.suggestion),
            ]
            blocks.append(Line("story", self.reason))
        tables = () if self.rides else self._tables()
        return [*blocks, *tables, *(Line("note", note) for note in self.notes)]

    def _tables(self) -> Iterator[Block]:
        head = ("Worth", "Next joust", "The rest")[: 2 + (self.field is not None)]
        if self.actions:
            rows = tuple((x.order + " (advised)" * x.advised, *x.gains()) for x in self.actions)
            yield Table("What each action adds", ("Action", *head), rows)
        useful = [one for one in self.purchases if one.advised or one.helps]
        if best := useful[:MOST_SHOWN]:
            rows = tuple(
                ("the trades above (advised)" if x.advised else x.order, f"{x.cost:,}", *x.gains())
                for x in best
            )
            which = "useful purchases" if best == useful else f"best {len(best)} purchases"
            title = f"And the {which} that {self.ducats:,} ducats allow"
            yield Table(title, ("Purchase", "Cost", *head), rows)
        else:
            yield Line("story", f"No purchase that {self.ducats:,} ducats allow would help.")
        yield Line("note", _LEGEND)

    @property
    def orders(self) -> list[str]:
        """Those that can be pasted, the advised one first."""
        return [self.suggestion] if self.suggestion else [*{x.order: x for x in self.plans}]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"exact": True}


def signed(worth: float) -> str:
    """Past double, a share in percent reads as if it were points of chance."""
    return f"x{1 + worth:.1f}" if worth >= 1 else f"{round(worth, 3) + 0:+.1%}"


def likelier(worth: float) -> str:
    if worth >= 1:
        return f"{1 + worth:.1f} times as likely"
    return f"{abs(worth):.1%} {'less likely' if round(worth, 3) < 0 else 'likelier'}"
