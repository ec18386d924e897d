"""The duel on foot."""

from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple

from tiltyard.dice import Dice, Modifiers, Roll
from tiltyard.engine import Choices, Contest, Position, Question, Verdict
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    PASSING,
    Opposed,
    check_roll,
    grade_of,
    oppose,
    unopposed,
)
from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.knight import DEFAULT_ORDERS, MERCY, PULL_BLOWS, Knight
from tiltyard.rulesets.pendragon.positions import read_position
from tiltyard.rulesets.pendragon.wounds import Blow, body_of, damage_roll
from tiltyard.text import plural

SIDES = (0, 1)

# What each standing order answers. "best" leaves it to the solver.
_BLOWS = {"yes": "pull", "no": "full", "best": None}
_AT_A_KNOCKDOWN = {"yes": "mercy", "no": "press", "best": None}


class Fight(NamedTuple):
    phase: Literal["mounted", "squaring up", "on foot", "knockdown"]
    showmanship: tuple[str, str] = ("", "")  # the grades of the Tourney checks
    strikes: tuple[int, int] = (0, 0)  # counted only where they can win
    broken: tuple[int, int] = (0, 0)  # lances
    pulling: tuple[bool, bool] = (False, False)
    unarmed: tuple[bool, bool] = (False, False)
    above: int | None = None  # who has the other down: to choose at a knockdown, then pressing


class Round(NamedTuple):
    winner: int | None
    unarmed: tuple[bool, bool]  # for the next round
    felled: bool = False
    unconscious: bool = False


def one_more(score: tuple[int, int], side: int) -> tuple[int, int]:
    return (score[0], score[1] + 1) if side else (score[0] + 1, score[1])


