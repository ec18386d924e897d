"""A sheet made from a form's boxes. Kingdom's has its catalogue and a running tally."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar, NamedTuple

from flask import request

from tiltyard import rulesets
from tiltyard.api.sheets import example_sheets
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom import gear
from tiltyard.rulesets.kingdom.gear import Kind, Ware
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import STATS
from tiltyard.rulesets.kingdom.menus import STAT_EFFECTS
from tiltyard.sheets import Form
from tiltyard.text import tidy
from tiltyard.web.forms import typed

LANCE_BOXES = 4  # a pasted sheet may have more


def built_sheet(form: Form[Any]) -> str:
    """The sheet as it would be posted, for the one reader to check."""
    lines = []
    for field in form.all_fields:
        values = filter(None, map(tidy, request.form.getlist(f"sheet-{field.name}")))
        if value := "; ".join(values):
            lines.append(f"{field.name}: {value}")
    return "\n".join([*lines, typed("sheet-more")]).strip()


@cache
def example_values(rules: str) -> dict[str, str]:
    """How the first example sheet fills in each field."""
    game = rulesets.get(rules)
    form = game.form_for(game.house_rules.standard())
    return dict(form.labelled(example_sheets(rules, lenient=True)[0]))


@contextmanager
def without_line_numbers() -> Iterator[None]:
    """Whoever fills in boxes has seen no lines."""
    try:
        yield
    except Refused as refusal:
        refusal.args = tuple(re.sub(", line [0-9]+:", ":", cause) for cause in refusal.args)
        raise


class Tally(NamedTuple):
    points: int
    ducats: int


class KingdomBuilder:
    stats: ClassVar = {stat: STAT_EFFECTS[stat] for stat in STATS}
    lance_boxes = LANCE_BOXES

    def __init__(self, house: House, taken: Collection[tuple[str, str]]) -> None:
        self.house = house
        self.homelands = [
            one for one in house.homelands if ("Homeland", one.casefold()) not in taken
        ]

    def _wares(self, kind: Kind) -> dict[str, Ware]:
        tips = (None, *self.house.tips) if kind == "lance" else (None,)
        wares = (Ware(kind, name, tip) for name in gear.shelf(self.house, kind) for tip in tips)
        return {str(ware): ware for ware in wares}

    def shelf(self, kind: Kind) -> dict[str, str]:
        """Each ware's name, and its label with price and effects."""
        return {
            name: f"{name}, {gear.list_price(self.house, ware):,} ducats:"
            f" {gear.effects(*gear.items(self.house, ware))}"
            for name, ware in self._wares(kind).items()
        }

    def tally(self) -> Tally:
        """What is left after the form's choices, or after the first of each on a fresh form."""
        house = self.house
        stats = {stat: request.form.get(f"sheet-{stat}", 0, int) for stat in STATS}
        boxes: dict[Kind, str] = {"lance": "Lances", "armour": "Armor", "steed": "Horse"}
        spent = 0
        for kind, box in boxes.items():
            wares = self._wares(kind)
            chosen = request.form.getlist(f"sheet-{box}") or list(wares)[:1]
            spent += sum(gear.list_price(house, wares[name]) for name in chosen if name in wares)
        purse = house.purse + house.ducats_per_wealth * stats["Wealth"]
        return Tally(house.stat_points - sum(stats.values()), purse - spent)


def builder_for(house: object, taken: Collection[tuple[str, str]] = ()) -> KingdomBuilder | None:
    return KingdomBuilder(house, taken) if isinstance(house, House) else None
