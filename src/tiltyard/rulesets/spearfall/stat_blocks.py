"""The words of 5th-edition stat blocks and character sheets."""

import re
from collections.abc import Callable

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
_GEAR = ("equipment", "gear", "inventory")
_CLASSES = (
    "barbarian|bard|cleric|druid|fighter|monk|paladin|ranger|rogue|sorcerer|warlock|wizard"
    "|artificer"
)
_PEOPLES = "human|elf|dwarf|halfling|gnome|orc|tiefling|dragonborn|goliath|aasimar"
BACKGROUNDS = (
    "acolyte|charlatan|criminal|entertainer|folk hero|(?:guild )?artisan|hermit|noble|outlander"
    "|sage|sailor|soldier|urchin|farmer|guide|merchant|scribe|wayfarer"
)
_SIZES = "tiny|small|medium|large|huge|gargantuan"
_KINDS = (
    "humanoid|beast|fiend|undead|giant|dragon|construct|elemental|fey|monstrosity|ooze|plant"
    "|aberration|celestial|swarm"
)
OF_NO_USE = (
    "(max|current|temp)?(hp|hitpoints?)(maximum)?|hitdice|speed|senses|languages|challenge|cr|xp"
    "|passive.*|(spell|ranged)(attack|save).*|(spell)?(save)?dc"
    "|(attack|atk|tohit)(bonus)?(spell|ranged|cantrip).*|class(level)?|race|species|background"
    "|alignment|size|type|cantrips|feats?|(damage|condition)?(immunities|resistances|vulnerabilities)|darkvision"
    f"|damage|reach|range|(str|dex|int|wis|cha)[a-z]*sav(es?|ingthrows?)|({_SIZES})(or.*)?({_KINDS}).*"
    f"|(male|female|[mf]([lnc][gne]|t?n)).{{0,16}}({_PEOPLES}).*({_CLASSES})"
    f"|(half|high|wood|hill|mountain|variant)?({_PEOPLES})({_CLASSES})?|"
    + "|".join(map(fold, SKILLS))
)
ASIDES = dict.fromkeys(
    ["familiar|companion|sidekick|(?:war)?horse|steed|^mount|wild ?shape|pet|^steel defender"], ()
)
_MELEE_ARMS = (
    r"\w*sword|\w*axe|\w*hammer|\w*club|\w*staff|dagger|mace|sickle|spear|flail|glaive|halberd|lance"
    r"|maul|morning ?star|pike|rapier|scimitar|trident|war ?pick|whip|unarmed(?: strike)?"
    r"|javelin|melee"
)
_ABILITY = "(?i:str|dex|con|int|wis|cha)"
RUNS_ON = (
    r"\. (?:Melee|Ranged)(?: or)?(?: Ranged)?(?: Weapon| Spell)?(?: Attack)?(?: Roll)?:?\n"
    r"| (?:ha(?:s|ve|ving)|(?:gain|get|grant|give|impose)s?|with|and)\n(?i:(?:dis)?advantage)"
    r"|^(?:Skills|Saving Throws) .*(?:,\n|[0-9]\n(?=Con [+-]))"
    rf"|\b{_ABILITY}:? [0-9]+(?: [+-][0-9]+)?\n[+-][0-9]+(?: [+-][0-9]+)?(?:$| {_ABILITY}\b)"
    rf"|^(?i:[a-z ]{{0,20}}(?:{_MELEE_ARMS}|bow)(?: \+[123])?:?\n(?:to hit|atk|attack bonus))"
)
CREATURE = rf"(?i:(?:{_SIZES}) (?:or \w+ )?(?:{_KINDS}))"
SUBTITLE = (
    rf"(?i)\b{CREATURE}|\b(?:{_PEOPLES})\b.{{0,25}}\b(?:{_CLASSES})\b"
    rf"|\b(?:{_CLASSES}) [0-9]|\blevel [0-9]|[0-9]\w\w[ -]level"
)
NAME_AND_KIND = (
    rf"([A-Z][A-Za-z' -]{{1,40}}?),? (?i:{CREATURE}|is an? [\w -]{{0,30}}\b(?:{_CLASSES})\b)"
)

