"""Which of many sheets is likeliest to take the title? All meet the same draws and dice, and the
worse half drops out of each heat, so that most tournaments go to the sheets that are hard to part.
"""

from collections.abc import Sequence
from math import ceil, log2
from statistics import fmean
from typing import Any, TypeVar

from tiltyard.api.play import MAX_TIMES, check_times
from tiltyard.lab.contender import Trial
from tiltyard.lab.estimates import Estimate
from tiltyard.lab.sampling import Start
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet

S = TypeVar("S", bound=Sheet)

USUAL_MATCHES = 49_000  # by default
MATCHES_A_TASK = 175
FEWEST_TIMES = 4  # for a sheet in a heat
TIMES_A_SHEET = 50  # of a race's tournaments, for each sheet that it lets in


class Race:
    """Shares out about `times` tournaments, and remembers them from one race to the next."""

    def __init__(
        self, rivals: Sequence[Sheet], house: Any, times: int | None, seed: int, workers: Workers
    ) -> None:
        if times is not None:
            check_times(times)
        matches = Start([*rivals, rivals[0]], house).matches(len(rivals) + 1)
        self.times = times or USUAL_MATCHES // max(matches, 7)
        self.trial, self.seed, self.workers = Trial(rivals, seed), seed, workers
        self.size = max(MATCHES_A_TASK // matches, 1)
        self.results: dict[Sheet, dict[int, float]] = {}  # by the tournament's number

    @property
    def played(self) -> int:
        return sum(map(len, self.results.values()))

    def leaders(self, stage: str, sheets: Sequence[S], share: float, keep: int) -> list[S]:
        """The best `keep`, for this share of the tournaments. If it is small, the last miss out."""
        room = max(int(share * self.times / TIMES_A_SHEET), keep + 1)
        return self._halve(stage, list(dict.fromkeys(sheets))[:room], share, keep, 0)[0]

    def final(self, sheets: Sequence[S], share: float, keep: int) -> list[tuple[S, Estimate]]:
        """In new tournaments, as the luck that brought a sheet this far would flatter it."""
        best, numbers = self._halve("Final", list(sheets), share, keep, 2 * MAX_TIMES)
        return [(one, Estimate.mean_of([self.results[one][n] for n in numbers])) for one in best]

    def _halve(
        self, stage: str, sheets: list[S], share: float, keep: int, first: int
    ) -> tuple[list[S], range]:
        heats = max(ceil(log2(len(sheets) / keep)), 0) + 1
        numbers = range(first, first)
        for heat in range(1, heats + 1):
            more = max(int(share * self.times / heats / len(sheets)), FEWEST_TIMES)
            numbers = range(first, numbers.stop + more)
            means = self._means(f"{stage}, heat {heat} of {heats}", sheets, numbers)
            sheets = sorted(sheets, key=means.__getitem__, reverse=True)
            sheets = sheets[: max(ceil(len(sheets) / 2), keep)]
        return sheets, numbers

    def _means(self, stage: str, sheets: list[S], numbers: range) -> dict[S, float]:
        tasks: list[tuple[Sheet, range]] = []
        for sheet in sheets:
            known = self.results.setdefault(sheet, {})
            new = numbers[sum(number in known for number in numbers) :]
            tasks += [(sheet, new[at : at + self.size]) for at in range(0, len(new), self.size)]
        for task, titles in zip(tasks, self.workers.map(stage, self.trial, tasks), strict=True):
            self.results[task[0]].update(zip(task[1], titles, strict=True))
        return {one: fmean(self.results[one][number] for number in numbers) for one in sheets}
