"""The chain solver against brute force, on toy contests."""

import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from tiltyard import Refused
from tiltyard.dice import Counter, DiceWanted, Given, Pool, Roll, Roller, Throw
from tiltyard.engine import Contest, HouseRules, Position, Verdict
from tiltyard.sheets import Sheet
from tiltyard.solver import ENDLESS, solve
from tiltyard.solver.explorer import Explorer

D3 = Roll("", "d3", Pool(1, 3))


@dataclass(frozen=True)
class Less:
    by: int

    def __call__(self, rolled):
        return max(rolled - self.by, 0)


def hurt(dice, counts):
    """Each count is a side and what is taken off a d3. Returns the first side to go out."""
    out = []
    for side, less in counts:
        dice.roll(D3, lambda die, bonus: die == 3)
        out += [side] * dice.count(side, Less(less))
    return out[0] if out else None


class Board(Contest):
    """In each square a die picks a move: what to count, and the next square or a verdict."""

    def __init__(self, squares, limits, in_parts=False):
        super().__init__(Sheet(name="A"), Sheet(name="B"), HouseRules())
        self.squares, self.in_parts = squares, in_parts
        self.counters = tuple(Counter(0, limit) for limit in limits)

    def start(self):
        return 0

    def step(self, state, choices, dice):
        counts, after = dice.pick("", "move", self.squares[state])
        out = dice.part(hurt, counts) if self.in_parts else hurt(dice, counts)
        return after if out is None else Verdict(1 - out, "out")

    def score(self, state, side, count):
        return str(count)


def face_by_face(board, state, counts):
    found, waiting = defaultdict(float), [((), 1.0)]
    while waiting:
        thrown, chance = waiting.pop()
        dice = Roller(Given(thrown), recording=False)
        dice.counters, dice.counts = board.counters, list(counts)
        try:
            after = board.step(state, (None, None), dice)
        except DiceWanted as wanted:
            sides = wanted.roll.pool.sides
            waiting += [((*thrown, Throw((f + 1,))), chance / sides) for f in range(sides)]
            continue
        kept = (n if one.limit else 0 for n, one in zip(dice.counts, board.counters, strict=True))
        found[after if isinstance(after, Verdict) else (after, tuple(kept))] += chance
    return found


def brute_force(board, counts=(0, 0)):
    """Every position in one matrix, squared until what can end has ended."""
    positions, rows = [(0, counts)], []
    for position in positions:
        ended = isinstance(position, Verdict)
        rows.append({position: 1.0} if ended else face_by_face(board, *position))
        positions += [one for one in rows[-1] if one not in positions]
    matrix = np.array([[row.get(one, 0.0) for one in positions] for row in rows])
    for _ in range(13):
        matrix = np.einsum("ij,jk", matrix, matrix)  # BLAS's threads crawl on a busy machine
    endings = defaultdict(float)
    for position, chance in zip(positions, matrix[0], strict=True):
        for key in [position[:2]] if isinstance(position, Verdict) else product((0, 1), [ENDLESS]):
            endings[key] += chance / (2 if key[1] == ENDLESS else 1)
    return likely(endings)


def likely(endings):
    return {ending: chance for ending, chance in endings.items() if chance > 1e-11}


def random_board(seed):
    luck = random.Random(seed)
    size = luck.randint(1, 6)

    def move():
        counts = [
            (luck.randint(0, 1), luck.randint(0, 3)) for _ in range(luck.choice((0, 0, 1, 2)))
        ]
        ends = luck.random() < 0.15
        return tuple(counts), Verdict(luck.randint(0, 1), "won") if ends else luck.randrange(size)

    squares = [[move() for _ in range(luck.randint(1, 3))] for _ in range(size)]
    return Board(squares, [luck.choice((None, 1, 3, 5)) for _ in range(2)], seed % 2)


def test_random_boards_equal_brute_force():
    """They hold loops, traps, amounts of zero, two counts in a step, and counts inside parts."""
    partly_endless = 0
    for seed in range(80):
        board = random_board(seed)
        expected = brute_force(board)
        assert likely(solve(board).endings()) == pytest.approx(expected, abs=1e-9), seed
        partly_endless += 0 < expected.get((0, ENDLESS), 0) < 0.49
    assert partly_endless


def test_from_a_position_with_counts():
    board = Board([[(((0, 1), (0, 0)), 0), (((1, 0),), 0), (((0, 2), (1, 1)), 0)]], (6, 5))
    solved = solve(board, Position(0, (3, 1)))
    assert likely(solved.endings()) == pytest.approx(brute_force(board, (3, 1)), abs=1e-9)
    assert solved.win < solve(board).win


def test_counting_only_zeros_never_ends():
    solved = solve(Board([[(((0, 3),), 1)], [(((1, 3),), 0)]], (2, 2)))
    assert (likely(solved.endings()), solved.win) == ({(0, ENDLESS): 0.5, (1, ENDLESS): 0.5}, 0.5)


def test_a_very_long_contest_loses_no_precision():
    """Thirty 1-in-10 moves in a row must come before anyone wins."""
    ladder = [[((), rung + 1), *[((), 0)] * 9] for rung in range(30)]
    top = [((), Verdict(side, "won")) for side in (0, 0, 1)]
    assert solve(Board([*ladder, top], (None, None))).win == pytest.approx(2 / 3, abs=1e-12)


def test_too_large_a_grid_is_refused():
    with pytest.raises(Refused, match="out of reach"):
        solve(Board([[(((0, 0),), 0), (((1, 0),), 0)]], (8000, 8000)))


def test_a_step_must_end_play_at_the_limit():
    class Careless(Board):
        def step(self, state, choices, dice):
            dice.count(0, 1)
            return state

    with pytest.raises(ValueError, match="verdict"):
        solve(Careless([], (2, 2)))


def test_equal_readers_of_different_kinds_are_kept_apart():
    class Over(NamedTuple):
        mark: int

        def __call__(self, die, bonus):
            return die > self.mark

    class Under(NamedTuple):
        mark: int

        def __call__(self, die, bonus):
            return die < self.mark

    assert True in Explorer().outcomes(lambda dice: dice.roll(D3, Over(1)))
    assert True not in Explorer().outcomes(lambda dice: dice.roll(D3, Under(1)))


@pytest.mark.parametrize("lead", [-9, -1, 0, 2])
def test_the_higher_of_two_rolls_equals_comparing_their_totals(lead):
    rolls = Roll("", "", Pool(2, 6, "highest"), (("", lead),)), Roll("", "", Pool(2, 4), (("", 1),))
    plain = Explorer().outcomes(Roller.higher, *rolls)
    assert Explorer().outcomes(Explorer.higher, *rolls) == pytest.approx(plain)


def test_a_shared_part_is_worked_out_once_for_rolls_that_differ_only_in_names():
    runs = []

    def passes(dice, roll):
        runs.append(roll)
        return dice.beats(roll)

    def chance(who, *modifiers):
        roll = Roll(who, "leap", Pool(1, 6), modifiers, (("ditch", 5),))
        return Explorer().outcomes(lambda dice: dice.shared(passes, roll))[True]

    assert chance("Alys", ("Eye", 2)) == chance("Bors", ("Eye", 1), ("luck", 1)) == 0.5
    assert len(set(runs)) == 1
    assert chance("Alys", ("Eye", 3)) == pytest.approx(4 / 6)
