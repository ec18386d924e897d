"""What damage does: the force that fells a knight, and the wound that gets past armour."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, partial
from math import prod
from typing import NamedTuple

from tiltyard.dice import Counter, Dice, Modifiers, Pool, Roll, total
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import check_roll, succeeds
from tiltyard.rulesets.pendragon.house import House
from tiltyard.rulesets.pendragon.knight import Knight, divide


class Force(Enum):
    LIGHT, STAGGERING, FELLING = range(3)


_FORCES = tuple(Force)


@dataclass(slots=True, unsafe_hash=True)  # as good as frozen, and quicker to make
class _Weigh:
    """Reads damage as rolled: its force, and whether it is odd, where that matters."""

    staggers: int
    fells: int
    odd_matters: bool

    def __call__(self, die: int, bonus: int) -> tuple[Force, bool]:
        damage = die + bonus
        force = _FORCES[(damage >= self.staggers) + (damage >= self.fells)]
        return force, self.odd_matters and damage % 2 == 1


@dataclass(slots=True, unsafe_hash=True)
class _Wound:
    """Turns damage into a wound."""

    stopped: int
    divisor: int

    def __call__(self, damage: int) -> int:
        return divide(max(damage - self.stopped, 0), self.divisor)


class Blow(NamedTuple):
    felled: bool  # unhorsed or knocked down
    unconscious: bool
    odd: bool


@lru_cache(maxsize=1024)
def damage_roll(who: str, number: int, sides: int) -> Roll:
    return Roll(who, "damage", Pool(number, sides))


def _nothing(die: int, bonus: int) -> None:
    return None


class Body:
    """One side's knight, as something to be hit."""

    def __init__(self, side: int, knight: Knight, house: House) -> None:
        self.side, self.knight, self.house = side, knight, house
        self.counter = Counter(knight.wounds, knight.wound_limit(house))
        self.size = knight.numbers["SIZ"]
        self.fells = self.size * house.outright_multiplier
        self.protection = (
            ("armour", knight.numbers.get("Armour", house.armour)),
            ("supernatural", knight.numbers.get("Supernatural", house.supernatural)),
            ("shield", knight.numbers.get("Shield", house.shield)),
        )

    def take(
        self, dice: Dice, damage: Roll, shielded: bool, mounted: bool, divisors: Modifiers = ()
    ) -> Blow:
        """Roll a blow's damage, the check to stay up if it is called for, and any fall."""
        force, odd = dice.roll(damage, _Weigh(self.size, self.fells, mounted))
        out = self._wound(dice, self.protection if shielded else self.protection[:-1], divisors)
        if force is Force.LIGHT:
            return Blow(False, out, odd)
        name, skill = self.knight.name, "Horsemanship" if mounted else "DEX"
        outright = force is Force.FELLING
        felled = outright or not dice.part(
            succeeds, check_roll(name, skill, self.knight.numbers[skill])
        )
        how = (("kept feet", "floored"), ("kept seat", "unhorsed"))[mounted][felled]
        mark = self.fells if outright else self.size
        dice.tell(lambda: events.Rocked(how + " outright" * outright, name, self.size, mark, out))
        if felled and mounted and self.house.fall_dice:
            fall = Pool(self.house.fall_dice, self.house.damage_die)
            dice.roll(Roll(name, "fall", fall), _nothing)
            out = self._wound(dice, (), ())
        return Blow(felled, out, odd)

    def _wound(self, dice: Dice, stopped: Modifiers, divisors: Modifiers) -> bool:
        wound = _Wound(total(stopped), prod([divisor for _, divisor in divisors]))
        return dice.count(self.side, wound, partial(self._wounded, stopped, divisors))

    def _wounded(
        self, stopped: Modifiers, divisors: Modifiers, damage: int, wound: int, wounds: int
    ) -> events.Wounded:
        knight = self.knight
        con, limit = knight.numbers["CON"], knight.wound_limit(self.house)
        return events.Wounded(
            knight.name,
            damage,
            stopped,
            divisors,
            wound,
            hit_points=knight.hit_points - wounds,
            major=wound >= con,
            unconscious=wounds - wound < limit <= wounds,
            con=con,
            least=knight.hit_points - limit + 1,
        )


def body_of(side: int, knight: Knight, house: House) -> Body:
    """The same body for the same numbers, so that odds work out its wounds once for all foes."""
    return _body(side, knight, house, tuple(knight.numbers.items()))


@lru_cache(maxsize=1024)
def _body(side: int, knight: Knight, house: House, numbers: Modifiers) -> Body:
    return Body(side, knight, house)
