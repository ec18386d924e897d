"""Equipment in words: reading it as players write it, and saying what it does."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.house import House, Item, Traits
from tiltyard.rulesets.kingdom.knight import MAX_LANCES, Lance
from tiltyard.text import fold, look_up, quote, unknown, without_brackets

Kind = Literal["lance", "armour", "steed", "artifact"]

_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_TIMES = "[x\u00d7*]"
_COUNT = re.compile(
    rf"(?i)^(?:([0-9]{{1,9}}) ?{_TIMES}?|{_TIMES} ?([0-9]{{1,9}})|({'|'.join(_COUNTS)}) )"
    rf"|(?:(?<![a-z]){_TIMES}|(?<=lance)x|(?<=tip)x) ?([0-9]{{1,9}})\b|\b([0-9]{{1,9}}) ?{_TIMES}$"
)
_PRICE = re.compile(
    r"(?i)(?: [-\u2013=] ?[0-9]{2,6}(?: ?d|(?: ducats))?| (?:for )?[0-9]{2,6} ?d(?:ucats)?)$"
)
_FILLER = re.compile(r"(?i)\b(?:lances?|tips?|tipped|with|w|an?|spare|shaft|of)\b|[+/,.]|- | -")
_TRAIT_WORDS = {name: name.title() for name in Traits.model_fields} | {"seat": "vs Unseating Roll"}
_CLAIM = re.compile(
    r"(?i)([+-]? ?[0-9]{1,4}) ?(?:vs\.? |to )?([a-z]+)|([a-z]+):? ([+-]?[0-9]{1,4})"
)


class Ware(NamedTuple):
    """Anything that can be bought or sold."""

    kind: Kind
    name: str  # a lance's wood
    tip: str | None = None

    @property
    def lance(self) -> Lance:
        return Lance(self.name, self.tip)

    def __str__(self) -> str:
        return str(self.lance) if self.kind == "lance" else self.name


class Listed(NamedTuple):
    """A ware as a sheet or an order lists it."""

    ware: Ware
    number: int = 1
    remark: str = ""  # what stood in brackets


def catalogue(house: House, kind: Kind) -> dict[str, Item]:
    kinds = {"armour": house.armours, "steed": house.steeds, "artifact": house.artifacts}
    return kinds.get(kind, house.woods)


def items(house: House, ware: Ware) -> list[Item]:
    """What a ware is made of: one item, or a wood and a tip."""
    item = catalogue(house, ware.kind)[ware.name]
    return [item, house.tips[ware.tip]] if ware.tip else [item]


def list_price(house: House, ware: Ware) -> int:
    return sum(item.price for item in items(house, ware))


def effects(*parts: Traits) -> str:
    """Such as "6 Endurance, +1 Balance"."""
    amounts = {name: sum(getattr(part, name) for part in parts) for name in _TRAIT_WORDS}
    words = [
        f"{amount:{'' if name in ('endurance', 'protection') else '+'}} {_TRAIT_WORDS[name]}"
        for name, amount in sorted(amounts.items(), key=lambda one: one[0] != "endurance")
        if amount
    ]
    return ", ".join(words) or "no modifiers"


def false_claims(house: House, listed: Listed) -> Iterable[str]:
    """Where the numbers in brackets differ from the catalogue."""
    parts = items(house, listed.ware)
    for before, word_after, word_before, after in _CLAIM.findall(listed.remark):
        word = (word_after or word_before).lower()
        trait = "seat" if word.startswith("unseat") else word
        if trait in _TRAIT_WORDS:
            claimed = int((before or after).replace(" ", ""))
            true = sum(getattr(part, trait) for part in parts)
            if claimed != true:
                yield (
                    f"{listed.ware} gives {true:+} {_TRAIT_WORDS[trait]}, not {claimed:+}; "
                    "the catalogue's number is used"
                )


def read_item(house: House, kind: Kind, text: str) -> Listed:
    """An armour, a steed or a magical item."""

    def bare(name: str) -> str:
        return re.sub(r"(?i)^(?:an?|the) |(?:armou?r|horse|steed)\W*$|x ?1$", "", name).strip()

    known = catalogue(house, kind)
    word = _PRICE.sub("", without_brackets(text))
    also = {bare(name): name for name in known} | {f"{name} Armor": name for name in known}
    try:
        name = look_up(kind, word, known, also)
    except Refused:
        name = look_up(
            "magical item" if kind == "artifact" else kind, bare(word) or word, known, also
        )
    return Listed(Ware(kind, name), 1, _remark(text))


def read_lance(house: House, text: str) -> Listed:
    """Such as "2x Teak", "iron-tipped Spruce" or "Teak Lance with Iron Tip (5 Endurance) x2"."""
    words, count = read_count(text)
    words = re.sub(r"(?i)\b(?:(?:with )?no|without(?: a)?) tips?\b|\buntipped\b", " ", words)
    for name in house.tips:  # a tip may be named in the brackets alone
        if name.lower() not in words.lower() and re.search(rf"(?i)\b{re.escape(name)}\b", text):
            words += f" {name}"
    tip = None
    for name in house.tips:
        words, found = re.subn(rf"(?i)\b{re.escape(name)}(?:-?tip(?:ped|s)?)?\b", " ", words)
        if found and (tip or found > 1):
            raise Refused(f"{quote(text)} has two tips; put a semicolon between two lances")
        tip = name if found else tip
    if not tip and (odd := re.search(r"(?i)(\w+)[ -]tip|\bwith (?:an? )?(\w+)", words)):
        raise unknown("tip", odd[1] or odd[2], house.tips)
    wood = look_up("wood", " ".join(_FILLER.sub(" ", words).split()), house.woods)
    return Listed(Ware("lance", wood, tip), count, _remark(text))


def read_count(text: str) -> tuple[str, int]:
    """The words without brackets or a count, and the count."""
    words = without_brackets(re.sub(rf"\(({_TIMES} ?[0-9]+|[0-9]+ ?{_TIMES})\)", r" \1", text))
    words = _PRICE.sub("", words.strip(" ."))
    found = _COUNT.search(words)
    if not found:
        return words, 1
    said = next(filter(None, found.groups())).lower()
    count = _COUNTS.get(said) or int(said)
    if not 1 <= count <= MAX_LANCES:
        raise Refused(f"{quote(text)} asks for {count}; give a number from 1 to {MAX_LANCES}")
    return f"{words[: found.start()]} {words[found.end() :]}".strip(), count


def split_list(house: House, text: str) -> list[str]:
    """A list's entries. Marks in brackets don't part them, nor a comma before a tip or count."""
    tips = "|".join(map(re.escape, house.tips))
    more = rf"(?i)(with )?(an? )?(\w+[ -]tip\w*|{tips})|{_TIMES} ?\d+"
    entries: list[str] = []
    for part in re.split(r"(?i)(?:[;,&]|\+(?! ?[0-9])|\band\b|\bthen\b)(?![^()]*\))", text):
        goes_on = re.fullmatch(more, without_brackets(part))
        if entries and goes_on:
            entries[-1] += f" {part}"
        elif fold(part):
            entries.append(part.strip())
    return entries


def read_lances(house: House, text: str) -> list[Listed]:
    listed: list[Listed] = []
    causes: list[str] = []
    entries = split_list(house, text) or [text]
    for entry in entries if len(entries) <= MAX_LANCES else ():
        try:
            listed.append(read_lance(house, entry))
        except Refused as error:
            causes += error.args
    if causes:
        raise Refused(*causes)
    if not listed or sum(one.number for one in listed) > MAX_LANCES:
        raise Refused(f"too many lances; the limit is {MAX_LANCES}")
    return listed


def read_ware(house: House, text: str) -> Listed:
    """Anything in the catalogue."""
    kinds: tuple[Kind, ...] = ("armour", "steed", "artifact")
    words, count = read_count(text)
    for kind in kinds:
        try:
            return read_item(house, kind, words)._replace(number=count)
        except Refused:
            continue
    try:
        return read_lance(house, text)
    except Refused:
        if re.search(r"(?i)lance|tip", text):
            raise
    raise unknown("item", words, [*house.woods, *house.armours, *house.steeds, *house.artifacts])


def _remark(text: str) -> str:
    return ", ".join(re.findall(r"\(([^()]*)\)", text))
