"""The sheet reader, on Kingdom sheets as people post and save them."""

import re
from contextlib import suppress

import pytest
from helpers import DATA, cli, cli_json
from hypothesis import given, settings
from hypothesis import strategies as st

import tiltyard
from tiltyard import Refused
from tiltyard.text import MAX_FILE_BYTES

POST = DATA / "kingdom_post.txt"
TEXT = POST.read_text("utf-8")
KNIGHTS = tiltyard.read_sheets(POST, lenient=True)
BARE = TEXT[TEXT.index("Personal Stats:") :]

SHEET = """Name: Aldo
Balance: 2
Build: 1
Eye: 2
Muscle: 1
Renown: 1
Wealth: 0
Lances: Teak
Armor: Chainmail
Horse: War
"""


def check(text, **options):
    return tiltyard.validate_text(text, "kingdom", **options)


def test_the_post_holds_eight_sheets_with_three_slips():
    sheets = cli_json("validate", POST, code=1)["sheets"]
    assert [one["name"] for one in sheets] == [f"Knight {number}" for number in range(1, 9)]
    assert [one["ducats"] for one in sheets] == [0, 100, 10, 0, 0, 0, 0, 50]
    assert [one["errors"] for one in sheets if one["errors"]] == [
        [
            "Knight 3, line 50: the stats spend 8 points of 7; take 1 off, "
            "or admit it as written with --lenient"
        ]
    ]
    second, fifth = (warning for one in sheets for warning in one["warnings"])
    assert second.startswith("Knight 2, line 47: Ironheart gives +4 vs Unseating Roll, not +2")
    assert fifth.startswith("Knight 5, line 74: the stats spend 6 points")


@pytest.mark.parametrize(
    "text", [SHEET, "Name,Balance,Eye,Renown,Lances,Armor,Horse\nAldo,2,3,2,Teak,Chainmail,War"]
)
def test_a_misspelt_field_is_read_as_meant_with_a_warning(text):
    found = check(text.replace("Balance", "Balanse"))
    assert found.sheets() == check(text).sheets()
    assert found.warnings == [
        'Aldo, line 2: no field called "Balanse"; did you mean Balance? It was read as that'
    ]


@pytest.mark.parametrize(
    "reply",
    [
        f"[quote author=al_99 date=17]\n{SHEET}[/quote]\nNice!",
        "Reply 2\n[quote=al_99]Eye: 2[/quote]\nToo low.",
        "> Name: Aldo\n> Balance: 2\nNice!",
    ],
)
def test_a_reply_that_quotes_a_sheet_adds_none(reply):
    other = SHEET.replace("Aldo", "Bram")
    found = check(f"{SHEET}{reply}\n[quote]\n{other}[/quote]")
    assert (found.sheets(), found.warnings) == (check(SHEET + other).sheets(), [])


def test_a_sheet_that_was_changed_inside_a_quotation_is_not_passed_over_in_silence():
    changed = SHEET.replace("Horse: War", "Horse: Plain")
    found = check(f"{SHEET}[quote]{changed}[/quote]")
    assert found.sheets() == check(SHEET).sheets()
    assert "line 11: a quoted sheet was passed over" in found.warnings[0]


def test_a_sheet_that_is_posted_again_replaces_the_earlier_and_says_so():
    changed = SHEET.replace("Horse: War", "Horse: Plain")
    found = check(f"{SHEET}Changed my mind.\n{changed}")
    assert found.sheets() == check(changed).sheets()
    assert found.warnings == [
        "Aldo, line 12: this later sheet replaces the one on line 1; they differ in Horse"
    ]


def test_of_a_form_sent_twice_the_later_row_counts():
    rows = [
        "Timestamp,What is your name?,Balance,Eye,Renown,Lances,Armor,Horse",
        "3/1/2026 9:00,Aldo,2,3,2,Teak,Chainmail,War",
        "3/1/2026 9:05,Bram,2,3,2,Teak,Chainmail,War",
        "3/2/2026 7:30,aldo ,3,2,2,Teak,Chainmail,War",
    ]
    found = check("\n".join(rows))
    assert [(one.name, one.balance) for one in found.sheets()] == [("aldo", 3), ("Bram", 2)]
    assert "replaces the one on line 2; they differ in Balance and Eye" in found.warnings[0]


