"""Title chances, and the chance of reaching each round."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from typing import Any

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.api.play import some_seed
from tiltyard.api.sheets import rules_of
from tiltyard.dice import Roller, seeded
from tiltyard.engine import Block, Gauntlet, Knockout, Line, Pair, Position, Table
from tiltyard.errors import Refused
from tiltyard.lab import brackets
from tiltyard.lab.sampling import TITLE, AnyTournament, Sampler, Start
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet
from tiltyard.solver import solve
from tiltyard.text import plural

MAX_TIMES = 10_000_000
MOST_UNDRAWN = 12  # entrants whose every draw can be summed
MATCHES_A_TASK = 140
USUAL_MATCHES = 7_000  # 1,000 tournaments of eight

_KNOCKOUT_ROUND = re.compile(r"(?i)(finals?|round of [0-9]+)$")


def interval(share: float, times: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest near 0 and 1."""
    weight = 1.959964**2 / times
    spread = sqrt(weight * (share * (1 - share) + weight / 4))
    low, high = ((share + weight / 2 + sign * spread) / (1 + weight) for sign in (-1, 1))
    return max(low, 0.0) if share else 0.0, min(high, 1.0)


@dataclass(frozen=True)
class Forecast:
    names: list[str]
    title: list[float]
    rounds: dict[str, list[float]]  # each entrant's chance of being in each round to come
    times: int | None = None  # tournaments sampled; None if it is exact
    seed: int | None = None
    out: tuple[str, ...] = ()  # those whose chance is over

    @property
    def exact(self) -> bool:
        return self.times is None

    @property
    def method(self) -> str:
        return "exact" if self.times is None else f"sampled from {plural(self.times, 'tournament')}"

    def intervals(self, chances: Sequence[float] | None = None) -> list[tuple[float, float]]:
        """95% intervals of the title's chances, or of a round's."""
        return [
            interval(chance, self.times)
            if self.times and name not in self.out
            else (chance, chance)
            for name, chance in zip(self.names, chances or self.title, strict=True)
        ]

    def ranking(self) -> list[int]:
        """The places in `names` of those still in, likeliest first."""
        still = (at for at, name in enumerate(self.names) if name not in self.out)
        return sorted(still, key=lambda at: -self.title[at])

    def blocks(self) -> list[Block]:
        columns = {"Name": self.names}
        columns |= {name: list(map(percent, chances)) for name, chances in self.rounds.items()}
        columns["Title"] = list(map(percent, self.title))
        notes = []
        if self.times:
            columns["95% interval"] = [f"{a:.1%} to {b:.1%}" for a, b in self.intervals()]
            margin = 100 * (interval(0.5, self.times)[1] - 0.5)
            notes += [f"A round's figure is within {margin:.1f} points."] * bool(self.rounds)
        rows = tuple(tuple(column[at] for column in columns.values()) for at in self.ranking())
        table = Table(f"Chances ({self.method})", tuple(columns), rows)
        return [table, *(Line("note", note) for note in notes)]

    def to_json(self) -> dict[str, Any]:
        return {
            "names": self.names,
            "title": self.title,
            "intervals": self.intervals(),
            "rounds": self.rounds,
            "round_intervals": {name: self.intervals(one) for name, one in self.rounds.items()},
            "exact": self.exact,
            "times": self.times,
            "seed": self.seed,
        }


def forecast(
    sheets: Sequence[Sheet],
    times: int | None = None,
    *,
    seed: int | None = None,
    pairings: Sequence[str | None] | None = None,
    workers: Workers | None = None,
    **changes: Any,
) -> Forecast:
    """Chances in the tournament that `play` plays. If they can be exact, nothing is sampled."""
    rules, house = rules_of(sheets, changes)
    if house.field == "gauntlet" and len(sheets) == 1:
        sheets = [*sheets, *rules.stock_sheets(house)]
    return _forecast(Start(sheets, house, pairings), times, seed, workers)


def forecast_from(
    tournament: AnyTournament,
    times: int | None = None,
    *,
    under_way: Mapping[Pair, Position] = {},
    seed: int | None = None,
    workers: Workers | None = None,
) -> Forecast:
    """Chances in a tournament as it stands. Standing orders are secret, so none is read."""
    sheets = {name: sheet.public() for name, sheet in tournament.sheets.items()}
    stored = tournament.model_copy(update={"sheets": sheets}).model_dump_json()
    start = Start(list(sheets.values()), tournament.house, None, stored, under_way)
    return _forecast(start, times, seed, workers)


