"""What happens in a Spearfall fight."""

from tiltyard.dice import Event, event


@event
class _Deed:
    """Something that befalls a fighter, worded by how it went."""

    how: str
    fighter: str

    @property
    def phrase(self) -> str:
        return f"{type(self).__name__}.{self.how}"


@event
class Squared(Event):
    first: str
    second: str
    goal: str
    teams: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())


@event
class Rallied(_Deed, Event):
    teammate: str


@event
class CrowdTurned(_Deed, Event):
    modifier: int


@event
class Coached(_Deed, Event):
    teammate: str
    approach: str
    bonus: int


@event
class Approached(_Deed, Event):
    approach: str
    terms: tuple[str, ...]  # what it gave

    @property
    def gives(self) -> str:
        return f"{self.approach}: {', '.join(self.terms) or 'no modifiers'}"


@event
class StanceTaken(_Deed, Event):
    gives: str


@event
class Tied(Event):
    pass


@event
class Seized(Event):
    fighter: str
    foe: str


@event
class Swung(_Deed, Event):
    foe: str


@event
class Defended(_Deed, Event):
    pass


@event
class Countered(_Deed, Event):
    foe: str


@event
class Landed(Event):
    fighter: str
    foe: str
    points: int


@event
class Reeled(_Deed, Event):
    """The Constitution save after a critical hit."""


@event
class TeamsMet(Event):
    first: str
    second: str
    first_members: tuple[str, ...]
    second_members: tuple[str, ...]
    goal: str


@event
class FightersNamed(Event):
    number: int
    teams: tuple[str, str]
    fighters: tuple[str, str]


@event
class FightEnded(_Deed, Event):
    """One fight of a tie. The fighter is its winner."""

    foe: str
    score: str
