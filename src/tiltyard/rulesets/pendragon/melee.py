"""The grand melee as a schedule: waves of duels until one team is left standing."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from tiltyard.dice import Dice
from tiltyard.engine import Fixture, Id, NewId, Table
from tiltyard.engine.schedule import Rounds
from tiltyard.text import fold


@dataclass
class Melee(Rounds):
    teams: dict[Id, str] = field(default_factory=dict)  # each fighter's
    retired: dict[Id, int] = field(default_factory=dict)  # the unfit, with the waves they lasted
    wounds: Counter[Id] = field(default_factory=Counter)  # taken in this melee
    kind: Literal["melee"] = "melee"

    def team(self, entrant: Id) -> str:
        """As it was first spelt."""
        return next(one for one in self.teams.values() if same_team(one, self.teams[entrant]))

    def next_round(self) -> list[Fixture]:
        return []  # a wave is drawn by lot, in `wave`

    def wave(self, dice: Dice, names: Mapping[Id, str], unfit: Collection[Id]) -> list[Id]:
        """Pair the standing fighters, if two teams have any. Returns those who rest."""

        def lot(what: str, fighters: list[Id]) -> Id:
            urn = {names[one]: one for one in fighters}
            return urn[dice.pick("", f"lot for {what}", list(urn))]

        self.retired |= {
            entrant: len(self.rounds) for entrant in self.remaining() if entrant in unfit
        }
        waiting, fixtures = self.remaining(), []
        teams = {entrant: self.team(entrant) for entrant in waiting}
        while len({teams[entrant] for entrant in waiting}) > 1:
            first = lot("a fighter", waiting)
            foes = [entrant for entrant in waiting if teams[entrant] != teams[first]]
            second = lot("an opponent", foes)
            waiting = [entrant for entrant in waiting if entrant not in (first, second)]
            fixtures.append(Fixture((first, second), f"Wave {len(self.rounds) + 1}"))
        if not fixtures:
            return []
        self.rounds.append(fixtures)
        return waiting

    def remaining(self) -> list[Id]:
        return [entrant for entrant in super().remaining() if entrant not in self.retired]

    def lasted(self) -> dict[str, int]:
        """By team: the wave in which its last fighter fell, or more than any if one stands."""
        waves = dict.fromkeys(self.remaining(), len(self.rounds) + 1) | self.retired
        for wave, fixtures in enumerate(self.rounds, 1):
            waves |= {one.loser: wave for one in fixtures if one.loser}
        return {
            self.team(entrant): waves[entrant] for entrant in sorted(waves, key=waves.__getitem__)
        }

    def leader(self, withdrawn: Sequence[Id] = ()) -> Id:
        """Of those left standing, the one with most wins, and then fewest wounds."""
        wins = Counter(self.winners(self.fixtures()))
        standing = self.remaining() or [
            entrant for entrant in self.entrants if entrant not in withdrawn
        ]
        return min(standing, key=lambda entrant: (-wins[entrant], self.wounds[entrant]))

    def table(self) -> Table:
        standing, teams = set(self.remaining()), dict[str, tuple[list[str], list[str]]]()
        for entrant in self.entrants:
            teams.setdefault(self.team(entrant), ([], []))[entrant not in standing].append(entrant)
        rows = tuple((team, ", ".join(up), ", ".join(out)) for team, (up, out) in teams.items())
        return Table("The field", ("Team", "Standing", "Out"), rows)

    def with_ids(self, new: NewId) -> Self:
        return replace(
            super().with_ids(new),
            teams={new(one): team for one, team in self.teams.items()},
            retired={new(one): waves for one, waves in self.retired.items()},
            wounds=Counter({new(one): wounds for one, wounds in self.wounds.items()}),
        )


def same_team(one: str, other: str) -> bool:
    return (fold(one) or one) == (fold(other) or other)