_NOT_MELEE = (
    r"(?i)bow\b|sling|dart|blowgun|pistol|musket|\bnet\b|spell|bolt|blast|\bray\b|cantrip"
    r"|(?<!or )ranged|\brange [0-9]|[0-9]0/[0-9]+0"
    r"|spiritual weapon|shillelagh"
    r"|thorn whip|magic stone|ice knife|inflict wounds|shocking grasp|(?:chill|vampiric) touch"
    r"|^(?!.*(?:slash|bludgeon|pierc)).*"
    r"(?:fire|radiant|necrotic|force|psychic|lightning|cold|acid|thunder|poison)(?: damage)?\)?$"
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
    r"((?:[;,.]| \|| /| and) (?=[A-Za-z]{2}(?<!to))(?![^()]*\))(?!(?i:hit|atk|attack:? \+[0-9]+,))"
    r"|(?<=[0-9]) (?=[A-Z][a-z]+ \+[0-9]+ [0-9]d))"
)
_LEVEL = (
    rf"(?i)\b(?:{_CLASSES})(?: \([^()]*\))? ([0-9]{{1,2}})\b|\b(?:level|lvl):? ([0-9]{{1,2}})\b"
    r"|\b([0-9]{1,2})\w\w[ -]level (?!spell)"
)
_SAVE_BESIDE = (  # "Con 16 (+3, save +5)"
    r"(?i)\bcon(?:stitution)?:? [0-9]+[ ,|(]+(?:(?:mod:? )?[+-][0-9]+[,;/|()[ ]+)?"
    r"(?:sav(?:e|ing throw):? ([+-][0-9]+)|([+-][0-9]+) save\)|(?<=[0-9]/)([+-][0-9]+))"
    r"|\ba ([+-][0-9]+) con(?:stitution)? sav"
)
_FEATURE = rf"\b({'|'.join((*FEATURES, *rules.UNCOUNTED))})y?\b(?!:)"
_TRAINABLE = rf"(?<!passive )\b({'|'.join(SKILLS)}|con(?:stitution)?)\b"
_TRAINED = rf"(?i){_TRAINABLE}(?: ?\((exp\w*|e|x2)\))?(?!(?: ?\(\w+\))?[ :=|(]*[+-]? ?[0-9])"
_SAYS_TRAINED = r"(?i)background: |(?:s?he|I)(?: is|'s| am|'m) (?:trained|proficient) in "
_SCORE = r"(?:[:*| ]{1,6}[+-]?[0-9]{1,2}(?: \([+-][0-9]\))?)?"
_MARKED = rf"(?i){_TRAINABLE}(?: save)?{_SCORE} ?\((?:[+-][0-9], )?(prof|expert|starred)[a-z. ]*\)"
_MARKS = {"prof": rules.PROFICIENT, "expert": rules.EXPERT, "starred": rules.STARRED}
_STARRED = rf"(?i)(?<!(?<!\*)\*)({_TRAINABLE}{_SCORE}) ?(?<! )[*\u2020](?![*\w])"
_STAR_KEY = r"(?im)(?<![*\w)])[*\u2020][a-z =:-]{0,40}(prof|expert)[a-z .]{0,40}(?:\)|$)"
_UNTICKED = r"(?:\[ \]|\( \)|[\u2610\u25cb\u25ef\u25a1\u2717\u274c])"
_TERM = r"[0-9]{1,2}(?: \([A-Za-z ]{1,20}\)|(?: [A-Za-z]+){0,2})"
_SIX_SCORES = "[ ,/]{1,3}".join([r"([0-9]{1,2})(?: \(\W?[0-9]{1,2}\))?"] * 6)
_SENSE = r"(?:perception|insight|investigation)[^\w+-]{1,9}(?:[6-9]|[12][0-9])\b"
_PASSIVES = rf"(?i)\b(?:passives?|senses)(?: scores| senses| skills)?(?:\W{{1,20}}{_SENSE}){{1,3}}"


def _each_passive(scores: re.Match[str]) -> str:
    return re.sub(rf"(?i)(?<!passive )(?={_SENSE})", "Passive ", scores[0])


REWORDINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    _PASSIVES: _each_passive,
    # An action in YAML, as Obsidian's stat blocks have it
    r"(?m)^ {0,8}- name: (.{1,60})\n {1,12}desc: [\"']?": "\n\\1. ",
    r"(?i)\bdefen[cs]es?(\S{0,6}):(?=\W{1,4}(?:AC|armou?r class)\b)": r"Combat\1:",
    r"(?m)^skillsaves:": "Skills:",
    r"(?m)^(?!Race|Class|Char|Team)([A-Z][a-z]+ [A-Z][a-z]+):"
    rf"(?= (?i:[\w -]{{0,12}}(?:{_PEOPLES}) (?:{_CLASSES})))": r"\1 -",
    r"(?m)^Team(?=: [^\n]{1,80}[a-z] [+-][0-9])": "Teammate",
    r"(?i)\| {0,9}(?:x|yes|[\u2713\u2714\u25cf]) {0,9}(?=\| {0,9}[+-][0-9])": "",
    rf"(?im){_UNTICKED} ?{_TRAINABLE}(?![ :=|(]{{0,40}}[+-]? ?[0-9])"
    rf"|{_TRAINABLE}[ :|]{{1,40}}(?:{_UNTICKED}|no)[ |]{{0,40}}$": "-",
    r"(?i)\b([a-z]{1,20})([*: ]{1,9}[0-9]{1,2})? \(passive\)(?(2)|(?=[*: ]{1,9}[0-9]))": (
        r"Passive \1\2"
    ),
    r"(?im)^(\W{0,4})(?:ST|(?:good|proficient|class) saves|sav(?:e|ing throw) (?:bonuse|modifier)s)"
    r"(?=\W{0,4}:)": r"\1Saves",
    rf"(?i)\b(?:(?:abilities|scores|stats)\W{{1,6}}|str dex con int wis cha ){_SIX_SCORES}]?": (
        r"Str \1, Dex \2, Con \3, Int \4, Wis \5, Cha \6"
    ),
    rf"\b(?:{'|'.join(rules.ABILITIES)}) \(({'|'.join(SKILLS)})\)(?=:? [+-]?[0-9])": r"\1",
    rf"(?<=[ :])[+-]?{_TERM}(?: ?[+-] ?{_TERM}){{1,5}} ?= ?(?=[+-]?[0-9])": "",  # a sum's working
    rf"(?<=[0-9]) = {_TERM}(?: ?\+ ?{_TERM}){{1,5}}": "",
    rf"(?i)(?<=[:,] )(\+(?:[4-9]|1[0-9])) (\()?({_MELEE_ARMS}|\w*bow)\b(?(2)\))": r"\3 \1",
    rf"(?i)\b({_MELEE_ARMS}|\w*bow)\. attack(?: bonus)?: (?=[+-])": r"\1 ",
    r"(?m)^(\W{0,4}\w[\w' ]{1,30}):(\**) \**Attack:\** (?=[+-][0-9]+ to hit)": r"\1\2 ",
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
    if actions := list(re.finditer(_STAT_BLOCK, text)):
        bonuses = ((melee_attack(one[0]), (one[1] or "").strip()) for one in actions)
        attacks, action = (
            [(MELEE, f"{bonus} {name}") for bonus, name in bonuses if bonus],
            actions[0],
        )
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
    is_training = section in map(fold, (*SAVES, *_TRAINING)) or re.match(_SAYS_TRAINED, text)
    if is_training and all(mark != "prof" for _, mark in marks):
        default = "expert" if section == "expertise" else "prof"
        trained = re.findall(_TRAINED, re.sub(r"advantage (?:on|to) \w+", "", text))
        marks += [(one, "expert" if twice else default) for one, twice in trained]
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
        bonus = int(bonuses[is_magic][1].replace(" ", ""))
        dice = re.search(
            r"(?i)[0-9]d[0-9]+ ?(?:\+ ?([0-9]{1,2})\b|(slash|bludgeon|pierc))?", clause
        )
        if not (dice or "to hit" in clause) and len(name.split()) > 5:
            is_weapon = None  # a remark, such as "With Bless up the sword is +8"
        if section in map(fold, _ARMS):
            is_blow = bool(dice) or "to hit" in clause
        else:  # a spell adds nothing to its dice, and a bite may be a pet's
            is_blow = bool(dice and any(dice.groups())) and not re.search("(?i)bite|: ", name)
        is_plus = int(dice[1] or 0) > bonus if dice else section != "attacks"  # "Longsword +1"
        is_ranged = section in map(fold, _NO_ARMS)
        is_ranged |= bool(re.search(_NOT_MELEE, name if is_weapon else clause))
        is_plain = fold(name) in ("attack", "attackbonus", "tohit", "meleeattack", "")
        if is_plain or not (is_weapon or is_blow or (is_ranged and re.search(_NOT_MELEE, name))):
            kept.append(clause)
        elif not is_ranged and (
            "to hit" in clause or not ((is_plus and 0 < bonus < 4) or section in _GEAR)
        ):
            found.append((MELEE, f"{bonus:+} {name[:40]}"))
    return found, "".join(kept)
