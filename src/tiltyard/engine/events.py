"""The events that every rule set shares."""

from dataclasses import dataclass

from tiltyard.dice import Event
from tiltyard.engine.story import Table


@dataclass(frozen=True)
class TournamentOpened(Event):
    title: str
    entrants: tuple[str, ...]


@dataclass(frozen=True)
class Admitted(Event):
    name: str
    slip: str


@dataclass(frozen=True)
class RoundBegan(Event):
    round: str


@dataclass(frozen=True)
class MatchBegan(Event):
    title: str
    first: str
    second: str


@dataclass(frozen=True)
class PassBegan(Event):
    heading: str


@dataclass(frozen=True)
class Scored(Event):
    """How the two sides stand, told whenever it changes."""

    is_wording = True

    names: tuple[str, str]
    scores: tuple[str, str]


@dataclass(frozen=True)
class PassLimitReached(Event):
    passes: int


@dataclass(frozen=True)
class MatchEnded(Event):
    winner: str
    loser: str
    how: str

    @property
    def phrase(self) -> str:
        return f"MatchEnded.{self.how}"


@dataclass(frozen=True)
class Forfeited(Event):
    winner: str
    loser: str
    reason: str


@dataclass(frozen=True)
class Withdrew(Event):
    name: str


@dataclass(frozen=True)
class Posted(Event):
    """A table put up for all to see: the bracket, the standings, a roll of honour."""

    table: Table


@dataclass(frozen=True)
class Crowned(Event):
    champion: str


@dataclass(frozen=True)
class Overruled(Event):
    winner: str
    loser: str


@dataclass(frozen=True)
class Healed(Event):
    name: str
