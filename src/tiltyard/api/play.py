"""Playing a match or a whole tournament, unattended."""

import random
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tiltyard import rulesets
from tiltyard.api.sheets import example_sheets, rules_of
from tiltyard.bots import Bots
from tiltyard.dice import Event, Given, QuietRoller, Roller, seeded
from tiltyard.engine import Block, Fixture, HouseRules, Tournament, Verdict
from tiltyard.engine.game import Game, run
from tiltyard.engine.match import AnyContest, Match
from tiltyard.errors import Refused
from tiltyard.render import narrate, render
from tiltyard.rulesets import AnyRuleSet
from tiltyard.sheets import Sheet

MAX_TIMES = 1_000_000


@dataclass(frozen=True)
class Story:
    rules: AnyRuleSet
    house: HouseRules
    seed: int
    events: list[Event]

    def blocks(self, dice: bool = True) -> list[Block]:
        return narrate(self.events, self.rules.wording_for(self.house), dice)

    def story(self, format: str = "text", dice: bool = True) -> str:
        return render(self.blocks(dice), format)

    def to_json(self) -> dict[str, Any]:
        events = [event.to_json() for event in self.events]
        return {"rules": self.rules.name, "seed": self.seed, "events": events}


@dataclass(frozen=True)
class MatchResult(Story):
    sides: tuple[str, str]
    winner: str
    how: str

    def to_json(self) -> dict[str, Any]:
        return {"winner": self.winner, "how": self.how, "sides": self.sides, **super().to_json()}


@dataclass(frozen=True)
class TournamentResult(Story):
    champion: str
    tournament: Tournament[Any, Any]  # as it ended

    @property
    def matches(self) -> list[Fixture]:
        """Those that were played, in order."""
        return [fixture for fixture in self.tournament.fixtures() if fixture.played]

    def to_json(self) -> dict[str, Any]:
        return {"champion": self.champion, **results_json(self.tournament), **super().to_json()}


@dataclass(frozen=True)
class Series:
    sides: tuple[str, str]
    wins: tuple[int, int]
    seed: int


def results_json(tournament: Tournament[Any, Any]) -> dict[str, list[dict[str, Any]]]:
    """The matches that were played, and those given away."""
    results: dict[str, list[dict[str, Any]]] = {"matches": [], "forfeits": []}
    for one in tournament.fixtures():
        if one.winner and one.sides[1]:
            result = {"sides": list(one.sides), "winner": one.winner, "how": one.how}
            day = {} if one.day is None else {"day": one.day}
            results["matches" if one.played else "forfeits"].append(
                result | {"round": one.round} | day
            )
    return results


def check_times(times: int) -> None:
    if not 1 <= times <= MAX_TIMES:
        raise Refused(f"can't play {times:,} times; give a number from 1 to {MAX_TIMES:,}")


def some_seed(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed


def bots_luck(seed: int) -> random.Random:
    return random.Random(f"bots {seed}")


def match(
    first: Sheet,
    second: Sheet,
    *,
    seed: int | None = None,
    dice: str | Iterable[str | int] | None = None,
    **terms: Any,
) -> MatchResult:
    """One contest. `dice` gives every roll in order; `terms` change house rules for this match."""
    rules, house = rules_of((first, second), terms)
    contest = rules.contest(first, second, house)
    entries = dice.strip(", ").split(",") if isinstance(dice, str) else dice
    given = None if entries is None else Given(str(one) for one in entries if dice != "")
    seed = (seed or 0) if given else some_seed(seed)  # given dice must always tell one story
    roller = Roller(given or seeded(seed))
    verdict = _verdict(contest, Bots(bots_luck(seed)), roller)
    if given:
        given.check_all_used()
    winner = contest.names[verdict.winner]
    return MatchResult(rules, house, seed, roller.events, contest.names, winner, verdict.how)


def series(
    first: Sheet, second: Sheet, times: int, *, seed: int | None = None, **terms: Any
) -> Series:
    """Many contests through the same code as live play, each from a fresh start."""
    check_times(times)
    rules, house = rules_of((first, second), terms)
    contest, seed = rules.contest(first, second, house), some_seed(seed)
    bots, roller = Bots(bots_luck(seed)), QuietRoller(seed)
    lost = sum(_verdict(contest, bots, roller).winner for _ in range(times))
    return Series(contest.names, (times - lost, lost), seed)


def _verdict(contest: AnyContest, bots: Bots, dice: Roller) -> Verdict:
    run(played := Match.of(contest), bots, dice)
    assert played.position.verdict
    return played.position.verdict


def play(
    sheets: Sequence[Sheet],
    *,
    seed: int | None = None,
    pairings: Sequence[str | None] | None = None,
    admitted: Iterable[tuple[str, str]] = (),
    **changes: Any,
) -> TournamentResult:
    """A whole tournament. In `pairings` neighbours meet, and None is a bye."""
    rules, house = rules_of(sheets, changes)
    sheets = rules.field_of(sheets, house)
    seed = some_seed(seed)
    dice = Roller(seeded(seed))
    tournament = rules.start(sheets, house, dice, pairings, admitted)
    run(Game(tournament), Bots(bots_luck(seed)), dice)
    assert tournament.champion
    return TournamentResult(rules, house, seed, dice.events, tournament.champion, tournament)


def demo(rules: str = "kingdom", *, seed: int | None = None, **changes: Any) -> TournamentResult:
    """A tournament of the sheets that come with a rule set."""
    sheets = example_sheets(rules, lenient=True, **changes)
    return play(sheets, seed=seed, **({} if changes else rulesets.get(rules).demo))
