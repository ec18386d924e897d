"""Backward induction over a clash's tables, in compiled loops."""

import numpy as np

from tiltyard.solver.compiling import compiled
from tiltyard.solver.matrix import Floats, Ints, solve_game, workspace

Blows = tuple[Ints, Ints, Floats]  # a BlowTable's stances, spans and chances
Games = tuple[Ints, Ints, Ints, Floats]  # plain tuples, which Numba takes in faster
Paths = tuple[Ints, Ints, Floats]  # a Shape's game_of, after and tosses
Room = tuple[Floats, Floats, Floats, Floats, Floats, Floats, Ints]


@compiled(nogil=True)
def solve_variants(
    parts: Ints, racks: Ints, second: Ints, plans: Ints, blows: Blows, games: Games
) -> Floats:
    """The first side's chance with each rack, which lists its postures as rows of `parts`."""
    parts = _clamped(parts, second, blows[0], blows[1])
    same = _first_equal(parts)
    held = racks.shape[1]
    racks = same[racks.ravel()].reshape(-1, held)
    room = _room(held, len(second), blows, games)
    first = np.empty((held, parts.shape[1]), np.int64)
    wins = np.empty(len(racks))
    for at, twin in enumerate(_first_equal(racks)):
        if twin == at:
            for posture in range(len(first)):
                for part in range(parts.shape[1]):
                    first[posture, part] = parts[racks[at, posture], part]
            wins[at] = _induce(first, second, plans, blows, games, room)
        wins[at] = wins[twin]
    return wins


def _pair_steps(first: Ints, second: Ints, plans: Ints, blows: Blows, games: Games) -> int:
    rows, terms, _, payoffs = games
    return len(blows[0]) ** 2 * (10 * len(rows) + len(terms) + payoffs.size)


@compiled(steps=_pair_steps)
def solve_pair(
    first: Ints, second: Ints, plans: Ints, blows: Blows, games: Games
) -> tuple[float, Floats, Floats]:
    """The first side's chance, the chances of the blows, and the mixes by [game, side, stance]."""
    room = _room(len(first), len(second), blows, games)
    return _induce(first, second, plans, blows, games, room), room[0], room[3]


@compiled()
def draw_pair(
    numbers: Ints,
    held: int,
    weights: Ints,
    plans: Ints,
    blows: Blows,
    games: Games,
    paths: Paths,
    point: float,
) -> tuple[float, int]:
    """The first side's chance, and the verdict at a point of a wheel of them.

    The first `held` rows of `numbers` are the first side's postures, and the rest the second's.
    """
    parts = np.zeros((len(numbers), weights.shape[1]), np.int64)
    for row, number, part in np.ndindex((len(numbers), len(weights), weights.shape[1])):
        parts[row, part] += numbers[row, number] * weights[number, part]
    win, struck, mixes = solve_pair(parts[:held], parts[held:], plans, blows, games)
    wheel = reach(struck, mixes, games[0], *paths)[0].cumsum()
    drawn = 0
    for end in wheel:
        drawn += end <= point * wheel[-1]
    return win, drawn


@compiled()
def _clamped(parts: Ints, second: Ints, stances: Ints, spans: Ints) -> Ints:
    """Parts cut off where more makes no difference against this side, so that more are equal."""
    clamped, margins = np.empty_like(parts), len(spans)
    for part in range(2 * margins):
        facing = (part + margins) % (2 * margins)
        most = stances[:, part].max() + stances[:, facing].max() + second[:, facing].max()
        least = stances[:, part].min() + stances[:, facing].min() + second[:, facing].min()
        low, high = spans[part % margins, 0] - most, spans[part % margins, 1] - least
        for row in range(len(parts)):
            clamped[row, part] = min(max(parts[row, part], low), high)
    return clamped


@compiled()
def _first_equal(rows: Ints) -> Ints:
    """For each row, the first that equals it. A hash table, several times as fast as sorting."""
    size = 1
    while size < 2 * len(rows):
        size *= 2
    slots, firsts = np.full(size, -1, np.int32), np.empty(len(rows), np.int64)
    for at in range(len(rows)):
        code = 0
        for column in range(rows.shape[1]):
            code = (code + rows[at, column]) * 0x2545F4914F6CDD1D
        slot = (code >> 32) & (size - 1)
        while slots[slot] >= 0:
            differ = False
            for column in range(rows.shape[1]):
                differ |= rows[slots[slot], column] != rows[at, column]
            if not differ:
                break
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot] = at
        firsts[at] = slots[slot]
    return firsts


