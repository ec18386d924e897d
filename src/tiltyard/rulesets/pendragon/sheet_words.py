"""The words of a whole Pendragon character sheet, of which a tournament needs only some."""

import re
from collections.abc import Callable

from tiltyard.sheets.words import NAME_WORDS
from tiltyard.text import fold


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


_NOTABLE = ("", "Significant", "Notable")
HEADINGS = (
    "Character Sheet",  # the first heading begins a sheet
    *("Attributes", "Statistics", "Stats", "Characteristics", "Derived", "Derived Statistics"),
    *("Derived Stats", "Personal Data", "Combat", "Weapons", "Standing Orders"),
    *(f"{kind} Skills" for kind in ("Combat", "Weapon", "Other", "Non-Combat")),
    *(f"{kind} {noun}" for kind in _NOTABLE for noun in ("Skills", "Traits", "Passions")),
    *("Personality Traits", "Directed Traits", "Equipment", "Gear", "Possessions", "Inventory"),
)
ARMOUR = [
    f"Arm{o}r {noun}" for o in ("o", "ou") for noun in ("Points", "Value", "Rating", "Protection")
]
DAMAGE = ("Dmg", "Dam", "Weapon Damage", "Sword Damage", "Damage Roll")
SUPERNATURAL = [f"Arm{o}r of Hon{o}r" for o in ("o", "ou")]
WEAPON = tuple(f"{how} Weapon" for how in ("Main", "Primary", "Preferred", "Favoured", "Favored"))
GEAR = ("equipment", "gear", "possessions", "inventory")
SKILLS = _names("""
    Awareness, Battle, Boating, Brawling, Chirurgery, Courtesy, Dance, Dancing, Faerie Lore,
    Fashion, First Aid, Flirting, Folklore, Gaming, Heraldry, Industry, Intrigue, Read,
    Recognize, Religion, Romance, Siege, Stewardship, Swimming, Axe, Club, Crossbow, Dagger,
    Flail, Great Axe, Great Spear, Great Sword, Halberd, Hammer, Javelin, Longbow, Longsword,
    Mace, Morning Star, Shortsword, Sling, Spear, Staff
""")
TRAITS = _names("""
    Chaste, Energetic, Forgiving, Generous, Honest, Just, Merciful, Modest, Pious, Prudent,
    Temperate, Trusting, Valorous, Lustful, Lazy, Vengeful, Selfish, Deceitful, Arbitrary,
    Cruel, Proud, Worldly, Reckless, Indulgent, Suspicious, Cowardly, Spiritual, Amor, Hate,
    Honor, Honour, Hospitality, Love, Loyalty, Homage, Fealty, Devotion, Adoration, Chivalry,
    Concern, Duty, Fear, Station, Envy, Hatred, Piety, Pride, Valor, Valour
""")
MINOR = {*map(fold, TRAITS), "app", "appearance", "appeal"}
OF_NO_USE = (
    "year(born)?|(total|annual|starting|current)?glory|(total|current|max|maximum)?(hp|hitpoints)"
    "|mv|mov(e|ement)?(rate)?|heal(ing)?(rate)?|knockdown|majorwound|unconscious"
    "|(last)?updated|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec"
    "|edit|page|round|table|seed|rank|id|no|number"
    "|homeland|home|culture|liege(lord)?|lord|(current|fathers)?(class|home)|sonnumber|manor|title"
    "|(distinctive)?features|(lance|brawling|charge|dagger)damage|money|libra|denarii|mw|kd|un?c(on)?"
    "|(chivalry|religious)bonus|(coatof)?arms|heir|chapter|children|sons|daughters|brothers|sisters"
    "|manors|levy|income|treasure|librum|(old|middleaged|young|family|household)knights|menatarms"
    "|(horse|charger|mount)s?(name|type|damage|armou?r|hp|hitpoints|move|siz|con|dex|str)"
)
# A label with one of these words is no skill's name.
BOOKKEEPING = (
    r"(?i)\b(?:glory|xp|exp|experience|points?|checks?|bonus|penalty|modifier|years?|knighted|updated"
    r"|won|lost|fought|wins|losses|votes|noms|logins|idle|ransom|pounds|prestige|encumbrance"
    r"|men|knights|horses|wealth|scars)\b"
)
_HORSE = ("SIZ", "DEX", "STR", "CON", "DR", "Armour")
_KEPT = (
    r"\w*falcon|\w*hawk|merlin|peregrine|kestrel|tiercel|dog|mastiff|lurcher|terrier|pony|cob|mule"
)
_KEPT += "|bird|cat|wolf|kennel|steward|page|chaplain|huntsman|falconer|groom|bailiff"
ASIDES = {
    r"(?:war ?)?horses?(?! (?:[0-9]{2}|[5-9])(?:$|[,;.]| \|))|mounts?"
    r"|steeds?|chargers?|destriers?|coursers?|rounc[ey]+s?|sumpters?"
    r"|palfreys?|stables?": _HORSE,
    r"squires?|wife|husband|spouse|betrothed|retinue|entourage|followers?|\w*hounds?": (),
    r"^glory(?: log| history| earned| sources)?(?=[ _:;]*$)": ("Battle", "Tourney", "Hunting"),
    # These are plain words too, so they count only as a heading or a label.
    r"^(?:children|child|sons?|daughters?|heirs?|siblings|brothers?|sisters?|family(?: knights)?"
    r"|kin|household|servants?|retainers?|rivals?|enemies|allies|npcs?|pets?|(?:other )?animals"
    r"|men[ -]at[ -]arms|soldiers|garrison|levy|army|vassals|holdings|estates?|manors?"
    rf"|(?:hunting )?(?:{_KEPT})s?|mews|birds of prey)(?=[ _:;]*$)"
    rf"|^(?:(?:hunting )?(?:{_KEPT})|son|daughter)s?(?=: [a-z])": (),
}
# No knight is as fast as a horse, or has its hide.
THEIR_OWN = (
    r"(?i)\bmove(?:ment)?\b\D{0,8}(?:[5-9]|1[0-9])\b|\barmou?r:? 5\b"
    r"|^\w*(?:falcon|hawk|dog|hound): hunting"
)
_STYLES = "Sir|Dame|Lady|Lord|Syr|SIR|DAME|LADY|King|Queen|Prince|Earl|Count|Duke|Baron"
STYLED = rf"\b(?:{_STYLES}) (?!(?<=King )Arthur){NAME_WORDS}"
BEFORE_ANOTHER = r"\b(?<!sheet )(?<!name )(?:of|to|by|under|serves|serving) $"
EPITHETS = (
    r"(?:(?:vassal|household|bachelor|banneret|mercenary|errant|knight|cymric|roman|british|saxon"
    r"|irish|pict|christian|pagan)\b[ -]?)+"
)

