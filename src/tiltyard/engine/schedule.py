"""Who meets whom: the knockout bracket, the round robin and the gauntlet."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal, Self

import pydantic

from tiltyard.dice import Dice
from tiltyard.engine.story import Table
from tiltyard.errors import Refused

# An entrant's id is fixed at entry, and their name is only a label. See `Tournament.by_name`.
Id = str
Pair = tuple[Id, Id]
NewId = Callable[[Id], Id]

BYE = "bye"


@dataclass
class Fixture:
    sides: tuple[Id, Id | None]  # alone, the first has a bye
    round: str
    winner: Id | None = None
    how: str = ""
    played: bool = False  # not a bye, a forfeit or a walkover
    day: int | None = None

    @property
    def pair(self) -> Pair:
        return self.sides[0], self.sides[1] or BYE

    @property
    def loser(self) -> Id | None:
        return self.winner and self.sides[self.sides[0] == self.winner]

    def with_ids(self, new: NewId) -> Self:
        first, second = self.sides
        sides = (new(first), second and new(second))
        return replace(self, sides=sides, winner=self.winner and new(self.winner))

    def row(self) -> tuple[str, str]:
        first, second = self.sides
        if second is None:
            return first, "has a bye"
        return f"{first} v {second}", f"{self.winner} ({self.how})" if self.winner else "to come"


@dataclass
class Rounds(ABC):
    has_standings: ClassVar[bool] = False  # as its `table`, posted after each round's own

    places: list[Id | None]  # the draw, with whoever holds each place now
    rounds: list[list[Fixture]] = field(default_factory=list)  # those begun so far
    substitutes: dict[Id, Id] = field(default_factory=dict)  # by those who played and left

    @abstractmethod
    def next_round(self) -> list[Fixture]:
        """The fixtures after a finished round; none when all is played."""

    @abstractmethod
    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        """The champion, once all is played."""

    @property
    def entrants(self) -> list[Id]:
        return [one for one in self.places if one is not None]

    def holder(self, entrant: Id) -> Id:
        """Who has the place in which an entrant played."""
        return self.substitutes.get(entrant, entrant)

    def winners(self, fixtures: Sequence[Fixture]) -> list[Id | None]:
        """Who holds the place that won each."""
        return [one.winner and self.holder(one.winner) for one in fixtures]

    def results(self) -> list[Pair]:
        """Each decided match, as the holders of the winning and the losing place."""
        decided = ((one.winner, one.loser) for one in self.fixtures())
        return [(self.holder(a), self.holder(b)) for a, b in decided if a and b]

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

    def remaining(self) -> list[Id]:
        """Those who may still be champion."""
        out = {loser for _, loser in self.results()}
        return [name for name in self.entrants if name not in out]

    def table(self) -> Table:
        fixtures = self.rounds[-1]
        return Table(fixtures[0].round, ("Match", "Winner"), tuple(one.row() for one in fixtures))

    def round_table(self) -> Table:
        """What is posted after a round."""
        return self.table()

    def substitute(self, old: Id, new: Id) -> None:
        """Give a place to another. Matches that are decided keep whoever played them."""

        def heir(entrant: Id) -> Id:
            return new if entrant == old else entrant

        self.places = [one and heir(one) for one in self.places]
        self.substitutes = {one: heir(other) for one, other in self.substitutes.items()}
        self.substitutes[old] = new
        if self.rounds:
            latest = self.rounds[-1]
            self.rounds[-1] = [one if one.loser else one.with_ids(heir) for one in latest]

    def with_ids(self, new: NewId) -> Self:
        return replace(
            self,
            places=[one and new(one) for one in self.places],
            rounds=[[one.with_ids(new) for one in fixtures] for fixtures in self.rounds],
            substitutes={new(old): new(heir) for old, heir in self.substitutes.items()},
        )


@dataclass
class Knockout(Rounds):
    """Neighbours in `places` meet, and None is a bye."""

    kind: Literal["knockout"] = "knockout"

    def next_round(self) -> list[Fixture]:
        places = self.winners(self.rounds[-1]) if self.rounds else self.places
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

    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        return self.remaining()[0]

    def remaining(self) -> list[Id]:
        if not self.rounds:
            return self.entrants
        names: list[Id] = []
        for one in self.rounds[-1]:
            names += (self.holder(one.winner),) if one.winner else one.pair
        return names


@dataclass
class RoundRobin(Rounds):
    """All meet once. Ties go by wins among the tied, then Sonneborn-Berger, then the draw."""

    has_standings = True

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
        results = self.results()
        wins = Counter(winner for winner, _ in results)
        among = Counter(winner for winner, loser in results if wins[winner] == wins[loser])
        strength: Counter[str] = Counter()
        for winner, loser in results:
            strength[winner] += wins[loser]
        rows = [(name, wins[name], among[name], strength[name]) for name in self.entrants]
        return sorted(rows, key=lambda row: row[1:], reverse=True)

    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        return next(row[0] for row in self.standings() if row[0] not in withdrawn)

    def remaining(self) -> list[Id]:
        return self.entrants

    def table(self) -> Table:
        head = ("Name", "Place", "Wins", "Wins among the tied", "Wins of those beaten")
        rows = (
            (name, *map(str, (place, *wins)))
            for place, (name, *wins) in enumerate(self.standings(), 1)
        )
        return Table("Standings", head, tuple(rows))

    def round_table(self) -> Table:
        return super().table()


@dataclass
class Gauntlet(Rounds):
    """The first meets each of the rest in turn, until a loss."""

    kind: Literal["gauntlet"] = "gauntlet"

    def next_round(self) -> list[Fixture]:
        challenger, *opponents = self.entrants
        met = len(self.rounds)
        if met == len(opponents) or (met and self.leader() != challenger):
            return []
        return [Fixture((challenger, opponents[met]), f"Challenge {met + 1} of {len(opponents)}")]

    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        last = self.holder(self.rounds[-1][0].winner or self.entrants[0])
        return next(name for name in (last, *self.remaining()) if name not in withdrawn)

    def table(self) -> Table:
        rows = tuple(one.row() for one in self.fixtures())
        return Table("The gauntlet", ("Match", "Winner"), rows)


Schedule = Annotated[Knockout | RoundRobin | Gauntlet, pydantic.Field(discriminator="kind")]


def round_name(places: int) -> str:
    return {2: "Final", 4: "Half-finals", 8: "Quarter-finals"}.get(places, f"Round of {places}")


def draw(
    kind: str, names: Mapping[Id, str], dice: Dice, places: Sequence[Id | None] | None = None
) -> Schedule:
    """Pair a field by lot, or in the order of `places`, where None is a bye."""
    if places is not None and sorted(filter(None, places)) != sorted(names):
        raise Refused("the pairings must name every entrant once")
    if kind == "gauntlet":
        return Gauntlet(list(filter(None, places or names)))
    if places is None:
        urn, places = {name: entrant for entrant, name in names.items()}, []
        while urn:
            places.append(urn.pop(dice.pick("", f"lot for place {len(places) + 1}", list(urn))))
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
