"""What happens in a Pendragon tourney."""

from math import prod

from tiltyard.dice import Event, Modifiers, event, total
from tiltyard.engine.story import itemised
from tiltyard.text import listing, plural


@event
class _Varied:
    """Worded by the way that it came about."""

    how: str

    @property
    def phrase(self) -> str:
        return f"{type(self).__name__}.{self.how}"


# Combat


@event
class TermsCried(Event):
    terms: tuple[str, ...]


@event
class Saluted(_Varied, Event):
    knight: str


@event
class Charged(Event):
    first: str
    second: str


@event
class Missed(_Varied, Event):
    """An opposed check with no winner."""

    first: str
    second: str


@event
class Struck(_Varied, Event):
    striker: str
    struck: str
    weapon: str


@event
class Wounded(Event):
    knight: str
    damage: int
    stopped: Modifiers
    divisors: Modifiers
    wound: int
    hit_points: int  # those left
    major: bool
    unconscious: bool  # by this wound
    con: int = 0
    least: int = 0  # the hit points that it takes to stay conscious

    @property
    def cost(self) -> str:
        return plural(self.wound, "hit point")

    @property
    def left(self) -> str:
        return plural(self.hit_points, "hit point")

    @property
    def working(self) -> str:
        """Such as "23 damage - armour 12 - shield 6 = 5, halved (rebated)"."""
        through = self.damage - total(self.stopped)
        sums = itemised(tuple((name, -n) for name, n in self.stopped), f"{self.damage} damage")
        if through <= 0:
            return f"{sums} leaves nothing"
        if not self.divisors:
            return sums
        divisor = prod(n for _, n in self.divisors)
        cut = {2: "halved", 4: "quartered"}.get(divisor, f"divided by {divisor}")
        return f"{sums} = {through}, {cut} ({listing(why for why, _ in self.divisors)})"


@event
class Rocked(_Varied, Event):
    """Damage of SIZ or more: "kept seat", "unhorsed", "floored outright" and so on."""

    knight: str
    size: int
    mark: int  # what the damage reached
    unconscious: bool = False

    @property
    def phrase(self) -> str:
        slumps = self.unconscious and self.how.startswith("kept")
        return f"Rocked.{self.how}{' unconscious' * slumps}"


@event
class LanceBroke(_Varied, Event):
    knight: str


@event
class Dismounted(Event):
    lances: int


@event
class BlowsPulled(Event):
    knight: str


@event
class Disarmed(_Varied, Event):
    knight: str
    weapon: str


@event
class Rearmed(Event):
    knight: str
    weapon: str


@event
class Spared(Event):
    striker: str
    downed: str


@event
class Pressed(Event):
    striker: str
    downed: str
    bonus: int
    penalty: int


# Games of skill


@event
class RoundWon(_Varied, Event):
    winner: str
    loser: str


@event
class Fumbled(_Varied, Event):
    knight: str


@event
class Hawked(_Varied, Event):
    falconer: str
    prey: str


# The tourney


@event
class Presented(Event):
    knight: str
    player: str
    team: str
    numbers: Modifiers

    @property
    def shows_sheet_of(self) -> str:
        return self.knight


@event
class EventOpened(_Varied, Event):
    title: str


@event
class Listed(Event):
    """An event that not all take part in."""

    title: str
    entrants: tuple[str, ...]

    @property
    def names(self) -> str:
        return listing(self.entrants)


@event
class NotHeld(Event):
    title: str


@event
class EventWon(Event):
    title: str
    winner: str


@event
class Rested(Event):
    fighters: tuple[str, ...]


@event
class FieldHeld(Event):
    team: str
    standing: tuple[str, ...]


@event
class Favoured(Event):
    knights: tuple[str, ...]
    criticals: int
    successes: int
