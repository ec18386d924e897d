"""Putting a modifier on one kind of roll."""

import random
from dataclasses import replace

from tiltyard.dice import Rolled, Roller, seeded
from tiltyard.engine import Id
from tiltyard.engine.game import Due, run
from tiltyard.engine.match import Match, Step, StepDue
from tiltyard.engine.modifiers import WaitingModifier
from tiltyard.errors import Refused
from tiltyard.record import acts
from tiltyard.record.state import State
from tiltyard.text import fold, listing, look_up, quote

_MOST_TRIED = 4  # of several entrants, for one who makes that kind of roll
_TRIAL_EVENTS = 20_000  # enough for rare rolls, such as swords after a joust


def roll_names(state: State, entrant: Id) -> list[str]:
    """The kinds of roll that an entrant makes, found by playing trial matches."""
    tournament, name, luck = state.tournament, state.name(entrant), random.Random(0)
    rivals = [other for other in tournament.remaining() if not tournament.unfit(other)]
    if entrant not in rivals or len(rivals) < 2:
        raise Refused(f"{name} has no match to come as things stand")
    rivals.remove(entrant)

    def at_random(due: Due) -> Step:
        assert isinstance(due, StepDue)
        return due.answered_by(lambda _, side: luck.choice([*due.questions[side].options]))

    dice = Roller(seeded(0))
    while len(dice.events) < _TRIAL_EVENTS:
        run(Match.of(tournament.contest((entrant, luck.choice(rivals)))), at_random, dice)
    rolls = (event.roll for event in dice.events if isinstance(event, Rolled))
    return sorted(
        {r.what for r in rolls if r.who == name and r.pool.number and r.pool.keep != "coin"}
    )


def find_roll(state: State, entrant: Id, typed: str) -> str:
    known = roll_names(state, entrant)
    try:
        return look_up("roll", typed, known, {one.removeprefix("to "): one for one in known})
    except Refused:
        cause = f"{state.name(entrant)} has no roll called {quote(typed)}"
        raise Refused(f"{cause}; choose {listing(known, 'or')}") from None


def modifying(
    state: State, whom: str, roll: str, like: WaitingModifier, reason: str
) -> acts.Modify:
    """`whom` is an entrant, a team or "everyone". All get a modifier `like` that one."""
    entrants, called = _meant(state, whom)
    able = [one for one in entrants if not state.tournament.unfit(one)] or entrants
    for entrant in able[:_MOST_TRIED]:
        try:
            first = replace(like, entrant=entrants[0], roll=find_roll(state, entrant, roll))
            act = acts.Modify(modifier=first, others=entrants[1:], whom=called, reason=reason)
            act.round_is = state.tournament.round_is
            return act
        except Refused as error:
            refusal = error
    raise refusal


def _meant(state: State, whom: str) -> tuple[list[Id], str]:
    tournament = state.tournament
    if state.turn and fold(whom) not in map(fold, state.ids()):
        if fold(whom) in ("everyone", "everybody", "all"):
            return tournament.remaining(), "everyone"
        wanted = (fold(whom), fold(whom).removeprefix("team"))
        team = [one for one in tournament.remaining() if fold(tournament.team_of(one)) in wanted]
        if team and tournament.team_of(team[0]):
            return team, f"each of the team {tournament.team_of(team[0])}"
    return [state.find(whom)], ""
