"""A programme as a MUSH runs it: not everyone enters everything."""

import pytest

import tiltyard
from tiltyard.engine.events import Posted
from tiltyard.errors import Refused
from tiltyard.host import new_save, verify

KNIGHT = "SIZ: 14\nDEX: 12\nSTR: 12\nCON: 14\nLance: 15\nSword: 15\nHorsemanship: 12\nTourney: 9\n"
FIELD = f"""
Name: Aldo\n{KNIGHT}Bow: 10
Name: Bram\n{KNIGHT}Bow: 10\nEvents: the joust
Name: Cora\nBow: 14\nSinging: 12
Name: Dita\nBow: 11\nSinging: 16\nTourney Glory: 40
"""
TERMS = {
    "programme": "joust, archery, performance",
    "glory": {"joust": [100, 10], "archery": [50], "performance": [30]},
}


def field(text=FIELD):
    return tiltyard.validate_text(text, "pendragon", house_rules=TERMS).sheets()


def test_each_event_has_its_own_list_and_the_end_says_what_to_copy_back():
    result = tiltyard.play(field(), seed=4, wounds_carry_over=False)
    lists = {}
    for one in result.tournament.fixtures():
        lists.setdefault(one.round.partition(":")[0], set()).update(filter(None, one.sides))
    assert lists == {
        "Joust": {"Aldo", "Bram"},
        "Archery": {"Aldo", "Cora", "Dita"},
        "Performance": {"Cora", "Dita"},
    }
    copied = [x.table for x in result.events if isinstance(x, Posted)][-1]
    assert copied.title == "To copy back to the sheets"
    won, in_all = (sum(int(row[column]) for row in copied.rows) for column in (1, 2))
    assert (won, in_all) == (190, 230)


def test_a_sheet_needs_the_numbers_of_the_events_that_it_names():
    with pytest.raises(Refused, match="the joust needs"):
        field(FIELD + "Events: archery and jousting\n")
    with pytest.raises(Refused, match="archery"):
        field(FIELD + "Events: archry\n")


def test_a_sheet_is_written_as_it_was_read():
    assert field(tiltyard.write_sheets(field())) == field()


def test_glory_is_given_and_carried_into_a_sequel(tmp_path):
    read = tiltyard.validate_text(FIELD, "pendragon", house_rules=TERMS)
    with new_save(tmp_path / "one.db", read, seed="s") as save:
        host = save.tournament()
        host.give("Cora", "25 Glory", reason="a fine song")
        while not host.view().tournament.champion:
            host.advance(force=True)
        assert verify(host.view().export()).replayed
        won = sum(x.glory(read.house) for x in host.view().tournament.honours.values())
        with tiltyard.sequel(host, tmp_path / "two.db", carry=["glory"]) as later:
            knights = later.tournament().view().tournament.sheets.values()
    assert won > 100
    assert sum(one.glory for one in knights) == won + 40 + 25
    assert not any(one.wounds for one in knights)
