"""Sheets in the layouts that people post. The cases and their readings are model-labelled."""

import random
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from helpers import DATA, cli, cli_json

import tiltyard
from tiltyard import Refused
from tiltyard.sheets.tidy import find_tidy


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


KAY = "Name: Sir Kay\nSIZ: 15\nDEX: 12\nSTR: 12\nCON: 14\nArmour: 10\nLance: 15\n"
ANN = f"Name: Ann\nEye 3, Build 3, Muscle 1{KIT}"
STATS = "Name: Ann\nEye 3, Build 3, Muscle 1\n"
ARMED = f"{STATS}Armor: Gambeson\nHorse: Plain\n"
FIGHTER = "Name: A\nAC 16, Attack +5, Init +2, Con Save +3\n"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Skills: Axe-16, Sword\u201311", {"Axe": 16, "Sword": 11}),
        ("Sword . . . . 11", {"Sword": 11}),
        ("Sword (10) 15", {"Sword": 15}),
        ("Sword 10 now 12", {"Sword": 12}),
        ("His dog Rex has Hunting 15.", {}),
        ("Sword\u00b2 15\n<!-- Bow: 20 -->", {"Sword": 15}),
        ("* '''APP:''' 14", {"APP": 14}),
        ("Damage ((STR+SIZ)/6): 7d6", {"DR": 7}),
        ("His brother has Bow 12, but he has Sword 14.", {"Sword": 14}),
        ("His late father, Sir Ector, had Sword 20, Bow 12 and Hunting 15.", {}),
        ("Like his father he has Sword 14.", {"Sword": 14}),
        ("Brother: Sir Tom, Sword 14, Bow 3", {}),
        ("He hopes to reach Sword 20 next year.", {}),
        ("He broke his sword 2 years ago.", {}),
        ("Sir Bors has Sword 22.", {}),
        ("Bors has Sword 22, Bow 3, Axe 9 and Hunting 4.", {}),
        ("Sir Bors, Sword 22, beat him.", {}),
        ("Kay has Sword 15 and a shield (6 points).", {"Sword": 15, "Shield": 6}),
        ("Children\nTom, Sword 5\n\nSkills\nBow 3", {"Bow": 3}),
        ("Children: 3", {}),
        ("\nLady Ann (wife)\nDEX 14, Singing 15", {}),
        ("\nFalcon\nName: Swift\nHunting 15", {}),
        ("Falcon: Swift\nHunting 15", {}),
        ("[sig]Sword 20, Bow 12[/sig]", {}),
        ("-- \nMy Sword 20 is for hire", {}),
        ("Notes: Sword 20", {}),
        ("Notes:\n- reach Sword 20\nBow: 3", {"Bow": 3}),
        ("Sword 11 (now 12)", {"Sword": 12}),
        ("Sword 11 (Bow 3)", {"Sword": 11, "Bow": 3}),
        ("Sword 11 (Damage 6d6)", {"Sword": 11}),
        ("He lost to Sir Bors (Bow 18).", {}),
        ("Children: Tom, 12 (Bow 5)", {}),
        ("He wears mail, no shield", {"Shield": 0}),
        ("Shield: yes", {}),
        ("Skills at 15: Sword, Bow", {"Sword": 15, "Bow": 15}),
        ("Sword and First Aid both at 9", {"Sword": 9, "First Aid": 9}),
        ("Swrod 14", {"Sword": 14}),
        ("Sword 15, Bow 3, Horse 14", {"Sword": 15, "Bow": 3, "Horsemanship": 14}),
        ("Sword: 9   Shield: none   Bow: 3", {"Sword": 9, "Shield": 0, "Bow": 3}),
        ("Wounds: none     Hit Points: 26/26     Glory: 1,922", {}),
        ("XP: 4\nGlory to defeat: 100\nJousts Won: 4\nPounds: 4\nDistaff: 2", {"Distaff": 2}),
        ("487: Tourney 50", {}),
        ("\n++ Goshawk\nThimble: SIZ 2, DEX 25, Hunting 15", {}),
        ("\nA fine bird.\nThimble: SIZ 2, Hunting 15", {}),
        ("\n== Lady Elaine ==\nChirurgery 14, Singing 12", {}),
        ("\nThunder, his big grey\nDamage 6d6, Move 8", {}),
        ("Sir Kay is quick (Sword 15), but no archer (Bow 3).", {"Sword": 15, "Bow": 3}),
        ("- Kite shield, 4 points", {"Shield": 4}),
        ("17 Sword", {"Sword": 17}),
        ("sword 15 horse 13 battle 10", {"Sword": 15, "Horsemanship": 13, "Battle": 10}),
        ("Armor of Honor 3 (chivalry bonus)", {"Supernatural": 3}),
        ("Sword: 15, Horse: 13, Tourney: 5", {"Sword": 15, "Horsemanship": 13, "Tourney": 5}),
        ("Handmaid: Nest, Singing 9", {}),
        ("Sir Kay is 27.", {}),
        ("Shield: Argent, three bends gules", {}),
        ("Skills\nBow 3\nLast updated: Mar 12", {"Bow": 3}),
        ("Skills: Bow 5, Great\nAxe 12, Hunting 5", {"Bow": 5, "Great Axe": 12, "Hunting": 5}),
        ("Damage Roll: 4d6", {"DR": 4}),
        ("Play [Harp] 3", {"Play": 3}),
        ("Play (Harp) (3) 5", {"Play": 5}),
        ("Sword: 20 (+3), Bow 20+1", {"Sword": 23, "Bow": 21}),
        ("\n== Glory ==\n* Knighting 1000\n* Battle 30\n* Tourney 15", {}),
        ("Equipment: Spear 2, Dagger 1, Shield (2)", {}),
        ("Equipment: Shield x2", {}),
        ("Shield (2)", {"Shield": 2}),
        ("Experience checks: Tourney 1, Hunting 2", {}),
        ("Glory: 1200, Bow 5", {"Bow": 5}),
        ("Backup character: Sir Bran, Bow 14", {}),
        ("Next winter: Tourney 10", {}),
        ("Next year I want Bow 10.", {}),
        ("Posted 12 May. Tourney 2 signup.", {}),
        ("\nBracken\nSIZ 34, CON 12, DEX 17, STR 30\nDamage 6d6, Armor 5, Move 8", {}),
        ("^ Sword ^ Bow ^\n| 15 | 3 |", {"Sword": 15, "Bow": 3}),
        ("| Skill | Base | Current |\n|-|-|-|\n| Sword | 10 | 17 |", {"Sword": 17}),
        ("Bow 12, Fal-\nconry 14, Tourney\n5 (rusty)", {"Bow": 12, "Falconry": 14, "Tourney": 5}),
        ("HP 29; Major\nWound: 14", {}),
        (";Shield\n:4, kite", {"Shield": 4}),
        ("Hawking 9, Oratory 4, 1st Aid 3", {"Falconry": 9, "Orate": 4, "First Aid": 3}),
        ("Ward: Alys, Singing 12", {}),
        ("Hunting bird: Pip (Hunting 15)", {}),
        ("\n== Bird ==\nHunting 15", {}),
        ("\n== Handmaid ==\n'''Bet''', age 14\n* Dancing 6", {}),
        ("\n== Relatives ==\n* Alys, Singing 12", {}),
        ("\n[b]Younger brother[/b]\nSIZ 13, DEX 14, Lance 12, Bow 9", {}),
        ("To do: Tourney 10, Bow 8", {}),
        ("\n== Improvement plan ==\n* Tourney 10", {}),
        ("\n== Starting values (485) ==\n* Lance 10, Battle 10", {}),
        ("Starting skills: Bow 5", {"Bow": 5}),
        ("Spare armor: leather (4 points)", {}),
        ("\n[b]Character Details[/b]\nBow 5", {"Bow": 5}),
        ("Skills\nBow 5\nNotes\nOwes Sir Nudd 2 librum", {"Bow": 5}),
        ("== Possessions ==\n* A fine bow, 20 arrows", {}),
        ("Weapon | Skill | Damage\nSword | 15 | 5d6\nAxe | 9 | 5d6", {"Sword": 15, "Axe": 9}),
    ],
)
def test_only_the_knights_own_numbers_count(text, meant):
    plain, more = (tiltyard.validate_text(one, "pendragon") for one in (KAY, KAY + text))
    assert [one.numbers for one in more.sheets()] == [plain.sheets()[0].numbers | meant]


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        ("pendragon", f"{KAY}Sword -11", "may be a minus"),
        ("spearfall", "Name: A\nAC 16, Attack +5, Init +2, Con Save +3\nInsight-2", "a minus"),
        ("spearfall", f"{FIGHTER}Athletics---1", "a minus"),
        ("spearfall", "AC 16, Init +2, Con Save +3\nAxe +5\nHe has an attack of +2.", "disagree"),
        ("pendragon", f"{KAY}Wounds: 3/29", "is not a whole number"),
        ("pendragon", f"{KAY}Horsemanship 9\nGelert: Hunting 16", '"Gelert" may be another\'s'),
        ("kingdom", f"{ARMED}- Lamarwood (200)\n- Teak lance (100)", "did you mean Lamrawood?"),
        ("kingdom", f"{ARMED}- Teak lance (100)\n- Same again (100)", "no wood called"),
        ("kingdom", f"{ANN}\nEDIT: swapped to a Courier", "this edit"),
        ("kingdom", f"{ANN}\nEDIT: that was Eye 2, not 3", "this edit"),
        ("kingdom", f"{ARMED}Lances: Teak\nEDIT: I had forgotten my Spruce lance", "this edit"),
        ("pendragon", f"{KAY}The Saxon chief had Sword 12.", "Sword is named"),
        ("kingdom", f"Name: A\nBalance 2, Eye 3, Strength 2{KIT}", '"Strength" is no stat'),
        ("kingdom", f"Name: A\nHistory:\nA farmer.\nEye 3\nBuild: 1{KIT}", "Eye is named"),
        ("pendragon", "Name: A\nSIZ 9, CON 9\nArmour: 16 (including shield)", "is unclear"),
        ("spearfall", f"{FIGHTER}STR 15+1", "not a score and its modifier"),
        ("spearfall", f"{FIGHTER}Str 3, Dex 2, Con 2", "may be a modifier"),
        ("kingdom", f"{ANN}\nOn second thoughts I'll take the Courier.", "this edit"),
        ("kingdom", f"{ANN}\nLances: Teak (and a Spruce)".replace("Teak lance,", ""), "brackets"),
        ("kingdom", f"{ANN}\nIf that breaks she has a spruce lance.", "whether Spruce was bought"),
        ("kingdom", f"{ANN}\nHomeland: Zah\nEdit: Zah is taken, I'll go with Nen.", "this edit"),
        ("kingdom", f"{ANN}\nMake the horse a Courier instead.", "this edit"),
        ("kingdom", f"{STATS}She has a teak lance, hide and a War horse. 9 ducats left.", "not 9"),
        (
            "kingdom",
            f"Lady Mab of Zah nods as Aldo of Nen bows.\nEye 3, Build 3, Muscle 1{KIT}",
            "could be",
        ),
        ("pendragon", "Name: A\nSIZ 9, CON 9\nHe wears leather rated 6.", "Armour is named"),
        ("spearfall", "Name: A\nAC 16, Init +2, Con Save +3\nWeapons: Longsword +1", "no Attack"),
        ("kingdom", f"Name: A\nBalance and Eye 3, Renown 1{KIT}", "Balance is named"),
        ("kingdom", f"Name: A\nBalance 2, Eye 1, the rest 1{KIT}", "is unclear"),
        ("pendragon", "Name: A\nSIZ 9, CON 9\nArmour: mail 6, aketon 2, helm 2", "in pieces"),
        ("pendragon", "Name: A\nSIZ 9, CON 9\nEquipment\n* Gambeson (4 points)", "Armour"),
        ("pendragon", "Name: A\nSIZ 9, CON 9\nArmour: 10/16", "not a whole number"),
        ("pendragon", "Name: A\nSIZ 9, CON 9\nArmor 10 + 6 + 2", "not a whole number"),
        ("pendragon", f"{KAY}Damage 5d6+2, Sword 10", "not a whole number"),
        ("kingdom", f"{ARMED}Lances: Teak\nEDIT: bought another Teak", "this edit"),
        ("kingdom", f"{ARMED}Lances: Teak\n\nAnd two more of the same lance.", "passed over"),
        ("kingdom", f"{ARMED}Lances: Teak with iron tip (+2 spares)", "its wood and tip"),
        ("kingdom", f"{ARMED}Lances: Teak lances", "say how many"),
        ("kingdom", f"{ARMED}Lances: Teak (200)", "say how many"),
        ("kingdom", f"{ANN}\nHomeland: Zah\nEDIT: changing my homeland to Nen", "this edit"),
        ("kingdom", f"{ANN}\n\nFixed version:\nEye 2, Build 3, Muscle 2{KIT}", "whose sheet"),
    ],
)
def test_a_number_in_doubt_is_refused(rules, text, cause):
    (error,) = tiltyard.validate_text(text, rules).errors
    assert cause in error