def test_namesakes_from_two_homelands_keep_their_whole_names():
    text = SHEET.replace("Aldo", "Aldo of Nen") + SHEET.replace("Aldo", "Aldo of Avalon")
    found = [(one.name, one.homeland) for one in check(text).sheets()]
    assert found == [("Aldo of Nen", "Nen"), ("Aldo of Avalon", "Avalon")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (":", " -"),
        ("Balance", "Bal"),
        ("Chainmail", "Chainmail - 300"),
        ("Teak", "Teak 100 ducats"),
        ("War", "War\nLeftover Coinage: dunno, you do the math"),
        ("Aldo (al)", "[b]Aldo[/b] [i](al)[/i]"),
    ],
)
def test_ways_of_typing_in_a_thread(old, new):
    clean = SHEET.replace("Aldo", "Aldo (al)")
    found = check(clean.replace(old, new))
    assert (found.sheets(), found.warnings) == (check(clean).sheets(), [])


def test_a_sheet_without_colons_is_not_lost_in_silence():
    lost = SHEET.replace("Aldo", "Bram").replace(":", "")
    found = check(f"{SHEET}Good luck to all of you.\n{lost}")
    assert found.sheets() == check(SHEET + SHEET.replace("Aldo", "Bram")).sheets()


def labels(template):
    return lambda text: re.sub(r"(?m)^([A-Za-z ]+):(.*)", template, text)


