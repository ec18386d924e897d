"""Fighters from other programs' JSON."""

import json

import pytest

import tiltyard
from tiltyard import Refused

SCORES = {"str": 16, "dex": 18, "con": 14, "int": 10, "wis": 12, "cha": 8}
LONG = {"strength": 16, "dexterity": 12, "constitution": 14}
LONG |= {"intelligence": 10, "wisdom": 8, "charisma": 10}
AXE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target."
BOW = "Ranged Weapon Attack: +9 to hit, range 80/320 ft., one target."


def read(data):
    (report,) = tiltyard.validate_text(json.dumps(data), "spearfall").reports
    return report


def numbers(report):
    one = report.sheet
    return one.ac, one.attack, one.initiative, one.con_save, one.skills["Athletics"]


def actor(key, items, effects=()):
    abilities = {name: {"value": n, "proficient": int(name == "con")} for name, n in SCORES.items()}
    data = {
        "abilities": abilities,
        "attributes": {"ac": {"calc": "default"}},
        "skills": {"ath": {"value": 2, "ability": "str"}},
        "traits": {"weaponProf": {"value": ["mar"]}},
    }
    items = [("class", "Fighter", {"levels": 5}), *items]
    listed = [{"type": kind, "name": name, key: own} for kind, name, own in items]
    return {"name": "Ren", "type": "character", key: data, "items": listed, "effects": effects}


def modern(*effects):
    mail = {"equipped": True, "type": {"value": "medium"}, "armor": {"value": 14, "dex": 2}}
    shield = {"equipped": True, "type": {"value": "shield"}, "armor": {"value": 2}}
    rapier = {"equipped": True, "type": {"value": "martialM"}, "properties": ["fin"]}
    rapier |= {"magicalBonus": 1, "activities": {"a": {"type": "attack", "attack": {}}}}
    items = [("equipment", "Scale", mail), ("equipment", "Shield", shield)]
    return actor("system", [*items, ("weapon", "Rapier", rapier)], effects)


def test_a_foundry_actors_totals_are_worked_out_and_explained():
    report = read(modern())
    assert numbers(report) == (18, 8, 4, 5, 9)
    assert "AC 18: Scale +14, Dexterity +2, Shield +2" in report.notes


def test_a_foundry_actor_in_the_old_layout():
    plate = {"equipped": True, "armor": {"type": "heavy", "value": 18, "dex": 0}}
    axe = {"equipped": True, "weaponType": "martialM", "actionType": "mwak", "proficient": True}
    axe |= {"attackBonus": "2", "properties": {"fin": False}}
    report = read(actor("data", [("equipment", "Plate", plate), ("weapon", "Axe", axe)]))
    assert numbers(report) == (18, 8, 4, 5, 9)


def test_a_lasting_effect_counts_and_a_passing_one_is_named():
    change = [{"key": "system.attributes.ac.bonus", "mode": 2, "value": "+1"}]
    haste = {"name": "Haste", "changes": change, "duration": {"seconds": 60}}
    report = read(modern({"name": "Defense", "changes": change}, haste))
    assert report.sheet.ac == 19
    assert report.warnings == ['Ren: the passing effect "Haste" was not counted']


ACTIONS = [{"name": "Bow", "desc": BOW}, {"name": "Axe", "desc": AXE}]
MONSTERS = {
    "5e-database": LONG
    | {
        "armor_class": [{"type": "armor", "value": 15}],
        "proficiencies": [
            {"value": 4, "proficiency": {"index": "saving-throw-con"}},
            {"value": 7, "proficiency": {"index": "skill-athletics"}},
        ],
        "actions": ACTIONS,
    },
    "Open5e v1": LONG
    | {"armor_class": 15, "constitution_save": 4, "skills": {"athletics": 7}, "actions": ACTIONS},
    "Open5e v2": {
        "armor_class": 15,
        "ability_scores": LONG,
        "initiative_bonus": 1,
        "saving_throws": {"constitution": 4},
        "skill_bonuses": {"athletics": 7},
        "actions": [
            {"name": "Bow", "attacks": [{"attack_type": "WEAPON", "to_hit_mod": 9, "range": 80}]},
            {"name": "Axe", "attacks": [{"attack_type": "WEAPON", "to_hit_mod": 5, "reach": 5}]},
        ],
    },
}


@pytest.mark.parametrize("source", MONSTERS)
def test_a_monster_alone_or_on_a_page_of_results(source):
    monster = {"name": "Raider"} | MONSTERS[source]
    assert numbers(read(monster)) == (15, 5, 1, 4, 7)
    assert read(json.loads(json.dumps(monster), parse_int=float)).sheet == read(monster).sheet
    assert read({"count": 1, "results": [monster]}).sheet == read(monster).sheet


def test_a_broken_export_is_refused_with_its_cause():
    with pytest.raises(Refused, match="the JSON breaks off"):
        tiltyard.validate_text(json.dumps(modern())[:-9], "spearfall")
    with pytest.raises(Refused, match='the export of "Ren" is damaged'):
        read(modern() | {"items": [7]})


def test_a_stale_minimum_for_ac_is_left_out_as_foundry_leaves_it():
    data = modern()
    data["system"]["attributes"]["ac"]["min"] = 20
    assert read(data).sheet.ac == 18