STYLES = ["== {} ==", "### {}", "[b]{}[/b]", "{}", "{}:", "+---[ {} ]---+", "[spoiler={}]"]
# A sheet, and a number that it lacks.
SHEETS = {
    "pendragon": (f"{KAY}Horsemanship 9\nSword 9\n", "Bow 10"),
    "kingdom": (f"Name: Ann\nEye 3, Build 3{KIT}\n", "Muscle 1"),
    "spearfall": (FIGHTER, "Insight +4"),
}


@pytest.mark.parametrize("rules", SHEETS)
@pytest.mark.parametrize("style", STYLES)
def test_a_heading_tells_whose_numbers_stand_under_it(rules, style):
    sheet, number = SHEETS[rules]

    def under(heading):
        return tiltyard.validate_text(f"{sheet}\n{style.format(heading)}\n{number}", rules)

    without, counted = (tiltyard.validate_text(one, rules) for one in (sheet, sheet + number))
    for heading in ("Brother Odo", "Odo (chaplain)", "Her father", "Rival - Bors", "Old sheet"):
        (report,) = under(heading).reports
        assert [report.sheet] == without.sheets()
        assert any("passed over under" in one for one in report.warnings + report.notes)
    for heading in ("Combat", "Arms and Harness", "What she is good at"):
        assert (under(heading).sheets(), under(heading).warnings) == (counted.sheets(), [])
    for heading in ("Odo", "Odo's Skills"):
        (error,) = under(heading).errors
        assert f'the numbers under "{heading}" may be another\'s' in error


