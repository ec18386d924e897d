"""Value iteration at one pair of counts, compiled. A value is the first side's chance less a half.

A round chooses the best play at every node, and then follows those choices for many sweeps,
which cost far less than choosing does.
"""

from typing import Any

import numpy as np

from tiltyard.solver.compiling import compiled
from tiltyard.solver.matrix import Floats, solve_game, workspace
from tiltyard.solver.pieces import Arrays

# Each step takes a value this little towards a half, so that a side that is winning never
# prefers an equal option that only puts off the end.
DISCOUNT = 1 - 1e-11
BOLD_ROUNDS = 30  # following choices far can go in circles, so after these it is done ever less

_signed: Any = np.int64  # compiled code's `int` leaves an unsigned number unsigned


@compiled(error_model="numpy")
def settle(arrays: Arrays, values: Floats, tolerance: float, most_sweeps: int) -> bool:
    """Bring the nodes' values to those of best play, given the exits'. False if it takes long."""
    weights = np.empty(len(arrays.links))
    rounds, patience, finest = 0, most_sweeps // (2 * BOLD_ROUNDS), tolerance
    while most_sweeps > 0:
        gain = choose(arrays, values, weights)
        for place in np.flatnonzero(endless(arrays, weights, len(values))):
            gain, values[place] = max(gain, abs(values[place])), 0.0
        if gain <= finest:
            return True
        rounds, most_sweeps = rounds + 1, most_sweeps - 10
        if rounds > BOLD_ROUNDS:
            patience //= 2
        enough = max(gain * min(max(gain, 1e-3), 0.03), finest / 4)
        for sweep in range(patience):
            most_sweeps -= 1
            # Where values creep, a small change leaves them further from the truth.
            finest = min(finest, max(tolerance * 50 / (sweep + 1), 1e-14))
            if _follow(arrays, values, weights) <= enough:
                break
    return False


@compiled(error_model="numpy")
def choose(arrays: Arrays, values: Floats, weights: Floats) -> float:
    """Play each node's piece best, and write each link's chance. Returns the largest change."""
    nodes, steps, games, cell_starts, chances, targets, link_starts, links, _ = arrays
    widest = _signed(games[:, 1:3].max())
    wins, mixes = np.empty((widest, widest)), np.empty((2, widest))
    table, labels = workspace(widest)
    shares = np.empty(len(cell_starts))  # how often each pair of options is played
    picked = np.empty(len(games), np.int64)  # the one pair, where only one side chooses
    flow, change = np.zeros(len(values)), 0.0
    for node in range(len(nodes) - 1, -1, -1):
        for slot in range(nodes[node, 2]):
            values[slot] = values[nodes[node, 1] + slot]
        value, place = 0.0, games[0, 0]
        for step in range(nodes[node, 3], nodes[node, 4]):
            game = steps[step]
            place, rows, columns = games[game, 0], games[game, 1], games[game, 2]
            first, secret = games[game, 3], rows > 1 and columns > 1
            sign, best, pick = 1.0 if rows > 1 else -1.0, -1.0, -1
            for cell in range(first, first + rows * columns):
                win = 0.0
                for edge in range(cell_starts[cell], cell_starts[cell + 1]):
                    win += chances[edge] * values[targets[edge]]
                if secret:
                    wins[(cell - first) // columns, (cell - first) % columns] = win
                elif sign * win > best:
                    best, pick = sign * win, _signed(cell)
            value, picked[game] = sign * best, pick
            if secret:
                value = solve_game(wins, _signed(rows), _signed(columns), mixes, table, labels)
                for row in range(rows):
                    for column in range(columns):
                        shares[first + row * columns + column] = mixes[0, row] * mixes[1, column]
            values[place] = value
        change = max(change, abs(DISCOUNT * value - values[nodes[node, 0]]))
        values[nodes[node, 0]] = DISCOUNT * value

        flow[place] = 1.0
        for step in range(_signed(nodes[node, 4]) - 1, _signed(nodes[node, 3]) - 1, -1):
            game = steps[step]
            arriving, flow[games[game, 0]] = flow[games[game, 0]], 0.0
            pick = picked[game]
            if pick >= 0:
                for edge in range(cell_starts[pick], cell_starts[pick + 1]):
                    flow[targets[edge]] += arriving * chances[edge]
                continue
            for cell in range(games[game, 3], games[game, 3] + games[game, 1] * games[game, 2]):
                share = arriving * shares[cell]
                if share:
                    for edge in range(cell_starts[cell], cell_starts[cell + 1]):
                        flow[targets[edge]] += share * chances[edge]
        for link in range(link_starts[node], link_starts[node + 1]):
            weights[link], flow[links[link]] = flow[links[link]], 0.0
    return change


@compiled(error_model="numpy", fastmath=True)
def _follow(arrays: Arrays, values: Floats, weights: Floats) -> float:
    """One sweep with the choices as they are. Returns the largest change."""
    nodes, starts, linked, change = arrays.nodes, arrays.link_starts, arrays.linked, 0.0
    for node in range(len(nodes) - 1, -1, -1):
        value = 0.0
        for link in range(starts[node], starts[node + 1]):
            value += weights[link] * values[linked[link]]
        change = max(change, abs(DISCOUNT * value - values[nodes[node, 0]]))
        values[nodes[node, 0]] = DISCOUNT * value
    return change


@compiled()
def endless(arrays: Arrays, weights: Floats, size: int) -> Floats:
    """1 at the place of each node from which these choices never lead to an exit."""
    nodes, starts, linked = arrays.nodes, arrays.link_starts, arrays.linked
    stuck, freed = np.zeros(size), True
    for node in range(len(nodes)):
        stuck[nodes[node, 0]] = 1.0
    while freed:
        freed = False
        for node in range(len(nodes) - 1, -1, -1):
            if stuck[nodes[node, 0]]:
                for link in range(starts[node], starts[node + 1]):
                    if weights[link] and not stuck[linked[link]]:
                        stuck[nodes[node, 0]], freed = 0.0, True
                        break
    return stuck


@compiled()
def carry(arrays: Arrays, values: Floats, mass: Floats) -> float:
    """Move the chances in `mass` from the nodes to the exits. Returns what never gets there."""
    nodes, starts, linked = arrays.nodes, arrays.link_starts, arrays.linked
    weights = np.empty(len(linked))
    choose(arrays, values.copy(), weights)
    stuck, lost, moved = endless(arrays, weights, len(values)), 0.0, 1.0
    while moved > 1e-15:
        moved = 0.0
        for node in range(len(nodes)):
            here, mass[nodes[node, 0]] = mass[nodes[node, 0]], 0.0
            if stuck[nodes[node, 0]]:
                lost += here
            elif here:
                moved += here
                for link in range(starts[node], starts[node + 1]):
                    mass[linked[link]] += here * weights[link]
    return lost
