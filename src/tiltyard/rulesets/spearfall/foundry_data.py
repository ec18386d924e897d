"""A Foundry VTT dnd5e actor's stored data, with its active effects applied."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tiltyard.rulesets.spearfall.fifth_edition import modifier, proficiency
from tiltyard.text import quote

_ADD, _DOWNGRADE, _UPGRADE, _OVERRIDE = 2, 3, 4, 5
_MODES = {"add": _ADD, "downgrade": _DOWNGRADE, "upgrade": _UPGRADE, "override": _OVERRIDE}
# What an effect may change and be counted.
_COUNTED = re.compile(
    r"abilities\.\w+\.(value|proficient|bonuses\.(check|save))|skills\.\w+\.(value|bonuses\.check)"
    r"|attributes\.(ac\.(bonus|calcs?|flat|formula|min|override)|init\.(bonus|ability))"
    r"|bonuses\.(abilities\.\w+|mwak\.attack)"
    r"|(attributes\.init|skills\.\w+|abilities\.\w+\.(check|save))\.roll\.(mode|bonus)"
    r"|rolls\.(ability\.\w+|attack|attack\.mwak)\.bonus"
    r"|flags\.dnd5e\.(initiativeAlert|jackOfAllTrades|remarkableAthlete|diamondSoul"
    r"|initiativeAdv|halflingLucky|weaponCriticalThreshold)"
)
_OF_NO_USE = re.compile(
    r"traits\.|attributes\.(hp|movement|senses|encumbrance)|spell|damage|passive|[mr]sak|rwak|^ATL"
    r"|concentration|halflingNimbleness|powerfulBuild"
)
_IS_A_NUMBER = re.compile(r"(value|proficient|flat|override|mode|Threshold)$")
_NUMBER = r" *[+-]?[0-9.]+ *"

DIE = re.compile(r"([+-]|^)\s*([1-4]?d(?:4|6|8|10|12))\s*(?=[+-]|$)")

Part = tuple[str, int]  # a source and its amount. An added die is such as ("+1d4", 0).


def at(data: Any, path: str, default: Any = None) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return default if data in (None, "") else data


def system(document: dict[str, Any]) -> dict[str, Any]:
    """Foundry 9 and earlier call it "data"."""
    return document.get("system") or document.get("data") or {}


def is_in_use(item: dict[str, Any]) -> bool:
    data = system(item)
    return bool(data.get("equipped", True)) and is_attuned(item)


def is_attuned(item: dict[str, Any]) -> bool:
    """Also true of an item that needs no attunement."""
    data = system(item)
    return data.get("attunement") not in ("required", 1) or bool(data.get("attuned"))


class Actor:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.is_npc = data.get("type") == "npc"
        self.warnings: list[str] = []
        self.items = [self._enchanted(item) for item in data.get("items") or ()]
        self._changes: dict[str, list[tuple[str, int, Any]]] = {}
        for effect in self._effects():
            self._take(effect)
        classes = [system(item) for item in self.items if item.get("type") == "class"]
        # The export doesn't hold the world's rules, but a class says which it is from.
        self.is_2024 = any(at(one, "source.rules") == "2024" for one in classes)
        level = sum(int(one.get("levels", 1)) for one in classes)
        rating = float(self.get("details.cr", 0)) if self.is_npc else 0
        self.proficiency = proficiency(
            max(level or int(at(system(data), "details.level", 0)), rating)
        )

    def _enchanted(self, item: dict[str, Any]) -> dict[str, Any]:
        """An enchantment changes its item, as Martial Arts gives a weapon finesse."""
        data = dict(system(item))
        for effect in item.get("effects") or ():
            is_applied = effect.get("origin") and not effect.get("disabled")
            if effect.get("type") != "enchantment" or not is_applied or "equipped" not in data:
                continue
            for path, mode, value in _changes(effect):
                if path == "properties" and mode == _ADD:
                    data[path] = [*data.get(path, ()), value]
                elif path == "magicalBonus" and mode and not data.get(path):
                    data[path] = value
                elif re.search("(?i)bonus|armor|attack|abilit|proficient", path):
                    self.warn(f"the enchantment {quote(_name(effect))}")
        return item | {"system": data}

    def _effects(self) -> Iterator[dict[str, Any]]:
        """An item's effect may be on the actor too: as an aura, or from before dnd5e 3."""
        items = {item.get("_id"): item for item in self.items}
        copied = set()
        for effect in self.data.get("effects") or ():
            origin = effect.get("origin")
            source = str(origin).rpartition(".")[2]
            copied.add((source, _paths(effect)))
            if source not in items and re.fullmatch(r"Actor\.\w+\.Item\.\w+", str(origin)):
                yield effect | {"duration": {"turns": 1}}  # it is another's, such as an ally's aura
            elif source not in items or is_in_use(items[source]):
                yield effect
        for item in filter(is_in_use, self.items):
            for effect in item.get("effects") or ():
                if effect.get("transfer", True) and (item.get("_id"), _paths(effect)) not in copied:
                    yield effect

    def _take(self, effect: dict[str, Any]) -> None:
        if effect.get("disabled") or effect.get("type") == "enchantment":
            return
        for path, mode, value in _changes(effect):
            is_unclear = _IS_A_NUMBER.search(path) and not re.fullmatch(_NUMBER, str(value))
            if _COUNTED.fullmatch(path) and mode and not is_unclear:
                self._changes.setdefault(path, []).append((_name(effect), mode, value))
            elif not _OF_NO_USE.search(path):
                kind = "passing" if _is_passing(effect) else "active"
                self.warn(f"the {kind} effect {quote(_name(effect))}")

    def warn(self, what: str) -> None:
        self.warnings.append(f"{what} was not counted")

    def get(self, path: str, default: Any = None) -> Any:
        value = at(self.data if path.startswith("flags") else system(self.data), path, default)
        for _, mode, change in sorted(self._changes.get(path, ()), key=lambda one: one[1]):
            if path.endswith("calcs"):
                value = [*value, change] if mode == _ADD else [change]
            elif mode == _OVERRIDE or not _IS_A_NUMBER.search(path):
                value = False if change in ("false", "0") else change
            elif mode == _ADD:
                value = float(value or 0) + float(change)
            else:
                value = (max if mode == _UPGRADE else min)(float(value or 0), float(change))
        return value

    def modifier(self, ability: str) -> int:
        default = None if at(system(self.data), f"abilities.{ability}") else 10  # None is damage
        return modifier(int(self.get(f"abilities.{ability}.value", default)))

    def bonuses(self, *paths: str) -> list[Part]:
        """What is stored at each path, and what effects add there."""
        parts: list[Part] = []
        for path in paths:
            is_rolled = ".ac." not in path
            # dnd5e clears AC's bonus and minimum before it applies effects.
            stored = at(system(self.data), path, 0) if is_rolled else 0
            here = self.parts("bonus", stored, "the bonus")
            for name, mode, change in self._changes.get(path, ()):
                more = self.parts(name, change, f"{name}'s", is_rolled)
                here = here + more if mode == _ADD else more
            parts += here
        return parts

    def parts(self, source: str, formula: Any, whose: str, is_rolled: bool = True) -> list[Part]:
        """A formula's sum, and the dice that it adds to a roll."""
        text = str(formula or 0)[:200]
        dice = [(f"{sign or '+'}{die}", 0) for sign, die in DIE.findall(text) if is_rolled]
        return [(source, self.total(DIE.sub("", text) if dice else text, whose)), *dice]

    def roll_modes(self, *paths: str) -> set[int]:
        """1 for advantage and -1 for disadvantage, from each source."""
        modes = set()
        for path in (f"{path}.roll.mode" for path in paths):
            modes.add(int(at(system(self.data), path, 0)))
            modes.update(int(change) for _, _, change in self._changes.get(path, ()))
        return modes

    def total(self, formula: Any, whose: str, known: Mapping[str, int] = {}) -> int:
        """A sum of numbers and of the actor's own. Any other term, such as a die, is named."""
        total = 0
        for sign, term in re.findall(r"([+-]?)\s*([^+-]*[^+\s-])", str(formula or 0)[:200]):
            ability = re.fullmatch(r"@abilities\.(\w+)\.mod", term)
            if re.fullmatch("[0-9]{1,4}", term):
                amount = int(term)
            elif ability:
                amount = self.modifier(ability[1])
            elif term in ("@prof", "@attributes.prof"):
                amount = self.proficiency
            elif term in known:
                amount = known[term]
            else:
                self.warn(f"{whose} {quote(term)}")
                continue
            total += -amount if sign == "-" else amount
        return total


def _is_passing(effect: dict[str, Any]) -> bool:
    paths = (f"duration.{unit}" for unit in ("seconds", "rounds", "turns", "value"))
    return any(at(effect, path) for path in (*paths, "flags.dae.specialDuration"))


def _paths(effect: dict[str, Any]) -> frozenset[str]:
    return frozenset(path for path, _, _ in _changes(effect))


def _changes(effect: dict[str, Any]) -> Iterator[tuple[str, int, Any]]:
    """Each path, mode and value. The mode is 0 for one that doesn't always hold, or is unknown."""
    for change in effect.get("changes") or at(effect, "system.changes", ()):
        mode = change.get("mode", _MODES.get(change.get("type")))
        conditions = (at(change, "conditions"), at(effect, "system.conditions"))
        holds = all(one in (None, "{}", {}) for one in conditions) and not _is_passing(effect)
        path = re.sub(r"^(?:system|data)\.", "", change["key"])
        yield path, mode if holds and mode in _MODES.values() else 0, change.get("value")


def _name(effect: dict[str, Any]) -> str:
    return str(effect.get("name") or effect.get("label") or "effect")[:60]
