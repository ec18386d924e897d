import re
from dataclasses import replace
from itertools import product

import pytest
from helpers import cli, cli_json

import tiltyard
from tiltyard import best_build
from tiltyard.lab.findings import Pick, TitleChance
from tiltyard.lab.study import study
from tiltyard.lab.titles import in_proportion
from tiltyard.rulesets.spearfall.study import even_fighter

SMALL = {"stat_points": 3, "stat_cap": 1, "purse": 300, "ducats_per_wealth": 100, "bouts": 2}


def mean_against(mix, knight):
    return sum(share * tiltyard.odds(knight, other).win for other, share in mix)


def test_a_change_in_sampled_titles_is_told_with_intervals():
    houses = {"Old": {"event": "archery"}, "New": {"event": "archery"}}
    found = study("pendragon", houses, times=0)
    titles = [TitleChance("", "", "", 0.2, 0.15, 0.25)]
    sampled = replace(found, findings=[replace(one, titles=titles) for one in found.findings])
    assert sampled.differences()[-1].count("20.0% (95% interval 15.0% to 25.0%)") == 2


def test_nothing_beats_kingdoms_mix():
    (found,) = study("kingdom", {"Small": SMALL}, lances=2, times=0).findings
    mix = [
        (tiltyard.validate_text(pick.sheet, house_rules=SMALL).sheets()[0], pick.share)
        for pick in found.mix
    ]
    assert sum(share for _, share in mix) == pytest.approx(1)
    assert [mean_against(mix, knight) for knight, _ in mix] == pytest.approx([0.5] * len(mix))
    for knight, _ in mix:
        for reply in best_build([knight], 2, goal="joust", top=10).builds:
            assert mean_against(mix, reply.knight) <= 0.5 + 1e-9
    assert found.best_reply == pytest.approx(0.5)
    assert "Champion" in found.unused["Steeds"]
    assert "Champion" not in found.measures["steeds"].values
    assert found.coin == pytest.approx(
        sum(
            a * b * sum(tiltyard.odds(first, second).endings.get("coin", ()))
            for (first, a), (second, b) in product(mix, repeat=2)
        )
    )
    assert all(0 < ducats < 2000 for ducats in found.measures["points"].values.values())


@pytest.mark.long
def test_a_study_reports_on_whole_tournaments():
    result = study("kingdom", {"Small": SMALL}, lances=1, times=400)
    (found,) = result.findings
    best, usual = found.titles[0], found.titles[-1]
    assert usual.sheet == found.mix[0].sheet
    assert usual.low < 1 / 8 + 0.05 and usual.high > 1 / 8 - 0.05
    assert best.high > usual.title
    assert f"{best.low:.1%} to {best.high:.1%}" in result.html()
    assert not result.to_json()["exact"]


def test_a_field_follows_the_mixs_shares():
    mix = [Pick(name, share, "") for name, share in (("a", 0.6), ("b", 0.38), ("c", 0.02))]
    assert "".join(pick.name for pick in in_proportion(mix, 7)) == "aaaabbb"


def test_a_house_rule_is_compared_on_one_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = "\n".join(f"{name} = {value}" for name, value in SMALL.items())
    (tmp_path / "old.toml").write_text(small)
    (tmp_path / "a&b $x$.toml").write_text(f"{small}\nsteeds.Champion.price = 100")
    (tmp_path / "study.html").write_text("mine")
    options = ("--lances", 1, "--workers", 1, "--times", 0)
    said = cli("study", "old.toml", "a&b $x$.toml", *options).stdout
    assert "Now used (steeds): Champion." in said
    page = (tmp_path / "study-2.html").read_text("utf-8")
    assert (tmp_path / "study.html").read_text() == "mine"
    assert "a&amp;b" in page and "a&b" not in page and "steeds.Champion.price" in page
    sources = re.findall(r'(?:src|href)="(.{5})', page)
    assert len(sources) >= 7 and set(sources) == {"data:"}


def test_nothing_beats_spearfalls_mix():
    house = tiltyard.house_rules("spearfall", points_to_win=1)
    few = {name: house.approaches[name] for name in ("Athletics", "Acrobatics", "Performance")}
    stances = {name: house.stances[name] for name in ("Wild", "Defensive")}
    house = type(house)(points_to_win=1, approaches=few, stances=stances)
    result = study("spearfall", {"Few": house})
    (found,) = result.findings

    def twin(name):
        return replace(
            even_fighter(house), orders=dict(zip(("Approach", "Stance"), name, strict=True))
        )

    mix = [(twin(pick.name.split(", ")), pick.share) for pick in found.mix]
    for approach, stance in product(few, stances):
        chance = mean_against(mix, twin((approach, stance)))
        assert found.choices[approach][stance] == pytest.approx(chance)
        assert chance <= 0.5 + 1e-9
    assert "Each choice&#39;s chance" in result.html()
    assert {one.name: one.title for one in found.titles}[found.mix[0].name] == pytest.approx(1 / 8)


@pytest.mark.long
def test_the_standard_kingdom_study():
    (found,) = cli_json("study")["findings"]
    assert found["best_reply"] == pytest.approx(0.5, abs=1e-9)
    assert found["unused"]["Stats"] == ["Renown"]


def test_a_game_with_no_study_of_its_own_is_studied_by_its_form():
    knight = tiltyard.example_sheets("pendragon", event="archery")[0]
    result = study("pendragon", {"Archery": {"event": "archery"}}, fighter=knight)
    (found,) = result.findings
    better = replace(
        knight, name="Better", numbers=knight.numbers | {"Bow": knight.numbers["Bow"] + 1}
    )
    win = tiltyard.odds(better, knight).win
    assert found.measures["points"].values == {"Bow +1": pytest.approx(win)}
    titles = {one.name: one.title for one in found.titles}
    assert titles[found.mix[0].name] == pytest.approx(1 / 8)
    assert titles["The most used, with Bow +1"] == pytest.approx(win**3)
    assert result.to_json()["exact"] and "exact; an even share" in result.html()


@pytest.mark.long
def test_two_sets_of_rules_may_have_different_measures():
    houses = {"Joust": {}, "Archery": {"event": "archery"}}
    result = study("pendragon", houses, times=300)
    assert {"Lance +1", "Bow +1"} <= {row[0] for row in result.tables()["points"].rows}
    assert [one.exact for one in result.findings] == [False, True]
    assert "(sampled)" in result.html()


def test_what_cannot_be_studied():
    assert "can't read" in cli("study", "missing.toml", code=1).stderr
    assert "ends in .html" in cli("study", "--out", "rules.toml", code=1).stderr