def _forecast(
    start: Start, times: int | None, seed: int | None, workers: Workers | None
) -> Forecast:
    if times is not None and not 1 <= times <= MAX_TIMES:
        raise Refused(f"can't play {times:,} times; give a number from 1 to {MAX_TIMES:,}")
    workers = workers or Workers(1)
    now = start.tournament(Roller(seeded(0), recording=False))  # any draw shows the shape
    names, schedule = list(now.sheets), now.schedule
    remaining = [now.champion] if start.stored and now.champion else now.remaining()
    out = tuple(name for name in names if start.stored and name not in remaining)
    if len(out) == len(names) - 1:
        return Forecast(names, [float(name not in out) for name in names], {}, out=out)
    is_drawn = bool(start.stored or start.pairings) or isinstance(schedule, Gauntlet)
    fixed = not now.carries_over and not now.champion
    if (
        fixed
        and isinstance(schedule, Knockout | Gauntlet)
        and (is_drawn or len(names) <= MOST_UNDRAWN)
    ):
        if isinstance(schedule, Gauntlet):
            pairs = [(schedule.names[0], name) for name in schedule.names[1:]]
        else:
            pairs = list(combinations([name for name in names if name not in out], 2))
        wins = _grid(now, names, _solve_pairs(start, pairs, workers))
        if isinstance(schedule, Gauntlet):
            title, reach = brackets.gauntlet(schedule, names, wins)
        elif is_drawn:
            title, reach = brackets.drawn(schedule, names, wins)
        else:
            title, reach = brackets.undrawn(schedule, wins)
        rounds = {name: chances.tolist() for name, chances in reach.items()}
        return Forecast(names, title.tolist(), rounds, out=out)

    matches = len(names) - len(out) - 1
    if now.house.field == "round robin":
        matches = matches * len(names) // 2
    times, seed = times or max(USUAL_MATCHES // max(matches, 7), 100), some_seed(seed)
    table = None
    if fixed and 10 * len(names) ** 2 < times * matches:  # solving costs about twenty matches
        table = _solve_pairs(start, list(combinations(names, 2)), workers)
    size = max(MATCHES_A_TASK // matches, 1)
    tasks = [range(at, min(at + size, times)) for at in range(0, times, size)]
    counts: Counter[tuple[str, str]] = Counter()
    for some in workers.map("Playing", Sampler(start, seed, table), tasks):
        counts.update(some)
    begun = {fixture.round for fixture in now.fixtures()}
    shares = {
        stage: [counts[stage, name] / times for name in names]
        for stage in dict.fromkeys(stage for stage, _ in counts)
        if stage == TITLE or (stage not in begun and _KNOCKOUT_ROUND.search(stage))
    }
    title_shares = shares.pop(TITLE)
    shares = {stage: chances for stage, chances in shares.items() if min(chances) < 1}
    return Forecast(names, title_shares, shares, times, seed, out)


@dataclass(frozen=True)
class _PairSolver:
    start: Start

    def __call__(self, pairs: Sequence[Pair]) -> list[float]:
        now = self.start.tournament(Roller(seeded(0), recording=False))
        return [solve(now.contest(pair), self.start.under_way.get(pair)).win for pair in pairs]


def _solve_pairs(start: Start, pairs: list[Pair], workers: Workers) -> dict[Pair, float]:
    """The first side's chance, for each pair in either order."""
    pairs = [(b, a) if (b, a) in start.under_way else (a, b) for a, b in pairs]
    tasks = [pairs[at : at + 32] for at in range(0, len(pairs), 32)]
    solved = (
        win for some in workers.map("Solving pairs", _PairSolver(start), tasks) for win in some
    )
    wins = dict(zip(pairs, solved, strict=True))
    return wins | {(b, a): 1 - win for (a, b), win in wins.items()}


def _grid(now: AnyTournament, names: list[str], wins: Mapping[Pair, float]) -> Any:
    """One who is unfit or has withdrawn loses to anyone who isn't."""
    grid = np.array([[wins.get((a, b), 0.5) for b in names] for a in names])
    gone = np.array([bool(now.unfit(name)) + (name in now.withdrawn) for name in names])
    return np.where(gone[:, None] | gone, (1 + np.sign(gone - gone[:, None])) / 2, grid)
