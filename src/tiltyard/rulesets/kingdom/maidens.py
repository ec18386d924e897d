"""The maidens, and how they choose."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tiltyard.dice import Dice, Pool, Roll
from tiltyard.engine import Id
from tiltyard.rulesets.kingdom.events import MaidenWavered
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight


@dataclass
class Maiden:
    name: str
    homeland: str
    courting: dict[Id, int] = field(default_factory=dict)  # by knight, until she next rolls


def invite(house: House, dice: Dice) -> list[Maiden]:
    homelands, named = list(house.homelands), list(house.named_maidens)
    names = [lady for name in house.maiden_names if (lady := f"Lady {name}") not in named]
    maidens = []
    for number in range(1, house.maidens + 1):
        homeland = dice.pick("", f"homeland of maiden {number}", homelands)
        name = named.pop(0) if named else names.pop(homelands.index(homeland) % len(names))
        homelands.remove(homeland)
        maidens.append(Maiden(name, homeland))
    return maidens


def choose(
    house: House, maiden: Maiden, suitors: Mapping[Id, Knight], must: bool, dice: Dice
) -> Id | None:
    """Her favourite, if she takes one today. If she `must`, there is no coin and no tie."""
    if not suitors or not (must or dice.heads("", f"on heads {maiden.name} chooses")):
        return None
    courting, maiden.courting = maiden.courting, {}
    while True:
        rolls = []
        for entrant, knight in suitors.items():
            renown = (
                f"Renown (x{house.maiden_per_renown})",
                house.maiden_per_renown * knight.renown,
            )
            modifiers = (renown, ("courting", courting.get(entrant, 0)))
            roll = Roll(knight.name, f"for {maiden.name}", Pool(1, house.maiden_die), modifiers)
            rolls.append(dice.total(roll))
        best = max(rolls)
        suitors = {
            one: suitors[one] for one, roll in zip(suitors, rolls, strict=True) if roll == best
        }
        if len(suitors) == 1:
            return next(iter(suitors))
        dice.tell(MaidenWavered(maiden.name, tuple(knight.name for knight in suitors.values())))
        if not must:
            return None
