"""What can happen in a Kingdom tournament."""

from dataclasses import dataclass
from typing import NamedTuple

from tiltyard.dice import Event, Modifiers
from tiltyard.engine import Table


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class MaidenArrived(Event):
    maiden: str
    homeland: str
    knight: str | None  # one from her homeland

    @property
    def phrase(self) -> str:
        return "MaidenArrived.spoken for" if self.knight else "MaidenArrived"


@dataclass(frozen=True)
class DayBegan(Event):
    day: int
    round: str | None  # None on a rest day


@dataclass(frozen=True)
class EventBegan(Event):
    event: str
    effect: str
    words: tuple[str, ...] = ()  # kept here, since the catalogue may change later


@dataclass(frozen=True)
class EventWentOn(Event):
    event: str
    effect: str


@dataclass(frozen=True)
class EventEnded(Event):
    event: str


@dataclass(frozen=True)
class Affected(Event):
    knight: str
    event: str
    effect: str


@dataclass(frozen=True)
class MaidenChose(Event):
    maiden: str
    knight: str


@dataclass(frozen=True)
class MaidenWavered(Event):
    maiden: str
    knights: tuple[str, ...]


@dataclass(frozen=True)
class MaidenFreed(Event):
    maiden: str
    knight: str


@dataclass(frozen=True)
class ArtifactGiven(Event):
    maiden: str
    knight: str
    artifact: str
    effect: str


@dataclass(frozen=True)
class Trained(Event):
    knight: str
    stat: str
    now: int

    @property
    def phrase(self) -> str:
        return f"Trained.{self.stat}"


@dataclass(frozen=True)
class Courted(Event):
    knight: str
    maiden: str
    bonus: int  # all of this knight's courting of her


@dataclass(frozen=True)
class SharedTime(Event):
    knight: str
    multiplier: int
    poison: int

    @property
    def phrase(self) -> str:
        return "SharedTime.poisoned" if self.poison else "SharedTime"


@dataclass(frozen=True)
class Blessed(Event):
    knight: str
    stat: str
    bonus: int


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Wore(Event):
    knight: str
    artifact: str
    on: bool

    @property
    def phrase(self) -> str:
        return "Wore" if self.on else "Wore.off"


@dataclass(frozen=True)
class JoustCalled(Event):
    knights: tuple[str, str]
    homelands: tuple[str, str]


@dataclass(frozen=True)
class BetsPlaced(Event):
    first: str
    second: str
    pools: tuple[int, int]
    crowd: Modifiers


@dataclass(frozen=True)
class BoutBegan(Event):
    bout: int
    first: str
    second: str
    first_stance: str
    second_stance: str

    @property
    def phrase(self) -> str:
        return "BoutBegan.alike" if self.first_stance == self.second_stance else "BoutBegan"


@dataclass(frozen=True)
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


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class DayClosed(Event):
    day: int
    bracket: Table
    knights: tuple[Standing, ...]
    free_maidens: tuple[str, ...]
