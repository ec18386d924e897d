"""The GM's own lines for the herald."""

import pytest

import tiltyard
from tiltyard import Refused, rulesets
from tiltyard.engine import Line
from tiltyard.render import narrate, render


def story(result, **changes):
    return narrate(result.events, result.rules.wording_for(result.house.changed(changes)))


@pytest.mark.parametrize("name", ["kingdom", "pendragon", "spearfall"])
def test_every_line_takes_all_its_placeholders_and_stays_text(name):
    script = rulesets.get(name).house_rules.script()
    lines = {
        line: " ".join(f"{{{one}}}" for one in script.placeholders(line)) + " <b>{{mine}}"
        for line in script.names
    }
    result = tiltyard.demo(name, seed=3)
    blocks = story(result, lines=lines)
    assert f"{result.champion} <b>{{mine}}" in [x.text for x in blocks if isinstance(x, Line)]
    assert "<b>{mine}" not in render(blocks, "markdown")


def test_a_general_line_covers_its_kinds_and_added_ones_take_turns():
    result = tiltyard.demo("kingdom", seed=3)
    lines = {"struck": "Thud, thud.", "Struck.miss": "Whiff."}
    told = render(story(result, lines=lines, more_lines={"Struck": {"miss": "Whoosh."}}), "text")
    misses = sum(one.phrase == "Struck.miss" for one in result.events)
    assert told.count("Whiff.") + told.count("Whoosh.") == misses
    assert all(words in told for words in ("Whiff.", "Whoosh.", "Thud, thud."))


def test_a_line_can_be_changed_again_and_taken_back():
    house = tiltyard.house_rules("spearfall", lines={"Crowned": "Hail"})
    assert house.changed({"lines": {"crowned": "Hail, all"}}).lines == {"Crowned": ("Hail, all",)}
    assert house.changed({"lines": {"Crowned": False}}) == house.standard()


@pytest.mark.parametrize(
    "template",
    [
        *("{champion.__class__}", "{champion[0]}", "{champion!r}", "{champion:>9999999}"),
        *("{champion:,}", "{kinds}", "{phrase}", "{}", "{0}", "{", "{winner}", " ", "x" * 501),
    ],
)
def test_a_template_reaches_only_plain_fields(template):
    with pytest.raises(Refused, match="Crowned"):
        tiltyard.house_rules("pendragon", lines={"Crowned": template})
