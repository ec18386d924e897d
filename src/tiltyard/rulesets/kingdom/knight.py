"""A knight, and the numbers that they ride with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from tiltyard.dice import Modifiers
from tiltyard.rulesets.kingdom.house import House, Traits
from tiltyard.sheets import Sheet

JOUSTING_STATS = ("Balance", "Build", "Eye", "Muscle")
STATS = (*JOUSTING_STATS, "Renown", "Wealth")

MAX_LANCES = 40


class Lance(NamedTuple):
    wood: str
    tip: str | None = None

    def __str__(self) -> str:
        return f"{self.wood} Lance" + (f" with {self.tip} Tip" if self.tip else "")


@dataclass(frozen=True, kw_only=True)
class Knight(Sheet):
    homeland: str | None = None
    balance: int = 0
    build: int = 0
    eye: int = 0
    muscle: int = 0
    renown: int = 0
    wealth: int = 0
    lances: tuple[Lance, ...] = ()  # in the order they are used
    armour: str | None = None
    steed: str | None = None
    ducats: int = 0
    # Gained in a tournament.
    artifacts: tuple[str, ...] = ()
    left_off: tuple[str, ...] = ()
    maiden: str | None = None
    # These wait for the next joust that is really ridden.
    blessings: tuple[str, ...] = ()
    poisoned: bool = False
    shared_time: bool = False
    conditions: tuple[tuple[str, tuple[int, ...]], ...] = ()  # events, and their Traits' numbers

    def healed(self, wounds: int | None = None) -> Self:
        boons = tuple(one for one in self.conditions if max(one[1]) > 0)
        return self.changed(poisoned=False, conditions=boons)

    @property
    def worn(self) -> list[str]:
        return [name for name in dict.fromkeys(self.artifacts) if name not in self.left_off]

    @property
    def lacking(self) -> list[str]:
        """What the knight needs to ride and hasn't got."""
        if self.lances and self.armour and self.steed:
            return []
        kit = {"lance": self.lances, "armour": self.armour, "steed": self.steed}
        return [name for name, owned in kit.items() if not owned]


class Rider(NamedTuple):
    """A knight in one bout: each number as the things that add up to it."""

    balance: Modifiers
    build: Modifiers
    eye: Modifiers
    muscle: Modifiers
    protection: Modifiers
    endurance: Modifiers
    seat: Modifiers
    strain: Modifiers  # the Muscle that strains the lance


Numbers = tuple[int, ...]  # in the order of Rider's fields
Source = tuple[str, Numbers]  # unnamed, it is the knight's own stats
Sources = tuple[Source, ...]


class Armoury:
    """Everything that adds to a rider, as numbers, under one set of house rules."""

    def __init__(self, house: House) -> None:
        strains = self.strains = house.lance_strain != "bare stat"
        self.stances = _sources(house.stances, strains)
        self.woods = _sources(house.woods, strains)
        self.tips = _sources(house.tips, house.lance_strain == "total", "{} Tip")
        self.armours = _sources(house.armours, strains)
        self.steeds = _sources(house.steeds, strains)
        self.artifacts = _sources(house.artifacts, strains)
        self.blessings = {
            stat: ("blessing", _numbers(Traits(**{stat.lower(): house.blessing}), strains))
            for stat in JOUSTING_STATS
        }
        self.poison = ("poison", _numbers(Traits(balance=-house.poison, eye=-house.poison), False))

    def body(self, knight: Knight) -> list[Source]:
        """All that applies whatever the lance and stance."""
        stats = (knight.balance, knight.build, knight.eye, knight.muscle, 0, 0, 0, knight.muscle)
        sources: list[Source] = [("", stats)]
        if knight.armour:
            sources.append(self.armours[knight.armour])
        if knight.steed:
            sources.append(self.steeds[knight.steed])
        if knight.artifacts:
            sources += [self.artifacts[name] for name in knight.worn]
        if knight.blessings:
            sources += [self.blessings[stat] for stat in knight.blessings]
        if knight.poisoned:
            sources.append(self.poison)
        for event, numbers in knight.conditions:
            sources.append((event, _with_strain(numbers, self.strains)))
        return sources

    def lance(self, lance: Lance) -> list[Source]:
        wood = self.woods[lance.wood]
        return [wood, self.tips[lance.tip]] if lance.tip else [wood]


@lru_cache(maxsize=16)
def armoury(house: House) -> Armoury:
    return Armoury(house)


def summed(sources: list[Source]) -> Numbers:
    """Written out, since that is three times as fast as zipping."""
    balance = build = eye = muscle = protection = endurance = seat = strain = 0
    for _, numbers in sources:
        balance += numbers[0]
        build += numbers[1]
        eye += numbers[2]
        muscle += numbers[3]
        protection += numbers[4]
        endurance += numbers[5]
        seat += numbers[6]
        strain += numbers[7]
    return balance, build, eye, muscle, protection, endurance, seat, strain


@lru_cache(maxsize=4096)
def rider(sources: Sources, whose: str = "") -> Rider:
    """Itemise the sources. `whose` goes before each name, as in "their Build"."""
    stats = (*JOUSTING_STATS, "", "", "", "Muscle")
    return Rider._make(
        tuple((whose + (name or stat), numbers[at]) for name, numbers in sources if numbers[at])
        for at, stat in enumerate(stats)
    )


def _numbers(traits: Traits, strains: bool) -> Numbers:
    return _with_strain(traits.numbers, strains)


def _with_strain(numbers: Numbers, strains: bool) -> Numbers:
    return (*numbers, numbers[JOUSTING_STATS.index("Muscle")] * strains)


def _sources(items: Mapping[str, Traits], strains: bool, label: str = "{}") -> dict[str, Source]:
    return {name: (label.format(name), _numbers(item, strains)) for name, item in items.items()}