class Duel(Contest[Knight, House, Fight]):
    title = "Duel"
    keeps_solution = True

    def __init__(self, first: Knight, second: Knight, house: House) -> None:
        super().__init__(first, second, house)
        self.bodies = (body_of(0, first, house), body_of(1, second, house))
        self.counters = (self.bodies[0].counter, self.bodies[1].counter)
        self.swords = (first.has_sword(house), second.has_sword(house))
        self.to_knockdown = house.first_knockdown or house.event != "duel"
        self.sharp = house.sharp and house.event != "joust"

    def start(self) -> Fight:
        return Fight("squaring up")

    def terms(self) -> tuple[str, ...]:
        goal = f"first to {plural(self.house.strikes_to_win, 'strike')}"
        weapons = "sharp weapons" if self.sharp else "rebated weapons"
        return weapons, "to the first knockdown" if self.to_knockdown else goal

    def opening(self, dice: Dice) -> Fight:
        dice.tell(lambda: events.TermsCried(self.terms()))
        first, second = self.sheets
        return Fight(self.start().phase, (self._salute(first, dice), self._salute(second, dice)))

    def _salute(self, knight: Knight, dice: Dice) -> str:
        if "Tourney" not in knight.numbers:
            return ""
        grade = grade_of(dice, check_roll(knight.name, "Tourney", knight.numbers["Tourney"]))
        dice.tell(events.Saluted(grade.value, knight.name))
        return grade.value

    def ask(self, state: Fight, side: int) -> Question | None:
        if state.phase == "squaring up":
            pull = f"pull them: wounds are divided by {self.house.pulled_divisor}"
            return Question("Blows", {"full": "strike with full force", "pull": pull})
        if state.phase == "knockdown" and state.above == side:
            press = (
                f"+{self.house.press_bonus} to your skill, -{self.house.press_penalty} to theirs"
            )
            return Question(
                "Knockdown", {"mercy": "let them stand", "press": f"{press}, one round"}
            )
        return None

    def standing(self, state: Fight, side: int) -> str | None:
        orders = DEFAULT_ORDERS | self.sheets[side].orders
        if state.phase == "squaring up":
            return _BLOWS[orders[PULL_BLOWS]]
        return _AT_A_KNOCKDOWN[orders[MERCY]]

    def likeness(self, state: Fight) -> Hashable:
        return state._replace(showmanship=("", ""))

    def is_pass(self, state: Fight) -> bool:
        return state.phase in ("mounted", "on foot")

    def heading(self, position: Position) -> str:
        names = {"mounted": "Pass", "on foot": "Round"}
        name = names.get(position.state.phase)
        return f"{name} {position.passes + 1}" if name else ""

    def step(self, state: Fight, choices: Choices, dice: Dice) -> Fight | Verdict:
        if state.phase == "squaring up":
            pulling = (choices[0] == "pull", choices[1] == "pull")
            for side in SIDES:
                if pulling[side]:
                    dice.tell(events.BlowsPulled(self.names[side]))
            return state._replace(phase="on foot", pulling=pulling)
        if state.phase == "knockdown":
            return self._stand_over(state, "press" in choices, dice)
        return self._round(state, dice)

    def _stand_over(self, state: Fight, presses: bool, dice: Dice) -> Fight:
        striker, downed = self.names[::-1] if state.above else self.names
        if presses:
            house = self.house
            dice.tell(events.Pressed(striker, downed, house.press_bonus, house.press_penalty))
            return state._replace(phase="on foot")
        dice.tell(events.Spared(striker, downed))
        return state._replace(phase="on foot", above=None)

    def _round(self, state: Fight, dice: Dice) -> Fight | Verdict:
        _, showmanship, strikes, broken, pulling, unarmed, above = state
        side, unarmed, felled, unconscious = dice.part(self._fight, pulling, unarmed, above)
        if side is not None and not self.to_knockdown:
            strikes = one_more(strikes, side)
        after = Fight("on foot", showmanship, strikes, broken, pulling, unarmed)
        if side is None:
            return after
        if unconscious:
            return Verdict(side, "unconsciousness", after)
        if felled and self.to_knockdown:
            return Verdict(side, "knockdown", after)
        if strikes[side] == self.house.strikes_to_win:
            return Verdict(side, "strikes", after)
        return after._replace(phase="knockdown", above=side) if felled else after

    def _fight(
        self, dice: Dice, pulling: tuple[bool, bool], unarmed: tuple[bool, bool], above: int | None
    ) -> Round:
        checks = dice.part(self._cross_weapons, unarmed, above)
        unarmed = (self._loses_weapon(0, checks, dice), self._loses_weapon(1, checks, dice))
        side, house = checks.winner, self.house
        if side is None:
            return Round(None, unarmed)
        divisors: Modifiers = () if self.sharp else (("rebated", house.rebated_divisor),)
        if pulling[side]:
            divisors += (("pulled", house.pulled_divisor),)
        number = self.sheets[side].damage_dice(house)
        blow = self.strike(dice, checks, side, number, False, divisors)
        return Round(side, unarmed, blow.felled, blow.unconscious)

    def _cross_weapons(self, dice: Dice, unarmed: tuple[bool, bool], above: int | None) -> Opposed:
        """The round's weapon checks. One who is regaining a weapon makes none."""
        armed = [side for side in SIDES if not unarmed[side]]
        rolls = [self._weapon_roll(side, above) for side in armed]
        for knight, without in zip(self.sheets, unarmed, strict=True):
            if without:
                dice.tell(events.Rearmed(knight.name, knight.weapon.lower()))
        if not armed:
            return Opposed(None, (FAILURE, FAILURE))
        checks = (
            unopposed(dice, armed[0], rolls[0])
            if any(unarmed)
            else dice.shared(oppose, rolls[0], rolls[1])
        )
        if checks.winner is None:
            how = "opening" if any(unarmed) else "bind" if checks.tied else "swing"
            dice.tell(lambda: events.Missed(how, self.names[armed[0]], self.names[1 - armed[0]]))
        return checks

    def _weapon_roll(self, side: int, above: int | None) -> Roll:
        knight, house = self.sheets[side], self.house
        edge = ("pressing", house.press_bonus) if above == side else ("down", -house.press_penalty)
        modifiers = () if above is None else (edge,)
        return check_roll(knight.name, knight.weapon, knight.numbers[knight.weapon], modifiers)

    def _loses_weapon(self, side: int, checks: Opposed, dice: Dice) -> bool:
        if checks.grades[side] is FUMBLE:
            how = "dropped" if self.swords[side] else "broken"
        elif checks.tied and self.swords[1 - side] and not self.swords[side]:
            how = "cut through"
        else:
            return False
        dice.tell(lambda: events.Disarmed(how, self.names[side], self.sheets[side].weapon.lower()))
        return True

    def strike(
        self,
        dice: Dice,
        checks: Opposed,
        side: int,
        number: int,
        mounted: bool,
        divisors: Modifiers = (),
    ) -> Blow:
        """The winner's blow, of this many dice or more on a critical."""
        critical = checks.grades[side] is CRITICAL
        dice.tell(lambda: self._struck(side, mounted, critical))
        number *= self.house.critical_multiplier if critical else 1
        damage = damage_roll(self.names[side], number, self.house.damage_die)
        shielded = checks.grades[1 - side] in PASSING
        return dice.shared(self.bodies[1 - side].take, damage, shielded, mounted, divisors)

    def _struck(self, side: int, mounted: bool, critical: bool) -> events.Struck:
        how = ("lance" if mounted else "weapon") + " critical" * critical
        weapon = "lance" if mounted else self.sheets[side].weapon.lower()
        return events.Struck(how, self.names[side], self.names[1 - side], weapon)

    def score(self, state: Fight, side: int, count: int) -> str:
        full = self.sheets[side].hit_points
        health = f"{full - count} of {full} hit points"
        return health if self.to_knockdown else f"{plural(state.strikes[side], 'strike')}, {health}"

    def sheet_at(self, position: Position, side: int) -> Knight:
        return self.sheets[side].changed(wounds=position.counts[side])

    def sheet_after(self, end: Position, side: int) -> Knight:
        return self.sheet_at(end, side) if self.house.wounds_carry_over else self.sheets[side]

    def place(self, facts: Mapping[str, str]) -> Position:
        """From strikes=2-1 and wounds=0-7."""
        if not facts:
            return super().place(facts)
        most = 1 if self.to_knockdown else self.house.strikes_to_win
        (strikes,), wounds = read_position(facts, {"strikes": most}, self.counters)
        return Position(self.start()._replace(strikes=strikes), wounds)
