"""Sheets in the layouts that people post. The cases and their readings are model-labelled."""

import random
import re
from contextlib import suppress

import pytest
from helpers import DATA, cli, cli_json

import tiltyard
from tiltyard import Refused


def cases():
    """Each opens with "@@ game: title", and ends in a "=>" line for each sheet."""
    for case in (DATA / "sheet_layouts.txt").read_text("utf-8").split("@@ ")[1:]:
        title, _, rest = case.partition("\n")
        text, *meant = rest.split("\n=> ")
        yield title, (text, [one.strip() for one in meant])


CASES = dict(cases())


def reading(checked, report):
    fields = [
        (
            label,
            re.sub(r" \([^()]*\)", "", value) if label in ("Lances", "Armor", "Horse") else value,
        )
        for label, value in checked.understood(report)
        if label not in ("Weapon", "Leftover Coinage")
    ]
    return "; ".join(map(" ".join, fields))


@pytest.mark.parametrize("title", CASES)
def test_a_layout_reads_as_meant(title):
    text, meant = CASES[title]
    checked = tiltyard.validate_text(text, title.partition(":")[0])
    assert [reading(checked, report) for report in checked.reports] == meant


KIT = "\nTeak lance, gambeson, plain horse"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name: A\nEye 3\nLances: Teak\nArmor: Hide\nHorse: Plain Jane (War)", "Plain or War"),
        (f"Name: A of Avalonn\nEye 3, Build 3, Muscle 1{KIT}", "did you mean Avalon?"),
        (f"Name: A\nEye 3, Build 3, Muscle 1{KIT}\nEDIT: I moved my Eye to 2 today.", "this edit"),
        (f"well, he comes to us from Nen.\nEye 3, Build 3, Muscle 1{KIT}", "found no name"),
    ],
)
def test_what_is_in_doubt_is_refused(text, cause):
    (error,) = tiltyard.validate_text(text, "kingdom").errors
    assert cause in error


def test_validate_shows_the_sheet_and_its_workings(tmp_path):
    path = tmp_path / "boss.txt"
    path.write_text(CASES["spearfall: a 5.2 stat block"][0], "utf-8")
    shown = cli("validate", path).stdout
    assert "AC 16, Attack +5, Initiative +4, Con Save +5" in shown
    assert "Attack +5: the best melee weapon, Warhammer" in shown
    (sheet,) = cli_json("validate", path)["sheets"]
    assert "AC: 16" in sheet["understood"]
    assert "Acrobatics +2: Dexterity +2" in sheet["notes"]


@pytest.mark.parametrize("rules", ["kingdom", "pendragon", "spearfall"])
def test_layouts_cut_and_spliced_give_a_report_or_are_refused(rules):
    texts = [text for title, (text, _) in CASES.items() if title.startswith(rules)]
    lots = random.Random(1)
    for _ in range(25):
        starts = [(one, lots.randrange(len(one))) for one in lots.choices(texts, k=4)]
        text = "".join(one[at : at + lots.randrange(200)] for one, at in starts)
        with suppress(Refused):
            reports = tiltyard.validate_text(text, rules).reports
            assert all(bool(report.sheet) != bool(report.errors) for report in reports)
