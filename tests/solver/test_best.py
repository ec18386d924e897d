"""Best play in toy contests that loop and count, against plain value iteration."""

import random
from itertools import product

import numpy as np
import pytest

from tiltyard import Refused
from tiltyard.api.odds import Odds
from tiltyard.bots import Bot
from tiltyard.dice import Counter, Pool, Roll
from tiltyard.engine import Contest, HouseRules, Position, Question, Verdict
from tiltyard.sheets import Sheet
from tiltyard.solver import solve
from tiltyard.solver.matrix import solve_game, workspace

WON, LOST = Verdict(0, "won"), Verdict(1, "won")


class Squares(Contest):
    """A square is a table of cells. A die picks a cell's move: whom it counts, and where to."""

    def __init__(self, squares, limits=(None, None)):
        super().__init__(Sheet(name="A"), Sheet(name="B"), HouseRules())
        self.squares, self.counters = squares, tuple(Counter(0, limit) for limit in limits)

    def start(self):
        return 0

    def ask(self, state, side):
        size = len(self.squares[state][0] if side else self.squares[state])
        return Question("Move", dict.fromkeys("abc"[:size], "")) if size > 1 else None

    def step(self, state, choices, dice):
        row, column = ("abc".index(one or "a") for one in choices)
        side, after = dice.pick("", "move", self.squares[state][row][column])
        if side is not None:
            dice.roll(Roll("", "d3", Pool(1, 3)), lambda die, bonus: None)
            if dice.count(side, lambda rolled: rolled - 1):
                return Verdict(1 - side, "out")
        return after

    def score(self, state, side, count):
        return str(count)


def plain_value(contest):
    limits = [counter.limit for counter in contest.counters]
    positions = product(range(len(contest.squares)), product(*map(range, limits)))
    values = dict.fromkeys(positions, 0.5)

    def worth(move, counts):
        side, after = move
        for amount in range(3):
            now = tuple(count + amount * (side == at) for at, count in enumerate(counts))
            if side is not None and now[side] >= limits[side]:
                yield side
            else:
                yield 1 - after.winner if isinstance(after, Verdict) else values[after, now]

    change = 1.0
    while change > 1e-11:
        change = 0.0
        for state, counts in reversed(values):
            wins = np.array(
                [
                    [sum(sum(worth(move, counts)) for move in cell) / 3 / len(cell) for cell in row]
                    for row in contest.squares[state]
                ]
            )
            value = solve_game(wins, *wins.shape, np.empty((2, 3)), *workspace(3))
            change, values[state, counts] = max(change, abs(value - values[state, counts])), value
    return values[0, (0, 0)]


def random_squares(seed):
    luck = random.Random(seed)
    size = luck.randint(1, 4)

    def cell():  # each has a move that counts, so play ends
        ways = [*range(size), *range(size), WON, LOST]
        return [(side, luck.choice(ways)) for side in (luck.randint(0, 1), None)]

    shapes = [(luck.randint(2 - bool(at), 3), luck.randint(1, 3)) for at in range(size)]
    squares = [[[cell() for _ in range(wide)] for _ in range(high)] for high, wide in shapes]
    return Squares(squares, (luck.randint(1, 3), luck.randint(1, 2)))


def test_random_games_equal_plain_value_iteration():
    mixed = 0
    for seed in range(20):
        contest = random_squares(seed)
        odds = Odds(contest)
        assert odds.win == pytest.approx(plain_value(contest), abs=1e-8), seed
        sides = [sum(both[side] for both in odds.endings.values()) for side in (0, 1)]
        assert sides == pytest.approx([odds.win, 1 - odds.win], abs=1e-8)
        worth = odds.options(0)
        assert max(worth.values()) == pytest.approx(odds.win, abs=1e-8)
        assert sum(worth[one] * share for one, share in odds.mixes[0].items()) == pytest.approx(
            odds.win, abs=1e-8
        )
        mixed += max(odds.mixes[0].values()) < 1
    assert mixed


def to(*places):
    return [(None, place) for place in places]


def test_arm_wrestling_is_the_gamblers_ruin_at_the_odds_of_its_matrix_game():
    """Each bout is worth 3/8 to the first side, and two steps either way win."""

    def bout(up, down):
        table = [[(3, 1), (1, 3)], [(0, 4), (2, 2)]]
        return [[to(*[up] * wins, *[down] * losses) for wins, losses in row] for row in table]

    odds = Odds(Squares([bout(1, 2), bout(WON, 0), bout(0, LOST)]))
    assert odds.win == pytest.approx(3**2 / (3**2 + 5**2))
    assert odds.mixes[0] == pytest.approx({"a": 0.5, "b": 0.5})
    assert odds.mixes[1] == pytest.approx({"a": 0.25, "b": 0.75})


def test_a_side_that_is_winning_does_not_wait_for_ever():
    contest = Squares([[[to(0)], [to(1)]], [[to(WON, WON, WON, LOST, 0)]]])
    odds = Odds(contest)
    assert (odds.win, odds.endless) == pytest.approx((0.75, 0))
    assert Bot(contest, random.Random(0))(contest.place({}), 0) == "b"


def test_a_side_that_would_lose_waits_for_the_coin():
    odds = Odds(Squares([[[to(1)], [to(0)]], [[to(WON, 2, 2)]], [[to(2, 2, LOST)]]]))
    assert (odds.win, odds.endless) == pytest.approx((0.5, 1))
    assert odds.options(0) == pytest.approx({"a": 1 / 3, "b": 0.5})


def test_a_long_game_keeps_its_digits():
    slow = [[[to(WON, LOST, LOST)], [to(1)]], [[to(*[0] * 2000, WON, WON, LOST)]]]
    assert solve(Squares(slow)).win == pytest.approx(2 / 3, abs=1e-8)


def test_from_a_position_with_counts():
    race = Squares([[[[(0, 0), (1, 0)]], [[(0, 0)]]]], (4, 4))
    shorter = Squares(race.squares, (1, 3))
    assert solve(race, Position(0, (3, 1))).win == pytest.approx(plain_value(shorter))


def test_too_large_a_game_is_refused():
    with pytest.raises(Refused, match="out of reach"):
        solve(Squares([[[[(0, 0)]], [[(1, 0)]]]], (8000, 8000)))