def test_a_passive_score_is_no_bonus():
    text = "AC 16, Attack +5, Init +2, Con Save +3\nPerception (passive): 15\nInsight +4 passive 14"
    (sheet,) = tiltyard.validate_text(text, "spearfall").sheets()
    assert sheet.skills == {"Insight": 4}


@pytest.mark.parametrize(
    "text",
    [
        "Passives: Perception 10, Insight 10",
        "\nPassive Scores\nPerception: 10\nInsight: 10",
        "Passive Perception 10, Insight 10",
        "Senses: Perception 10",
        "\nSteel Defender\nAC 16, Perception +4",
        "Level 5 plan: Attack +7, Insight +6",
        "With Magic Weapon: Greataxe +7 (1d12+5)",
        "Bear form: Claws +7 (2d6+4), Athletics +4",
        "Crowd Pleaser. While Bloodied, the champion has\nAdvantage on attack rolls.",
    ],
)
def test_what_is_not_the_fighters_now_changes_nothing(text):
    plain, more = (tiltyard.validate_text(one, "spearfall") for one in (FIGHTER, FIGHTER + text))
    assert more.sheets() == plain.sheets()


@pytest.mark.parametrize(
    ("text", "woods"),
    [
        ("Lance: Teak\nSpares: 2", "Teak Teak Teak"),
        ("Lances: Teak (+2 spares)", "Teak Teak Teak"),
        ("Lances: Teak and a spare", "Teak Teak"),
        ("Lances: 2 Teak (one spare)", "Teak Teak"),
        ("Lances: Teak lance & spare", "Teak Teak"),
        ("Lances: Teak lances (200)", "Teak Teak"),
        ("Teak: 5 Endurance, +1 Balance bonus. 100 Ducats. (x2)", "Teak Teak"),
        ("- Spruce lance\n- Spare Teak lance", "Spruce Teak"),
        ("Teak: 100 Ducats. (x2)", "Teak Teak"),
        ("Lances: Teak w/o tip", "Teak"),
        ("Lances: Teak + 1 Spruce", "Teak Spruce"),
        ("Lances: Teak &amp; Spruce", "Teak Spruce"),
        ("Lance 1:\n  Wood: Teak\n  Tip: Iron\nLance 2:\n  Wood: Spruce", "Teak Spruce"),
    ],
)
def test_every_lance_is_counted(text, woods):
    (sheet,) = tiltyard.validate_text(ARMED + text, "kingdom").sheets()
    assert [one.wood for one in sheet.lances] == woods.split()


