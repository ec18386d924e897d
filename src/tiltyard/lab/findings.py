"""What a balance study finds, in a form that serves any game, the terminal and the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.engine.contest import COIN
from tiltyard.solver import Solution
from tiltyard.solver.matrix import Floats, solve_game, workspace
from tiltyard.text import listing

GAIN = 1e-9  # less than this is rounding


@dataclass(frozen=True)
class Measure:
    title: str
    meaning: str
    values: dict[str, float]
    unit: str = "%"  # shares; any other unit is counted in whole numbers

    def text(self, label: str) -> str:
        if label not in self.values:
            return "-"
        return percent(self.values[label]) if self.unit == "%" else f"{self.values[label]:,.0f}"


@dataclass(frozen=True)
class Pick:
    """One part of the equilibrium mix."""

    name: str
    share: float
    sheet: str


@dataclass(frozen=True)
class Findings:
    """Under one set of house rules. Every figure is exact."""

    label: str
    scope: str
    mix: list[Pick]  # most used first
    wins: list[list[float]]  # among the mix, the chance that the row beats the column
    best_reply: float  # the most that anything wins against the mix; an equilibrium gives 0.5
    unused: dict[str, list[str]]
    measures: dict[str, Measure]
    # Where a choice has two parts: by one and then the other, its chance against the mix.
    choices: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def coin(self) -> float:
        """How often the judge's coin decides, when the mix meets itself."""
        return self.measures["endings"].values.get(COIN, 0.0)

    def never(self) -> list[tuple[str, str]]:
        return [(kind, listing(names) if names else "none") for kind, names in self.unused.items()]


def equilibrium(wins: Floats) -> dict[int, float]:
    """The rows that a symmetric game's equilibrium uses, with their shares, most used first."""
    size = len(wins)
    mixes = np.empty((2, size))
    solve_game(wins, size, size, mixes, *workspace(size))
    used = [row for row in np.argsort(-mixes[0], kind="stable").tolist() if mixes[0, row] > GAIN]
    return {row: float(mixes[0, row] / mixes[0, used].sum()) for row in used}


def endings(meetings: Sequence[tuple[float, Solution]]) -> Measure:
    """From each pairing's share and solution."""
    ways: dict[str, float] = {}
    for share, solution in meetings:
        for (_, how), chance in solution.endings().items():
            ways[how] = ways.get(how, 0.0) + share * chance
    meaning = "When the mix meets itself. Where the rules give no winner, the judge tosses a coin."
    return Measure("What decides", meaning, largest_first(ways, over=1e-12))


def largest_first(values: Mapping[str, float], over: float = -1.0) -> dict[str, float]:
    ranked = sorted(values, key=lambda name: -round(values[name], 9))
    return {name: values[name] for name in ranked if values[name] > over}
