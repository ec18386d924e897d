import numpy as np
import pytest

from tiltyard.solver.matrix import solve_game, workspace


@pytest.mark.parametrize("levels", [2, 3, 1000])
def test_neither_side_can_do_better_than_its_mix(levels):
    """Few levels give the ties and repeated rows that make a simplex cycle."""
    luck = np.random.default_rng(levels)
    for _ in range(500):
        rows, columns = luck.integers(1, 7, 2)
        wins, mixes = luck.integers(0, levels, (rows, columns)) / (levels - 1), np.empty((2, 6))
        value = solve_game(wins, rows, columns, mixes, *workspace(6))
        assert mixes.min() >= 0
        assert mixes.sum(axis=1) == pytest.approx([1, 1])
        assert (mixes[0, :rows] @ wins).min() == pytest.approx(value, abs=1e-10)
        assert (wins @ mixes[1, :columns]).max() == pytest.approx(value, abs=1e-10)
