"""A fighter's numbers from a 5th-edition character's: abilities, proficiencies and attacks."""

import re
from collections.abc import Iterable

from tiltyard.rulesets.spearfall.feature_fields import ADVANTAGE, CRITICAL_FROM, REROLL
from tiltyard.sheets import Draft, Field, number
from tiltyard.text import fold, whole_number, without_brackets

ABILITIES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
_SKILLS_OF = {
    "Strength": "Athletics",
    "Dexterity": "Acrobatics, Sleight of Hand, Stealth",
    "Intelligence": "Arcana, History, Investigation, Nature, Religion",
    "Wisdom": "Animal Handling, Insight, Medicine, Perception, Survival",
    "Charisma": "Deception, Intimidation, Performance, Persuasion",
}
SKILLS = {skill: ability for ability, names in _SKILLS_OF.items() for skill in names.split(", ")}
MELEE, PROFICIENT, EXPERT = "Melee Weapon", "Proficient In", "Expert In"
PROFICIENCY, LEVEL = "Proficiency Bonus", "Level"
NAMED_FEATURE = "Named Feature"
# Those that always hold, with the line of a sheet that each stands for. The stronger comes first.
FEATURES: dict[str, tuple[str, object]] = {
    "Superior Critical": (CRITICAL_FROM, 18),
    "Improved Critical": (CRITICAL_FROM, 19),
    "Feral Instinct": (ADVANTAGE, [("Initiative",)]),
    "Halfling Luck": (REROLL, [("all",)]),
}


def modifier(score: int) -> int:
    return (score - 10) // 2


def proficiency(level: float) -> int:
    """By level, or by challenge rating."""
    return 2 + max(int(level) - 1, 0) // 4


def _read_ability(text: str) -> tuple[int, int | None]:
    """Its modifier and any save, from "14", "+2", "14 (+2)" or "14 +2 +5"."""
    first, *rest = re.findall(r"[+-]?[0-9]+", without_brackets(text))[:3] or [text]
    value = whole_number(first, -10, 40)
    return value if first[0] in "+-0" else modifier(value), int(rest[1][:4]) if rest[1:] else None


def _read_attack(text: str) -> tuple[int, str]:
    """Such as "+5 Longsword"."""
    bonus, _, weapon = text.partition(" ")
    return whole_number(bonus, -100, 100), weapon


SOURCES = (
    *(Field(name, _read_ability, (name[:3],), repeats=True, is_number=True) for name in ABILITIES),
    number(PROFICIENCY, 0, 20, "Proficiency", "Prof", "Prof Bonus", "PB"),
    Field(LEVEL, lambda text: whole_number(text, 0, 30), repeats=True, is_number=True),
    Field(MELEE, _read_attack, repeats=True),
    Field(PROFICIENT, str, repeats=True),
    Field(EXPERT, str, repeats=True),
    Field(NAMED_FEATURE, str, repeats=True),
)


def work_out(draft: Draft, skills: Iterable[str]) -> None:
    """Fill in the totals that a character's sheet leaves to its reader."""
    values = draft.values

    def give(name: str, value: int, how: str, source: str) -> None:
        values[name], draft.lines[name] = value, draft.lines[source]
        draft.notes.append(f"{name} {value:+}: {how}")

    for feature, (name, value) in FEATURES.items():
        if name not in draft.lines and _lists(draft, NAMED_FEATURE, feature):
            values[name], draft.lines[name] = value, draft.lines[NAMED_FEATURE]
            draft.notes.append(f"{name}: from {feature}")
    bonus, weapon = max(values.get(MELEE, [(0, "")]), key=lambda attack: attack[0])
    if "Attack" in draft.told and MELEE in values and values.get("Attack") != bonus:
        draft.error("Attack", f'this line and a weapon\'s {bonus:+} disagree; write "Attack: ..."')
    if "Attack" not in draft.lines and MELEE in values:
        give("Attack", bonus, f"the best melee weapon{f', {weapon}' if weapon else ''}", MELEE)
    saves = [save for _, save in values.get("Constitution", ()) if save is not None]
    if "Con Save" not in draft.lines and saves:
        give("Con Save", saves[0], "the save beside Constitution", "Constitution")
    abilities = {"Initiative": "Dexterity", "Con Save": "Constitution"} | {
        skill: SKILLS[skill] for skill in skills if skill in SKILLS
    }
    for name, ability in abilities.items():
        times = 2 if _lists(draft, EXPERT, name) else int(_lists(draft, PROFICIENT, name))
        if name in draft.lines or not (times or ability in values):
            continue
        bonus = values.get(PROFICIENCY) or (LEVEL in values and proficiency(values[LEVEL][0]))
        modifiers = {one for one, _ in values.get(ability, ())}
        if len(modifiers) != 1 or (times and not bonus):
            draft.lines[name] = draft.line
            lack = "the proficiency bonus" if len(modifiers) == 1 else f"one clear {ability}"
            draft.error(ability, f'{name} can\'t be worked out without {lack}; add "{name}: ..."')
            continue
        (base,) = modifiers
        how = f"{ability} {base:+}" + (f", proficiency {times * bonus:+}" if times else "")
        give(name, base + times * bonus, how, ability)


def _lists(draft: Draft, source: str, name: str) -> bool:
    return fold(name) in map(fold, draft.values.get(source, ()))