@pytest.mark.parametrize(
    "title",
    [
        "Al of Dubar",
        "Name: Al of Lamra",
        "Sir Spruce of Nen",
        "Al Greenheart of Nen",
        "Sir Bruiser of Nen",
        "Sir Al, a Tunian knight",
    ],
)
def test_a_name_or_a_land_buys_nothing(title):
    (sheet,) = tiltyard.validate_text(f"{title}\nEye 3, Build 3, Muscle 1{KIT}", "kingdom").sheets()
    assert ([one.wood for one in sheet.lances], sheet.steed) == (["Teak"], "Plain")


@pytest.mark.parametrize(
    "edit",
    [
        "Was Eye 1 and Build 2 before.",
        "Eye was 2, now 3",
        "had Eye 2 at first. Fixed above.",
        "swapped the Greenheart for something cheaper",
        "had to drop the Courier",
    ],
)
def test_an_edit_never_brings_an_old_number_back(edit):
    (sheet,) = tiltyard.validate_text(f"{ANN}\nEDIT: {edit}", "kingdom").sheets()
    assert (sheet.eye, sheet.build) == (3, 3)


def test_a_list_may_be_wrapped_between_a_skill_and_its_number():
    text = "Name: Aldo\nSkills: Dagger 9, Horsemanship\n16, Lance 18, Sword\n21\nBow 3"
    (report,) = tiltyard.validate_text(text, "pendragon").reports
    assert report.sheet.numbers == {
        "Dagger": 9,
        "Horsemanship": 16,
        "Lance": 18,
        "Sword": 21,
        "Bow": 3,
    }


