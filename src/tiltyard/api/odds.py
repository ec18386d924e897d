"""Exact chances for a pair or a field."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import comb
from statistics import fmean
from typing import Any

from tiltyard import rulesets
from tiltyard.api.sheets import rules_of
from tiltyard.engine import Block, Line, Position, Table
from tiltyard.engine.match import AnyContest, questions
from tiltyard.errors import Refused
from tiltyard.sheets import Sheet
from tiltyard.solver import ENDLESS, option_wins, solve
from tiltyard.solver.compiling import always_compile

MAX_FIELD = 256
_FEW = 12  # the pairs of a larger field repay compiling


def percent(chance: float) -> str:
    """Only what is certain shows as 0% or 100%."""
    if 1e-12 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 1e-12 < 1 - chance < 0.0005 else f"{abs(chance):.1%}"


class Odds:
    """Exact chances in one contest, from its start or from a position."""

    def __init__(self, contest: AnyContest, position: Position | None = None) -> None:
        self._contest, self._position = contest, position
        self._solution = solve(contest, position)
        self.names = contest.names
        self.shows_orders = False  # in `blocks` and `to_json`, which may be posted to the players
        self.win: float = min(max(self._solution.win, 0.0), 1.0)  # the first side's chance

    def __repr__(self) -> str:
        return f"Odds(names={self.names!r}, win={self.win!r})"

    @cached_property
    def endings(self) -> dict[str, tuple[float, float]]:
        """For each way that it can end, each side's chance of winning so. Likeliest first."""
        found = self._solution.endings()
        ways = {how: (found.get((0, how), 0.0), found.get((1, how), 0.0)) for _, how in found}
        likeliest = sorted(ways, key=lambda how: -sum(ways[how]))
        return {how: ways[how] for how in likeliest if sum(ways[how]) > 1e-15}

    @property
    def endless(self) -> float:
        """The chance of play that can never end, which `win` splits evenly."""
        return sum(self.endings.get(ENDLESS, ()))

    @cached_property
    def mixes(self) -> tuple[dict[str, float], dict[str, float]]:
        """How often each side gives each answer now: by its orders, or else the best mix."""
        position = self._position or self._contest.place({})
        asked = questions(self._contest, position)
        first, second = (
            self._solution.mix_at(position, side) if side in asked else {} for side in (0, 1)
        )
        return first, second

    def options(self, side: int = 0) -> dict[str, float]:
        """The side's chance of winning after each answer that it may give now, if it is asked.

        From then on, and in a secret choice now, each side plays by its orders, or else best.
        """
        position = self._position or self._contest.place({})
        return option_wins(self._contest, position, side, self._solution)

    @property
    def _shown_mixes(self) -> tuple[dict[str, float], dict[str, float]]:
        """Even a best reply would give away the standing orders that it answers."""
        secret = any(sheet.orders for sheet in self._contest.sheets) and not self.shows_orders
        return ({}, {}) if secret else self.mixes

    def blocks(self) -> list[Block]:
        first, second = self.names
        chances = f"{first} {percent(self.win)}, {second} {percent(1 - self.win)}"
        endings = tuple((how, *map(percent, both)) for how, both in self.endings.items())
        blocks: list[Block] = [
            Line("highlight", f"{self._contest.title}: {chances} (exact)"),
            Table("How it is won", ("By", first, second), endings),
        ]
        if any(self._shown_mixes):
            rows = tuple(
                (option, *(percent(mix.get(option, 0)) for mix in self.mixes))
                for option in self.mixes[0] | self.mixes[1]
            )
            title = "How often to choose each now (standing orders, or else best play)"
            blocks.append(Table(title, ("Choice", first, second), rows))
        house = self._contest.house
        if house.pass_limit < house.standard().pass_limit:
            blocks.append(Line("note", f"These odds ignore pass_limit = {house.pass_limit}."))
        if self.endless:
            cause = f"With a chance of {percent(self.endless)} this contest can never end"
            blocks.append(Line("note", f"{cause}; that share is split evenly."))
        return blocks

    def to_json(self) -> dict[str, Any]:
        return {
            "names": self.names,
            "win": [[0.5, self.win], [1 - self.win, 0.5]],
            "endings": self.endings,
            "endless": self.endless,
            "mixes": self._shown_mixes,
        }


