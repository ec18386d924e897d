"""The word `worth`."""

from helpers import cli

import tiltyard
from tiltyard import rulesets
from tiltyard.api.odds import percent


def test_worth_ranks_the_options_and_is_the_same_whatever_was_chosen_in_secret(tmp_path):
    path = tmp_path / "knights.txt"
    path.write_text(rulesets.get("kingdom").examples, "utf-8")
    first, second, *_ = (one.public() for one in tiltyard.read_sheets(path))
    call = ("match", path, first.name, second.name, "-i", "--seed", "1")
    lion, boar = (cli(*call, input=f"{one}\nworth\n", code=1).output for one in ("lion", "boar"))
    assert lion == boar
    wins = tiltyard.odds(first, second).options(1)
    rows = lion.split("chance after each option")[1].splitlines()[2:6]
    assert {tuple(row.split()) for row in rows} == {(one, percent(x)) for one, x in wins.items()}
    assert rows[-1].split()[0] == min(wins, key=wins.get)


def test_the_chance_says_what_it_assumes(tmp_path):
    path, (first, second, *_) = tmp_path / "knights.txt", tiltyard.example_sheets("kingdom")
    path.write_text(tiltyard.write_sheets([first, second.with_orders({"Stances": "Boar"})]))
    call = ("match", path, first.name, second.name, "-i")
    assert "(exact), if both play best" in cli(*call, input="odds\n", code=1).stderr
    said = " ".join(cli(*call, "--bot", second.name, input="odds\nworth\n", code=1).stderr.split())
    assert f"if {first.name} plays best and {second.name} keeps to standing orders" in said
    assert "after each option, if both play best" in said
