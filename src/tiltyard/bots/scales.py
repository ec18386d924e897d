"""Weighing many changes to a Kingdom knight against their rivals, in one batch."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom import market
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.joust import Joust, lists
from tiltyard.rulesets.kingdom.knight import Knight, Lance, Numbers, armoury, summed
from tiltyard.solver.clash import Variants
from tiltyard.solver.clash_tables import blow_table
from tiltyard.solver.matrix import Floats, Ints

Rack = tuple[Lance, ...]


class Kit(NamedTuple):
    """All of a knight that tells in a joust."""

    body: Numbers
    rack: Rack
    favoured: bool

    def plus(self, numbers: Numbers) -> "Kit":
        return Kit(tuple(map(add, self.body, numbers)), self.rack, self.favoured)


def kit_of(house: House, knight: Knight) -> Kit:
    """A knight with no lance is weighed with the middling one that they will have bought."""
    rack = knight.lances or (middling_lance(house),)
    return Kit(summed(armoury(house).body(knight)), rack, bool(knight.maiden))


@lru_cache(maxsize=16)
def middling_lance(house: House) -> Lance:
    prices = market.prices(house, None)
    lances = sorted((ware for ware in prices if ware.kind == "lance"), key=prices.__getitem__)
    return lances[len(lances) // 2].lance


def chances(house: House, kits: Sequence[Kit], rivals: Sequence[Kit]) -> Floats:
    """[kit, rival]: the exact chance of winning when both play best."""
    weights, places, lance_parts = _tables(house)
    bodies = np.array([kit.body for kit in kits]) @ weights
    shapes: dict[tuple[int, bool], list[int]] = defaultdict(list)
    for at, kit in enumerate(kits):
        shapes[len(kit.rack), kit.favoured].append(at)
    wins = np.empty((len(kits), len(rivals)))
    for shape, some in shapes.items():
        lances = [[places[lance] for lance in kits[at].rack[: house.bouts]] for at in some]
        parts = (bodies[some, None] + lance_parts[lances]).reshape(-1, bodies.shape[1])
        racks = np.arange(len(parts)).reshape(len(some), -1)
        for column, rival in enumerate(rivals):
            wins[some, column] = _against(house, rival, *shape).wins(parts, racks)
    return wins


@lru_cache(maxsize=16)
def _tables(house: House) -> tuple[Ints, dict[Lance, int], Ints]:
    weights = blow_table(lists(house)).weights
    lances = [ware.lance for ware in market.prices(house, None) if ware.kind == "lance"]
    parts = np.array([summed(armoury(house).lance(lance)) for lance in lances]) @ weights
    return weights, {lance: at for at, lance in enumerate(lances)}, parts


@lru_cache(maxsize=4096)
def _against(house: House, rival: Kit, lances: int, favoured: bool) -> Variants:
    weights, places, lance_parts = _tables(house)
    parts = rival.body @ weights + lance_parts[[places[x] for x in rival.rack[: house.bouts]]]
    return _shaped(house, (lances, len(rival.rack)), (favoured, rival.favoured)).facing(parts)


@lru_cache(maxsize=1024)
def _shaped(house: House, lances: tuple[int, int], favoured: tuple[bool, bool]) -> Variants:
    first, second = (
        Knight(name="", lances=(middling_lance(house),) * count, maiden="Lady" if lady else None)
        for count, lady in zip(lances, favoured, strict=True)
    )
    return Variants.of(Joust(first, second, house))
