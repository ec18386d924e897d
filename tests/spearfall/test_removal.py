"""House rules that take approaches and stances away."""

import pytest

import tiltyard


def test_a_removed_stance_is_gone():
    house = tiltyard.house_rules("spearfall", stances={"wild": False})
    assert "Wild" not in house.stances
    assert house.differences() == {"stances.Wild": "removed"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stances": False}, "Balanced can't be removed"),
        ({"approaches": {"Perception": False}}, "Perception can't be removed"),
        ({"approaches": {"Performance": False}}, "crowd_skill must be among"),
    ],
)
def test_what_every_fight_needs_stays(changes, cause):
    with pytest.raises(tiltyard.Refused, match=cause):
        tiltyard.house_rules("spearfall", changes)