@pytest.mark.parametrize("rules", ["kingdom", "pendragon", "spearfall"])
def test_tidy_sheets_skip_the_search_and_read_the_same(rules):
    text = tiltyard.write_sheets(tiltyard.example_sheets(rules)[:3])
    checked = tiltyard.validate_text(text)
    assert len(find_tidy(text, checked.rules.form_for(checked.house))) == 3
    assert checked.reports == tiltyard.validate_text(f"{text}\n----").reports


@pytest.mark.parametrize("dash", ["--", "\u2011", "\u2012", "\u2013", "\u2212"])
def test_any_dash_before_a_bonus_is_a_minus(dash):
    (sheet,) = tiltyard.validate_text(f"{FIGHTER}Athletics {dash}1", "spearfall").sheets()
    assert sheet.skills == {"Athletics": -1}


@pytest.mark.parametrize("stats", ["Eye 3, Build 3, Renoun 1", "3 Eye\n3 Build\n1 Renoun"])
def test_a_misspelt_stat_is_read_with_a_warning(stats):
    (report,) = tiltyard.validate_text(f"Name: A\n{stats}{KIT}", "kingdom").reports
    assert report.sheet.renown == 1
    (warning,) = report.warnings
    assert "did you mean Renown? It was read as that" in warning


SCORES = "Name: A\nLevel 5\nAC 16, Attack +5\nSTR 16, DEX 12, CON 14"


@pytest.mark.parametrize(
    ("text", "save"),
    [
        (" (proficient)", 5),
        ("*\n* = save proficiency", 5),
        (" (+2) Save +5", 5),
        (" (+2) [save +5]", 5),
        (" (+2)     Save +5", 5),
        (" (+2/+5)", 5),
        ("\nST: Str +6, Con +5", 5),
        ("\nSaves (class): Str, Con", 5),
        ("\nShe has a +5 Constitution save.", 5),
        ("", 2),
        ("*\r*\u00a0proficient\rHP 9", 5),
    ],
)
def test_a_save_has_the_proficiency_that_is_marked(text, save):
    (report,) = tiltyard.validate_text(SCORES + text, "spearfall").reports
    assert (report.sheet.con_save, report.warnings) == (save, [])


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        ("spearfall", FIGHTER.replace("16", "14 (16 with shield)"), "AC was read as 14"),
        ("kingdom", f"Quote from: al on June 12\n{ANN}", "may be only quoted"),
        ("pendragon", f"{KAY}Horsemanship 9\nSword 13 (+3 Cymric)", "without the bonus"),
        ("pendragon", f"{KAY}Horsemanship 9\nSword 13\nRaised Sword to 14 today.", "passed over"),
        ("pendragon", f"{KAY}Horsemanship 9\nSword 13\n\nAlt: Sir Bran, Bow 9", "passed over"),
        ("spearfall", FIGHTER.replace("Name: A", "mirelle"), '"mirelle" was taken for the name'),
        ("kingdom", f"{ANN}\nNen is her home.", "Nen was taken for the homeland"),
        (
            "kingdom",
            f"{STATS}Teak lance, hide. Her courier stamps its hoof.",
            "taken for the horse",
        ),
        ("spearfall", f"{SCORES}*", "a star with no key"),
        ("spearfall", f"{SCORES}\nFeats: Alert", "Initiative has nothing for Alert"),
        ("spearfall", f"{SCORES}\nClass: Fighter", "Con Save has nothing for Fighter"),
        ("spearfall", f"{SCORES} (proficient)\nGear: Ring of Protection", "nothing for Ring"),
        ("kingdom", f"{ANN}\nEdit: changed Muscle to Renown", "changed nothing"),
        ("kingdom", f"{ANN}\nSorry, I have to withdraw.", "changed nothing"),
        ("kingdom", f"{ANN}\nHer Eye is 2 after the winter.", "line 2 gives Eye"),
        ("pendragon", f"{KAY}Horsemanship 9\nSword 13 (14)", "Sword was read as 13"),
        ("pendragon", f"{KAY}Horsemanship 9\nSword: 13 [14]", "Sword was read as 13"),
        (
            "pendragon",
            f"{KAY}Horsemanship 9\nSword 13\nEdit: he shows no mercy",
            "set no standing order",
        ),
        (
            "pendragon",
            "Name,SIZ,DEX,STR,CON,Armour,Lance,Horsemanship,Sword,Sword Bonus\n"
            "Kay,15,12,12,14,10,15,9,13,2",
            "Sword Bonus was passed over",
        ),
    ],
)
def test_what_was_not_counted_gets_a_warning(rules, text, cause):
    (warning,) = tiltyard.validate_text(text, rules).warnings
    assert cause in warning


