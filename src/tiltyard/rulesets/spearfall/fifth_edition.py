"""A fighter's numbers from a 5th-edition character's: abilities, proficiencies and attacks."""

import re
from collections.abc import Iterable

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.feature_fields import ADVANTAGE, CRITICAL_FROM, REROLL
from tiltyard.sheets import Draft, Field, number
from tiltyard.text import fold, quote, whole_number, without_brackets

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
NAMED_FEATURE, STARRED = "Named Feature", "Starred"
# Those that always hold, with the line of a sheet that each stands for. The stronger comes first.
FEATURES: dict[str, tuple[str, object]] = {
    "Superior Critical": (CRITICAL_FROM, 18),
    "Improved Critical": (CRITICAL_FROM, 19),
    "Feral Instinct": (ADVANTAGE, [("Initiative",)]),
    "Halfling Luck": (REROLL, [("all",)]),
}
# These may add to a total, but by how much, or whether at all, the name doesn't say.
UNCOUNTED = dict.fromkeys(("Alert", "Jack of All Trades", "Remarkable Athlete"), "Initiative")
UNCOUNTED |= dict.fromkeys(("Resilient", "Fighter", "Barbarian", "Sorcerer"), "Con Save")
UNCOUNTED |= {f"{what} of Protection": "Con Save" for what in ("Aura", "Ring", "Cloak")}


def modifier(score: int) -> int:
    return (score - 10) // 2


def proficiency(level: float) -> int:
    """By level, or by challenge rating."""
    return 2 + max(int(level) - 1, 0) // 4


def _read_ability(text: str) -> tuple[int, int | None]:
    """Its modifier and any save, from "14", "+2", "14 (+2)" or "14 +2 +5"."""
    last = re.split("[-=]>|now", without_brackets(text))[-1]
    first, *rest = re.findall(r"[+-]?[0-9]+", last)[:3] or [text]
    value, others = whole_number(first, -10, 40), [int(one[:4]) for one in rest]
    if first[0] in "+-0":
        return value, others[-1] if rest and rest[-1][0] in "+-" else None
    if others[:1] not in ([], [modifier(value)]):
        raise Refused(f"{quote(text)} is not a score and its modifier; write the score alone")
    return modifier(value), others[1] if rest[1:] else None


def _read_attack(text: str) -> tuple[int, str]:
    """Such as "+5 Longsword"."""
    bonus, _, weapon = text.partition(" ")
    return whole_number(bonus, -100, 100), weapon


SOURCES = (
    *(Field(name, _read_ability, (name[:3],), repeats=True, is_number=True) for name in ABILITIES),
    number(PROFICIENCY, 0, 20, "Proficiency", "Prof", "Prof Bonus", "PB"),
    Field(LEVEL, lambda text: whole_number(text, 0, 30), repeats=True, is_number=True),
    Field(MELEE, _read_attack, repeats=True),
    *(Field(name, str, repeats=True) for name in (PROFICIENT, EXPERT, STARRED, NAMED_FEATURE)),
)


def work_out(draft: Draft, skills: Iterable[str]) -> None:
    """Fill in the totals that a character's sheet leaves to its reader."""
    values = draft.values

    def give(name: str, value: int, how: str, source: str) -> None:
        values[name], draft.lines[name] = value, draft.lines[source]
        draft.notes.append(f"{name} {value:+}: {how}")

    if any(one < -2 for one, _ in values.get("Constitution", ())):
        draft.error("Constitution", "so low a score may be a modifier; write modifiers with signs")
    for feature, (name, value) in FEATURES.items():
        if name not in draft.lines and _lists(draft, NAMED_FEATURE, feature):
            values[name], draft.lines[name] = value, draft.lines[NAMED_FEATURE]
            draft.notes.append(f"{name}: from {feature}")
    bonus, weapon = max(values.get(MELEE, [(0, "")]), key=lambda attack: attack[0])
    if draft.told.get("Attack") and MELEE in values and values.get("Attack") != bonus:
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
        left = [one for one in values.get(NAMED_FEATURE, ()) if UNCOUNTED.get(one) == name]
        left += ["a star with no key"] * _lists(draft, STARRED, name)
        if left := [one for one in left if not times or one.endswith("Protection")]:
            draft.warn(
                ability, f'{name} has nothing for {left[0]}; if it should, add "{name}: ..."'
            )
        (base,) = modifiers
        how = f"{ability} {base:+}" + (f", proficiency {times * bonus:+}" if times else "")
        give(name, base + times * bonus, how, ability)


def _lists(draft: Draft, source: str, name: str) -> bool:
    return fold(name) in map(fold, draft.values.get(source, ()))
