"""What happens in a Spearfall fight."""

from dataclasses import dataclass

from tiltyard.dice import Event


@dataclass(frozen=True)
class _Deed:
    """Something that befalls a fighter, worded by how it went."""

    how: str
    fighter: str

    @property
    def phrase(self) -> str:
        return f"{type(self).__name__}.{self.how}"


@dataclass(frozen=True)
class Squared(Event):
    first: str
    second: str
    goal: str
    teams: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())


@dataclass(frozen=True)
class Rallied(_Deed, Event):
    teammate: str


@dataclass(frozen=True)
class CrowdTurned(_Deed, Event):
    modifier: int


@dataclass(frozen=True)
class Coached(_Deed, Event):
    teammate: str
    approach: str
    bonus: int


@dataclass(frozen=True)
class Approached(_Deed, Event):
    approach: str
    terms: tuple[str, ...]  # what it gave

    @property
    def gives(self) -> str:
        return f"{self.approach}: {', '.join(self.terms) or 'no modifiers'}"


@dataclass(frozen=True)
class StanceTaken(_Deed, Event):
    gives: str


@dataclass(frozen=True)
class Tied(Event):
    pass


@dataclass(frozen=True)
class Seized(Event):
    fighter: str
    foe: str


@dataclass(frozen=True)
class Swung(_Deed, Event):
    foe: str


@dataclass(frozen=True)
class Defended(_Deed, Event):
    pass


@dataclass(frozen=True)
class Countered(_Deed, Event):
    foe: str


@dataclass(frozen=True)
class Landed(Event):
    fighter: str
    foe: str
    points: int


@dataclass(frozen=True)
class Reeled(_Deed, Event):
    """The Constitution save after a critical hit."""


@dataclass(frozen=True)
class TeamsMet(Event):
    first: str
    second: str
    first_members: tuple[str, ...]
    second_members: tuple[str, ...]
    goal: str


@dataclass(frozen=True)
class FightersNamed(Event):
    number: int
    teams: tuple[str, str]
    fighters: tuple[str, str]


@dataclass(frozen=True)
class FightEnded(_Deed, Event):
    """One fight of a tie. The fighter is its winner."""

    foe: str
    score: str
