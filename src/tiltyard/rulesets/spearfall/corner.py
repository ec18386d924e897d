"""One side of a fight: each roll that its fighter and team make, with every modifier named."""

from collections.abc import Hashable
from functools import cache, lru_cache
from typing import NamedTuple

from tiltyard.dice import Dice, Modifiers, Pool, Reading, Roll, total
from tiltyard.rulesets.spearfall import events
from tiltyard.rulesets.spearfall.features import (
    ATTACK,
    CON_SAVE,
    DODGE,
    INITIATIVE,
    PARRY,
    Extras,
    chance,
    roll_d20,
)
from tiltyard.rulesets.spearfall.fighter import APPROACH, DEFENCE, Fighter
from tiltyard.rulesets.spearfall.house import Approach, Effects, House
from tiltyard.rulesets.spearfall.readings import (
    CRITICAL_FAILURE,
    CRITICAL_SUCCESS,
    DODGED,
    FAILURE,
    PARRIED,
    SUCCESS,
    hitting,
    meeting,
    stopping,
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

_STOPPED = {"dodge": DODGED, "parry": PARRIED}


class Numbers(NamedTuple):
    """All that a footing comes to in the exchange of blows, without the names of its sources."""

    initiative: Pool
    lead: int  # on initiative, with what is taken from the enemy's
    attack: Hashable
    guard: Hashable


class Corner:
    def __init__(self, fighter: Fighter, house: House, entrant: str = "") -> None:
        self.fighter, self.name, self.house = fighter, fighter.name, house
        self.entrant = entrant or fighter.name  # whose dice they are: in a tie, the team's
        self.features = features = fighter.features
        self.crowd_skill = house.skill(house.crowd_skill)
        self.dodge_skill = max(map(house.skill, house.dodge_skills), key=fighter.skill)
        self.orders = fighter.full_orders(house)
        self.on_initiative, self.on_attack = features.extras(INITIATIVE), features.extras(ATTACK)
        self.on_defence = {
            "dodge": features.extras(DODGE, self.dodge_skill),
            "parry": features.extras(PARRY),
        }
        self.crowd: dict[int, Modifiers] = {
            CHEERING: (("cheers", house.cheering_bonus),),
            BOOING: (("boos", -house.booing_penalty),),
        }
        # A fight asks for the same few rolls again and again.
        self.effects = cache(self._effects)
        self.initiative_roll = cache(self._initiative_roll)
        self.defence_roll = cache(self._defence_roll)
        self.ordered_defence = cache(self._ordered_defence)
        self.numbers = cache(self._numbers)

    # Before blows are struck

    def rally(self, dice: Dice, teammate: str, favour: int) -> int:
        """A teammate works the crowd. Returns the fighter's favour."""
        dc = self.house.crowd_dc
        result = self._help(dice, teammate, "works the crowd", self.crowd_skill, dc, meeting(dc))
        dice.tell(events.Rallied(result, self.name, teammate))
        return self.sway(dice, favour, 1 if result == SUCCESS else -1)

    def _help(
        self, dice: Dice, teammate: str, does: str, skill: str, dc: int, read: Reading[str]
    ) -> str:
        mate = self.fighter.teammate(teammate)
        pool, bonus = mate.features.pool(skill), ((skill, mate.skill(skill)),)
        roll = Roll(self.entrant, f"{teammate} {does}", pool, bonus, (("DC", dc),))
        return roll_d20(dice, roll, mate.features.extras(skill), read)

    def sway(self, dice: Dice, favour: int, steps: int) -> int:
        now = swayed(favour, steps)
        if now != favour:
            how = FAVOURS[now] if now else ("calmed" if steps > 0 else "cooled")
            dice.tell(lambda: events.CrowdTurned(how, self.name, total(self.crowd.get(now, ()))))
        return now

    def coach(self, dice: Dice, teammate: str, approach: str) -> Coaching:
        dc = self.house.coaching_dc
        read = meeting(dc, CRITICAL_SUCCESS, CRITICAL_FAILURE)
        result = self._help(dice, teammate, f"coaches {approach}", approach, dc, read)
        dice.tell(events.Coached(result, self.name, teammate, approach, self.house.coaching_bonus))
        return Coaching(approach, result)

    def approach(
        self, dice: Dice, choice: str | None, lesson: Coaching, footing: Footing
    ) -> tuple[Footing, bool]:
        """The fighter's new footing, and whether a natural 20 has inspired them."""
        skill = lesson.approach or choice or self.orders[APPROACH]
        coaching, favour = lesson.result, footing.favour
        if coaching == CRITICAL_FAILURE:
            return Footing(favour), False
        dc, gives = self.house.approach_dc, self.house.approaches[skill]
        pool = self.features.pool(
            skill, advantage=coaching == CRITICAL_SUCCESS, disadvantage=coaching == FAILURE
        )
        coached = (("coaching", self.house.coaching_bonus),) if coaching == SUCCESS else ()
        bonus = ((skill, self.fighter.skill(skill)), *coached, *self.crowd.get(favour, ()))
        roll = Roll(self.entrant, skill, pool, bonus, (("DC", dc),))
        result = roll_d20(dice, roll, self.features.extras(skill), meeting(dc, CRITICAL_SUCCESS))
        inspired = result == CRITICAL_SUCCESS
        dice.tell(lambda: events.Approached(result, self.name, skill, _gained(gives, result)))
        if result == FAILURE:
            return Footing(favour), False
        favour = self.sway(dice, favour, gives.raises_favour)
        return Footing(favour, skill if gives.lasts else ""), inspired

    # The exchange of blows

    def _effects(self, footing: Footing) -> list[tuple[str, Effects]]:
        """The approach and the stance in force, each under the name that a roll shows."""
        _, approach, stance = footing
        taken = [(f"{stance} stance", self.house.stances[stance])]
        return [(approach, self.house.approaches[approach]), *taken] if approach else taken

    def _initiative_roll(self, footing: Footing, inspired: bool, enemy: Footing) -> Roll:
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
        pool = self.features.pool(INITIATIVE, advantage=inspired)
        return Roll(self.entrant, "initiative", pool, bonus)

    def to_hit(self, footing: Footing) -> Modifiers:
        return (
            ("Attack", self.fighter.attack),
            *[(source, gives.hit) for source, gives in self.effects(footing) if gives.hit],
            *self.crowd.get(footing.favour, ()),
        )

    def attack(
        self, footing: Footing, target: "Corner", theirs: Footing
    ) -> tuple[Roll, Reading[Blow]]:
        effects = [(source, gives.ac) for source, gives in target.effects(theirs)]
        ac, house = (("AC", target.fighter.ac), *effects), self.house
        critical_from = min(house.critical_from, self.features.critical_from)
        read = hitting(total(ac), critical_from, house.criticals_can_be_defended)
        return Roll(
            self.entrant, "attack", self.features.pool(ATTACK), self.to_hit(footing), ac
        ), read

    def _defence_roll(self, defence: str, footing: Footing) -> Roll:
        if defence == "parry":
            bonus = (*self.to_hit(footing), ("parry", self.house.parry_bonus))
            return Roll(self.entrant, "parry", self.features.pool(PARRY), bonus)
        nimble = any(gives.dodge_advantage for _, gives in self.effects(footing))
        skill = self.dodge_skill
        bonus = ((skill, self.fighter.skill(skill)), *self.crowd.get(footing.favour, ()))
        return Roll(
            self.entrant, "dodge", self.features.pool(DODGE, skill, advantage=nimble), bonus
        )

    def chance_to_stop(self, defence: str, footing: Footing, attack: int) -> float:
        roll = self.defence_roll(defence, footing)
        return chance(roll.pool, total(roll.modifiers), self.on_defence[defence], stopping(attack))

    def _ordered_defence(self, footing: Footing, attack: int) -> str:
        if self.orders[DEFENCE] != "best":
            return self.orders[DEFENCE]
        return max(("parry", "dodge"), key=lambda one: self.chance_to_stop(one, footing, attack))

    def defend(self, dice: Dice, defence: str | None, footing: Footing, blow: Blow) -> Blow:
        """How a hit ends after this defence, or else the one that standing orders give."""
        assert blow.total is not None
        defence = defence or self.ordered_defence(footing, blow.total)
        if defence == "none":
            dice.tell(lambda: events.Defended(defence, self.name))
            return Blow(blow.word)
        who, what, pool, bonus, *_ = self.defence_roll(defence, footing)
        roll = Roll(who, what, pool, bonus, (("attack", blow.total),))
        after = self._after(dice, defence, roll, blow.word, blow.total)
        how = f"{defence} fails" if after.word == blow.word else defence
        dice.tell(lambda: events.Defended(how, self.name))
        return after

    def _after(self, dice: Dice, defence: str, roll: Roll, hit: str, attack: int) -> Blow:
        stopped = roll_d20(dice, roll, self.on_defence[defence], stopping(attack)) == SUCCESS
        return Blow(_STOPPED[defence] if stopped else hit)

    def meet(
        self, dice: Dice, attack: Roll, extras: Extras, read: Reading[Blow], footing: Footing
    ) -> Blow:
        """For odds: how an attack ends, if a hit is defended by standing orders."""
        word, rolled = roll_d20(dice, attack, extras, read)
        if rolled is None or (defence := self.ordered_defence(footing, rolled)) == "none":
            return Blow(word)
        return self._after(dice, defence, self.defence_roll(defence, footing), word, rolled)

    def _numbers(self, footing: Footing, inspired: bool) -> Numbers:
        """Read off the rolls themselves, as they are made against the fighter's own double."""
        initiative = self.initiative_roll(footing, inspired, footing)
        hindrance = sum(gives.enemy_initiative for _, gives in self.effects(footing))
        attack, _ = self.attack(footing, self, footing)
        rolls = (attack, self.defence_roll("dodge", footing), self.defence_roll("parry", footing))
        swing, dodge, parry = ((*roll.pool, total(roll.modifiers)) for roll in rolls)
        return Numbers(
            initiative.pool,
            total(initiative.modifiers) - 2 * hindrance,  # the double's, and what the enemy loses
            (footing.favour, *swing),
            (footing.favour, total(attack.against), *dodge, *parry),
        )

    def stays_up(self, dice: Dice, favour: int) -> bool:
        dc = self.house.knockout_dc
        bonus = (("Con Save", self.fighter.con_save), *self.crowd.get(favour, ()))
        pool = self.features.pool(CON_SAVE)
        roll = Roll(self.entrant, "Constitution save", pool, bonus, (("DC", dc),))
        result = roll_d20(dice, roll, self.features.extras(CON_SAVE), meeting(dc))
        dice.tell(events.Reeled(result, self.name))
        return result == SUCCESS


corner_of = lru_cache(maxsize=512)(Corner)  # a forecast or a field has each fight many times


def _gained(gives: Approach, result: str) -> tuple[str, ...]:
    if result == CRITICAL_SUCCESS:
        return ("advantage on initiative", *gives.model_copy(update={"initiative": 0}).terms())
    return () if result == FAILURE else tuple(gives.terms())
