"""A tie between two teams: each names a fighter in secret, they fight, and so on."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from tiltyard.dice import Dice, Reading, Roll
from tiltyard.dice.roller import Amount, Teller, Told
from tiltyard.engine import Choices, Contest, Position, Question, Verdict
from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall import events
from tiltyard.rulesets.spearfall.fight import Fight
from tiltyard.rulesets.spearfall.fighter import ABLEST, LINEUP, Fighter
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.state import Ring
from tiltyard.rulesets.spearfall.team import Bench, in_the_ring, lineup_of, members_of
from tiltyard.text import plural

R = TypeVar("R", bound=Hashable)

Benches = tuple[Bench, Bench]


class Standing(NamedTuple):
    benches: Benches = (Bench(), Bench())
    ring: Ring | None = None  # None between fights
    fighters: tuple[int, int] = (0, 0)
    points: tuple[int, int] = (0, 0)

    @property
    def in_the_fight(self) -> Position:
        return Position(self.ring, self.points)


def contest(first: Fighter, second: Fighter, house: House) -> Contest[Fighter, House, Any]:
    if house.teams:
        return Tie(first, second, house)
    if first.members or second.members:
        raise Refused("these sheets were read as teams, so teams must be true")
    return Fight(first, second, house)


class Tie(Contest[Fighter, House, Standing]):
    title = "Tie"
    solved_by = f"{__package__}.tie_odds:TieSolution"

    def __init__(self, first: Fighter, second: Fighter, house: House) -> None:
        super().__init__(first, second, house)
        for loose in (one for one in self.sheets if one.team_name):
            raise Refused(f"{loose.name} is one of {loose.team_name}; read the sheets with teams")
        self.members = (members_of(first), members_of(second))
        self.lineups = (lineup_of(first), lineup_of(second))
        self.to_win = house.fights_per_tie // 2 + 1
        self._fights: dict[Hashable, Fight] = {}
        self.solved: dict[Hashable, Any] = {}  # what its odds have worked out so far

    def fight(self, state: Standing, freely: bool = True) -> Fight:
        """The fight of those who are named. With `freely`, a freed side is free in it too."""
        free = tuple(side for side in (0, 1) if freely and self.free[side])
        outs = (state.benches[0].out, state.benches[1].out)
        if (key := (state.fighters, outs, free)) not in self._fights:
            first, second = map(in_the_ring, self.sheets, state.fighters, outs)
            self._fights[key] = Fight(first, second, self.house, self.names).freed(*free)
        return self._fights[key]

    def may_fight(self, state: Standing, side: int) -> dict[str, int]:
        """Each one's name and place."""
        members = self.members[side]
        return {members[at].name: at for at in state.benches[side].may_fight(len(members))}

    def ask(self, state: Standing, side: int) -> Question | None:
        if state.ring:
            return self.fight(state).ask(state.ring, side)
        members = self.members[side]
        options = {
            name: f"AC {members[at].ac}, attack {members[at].attack:+}"
            for name, at in self.may_fight(state, side).items()
        }
        return Question("Fighter", options) if len(options) > 1 else None

    def standing(self, state: Standing, side: int) -> str | None:
        if state.ring:
            return self.fight(state).standing(state.ring, side)
        team = self.sheets[side]
        if team.orders.get(LINEUP, ABLEST if team.plays_best else "") == ABLEST:
            return None
        return self._next_in_line(state, side)

    def _next_in_line(self, state: Standing, side: int) -> str:
        able, lineup = self.may_fight(state, side), self.lineups[side]
        planned = lineup[len(state.benches[side].fought) :][:1]
        return next(name for name in (*planned, *lineup, *able) if name in able)

    def start(self) -> Standing:
        return Standing()

    def opening(self, dice: Dice) -> Standing:
        first, second = (tuple(one.name for one in team) for team in self.members)
        dice.tell(events.TeamsMet(*self.names, first, second, plural(self.to_win, "fight")))
        return self.start()

    def is_pass(self, state: Standing) -> bool:
        return state.ring is not None and self.fight(state).is_pass(state.ring)

    def heading(self, position: Position) -> str:
        state: Standing = position.state
        return self.fight(state).heading(state.in_the_fight) if state.ring else ""

    def step(self, state: Standing, choices: Choices, dice: Dice) -> Standing | Verdict:
        if not state.ring:
            return self._name_fighters(state, choices, dice)
        fight, scoring = self.fight(state), _Scoring(dice, state.points, self.house.points_to_win)
        result = fight.step(state.ring, choices, scoring)
        points = (scoring.points[0], scoring.points[1])
        if not isinstance(result, Verdict):
            return Standing(state.benches, result, state.fighters, points)
        won, lost = result.winner, 1 - result.winner
        score = f"{points[won]}-{points[lost]}"
        dice.tell(events.FightEnded(result.how, fight.names[won], fight.names[lost], score))
        return self.after_fight(state, won, result.how)

    def _name_fighters(self, state: Standing, choices: Choices, dice: Dice) -> Standing:
        first, second = (
            self.may_fight(state, side)[choices[side] or self._next_in_line(state, side)]
            for side in (0, 1)
        )
        named = Standing(state.benches, fighters=(first, second))
        fight, number = self.fight(named), len(state.benches[0].fought) + 1
        dice.tell(events.FightersNamed(number, self.names, fight.names))
        return named._replace(ring=fight.opening(dice))

    def after_fight(self, state: Standing, winner: int, how: str) -> Standing | Verdict:
        first, second = (
            state.benches[side].after(state.fighters[side], side == winner, how == "knockout")
            for side in (0, 1)
        )
        after = Standing((first, second))
        won, lost = after.benches[winner].wins, after.benches[1 - winner].wins
        if won < self.to_win:
            return after
        return Verdict(winner, f"{plural(won, 'fight')} to {lost}", after)

    def score(self, state: Standing, side: int, count: int) -> str:
        won = f"{plural(state.benches[side].wins, 'fight')} won"
        if not state.ring:
            return won
        fight = self.fight(state)
        return f"{won}; {fight.names[side]} has {fight.score(state.ring, side, state.points[side])}"


class _Scoring(Dice):
    """The tie's dice, with one fight's points: a contest's own counters never go back to 0."""

    def __init__(self, dice: Dice, points: tuple[int, int], limit: int) -> None:
        self.dice, self.points, self.limit = dice, list(points), limit

    def roll(self, roll: Roll, read: Reading[R]) -> R:
        return self.dice.roll(roll, read)

    def higher(self, first: Roll, second: Roll) -> int | None:
        return self.dice.higher(first, second)

    def tell(self, event: Told) -> None:
        self.dice.tell(event)

    def count(self, side: int, amount: Amount, tell: Teller | None = None) -> bool:
        assert isinstance(amount, int)
        self.points[side] += amount
        if tell:
            self.tell(partial(tell, 0, amount, self.points[side]))
        return self.points[side] >= self.limit
