"""Balance studies: is a game broken, and does a house rule mend it?"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import reduce
from typing import Any

from tiltyard import rulesets
from tiltyard.api.odds import percent
from tiltyard.api.play import check_times
from tiltyard.api.sheets import HouseSource, house_rules
from tiltyard.engine import Block, HouseRules, Line, Table
from tiltyard.errors import Refused
from tiltyard.lab import form_study
from tiltyard.lab.findings import Findings, Measure
from tiltyard.lab.titles import best_for_the_title, forecast_titles
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet
from tiltyard.text import listing

STANDARD = "Standard rules"


@dataclass(frozen=True)
class Study:
    title: str
    findings: list[Findings]  # one, or two to compare
    changes: dict[str, tuple[Any, Any]]  # the house rules in which those two differ

    def measures(self) -> dict[str, Measure]:
        """One of each kind. A house rule may add or remove a kind."""
        return {key: measure for one in self.findings for key, measure in one.measures.items()}

    def tables(self) -> dict[str, Table]:
        """Each measure, with a column for each set of rules."""
        tables = {}
        for key, first in self.measures().items():
            measures = [one.measures.get(key, replace(first, values={})) for one in self.findings]
            labels = dict.fromkeys(label for measure in measures for label in measure.values)
            rows = tuple((label, *(one.text(label) for one in measures)) for label in labels)
            head = ("", *(one.label for one in self.findings))
            tables[key] = Table(f"{first.title} (exact)", head, rows)
        return tables

    def differences(self) -> list[str]:
        """What the second rules change, in words."""
        if len(self.findings) == 1:
            return []
        old, new = self.findings
        said = [f"Choices in the mix: {len(old.mix)} before, {len(new.mix)} after."]
        for kind in old.unused:
            for words, before, after in (("Now", old, new), ("No longer", new, old)):
                names = [
                    x for x in before.unused.get(kind, ()) if x not in after.unused.get(kind, ())
                ]
                said += [f"{words} used ({kind.lower()}): {listing(names)}."] if names else []
        if old.coin or new.coin:
            said.append(f"The coin decided {percent(old.coin)}, and now {percent(new.coin)}.")
        if old.titles:
            was, now = (one.titles[0].in_words() for one in (old, new))
            method = "exact" if old.exact and new.exact else "sampled"
            said.append(f"The best sheet's share of titles ({method}) was {was}, and is now {now}.")
        return said

    def rule_changes(self) -> Table:
        rows = tuple((name, *(str(x) for x in both)) for name, both in self.changes.items())
        return Table("House rules that differ", ("", *(x.label for x in self.findings)), rows)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [Line("title", self.title)]
        for one in self.findings:
            mix = tuple((percent(pick.share), pick.name) for pick in one.mix)
            blocks += [Line("heading", one.label), Line("story", one.scope)]
            blocks.append(Table("The equilibrium mix (exact)", ("Share", "Choice"), mix))
            blocks += [Line("story", f"{kind} never used: {names}.") for kind, names in one.never()]
            blocks += [one.title_table()] if one.titles else []
        if len(self.findings) > 1:
            blocks += [Line("heading", "What changes"), self.rule_changes()]
            blocks += [Line("story", said) for said in self.differences()]
        return [*blocks, Line("heading", "Figures"), *self.tables().values()]

    def html(self) -> str:
        """One page that needs no other file."""
        from tiltyard.lab.page import page  # Matplotlib is slow to load

        return page(self, self.findings, self.measures(), self.tables())

    def to_json(self) -> dict[str, Any]:
        findings = [asdict(replace(x, entrants={})) | {"coin": x.coin} for x in self.findings]
        for one in findings:
            del one["entrants"]
        exact = all(one.exact for one in self.findings)
        return {"exact": exact, "findings": findings, "changes": self.changes}


def study(
    rules: str = "kingdom",
    houses: Mapping[str, HouseSource] = {STANDARD: None},
    *,
    lances: int = 3,
    fighter: Sheet | None = None,
    times: int = 6000,
    workers: Workers | None = None,
) -> Study:
    """`houses` holds one set of house rules, or two to compare, each under its label.

    Kingdom's builds have up to `lances` lances. Other games vary one sheet: `fighter`, or else a
    middling one. About `times` tournaments are played, where titles can't be exact; 0 plays none.
    """
    if not 1 <= len(houses) <= 2:
        raise Refused(f"a study takes one or two sets of house rules, not {len(houses)}")
    if times:
        check_times(times)
    workers = workers or Workers(1)
    game = rulesets.get(rules)
    findings = game.hooks.get("study") or form_study.findings
    if fighter and not isinstance(fighter, game.sheet):
        raise Refused(f"{fighter.name}'s sheet is not for {game.name}")
    read = {label: house_rules(rules, source) for label, source in houses.items()}
    # The changed rules go first, as they are the likelier to be refused.
    found = [
        findings(label, house, workers, lances=lances, fighter=fighter)
        for label, house in reversed(read.items())
    ]
    if times and game.hooks.best_for_title:
        found = [
            replace(x, titles=best_for_the_title(x.mix, read[x.label], lances, times, workers))
            for x in found
        ]
    elif times and found[0].entrants:
        found = [replace(one, titles=forecast_titles(one, times, workers)) for one in found]
    first, last = next(iter(read.values())), next(reversed(read.values()))
    changes = {
        name: both
        for name in first.differences() | last.differences()
        if (both := (_value(first, name), _value(last, name)))[0] != both[1]
    }
    return Study(f"Balance study: {game.title}", found[::-1], changes)


def _value(house: HouseRules, dotted: str) -> Any:
    """None for an item that these rules don't have."""
    table: Any = house.model_dump(mode="json")
    return reduce(lambda inner, key: (inner or {}).get(key), dotted.split("."), table)
