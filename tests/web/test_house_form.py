"""House rules and a programme, by boxes alone."""

import io
import re

import pytest

import tiltyard
from tiltyard import rulesets

VARIANTS = [
    (name, one)
    for name in rulesets.names()
    for one in (rulesets.get(name).variants[-1], rulesets.get(name).demo)
    if one
]


@pytest.mark.long
@pytest.mark.parametrize(("rules", "changes"), VARIANTS, ids=str)
def test_untouched_boxes_change_no_rule(hall, rules, changes):
    house = tiltyard.house_rules(rules, changes, more_lines={"Crowned": ["Hail, all!", "Hurrah."]})
    host = hall.save.new(house)
    gm = hall.owner().get("/t/1/gm/settings")
    assert "TOML" not in gm.text and "_" not in re.sub("{.*?}", "", gm.text).partition("Field")[2]
    gm.send("/house-rules")
    assert host.view().version.number == 2 and host.view().house == house


def test_items_events_and_lines_are_added_changed_and_removed(hall):
    boxes = {
        "house-woods.Teak.price": "1,200",
        "remove-woods.Spruce": "on",
        "name-woods.+": "Yew",
        "house-woods.+.price": "5",
        "house-woods.+.dwarven": "yes",
        "name-woods.++": "",
        "name-woods.+++": "Elm",
        "house-woods.+++.price": "6",
        "name-day_events.+": "Mud",
        "house-day_events.+.bars": ["train", "", "court"],
        "house-day_events.+.percent_off.steeds": "elven discount",
        "house-day_events.+.words": "Rain, and more rain.\r\n\r\nMud.",
        "house-day_events.Equine Stampede.times_price.steeds": "",
        "name-lines.+": "Crowned",
        "house-lines.+": "All hail, at last!",
        "toml-file": (io.BytesIO("purse = 900\r\n".encode("utf-8-sig")), "house.toml"),
    }
    hall.owner().send("/new/kingdom", boxes)
    house = hall.save.tournament().view().house
    mud = {"bars": ["train", "court"], "percent_off": {"steeds": "elven_discount"}}
    file = {
        "purse": 900,
        "woods": {"Teak": {"price": 1200}, "Spruce": False, "Yew": {"price": 5, "dwarven": True}},
        "day_events": {"Mud": mud | {"words": ["Rain, and more rain.", "Mud."]}},
        "lines": {"Crowned": "All hail, at last!"},
    }
    file["woods"]["Elm"] = {"price": 6}
    expected = tiltyard.house_rules("kingdom", file).model_dump()
    expected["day_events"]["Equine Stampede"]["times_price"] = {}
    assert house.model_dump() == expected


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "boxes", "cause"),
    [
        ("kingdom", {"name-woods.+": "Yew"}, "Woods: Yew, price: this is needed"),
        ("spearfall", {"house-stances.+.ac": "2"}, "Stances: the new entry needs a name"),
        ("spearfall", {"name-stances.+": "wild"}, 'there is "wild" already'),
        ("spearfall", {"name-stances.+": "<b>"}, "only letters, spaces and hyphens"),
        ("spearfall", {"house-fights_per_tie": "2"}, "Fights per tie must be odd"),
        ("pendragon", {"house-glory.joust": "100\r\nlots"}, "Glory: joust: "),
    ],
)
def test_a_refusal_names_the_box_and_keeps_it(hall, rules, boxes, cause):
    gm = hall.owner().get(f"/host/new/{rules}").send(f"/new/{rules}", boxes, status=422)
    assert cause in gm.text and not hall.save.tournaments()
    assert {name: [one] for name, one in boxes.items()}.items() <= gm.form(rules)[1].items()