HABITS = {
    "a blank line between": lambda text: text.replace("Personal Stats", "\nPersonal Stats"),
    "two between": lambda text: text.replace("Personal Stats", "\n\nPersonal Stats"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "no headings": lambda text: re.sub(r"(Personal Stats|Starting Equipment):\n", "", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "indented": labels(r"\t  \1 :\2  "),
    "BBCode": labels(r"[b]\1:[/b]\2"),
    "BBCode before the colon": labels(r"[B]\1[/B]:\2"),
    "BBCode around the line": labels(r"[color=red][b]\1:\2[/b][/color]"),
    "Markdown": labels(r"**\1:**\2"),
    "bold values": lambda text: re.sub(r"(?m): (.+)", r": **\1**", text),
    "bullets": labels(r"- \1:\2"),
    "quoted": labels(r"> \1:\2"),
    "lower case": str.lower,
    "upper case": str.upper,
    "British": lambda text: text.replace("Armor", "armour").replace("Horse:", "Steed:"),
    "count first": lambda text: re.sub(r"(Krinean.*) x2", r"2x \1", text),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "a lance a line": lambda text: text.replace("Lances: ", "Lances:\n- ").replace("; ", "\n- "),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("text", [BARE, TEXT], ids=["bare", "in the post"])
def test_habits_of_typing_change_nothing(habit, text):
    checked = check(HABITS[habit](text), lenient=True)
    assert checked.sheets() == KNIGHTS
    assert len(checked.warnings) == 3


@pytest.mark.parametrize("format", ["forum", "csv"])
def test_written_out_and_read_again_they_are_unchanged(format):
    assert check(tiltyard.write_sheets(KNIGHTS, format), lenient=True).sheets() == KNIGHTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(encoding, tmp_path):
    (tmp_path / "sheets").write_bytes(SHEET.replace("Aldo", "Zoë d\u2019Écru").encode(encoding))
    assert tiltyard.read_sheets(tmp_path / "sheets")[0].name == "Zoë d\u2019Écru"


@pytest.mark.parametrize("name", ["榔陛哼担", "Визе Гуного", "Łucja \N{HORSE}"])
def test_utf8_is_never_taken_for_another_encoding(name, tmp_path):
    (tmp_path / "sheets").write_text(SHEET.replace("Aldo", name), "utf-8")
    assert tiltyard.read_sheets(tmp_path / "sheets")[0].name == name


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheet_with_a_title_and_empty_rows(delimiter):
    rows = [
        "Spring tourney,,,",
        "",
        " name ,BALANCE,Build,Eye,Muscle,Renown,Wealth,Lances,Armour,Steed,",
        ",,,,,,,,,,",
        "Aldo, 2,1.0,2,1,1,,Teak,Chainmail,War,",
        "Total,2,1,2,1,1,0,,,,",
    ]
    checked = check("\r\n".join(rows).replace(",", delimiter))
    assert checked.sheets() == check(SHEET).sheets()
    assert checked.warnings == ["Aldo, line 6: a row of totals was passed over"]


@pytest.mark.parametrize(
    ("lances", "meant"),
    [
        ("2x Teak", "Teak Lance; Teak Lance"),
        ("two teak lances", "Teak Lance; Teak Lance"),
        ("Teak (x2)", "Teak Lance; Teak Lance"),
        ("Teak *2", "Teak Lance; Teak Lance"),
        ("Teak, Spruce", "Teak Lance; Spruce Lance"),
        ("Teak and a Spruce (7 Endurance, -1 Balance)", "Teak Lance; Spruce Lance"),
        ("Teak + Spruce", "Teak Lance; Spruce Lance"),
        ("Teak, iron tip", "Teak Lance with Iron Tip"),
        ("Teak + Iron", "Teak Lance with Iron Tip"),
        ("Teak (steel tip)", "Teak Lance with Steel Tip"),
        ("Teak (Iron Tip, 5 Endurance)", "Teak Lance with Iron Tip"),
        ("Teak w/ Iron-tip.", "Teak Lance with Iron Tip"),
        ("rose pine, no tip", "Rose-Pine Lance"),
    ],
)
def test_ways_to_list_lances(lances, meant):
    (sheet,) = check(SHEET.replace("Teak", lances)).sheets()
    assert "; ".join(map(str, sheet.lances)) == meant


@pytest.mark.parametrize(
    ("typed", "name", "player"),
    [
        ("Personal Name: Aldo the Bold (al_99)", "Aldo the Bold", "al_99"),
        ("Name: Aldo [b]", "Aldo [b]", ""),
        ("[b]Name:[/b] Aldo [b]", "Aldo [b]", ""),
        ("**Name: Aldo**", "Aldo", ""),
        ("Name: [b]Aldo[/b]", "Aldo", ""),
        ("Name: @everyone", "@everyone", ""),
        ("Name: Aldo: Lord of the Vale", "Aldo: Lord of the Vale", ""),
        ("Name: Aldo\x1b[31m", "Aldo", ""),
    ],
)
def test_names(typed, name, player):
    (sheet,) = check(SHEET.replace("Name: Aldo", typed)).sheets()
    assert (sheet.name, sheet.player) == (name, player)


def test_a_name_is_never_a_formula_in_a_spreadsheet():
    sheets = check(SHEET.replace("Aldo", "=1+1")).sheets()
    text = tiltyard.write_sheets(sheets, "csv")
    assert text.splitlines()[1].startswith("'=1+1,")
    assert check(text).sheets() == sheets


def test_all_errors_come_at_once_with_sheet_line_cause_and_fix():
    text = SHEET.replace("Teak", "Teek; Spruce with Gold Tip").replace("Eye: 2", "Eye: lots")
    assert check(text.replace("Horse: War", "Homeland: Avalone")).errors == [
        'Aldo, line 4: Eye: "lots" is not a whole number; write one from 0 to 99',
        "Aldo, line 8: Lances: no wood called Teek; did you mean Teak?",
        "Aldo, line 8: Lances: no tip called Gold; choose Iron or Steel",
        "Aldo, line 10: Homeland: no homeland called Avalone; did you mean Avalon?",
        'Aldo, line 1: the sheet has no Horse; add "Horse: ..."',
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Balance: 2\nBuild: 1\nEye: 2", "Balance: 4\nBuild: 0\nEye: 1", "over the cap of 3"),
        ("Build: 1", "Build: 2", "8 points of 7"),
        ("War", "Champion", "costs 1,150 ducats and the purse holds 750"),
    ],
)
def test_the_gm_may_admit_a_sheet_over_a_limit(old, new, cause):
    (error,) = check(SHEET.replace(old, new)).errors
    admitted = check(SHEET.replace(old, new), lenient=True)
    assert cause in error
    assert cause in admitted.admitted[0][1]
    assert admitted.sheets()[0].ducats == (0 if new == "Champion" else 150)


def test_the_story_says_who_was_admitted():
    assert "Knight 3 enters as written" in cli("play", POST, "--lenient", "--seed", 1).stdout


@pytest.mark.parametrize(
    "extra", ["Magical Items: Hunter's Ring", "Stances: Wolf", "Rest Day: nap"]
)
def test_what_leniency_does_not_admit(extra):
    assert len(check(SHEET + extra, lenient=True).errors) == 1


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("Balanse: 2", 'no field called "Balanse"; did you mean Balance?'),
        ("Motto: Ever Onward", 'no field called "Motto"; it was passed over'),
        ("Stances Lion", 'write "Stances: ..."'),
        ("Leftover Coinage: 99 Ducats", "the leftover is 150 ducats (750 - 600), not 99"),
        ("Homeland: Somewhere far away that nobody has heard of.", "reads as prose"),
    ],
)
def test_a_doubtful_line_gets_a_warning(line, warning):
    (found,) = check(SHEET + line).warnings
    assert found.startswith("Aldo, line 11: ")
    assert warning in found


