"""How two sets of house rules differ, for players to read."""

from collections.abc import Iterator
from typing import Any

from tiltyard.engine import HouseRules

RuleChange = tuple[str, str, str]  # a rule, as it was and as it is; "" where there is no such

_LINES = ("lines", "more_lines")
_LONG_LIST = 12


def rule_changes(old: HouseRules, new: HouseRules) -> list[RuleChange]:
    """The herald's lines and an event's words are not quoted: they are for when they are said."""
    was, now = (one.model_dump(mode="json") for one in (old, new))
    lines = [[house.pop(name) for name in _LINES] for house in (was, now)]
    return [*_changes("", was, now), *[("the herald's lines", "", "")] * (lines[0] != lines[1])]


def _changes(name: str, old: Any, new: Any) -> Iterator[RuleChange]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            path = f"{name}.{key}" if name else key
            if key not in old or key not in new:
                yield (
                    path,
                    in_words(old[key]) if key in old else "",
                    in_words(new[key]) if key in new else "",
                )
            elif key == "words" and old[key] != new[key]:
                yield path, "", ""
            else:
                yield from _changes(path, old[key], new[key])
    elif isinstance(old, list) and len(old) > _LONG_LIST and {*old} != {*new}:
        yield from ((f"{name}.{one}", one, "") for one in old if one not in new)
        yield from ((f"{name}.{one}", "", one) for one in new if one not in old)
    else:
        yield name, in_words(old), in_words(new)


def rule_in_words(name: str) -> str:
    """ "day_events.Mud.days" is "day events: Mud, days"."""
    return name.replace("_", " ").replace(".", ": ", 1).replace(".", ", ")


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        parts = (
            key.replace("_", " ") + ("" if one is True else f" {in_words(one)}")
            for key, one in value.items()
            if one and key != "words"
        )
        return ", ".join(parts) or "no effect"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(in_words, value)) or "none"
    return "none" if value in (None, "") else str(value)
