"""The events that every rule set shares."""

from tiltyard.dice import Event, event
from tiltyard.engine.story import Table


@event
class TournamentOpened(Event):
    title: str
    entrants: tuple[str, ...]


@event
class Admitted(Event):
    name: str
    slip: str


@event
class RoundBegan(Event):
    round: str


@event
class MatchBegan(Event):
    title: str
    first: str
    second: str


@event
class PassBegan(Event):
    heading: str


@event
class Scored(Event):
    """How the two sides stand, told whenever it changes."""

    is_wording = True

    names: tuple[str, str]
    scores: tuple[str, str]


@event
class PassLimitReached(Event):
    passes: int


@event
class MatchEnded(Event):
    winner: str
    loser: str
    how: str

    @property
    def phrase(self) -> str:
        return f"MatchEnded.{self.how}"


@event
class Forfeited(Event):
    winner: str
    loser: str
    reason: str


@event
class Withdrew(Event):
    name: str


@event
class Posted(Event):
    """A table put up for all to see: the bracket, the standings, a roll of honour."""

    table: Table


@event
class Crowned(Event):
    champion: str


@event
class Overruled(Event):
    winner: str
    loser: str


@event
class Healed(Event):
    name: str
