"""The joust, which goes on as a duel once enough lances are broken."""

from collections.abc import Mapping

from tiltyard.dice import Dice
from tiltyard.engine import Choices, Position, Verdict
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import FUMBLE, Opposed, check_roll, oppose
from tiltyard.rulesets.pendragon.duel import SIDES, Duel, Fight, one_more
from tiltyard.rulesets.pendragon.positions import read_position
from tiltyard.text import plural


class Joust(Duel):
    title = "Joust"

    def start(self) -> Fight:
        return Fight("mounted")

    def terms(self) -> tuple[str, ...]:
        blows = f" or {plural(self.house.blows_to_win, 'blow')}" * self.house.three_blows
        return (f"to an unhorsing{blows}",)

    def step(self, state: Fight, choices: Choices, dice: Dice) -> Fight | Verdict:
        if state.phase != "mounted":
            return super().step(state, choices, dice)
        house, broken, blows = self.house, state.broken, state.strikes
        checks = dice.part(self._charge)
        for side in SIDES:
            if checks.grades[side] is FUMBLE:
                broken = one_more(broken, side)
                dice.tell(events.LanceBroke("fumble", self.names[side]))
        if (winner := checks.winner) is not None:
            blow = self.strike(dice, checks, winner, house.lance_dice, mounted=True)
            if blow.odd:
                broken = one_more(broken, winner)
                dice.tell(events.LanceBroke("odd", self.names[winner]))
            if house.three_blows:
                blows = one_more(blows, winner)
            if blow.felled or blow.unconscious or blows[winner] == house.blows_to_win:
                how = "unhorsing" if blow.felled else "unconsciousness" if blow.unconscious else ""
                return Verdict(winner, how or "blows", state._replace(strikes=blows, broken=broken))
        if house.lances in broken:
            dice.tell(events.Dismounted(house.lances))
            return Fight("squaring up", showmanship=state.showmanship)
        return state._replace(strikes=blows, broken=broken)

    def _charge(self, dice: Dice) -> Opposed:
        if dice.recording:
            dice.tell(events.Charged(*self.names))
        first, second = (check_roll(one.name, "Lance", one.numbers["Lance"]) for one in self.sheets)
        checks = oppose(dice, first, second)
        if checks.winner is None and dice.recording:
            dice.tell(events.Missed("shields" if checks.tied else "pass", *self.names))
        return checks

    def score(self, state: Fight, side: int, count: int) -> str:
        health = super().score(state, side, count)
        if state.phase != "mounted":
            return f"on foot, {health}"
        blows = f"{plural(state.strikes[side], 'blow')}, " * self.house.three_blows
        return f"{blows}{plural(state.broken[side], 'lance')} broken, {health}"

    def place(self, facts: Mapping[str, str]) -> Position:
        """From broken=2-1, blows=1-1 and wounds=0-7."""
        house = self.house
        most = {"broken": house.lances, "blows": house.blows_to_win if house.three_blows else 1}
        (broken, blows), wounds = read_position(facts, most, self.counters)
        return Position(Fight("mounted", blows, broken), wounds)
