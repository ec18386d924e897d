"""The console's standings, and the console on a hosted tournament."""

from helpers import cli

import tiltyard
from tiltyard.host import new_save, open_save, verify

KNIGHT = "SIZ: 14\nDEX: 12\nSTR: 12\nCON: 14\nLance: 15\nSword: 15\nHorsemanship: 12\nTourney: 9\n"
FIELD = "".join(f"Name: {name}\n{KNIGHT}\n" for name in ("Aldo", "Bram", "Cora", "Dita"))
# Showmanship, two lances, the damage and the fall: the first side unhorses the second.
UNHORSING = "19\n19\n14\n3\n28\n2\n"


def test_the_console_counts_wins_and_losses(tmp_path):
    (path := tmp_path / "knights.txt").write_text(FIELD, "utf-8")
    typed = f"joust Aldo vs Bram\n{UNHORSING}joust Aldo vs Cora\n{UNHORSING}standings\n"
    table = cli("console", path, input=typed).stdout.partition("Standings")[2]
    assert table.split()[-9:] == ["Aldo", "2", "0", "Bram", "0", "1", "Cora", "0", "1"]


def test_matches_that_are_due_go_into_the_save_and_others_do_not(tmp_path):
    path, names = tmp_path / "tourney.db", ["Aldo", "Bram", "Cora", "Dita"]
    with new_save(path, tiltyard.validate_text(FIELD, "pendragon"), draw=False) as save:
        save.tournament().draw(names)
    typed = f"joust Dita vs Aldo\n{UNHORSING}joust Bram vs Aldo\n{UNHORSING}advance\n"
    first = cli("console", path, input=typed, code=1)
    assert "it was practice" in first.stdout
    assert "isn't over. To be played (Half-finals): Cora vs Dita" in first.stderr
    typed = f"match Cora vs Dita\n{UNHORSING}advance\nmatch Aldo vs Cora\n{UNHORSING}"
    assert "Aldo is the champion" in cli("console", path, input=typed).stdout
    with open_save(path) as save:
        host = save.tournament()
        assert [one.wounds for one in host.view().tournament.sheets.values()] == [0, 12, 12, 12]
        assert verify(host.view().export()).replayed
