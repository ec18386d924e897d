"""Who meets whom: the knockout bracket, the round robin and the gauntlet."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

import pydantic

from tiltyard.dice import Dice
from tiltyard.engine.story import Table
from tiltyard.errors import Refused

Pair = tuple[str, str]

BYE = "bye"


@dataclass
class Fixture:
    sides: tuple[str, str | None]  # alone, the first has a bye
    round: str
    winner: str | None = None
    how: str = ""
    played: bool = False  # not a bye, a forfeit or a walkover
    day: int | None = None

    @property
    def pair(self) -> Pair:
        return self.sides[0], self.sides[1] or BYE

    @property
    def loser(self) -> str | None:
        return self.winner and self.sides[self.sides[0] == self.winner]

    def row(self) -> tuple[str, str]:
        first, second = self.sides
        if second is None:
            return first, "has a bye"
        return f"{first} v {second}", f"{self.winner} ({self.how})" if self.winner else "to come"


@dataclass
class Rounds(ABC):
    places: list[str | None]  # the draw
    rounds: list[list[Fixture]] = field(default_factory=list)  # those begun so far

    @abstractmethod
    def next_round(self) -> list[Fixture]:
        """The fixtures after a finished round; none when all is played."""

    @abstractmethod
    def leader(self, withdrawn: Sequence[str] = ()) -> str:
        """The champion, once all is played."""

    @property
    def names(self) -> list[str]:
        return [name for name in self.places if name is not None]

    def fixtures(self) -> list[Fixture]:
        return [fixture for fixtures in self.rounds for fixture in fixtures]

    def undecided(self) -> list[Fixture]:
        return [one for one in self.rounds[-1] if one.winner is None]

    def due(self) -> list[Fixture]:
        """The undecided fixtures of this round, or else of the next, which it then begins."""
        while True:
            if self.rounds and (due := self.undecided()):
                return due
            if not (fixtures := self.next_round()):
                return []
            self.rounds.append(fixtures)

    def fixture(self, pair: Pair) -> Fixture:
        for one in self.rounds[-1]:
            if one.sides == pair:
                return one
        raise LookupError(pair)

    def remaining(self) -> list[str]:
        """Those who may still be champion."""
        out = {fixture.loser for fixture in self.fixtures()}
        return [name for name in self.names if name not in out]

    def table(self) -> Table:
        fixtures = self.rounds[-1]
        return Table(fixtures[0].round, ("Match", "Winner"), tuple(one.row() for one in fixtures))

    def after_a_round(self) -> list[Table]:
        return [self.table()]

    def rename(self, old: str, new: str) -> None:
        """Give an entrant's place, with all its results, to a substitute."""
        self.places = [new if name == old else name for name in self.places]
        for one in self.fixtures():
            first, second = one.sides
            one.sides = (new if first == old else first, new if second == old else second)
            one.winner = new if one.winner == old else one.winner


@dataclass
class Knockout(Rounds):
    """Neighbours in `places` meet, and None is a bye."""

    kind: Literal["knockout"] = "knockout"

    def next_round(self) -> list[Fixture]:
        places = [one.winner for one in self.rounds[-1]] if self.rounds else self.places
        name = round_name(len(places))
        fixtures = []
        for sides in zip(places[::2], places[1::2], strict=False):
            first, *other = filter(None, sides)
            fixtures.append(
                Fixture((first, other[0]), name)
                if other
                else Fixture((first, None), name, first, BYE)
            )
        return fixtures

    def leader(self, withdrawn: Sequence[str] = ()) -> str:
        return self.remaining()[0]

    def branch(self) -> "Knockout":
        """A twin that plays on by itself. It shares the decided fixtures."""
        latest = [one if one.winner else Fixture(one.sides, one.round) for one in self.rounds[-1]]
        return Knockout(self.places, [*self.rounds[:-1], latest])

    def remaining(self) -> list[str]:
        if not self.rounds:
            return self.names
        names: list[str] = []
        for one in self.rounds[-1]:
            names += (one.winner,) if one.winner else one.pair
        return names


