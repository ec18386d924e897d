"""Title chances, and the chance of reaching each round."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from typing import Any

import numpy as np

from tiltyard import rulesets
from tiltyard.api.odds import percent
from tiltyard.api.play import MAX_TIMES, check_times, some_seed
from tiltyard.api.sheets import rules_of
from tiltyard.dice import QuietRoller
from tiltyard.engine import Block, Clash, Gauntlet, Knockout, Line, Pair, Position, Table
from tiltyard.engine.game import AnyTournament
from tiltyard.engine.schedule import round_name
from tiltyard.errors import Refused
from tiltyard.lab import brackets
from tiltyard.lab.estimates import Estimate
from tiltyard.lab.knockouts import Round, survivors
from tiltyard.lab.sampling import TITLE, Counted, Sampler, Start
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet
from tiltyard.solver import solve
from tiltyard.solver.compiling import always_compile
from tiltyard.solver.matrix import Floats
from tiltyard.text import plural

FEWEST_TIMES = 50
MOST_UNDRAWN = 12  # entrants whose every draw can be summed
MATCHES_A_TASK = 140
USUAL_MATCHES = 28_000  # by default
WITH_BOTS = 10_500  # or where bots plan between matches, which takes longer
LONG_MATCHES = 2000  # worth starting other processes for at once
FIRST_TASKS = 8  # before it is judged how many a margin needs
NARROWEST = 0.001  # the margin that the most tournaments allowed can always reach

_KNOCKOUT_ROUND = re.compile(r"(?i)(finals?|round of [0-9]+)$")


@dataclass(frozen=True)
class Forecast:
    names: list[str]
    estimates: dict[str, list[Estimate]]  # by round to come and last the title, for each name
    out: tuple[str, ...] = ()  # those whose chance is over
    times: int | None = None  # tournaments sampled; None if it is exact
    seed: int | None = None
    within: float | None = None  # the margin that was sampled for

    @property
    def title(self) -> list[float]:
        return [one.chance for one in self.estimates[TITLE]]

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """The title's, at 95%."""
        return [one[1:] for one in self.estimates[TITLE]]

    @property
    def rounds(self) -> dict[str, list[float]]:
        """Each entrant's chance of being in each round to come."""
        stages = (stage for stage in self.estimates if stage != TITLE)
        return {stage: [one.chance for one in self.estimates[stage]] for stage in stages}

    @property
    def exact(self) -> bool:
        return self.times is None

    @property
    def method(self) -> str:
        return "exact" if self.times is None else f"sampled from {plural(self.times, 'tournament')}"

    def ranking(self) -> list[int]:
        """The places in `names` of those still in, likeliest first."""
        still = (at for at, name in enumerate(self.names) if name not in self.out)
        return sorted(still, key=self.title.__getitem__, reverse=True)

    def blocks(self) -> list[Block]:
        columns = {"Name": self.names}
        columns |= {
            stage: [percent(x.chance) for x in some] for stage, some in self.estimates.items()
        }
        notes = []
        if not self.exact:
            columns["95% interval"] = [f"{low:.1%} to {high:.1%}" for low, high in self.intervals]
        if self.within:
            points = f"{100 * self.within:g} point{'s' * (self.within != 0.01)}"
            notes.append(Line("note", f"Sampled for a margin of {points} on each title."))
        if self.rounds and not self.exact:
            every = (x for stage in self.rounds for x in self.estimates[stage])
            margin = max(x.margin for x in every)
            notes.append(
                Line("note", f"The rounds' intervals reach {100 * margin:.1f} points at most.")
            )
        rows = tuple(tuple(column[at] for column in columns.values()) for at in self.ranking())
        return [Table(f"Chances ({self.method})", tuple(columns), rows), *notes]

    def to_json(self) -> dict[str, Any]:
        return {
            "names": self.names,
            "title": self.title,
            "intervals": self.intervals,
            "rounds": self.rounds,
            "round_intervals": {x: [one[1:] for one in self.estimates[x]] for x in self.rounds},
            "exact": self.exact,
            "times": self.times,
            "seed": self.seed,
            "within": self.within,
        }


