"""A knight's numbers, what follows from them, and which of them each event needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from tiltyard.errors import Refused
from tiltyard.rulesets.pendragon.house import House
from tiltyard.sheets import Sheet
from tiltyard.text import fold, listing, look_up

MERCY, PULL_BLOWS = "Mercy", "Pull Blows"
DEFAULT_ORDERS = {MERCY: "yes", PULL_BLOWS: "no"}
GLORY, EVENTS = "Tourney Glory", "Events"
BIRD = "Bird's Hunting"

ALIASES = {
    "SIZ": ("Size",),
    "DEX": ("Dexterity",),
    "STR": ("Strength",),
    "CON": ("Constitution",),
    "APP": ("Appearance",),
    "DR": ("Damage", "Damage Dice"),
    "Armour": ("Armor",),
    "Supernatural": ("Supernatural Bonus",),
    "Bow": ("Archery",),
    "Singing": ("Sing",),
    "Falconry": ("Hawking",),
    "Orate": ("Oratory",),
    "Play": ("Play Instrument",),
    BIRD: ("Bird", "Bird Hunting"),
}


def divide(amount: int, divisor: int) -> int:
    """Pendragon rounds halves up."""
    return (2 * amount + divisor) // (2 * divisor)


@dataclass(frozen=True, kw_only=True)
class Knight(Sheet):
    # Attributes, DR, protection and skills by their proper names: only what the sheet gives.
    numbers: dict[str, int] = field(default_factory=dict, hash=False)
    weapon: str = "Sword"
    team: str = ""
    wounds: int = 0
    events: tuple[str, ...] = ()  # of a programme; with none, all that they have the numbers for
    glory: int = 0  # from earlier tourneys of a series, and the GM's prizes

    def healed(self, wounds: int | None = None) -> Self:
        return self.changed(wounds=max(self.wounds - (wounds or self.wounds), 0))

    def look_up(self, name: str) -> tuple[str, int]:
        """The proper name and the value of a skill or attribute, however it is spelt."""
        also = {alias: one for one in self.numbers for alias in ALIASES.get(one, ())}
        proper = look_up(f"skill of {self.name}", name, self.numbers, also)
        return proper, self.numbers[proper]

    @property
    def has_hit_points(self) -> bool:
        return "SIZ" in self.numbers and "CON" in self.numbers

    @property
    def hit_points(self) -> int:
        """When unhurt."""
        return self.numbers["SIZ"] + self.numbers["CON"]

    def wound_limit(self, house: House) -> int:
        """The wounds at which the knight is unconscious."""
        return self.hit_points - divide(self.hit_points, house.unconscious_divisor) + 1

    def is_unconscious(self, house: House) -> bool:
        return self.wounds > 0 and self.has_hit_points and self.wounds >= self.wound_limit(house)

    def damage_dice(self, house: House) -> int:
        if "DR" in self.numbers:
            return self.numbers["DR"]
        return divide(self.numbers["SIZ"] + self.numbers["STR"], house.damage_divisor)

    def has_sword(self, house: House) -> bool:
        return self.weapon in house.swords or fold(self.weapon) in map(fold, house.swords)

    def needs(self, house: House, event: str) -> tuple[str, ...]:
        """The numbers that this event may call for."""
        match event:
            case "archery":
                return ("Bow",)
            case "falconry":
                return ("Falconry", "Hunting") if house.long_falconry else ("Falconry",)
            case "performance":
                return (house.performance_skill,)
        damage = "STR" if "STR" in self.numbers and "DR" not in self.numbers else "DR"
        on_foot = (self.weapon, "SIZ", "DEX", "CON", damage)
        return ("Lance", "Horsemanship", *on_foot) if event == "joust" else on_foot


def lacking(knight: Knight, house: House, events: Iterable[str], teams: bool = True) -> list[str]:
    """For each event that the knight can't enter, the cause and the fix."""
    causes = []
    for event in dict.fromkeys(events):
        names = [name for name in knight.needs(house, event) if name not in knight.numbers]
        if teams and event == "melee" and not knight.team:
            names.append("Team")
        if names:
            fix = f'add "{names[0]}: ..."'
            if "Sword" in names:
                fix += ' (or, in place of Sword, name another skill as "Weapon: ...")'
            wanted = listing(
                "DR (or STR)" if name == "DR" else name for name in dict.fromkeys(names)
            )
            causes.append(f"the {event} needs {wanted}; {fix}")
    return causes


def enters(knight: Knight, house: House, event: str) -> bool:
    """Whether a knight is on the list of one event of a programme."""
    return event in (knight.events or (event,)) and not lacking(knight, house, (event,))


def unready(knight: Knight, house: House, events: Sequence[str]) -> list[str]:
    """Why a knight can't enter these events. In a programme nobody need enter them all."""
    if len(house.events) == 1 or (chosen := [one for one in events if one in knight.events]):
        return lacking(knight, house, events if len(house.events) == 1 else chosen)
    if knight.events or any(enters(knight, house, event) for event in events):
        return []
    return lacking(knight, house, events)


def check_entry(
    knights: Iterable[Knight], house: House, events: tuple[str, ...], teams: bool = True
) -> None:
    """Refuse, all at once, whatever the knights lack for these events."""
    errors = [f"{one.name}: {why}" for one in knights for why in lacking(one, house, events, teams)]
    if errors:
        raise Refused(*errors)
