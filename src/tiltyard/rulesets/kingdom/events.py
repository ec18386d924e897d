"""What can happen in a Kingdom tournament."""

from typing import NamedTuple

from tiltyard.dice import Event, Modifiers, event
from tiltyard.engine import Table


@event
class Presented(Event):
    knight: str
    player: str
    homeland: str
    stats: tuple[int, ...]
    lances: tuple[str, ...]
    armour: str
    steed: str
    ducats: int

    @property
    def shows_sheet_of(self) -> str:
        return self.knight


@event
class MaidenArrived(Event):
    maiden: str
    homeland: str
    knight: str | None  # one from her homeland

    @property
    def phrase(self) -> str:
        return "MaidenArrived.spoken for" if self.knight else "MaidenArrived"


@event
class DayBegan(Event):
    day: int
    round: str | None  # None on a rest day


@event
class EventBegan(Event):
    event: str
    effect: str
    words: tuple[str, ...] = ()  # kept here, since the catalogue may change later


@event
class EventWentOn(Event):
    event: str
    effect: str


@event
class EventEnded(Event):
    event: str


@event
class Affected(Event):
    knight: str
    event: str
    effect: str


@event
class MaidenChose(Event):
    maiden: str
    knight: str


@event
class MaidenWavered(Event):
    maiden: str
    knights: tuple[str, ...]


@event
class MaidenFreed(Event):
    maiden: str
    knight: str


@event
class ArtifactGiven(Event):
    maiden: str
    knight: str
    artifact: str
    effect: str


@event
class Trained(Event):
    knight: str
    stat: str
    now: int

    @property
    def phrase(self) -> str:
        return f"Trained.{self.stat}"


@event
class Courted(Event):
    knight: str
    maiden: str
    bonus: int  # all of this knight's courting of her


@event
class SharedTime(Event):
    knight: str
    multiplier: int
    poison: int

    @property
    def phrase(self) -> str:
        return "SharedTime.poisoned" if self.poison else "SharedTime"


@event
class Blessed(Event):
    knight: str
    stat: str
    bonus: int


@event
class Traded(Event):
    knight: str
    verb: str
    ware: str
    change: int  # to the purse

    @property
    def price(self) -> int:
        return abs(self.change)

    @property
    def phrase(self) -> str:
        return f"Traded.{self.verb}"


@event
class Wore(Event):
    knight: str
    artifact: str
    on: bool

    @property
    def phrase(self) -> str:
        return "Wore" if self.on else "Wore.off"


@event
class JoustCalled(Event):
    knights: tuple[str, str]
    homelands: tuple[str, str]


@event
class BetsPlaced(Event):
    first: str
    second: str
    pools: tuple[int, int]
    crowd: Modifiers


@event
class BoutBegan(Event):
    bout: int
    first: str
    second: str
    first_stance: str
    second_stance: str

    @property
    def phrase(self) -> str:
        return "BoutBegan.alike" if self.first_stance == self.second_stance else "BoutBegan"


@event
class Struck(Event):
    striker: str
    target: str
    hit: bool
    broke: bool
    unseats: bool
    points: int

    @property
    def phrase(self) -> str:
        if not self.hit:
            return "Struck.miss"
        return f"Struck.{'unseats' if self.unseats else 'hit'}{' and breaks' * self.broke}"


@event
class Paid(Event):
    knight: str
    loser: str
    pool: int
    multipliers: Modifiers
    ducats: int
    renown: int  # the knight's, with this win


class Standing(NamedTuple):
    knight: str
    ducats: int
    renown: int
    lances: tuple[str, ...]
    maiden: str | None


@event
class DayClosed(Event):
    day: int
    bracket: Table
    knights: tuple[Standing, ...]
    free_maidens: tuple[str, ...]
