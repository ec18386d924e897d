"""What a balance study finds, in a form that serves any game, the terminal and the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.engine import Table
from tiltyard.engine.contest import COIN
from tiltyard.sheets import Sheet
from tiltyard.solver import Solution
from tiltyard.solver.matrix import Floats, solve_game, workspace
from tiltyard.text import listing

GAIN = 1e-9  # less than this is rounding
RIVALS = 7  # in a study's tournaments
EVEN = 1 / (RIVALS + 1)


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
class TitleChance:
    """How a sheet does in whole tournaments against a field from the mix, with a 95% interval."""

    role: str
    name: str
    sheet: str
    title: float
    low: float
    high: float

    def in_words(self) -> str:
        interval = f" (95% interval {self.low:.1%} to {self.high:.1%})"
        return percent(self.title) + interval * (self.low != self.high)


@dataclass(frozen=True)
class Findings:
    """Under one set of house rules. Every figure is exact, except perhaps in `titles`."""

    label: str
    scope: str
    mix: list[Pick]  # most used first
    wins: list[list[float]]  # among the mix, the chance that the row beats the column
    best_reply: float  # the most that anything wins against the mix; an equilibrium gives 0.5
    unused: dict[str, list[str]]
    measures: dict[str, Measure]
    # Where a choice has two parts: by one and then the other, its chance against the mix.
    choices: dict[str, dict[str, float]] = field(default_factory=dict)
    titles: list[TitleChance] = field(default_factory=list)
    # By name, the mix's sheets and then others that are worth trying for the title.
    entrants: dict[str, Sheet] = field(default_factory=dict, compare=False)

    @property
    def exact(self) -> bool:
        return all(one.low == one.high for one in self.titles)

    @property
    def coin(self) -> float:
        """How often the judge's coin decides, when the mix meets itself."""
        return self.measures["endings"].values.get(COIN, 0.0)

    def title_table(self) -> Table:
        rows: tuple[tuple[str, ...], ...] = tuple(
            (x.role, percent(x.title), f"{x.low:.1%} to {x.high:.1%}", x.name) for x in self.titles
        )
        method = "exact" if self.exact else "sampled"
        head: tuple[str, ...] = ("", "Title", "95% interval", "Choice")
        if self.exact:
            head, rows = (*head[:2], head[3]), tuple((*row[:2], row[3]) for row in rows)
        caption = f"Titles taken from {RIVALS} of the mix ({method}; an even share is {EVEN:.1%})"
        return Table(caption, head, rows)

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
