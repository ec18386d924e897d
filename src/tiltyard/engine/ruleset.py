"""A rule set: the pieces that a game hands to Tiltyard."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Generic, Self, cast

from tiltyard.dice import Dice
from tiltyard.engine.contest import Contest, H, S
from tiltyard.engine.hooks import Hooks, loaded
from tiltyard.engine.schedule import Id
from tiltyard.engine.story import Wording
from tiltyard.engine.tournament import Tournament
from tiltyard.errors import Refused
from tiltyard.sheets import Form, check_sheets


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleSet(Generic[S, H]):
    title: str  # what its tournament is called
    house_rules: type[H]
    sheet: type[S]
    form: Callable[[H], Form[S]]
    contest: Callable[[S, S, H], Contest[S, H, Any]]
    examples: str  # sheets for the demo
    wording: Wording = field(default_factory=dict)
    stock: str = ""  # sheets of stock opponents, weakest first
    demo: Mapping[str, Any] = field(default_factory=dict)  # house rules, if the user gives none
    tournament: type[Tournament[S, H]] | str | None = None  # or "module:name", as for a hook
    hooks: Hooks = field(default_factory=Hooks)
    # House rules that each give another kind of contest, for the conformance suite to try.
    variants: Sequence[Mapping[str, Any]] = ({},)
    symmetric: bool = False  # whether being named first is no help, so that a pair is solved once

    def __post_init__(self) -> None:
        self.house_rules.wording = self.wording

    @property
    def name(self) -> str:
        return self.house_rules.rules

    def hook(self, name: str, what: str) -> Callable[..., Any]:
        """A hook that can't be done without. `what` names it in the refusal."""
        if found := self.hooks.get(name):
            return found
        raise Refused(f"{self.name} has no {what}")

    def wording_for(self, house: H) -> Wording:
        if not (house.lines or house.more_lines):
            return self.wording
        return house.script().with_lines(house.lines, house.more_lines)

    def form_for(self, house: H) -> Form[S]:
        return _form(self.form, house)

    def stock_sheets(self, house: H) -> list[S]:
        reports = check_sheets(self.stock, self.form_for(house), lenient=True)
        return [report.sheet for report in reports if report.sheet]

    def field_of(self, sheets: Sequence[S], house: H) -> Sequence[S]:
        """One who enters a gauntlet alone meets the stock opponents."""
        sheets = self.form_for(house).entrants(sheets)
        alone = house.field == "gauntlet" and len(sheets) == 1
        return [*sheets, *self.stock_sheets(house)] if alone else sheets

    def start(
        self,
        sheets: Sequence[S] | Mapping[Id, S],
        house: H,
        dice: Dice,
        places: Sequence[Id | None] | None = None,
        admitted: Iterable[tuple[str, str]] = (),
    ) -> Tournament[S, H]:
        """Open a tournament. `admitted` holds each name and slip that the GM let past.

        Sheets that come without ids have their names for ids.
        """
        field = dict(sheets) if isinstance(sheets, Mapping) else {one.name: one for one in sheets}
        if len(field) < len(sheets):
            raise Refused("two entrants have the same name; give each their own")
        tournament = self._tournament_type()(rules=self, house=house, sheets=field)
        tournament.start(dice, places, admitted)
        return tournament

    def load(self, data: Mapping[str, Any], single: bool = False) -> Tournament[S, H]:
        """A tournament from its `model_dump(mode="json")`. A `single` match has a plain one."""
        tournament = self._tournament_type(single).model_validate({**data, "rules": self})
        for entrant, sheet in tournament.sheets.items():
            tournament.sheets[entrant] = replace(sheet, house=tournament.house)
        return tournament

    def _tournament_type(self, plain: bool = False) -> type[Tournament[S, H]]:
        generic: Any = Tournament
        own = None if plain else loaded(self.tournament)
        return cast("type[Tournament[S, H]]", own or generic[self.sheet, self.house_rules])

    def __deepcopy__(self, memo: object) -> Self:
        return self


@lru_cache(maxsize=32)
def _form(make: Callable[[Any], Form[Any]], house: Any) -> Form[Any]:
    return make(house)
