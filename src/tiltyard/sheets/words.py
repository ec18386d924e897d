"""Telling names and sentences from other text."""

import re

from tiltyard.text import fold, without_brackets

WORD = r"[A-Z\u00c0-\u00de\u0100-\u042f][\w'-]{0,30}"
_SMALL = "(?:the|of|de|du|la|le|van|von|der|ap|ab|ferch|verch|mac|nic|fitz|al|ibn|bin|d[aei]l?|y)"
NAME_WORDS = rf"{WORD}(?: (?:{_SMALL} ){{0,2}}(?:[\"\u201c]|d')?{WORD}[\"\u201d]?(?![\w:])){{0,5}}"
KIN = (
    r"(?:(?:grand|step|half-?)?(?:father|mother|brother|sister|son|daughter)|uncle|aunt|cousin"
    r"|nephew|niece|twin|heir|wife|husband)"
)
PERSON = (
    rf"(?:{KIN}|rival|enemy|foe|opponent|friend|mentor|teacher|tutor|lord|liege|lady|dog|hawk"
    r"|falcon|lover|squire|page(?! [0-9])|boy|(?:hand)?maid|chaplain|priest|friar|steward|groom"
    r"|servant|retainer|henchman|hireling|bodyguard|ally|nemesis|apprentice|companion|teammate|npc"
    r"|people|huntsman|falconer|sergeant|minstrel|mistress|fianc[e\u00e9]e?|hound|relative"
    r"|relationship|ancestor|depend[ae]nt|contact|suitor)"
)
# Words for another time than today: before a noun, and as a heading or a caption by themselves.
NOT_CURRENT = "old|older|previous|former|earlier|outdated|retired|planned|future|target"
OTHER_TIME = (
    r"goals?|aims?|ambitions?|targets?|wants|wish ?list|to[ -]?do|old|previously|formerly"
    r"|(?:[\w ]{1,20} )?(?:plans?|planned)|(?:working|saving) (?:on|for|towards?)"
    r"|(?:last(?! point)|next|before)(?: \w+){1,2}"
)
# Words that head a part of any sheet.
_TOPICS = r"""
    background (?:back|hi)?story biography description appearance personality
    skill stat statistic attribute abilit(?:y|ie) score number trait passion talent feature arm
    armou?ry? weapon(?:ry)? blade save roll check feat action attack spell item order art grace
    pursuit pastime sport game virtue vice list joust tourney event detail basic vital mechanic bit
    good modifier bonuse? approache? extra other value point purchase wound deed strength
    proficienc(?:y|ie) tactic hobb(?:y|ie) interest sense total defen[cs]e offen[cs]e note lance
    sword shield outdoor combat harness gear kit panoply war(?:fare|gear)? martial battle melee
    field tilt(?:yard)? court hall social lore peace knowledge prowess body mind physique physical
    mental general misc\w* info\w* data core main summary overview profile crunch build loadout
    health status current glory hunt saddle horseback a?foot mounted derived primary secondary
    chivalr\w+ rest ooc new \w*mail chain plate leather hauberk helm steel stuff leisure
    music(?:al)? default ordinary ranged missile also more plus
    best notable s?he him I me (?:court|knight|world)ly
    \w{3,}(?:ing|ment|tion|ness|ship|craft|itie)
"""
TOPIC = re.compile(rf"(?i)\b(?:{'|'.join(_TOPICS.split())}|page [0-9])s?\b")
_STYLES = ("Sir", "Ser", "Syr", "Dame", "Lady", "Lord", "The", "Young", "Old", "Our")
_SMALL_WORDS = {"the", "of", "de", "du", "la", "le", "van", "von", "der", "and", "a", "with"}
_TAGS = r"[bius*]|colou?r|size|font|center|left|right|quote|spoiler|code|list|li|indent|hr"
TAG = rf"\[/?(?i:{_TAGS})(?:[= ][^\[\]]*)?\]"


def unmarked(text: str) -> str:
    return re.sub(TAG, "", text).replace("**", "").strip(" *_`")


def capitalised(text: str) -> str:
    """As a name is written: "Al of the Marsh"."""
    words = text.split(" ")
    return " ".join(x if re.fullmatch(_SMALL, x) else x[:1].upper() + x[1:] for x in words)


def name_parts(name: str) -> list[str]:
    """Folded, and without such as "Sir"."""
    return [fold(word) for word in name.split() if word.title() not in _STYLES]


def is_sentence(value: str) -> bool:
    text = without_brackets(unmarked(value))
    words = (text.lower() if text.isupper() else text).split()
    plain = [word for word in words if word[0].islower() and word not in _SMALL_WORDS]
    if len(words) < 4 or re.match(r"[+-]?[0-9]", text):
        return False
    return len(plain) >= 8 or (len(plain) >= 2 and text.endswith((".", "!", "?")))
