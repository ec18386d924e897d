"""One side of a fight: each roll that its fighter and team make, with every modifier named."""

from tiltyard.dice import D20, Dice, Modifiers, Pool, Roll, total
from tiltyard.rulesets.spearfall import events
from tiltyard.rulesets.spearfall.fighter import DEFENCE, Fighter
from tiltyard.rulesets.spearfall.house import Effects, House
from tiltyard.rulesets.spearfall.readings import (
    CRITICAL_FAILURE,
    CRITICAL_SUCCESS,
    DODGED,
    FAILURE,
    PARRIED,
    SUCCESS,
    Test,
    to_stop,
)
from tiltyard.rulesets.spearfall.state import (
    BOOING,
    CHEERING,
    FAVOURS,
    Blow,
    Coaching,
    Footing,
    swayed,
)

ADVANTAGE, DISADVANTAGE = Pool(2, 20, "highest"), Pool(2, 20, "lowest")


class Corner:
    def __init__(self, fighter: Fighter, house: House) -> None:
        self.fighter, self.name, self.house = fighter, fighter.name, house
        self.crowd_skill = house.skill(house.crowd_skill)
        self.dodge_skill = max(map(house.skill, house.dodge_skills), key=fighter.skill)
        self.orders = fighter.full_orders(self.crowd_skill)
        self.crowd: dict[int, Modifiers] = {
            CHEERING: (("cheers", house.cheering_bonus),),
            BOOING: (("boos", -house.booing_penalty),),
        }

    # Before blows are struck

    def rally(self, dice: Dice, teammate: str, favour: int) -> int:
        """A teammate works the crowd. Returns the fighter's favour."""
        skill, dc = self.crowd_skill, self.house.crowd_dc
        bonus = ((skill, self.fighter.teammate(teammate).skill(skill)),)
        roll = Roll(self.name, f"{teammate} works the crowd", D20, bonus, (("DC", dc),))
        result = dice.roll(roll, Test(dc))
        dice.tell(events.Rallied(result, self.name, teammate))
        return self.sway(dice, favour, 1 if result == SUCCESS else -1)

    def sway(self, dice: Dice, favour: int, steps: int) -> int:
        now = swayed(favour, steps)
        if dice.recording and now != favour:
            how = FAVOURS[now] if now else ("calmed" if steps > 0 else "cooled")
            dice.tell(events.CrowdTurned(how, self.name, total(self.crowd.get(now, ()))))
        return now

    def coach(self, dice: Dice, teammate: str, approach: str) -> Coaching:
        dc = self.house.coaching_dc
        bonus = ((approach, self.fighter.teammate(teammate).skill(approach)),)
        roll = Roll(self.name, f"{teammate} coaches {approach}", D20, bonus, (("DC", dc),))
        result = dice.roll(roll, Test(dc, CRITICAL_SUCCESS, CRITICAL_FAILURE))
        dice.tell(events.Coached(result, self.name, teammate, approach, self.house.coaching_bonus))
        return Coaching(approach, result)

    def approach(self, dice: Dice, skill: str, coaching: str, favour: int) -> tuple[Footing, bool]:
        """The fighter's new footing, and whether a natural 20 has inspired them."""
        if coaching == CRITICAL_FAILURE:
            return Footing(favour), False
        dc, gives = self.house.approach_dc, self.house.approaches[skill]
        pool = {CRITICAL_SUCCESS: ADVANTAGE, FAILURE: DISADVANTAGE}.get(coaching, D20)
        coached = (("coaching", self.house.coaching_bonus),) if coaching == SUCCESS else ()
        bonus = ((skill, self.fighter.skill(skill)), *coached, *self.crowd.get(favour, ()))
        result = dice.roll(
            Roll(self.name, skill, pool, bonus, (("DC", dc),)), Test(dc, CRITICAL_SUCCESS)
        )
        inspired = result == CRITICAL_SUCCESS
        if dice.recording:
            kept = gives.model_copy(update={"initiative": 0}) if inspired else gives
            terms = ("advantage on initiative",) * inspired + tuple(kept.terms())
            dice.tell(events.Approached(result, self.name, skill, terms * (result != FAILURE)))
        if result == FAILURE:
            return Footing(favour), False
        return Footing(self.sway(dice, favour, gives.raises_favour), skill), inspired

    # The exchange of blows

    def effects(self, footing: Footing) -> list[tuple[str, Effects]]:
        """The approach and the stance in force, each under the name that a roll shows."""
        _, approach, stance = footing
        taken = [(f"{stance} stance", self.house.stances[stance])]
        return [(approach, self.house.approaches[approach]), *taken] if approach else taken

    def initiative_roll(self, footing: Footing, inspired: bool, enemy: Footing) -> Roll:
        own = self.effects(footing._replace(approach="") if inspired else footing)
        bonus = (
            ("Initiative", self.fighter.initiative),
            *[(source, gives.initiative) for source, gives in own],
            *[
                (f"enemy's {source}", gives.enemy_initiative)
                for source, gives in self.effects(enemy)
            ],
            *self.crowd.get(footing.favour, ()),
        )
        return Roll(self.name, "initiative", ADVANTAGE if inspired else D20, bonus)

    def to_hit(self, footing: Footing) -> Modifiers:
        return (
            ("Attack", self.fighter.attack),
            *[(source, gives.hit) for source, gives in self.effects(footing)],
            *self.crowd.get(footing.favour, ()),
        )

    def armour_class(self, footing: Footing) -> Modifiers:
        effects = [(source, gives.ac) for source, gives in self.effects(footing)]
        return ("AC", self.fighter.ac), *effects

    def defence_roll(self, defence: str, footing: Footing, attack: int) -> Roll:
        against = (("attack", attack),)
        if defence == "parry":
            bonus = (*self.to_hit(footing), ("parry", self.house.parry_bonus))
            return Roll(self.name, "parry", D20, bonus, against)
        nimble = any(gives.dodge_advantage for _, gives in self.effects(footing))
        skill = self.dodge_skill
        bonus = ((skill, self.fighter.skill(skill)), *self.crowd.get(footing.favour, ()))
        return Roll(self.name, "dodge", ADVANTAGE if nimble else D20, bonus, against)

    def chance_to_stop(self, defence: str, footing: Footing, attack: int) -> float:
        roll = self.defence_roll(defence, footing, attack)
        failing = min(max(to_stop(attack).dc - 1 - total(roll.modifiers), 0), 20)
        # From whole numbers, so that equal chances compare as equal.
        return 1 - (failing * failing if roll.pool == ADVANTAGE else failing * 20) / 400

    def ordered_defence(self, footing: Footing, attack: int) -> str:
        if self.orders[DEFENCE] != "best":
            return self.orders[DEFENCE]
        return max(("parry", "dodge"), key=lambda one: self.chance_to_stop(one, footing, attack))

    def defend(self, dice: Dice, defence: str | None, footing: Footing, blow: Blow) -> Blow:
        """How a hit ends after this defence, or else the one that standing orders give."""
        assert blow.total is not None
        defence = defence or self.ordered_defence(footing, blow.total)
        stopped = defence != "none" and SUCCESS == dice.roll(
            self.defence_roll(defence, footing, blow.total), to_stop(blow.total)
        )
        if dice.recording:
            dice.tell(events.Defended(defence if stopped else f"{defence} fails", self.name))
        return Blow(blow.word if not stopped else DODGED if defence == "dodge" else PARRIED)

    def stays_up(self, dice: Dice, favour: int) -> bool:
        dc = self.house.knockout_dc
        bonus = (("Con Save", self.fighter.con_save), *self.crowd.get(favour, ()))
        result = dice.roll(
            Roll(self.name, "Constitution save", D20, bonus, (("DC", dc),)), Test(dc)
        )
        dice.tell(events.Reeled(result, self.name))
        return result == SUCCESS
