"""The words of Kingdom's orders under given house rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tiltyard.engine.reading.tokens import OTHER, Meaning
from tiltyard.engine.reading.word_list import WordList
from tiltyard.engine.reading.words import Vocabulary
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Kind, Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import JOUSTING_STATS
from tiltyard.rulesets.kingdom.plan import BEST

JOUST, ERRANDS = WordList(f"{__package__}.joust"), WordList(f"{__package__}.errands")
WARES = {"WOOD", "ITEM", "WHICH"}
_GOODS = WARES | {"LANCE", "KIND", "TIP", "NOTIP"}
_VERBS = {"BUY", "SELL", "SWAP", "KEEP", "USE", "WEAR", "DOFF"}
_KINDS: tuple[Kind, ...] = ("lance", "armour", "steed", "artifact")
_COMPOUND = re.compile(r"(?i)(?<=\w{3})(?=(?:mail|wood|heart|stroke|cross|wind)\b)")
_TOO_COMMON = {"of", "the", "s", "full", "eyes", "rose", "common", "ring"}
_TOO_COMMON |= {"armor", "armour", "horse"}
# Kinds of word that go together. Beside the one, a word that is near the other is a slip.
_PLANS = [
    ({"STANCE"}, {"STANCE", "NUM", "ORD", "LABEL", "BOUT", "ALL", "REST", "LAST", "IF", "ELSE"}),
    ({"AHEAD", "BEHIND"}, {"IF", "UNLESS", "UNTIL"}),
]
_ERRANDS = [
    (_GOODS, _GOODS | _VERBS | {"NUM"}),
    ({"STAT"}, {"TRAIN"}),
    ({"COURT"}, {"MAIDEN", "LADY"}),
    ({"SERVICES", "CROWD"}, {"VISIT", "CHURCH"}),
]


@lru_cache(maxsize=16)
def for_jousts(house: House) -> Vocabulary:
    stances: dict[str, Meaning] = {name: ("STANCE", name) for name in (*house.stances, BEST)}
    gear_words = {said: one for said, one in _wares(house).items() if _is_gear(one)}
    words = JOUST.meanings
    also = JOUST.set("misspelt")
    slips = {"STANCE", "WOOD"}
    return Vocabulary(
        _lands(house), gear_words, words, stances, slips=slips, also=also, frames=_PLANS
    )


def _lands(house: House) -> dict[str, Meaning]:
    """ "Tunia" is no slip for Tunian Oak."""
    return dict.fromkeys(house.homelands, (OTHER, None))


def _is_gear(meaning: Meaning) -> bool:
    """What can be readied on a joust day."""
    return meaning[0] == "WOOD" or (meaning[0] == "ITEM" and meaning[1].kind == "artifact")


@lru_cache(maxsize=16)
def for_errands(house: House) -> Vocabulary:
    named: dict[str, Meaning] = {name: ("TIP", name) for name in house.tips}
    named |= {x: ("STAT", stat) for stat in JOUSTING_STATS for x in (stat, f"{stat} trained")}
    maidens = {name: ("MAIDEN", name) for name in house.maiden_names}
    bearers = Counter(word for name in house.named_maidens for word in {*name.lower().split()})
    for name in house.named_maidens:
        own = (word for word in name.lower().split() if bearers[word] == 1)
        parts = {name, *(word for word in own if word not in _TOO_COMMON)}
        maidens |= dict.fromkeys(sorted(parts), ("MAIDEN", name))
    slips = {"WOOD", "ITEM", "TIP", "STAT", "MAIDEN", "SERVICES", "COURT", "LANCE"}
    verbs = ERRANDS.set("misspelt")
    words = ERRANDS.meanings
    lists = _lands(house), maidens, words, _wares(house), named
    return Vocabulary(*lists, slips=slips, also=verbs, frames=_ERRANDS)


@lru_cache(maxsize=16)
def _wares(house: House) -> dict[str, Meaning]:
    """Each ware by its name, and by any part of it. A part of several names is ambiguous."""
    wares = [Ware(kind, name) for kind in _KINDS for name in gear.catalogue(house, kind)]
    parts: dict[str, list[Ware]] = defaultdict(list)
    for ware in wares:
        for part in dict.fromkeys(_parts(ware.name)):
            parts[part].append(ware)
    meanings: dict[str, Meaning] = {}
    for part, fits in parts.items():
        if part not in _TOO_COMMON and part.title() not in house.tips:
            names = tuple(one.name for one in fits)
            is_loose = fits[0].kind == "artifact"  # "helmet" may be any helmet
            own = ("PART", fits[0]) if is_loose else _meaning(fits[0])
            meanings[part] = ("WHICH", names) if fits[1:] else own
    for ware in wares:
        bare = re.sub(r"(?i) (?:armou?r|horse)$", "", ware.name)
        spellings = {ware.name, bare, _COMPOUND.sub(" ", bare), re.sub("[ -]", "", bare)}
        spellings |= {f"{bare}horse"} if ware.kind == "steed" else set()
        meanings |= dict.fromkeys(sorted(spellings), _meaning(ware))
    return meanings


def _parts(name: str) -> Iterator[str]:
    yield from re.findall(r"\w+", name.lower())
    if name.lower().endswith("mail"):
        yield from filter(None, (name.lower().removesuffix("mail").strip(), "mail"))


def _meaning(ware: Ware) -> Meaning:
    return ("WOOD", ware.name) if ware.kind == "lance" else ("ITEM", ware)