_POINTS = r"([0-9]{1,2})(?![0-9]|d6)(?:[ -]?(?:points?|pts?))?"
SUITS = r"armou?r|\w*mail|chain|plate|leather|hauber(?:k|geon)|cuirbouilli|brigandine|byrnie"
UNDER_ARMOUR = "aketon|gambeson|padding|helm(?:et)?|coif"
_ARMOUR_AND_SHIELD = (
    r"(?i)\barmou?r(?: points| value| rating| ?[+/&] ?shield)?[ :=|-]*"
    r"(?:[0-9]+ \((?:[a-z]+ ){0,2}|(?<=: )[a-z ,(]{1,40}?(?=[0-9]+ ?\+))?"
    rf"{_POINTS}(?: ?\(?[a-z ]+\)?)?,? ?\(?(?:[+/]|plus|,(?= [0-9]+ \(?shield)) ?"
    rf"(?:shield )?{_POINTS}"
    r"(?: \(?(?:with |for |from )?shield)?\)?(?: ?= ?[0-9]+)?"
)
_ARMOUR = (
    rf"(?i)\b(?:{SUITS}) ?[(\[]{_POINTS}"
    rf"|\b([0-9]{{1,2}})[ -](?:points?|pts?) (?:of )?(?:\w+ )?(?:{SUITS})"
    rf"|\barmou?r: [a-z ]+[,-]? {_POINTS}"
    rf"|\b(?:(?:chain ?|ring ?)?mail|plate|leather)(?: armou?r)?(?: worth)? {_POINTS}(?![0-9+/])"
    rf"|\b(?:{SUITS})(?:,| -|:) ([0-9]{{1,2}})[ -](?:points?|pts?)\b"
)
_SHIELD = (
    rf"(?i)\bshield(?::(?: [a-z]+){{1,2}})? ?[(\[]\+?{_POINTS}(?! ?\+)"
    rf"|\bshield, ([0-9]{{1,2}}) (?:points?|pts?)\b"
    rf"|\b([0-9]{{1,2}})[ -](?:points?|pts?) shield"
)
_TINCTURES = "argent|or|gules|azure|vert|sable|purpure|ermine|per|quarterly"
_HONOUR = "chivalry(?: bonus)?|armou?r of honou?r"
_GALLOPS = r".{0,80}\bmove\W{1,4}[5-9]\b"
_LIST = r"(?P<names>[A-Z][a-z]+(?:(?:,| and|, and)? [A-Z][a-z]+){1,20})"


def _each(found: re.Match[str]) -> str:
    return ", ".join(f"{name} {found['value']}" for name in re.split(",? and |, ", found["names"]))


def _over_20(found: re.Match[str]) -> str:
    """The rulebook writes a skill of 23 as "20 (+3)"."""
    is_armour = re.search(r"(?i)armou?r\W*$", found.string[: found.start()][-20:])
    return found[0] if is_armour else f" {20 + int(found[1] or found[2])}"


REWORDINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    rf"\b(?:Skills at|At) (?P<value>[0-9]+): {_LIST}": _each,
    rf"\b{_LIST} (?:are )?(?:all|both|each) at (?P<value>[0-9]+)": _each,
    rf"(?i)(\b(?:{SUITS})\b[^.\n]{{0,40}}?)[,;( ]{{1,3}}no shield\b\)?": r"\1, shield (0)",
    r"(?i)((?:equipment|gear|possessions|inventory)\W{0,4}:.{0,200})\bshield \([12]\)": r"\1-",
    rf"(?im)^\W{{0,4}}shield\W{{1,6}}(?:{_TINCTURES})\b\D*$": "-",  # its blazon
    rf"(?i)(?<=[0-9)]) ?\(?\+ ?([1-9]) \(?(?:for |from )?(?:{_HONOUR})\)?": r", Supernatural \1",
    r"(?i)\b(wounds\W{1,6})[0-9] \(([0-9]{1,2}) (?:points|pts|hp|damage)\)": r"\1\2",
    r"(?i)\b1st aid\b": "First Aid",
    r"(?i)\bshield(?:[:* ]{1,6}yes\b| ?[x\u00d7] ?[1-5]\b)": "-",
    r"(?<=[A-Za-z*\]:]) 20 ?(?:\(\+([0-9]{1,2})\)|\+ ?([0-9]{1,2})(?=[,;.]| \||\s*$|\n))": _over_20,
    r"\b(?:ARM|Arm)\b(?=[:* ]{1,4}[0-9])|(?<=[0-9] )arm(?= [0-9])": "Armour",
    r"(?im)([0-9][,;]? )horse(?=:? (?:[12][0-9]|[5-9])(?:[,;]? [a-z ]{3,20}:? [0-9]|$))": (
        r"\1Horsemanship"
    ),
    r"\bPlay [(\[]([A-Za-z ]{2,20})[)\]](?: \([0-9]\)(?= [0-9]))?": r"Play (\1)",
    r"(?im)^(\W{0,4})(?:protection|armou?r worn)(?=\W{0,4}[:0-9])": r"\1Armour",
    r"(?i)\b((?:\w*mail|chain|plate|leather|shield) \()armou?r:? (?=[0-9]{1,2}\))": r"\1",
    rf"(?im)^(?=\W{{0,4}}(?:damage|siz|armou?r|hp)\b{_GALLOPS})": "Horse: ",
    rf"(?im)^(?=\W{{0,4}}siz\W{{1,4}}(?:2[5-9]|[3-6][0-9])\b.{{0,80}}\n{_GALLOPS})": "Horse: ",
    r"(?i)\b([0-9]{1,2})(?: \(|/)([0-9]{2}) (?:with|w/) shield\)?": (
        lambda both: f"{both[1]} + {int(both[2]) - int(both[1])}"
    ),
    r"(?i)\b(armou?r[:* ]{1,6}[0-9]{1,2}),? \(?incl[a-z.]* shield\b\)?": r"Total \1",
}
_ARMS = r"((?:great )?(?:axe|mace|spear|flail|hammer|sword)|morning star|halberd|dagger)"
_ON_FOOT = (
    rf"(?i)\bon foot,? s?he \w+ (?:with )?(?:his|her|an?) {_ARMS}"
    rf"|\b{_ARMS}:? [0-9]+ \((?:main|primary|preferred|favou?red)(?: weapon)?\)"
)
_RIDING = r"\bHorse ([0-9]{2}|[5-9])(?=$|[,;.]| \|)"  # short for the skill
_DAMAGE = (
    r"(?i)\b([0-9]{1,2}d6) (?:of )?(?:damage|dmg)\b(?![ :=]*[0-9])"
    r"|\b(?:deals|does|hits for) ([0-9]{1,2}d6)(?=[.,;]|$| and )"
    r"|(?<=(?:con|app|str) [0-9]{2} [|/] )([0-9]d6)\b"
)


def _is_unclear(both: re.Match[str]) -> bool:
    """As "Armour 10+6+2" is, and "10/16", whose second number may be the total."""
    goes_on = re.match(r" ?\+ ?[0-9]", both.string[both.end() :])
    return bool(goes_on) or ("/" in both[0] and int(both[2]) > max(int(both[1]), 9))


def spot(text: str) -> tuple[list[tuple[str, str]], str]:
    """Armour and a shield, as in "Armor 10+6" or "chainmail (10 points)"."""
    found = []
    if (both := re.search(_ARMOUR_AND_SHIELD, text)) and not _is_unclear(both):
        found, text = [("Armour", both[1]), ("Shield", both[2])], text.replace(both[0], " | ")
    found += [("Weapon", "".join(name)) for name in re.findall(_ON_FOOT, text)]
    patterns = {"Shield": _SHIELD, "Armour": _ARMOUR, "DR": _DAMAGE, "Horsemanship": _RIDING}
    for name, pattern in patterns.items():
        if one := re.search(pattern, text):
            found.append((name, next(filter(None, one.groups()))))
            text = text.replace(one[0], " | ")
    return found, text