def forecast(
    sheets: Sequence[Sheet],
    times: int | None = None,
    *,
    within: float | None = None,
    seed: int | None = None,
    pairings: Sequence[str | None] | None = None,
    workers: Workers | None = None,
    **changes: Any,
) -> Forecast:
    """Chances in the tournament that `play` plays. If they can be exact, nothing is sampled.

    `within=0.01`, in place of `times`, samples until every title is known within a point.
    """
    rules, house = rules_of(sheets, changes)
    sheets = rules.field_of(sheets, house)
    return _forecast(Start(sheets, house, pairings), times, within, seed, workers)


def forecast_from(
    tournament: AnyTournament,
    times: int | None = None,
    *,
    within: float | None = None,
    under_way: Mapping[Pair, Position] = {},
    seed: int | None = None,
    workers: Workers | None = None,
) -> Forecast:
    """Chances in a tournament as it stands, with bots in place of everyone's secret orders."""
    sheets = {name: sheet.public() for name, sheet in tournament.sheets.items()}
    stored = tournament.model_copy(update={"sheets": sheets}).model_dump_json()
    start = Start(list(sheets.values()), tournament.house, None, stored, under_way)
    return _forecast(start, times, within, seed, workers)


def _forecast(
    start: Start, times: int | None, within: float | None, seed: int | None, workers: Workers | None
) -> Forecast:
    if times is not None:
        check_times(times)
    if times is not None and within is not None:
        raise Refused("give a number of tournaments or a margin, not both")
    if within is not None and not NARROWEST <= within < 0.5:
        raise Refused(
            f"a margin is at least {NARROWEST:.1%} and under 50%; 1% or 0.01 is one point"
        )
    workers = workers or Workers(1)
    now = start.tournament(QuietRoller(0))  # any draw shows the shape
    names = list(now.sheets)
    remaining = [now.champion] if start.stored and now.champion else now.remaining()
    out = tuple(name for name in names if start.stored and name not in remaining)
    if len(out) == len(names) - 1:
        return Forecast(names, {TITLE: [Estimate.exact(float(x not in out)) for x in names]}, out)
    if chances := _exact(start, now, remaining, workers):
        estimates = {x: list(map(Estimate.exact, some.tolist())) for x, some in chances.items()}
        return Forecast(names, estimates, out)
    matches = start.matches(len(names) - len(out))
    usual = WITH_BOTS if now.rules.hooks.bot else USUAL_MATCHES
    times, seed = times or max(usual // max(matches, 7), FEWEST_TIMES), some_seed(seed)
    sampled, times = _sampled(start, now, matches, times, within, seed, workers)
    estimates = {
        stage: [
            Estimate.exact(0.0) if x in out else one for x, one in zip(names, some, strict=True)
        ]
        for stage, some in sampled.items()
    }
    return Forecast(names, estimates, out, times, seed, within)


def _exact(
    start: Start, now: AnyTournament, remaining: list[str], workers: Workers
) -> dict[str, Floats] | None:
    names, schedule = list(now.sheets), now.schedule
    is_drawn = bool(start.stored or start.pairings)
    if now.carries_over or now.champion or now.modifiers:
        return None
    if isinstance(schedule, Gauntlet) and not now.withdrawn:
        pairs = [(schedule.entrants[0], name) for name in schedule.entrants[1:]]
        return {
            TITLE: brackets.gauntlet(
                schedule, names, _grid(now, _solve_pairs(start, pairs, workers))
            )
        }
    if not isinstance(schedule, Knockout) or not (is_drawn or len(names) <= MOST_UNDRAWN):
        return None
    wins = _grid(now, _solve_pairs(start, list(combinations(remaining, 2)), workers))
    title, reach = (
        brackets.drawn(schedule, names, wins) if is_drawn else brackets.undrawn(schedule, wins)
    )
    return reach | {TITLE: title}


def _sampled(
    start: Start,
    now: AnyTournament,
    matches: int,
    times: int,
    within: float | None,
    seed: int,
    workers: Workers,
) -> tuple[dict[str, list[Estimate]], int]:
    """The estimates, and how many tournaments they took."""
    names, table = list(now.sheets), None
    if not now.carries_over and 5 * len(names) ** 2 < times * matches:  # a solve costs ten matches
        table = _solve_pairs(start, list(combinations(names, 2)), workers)
    kind = now.rules.contest
    known = table is not None or (isinstance(kind, type) and issubclass(kind, Clash))
    weighs = known and isinstance(now.schedule, Knockout)
    size = max(MATCHES_A_TASK // matches, 1)
    sampler = Sampler(start, seed, weighs, table)
    counted: list[Counted] = []
    done, times = 0, max(FIRST_TASKS * size, FEWEST_TIMES) if within else times
    # A chance's spread is seldom under a tenth, so a margin takes at least this many.
    if now.carries_over and matches * ((0.2 / within) ** 2 if within else times) > LONG_MATCHES:
        workers.enlist()
    while True:
        tasks = [range(at, min(at + size, times)) for at in range(done, times, size)]
        counted += workers.map("Playing", sampler, tasks)
        estimates = _estimates(start, now, counted, times, weighs)
        widest = max(one.margin for one in estimates[TITLE])
        if not within or widest <= within or times == MAX_TIMES:
            return estimates, times
        # A margin shrinks faster than the root of the count while that is small, so go part way.
        wanted = times * (widest / within) ** 2
        done, times = (
            times,
            min(times + ceil(min(0.7 * (wanted - times), times) / size) * size, MAX_TIMES),
        )


def _estimates(
    start: Start, now: AnyTournament, counted: list[Counted], times: int, weighs: bool
) -> dict[str, list[Estimate]]:
    names = list(now.sheets)
    if weighs:
        parts = list(zip(*(one.rounds for one in counted), strict=True))
        rounds = [Round(*map(np.concatenate, zip(*some, strict=True))) for some in parts]
        undrawn = not (start.stored or start.pairings)
        through = survivors(rounds[len(now.schedule.rounds) - 1 :], len(names), undrawn)
        stages = [round_name(2**left) for left in range(len(through) - 1, 0, -1)] + [TITLE]
        return dict(zip(stages, through, strict=True))
    counts = sum((one.counts for one in counted), Counter[tuple[str, str]]())
    begun = {fixture.round for fixture in now.fixtures()}
    stages = [
        stage
        for stage in dict.fromkeys(stage for stage, _ in counts)
        if stage not in begun and _KNOCKOUT_ROUND.search(stage)
        if any(counts[stage, name] < times for name in names)
    ]
    return {
        stage: [Estimate.sampled(counts[stage, name] / times, times) for name in names]
        for stage in (*stages, TITLE)
    }


@dataclass(frozen=True)
class _PairSolver:
    start: Start

    def __call__(self, pairs: Sequence[Pair]) -> list[float]:
        always_compile()
        now = self.start.tournament(QuietRoller(0))
        return [solve(now.contest(pair), self.start.under_way.get(pair)).win for pair in pairs]


def _solve_pairs(start: Start, pairs: list[Pair], workers: Workers) -> dict[Pair, float]:
    """The first side's chance, for each pair in either order."""
    if rulesets.get(start.house.rules).symmetric:
        pairs = [(b, a) if (b, a) in start.under_way else (a, b) for a, b in pairs]
    else:
        pairs = [*pairs, *((b, a) for a, b in pairs)]
    tasks = [pairs[at : at + 32] for at in range(0, len(pairs), 32)]
    solved = (
        win for some in workers.map("Solving pairs", _PairSolver(start), tasks) for win in some
    )
    wins = dict(zip(pairs, solved, strict=True))
    return {(b, a): 1 - win for (a, b), win in wins.items()} | wins


def _grid(now: AnyTournament, wins: Mapping[Pair, float]) -> Floats:
    """One who is unfit or has withdrawn loses to anyone who isn't."""
    names = list(now.sheets)
    grid = np.array([[wins.get((a, b), 0.5) for b in names] for a in names])
    gone = np.array([bool(now.unfit(name)) + (name in now.withdrawn) for name in names])
    return np.where(gone[:, None] | gone, (1 + np.sign(gone - gone[:, None])) / 2, grid)
