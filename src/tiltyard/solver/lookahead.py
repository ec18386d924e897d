"""One step ahead of a position: what each pair of answers leads to."""

from collections.abc import Callable, Iterator

from tiltyard.engine import Choices, Position, Verdict
from tiltyard.engine.match import AnyContest
from tiltyard.solver.counting import totals
from tiltyard.solver.explorer import Explorer


def following(
    contest: AnyContest, position: Position, choices: Choices, dice: Explorer
) -> Iterator[tuple[float, Position]]:
    """Each position that the step may lead to, with its chance."""
    unchanged = ((1.0, position.counts),)
    for chance, result, counts in dice.paths(contest.step, position.state, choices, dice):
        ways = totals(counts, position.counts, contest.counters) if counts else unchanged
        for share, after in ways:
            if type(result) is Verdict:
                yield chance * share, Position(None, after, verdict=result)
            else:
                yield chance * share, Position(result, after)


def win_after(
    contest: AnyContest,
    position: Position,
    choices: Choices,
    dice: Explorer,
    win_at: Callable[[Position], float],
) -> float:
    """The first side's chance once these answers are given."""
    win = again = 0.0
    for chance, after in following(contest, position, choices, dice):
        if after.verdict:
            win += chance * (1 - after.verdict.winner)
        elif choices == (None, None) and after[:2] == position[:2]:  # a tie is rolled again
            again += chance
        else:
            win += chance * win_at(after)
    return win / (1 - again)
