"""A knight's sheet: its fields, and the limits on points and purse."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from tiltyard.errors import Refused, Remedy
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Listed, Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.kit import Kit
from tiltyard.rulesets.kingdom.knight import STATS, Knight
from tiltyard.rulesets.kingdom.orders import standing_orders
from tiltyard.sheets import Draft, Field, Form, number
from tiltyard.sheets.words import KIN, NAME_WORDS
from tiltyard.text import (
    closest,
    fold,
    listing,
    look_up,
    plural,
    quote,
    whole_number,
    without_brackets,
)

MAX_STAT = 99
LEFTOVER = "Leftover Coinage"
SHORT = {
    "Balance": ("Bal",),
    "Muscle": ("Mus", "Musc"),
    "Renown": ("Ren",),
    "Build": ("Bld", "Bui"),
    "Wealth": ("Wea", "Wlth", "Wlt"),
}
_LANCES = (
    *("Lance", "Spare", "Spares", "Spare Lances", "Backup", "Weapons", "Weapon"),
    *(f"{which} Lance" for which in ("Main", "Primary", "First", "Second", "Spare", "Backup")),
    *("Tip", "Tips", "Lance Tip", "Lance Tips", "Wood", "Lance Wood"),
)
_HOMELAND = (
    *("Home", "From", "Origin", "Hails From", "Hailing From", "Where Are You From"),
    *("Land", "Kingdom", "Country", "Nation", "Realm"),
)
_COMES_FROM = (
    r"(?:(?:,| has) (?:[a-z]+ ){0,6}| (?:who )?(?:hail|com|rid)(?:e?s|ing) "
    r'| (?:a |the )?[a-z]+ (?=of)|[.,]" s?he \w+\. "|\.? )(?i:of|from)'
)
_PLACE = r"\b(?i:of|from|go with|(?:switch|chang)\w+ (?:\w+ ){0,2}to) (?:[a-z]+ ){0,2}([A-Z][\w-]+)"
_RIVAL = (
    r"\b(?:(?:unhors|unseat|beat|best|defeat|fac|aveng|challeng)(?:e?[sd]?|ing)|against|than"
    rf"|(?:luck|lost) to|especially|watch out,?) {NAME_WORDS}"
)
_OF_KIN = rf"\b(?i:his|her|my) {KIN} (?:was|is|came|comes)\b[^.;]*"
_MONEY = ("Ducats", "Coinage", "Money", "Gold", "Coin", "Coins", "Cash", "Funds")
_NO_MONEY = ("none", "nothing", "-", "zero", "nil", "nada", "broke", "empty", "all spent")
_LEFTOVERS = (
    *("Leftover", "Leftovers", "Left Over", "Left", "Remaining", "Change", "Unspent"),
    *(way.format(one) for one in _MONEY for way in ("{}", "{} Left", "{} Remaining")),
    *(f"{way} {one}" for one in _MONEY for way in ("Leftover", "Remaining")),
)


class KnightForm(Form[Knight]):
    headings = (
        *("Personal Stats", "Stats", "Attributes", "Points", "Standing Orders"),
        *("Starting Equipment", "Equipment", "Gear", "Kit", "Inventory", "Loadout", "Items"),
        *("Purchases", "Shopping", "Shopping List", "Bought"),
    )
    of_no_use = (
        "total|(total)?(cost|spent|price)|budget|purse|endurance|protection|(horse|steed)s?name"
    )
    gear_columns = ("item", "qty", "quantity")
    unset_is_zero = True
    # "Spare lances (x2): Spruce" has its count in its label.
    rewordings: Mapping[str, str] = {
        r"(?im)\b(lances|spares) \(?x?([2-9])x?\)?(\W{0,4}:\W{1,5})"
        r"(?!.{0,200}(?:[,;&]|\band\b|\btwo\b|(?<![0-9+])[0-9](?![0-9])))(?=\w)": r"\1\3\2x ",
        r"(?im)(\b(?:spares?|spare lances|backup)\W{0,4}:\W{1,5}[1-9])(?=\W{0,4}$)": r"\1 spares",
        r"(?i)\b(?:a|one) point (?=each |in |into )": "one ",
    }
    asides: Mapping[str, tuple[str, ...]] = {
        r"(?:total|final|effective|modified|adjusted) stats|totals|effective"
        r"|(?:with|after) (?:gear|equipment)": STATS,
        # What he carries is the knight's.
        r"squire(?![^.:]{0,80}(?:lance|spare|carr|hold|bear|two|three))": (),
    }
    house: House

    def __init__(self, house: House) -> None:
        super().__init__(house)
        self.kit = Kit(house)
        self.homelands = {fold(name): name for name in house.homelands}
        self.fields = (
            Field("Homeland", self._read_homeland, _HOMELAND, unique=True),
            *map(self._stat, STATS),
            Field("Lances", self.kit.read_lances, _LANCES, True, lists=True),
            Field("Armor", partial(self.kit.read_item, "armour"), ("Armour",), True),
            Field("Horse", partial(self.kit.read_item, "steed"), ("Steed", "Mount"), True),
            Field(LEFTOVER, _read_ducats, _LEFTOVERS),
            Field("Magical Items", _no_artifacts, ("Magic Items", "Magical Item", "Artifacts")),
        )
        self.orders = standing_orders(house)

    def _stat(self, name: str) -> Field:
        one, of_cap = number(name, 0, MAX_STAT, *SHORT.get(name, ())), f"/{self.house.stat_cap}"
        return replace(one, read=lambda text: one.read(text.removesuffix(of_cap)))

    def spot(self, text: str, section: str) -> tuple[list[tuple[str, str]], str]:
        found, text = self.kit.spot(text)
        own = re.sub(rf"{_RIVAL}|{_OF_KIN}", "", text)
        # Of two knights in one text, either may be the entrant.
        places = map(self._hails_from, [own, *re.findall(r"\b[A-Z]\w+ of [A-Z][\w-]+", own)])
        return found + [("Homeland", one) for one in dict.fromkeys(places) if one], text

    def _hails_from(self, text: str) -> str | None:
        places = re.findall(_PLACE, text) + re.findall(r"\bfrom ([a-z-]+)", text)
        return next(filter(None, (self.homelands.get(fold(one)) for one in places)), None)

    def marks_title(self, text: str, following: str) -> bool:
        is_styled = re.match("(?:Sir|Ser|Dame|Lady) ", text)
        return bool(is_styled or self._hails_from(text) or following in self.house.homelands)

    def name_in(self, sentence: str) -> str | None:
        sentence = re.sub(_RIVAL, "", sentence)
        names = re.findall(NAME_WORDS, sentence)
        titled = (name for name in names if self.marks_title(name, ""))
        hailing = re.search(rf"({NAME_WORDS}){_COMES_FROM} ", sentence)
        is_named = hailing and self._hails_from(sentence[hailing.end(1) :][:50])
        return next(titled, hailing[1] if hailing and is_named else None)

    def complete(self, draft: Draft) -> None:
        """A knight is "X of Y", where Y is the homeland."""
        name, _, place = draft.name.rpartition(" of " if " of " in draft.name else " OF ")
        homeland = self.homelands.get(fold(place))
        if name and homeland and draft.values.setdefault("Homeland", homeland) == homeland:
            draft.name = re.sub(r",(?: \w+)?$", "", name)  # "Aldo, Knight of Nen"
            draft.lines.setdefault("Homeland", draft.lines["Name"])
        elif name and "Homeland" not in draft.lines:
            near = closest(place, self.house.homelands, 0.8)
            fix = f"did you mean {near}?" if near else "one is drawn by lot"
            (draft.error if near else draft.warn)("Name", f"no homeland called {place}; {fix}")
        # These may be meant as other words, so they count only for a sheet that has no other.
        woods = {one.ware.name.removesuffix("wood") for one in draft.values.get("Lances", ())}
        lands = {*self.house.homelands} - woods
        places = {x: at for x, at in draft.mentions(rf"{_RIVAL}|\b[A-Z]\w+").items() if x in lands}
        steeds = draft.mentions(r"(?i)\b(?:courier|bruiser)\b")
        for one in self.fields:
            named = {"Homeland": places, "Horse": steeds}.get(one.name, {})
            words = [word for word in named if word not in draft.name and one.reads(word)]
            if len({*map(fold, words)}) == 1 and one.name not in draft.lines:
                draft.values[one.name], draft.lines[one.name] = one.read(words[0]), named[words[0]]
                fix = f'if it is not, add "{one.name}: ..."'
                draft.warn(one.name, f"{words[0]} was taken for the {one.name.lower()}; {fix}")

    def _read_homeland(self, text: str) -> str:
        name, known = without_brackets(text), self.house.homelands
        if fold(name) not in self.homelands and len(name.split()) < 6:
            name = self._hails_from(name) or name  # "the Kingdom of Tunia"
        try:
            return look_up("homeland", name, known)
        except Refused:
            if closest(name, known):
                raise
        cause = f"no homeland called {quote(name)[1:-1]}; one that is left out is drawn by lot"
        raise Refused(cause, remedy=Remedy.LIST_HOUSE_RULES)

    def build(self, draft: Draft, **common: Any) -> Knight:
        values = draft.values
        lances: list[Listed] = values.get("Lances", [])
        kit = {"Lances": lances} | {n: [values[n]] for n in ("Armor", "Horse") if n in values}
        for name, listed in kit.items():
            for claim in (claim for one in listed for claim in gear.false_claims(self.house, one)):
                draft.warn(name, claim)
        stats = {stat: values.get(stat, 0) for stat in STATS}
        self._check_points(draft, stats)
        bought = (one for ones in kit.values() for one in ones)
        spent = sum(one.number * gear.list_price(self.house, one.ware) for one in bought)
        return Knight(
            **common,
            **{stat.lower(): value for stat, value in stats.items()},
            homeland=values.get("Homeland"),
            lances=tuple(one.ware.lance for one in lances for _ in range(one.number)),
            armour=values["Armor"].ware.name if "Armor" in values else None,
            steed=values["Horse"].ware.name if "Horse" in values else None,
            ducats=self._leftover(draft, stats["Wealth"], spent, whole=len(kit) == 3),
        )

    def _check_points(self, draft: Draft, stats: dict[str, int]) -> None:
        cap, points, spent = self.house.stat_cap, self.house.stat_points, sum(stats.values())
        for stat, value in stats.items():
            if value > cap:
                draft.over_limit(stat, f"{stat} is {value}, over the cap of {cap}", "lower it")
        first = next((stat for stat in STATS if stat in draft.lines), "")
        cause = f"the stats spend {plural(spent, 'point')} of {points}"
        if spent > points:
            draft.over_limit(first, cause, f"take {spent - points} off")
        elif spent < points and draft.readable(*STATS):
            fitting = [str(value) for value in range(1, min(points - spent, cap) + 1)]
            lost = next((one for one in draft.unplaced if one.value.lstrip("+- ") in fitting), None)
            if lost and not draft.errors:
                fix = f"use {listing(STATS, 'or')}"
                draft.error(lost.line, f"{cause}, and {quote(lost.label)} is no stat; {fix}")
            else:
                draft.warn(first, f"{cause}; {points - spent} more may be spent")

    def _leftover(self, draft: Draft, wealth: int, spent: int, whole: bool) -> int:
        purse = self.house.purse_of(wealth)
        if not draft.readable("Wealth"):
            return 0
        if spent > purse:
            cause = f"the equipment costs {spent:,} ducats and the purse holds {purse:,}"
            draft.over_limit("Lances", cause, f"save {spent - purse:,}")
        elif whole and (said := draft.values.get(LEFTOVER)) not in (None, purse - spent):
            cause = f"the leftover is {purse - spent:,} ducats ({purse:,} - {spent:,})"
            if draft.told.get("Lances"):  # the sentence may hold more than was understood
                draft.error(LEFTOVER, f'{cause}, not {said:,}; mend it, or write "Lances: ..."')
            else:
                draft.warn(LEFTOVER, f"{cause}, not {said:,}; the arithmetic is used")
        elif whole and said is None and "Lances" in draft.told.keys() & draft.values:
            self._check_unbought(draft, purse - spent)
        return max(purse - spent, 0)

    def _check_unbought(self, draft: Draft, ducats: int) -> None:
        """A wood or a tip that is named, and that the purse would cover, may have been meant."""
        owned = {part for one in draft.values["Lances"] for part in one.ware.lance}
        for line, text in draft.said.items():
            for name, price in self.kit.lance_parts(text):
                if name not in owned and price <= ducats:
                    cause = f'it is unclear whether {name} was bought; write "Lances: ..."'
                    return draft.error(line, cause)
        return None

    def entries(self, sheet: Knight) -> Iterable[tuple[str, object]]:
        def explained(ware: Ware) -> str:
            return f"{ware} ({gear.effects(*gear.items(self.house, ware))})"

        if sheet.homeland:
            yield "Homeland", sheet.homeland
        yield "Personal Stats", ""
        yield from ((stat, getattr(sheet, stat.lower())) for stat in STATS)
        yield "Starting Equipment", ""
        runs = ((Ware("lance", *lance), len(list(run))) for lance, run in groupby(sheet.lances))
        yield "Lances", "; ".join(f"{explained(ware)} x{count}" for ware, count in runs)
        yield "Armor", explained(Ware("armour", sheet.armour)) if sheet.armour else ""
        yield "Horse", explained(Ware("steed", sheet.steed)) if sheet.steed else ""
        yield LEFTOVER, f"{sheet.ducats} Ducats"
        if sheet.artifacts:
            wares = (Ware("artifact", name) for name in sheet.artifacts)
            yield "Magical Items", "; ".join(map(explained, wares))

    def figures(self, sheet: Knight) -> dict[str, int]:
        return {"ducats": sheet.ducats}


def _read_ducats(text: str) -> int | None:
    """None where the player gives no figure, as in "?": the arithmetic does."""
    words = re.sub(
        r"(?i)\b(?:ducats?|left|coins?|gold)\b|(?<=[0-9])(?:d|gp?)\b", "", without_brackets(text)
    )
    words = re.sub(r"\. \D+$", "", words.rpartition("=")[2]).strip(" .")  # less any working or chat
    if words.lower() in _NO_MONEY:
        return 0
    shrug = r"(?i)\?+|n/a|tbd|(?:dunno|idk|no idea|not sure|whatever|the rest)\b\D{0,40}"
    return None if re.fullmatch(shrug, words) else whole_number(words, -(10**8), 10**8)


def _no_artifacts(text: str) -> None:
    if fold(text) not in ("", "none", "na", "no", "0"):
        raise Refused("magical items can't be bought at creation; remove the line")
