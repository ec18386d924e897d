"""The maidens, and how they choose."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tiltyard.dice import Dice, Pool, Roll
from tiltyard.rulesets.kingdom.events import MaidenWavered
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight


@dataclass
class Maiden:
    name: str
    homeland: str
    courting: dict[str, int] = field(default_factory=dict)  # by knight, until she next rolls


def invite(house: House, dice: Dice) -> list[Maiden]:
    homelands, names = list(house.homelands), list(house.maiden_names)
    maidens = []
    for number in range(1, house.maidens + 1):
        homeland = dice.pick("", f"homeland of maiden {number}", homelands)
        name = names.pop(homelands.index(homeland) % len(names))
        homelands.remove(homeland)
        maidens.append(Maiden(f"Lady {name}", homeland))
    return maidens


def choose(
    house: House, maiden: Maiden, suitors: Sequence[Knight], must: bool, dice: Dice
) -> Knight | None:
    """Her favourite, if she takes one today. If she `must`, there is no coin and no tie."""
    if not suitors or not (must or dice.heads("", f"on heads {maiden.name} chooses")):
        return None
    courting, maiden.courting = maiden.courting, {}
    while True:
        rolls = []
        for knight in suitors:
            renown = (
                f"Renown (x{house.maiden_per_renown})",
                house.maiden_per_renown * knight.renown,
            )
            modifiers = (renown, ("courting", courting.get(knight.name, 0)))
            roll = Roll(knight.name, f"for {maiden.name}", Pool(1, house.maiden_die), modifiers)
            rolls.append(dice.total(roll))
        best = max(rolls)
        suitors = [knight for knight, roll in zip(suitors, rolls, strict=True) if roll == best]
        if len(suitors) == 1:
            return suitors[0]
        dice.tell(MaidenWavered(maiden.name, tuple(knight.name for knight in suitors)))
        if not must:
            return None
