"""A knight's sheet as boxes, with the catalogue to pick from and what is left to spend."""

from collections.abc import Collection

from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Kind, Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import STATS
from tiltyard.rulesets.kingdom.menus import STAT_EFFECTS
from tiltyard.sheets import Box, Section, Values

LANCE_BOXES = 4  # a pasted sheet may have more
KINDS: dict[str, Kind] = {"Lances": "lance", "Armor": "armour", "Horse": "steed"}


class KnightBuilder:
    def __init__(self, house: House) -> None:
        self.house = house

    def sections(self, taken: Collection[tuple[str, str]]) -> list[Section]:
        house = self.house
        free = {one: one for one in house.homelands if ("Homeland", one.casefold()) not in taken}
        by_lot = f"{len(free)} are free. Leave it empty to draw one by lot."
        points = {str(number): str(number) for number in range(house.stat_cap + 1)}
        spend = (
            f"{house.stat_points} points to spend. "
            f"Each point of Wealth brings {house.ducats_per_wealth} more ducats."
        )
        lances = self._options("Lances")
        kit = [
            Box("Lances", f"Lance {at + 1}", options={"": "none"} | lances if at else lances)
            for at in range(LANCE_BOXES)
        ]
        kit.append(Box("Armor", "Armour", options=self._options("Armor")))
        kit.append(Box("Horse", "Steed", options=self._options("Horse")))
        return [
            Section("", "", [Box("Homeland", "Homeland", by_lot, {"": ""} | free)]),
            Section("Stats", spend, [Box(one, one, STAT_EFFECTS[one], points) for one in STATS]),
            Section("Equipment", "", kit),
        ]

    def left(self, values: Values) -> dict[str, int]:
        stats = {name: int(text[:3]) for name, text in values if name in STATS and text.isdecimal()}
        wares = {field: self._wares(field) for field in KINDS}
        chosen = (wares[field][name] for field, name in values if name in wares.get(field, ()))
        spent = sum(gear.list_price(self.house, ware) for ware in chosen)
        return {
            "points": self.house.stat_points - sum(stats.values()),
            "ducats": self.house.purse_of(stats.get("Wealth", 0)) - spent,
        }

    def _wares(self, field: str) -> dict[str, Ware]:
        kind = KINDS[field]
        tips = (None, *self.house.tips) if kind == "lance" else (None,)
        wares = (Ware(kind, name, tip) for name in gear.catalogue(self.house, kind) for tip in tips)
        return {str(ware): ware for ware in wares}

    def _options(self, field: str) -> dict[str, str]:
        return {
            name: f"{name}, {gear.list_price(self.house, ware):,} ducats:"
            f" {gear.effects(*gear.items(self.house, ware))}"
            for name, ware in self._wares(field).items()
        }
