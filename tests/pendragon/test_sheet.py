import pytest
from helpers import DATA, cli
from pendragon.lists import knight, sheet

import tiltyard
from tiltyard.errors import Refused


def check(text, **options):
    return tiltyard.validate_text(text, "pendragon", **options)


@pytest.mark.parametrize(
    ("field", "low", "high"),
    [
        *((name, 1, 100) for name in ("SIZ", "CON")),
        *((name, 0, 100) for name in ("DEX", "STR", "Armour", "Shield", "Supernatural")),
        *((name, -100, 100) for name in ("Lance", "Awareness", "Juggling")),
        ("DR", 1, 50),
        ("Wounds", 0, 9999),
    ],
)
def test_every_number_has_a_range(field, low, high):
    for value in (low, high):
        assert check(sheet("A", **{field: value})).errors == []
    for value in (low - 1, high + 1, 10**30):
        (error,) = check(sheet("A", **{field: value})).errors
        assert field in error and f"from {low:,} to {high:,}" in error


def test_fields_as_people_write_them():
    text = (
        "[b]Name:[/b] Sir Kay (kay_99)\nTeam: Red\nAttributes\n"
        "size: 15\nDexterity: 10\nCON: 12\nDR: 5d6\n"
        "Armor: 10 (chain)\nWeapon: greatspear\nGreat Spear: 14\nPlay (Harp): 12\nPlay (Lute): 7\n"
        "Skills\nRead (Latin): 3\nfirst aid: 10\nDance: 2\nLance: 9\nHorsemanship: 9\n"
    )
    checked = check(text)
    (kay,) = checked.sheets()
    assert (kay.name, kay.player, kay.weapon, checked.warnings) == (
        "Sir Kay",
        "kay_99",
        "Great Spear",
        [],
    )
    assert [kay.look_up(name) for name in ("siz", "dr", "armor", "PLAY", "read latin")] == [
        ("SIZ", 15),
        ("DR", 5),
        ("Armour", 10),
        ("Play", 12),
        ("Read (Latin)", 3),
    ]
    for format in ("forum", "csv"):
        assert check(tiltyard.write_sheets([kay], format)).sheets() == [kay]
    with pytest.raises(Refused, match="did you mean First Aid"):
        kay.look_up("frist aid")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Horsmanship", "Horsemanship"),
        ("Lnace", "Lance"),
        ("Armuor", "Armour"),
        ("SZI", "SIZ"),
        ("Tournney", "Tourney"),
    ],
)
def test_a_misspelt_field_is_no_new_skill(typed, meant):
    text = sheet("A", **{meant: None, typed: 12})
    (error,) = check(text).errors
    assert f"{typed} looks like a misspelling of {meant}" in error
    assert check(text, lenient=True).sheets()[0].numbers[typed] == 12


def test_prose_and_forum_furniture_are_no_skills():
    lines = "Posts: 12\nmerlin42: 7\nUsername: bob\nAge: 21\nMotto: Never yield\n"
    prose = "Lance: this is the skill that you will roll most often.\n"
    checked = check(prose + sheet("A") + lines + prose)
    assert checked.sheets() == [knight("A")]


def test_a_line_given_twice_makes_no_second_knight():
    (error,) = check(sheet("A") + "Sword: 12\nOrate: 3\n").errors
    assert "has no Name" in error and "twice" in error


@pytest.mark.parametrize(
    ("terms", "needs"),
    [
        ({"event": "joust"}, "Lance, Horsemanship, Sword, SIZ, DEX, CON and DR (or STR);"),
        ({"event": "duel"}, "Sword, SIZ, DEX, CON and DR (or STR);"),
        ({"event": "archery"}, "Bow;"),
        ({"event": "falconry"}, "Falconry;"),
        ({"event": "falconry", "long_falconry": True}, "Falconry and Hunting;"),
        ({"event": "performance"}, "Singing;"),
    ],
)
def test_an_event_names_every_number_that_it_lacks(terms, needs):
    sheets = check("Name: A\nOrate: 3\nName: B\nOrate: 4").sheets()
    for use in (lambda: tiltyard.odds(*sheets, **terms), lambda: tiltyard.play(sheets, **terms)):
        with pytest.raises(Refused) as refusal:
            use()
        assert [cause[0] for cause in refusal.value.args if needs in cause] == ["A", "B"]


def test_a_programme_is_refused_before_it_starts():
    sheets = [knight("A", Bow=None), knight("B", Weapon="Axe")]
    with pytest.raises(Refused, match=r"the duel needs two entrants.*\nB: the duel needs Axe"):
        tiltyard.play(sheets, programme=["falconry", "duel", "archery"])


def test_validate_holds_sheets_to_the_event_that_is_named(tmp_path):
    path = tmp_path / "archers.txt"
    path.write_text("Name: A\nBow: 12\n\nName: B\nBow: 9\n", "utf-8")
    assert "warning: A, line 1: the joust needs" in cli("validate", path).stdout
    assert "0 errors, 0 warnings" in cli("validate", path, "--event", "archery").stdout
    assert "the duel needs" in cli("validate", path, "--event", "duel", code=1).stdout


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("event=jousst", "did you mean joust?"),
        ("programme=joust,dule", "did you mean duel?"),
        ("performance_skill=Dance", "choose Singing, Play, Orate or Compose"),
        ("glory.joust=-5", "glory.joust"),
        ("strikes_to_win=0", "strikes_to_win"),
    ],
)
def test_wrong_terms_are_refused(setting, cause):
    assert cause in cli("play", DATA / "pendragon.txt", "--set", setting, code=1).stderr


@pytest.mark.parametrize(
    "lines",
    [
        "SIZ 15  DEX 11  CON 13  DR 5d6\nLance 16  First Aid 10",
        "* SIZ: 15, DEX: 11, CON: 13\n* Damage: 5d6 | Lance: 16 | First Aid: 10",
        "Size...... 15\nDex....... 11\nCon....... 13\nDR 5\nSkills: Lance 16; First Aid 10.",
    ],
)
def test_numbers_may_share_a_line_as_on_a_mush(lines):
    (read,) = check(f"Name: A\n{lines}\nChapter 3\n").sheets()
    assert read.numbers == {"SIZ": 15, "DEX": 11, "CON": 13, "DR": 5, "Lance": 16, "First Aid": 10}
