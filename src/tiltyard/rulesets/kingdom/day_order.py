"""A knight's order for a day."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from tiltyard.engine import Order
from tiltyard.engine.orders import Unstored
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.gear import Ware
from tiltyard.rulesets.kingdom.knight import Knight, Lance
from tiltyard.rulesets.kingdom.plan import STANCES, plan_in
from tiltyard.rulesets.kingdom.wanted import ANY_TIP, Wanted

REST_DAY = "Rest Day"

Deed = Literal["train", "court", "share time", "attend services", "no action"]


class Action(NamedTuple):
    deed: Deed
    target: str | None = None  # the stat or the maiden

    def __str__(self) -> str:
        return f"{self.deed} {self.target}" if self.target else self.deed


NO_ACTION = Action("no action")  # in place of the usual one, which an order without any takes


class Trade(NamedTuple):
    verb: Literal["buy", "sell"]
    ware: Ware


@dataclass(frozen=True)
class DayOrder(Order):
    action: Action | None = None
    trades: tuple[Trade, ...] = ()
    lances: tuple[Lance, ...] = ()  # to be used first, in this order
    wear: tuple[tuple[str, bool], ...] = ()  # magical items, each on or off
    # The knight's own things as the player described them, until `for_sheet` names them.
    sales: Unstored = field(default=(), compare=False, kw_only=True)
    kept: Unstored = field(default=(), compare=False, kw_only=True)
    unwanted: Unstored = field(default=(), compare=False, kw_only=True)
    handled: Unstored = field(default=(), compare=False, kw_only=True)
    firsts: Unstored = field(default=(), compare=False, kw_only=True)

    def __str__(self) -> str:
        clauses = [
            str(self.action or ""),
            *(f"{verb} {ware}" for verb, ware in self.trades),
            f"lances: {', '.join(map(str, self.lances))}" if self.lances else "",
            *(f"{'wear' if on else 'leave off'} {name}" for name, on in self.wear),
            super().__str__(),
        ]
        return "; ".join(filter(None, clauses))

    @property
    def is_for_a_match(self) -> bool:
        return not (self.action or self.trades)

    def for_sheet(self, sheet: Knight) -> Self:
        owned = [Ware("lance", *lance) for lance in sheet.lances]
        owned += [Ware("armour", sheet.armour)] if sheet.armour else []
        owned += [Ware("steed", sheet.steed)] if sheet.steed else []
        owned += [Ware("artifact", name) for name in sheet.artifacts]
        trades, lances = list(self.trades), self.lances
        bought, at = [ware for verb, ware in trades if verb == "buy"], 0
        for wanted in self.sales:
            at = next(n for n in range(at, len(trades)) if trades[n].verb == "sell")
            kept = [x for x in self.kept if x.names or x.tip != ANY_TIP or not wanted.kind]
            if not any(map(wanted.fits, owned)) and any(wanted.fits(x) for x in bought):
                raise Refused(f"that buys {wanted.wares()[0]} and sells it; name only what to keep")
            sold = _taken(wanted, owned, () if wanted.names and wanted.count else kept)
            trades[at : at + len(wanted.wares())] = [Trade("sell", ware) for ware in sold]
            at += len(sold)
        for ware in owned:
            if any(x.fits(ware) for x in self.unwanted) and not any(
                x.fits(ware) for x in self.kept
            ):
                raise Refused(f'that may hint at a sale; write "sell {ware}" or "keep {ware}"')
            if any(x.fits(ware) for x in self.handled):
                raise Refused(f'that may mean the {ware} already owned; for another, write "buy"')
        if self.firsts:
            owned += bought
            lances = tuple(ware.lance for one in self.firsts for ware in _taken(one, owned))
        return type(self)(
            self.plan, self.action, tuple(trades), lances, self.wear, slips=self.slips
        )

    def as_standing(self) -> dict[str, str]:
        if self.trades or self.lances or self.wear:
            raise Refused("a standing order gives stances and a rest day's action, and no gear")
        if self.action == NO_ACTION:
            raise Refused('"no action" is for one day; a standing order names an action')
        return self.plan | ({REST_DAY: str(self.action)} if self.action else {})

    def meaning(self, sheet: Knight) -> dict[str, Any]:
        gear = {"lances": list(map(str, self.lances)), "wear": dict(self.wear)}
        if not self.plan:
            wares = {x: [str(w) for verb, w in self.trades if verb == x] for x in ("buy", "sell")}
            action = None if self.action in (None, NO_ACTION) else str(self.action)
            return {"action": action, **wares, **gear}
        # Standing orders are secret, so the neutral stance is shown in their place.
        plan = plan_in({STANCES: next(iter(sheet.house.stances))} | self.plan)
        plain, bouts = plan.plain(), range(1, sheet.house.bouts + 1)
        stances = {
            score: [plain.stance(bout, lead if bout > 1 else 0) for bout in bouts]
            for score, lead in (("level", 0), ("ahead", 1), ("behind", -1))
        }
        further = [str(case) for case in plan.cases if not case.is_plain]
        standing = STANCES not in self.plan
        return {"stances": stances, "further": further, "keeps_standing": standing, **gear}


def _taken(wanted: Wanted, owned: list[Ware], kept: Sequence[Wanted] = ()) -> list[Ware]:
    taken = wanted.among([ware for ware in owned if not any(one.fits(ware) for one in kept)])
    for ware in taken:
        if ware in owned:
            owned.remove(ware)
    return taken