@pytest.mark.long
def test_short_tidy_sheets_load_one_game_and_no_search():
    text = "Name: A\nAC: 15\nAttack: +5\nInitiative: +1\nCon Save: +2\n"
    code = f"import sys, tiltyard; tiltyard.validate_text({text!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tiltyard.rulesets.spearfall" in loaded
    others = ("rulesets.kingdom", "rulesets.pendragon", "sheets.post")
    assert not {f"tiltyard.{name}" for name in others} & set(loaded)


@pytest.mark.parametrize("text", ["Axe 9 (main weapon)", "Axe 9\nOn foot he fights with his axe."])
def test_a_weapon_may_be_named_in_passing(text):
    assert tiltyard.validate_text(KAY + text, "pendragon").sheets()[0].weapon == "Axe"


def test_a_row_of_totals_may_be_labelled_outside_the_name_column():
    text = "Time,Name,AC,Attack,Initiative,Con Save\n9:00,A,16,5,2,3\nTotal,,16,5,2,3\n"
    assert [one.name for one in tiltyard.validate_text(text).sheets()] == ["A"]


@pytest.mark.parametrize("gap", [" ..... ", "... ", "     ", "\t", " - ", " | ", ": "])
@pytest.mark.parametrize("label", ["LANCE ", "Lance #"])
def test_a_numbered_label_is_no_count(label, gap):
    top = "Name: Aldo\nBalance: 3\nEye: 2\nWealth: 2\nArmor: Gambeson\nHorse: War\n"
    text = f"{top}{label}1{gap}Spruce\n{label}2{gap}Teak, iron tip\n"
    (knight,) = tiltyard.validate_text(text).sheets()
    assert list(map(tuple, knight.lances)) == [("Spruce", None), ("Teak", "Iron")]


@pytest.mark.parametrize(
    "text",
    [
        "Lances: Teak, Spruce, Spruce\nTips: Iron (on the Teak)",
        "Lances: Teak and 2 Spruce. The Teak has an iron tip.",
        "Lance: Teak with iron tip\nSpare lances (x2): Spruce",
        "Lances: 3 total - 1 teak with iron tip, 2 spruce",
        "Teak lance, 2 spruce lances, and an iron tip for the teak.",
        "She has two lances of spruce and one of teak, the last capped with iron.",
        "She has a teak lance and two spruce lances, the first with an iron tip.",
        "She brings two spruce lances and a teak lance, shod with good iron.",
        "She has brought along two spruce lances and one iron-tipped\nTeak lance, all new.",
        "- 2x Spruce lance\n- Teak lance, iron tip\nWishlist: Greenheart, Hunter's Ring",
        "She is a spruce young woman. She has an iron-tipped teak lance and two spruce lances.",
        "She lifts an iron-tipped teak lance. Her squire follows with two spruce lances.",
        "She is not rich, so she has an iron-tipped teak lance and two spruce lances.",
        "She has fallen more than once, and she has two spruce lances.\n"
        "She has a teak lance with an iron tip. The teak lance was a gift.",
    ],
)
def test_lances_may_be_told_in_many_ways(text):
    (knight,) = tiltyard.validate_text(f"{STATS}{text}\nArmor: Hide\nHorse: Plain").sheets()
    lances = sorted((wood, tip or "") for wood, tip in knight.lances)
    assert lances == [("Spruce", ""), ("Spruce", ""), ("Teak", "Iron")]