def test_a_foundry_actor_in_the_layout_of_dnd5e_6():
    change = {"key": "system.rolls.ability.save.bonus", "type": "add", "value": "1"}
    data = modern({"name": "Ring", "system": {"changes": [change]}})
    ac = {"calcs": ["unarmored", "armored", "unarmoredBarb"], "override": None}
    ac["formulas"] = [{"formula": "25", "armored": False}]
    data["system"]["attributes"] = {"ac": ac, "init": {"roll": {"bonus": "2"}}}
    data["system"]["rolls"] = {"attack": {"mwak": {"bonus": "3"}}}
    data["system"]["skills"]["ath"]["roll"] = {"bonus": "1"}
    assert numbers(read(data)) == (18, 11, 6, 6, 10)
    ac["formulas"] = [{"formula": "17", "armored": True}]
    assert read(data).sheet.ac == 19
    ac["override"] = 13
    assert read(data).sheet.ac == 13


def test_an_enchantment_changes_its_weapon():
    data = modern()
    rapier = data["items"][-1]
    rapier["system"] |= {"properties": [], "magicalBonus": None}
    changes = [{"key": "system.properties", "mode": 2, "value": "fin"}]
    changes += [{"key": "system.magicalBonus", "mode": 4, "value": "2"}]
    changes += [{"key": "name", "mode": 5, "value": "{} (Martial Arts)"}]
    effect = {"type": "enchantment", "origin": "Item.a", "transfer": True, "changes": changes}
    rapier["effects"] = [effect]
    assert (read(data).sheet.attack, read(data).warnings) == (9, [])
    effect["disabled"] = True
    assert read(data).sheet.attack == 6


def test_an_effect_with_a_condition_is_named_and_not_counted():
    change = {"key": "system.attributes.ac.bonus", "type": "add", "value": "1", "conditions": "{}"}
    data = modern({"name": "Guard", "system": {"changes": [change]}})
    assert read(data).sheet.ac == 19
    change["conditions"] = '{"k": "statuses.bloodied", "v": 1}'
    assert read(data).sheet.ac == 18
    assert read(data).warnings == ['Ren: the active effect "Guard" was not counted']


def test_open5e_may_give_perception_outside_the_skills():
    scores = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    monster = dict.fromkeys(scores, 12) | {"name": "Watcher", "armor_class": 14, "perception": 5}
    monster["actions"] = [{"name": "Club", "desc": "Melee Weapon Attack: +3 to hit"}]
    (sheet,) = tiltyard.validate_text(json.dumps(monster), "spearfall").sheets()
    assert sheet.skills["Perception"] == 5


def effect(key, value, how="add", **more):
    change = {"key": key, "type": how, "value": value}
    return {"name": "Gift", "system": {"changes": [change]}} | more


def test_an_effect_may_add_a_way_to_work_out_ac():
    data = actor("system", [], [effect("system.attributes.ac.calcs", "unarmoredBarb")])
    assert (read(data).sheet.ac, read(data).warnings) == (16, [])
    data["system"]["attributes"]["ac"] = {}
    assert read(data).sheet.ac == 16


def test_remarkable_athlete_gives_advantage_by_the_2024_rules_and_half_proficiency_before():
    data = modern(effect("flags.dnd5e.remarkableAthlete", True, "override"))
    assert read(data).sheet.skills["Acrobatics"] == 6
    data["items"][0]["system"]["source"] = {"rules": "2024"}
    assert read(data).sheet.skills["Acrobatics"] == 4
    assert "Advantage: Initiative, Athletics" in tiltyard.write_sheets([read(data).sheet])


def test_the_lowest_critical_threshold_counts():
    key = "flags.dnd5e.weaponCriticalThreshold"
    data = modern(effect(key, 18, "downgrade"), effect(key, 19, "downgrade"))
    assert "Critical From: 18" in tiltyard.write_sheets([read(data).sheet])


def test_ones_own_aura_counts_once_and_an_allys_is_named():
    key = "system.bonuses.abilities.save"
    data = modern(effect(key, "2", name="Ward (In Aura)", origin="Actor.a.Item.own"))
    data["items"].append({"_id": "own", "effects": [effect(key, "@abilities.con.mod")]})
    assert (read(data).sheet.con_save, read(data).warnings) == (7, [])
    data["effects"] += (effect(key, "4", origin="Actor.b.Item.theirs"),)
    assert read(data).sheet.con_save == 7
    assert read(data).warnings == ['Ren: the passing effect "Gift" was not counted']


@pytest.mark.parametrize(
    "one",
    [
        effect("system.abilities.con.value", "min(@abilities.con.value + 2, 20)", "override"),
        effect("system.attributes.ac.bonus", "5", flags={"dae": {"specialDuration": ["turnEnd"]}}),
    ],
)
def test_an_effect_that_cannot_count_is_named(one):
    report = read(modern(one))
    assert numbers(report) == (18, 8, 4, 5, 9)
    assert '"Gift" was not counted' in report.warnings[0]


def test_fists_count_only_for_want_of_a_better_weapon():
    assert "Attack +6: unarmed, Strength +3, proficiency +3" in read(actor("system", [])).notes
    data = modern()
    data["items"][-1]["system"]["equipped"] = False
    fist = {"equipped": True, "type": {"value": "natural"}, "actionType": "mwak"}
    data["items"].append({"type": "weapon", "name": "Fist", "system": fist})
    assert read(data).sheet.attack == 8


def test_a_monsters_variant_is_an_entrant_of_its_own():
    monsters = [{"name": name} | MONSTERS["Open5e v1"] for name in ("Raider", "Raider (Sick)")]
    monsters[1]["actions"] = [{"name": "Tusk", "desc": "Weapon Attack: +2 to hit, reach 5 ft."}]
    sheets = tiltyard.validate_text(json.dumps(monsters), "spearfall").sheets()
    assert [(one.name, one.attack) for one in sheets] == [("Raider", 5), ("Raider, Sick", 2)]