@dataclass
class RoundRobin(Rounds):
    """All meet once. Ties go by wins among the tied, then Sonneborn-Berger, then the draw."""

    kind: Literal["round robin"] = "round robin"

    def next_round(self) -> list[Fixture]:
        seats = self.places + [None] * (len(self.places) % 2)
        turn = len(self.rounds)
        if turn == len(seats) - 1:
            return []
        circle = [seats[0], *seats[1 + turn :], *seats[1 : 1 + turn]]
        facing = zip(circle[: len(seats) // 2], reversed(circle), strict=False)
        return [Fixture((a, b), f"Round {turn + 1}") for a, b in facing if a and b]

    def standings(self) -> list[tuple[str, int, int, int]]:
        """Each name with its wins, its wins among those level with it, and its victims' wins."""
        results = [(one.winner, one.loser) for one in self.fixtures() if one.winner]
        wins = Counter(winner for winner, _ in results)
        among = Counter(winner for winner, loser in results if wins[winner] == wins[loser or ""])
        strength: Counter[str] = Counter()
        for winner, loser in results:
            strength[winner] += wins[loser or ""]
        rows = [(name, wins[name], among[name], strength[name]) for name in self.names]
        return sorted(rows, key=lambda row: row[1:], reverse=True)

    def leader(self, withdrawn: Sequence[str] = ()) -> str:
        return next(row[0] for row in self.standings() if row[0] not in withdrawn)

    def remaining(self) -> list[str]:
        return self.names

    def table(self) -> Table:
        head = ("Name", "Place", "Wins", "Wins among the tied", "Wins of those beaten")
        rows = (
            (name, *map(str, (place, *wins)))
            for place, (name, *wins) in enumerate(self.standings(), 1)
        )
        return Table("Standings", head, tuple(rows))

    def after_a_round(self) -> list[Table]:
        return [super().table(), self.table()]


@dataclass
class Gauntlet(Rounds):
    """The first meets each of the rest in turn, until a loss."""

    kind: Literal["gauntlet"] = "gauntlet"

    def next_round(self) -> list[Fixture]:
        challenger, *opponents = self.names
        met = len(self.rounds)
        if met == len(opponents) or (met and self.leader() != challenger):
            return []
        return [Fixture((challenger, opponents[met]), f"Challenge {met + 1} of {len(opponents)}")]

    def leader(self, withdrawn: Sequence[str] = ()) -> str:
        last = self.rounds[-1][0].winner or self.names[0]
        return next(name for name in (last, *self.remaining()) if name not in withdrawn)

    def table(self) -> Table:
        rows = tuple(one.row() for one in self.fixtures())
        return Table("The gauntlet", ("Match", "Winner"), rows)


Schedule = Annotated[Knockout | RoundRobin | Gauntlet, pydantic.Field(discriminator="kind")]


def round_name(places: int) -> str:
    return {2: "Final", 4: "Half-finals", 8: "Quarter-finals"}.get(places, f"Round of {places}")


def draw(
    kind: str, names: Sequence[str], dice: Dice, places: Sequence[str | None] | None = None
) -> Schedule:
    """Pair a field by lot, or in the order of `places`, where None is a bye."""
    if places is not None and sorted(filter(None, places)) != sorted(names):
        raise Refused("the pairings must name every entrant once")
    if kind == "gauntlet":
        return Gauntlet(list(filter(None, places or names)))
    if places is None:
        urn, places = list(names), []
        while urn:
            places.append(drawn := dice.pick("", f"lot for place {len(places) + 1}", urn))
            urn.remove(drawn)
    if kind == "round robin":
        return RoundRobin(list(filter(None, places)))
    return Knockout(_with_byes(places))


def _with_byes(places: Sequence[str | None]) -> list[str | None]:
    entrants = sum(name is not None for name in places)
    ties = 1 << max((entrants - 1).bit_length() - 1, 0)
    byes = 2 * ties - entrants
    if not byes and None not in places:
        return list(places)
    if None in places:
        pairs = zip(places[::2], places[1::2], strict=False)
        if len(places) != 2 * ties or (None, None) in pairs:
            raise Refused(f"a field of {entrants} has {byes} byes, each beside an entrant")
        return list(places)
    # Reversing the bits of a count spreads the byes evenly over the bracket.
    spread = sorted(range(ties), key=lambda tie: f"{tie:08b}"[::-1])
    lone, names = set(spread[:byes]), iter(places)
    return [
        name for tie in range(ties) for name in (next(names), None if tie in lone else next(names))
    ]
