"""House rules that take approaches and stances away."""

import pytest
from spearfall.fighters import pair

import tiltyard


def test_a_removed_stance_is_gone():
    house = tiltyard.house_rules("spearfall", stances={"wild": False})
    assert "Wild" not in house.stances
    assert house.differences() == {"stances.Wild": "removed"}


def test_the_first_that_is_left_stands_in_for_a_removed_default():
    changes = {"approaches": {"Perception": False}, "stances": {"Balanced": False}}
    a, b = pair("", "Approach: Athletics|Stance: Aggressive", **changes)
    assert tiltyard.odds(a, b).win == pytest.approx(0.5)
    assert "Aggressive stance" in tiltyard.match(a, a.changed(name="C"), seed=1).story()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stances": False}, "stances"),
        ({"approaches": {"Performance": False}}, "crowd_skill must be among"),
    ],
)
def test_what_every_fight_needs_stays(changes, cause):
    with pytest.raises(tiltyard.Refused, match=cause):
        tiltyard.house_rules("spearfall", changes)
