"""Balance studies: is a game broken, and does a house rule mend it?"""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from tiltyard import rulesets
from tiltyard.api.sheets import HouseSource, house_rules
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused
from tiltyard.lab.best_build import check_lances
from tiltyard.lab.builds import Builds
from tiltyard.lab.findings import Findings, Study
from tiltyard.lab.kingdom_study import kingdom_findings
from tiltyard.lab.spearfall_study import even_fighter, spearfall_findings
from tiltyard.lab.workers import Workers
from tiltyard.rulesets import kingdom, spearfall
from tiltyard.sheets import Sheet

STANDARD = "Standard rules"


def study(
    rules: str = "kingdom",
    houses: Mapping[str, HouseSource] = {STANDARD: None},
    *,
    lances: int = 3,
    fighter: Sheet | None = None,
    workers: Workers | None = None,
) -> Study:
    """`houses` holds one set of house rules, or two to compare, each under its label.

    Kingdom's builds have up to `lances` lances. Spearfall's `fighter` is by default an even one.
    """
    if not 1 <= len(houses) <= 2:
        raise Refused(f"a study takes one or two sets of house rules, not {len(houses)}")
    check_lances(lances)
    read = {label: house_rules(rules, source) for label, source in houses.items()}
    crew = workers or Workers(1)
    for house in read.values():
        if isinstance(house, kingdom.house.House):
            Builds(house)  # so that the second rules are refused before the first are studied

    def findings(label: str, house: HouseRules) -> Findings:
        if isinstance(house, spearfall.house.House) and isinstance(
            fighter, spearfall.fighter.Fighter | None
        ):
            return spearfall_findings(label, house, fighter or even_fighter(house), crew)
        if fighter:
            raise Refused("a fighter's study takes a Spearfall sheet and Spearfall's rules")
        if isinstance(house, kingdom.house.House):
            return kingdom_findings(label, house, lances, crew)
        raise Refused(f"there are studies of kingdom and spearfall, and none of {house.rules}")

    first, last = next(iter(read.values())), next(reversed(read.values()))
    changes = {
        name: both
        for name in first.differences() | last.differences()
        if (both := (_value(first, name), _value(last, name)))[0] != both[1]
    }
    title = f"Balance study: {rulesets.get(rules).title}"
    return Study(title, [findings(label, house) for label, house in read.items()], changes)


def _value(house: HouseRules, dotted: str) -> Any:
    """None for an item that these rules don't have."""
    table: Any = house.model_dump(mode="json")
    return reduce(lambda inner, key: (inner or {}).get(key), dotted.split("."), table)
