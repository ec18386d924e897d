"""Creatures from the JSON of 5e-database, and of Open5e's two versions."""

import re
from typing import Any

from tiltyard.rulesets.spearfall.fifth_edition import ABILITIES, MELEE, SKILLS
from tiltyard.rulesets.spearfall.stat_blocks import melee_attack
from tiltyard.sheets import Imported


def is_monster(data: dict[str, Any]) -> bool:
    return "armor_class" in data and ("strength" in data or "ability_scores" in data)


def read_monster(data: dict[str, Any]) -> Imported:
    scores = data.get("ability_scores") or data
    armour, warnings = data["armor_class"], []
    if isinstance(armour, list):  # 5e-database gives the usual one first
        warnings = [f"AC {one['value']} ({one['type']}) was not counted" for one in armour[1:]]
        armour = armour[0]["value"]
    totals = {"AC": armour, "Initiative": data.get("initiative_bonus")} | _bonuses(data)
    stated = {name: value for name, value in totals.items() if value is not None}
    values = {name: scores[name.lower()] for name in ABILITIES} | stated
    values["Name"] = re.sub(r" \((.*)\)$", r", \1", data["name"] or "")  # a variant is no username
    attacks = [
        (MELEE, f"{bonus} {action['name']}")
        for action in data.get("actions") or ()
        if (bonus := _melee_bonus(action))
    ]
    return Imported([(name, str(one)) for name, one in (*values.items(), *attacks)], (), warnings)


def _bonuses(data: dict[str, Any]) -> dict[str, int | None]:
    listed = {one["proficiency"]["index"]: one["value"] for one in data.get("proficiencies") or ()}
    skills = data.get("skills") or data.get("skill_bonuses") or data.get("skill_bonuses_all") or {}
    skills = {name.lower().replace("_", " "): bonus for name, bonus in skills.items()}
    skills.setdefault("perception", data.get("perception"))
    saves = data.get("saving_throws") or data.get("saving_throws_all") or {}
    save = saves.get("constitution", data.get("constitution_save"))
    return {"Con Save": listed.get("saving-throw-con", save)} | {
        name: listed.get(f"skill-{name.lower().replace(' ', '-')}", skills.get(name.lower()))
        for name in SKILLS
    }


def _melee_bonus(action: dict[str, Any]) -> str | None:
    if words := action.get("desc"):
        words = re.sub("^(?=Weapon Attack.{1,20}reach)", "Melee ", re.sub("[*_]", "", words[:2000]))
        if bonus := melee_attack(words):
            return bonus
        if "attack" in words[:40].lower():
            return None  # a ranged one, or a spell
    for attack in action.get("attacks") or ():
        has_reach = attack.get("reach") or attack.get("reach_ft")
        if attack.get("attack_type") == "WEAPON" and has_reach:
            return f"{attack['to_hit_mod']:+}"
    return None