@pytest.mark.parametrize(
    "text",
    [
        "Protection: 8 (mail), 4 (shield)",
        "Armour 8 (12 with shield)",
        "Armour: Norman chainmail and shield (8+4)",
        "Equipment: Chainmail (Armor 8), Shield (Armor 4)",
        "- Norman chain, 8 points\n- Kite shield, 4 points",
    ],
)
def test_armour_may_be_told_in_many_ways(text):
    (knight,) = tiltyard.validate_text(KAY.replace("Armour: 10\n", "") + text, "pendragon").sheets()
    assert (knight.numbers["Armour"], knight.numbers["Shield"]) == (8, 4)


@pytest.mark.parametrize(
    "text",
    [
        "Cutlass +6 (1d6+3)",
        "Rapier: +3 Dex +3 prof = +6 to hit",
        "Rapier +6, 1d8+3\nWith Bless up the rapier is +8 on average.",
        "Club +5 1d4+2 Rapier +6 1d8+3",
        "Attack: +8 (longbow), +6 (rapier)",
        "Attacks\nFlame Tongue +6, 1d8+3 slashing + 2d6 fire\nSorcerous Burst +7 (2d8 thunder)",
        "Attacks\nOathkeeper +6, 2d6\nInflict Wounds +7 to hit",
        "Spear (melee or ranged) +6 (1d6+3)",
        "Longbow. Attack: +8. Damage: 1d8\nRapier. Attack: +6. Damage: 1d8+3",
        "Longbow\n  To hit: +8\nRapier\n  To hit: +6",
        "| Weapon | To Hit | Damage |\n| Oathkeeper | +6 | 1d8+3 |",
        "Mace +6 (1d6+3)\nSpiritual Weapon +7 (1d8+4)",
        "Rapier +6 (1d8+3)\nOld weapon: Longsword +7 (1d8+4)",
        "Staff. Melee Weapon Attack: +6 to hit (+8\nto hit with the moon up), reach 5 ft.",
        "Rapier +6\n\nSpellcasting\nAttack Bonus: +7",
        "Rapier +6\nMount: Biscuit, Hooves +7 (2d4+3)",
        "Club. Melee Weapon Attack: +5 to hit. Lance. Melee Weapon Attack: +6 to hit.",
    ],
)
def test_the_attack_is_the_best_melee_weapons(text):
    top = "Name: A\nAC 16, Init +2, Con Save +3\nDagger +4 (1d4+1)\n"
    assert [one.attack for one in tiltyard.validate_text(top + text, "spearfall").sheets()] == [6]


SAME = "Eye 3, Build 3, Muscle 1"


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        ("kingdom", f"Here comes Al of Nen.{KIT}\n{SAME}\n\nName: Bo\n{SAME}{KIT}"),
        ("kingdom", f"Name: Al\n{SAME}{KIT}\n\nHere comes Bo of Zah.{KIT}\nOOC: {SAME}"),
        ("kingdom", f"Al of Nen\n> {SAME}, Wealth 0, Renown 0{KIT}\n\n{ANN.replace('Ann', 'Bo')}"),
        ("kingdom", f"Al of Nen\n{SAME}{KIT}\n\n> Bo of Zah\n> {SAME}{KIT}"),
        ("pendragon", f"{KAY}\nHorses\nSumpter, Move 5\nRouncy\n\n{KAY.replace('Kay', 'Tor')}"),
        ("pendragon", f"{KAY}\n== Squire ==\nWat, Bow 6\n\n{KAY.replace('Kay', 'Tor')}"),
    ],
)
def test_no_sheet_of_a_thread_is_lost(rules, text):
    assert len(tiltyard.validate_text(text, rules).sheets()) == 2


@pytest.mark.parametrize("wounds", ["3, 5", "3 and 5", "3+5", "3 (arm), 5 (leg)", "8"])
def test_wounds_may_be_listed_one_by_one(wounds):
    assert tiltyard.validate_text(f"{KAY}Wounds: {wounds}", "pendragon").sheets()[0].wounds == 8


