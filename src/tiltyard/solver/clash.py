"""Best play in a clash: backward induction over its tables, in compiled loops."""

from collections import defaultdict
from typing import Any

import numpy as np
from numba import njit

from tiltyard.engine import Clash
from tiltyard.solver.clash_tables import blow_table, shape_of
from tiltyard.solver.matrix import Floats, Ints, solve_game, workspace
from tiltyard.solver.solution import Endings, Solution


class ClashSolution(Solution):
    def __init__(self, contest: Clash[Any, Any, Any], start: Any) -> None:
        self.stances = contest.rules.stances
        self.shape = shape_of(contest.rules, contest.shape, start)
        first, second = (np.array(contest.postures(side), np.int64) for side in (0, 1))
        plans = np.array((contest.plan(0), contest.plan(1)), np.int64)
        self.joint = joint_chances(first, second, *blow_table(contest.rules)[0])
        self.win, self.mixes = induce(self.joint, plans, *self.shape.table)

    def endings(self) -> Endings:
        table = self.shape.table
        reached = _reach(self.joint, self.mixes, table.after, table.postures, len(table.payoffs))
        endings: Endings = defaultdict(float)
        for lottery, share in zip(self.shape.endings, reached.tolist(), strict=False):
            for verdict, chance in lottery:
                endings[verdict.winner, verdict.how] += share * chance
        return dict(endings)

    def mix(self, state: Any, side: int) -> dict[str, float]:
        shares = self.mixes[self.shape.places[state], side].tolist()
        return dict(zip(self.stances, shares, strict=True))


@njit(cache=True)
def _margins(numbers: Ints, weights: Ints, stances: Ints) -> Ints:
    """[striker or target, posture, stance, margin]: what a side adds to each margin."""
    parts = np.zeros((2, len(numbers), len(stances), weights.shape[1]), np.int64)
    for role, posture, stance, margin in np.ndindex(parts.shape):
        for number in range(numbers.shape[1]):
            amount = numbers[posture, number] + stances[stance, number]
            parts[role, posture, stance, margin] += weights[role, margin, number] * amount
    return parts


@njit(cache=True, fastmath=True)
def joint_chances(
    first: Ints, second: Ints, weights: Ints, stances: Ints, spans: Ints, chances: Floats
) -> Floats:
    """[first's posture, second's posture, pair of blows, pair of stances]."""
    count, blows = len(stances), chances.shape[1]
    ours, theirs = _margins(first, weights, stances), _margins(second, weights, stances)
    joint = np.empty((len(first), len(second), blows * blows, count * count))
    for a, b, row, column in np.ndindex((len(first), len(second), count, count)):
        given = taken = 0
        for margin in range(len(spans)):
            low, high = spans[margin, 0], spans[margin, 1]
            give = ours[0, a, row, margin] + theirs[1, b, column, margin]
            take = theirs[0, b, column, margin] + ours[1, a, row, margin]
            given = given * (high - low + 1) + min(max(give, low), high) - low
            taken = taken * (high - low + 1) + min(max(take, low), high) - low
        for x in range(blows):
            for y in range(blows):
                chance = chances[given, x] * chances[taken, y]
                joint[a, b, x * blows + y, row * count + column] = chance
    return joint


@njit(cache=True, fastmath=True)
def induce(
    joint: Floats, plans: Ints, after: Ints, postures: Ints, situations: Ints, payoffs: Floats
) -> tuple[float, Floats]:
    """The first side's chance at the start, and the mixes by [state, side, stance]."""
    states, cells = len(after), joint.shape[3]
    count = round(cells**0.5)
    values = np.empty(len(payoffs) + states)
    values[: len(payoffs)] = payoffs
    mixes = np.empty((states, 2, count))
    flat = np.empty(cells)
    wins = flat.reshape(count, count)
    table, labels = workspace(count)
    for state in range(states):
        a, b = postures[state, 0], postures[state, 1]
        flat[:] = 0.0
        for blows in range(after.shape[1]):
            value = values[after[state, blows]]
            if value:
                for cell in range(cells):
                    flat[cell] += value * joint[a, b, blows, cell]
        # An ordered stance is moved to the front, and the game cut down to it.
        row, column = plans[0, situations[state, 0]], plans[1, situations[state, 1]]
        for other in range(count if row > 0 else 0):
            wins[0, other] = wins[row, other]
        for other in range(count if column > 0 else 0):
            wins[other, 0] = wins[other, column]
        rows, columns = count if row < 0 else 1, count if column < 0 else 1
        values[len(payoffs) + state] = solve_game(wins, rows, columns, mixes[state], table, labels)
        if row > 0:
            mixes[state, 0, 0], mixes[state, 0, row] = 0.0, 1.0
        if column > 0:
            mixes[state, 1, 0], mixes[state, 1, column] = 0.0, 1.0
    return values[-1], mixes


@njit(cache=True, fastmath=True)
def _reach(joint: Floats, mixes: Floats, after: Ints, postures: Ints, endings: int) -> Floats:
    """How often each ending and state is reached, when both sides play their mixes."""
    count = mixes.shape[2]
    reached = np.zeros(endings + len(after))
    reached[-1] = 1.0
    for state in range(len(after) - 1, -1, -1):
        chances = joint[postures[state, 0], postures[state, 1]]
        for row, column in np.ndindex((count, count)):
            share = reached[endings + state] * mixes[state, 0, row] * mixes[state, 1, column]
            if share:
                for blows in range(after.shape[1]):
                    reached[after[state, blows]] += share * chances[blows, row * count + column]
    return reached
