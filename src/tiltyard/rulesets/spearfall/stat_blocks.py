"""The words of 5th-edition stat blocks and character sheets."""

import re

from tiltyard.rulesets.spearfall import fifth_edition as rules
from tiltyard.rulesets.spearfall.fifth_edition import FEATURES, MELEE, SKILLS
from tiltyard.text import fold

SAVES = [f"{save}{end}" for save in ("Save", "Saving Throw") for end in ("", "s", " Proficiencies")]
_TRAINING = (
    *("Skills", "Proficiencies", "Skill Proficiencies", "Proficient", "Proficient Skills"),
    *("Expertise", "Trained", "Trained Skills"),
)
_ARMS = ("Actions", "Attacks", "Weapons", "Weapon", "Melee", "Melee Attacks", "Offense")
_NO_ARMS = ("Ranged", "Ranged Attacks", "Spells", "Spellcasting", "Cantrips")
HEADINGS = (
    *(*SAVES, *_TRAINING, *_ARMS, *_NO_ARMS, "Abilities", "Ability Scores", "Attributes", "Score"),
    *("Mod", "Modifier", "Combat", "Traits", "Features", "Reactions", "Bonus Actions"),
    *("Legendary Actions", "Equipment", "Gear", "Inventory"),
)
_CLASSES = (
    "barbarian|bard|cleric|druid|fighter|monk|paladin|ranger|rogue|sorcerer|warlock|wizard"
    "|artificer"
)
_PEOPLES = "human|elf|dwarf|halfling|gnome|orc|tiefling|dragonborn|goliath|aasimar"
_SIZES = "tiny|small|medium|large|huge|gargantuan"
_KINDS = (
    "humanoid|beast|fiend|undead|giant|dragon|construct|elemental|fey|monstrosity|ooze|plant"
    "|aberration|celestial|swarm"
)
OF_NO_USE = (
    "(max|current|temp)?(hp|hitpoints?)(maximum)?|hitdice|speed|senses|languages|challenge|cr|xp"
    "|passive.*|(spell|ranged)(attack|save).*|(spell)?(save)?dc|class(level)?|race|species|background"
    "|alignment|size|type|cantrips|feats?|(damage|condition)?(immunities|resistances|vulnerabilities)|darkvision"
    f"|damage|reach|range|(str|dex|int|wis|cha)[a-z]*sav(es?|ingthrows?)|({_SIZES})(or.*)?({_KINDS}).*"
    f"|(half|high|wood|hill|mountain|variant)?({_PEOPLES})({_CLASSES})?|"
    + "|".join(map(fold, SKILLS))
)
ASIDES = dict.fromkeys(["familiar|companion|sidekick|(?:war)?horse|steed|wild ?shape|pet"], ())
RUNS_ON = (
    r"\. (?:Melee|Ranged)(?: or)?(?: Ranged)?(?: Weapon| Spell)?(?: Attack)?(?: Roll)?:?$"
    r"|^(?:Skills|Saving Throws) .*(?:,|[0-9], [A-Z][a-z]+)$"
)
SUBTITLE = (
    rf"(?i)\b(?:{_SIZES}) (?:or \w+ )?(?:{_KINDS})|\b(?:{_PEOPLES})\b.{{0,25}}\b(?:{_CLASSES})\b"
    rf"|\b(?:{_CLASSES}) [0-9]|\blevel [0-9]|[0-9]\w\w[ -]level"
)

NAME_AND_SIZE = rf"([A-Z][A-Za-z' -]{{1,40}}?),? (?i:(?:{_SIZES}) (?:or \w+ )?(?:{_KINDS}))"

