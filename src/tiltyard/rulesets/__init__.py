"""The registry of rule sets: each package here, and entry points of the group below."""

import pkgutil
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from tiltyard.engine import RuleSet
from tiltyard.errors import Refused, Remedy
from tiltyard.sheets import likeness
from tiltyard.sheets.exports import is_export
from tiltyard.text import listing, look_up

GROUP = "tiltyard.rulesets"
_SAMPLE, _TELLING = 30_000, 6  # a long text's first characters do, if they use this many fields

AnyRuleSet = RuleSet[Any, Any]


@cache
def _registered() -> dict[str, EntryPoint]:
    ours = (
        EntryPoint(package.name, f"{__name__}.{package.name}:RULES", GROUP)
        for package in pkgutil.iter_modules(__path__)
    )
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
    forms = {name: get(name).form_for(get(name).house_rules.standard()) for name in names()}
    for part in dict.fromkeys((text if is_export(text) else text[:_SAMPLE], text)):
        fits = {name: likeness(part, form) for name, form in forms.items()}
        if max(fits.values()) >= _TELLING:
            break
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if not fits[best[0]]:
        raise Refused('found no sheets; write "Field: value" lines, or CSV with a header row')
    if len(best) > 1:
        raise Refused(f"the sheets could be for {listing(best, 'or')}", remedy=Remedy.NAME_RULES)
    return get(best[0])
