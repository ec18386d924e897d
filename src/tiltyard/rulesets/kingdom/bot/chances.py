"""The chance in any joust, near enough and at once: a bot weighs hundreds of jousts a day.

A joust depends only on what each blow comes to: its aim, strain and force, and whether a spare
lance stands behind it. So one table holds them all. It takes a spare as a twin of the lance in
hand, leaves maidens out, and draws a curve through a few margins of aim.
"""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Lists, Shape, Tilt, lists
from tiltyard.rulesets.kingdom.knight import Knight, Numbers, Source, armoury, summed
from tiltyard.solver.clash_tables import Games, blow_table, shape_of
from tiltyard.solver.matrix import Floats, Ints

# A kit is all of a knight that the table sees, as a row of numbers to which gear and training add:
# the aim, strain, force and spare of their own blows, and then what they add to blows at them.
SPARE, BLOW = 3, 4
OTHER_WAY = np.roll(np.arange(2 * BLOW), BLOW)
AIM = (1, 0, 0, 0) * 2  # picks the aims out of a kit

SWING = 2  # how far past the dice a margin may still matter, since stances add to it
MOST_LEVELS = (20, 4, 11)  # of aim, strain and force; with larger dice, margins are rounded
SOLVED_AIMS = 7
JOUST_RULES = {
    *("bouts", "aim_die", "guard_die", "unseating_die", "hit_points", "broken_hit_points"),
    *("exposure_per_build", "seat_per_build", "lance_strain", "without_a_lance", "stances"),
}


class Kits:
    """Turns knights and their gear into kits."""

    def __init__(self, house: House) -> None:
        self.armoury, self.middling = armoury(house), market.middling_lance(house)
        self.table = _table(House(**house.model_dump(include=JOUST_RULES)))
        self._of_numbers = lru_cache(maxsize=8192)(self.table.kit)

    def of(self, knight: Knight) -> Ints:
        """A knight with no lance is weighed with the middling one that they will have bought."""
        lances = knight.lances or (self.middling,)
        return self.adds(self.armoury.body(knight) + self.armoury.lance(lances[0]), len(lances) > 1)

    def adds(self, sources: list[Source], spare: bool = False) -> Ints:
        return self._of_numbers(summed(sources), spare)


class Table:
    def __init__(self, house: House) -> None:
        rules = lists(house)
        blows = blow_table(rules)
        self.weights = np.insert(blows.weights, (SPARE, 2 * SPARE), 0, axis=1)
        lows, highs = blows.spans[:, 0] - SWING, blows.spans[:, 1] + (SWING, 0, SWING)
        steps = np.ceil((highs - lows + 1) / MOST_LEVELS).astype(int)
        aims, strains, forces = margins = list(map(np.arange, lows, highs + 1, steps))
        solved = aims[
            np.linspace(0, len(aims) - 1, min(SOLVED_AIMS, len(aims))).round().astype(int)
        ]
        wins = _solved(rules, np.array([*product(solved, strains, forces, (0, 1))]))
        self.wins = _between(wins, solved, aims).reshape([*map(len, margins), 2] * 2)
        self.lowest = np.tile([*lows, 0], 2)
        self.steps = np.tile([*steps, 1], 2) if steps.max() > 1 else None

    def kit(self, numbers: Numbers, spare: bool) -> Ints:
        kit: Ints = np.dot(numbers, self.weights)
        kit[SPARE] = spare
        return kit

    def facing(self, rivals: Ints) -> Ints:
        """Kits as `chances` takes its rivals: what each adds to the other knight's."""
        facing: Ints = rivals.take(OTHER_WAY, axis=-1) - self.lowest
        return facing

    def chances(self, kits: Ints, facing: Ints) -> Floats:
        """Each kit's chance against its rival. The two arrays are broadcast together."""
        margins: Any = kits + facing if self.steps is None else (kits + facing) // self.steps
        wins: Floats = self.wins.take(np.ravel_multi_index(margins.T, self.wins.shape, "clip")).T
        return wins


kits_under = lru_cache(maxsize=16)(Kits)
_table = lru_cache(maxsize=4)(Table)


def _solved(rules: Lists, blows: Ints) -> Floats:
    """The chance of each blow against each. Half are solved, and the rest are their mirror."""
    table, spans = blow_table(rules), blow_table(rules).spans.T
    swings = table.stances[:, None, None, :SPARE] + table.stances[:, None, SPARE:]
    levels: Any = np.moveaxis(blows[:, :SPARE] + swings - spans[0], -1, 0)
    cells = np.ravel_multi_index(levels, spans[1] - spans[0] + 1, "clip")
    struck = table.chances.T.astype(np.float32)[:, cells]  # [kind, stance, foe's stance, blow]
    lances = 1 + blows[:, SPARE] * (blows[:, 1] > blows[0, 1])  # no use, if nothing strains it
    wins = np.full((len(blows), len(blows)), 0.5)
    first, second = np.triu_indices(len(blows), 1)
    for counts in product((1, 2), (1, 2)):
        games = shape_of(rules, Shape(counts, None), Tilt()).games
        pairs = np.flatnonzero((lances[first] == counts[0]) & (lances[second] == counts[1]))
        for some in np.array_split(pairs, len(pairs) // 4096 + 1):  # so that memory stays small
            a, b = first[some], second[some]
            wins[a, b] = _best_play(games, struck.take(a, 3), struck.take(b, 3).swapaxes(1, 2))
            wins[b, a] = 1 - wins[a, b]
    return wins


def _best_play(games: Games, ours: Any, theirs: Any) -> Any:
    """From the last bout back, for many jousts at once.

    A bout is worth midway between what it would be to show one's stance first, and last.
    """
    both = np.multiply(ours[:, None], theirs, order="C")
    ended = np.tensordot(games.payoffs.astype(np.float32), both, 2)
    values: list[Any] = []
    terms, start = games.terms.tolist(), 0
    for lot, end in games.rows[:, 4:].tolist():
        wins = ended[lot]
        for x, y, game in terms[start:end]:
            wins = wins + both[x, y] * values[game]
        values.append((wins.min(axis=1).max(axis=0) + wins.max(axis=0).min(axis=0)) / 2)
        start = end
    return values[-1]


def _between(wins: Floats, solved: Ints, aims: Ints) -> Any:
    """The table for every aim. A chance follows an S with aim, so it is straightened first."""
    weights = np.array([np.interp(aims, solved, one) for one in np.eye(len(solved))], np.float32)
    others = len(wins) // len(solved)
    edges = np.arctanh(1.8 * (wins - 0.5), dtype=np.float32)
    edges = weights.T @ edges.reshape(len(wins), len(solved), others)
    edges = weights.T @ edges.reshape(len(solved), -1)
    # Rounded, so that chances which are equal stay so on any machine.
    return (np.tanh(edges) / 1.8 + 0.5).round(4).reshape(len(aims) * others, -1)