_MELEE_ARMS = (
    r"\w*sword|\w*axe|\w*hammer|\w*club|\w*staff|dagger|mace|sickle|spear|flail|glaive|halberd|lance"
    r"|maul|morning ?star|pike|rapier|scimitar|trident|war ?pick|whip|unarmed(?: strike)?"
    r"|javelin|melee"
)
_NOT_MELEE = (
    r"(?i)bow\b|sling|dart|blowgun|pistol|musket|\bnet\b|spell|bolt|blast|\bray\b|cantrip|ranged"
    r"|(?:fire|radiant|necrotic|force|psychic|lightning|cold)(?: damage)?\)?$"
)
_BONUS = r"([+-] ?[0-9]{1,2})(?![0-9d])"
_STAT_BLOCK = (
    rf"(?i)(?:\b([\w' ()+-]{{1,40}})[.:] )?\b(melee or ranged|melee|ranged) (weapon |spell )?"
    rf"attack(?: roll)?:? {_BONUS}"
)
_ATTACK = rf"(?<![\w+-]){_BONUS}"
_TO_HIT_WITH = r"(?<!\w)([+-][0-9]{1,2}) to hit with (?:(?:an?|his|her|my) )?([\w ]{1,30})"
_DAMAGE = r"[0-9]d[0-9]+ ?[+-] ?[0-9]+"
# A new clause begins with a word, so that a weapon keeps its dice and its remarks.
_NEXT_WEAPON = (
    r"((?:[;,.]| \|| /| and) (?=[A-Za-z]{2}(?<!to))(?![^()]*\))(?!(?i:hit|atk|attack:? \+[0-9]+,)))"
)
_LEVEL = (
    rf"(?i)\b(?:{_CLASSES})(?: \([^()]*\))? ([0-9]{{1,2}})\b|\b(?:level|lvl):? ([0-9]{{1,2}})\b"
    r"|\b([0-9]{1,2})\w\w[ -]level (?!spell)"
)
_SAVE_BESIDE = (  # "Con 16 (+3, save +5)"
    r"(?i)\bcon(?:stitution)?:? [0-9]+[ ,|(]+(?:(?:mod:? )?[+-][0-9]+[,;/|) ]+)?"
    r"(?:sav(?:e|ing throw):? ([+-][0-9]+)|([+-][0-9]+) save\))"
)
_FEATURE = rf"\b({'|'.join((*FEATURES, *rules.UNCOUNTED))})y?\b(?!:)"
_TRAINABLE = rf"(?<!passive )\b({'|'.join(SKILLS)}|con(?:stitution)?)\b"
_TRAINED = rf"(?i){_TRAINABLE}(?: ?\((exp\w*|e|x2)\))?(?!(?: ?\(\w+\))?[ :=|(]*[+-]? ?[0-9])"
_SCORE = r"(?:[:*| ]{1,6}[+-]?[0-9]{1,2}(?: \([+-][0-9]\))?)?"
_MARKED = rf"(?i){_TRAINABLE}(?: save)?{_SCORE} ?\((?:[+-][0-9], )?(prof|expert|starred)[a-z. ]*\)"
_MARKS = {"prof": rules.PROFICIENT, "expert": rules.EXPERT, "starred": rules.STARRED}
_STARRED = rf"(?i)(?<!(?<!\*)\*)({_TRAINABLE}{_SCORE}) ?(?<! )[*\u2020](?![*\w])"
_STAR_KEY = r"(?im)(?<![*\w)])[*\u2020][a-z =:-]{0,40}(prof|expert)[a-z .]{0,40}(?:\)|$)"
_UNTICKED = r"(?:\[ \]|\( \)|[\u2610\u25cb\u25ef\u25a1\u2717\u274c])"
REWORDINGS = {
    r"(?m)^Team(?=: [^\n]{1,80}[a-z] [+-][0-9])": "Teammate",
    r"(?i)\| {0,9}(?:x|yes|[\u2713\u2714\u25cf]) {0,9}(?=\| {0,9}[+-][0-9])": "",
    rf"(?im){_UNTICKED} ?{_TRAINABLE}(?![ :=|(]{{0,40}}[+-]? ?[0-9])"
    rf"|{_TRAINABLE}[ :|]{{1,40}}(?:{_UNTICKED}|no)[ |]{{0,40}}$": "-",
    r"(?i)\b([a-z]{1,20})([*: ]{1,9}[0-9]{1,2})? \(passive\)(?(2)|(?=[*: ]{1,9}[0-9]))": (
        r"Passive \1\2"
    ),
    r"\b1?d20 ?([+-]) ?(?=[0-9])": r"\1",
    r"(?m)^Melee(?=:? [+-][0-9]{1,2}(?:[,;]|$))": "Attack",
    r"(?i)\b(?:saves|saving throws)([:*]{0,3}) (?:[+-]?[0-9]{1,2}[ ,/]{1,3}){2}([+-]?[0-9]{1,2})"
    r"(?:[ ,/]{1,3}[+-]?[0-9]{1,2}){3}": r"Con Save\1 \2",
}