@compiled()
def _room(ours: int, theirs: int, blows: Blows, games: Games) -> Room:
    count, kinds = len(blows[0]), blows[2].shape[1]
    table, labels = workspace(count)
    return (
        np.empty((ours, theirs, 2, kinds, count * count)),  # a side's chance of a blow, by stances
        np.empty((len(games[2]), count * count)),
        np.empty(len(games[0])),
        np.empty((len(games[0]), 2, count)),
        np.empty((count, count)),
        table,
        labels,
    )


@compiled(fastmath=True, error_model="numpy")
def _induce(
    first: Ints, second: Ints, plans: Ints, blows: Blows, games: Games, room: Room
) -> float:
    """Where the first side needs a posture that it wasn't given, it counts as having won."""
    stances, spans, chances = blows
    rows, terms, lots, payoffs = games
    struck, settled, values, mixes, wins, table, labels = room
    count, margins, kinds = len(stances), len(spans), chances.shape[1]
    cells = count * count
    flat = wins.reshape(cells)
    for a, b, row, column in np.ndindex((len(first), len(second), count, count)):
        given = taken = 0
        for ours in range(margins):
            low, high, theirs = spans[ours, 0], spans[ours, 1], ours + margins
            give = first[a, ours] + stances[row, ours] + second[b, theirs] + stances[column, theirs]
            take = first[a, theirs] + stances[row, theirs] + second[b, ours] + stances[column, ours]
            given = given * (high - low + 1) + min(max(give, low), high) - low
            taken = taken * (high - low + 1) + min(max(take, low), high) - low
        for blow in range(kinds):
            struck[a, b, 0, blow, row * count + column] = chances[given, blow]
            struck[a, b, 1, blow, row * count + column] = chances[taken, blow]
    for lot in range(len(lots)):
        a, b = lots[lot, 0], lots[lot, 1]
        for cell in range(cells):
            settled[lot, cell] = 0.0
        for x in range(kinds if a < len(first) else 0):
            for y in range(kinds):
                value = payoffs[lot, x, y]
                if value:
                    for cell in range(cells):
                        both = struck[a, b, 0, x, cell] * struck[a, b, 1, y, cell]
                        settled[lot, cell] += value * both
    for game in range(len(rows)):
        a, b, lot = rows[game, 0], rows[game, 1], rows[game, 4]
        if a >= len(first):
            values[game] = 1.0
            continue
        for cell in range(cells):
            flat[cell] = settled[lot, cell]
        for term in range(rows[game - 1, 5] if game else 0, rows[game, 5]):
            x, y, value = terms[term, 0], terms[term, 1], values[terms[term, 2]]
            for cell in range(cells):
                flat[cell] += value * struck[a, b, 0, x, cell] * struck[a, b, 1, y, cell]
        # An ordered stance is moved to the front, and the game cut down to it.
        row, column = plans[0, rows[game, 2]], plans[1, rows[game, 3]]
        for other in range(count if row > 0 else 0):
            wins[0, other] = wins[row, other]
        for other in range(count if column > 0 else 0):
            wins[other, 0] = wins[other, column]
        height, width = count if row < 0 else 1, count if column < 0 else 1
        values[game] = solve_game(wins, height, width, mixes[game], table, labels)
        if row > 0:
            mixes[game, 0, 0], mixes[game, 0, row] = 0.0, 1.0
        if column > 0:
            mixes[game, 1, 0], mixes[game, 1, column] = 0.0, 1.0
    return float(values[-1])


@compiled(steps=lambda struck, mixes, rows, game_of, after, _: 4 * after.size, fastmath=True)
def reach(
    struck: Floats, mixes: Floats, rows: Ints, game_of: Ints, after: Ints, tosses: Floats
) -> tuple[Floats, Floats]:
    """Each verdict's chance, and how often each side takes each stance on the way."""
    count, kinds, endings = mixes.shape[2], after.shape[1], int(tosses[-1, 0]) + 1
    reached, taken = np.zeros(endings + len(after)), np.zeros((2, count))
    reached[-1] = 1.0
    for state in range(len(after) - 1, -1, -1):
        if not reached[endings + state]:
            continue
        game = game_of[state]
        a, b = rows[game, 0], rows[game, 1]
        for row, column in np.ndindex((count, count)):
            share = reached[endings + state] * mixes[game, 0, row] * mixes[game, 1, column]
            if share:
                taken[0, row] += share
                taken[1, column] += share
                cell = row * count + column
                for x, y in np.ndindex((kinds, kinds)):
                    both = struck[a, b, 0, x, cell] * struck[a, b, 1, y, cell]
                    reached[after[state, x, y]] += share * both
    verdicts = np.zeros(int(tosses[:, 1].max()) + 1)
    for at in range(len(tosses)):
        verdicts[int(tosses[at, 1])] += reached[int(tosses[at, 0])] * tosses[at, 2]
    return verdicts, taken
