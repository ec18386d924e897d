"""A tournament's fixtures, laid out for the page."""

from itertools import groupby
from typing import Any, NamedTuple

from tiltyard.engine import Fixture, Knockout, Table, Tournament
from tiltyard.engine.schedule import Rounds, round_name
from tiltyard.host import View

MOST_TIES = 400  # on the page; a large round robin has thousands


class Tie(NamedTuple):
    sides: tuple[str | None, ...]  # None is a bye, or a place that is not won yet
    fixture: Fixture | None = None  # None in a round to come
    number: int = 0  # its place among the fixtures, from 1
    now: bool = False


class Round(NamedTuple):
    name: str
    ties: list[Tie]

    @property
    def is_over(self) -> bool:
        return all(tie.fixture and tie.fixture.winner for tie in self.ties)


class Bracket(NamedTuple):
    title: str  # the event's, if there are several
    tree: list[Round]
    others: list[Round]  # the rounds that are not drawn as a tree, latest first
    third: Round | None  # the match for third place


def _ties(tournament: Tournament[Any, Any]) -> list[Tie]:
    return [
        Tie(one.sides, one, number, not one.winner and one.sides in tournament.pairs)
        for number, one in enumerate(tournament.fixtures(), 1)
    ]


def ties_of(tournament: Tournament[Any, Any], name: str) -> list[Tie]:
    """An entrant's own, latest first."""
    return [tie for tie in reversed(_ties(tournament)) if name in tie.sides]


def next_rivals(tournament: Tournament[Any, Any], name: str) -> tuple[str, ...]:
    """An entrant's next opponent, or the two of whom it will be the winner."""
    if tournament.champion or name not in tournament.remaining():
        return ()
    for one in tournament.fixtures():
        if name in one.sides and not one.winner:
            return tuple(side for side in one.pair if side != name)
    schedule = tournament.schedule
    last = schedule.rounds[-1] if isinstance(schedule, Knockout) and schedule.rounds else []
    for at, one in enumerate(last if len(last) > 1 else ()):
        if one.winner and schedule.holder(one.winner) == name:
            beside = last[at ^ 1]
            return (schedule.holder(beside.winner),) if beside.winner else beside.pair
    return ()


def brackets(tournament: Tournament[Any, Any]) -> list[Bracket]:
    """One for each event. Until the end, the latest comes first."""
    ties, found = iter(_ties(tournament)), []
    for title, schedule in tournament.schedules():
        listed, third = [], None
        for name, fixtures in groupby(schedule.fixtures(), lambda one: one.round):
            listed.append(Round(name, [next(ties) for _ in fixtures]))
        if isinstance(schedule, Knockout) and schedule.third:
            third = listed.pop(-2)
        found.append(Bracket(title, *_laid_out(schedule, listed), third))
    return found if tournament.champion else found[::-1]


def other_boards(view: View) -> list[Table]:
    """Without those that a tree shows."""
    drawn = view.tournament.event_tables(Knockout)
    return [table for table in view.boards() if table not in drawn]


def _laid_out(schedule: Rounds, listed: list[Round]) -> tuple[list[Round], list[Round]]:
    if not isinstance(schedule, Knockout):
        return [], listed[::-1][: MOST_TIES // len(listed[-1].ties) if listed else 0]
    earlier: list[Round] = []
    tree, put_off = listed[: len(schedule.rounds)], listed[len(schedule.rounds) :]
    while len(tree[-1].ties) > 1:
        winners = (tie.fixture.winner if tie.fixture else None for tie in tree[-1].ties)
        places = [one and schedule.holder(one) for one in winners]
        pairs = zip(places[::2], places[1::2], strict=True)
        ties = [Tie(pair) for pair in pairs]
        for at, tie in enumerate(put_off.pop(0).ties if put_off else ()):
            ties[at] = tie if tie.fixture and tie.fixture.winner else ties[at]
        tree.append(Round(round_name(len(places)), ties))
    # Finished rounds of a large field would stretch the tree over many screens.
    while len(tree[0].ties) > 8 and tree[0].is_over:
        earlier.append(tree.pop(0))
    if len(tree[0].ties) > 16:
        return [], [tree[0], *earlier[::-1]]
    return tree, earlier[::-1]
