"""Who meets whom: the knockout bracket, the round robin and the gauntlet."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Annotated, ClassVar, Literal, Self

import pydantic

from tiltyard.engine.story import Table
from tiltyard.errors import Refused

# An entrant's id is fixed at entry, and their name is only a label. See `Tournament.by_name`.
Id = str
Pair = tuple[Id, Id]
NewId = Callable[[Id], Id]

BYE, WALKOVER = "bye", "walkover"
THIRD_PLACE = "Third place"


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
            return first, "is third" if self.round == THIRD_PLACE else "has a bye"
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

    def latest(self) -> list[Fixture]:
        """The fixtures of the round that was last begun."""
        return self.rounds[-1]

    def undecided(self) -> list[Fixture]:
        return [one for one in self.latest() if one.winner is None]

    def strike(self, entrant: Id) -> None:  # noqa: B027 - only a round robin strikes any
        """One has withdrawn, whose results go with them if they have played too few."""

    def due(self) -> list[Fixture]:
        """The undecided fixtures of this round, or else of the next, which it then begins."""
        while True:
            if self.rounds and (due := self.undecided()):
                return due
            if not (fixtures := self.next_round()):
                return []
            self.rounds.append(fixtures)

    def fixture(self, pair: Pair) -> Fixture:
        for one in self.latest():
            if one.sides == pair:
                return one
        raise LookupError(pair)

    def remaining(self) -> list[Id]:
        """Those who still have something to play for."""
        out = {loser for _, loser in self.results()}
        return [name for name in self.entrants if name not in out]

    def table(self) -> Table:
        if not self.rounds:
            return Table("No matches", ("Match", "Winner"), ())
        title = self.rounds[-1][0].round
        rows = ((f"{one.round}: " * (one.round != title), *one.row()) for one in self.latest())
        return Table(title, ("Match", "Winner"), tuple((to + who, won) for to, who, won in rows))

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
    third_place: bool = False  # whether it is played for
    third: Fixture | None = None  # called together with the final, and played before it
    put_off: list[list[Fixture]] = field(default_factory=list)  # rounds, for a latecomer's match

    def next_round(self) -> list[Fixture]:
        if self.third_place and self.rounds and len(self.rounds[-1]) == 2:
            losers = [self.holder(one.loser) for one in self.rounds[-1] if one.loser]
            self.third = _fixture(losers, THIRD_PLACE)
        places = self.winners(self.rounds[-1]) if self.rounds else self.places
        ties = zip(places[::2], places[1::2], strict=False)
        fixtures = [_fixture(list(filter(None, sides)), round_name(len(places))) for sides in ties]
        for at, one in enumerate(self.put_off.pop(0) if self.put_off else ()):
            if one.winner and tuple(map(self.holder, one.pair)) == fixtures[at].pair:
                fixtures[at] = one
        return fixtures

    def latest(self) -> list[Fixture]:
        return [self.third, *self.rounds[-1]] if self.third else self.rounds[-1]

    def fixtures(self) -> list[Fixture]:
        fixtures = super().fixtures() + [one for later in self.put_off for one in later]
        return [*fixtures[:-1], self.third, fixtures[-1]] if self.third else fixtures

    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        return self.remaining()[0]

    def admit(self, entrant: Id) -> None:
        """Give a latecomer the last bye whose holder has met nobody. Later rounds then wait."""
        decided = (one for one in self.fixtures() if one.loser)
        met = {self.holder(x) for one in decided if one.how != WALKOVER for x in one.pair}
        waiting = set(self.remaining()) - met
        byes = {at: self.holder(x.pair[0]) for at, x in enumerate(self.rounds[0]) if not x.sides[1]}
        if not (free := [at for at, holder in byes.items() if holder in waiting]):
            cause = "no holder of a bye still waits for a first match" if byes else "no bye is left"
            raise Refused(f"{cause}; bring the latecomer in as a substitute")
        at = free[-1]
        self.places[2 * at : 2 * at + 2] = byes[at], entrant
        self.rounds[0][at] = Fixture((byes[at], entrant), self.rounds[0][at].round)
        later = self.rounds[1:] + self.put_off
        self.put_off = [fixtures for fixtures in later if any(one.winner for one in fixtures)]
        self.rounds, self.third = self.rounds[:1], None

    def substitute(self, old: Id, new: Id) -> None:
        super().substitute(old, new)
        if self.third and not self.third.winner:
            self.third = self.third.with_ids(lambda entrant: new if entrant == old else entrant)

    def with_ids(self, new: NewId) -> Self:
        put_off = [[one.with_ids(new) for one in fixtures] for fixtures in self.put_off]
        third = self.third and self.third.with_ids(new)
        return replace(super().with_ids(new), third=third, put_off=put_off)

    def remaining(self) -> list[Id]:
        if not self.rounds:
            return self.entrants
        names: list[Id] = []
        for one in self.rounds[-1]:
            names += (self.holder(one.winner),) if one.winner else one.pair
        if self.put_off:
            out = {self.holder(x.loser) for later in self.put_off for x in later if x.loser}
            names = [name for name in names if name not in out]
        return names + list(self.third.pair if self.third and not self.third.winner else ())


def _fixture(sides: Sequence[Id], round: str) -> Fixture:
    if len(sides) == 1:
        return Fixture((sides[0], None), round, sides[0], BYE)
    return Fixture((sides[0], sides[1]), round)


@dataclass
class RoundRobin(Rounds):
    """All meet once. Ties go by wins among the tied, then Sonneborn-Berger, then the draw."""

    has_standings = True

    kind: Literal["round robin"] = "round robin"
    fair_sides: bool = False  # each is named first in half of their matches
    struck: list[Id] = field(default_factory=list)  # whose matches count for nobody

    def next_round(self) -> list[Fixture]:
        seats = self.places + [None] * (len(self.places) % 2)
        turn = len(self.rounds)
        if turn == len(seats) - 1:
            return []
        circle = [seats[0], *seats[1 + turn :], *seats[1 : 1 + turn]]
        facing = zip(circle[: len(seats) // 2], reversed(circle), strict=False)
        return [Fixture(self._sides(a, b), f"Round {turn + 1}") for a, b in facing if a and b]

    def _sides(self, first: Id, second: Id) -> Pair:
        if not self.fair_sides:
            return first, second
        gap = self.places.index(second) - self.places.index(first)
        return (first, second) if (gap > 0) == (gap % 2 == 1) else (second, first)

    def strike(self, entrant: Id) -> None:
        played = (one.pair for one in self.fixtures() if one.played)
        if 2 * sum(entrant in map(self.holder, pair) for pair in played) < len(self.places) - 1:
            self.struck.append(entrant)

    def results(self) -> list[Pair]:
        return list(filter({*self.struck}.isdisjoint, super().results()))

    def with_ids(self, new: NewId) -> Self:
        return replace(super().with_ids(new), struck=list(map(new, self.struck)))

    def standings(self) -> list[tuple[str, int, int, int]]:
        """Each name with its wins, its wins among those level with it, and its victims' wins."""
        results = self.results()
        wins = Counter(winner for winner, _ in results)
        among = Counter(winner for winner, loser in results if wins[winner] == wins[loser])
        strength: Counter[str] = Counter()
        for winner, loser in results:
            strength[winner] += wins[loser]
        rows = [(name, wins[name], among[name], strength[name]) for name in self.remaining()]
        return sorted(rows, key=lambda row: row[1:], reverse=True)

    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        return next(row[0] for row in self.standings() if row[0] not in withdrawn)

    def remaining(self) -> list[Id]:
        return [one for one in self.entrants if one not in self.struck]

    def table(self) -> Table:
        standings = self.standings()
        rows = tuple(
            (row[0], str(place), *map(str, row[1:]), _tie_break(row, below))
            for place, (row, below) in enumerate(zip_longest(standings, standings[1:]), 1)
        )
        head = ("Name", "Place", "Wins", "Wins among the tied", "Wins of those beaten")
        return Table("Standings", (*head, "Ahead of the next on"), rows)

    def round_table(self) -> Table:
        return super().table()


def _tie_break(row: tuple[Id, int, int, int], below: tuple[Id, int, int, int] | None) -> str:
    if not below or row[1] != below[1]:
        return ""
    if row[2] != below[2]:
        return "wins among the tied"
    return "wins of those beaten" if row[3] != below[3] else "the draw"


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
