"""A fighter from a Foundry VTT dnd5e actor. The export stores no totals, so they are worked out."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from tiltyard.rulesets.spearfall.feature_fields import (
    ADDED_DIE,
    ADVANTAGE,
    CRITICAL_FROM,
    DISADVANTAGE,
    REROLL,
)
from tiltyard.rulesets.spearfall.fifth_edition import ABILITIES, SKILLS
from tiltyard.rulesets.spearfall.foundry_data import DIE, Actor, Part, at, is_attuned, system
from tiltyard.sheets import Imported

_ABILITIES = {name[:3].lower(): name for name in ABILITIES}
_SKILL_KEYS = {
    "Intimidation": "itm",
    "Perception": "prc",
    "Performance": "prf",
    "Sleight of Hand": "slt",
}
_ATTACK_BONUSES = ("bonuses.mwak.attack", "rolls.attack.mwak.bonus", "rolls.attack.bonus")
_DEX = "@abilities.dex.mod"
_UNARMOURED = {
    "mage": f"13 + {_DEX}",
    "draconic": f"13 + {_DEX}",
    "unarmoredMonk": f"10 + {_DEX} + @abilities.wis.mod",
    "unarmoredBarb": f"10 + {_DEX} + @abilities.con.mod",
    "unarmoredBard": f"10 + {_DEX} + @abilities.cha.mod",
}


def is_actor(data: dict[str, Any]) -> bool:
    return isinstance(at(system(data), "abilities.str"), dict)


def read_actor(data: dict[str, Any], skills: Iterable[str]) -> Imported:
    actor, skills = Actor(data), [name for name in skills if name in SKILLS]
    fists = [("unarmed, Strength", actor.modifier("str")), ("proficiency", actor.proficiency)]
    unarmed = (None if actor.is_npc else fists, 20)
    attack, critical_from = max(_attacks(actor), key=lambda one: _sum(one[0]), default=unarmed)
    sums = {
        "AC": _armour_class(actor),
        "Attack": attack,
        "Initiative": _initiative(actor),
        "Con Save": _con_save(actor),
        **{name: _skill(actor, name) for name in skills},
    }
    values, notes = [("Name", str(data["name"] or ""))], []
    for name, parts in sums.items():
        if parts:
            how = ", ".join(f"{why} {n:+}" for at, (why, n) in enumerate(parts) if n or not at)
            values.append((name, str(_sum(parts))))
            notes.append(f"{name} {_sum(parts):{'' if name == 'AC' else '+'}}: {how}")
            values += [(ADDED_DIE, f"{why} on {name}") for why, _ in parts if DIE.fullmatch(why)]
    values += _features(actor, skills, critical_from)
    if actor.get("attributes.exhaustion"):
        actor.warn("exhaustion")
    errors = (
        [] if sums["AC"] else ["its AC is by a formula that can't be worked out; set a flat AC"]
    )
    return Imported(values, notes, list(dict.fromkeys(actor.warnings))[:20], errors)


def _features(actor: Actor, skills: list[str], critical_from: int) -> Iterator[tuple[str, str]]:
    ability = actor.get("attributes.init.ability", "dex")
    modes = {
        "Initiative": actor.roll_modes("attributes.init", f"abilities.{ability}.check"),
        "Con Save": actor.roll_modes("abilities.con.save"),
    }
    for name in skills:
        path, ability = _skill_keys(actor, name)
        modes[name] = actor.roll_modes(path, f"abilities.{ability}.check")
    if actor.get("flags.dnd5e.initiativeAdv"):
        modes["Initiative"].add(1)
    if actor.is_2024 and actor.get("flags.dnd5e.remarkableAthlete"):
        for name in modes.keys() & {"Initiative", "Athletics"}:
            modes[name].add(1)
    for field, mode in ((ADVANTAGE, 1), (DISADVANTAGE, -1)):
        if rolls := [name for name, found in modes.items() if mode in found]:
            yield field, ", ".join(rolls)
    if actor.get("flags.dnd5e.halflingLucky"):
        yield REROLL, "all"
    lowest = min(critical_from, int(actor.get("flags.dnd5e.weaponCriticalThreshold", 20) or 20))
    if lowest < 18:
        actor.warn("a critical range below 18")
    if lowest < 20:
        yield CRITICAL_FROM, str(max(lowest, 18))


def _sum(parts: list[Part]) -> int:
    return sum(amount for _, amount in parts)


def _ability(actor: Actor, key: str) -> Part:
    return _ABILITIES.get(key, key), actor.modifier(key)


def _magic(actor: Actor, item: dict[str, Any], path: str) -> Part:
    return "magic", actor.total(at(system(item), path), "the bonus") if is_attuned(item) else 0


def _worn(actor: Actor, *kinds: str) -> tuple[dict[str, Any], str] | None:
    for item in actor.items:
        kind = at(system(item), "type.value") or at(system(item), "armor.type")
        if item.get("type") == "equipment" and system(item).get("equipped") and kind in kinds:
            return item, kind
    return None


def _armour_class(actor: Actor) -> list[Part] | None:
    way, flat = actor.get("attributes.ac.calc"), actor.get("attributes.ac.flat")
    if not way and (stored := actor.get("attributes.ac.value")):
        return [("as stored", int(stored))]
    if override := actor.get("attributes.ac.override"):
        return [("as stored", int(override))]
    if way == "flat":
        return [("as stored", int(flat))]
    armour, dex = [("unarmoured", 10)], actor.modifier("dex")
    if worn := _worn(actor, "light", "medium", "heavy", "natural"):
        item, kind = worn
        value = int(at(system(item), "armor.value", 10))
        armour = [(item["name"], value), _magic(actor, item, "armor.magicalBonus")]
        dex = 0 if kind == "heavy" else min(dex, int(at(system(item), "armor.dex", dex)))
    shield, warnings = _worn(actor, "shield"), len(actor.warnings)
    known = {f"@attributes.ac.{name}": _sum(armour) for name in ("armor", "base")}
    known["@attributes.ac.dex"] = dex
    bases = {
        "default": [*armour, ("Dexterity", dex)],
        "natural": [("natural armour", int(flat or 0))],
    }
    sums = [
        bases.get(one) or [(one, actor.total(one, "AC's", known))]
        for one in _ways(actor, bool(worn), bool(shield))
    ]
    if not sums or len(actor.warnings) > warnings or (way == "natural" and flat is None):
        return None
    parts = max(sums, key=_sum)
    if shield:
        item = shield[0]
        parts += [(item["name"], int(at(system(item), "armor.value", 0)))]
        parts += [_magic(actor, item, "armor.magicalBonus")]
    parts += actor.bonuses("attributes.ac.bonus")
    return [*parts, ("its minimum", max(_sum(actor.bonuses("attributes.ac.min")) - _sum(parts), 0))]


def _ways(actor: Actor, is_armoured: bool, has_shield: bool) -> Iterator[str]:
    """Each formula for AC, or "default" or "natural". Since dnd5e 6 the best of several counts."""
    way = actor.get("attributes.ac.calc")
    if way == "custom":
        yield from filter(None, [actor.get("attributes.ac.formula")])
    elif way:
        yield _UNARMOURED.get(way, way)
    for name in actor.get("attributes.ac.calcs", () if way else ("armored", "unarmored")):
        if name == ("armored" if is_armoured else "unarmored"):
            yield "default"
        elif name in _UNARMOURED:
            if not is_armoured and not (has_shield and name == "unarmoredMonk"):
                yield _UNARMOURED[name]
        elif name not in ("armored", "unarmored"):
            yield name
    for one in actor.get("attributes.ac.formulas", ()):
        is_barred = one.get("armored") is (not is_armoured)
        is_barred |= one.get("shielded") is (not has_shield)
        if one.get("formula") and not is_barred:
            yield one["formula"]


def _attacks(actor: Actor) -> Iterator[tuple[list[Part], int]]:
    """Each melee attack with a weapon in hand, or any if none is, and its lowest critical."""
    weapons = [item for item in actor.items if item.get("type") == "weapon" and _melee(item)]
    in_hand = [item for item in weapons if system(item).get("equipped")]
    is_armed = not actor.is_npc and any(_kind(item) != "natural" for item in in_hand)
    for item in in_hand if is_armed else weapons:
        for attack in _melee(item):
            name = str(item["name"])[:60]
            own = actor.parts(f"{name}'s bonus", attack.get("bonus"), f"{name}'s")
            lowest = at(attack, "critical.threshold") or at(system(item), "critical.threshold")
            if attack.get("flat"):
                yield own, int(lowest or 20)
                continue
            source, amount = _attack_ability(actor, item, attack.get("ability"))
            training = ("proficiency", actor.proficiency * _is_proficient(actor, item))
            parts = [(f"{name}, {source}", amount), training, *own]
            parts += [_magic(actor, item, "magicalBonus"), *actor.bonuses(*_ATTACK_BONUSES)]
            yield parts, int(lowest or 20)


def _kind(weapon: dict[str, Any]) -> str:
    return str(at(system(weapon), "type.value") or at(system(weapon), "weaponType", ""))


def _melee(weapon: dict[str, Any]) -> list[dict[str, Any]]:
    """Its melee attacks. Since dnd5e 4 they are activities; before, the weapon held the one."""
    data = system(weapon)
    if not data.get("activities"):
        if data.get("actionType", "mwak" if _kind(weapon).endswith("M") else "") != "mwak":
            return []
        older = {"ability": data.get("ability"), "bonus": data.get("attackBonus")}
        return [older | (data.get("attack") or {})]
    is_ranged = _kind(weapon).endswith("R") or (
        _kind(weapon) == "natural" and at(data, "range.long") and not at(data, "range.reach")
    )
    attacks = (
        one.get("attack") or {} for one in data["activities"].values() if one["type"] == "attack"
    )
    return [
        attack
        for attack in attacks
        if at(attack, "type.value", "ranged" if is_ranged else "melee") == "melee"
        and at(attack, "type.classification") != "spell"
    ]


def _attack_ability(actor: Actor, weapon: dict[str, Any], chosen: str | None) -> Part:
    if chosen == "none":
        return "no ability", 0
    if chosen:
        casting = actor.get("attributes.spellcasting", "int")
        return _ability(actor, casting if chosen == "spellcasting" else chosen)
    properties = system(weapon).get("properties") or ()
    is_finesse = properties.get("fin") if isinstance(properties, dict) else "fin" in properties
    is_either = is_finesse or (_kind(weapon) == "natural" and system(weapon).get("activities"))
    return _ability(actor, max(("str", "dex") if is_either else ("str",), key=actor.modifier))


def _is_proficient(actor: Actor, weapon: dict[str, Any]) -> bool:
    if (stored := system(weapon).get("proficient")) is not None:
        return bool(stored)
    base = at(system(weapon), "type.baseItem") or system(weapon).get("baseItem")
    known = actor.get("traits.weaponProf.value", ())
    return actor.is_npc or _kind(weapon) == "natural" or _kind(weapon)[:3] in known or base in known


def _check(actor: Actor, ability: str, times: float) -> list[Part]:
    training = ("proficiency", math.floor(actor.proficiency * times))
    is_athletic = ability in ("str", "dex", "con") and actor.get("flags.dnd5e.remarkableAthlete")
    if times < 1 and is_athletic and not actor.is_2024:
        training = ("Remarkable Athlete", math.ceil(actor.proficiency / 2))
    elif times < 1 and actor.get("flags.dnd5e.jackOfAllTrades"):
        training = ("Jack of All Trades", actor.proficiency // 2)
    bonuses = actor.bonuses(f"abilities.{ability}.bonuses.check", "bonuses.abilities.check")
    bonuses += actor.bonuses(f"abilities.{ability}.check.roll.bonus", "rolls.ability.check.bonus")
    return [_ability(actor, ability), training, *bonuses]


def _initiative(actor: Actor) -> list[Part]:
    parts = _check(actor, actor.get("attributes.init.ability", "dex"), 0)
    if actor.is_2024:
        del parts[1]
    if actor.get("flags.dnd5e.initiativeAlert"):
        parts.append(("Alert", actor.proficiency if actor.is_2024 else 5))
    paths = (f"attributes.init.{key}" for key in ("bonus", "value", "roll.bonus"))
    return [*parts, *actor.bonuses(*paths)]


def _con_save(actor: Actor) -> list[Part]:
    has_every_save = actor.get("flags.dnd5e.diamondSoul")
    is_trained = float(actor.get("abilities.con.proficient", 0)) or has_every_save
    bonuses = actor.bonuses("abilities.con.bonuses.save", "bonuses.abilities.save")
    bonuses += actor.bonuses("abilities.con.save.roll.bonus", "rolls.ability.save.bonus")
    return [_ability(actor, "con"), ("proficiency", actor.proficiency * bool(is_trained)), *bonuses]


def _skill_keys(actor: Actor, name: str) -> tuple[str, str]:
    """Where it is stored, and its ability."""
    path = f"skills.{_SKILL_KEYS.get(name, name[:3].lower())}"
    return path, actor.get(f"{path}.ability", SKILLS[name][:3].lower())


def _skill(actor: Actor, name: str) -> list[Part]:
    path, ability = _skill_keys(actor, name)
    bonuses = actor.bonuses(f"{path}.bonuses.check", "bonuses.abilities.skill")
    bonuses += actor.bonuses(f"{path}.roll.bonus", "rolls.ability.skill.bonus")
    return [*_check(actor, ability, float(actor.get(f"{path}.value", 0))), *bonuses]
