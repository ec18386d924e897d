"""The registry of rule sets: each package here, and entry points of the group below."""

import pkgutil
import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from tiltyard.engine import RuleSet
from tiltyard.errors import Refused, Remedy
from tiltyard.sheets import likeness
from tiltyard.sheets.exports import is_export
from tiltyard.text import listing, look_up

GROUP = "tiltyard.rulesets"
_HEAD, _SAMPLE = 1000, 30_000  # a long text's first characters tell its game,
_TELLING = 8  # if they use this many fields

AnyRuleSet = RuleSet[Any, Any]


_OURS = [package.name for package in pkgutil.iter_modules(__path__)]


@cache
def _registered() -> dict[str, EntryPoint]:
    ours = (EntryPoint(name, f"{__name__}.{name}:RULES", GROUP) for name in _OURS)
    return {point.name: point for point in (*entry_points(group=GROUP), *ours)}


def names() -> list[str]:
    return sorted(_registered())


@cache
def get(name: str) -> AnyRuleSet:
    name = look_up("rule set", name, names())
    try:
        rules: AnyRuleSet = _registered()[name].load()
    except Exception as error:  # it may be anyone's code
        raise Refused(f"the rule set {name} can't be loaded: {error}; mend or remove it") from error
    return rules


def detect(text: str) -> AnyRuleSet:
    """The rule set whose fields the sheets use most."""
    words = set(re.findall(r"\w+", text[:_SAMPLE].lower()))
    fits: dict[str, int] = {}
    likeliest = sorted(_OURS, key=lambda name: -len(words & _example_labels(name)))
    head = text[:_HEAD].rpartition("\nName:" if "\nName:" in text[:_HEAD] else "\n")[0]
    parts = [text] if is_export(text) or len(text) < _HEAD else [head, text[:_SAMPLE], text]
    for name in (*likeliest, *(name for name in names() if name not in _OURS)):
        if name in _OURS and max(fits.values(), default=0) >= _TELLING:
            continue  # loading a game is slow, and ours share few fields
        form = get(name).form_for(get(name).house_rules.standard())
        for part in dict.fromkeys(parts):
            fits[name] = likeness(part, form)
            if max(fits.values()) >= _TELLING:
                parts = [part]
                break
    best = sorted(name for name, fit in fits.items() if fit == max(fits.values()))
    if not fits[best[0]]:
        raise Refused('found no sheets; write "Field: value" lines, or CSV with a header row')
    if len(best) > 1:
        raise Refused(f"the sheets could be for {listing(best, 'or')}", remedy=Remedy.NAME_RULES)
    return get(best[0])


def _example_labels(name: str) -> set[str]:
    examples = Path(__file__).with_name(name).joinpath("examples.txt").read_text("utf-8")
    return set(re.findall(r"(\w+):", examples.lower()))