def without_stars(post: str) -> str:
    """Each star gives way to what its key says. Italics and hollow bullets are no marks."""
    post = re.sub(r"(?m)^\*(\w[^*\n]*)\*$", r"\1", post)
    if not re.search("[\u25cf\u25c9\u25a0]", post):
        post = re.sub("(?m)^ {0,9}[\u25cb\u25ef\u25a1]", "-", post)
    key = re.search(_STAR_KEY, post)
    return re.sub(_STARRED, rf"\1 ({key[1] if key else 'starred'})", post)


def melee_attack(text: str) -> str | None:
    """The bonus of an action that is an attack with a melee weapon."""
    found = re.search(_STAT_BLOCK, text)
    is_melee = found and found[2].lower() != "ranged" and fold(found[3] or "") != "spell"
    return found[4].replace(" ", "") if found and is_melee else None


def spot(text: str, section: str) -> tuple[list[tuple[str, str]], str]:
    """Attacks, levels and proficiencies, and the text without the attacks."""
    if action := re.search(_STAT_BLOCK, text):
        bonus = melee_attack(text)
        attacks = [(MELEE, f"{bonus} {(action[1] or '').strip()}")] if bonus else []
        is_listed = not re.search(r"(?i)[0-9]d[0-9]|hit\b|reach|range", text[action.end() :])
        return attacks, text[: action.start()] + (text[action.end() :] if is_listed else "")
    found, text = _weapons(text, section)
    found += [("Con Save", "".join(save)) for save in re.findall(_SAVE_BESIDE, text)]
    found += [(rules.NAMED_FEATURE, name) for name in re.findall(_FEATURE, text)]
    for one in re.finditer(_TO_HIT_WITH, text):
        found += [] if re.search(_NOT_MELEE, one[2]) else [(MELEE, f"{one[1]} {one[2]}")]
    text = re.sub(_TO_HIT_WITH, "", text)
    if levels := re.findall(_LEVEL, text):
        by_class = sum(int(one[0] or 0) for one in levels)
        found.append((rules.LEVEL, str(by_class or int("".join(levels[0])))))
    marks = re.findall(_MARKED, text)
    if section in map(fold, (*SAVES, *_TRAINING)) and all(mark != "prof" for _, mark in marks):
        default = "expert" if section == "expertise" else "prof"
        marks += [
            (one, "expert" if twice else default) for one, twice in re.findall(_TRAINED, text)
        ]
    for name, mark in marks:
        found.append((_MARKS[mark.lower()], "Con Save" if name.lower().startswith("con") else name))
    return found, text


def _weapons(text: str, section: str) -> tuple[list[tuple[str, str]], str]:
    """Such as "Glaive +6 (1d10+3 slashing)". A bonus is an attack's by its weapon or its dice."""
    found, kept = [], []
    for clause in re.split(_NEXT_WEAPON, text):
        masked = re.sub(_DAMAGE, lambda dice: "d" * len(dice[0]), clause)
        if not (bonuses := list(re.finditer(_ATTACK, masked))):
            kept.append(clause)
            continue
        name = re.sub(r"(?i)^attacks?: ", "", clause[: bonuses[0].start()]).strip(" :|(-")
        is_magic = len(bonuses) > 1 and int(bonuses[0][1].replace(" ", "")) in (1, 2, 3)
        if not name and is_magic:
            name = clause[bonuses[0].end() : bonuses[1].start()].strip(" :|(-")
        is_weapon = re.search(rf"(?i)\b(?:{_MELEE_ARMS})s?\b", name)
        has_dice = re.search(r"[0-9]d[0-9]|to hit", clause) and section in map(fold, _ARMS)
        is_ranged = section in map(fold, _NO_ARMS)
        is_ranged |= bool(re.search(_NOT_MELEE, name if is_weapon else clause))
        is_plain = fold(name) in ("attack", "attackbonus", "tohit", "meleeattack", "")
        if is_plain or not (is_weapon or has_dice or (is_ranged and re.search(_NOT_MELEE, name))):
            kept.append(clause)
        elif not is_ranged and (
            section not in ("equipment", "gear", "inventory") or "to hit" in clause
        ):
            found.append((MELEE, f"{bonuses[is_magic][1].replace(' ', '')} {name[:40]}"))
    return found, "".join(kept)
