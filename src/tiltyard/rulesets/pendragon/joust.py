"""The joust, which goes on as a duel once enough lances are broken."""

import copy
from collections.abc import Mapping
from typing import NamedTuple, Self

from tiltyard.dice import Dice, Roll
from tiltyard.engine import Choices, Position, Verdict
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import FUMBLE, check_roll, oppose
from tiltyard.rulesets.pendragon.duel import SIDES, Duel, Fight, one_more
from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.knight import Knight
from tiltyard.rulesets.pendragon.positions import read_position
from tiltyard.text import plural


class Pass(NamedTuple):
    winner: int | None
    ending: str  # how the blow ended the joust, if it did
    broke: tuple[bool, bool]  # each side's lance


def _lance_roll(knight: Knight) -> Roll:
    return check_roll(knight.name, "Lance", knight.numbers["Lance"])


class Joust(Duel):
    title = "Joust"
    minds_last_lances = True  # those that break in the last pass: the score shows them, odds don't

    def __init__(self, first: Knight, second: Knight, house: House) -> None:
        super().__init__(first, second, house)
        self.lance_rolls = (_lance_roll(first), _lance_roll(second))

    def on_orders(self) -> Self:
        joust = copy.copy(self)
        joust.minds_last_lances = False
        return joust

    def start(self) -> Fight:
        return Fight("mounted")

    def terms(self) -> tuple[str, ...]:
        blows = f" or {plural(self.house.blows_to_win, 'blow')}" * self.house.three_blows
        return (f"to an unhorsing{blows}",)

    def step(self, state: Fight, choices: Choices, dice: Dice) -> Fight | Verdict:
        if state.phase != "mounted":
            return super().step(state, choices, dice)
        house, blows = self.house, state.strikes
        winner, ending, broke = dice.part(self._ride)
        broken = (state.broken[0] + broke[0], state.broken[1] + broke[1])
        if winner is not None and house.three_blows:
            blows = one_more(blows, winner)
        after = Fight("mounted", state.showmanship, blows, broken)
        if winner is not None and (ending or blows[winner] == house.blows_to_win):
            return Verdict(winner, ending or "blows", after)
        if house.lances in broken:
            dice.tell(events.Dismounted(house.lances))
            return Fight("squaring up", state.showmanship)
        return after

    def _ride(self, dice: Dice) -> Pass:
        dice.tell(lambda: events.Charged(*self.names))
        checks = dice.shared(oppose, *self.lance_rolls)
        winner, ending = checks.winner, ""
        broke = [grade is FUMBLE for grade in checks.grades]
        for side in SIDES:
            if broke[side]:
                dice.tell(events.LanceBroke("fumble", self.names[side]))
        if winner is None:
            dice.tell(events.Missed("shields" if checks.tied else "pass", *self.names))
        else:
            blow = self.strike(dice, checks, winner, self.house.lance_dice, mounted=True)
            ending = "unhorsing" if blow.felled else "unconsciousness" if blow.unconscious else ""
            if ending and not self.minds_last_lances:
                return Pass(winner, ending, (False, False))
            if blow.odd:
                broke[winner] = True
                dice.tell(events.LanceBroke("odd", self.names[winner]))
        return Pass(winner, ending, (broke[0], broke[1]))

    def score(self, state: Fight, side: int, count: int) -> str:
        health = super().score(state, side, count)
        if state.phase != "mounted":
            return f"on foot, {health}"
        blows = f"{plural(state.strikes[side], 'blow')}, " * self.house.three_blows
        return f"{blows}{plural(state.broken[side], 'lance')} broken, {health}"

    def place(self, facts: Mapping[str, str]) -> Position:
        """From broken=2-1, blows=1-1 and wounds=0-7."""
        if not facts:
            return super().place(facts)
        house = self.house
        most = {"broken": house.lances, "blows": house.blows_to_win if house.three_blows else 1}
        (broken, blows), wounds = read_position(facts, most, self.counters)
        return Position(Fight("mounted", strikes=blows, broken=broken), wounds)