@pytest.mark.parametrize(
    "abilities",
    [
        "STR DEX CON INT WIS CHA\n15 (+2) 12 (+1) 14 (+2) 10\n(+0) 11 (+0) 8 (-1)\nSaves Con\n+5",
        "STR DEX CON INT WIS\nCHA\n15\n12\n14\n10\n11\n8\nSaving Throws Str +4,\nDex +3\nCon +5",
        "STR DEX CON INT WIS CHA 15 (+2) 12 (+1) 14 (+2) 10 (+0) 11 (+0) 8 (-1)\nSaves: Con +5",
        "Str 15 +2 +2 Dex 12 +1 +1 Con 14 +2\n+5 Int 10 +0 +0 Wis 11 +0 +0 Cha\n8 -1 -1",
        "Dex\n12\n+1\n+1\nCon\n14\n+2\n+5\nCha\n8\n-1\n-1",
    ],
)
def test_abilities_may_be_wrapped_anywhere(abilities):
    text = f"Name: A\nAC 16, Attack +5\n{abilities}"
    (sheet,) = tiltyard.validate_text(text, "spearfall").sheets()
    assert (sheet.initiative, sheet.con_save, sheet.skills["Deception"]) == (1, 5, -1)


def test_a_wrapped_trait_opens_no_list_of_saves():
    text = (
        f"{SCORES}\nWarded. The keeper is blessed and so gets a bonus on all\n"
        "saving throws against charms and other such\ntricks.\n"
        "Stink. Anyone near must succeed on a DC 12\nConstitution saving throw or retch."
    )
    assert tiltyard.validate_text(text, "spearfall").sheets()[0].con_save == 2


@pytest.mark.parametrize(
    ("rules", "top", "name"),
    [
        ("kingdom", "warin of glakis", "warin"),
        ("kingdom", '"I am Warin. I unhorsed Gorm of Dubar at the fair."', "Warin"),
        ("kingdom", "Warin of Nen\n0 to spare. Good luck to Rhea of Keldare!", "Warin"),
        ("kingdom", "good luck all", "Knight 1"),
        ("pendragon", "sir kay\nage 22", "sir kay"),
        ("pendragon", "Lantern Tales - Character Sheet for Sir Kay", "Sir Kay"),
        ("pendragon", "=====< Lantern Tales :: Sir Kay >=====", "Sir Kay"),
        ("pendragon", "= Kay =\nA knight in the service of Sir Ector.", "Kay"),
        ("pendragon", "Kay\nVassal Knight\nCymric Christian", "Kay"),
        ("pendragon", "Earl Kay\nLord of Ludlow", "Earl Kay"),
        ("pendragon", "Sir Kay fitz Ector", "Sir Kay fitz Ector"),
        ("spearfall", "mirelle - wood elf monk 5", "mirelle"),
        ("spearfall", "Dwarf\nMedium humanoid, neutral", "Dwarf"),
        ("spearfall", "Marsh toad #2\nLarge beast, unaligned", "Marsh toad #2"),
        ("spearfall", "Warden, Elite\nMedium humanoid, neutral", "Warden, Elite"),
        ("spearfall", "Winter Hag\nMedium fey, neutral", "Winter Hag"),
    ],
)
def test_a_title_gives_the_name(rules, top, name):
    body = {"kingdom": ANN, "pendragon": KAY, "spearfall": FIGHTER}[rules].partition("\n")[2]
    (sheet,) = tiltyard.validate_text(f"{top}\n{body}", rules).sheets()
    assert sheet.name == name
    assert rules != "kingdom" or [one.wood for one in sheet.lances] == ["Teak"]


@pytest.mark.parametrize(
    ("text", "tips"),
    [
        ("- Teak lance (100)\n- Spruce lance (100)\n- 2x Iron tip (100)", ["Iron", "Iron"]),
        ("- 2x Teak lance (200)\n- Iron tip (50)", ["Iron", None]),
        ("She has an iron-tipped teak lance and a common oak for a spare.", ["Iron", None]),
    ],
)
def test_each_tip_goes_to_its_lance(text, tips):
    (sheet,) = tiltyard.validate_text(ARMED + text, "kingdom").sheets()
    assert [one.tip for one in sheet.lances] == tips


@pytest.mark.parametrize(("who", "homeland"), [("Ann", "Nen"), ("Bo", None)])
def test_an_introduction_above_the_name_line_counts_if_it_is_the_entrants(who, homeland):
    text = f"Here comes {who} of Nen!\n\nName: Ann\nEye 3\nBuild 3\nMuscle 1{KIT}"
    assert tiltyard.validate_text(text, "kingdom").sheets()[0].homeland == homeland
