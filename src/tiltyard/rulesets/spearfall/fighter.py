"""A fighter, the team in their corner, and their standing orders."""

from dataclasses import dataclass, field
from typing import Self

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.features import NO_FEATURES, Features
from tiltyard.rulesets.spearfall.house import House
from tiltyard.sheets import Sheet
from tiltyard.text import look_up

APPROACH, STANCE, DEFENCE, COUNTERATTACK = "Approach", "Stance", "Defence", "Counterattack"
RALLY, COACH, TACTICS = "Rally", "Coach", "Tactics"
LINEUP = "Lineup"
NOBODY, ABLEST = "nobody", "best"  # what Rally and Coach may name in place of a teammate


def default_orders(house: House) -> dict[str, str]:
    """Where house rules have removed the usual approach or stance, the first that is left."""
    return {
        APPROACH: "Perception"
        if "Perception" in house.approaches
        else next(iter(house.approaches)),
        STANCE: "Balanced" if "Balanced" in house.stances else next(iter(house.stances)),
        DEFENCE: "best",
        COUNTERATTACK: "yes",
        RALLY: NOBODY,
        COACH: NOBODY,
    }


@dataclass(frozen=True)
class Teammate:
    name: str
    skills: dict[str, int] = field(default_factory=dict, hash=False)
    features: Features = NO_FEATURES

    def skill(self, name: str) -> int:
        return self.skills.get(name, 0)


@dataclass(frozen=True, kw_only=True)
class Fighter(Sheet):
    ac: int = 0
    attack: int = 0
    initiative: int = 0
    con_save: int = 0
    skills: dict[str, int] = field(default_factory=dict, hash=False)
    team: tuple[Teammate, ...] = ()  # those in the corner
    features: Features = NO_FEATURES
    team_name: str = ""
    members: tuple["Fighter", ...] = ()  # if this is a whole team's sheet, which has no numbers

    def skill(self, name: str) -> int:
        return self.skills.get(name, 0)

    def teammate(self, name: str) -> Teammate:
        team = {mate.name: mate for mate in self.team}
        return team[look_up("teammate", name, team)]

    @property
    def plays_best(self) -> bool:
        """Whether every choice is left to the solver, whatever the other orders say."""
        return self.orders.get(TACTICS) == "best"

    def on_fixed_orders(self) -> Self:
        return self.with_orders({name: x for name, x in self.orders.items() if name != TACTICS})

    def full_orders(self, house: House) -> dict[str, str]:
        """All six standing orders, with the defaults filled in and teammates properly named."""
        orders = {name: self.orders.get(name, x) for name, x in default_orders(house).items()}
        for job, skill in ((RALLY, house.skill(house.crowd_skill)), (COACH, orders[APPROACH])):
            if orders[job] == NOBODY:
                continue
            if not self.team:
                raise Refused(
                    f'{job} needs a teammate, and the sheet has none; add "Teammate: ..." '
                    f"to it, {'set the house rule teams, ' * bool(self.team_name)}or drop {job}"
                )
            ablest = max(self.team, key=lambda mate: mate.skill(skill))
            orders[job] = (ablest if orders[job] == ABLEST else self.teammate(orders[job])).name
        return orders
