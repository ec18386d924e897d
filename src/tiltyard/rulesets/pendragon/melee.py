"""The grand melee as a schedule: waves of duels until one team is left standing."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tiltyard.dice import Dice
from tiltyard.engine import Fixture, Table
from tiltyard.engine.schedule import Rounds
from tiltyard.text import fold


@dataclass
class Melee(Rounds):
    teams: dict[str, str] = field(default_factory=dict)  # each fighter's
    retired: dict[str, int] = field(default_factory=dict)  # the unfit, with the waves they lasted
    wounds: Counter[str] = field(default_factory=Counter)  # taken in this melee
    kind: Literal["melee"] = "melee"

    def team(self, name: str) -> str:
        """As it was first spelt."""
        return next(one for one in self.teams.values() if same_team(one, self.teams[name]))

    def next_round(self) -> list[Fixture]:
        return []  # a wave is drawn by lot, in `wave`

    def wave(self, dice: Dice, unfit: Collection[str]) -> list[str]:
        """Pair the standing fighters, if two teams have any. Returns those who rest."""
        self.retired |= {name: len(self.rounds) for name in self.remaining() if name in unfit}
        waiting, fixtures = self.remaining(), []
        teams = {name: self.team(name) for name in waiting}
        while len({teams[name] for name in waiting}) > 1:
            first = dice.pick("", "lot for a fighter", waiting)
            foes = [name for name in waiting if teams[name] != teams[first]]
            second = dice.pick("", "lot for an opponent", foes)
            waiting = [name for name in waiting if name not in (first, second)]
            fixtures.append(Fixture((first, second), f"Wave {len(self.rounds) + 1}"))
        if not fixtures:
            return []
        self.rounds.append(fixtures)
        return waiting

    def remaining(self) -> list[str]:
        return [name for name in super().remaining() if name not in self.retired]

    def lasted(self) -> dict[str, int]:
        """By team: the wave in which its last fighter fell, or more than any if one stands."""
        waves = dict.fromkeys(self.remaining(), len(self.rounds) + 1) | self.retired
        for wave, fixtures in enumerate(self.rounds, 1):
            waves |= {one.loser: wave for one in fixtures if one.loser}
        return {self.team(name): waves[name] for name in sorted(waves, key=waves.__getitem__)}

    def leader(self, withdrawn: Sequence[str] = ()) -> str:
        """Of those left standing, the one with most wins, and then fewest wounds."""
        wins = Counter(one.winner for one in self.fixtures())
        standing = self.remaining() or [name for name in self.names if name not in withdrawn]
        return min(standing, key=lambda name: (-wins[name], self.wounds[name]))

    def table(self) -> Table:
        standing, teams = set(self.remaining()), dict[str, tuple[list[str], list[str]]]()
        for name in self.names:
            teams.setdefault(self.team(name), ([], []))[name not in standing].append(name)
        rows = tuple((team, ", ".join(up), ", ".join(out)) for team, (up, out) in teams.items())
        return Table("The field", ("Team", "Standing", "Out"), rows)

    def rename(self, old: str, new: str) -> None:
        super().rename(old, new)
        for record in (self.teams, self.retired, self.wounds):
            if old in record:
                record[new] = record.pop(old)  # type: ignore[assignment]


def same_team(one: str, other: str) -> bool:
    return (fold(one) or one) == (fold(other) or other)
