"""What teams add to a tournament: their names, and orders that name their members."""

from tiltyard.engine import Id, Order, Tournament
from tiltyard.engine.plan_reading import read_plan
from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.fighter import ABLEST, LINEUP, Fighter
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.team import (
    helpers,
    lineup_of,
    member_named,
    owned,
    owner_and_label,
)


class Tourney(Tournament[Fighter, House]):
    def team_of(self, entrant: Id) -> str:
        sheet = self.sheets[entrant]
        return sheet.name if sheet.members else sheet.team_name

    def amend(self, house: House) -> None:
        if house.teams != self.house.teams:
            raise Refused("teams can't change once the field is drawn")
        super().amend(house)

    def parse_order(self, text: str, entrant: Id | None = None) -> Order:
        """A team may also say who fights, and give one member an order: "Maud's Stance: Wild"."""
        sheets = [self.sheets[one] for one in self.sides_of(entrant) or self.sheets]
        if self.house.teams:
            members = [name for one in sheets for name in helpers(one)]
            return read_plan(self.form, text, mates=members, lineup=LINEUP)
        mates = [mate.name for one in sheets for mate in one.team]
        return read_plan(self.form, text, self.names_of_sides(entrant), mates)

    def check_order(self, entrant: Id, order: Order) -> Order:
        team, plan = self.sheets[entrant], {}
        for key, value in order.plan.items():
            owner, name = owner_and_label(key)
            plan[owned(member_named(team, owner), name) if owner else key] = value
        if plan.get(LINEUP, ABLEST) != ABLEST:
            plan[LINEUP] = ", ".join(lineup_of(team.with_orders(plan)))
        return super().check_order(entrant, Order(plan, slips=order.slips))
