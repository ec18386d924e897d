"""Which contest an event is."""

from typing import Any

from tiltyard.dice import Dice
from tiltyard.engine import Choices, Contest, Verdict, judges_coin
from tiltyard.rulesets.pendragon import games
from tiltyard.rulesets.pendragon.duel import Duel
from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.joust import Joust
from tiltyard.rulesets.pendragon.knight import Knight, check_entry

AnyEvent = Contest[Knight, House, Any]


class Forfeit(Contest[Knight, House, games.Score]):
    """A match to which a knight comes unconscious."""

    def start(self) -> games.Score:
        return games.Score()

    def step(self, state: games.Score, choices: Choices, dice: Dice) -> Verdict:
        first, second = (knight.is_unconscious(self.house) for knight in self.sheets)
        return judges_coin(dice) if first and second else Verdict(int(first), "forfeit")

    def score(self, state: games.Score, side: int, count: int) -> str:
        return "unconscious" if self.sheets[side].is_unconscious(self.house) else "ready"


def contest_for(first: Knight, second: Knight, house: House) -> AnyEvent:
    check_entry((first, second), house, (house.event,), teams=False)
    if first.is_unconscious(house) or second.is_unconscious(house):
        return Forfeit(first, second, house)
    kinds: dict[str, type[AnyEvent]] = {
        "joust": Joust,
        "duel": Duel,
        "melee": Duel,
        "archery": games.Archery if house.archery_counts == "rounds won" else games.ArcheryByHits,
        "falconry": games.LongFalconry if house.long_falconry else games.Falconry,
        "performance": games.Performance,
    }
    return kinds[house.event](first, second, house)
