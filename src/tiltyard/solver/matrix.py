"""The matrix game at a secret choice."""

import numpy as np
from numpy.typing import NDArray

from tiltyard.solver.compiling import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

TOLERANCE = 1e-13


@compiled()
def workspace(size: int) -> tuple[Floats, Ints]:
    """Room for `solve_game`, so that a loop of games allocates once."""
    return np.empty((size + 1, size + 1)), np.empty((2, size), np.int64)


@compiled(error_model="numpy")
def solve_game(
    wins: Floats, rows: int, columns: int, mixes: Floats, table: Floats, labels: Ints
) -> float:
    """The value of the top left of `wins`, which the row player wants high and the other low.

    Writes each side's best mix into `mixes[side]`.
    """
    floor, floor_row = -1.0, 0
    for row in range(rows):
        worst = 2.0
        for column in range(columns):
            worst = min(worst, wins[row, column])
        if worst > floor + TOLERANCE:
            floor, floor_row = worst, row
    ceiling, ceiling_column = 2.0, 0
    for column in range(columns):
        best = -1.0
        for row in range(rows):
            best = max(best, wins[row, column])
        if best < ceiling - TOLERANCE:
            ceiling, ceiling_column = best, column
    mixes[:] = 0.0
    if ceiling - floor <= 100 * TOLERANCE:  # a saddle point: most games have one
        mixes[0, floor_row] = mixes[1, ceiling_column] = 1.0
        return floor
    return _simplex(wins, rows, columns, mixes, table, labels)


@compiled(error_model="numpy")
def _simplex(
    wins: Floats, rows: int, columns: int, mixes: Floats, table: Floats, labels: Ints
) -> float:
    low, high = 2.0, -1.0
    for row in range(rows):
        for column in range(columns):
            low, high = min(low, wins[row, column]), max(high, wins[row, column])
    # Stretched to run from 1 to 2, so that the value is positive and near-ties stay apart.
    for row in range(rows):
        for column in range(columns):
            table[row, column] = 1.0 + (wins[row, column] - low) / (high - low)
        table[row, columns] = 1.0
        labels[0, row] = columns + row
    for column in range(columns):
        table[rows, column] = -1.0
        labels[1, column] = column
    table[rows, columns] = 0.0
    while True:
        # Bland's rule, the lowest label first, never cycles.
        enter = -1
        for column in range(columns):
            if table[rows, column] < -1e-11 and (enter < 0 or labels[1, column] < labels[1, enter]):
                enter = column
        if enter < 0:
            break
        leave, least = -1, np.inf
        for row in range(rows):
            if table[row, enter] > 1e-11:
                ratio = table[row, columns] / table[row, enter]
                if ratio < least or (ratio == least and labels[0, row] < labels[0, leave]):
                    leave, least = row, ratio
        _pivot(table, rows, columns, leave, enter)
        labels[0, leave], labels[1, enter] = labels[1, enter], labels[0, leave]
    value = 1.0 / table[rows, columns]
    for column in range(columns):
        if labels[1, column] >= columns:
            mixes[0, labels[1, column] - columns] = max(table[rows, column] * value, 0.0)
    for row in range(rows):
        if labels[0, row] < columns:
            mixes[1, labels[0, row]] = max(table[row, columns] * value, 0.0)
    return float(low + (value - 1.0) * (high - low))


@compiled(error_model="numpy", inline="always")
def _pivot(table: Floats, rows: int, columns: int, leave: int, enter: int) -> None:
    inverse = 1.0 / table[leave, enter]
    table[leave, enter] = 1.0
    for column in range(columns + 1):
        table[leave, column] *= inverse
    for row in range(rows + 1):
        if row != leave:
            factor = table[row, enter]
            table[row, enter] = 0.0
            for column in range(columns + 1):
                table[row, column] -= factor * table[leave, column]