@dataclass(frozen=True)
class FieldOdds:
    names: list[str]
    win: list[list[float]]  # the chance that the row beats the column
    endings: dict[str, float]  # over all pairs

    @property
    def means(self) -> list[float]:
        """Each entrant's mean chance against the others."""
        return [fmean(row[:at] + row[at + 1 :]) for at, row in enumerate(self.win)]

    def ranking(self) -> list[int]:
        """The entrants' places in `names`, strongest first."""
        means = self.means
        return sorted(range(len(means)), key=lambda at: -means[at])

    def blocks(self) -> list[Block]:
        means = self.means
        ranks = tuple((self.names[at], percent(means[at])) for at in self.ranking())
        endings = tuple((how, percent(chance)) for how, chance in self.endings.items())
        return [
            Table("Mean chance against the field (exact)", ("Name", "Chance"), ranks),
            Table("How contests end, over all pairs", ("By", "Chance"), endings),
        ]

    def to_json(self) -> dict[str, Any]:
        return {"names": self.names, "win": self.win, "means": self.means, "endings": self.endings}


def odds(first: Sheet, second: Sheet, *, at: Mapping[str, Any] = {}, **terms: Any) -> Odds:
    """`at` names a position, such as {"bout": 3}; `terms` change house rules, such as `event`."""
    rules, house = rules_of((first, second), terms)
    contest = rules.contest(first, second, house)
    return Odds(contest, contest.place({k: str(v) for k, v in at.items()}) if at else None)


def field_odds(
    sheets: Sequence[Sheet], *, spread: Callable[..., Iterable[Any]] = map, **terms: Any
) -> FieldOdds:
    """Every pair's chances. `spread` works like `map`, and may share the rows among workers."""
    if not 2 <= len(sheets) <= MAX_FIELD:
        raise Refused(f"odds take 2 to {MAX_FIELD} sheets, not {len(sheets)}")
    rules, house = rules_of(sheets, terms)
    sheets = rules.form_for(house).entrants(sheets)
    win = [[0.5] * len(sheets) for _ in sheets]
    endings: dict[str, float] = {}
    for row, solved in enumerate(spread(partial(_row, sheets, house), range(len(sheets) - 1))):
        for column, (chance, ways) in enumerate(solved, row + 1):
            win[row][column], win[column][row] = chance, 1 - chance
            for how, share in ways.items():
                endings[how] = endings.get(how, 0.0) + share / comb(len(sheets), 2)
    likeliest = dict(sorted(endings.items(), key=lambda ending: -ending[1]))
    return FieldOdds([sheet.name for sheet in sheets], win, likeliest)


def _row(sheets: Sequence[Sheet], house: Any, row: int) -> list[tuple[float, dict[str, float]]]:
    """One entrant's meetings with each who comes later."""
    if len(sheets) > _FEW:
        always_compile()
    return [_meeting(sheets[row], other, house) for other in sheets[row + 1 :]]


def _meeting(one: Sheet, other: Sheet, house: Any) -> tuple[float, dict[str, float]]:
    """The first one's chance, and that of each ending, when a lot says who is named first."""
    rules = rulesets.get(house.rules)
    first = Odds(rules.contest(one, other, house))
    if rules.symmetric:
        return first.win, {how: sum(both) for how, both in first.endings.items()}
    second = Odds(rules.contest(other, one, house))
    ways = {
        how: sum(sum(odds.endings.get(how, ())) for odds in (first, second)) / 2
        for how in first.endings | second.endings
    }
    return (first.win + 1 - second.win) / 2, ways