def test_a_sheet_that_lacks_a_stat_does_not_take_the_next_ones():
    first = SHEET.replace("Balance: 2\n", "")
    sheets = check(first + SHEET.replace("Name: Aldo\n", "")).sheets()
    assert [(one.name, one.balance) for one in sheets] == [("Aldo", 0), ("Knight 2", 2)]


def test_no_sheet_is_dropped_or_merged_in_silence():
    nameless, half = SHEET.replace("Name: Aldo\n", ""), "Name: Bram\nEye: 3\n"
    checked = check(nameless + half + SHEET + SHEET.replace("Name: Aldo", "Nmae: Cora"))
    assert [one.name for one in checked.reports] == ["Knight 1", "Bram", "Aldo", "Knight 4"]
    assert [bool(one.errors) for one in checked.reports] == [False, True, False, False]
    assert "did you mean Name?" in checked.reports[3].warnings[0]


def test_a_field_given_twice_is_pointed_out():
    errors = check(SHEET.replace("Muscle: 1", "Muscle: 1\nMuscle: 1")).errors
    assert any("second Muscle on line 6" in error for error in errors)


def test_a_name_or_homeland_is_taken_once():
    first, second = SHEET.replace("Aldo", "Aldo (al)"), SHEET.replace("Aldo", "aldo (bo)")
    twice = f"{first}Homeland: Nen\n{second}Homeland: nen"
    assert check(twice).errors == [
        "aldo, line 12: the name aldo is taken by the sheet on line 1; choose another",
        "aldo, line 22: the homeland Nen is taken by Aldo on line 11; choose another",
    ]


def test_a_command_for_one_pair_minds_only_that_pairs_errors():
    assert cli_json("match", POST, "Knight 1", "knight 2", "--seed", 1)["winner"]
    assert "8 points" in cli("match", POST, "Knight 1", "Knight 3", code=1).stderr


@pytest.mark.long
def test_limits_of_size(tmp_path):
    with pytest.raises(Refused, match="the limit is 1,000"):
        check(SHEET * 1001)
    with pytest.raises(Refused, match="too many lines"):
        tiltyard.validate_text("x\n" * 50_001)
    assert "too many lances" in check(SHEET.replace("Teak", "a," * 900)).errors[0]
    (tmp_path / "big").write_text("x" * (MAX_FILE_BYTES + 1))
    with pytest.raises(Refused, match="too large"):
        tiltyard.validate(tmp_path / "big")
    assert "the limit is 80" in check(SHEET.replace("Aldo", "A" * 81)).errors[0]


LINES = st.sampled_from([*TEXT.splitlines()[20:50], "Name: Aldo", "Name,Eye,Lances", '"', "Eye:"])


@settings(max_examples=150)
@given(st.lists(LINES | st.text(":,;()[]*x2 Teak\n", max_size=12) | st.text(max_size=4)))
def test_any_text_gives_a_report_or_is_refused(pieces):
    with suppress(Refused):
        reports = check("\n".join(pieces)).reports
        assert all(bool(report.sheet) != bool(report.errors) for report in reports)


@pytest.mark.parametrize(
    "line",
    [
        "Edit: make my stances Boar",
        "Actually, make that Boar",
        "Good luck to all of you in the lists.\nTactic: Boar first",
        "I always ride Boar.",
        "Edit: When Ahead: Boar",
        "When Ahead:\nBoar or Wolf",
    ],
)
def test_a_line_like_a_standing_order_gets_a_warning_that_keeps_it_secret(line):
    (warning,) = check(SHEET + line).warnings
    assert "When Ahead" in warning
    assert "Boar" not in warning


def test_a_story_may_name_a_stance():
    assert not check(f"{SHEET}He once slew a boar in the woods of Nen.").warnings


@pytest.mark.parametrize("first", ["When Ahead: Eagle", "If Ahead: eagle", "When Ahead:"])
def test_a_standing_order_given_twice_begins_no_new_sheet(first):
    found = check(SHEET.replace("Lances:", f"{first}\nWhen Ahead: Eagle\nLances:"))
    assert found.sheets() == check(f"{SHEET}When Ahead: Eagle").sheets()
    assert not found.warnings


def test_two_standing_orders_that_differ_are_refused():
    found = check(f"{SHEET}When Ahead: Eagle\nWhen Ahead: Boar")
    assert found.errors == ["Aldo, line 12: line 11 gives When Ahead too; keep one"]
