"""What lies ahead of a Kingdom knight: whom they may meet in each round, and how soon."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.tournament import KingdomTournament

MOST_RIVALS = 4  # who stand for all that may be met in a round
MOST_ROUNDS = 4  # that are looked ahead to
TRUST = 2  # to one, that the next opponent spends the day as a bot expects
MOST_DAYS = 6  # of training that are looked ahead to

Bracket = tuple[int, ...]  # how many remain of each fixture of the round


class Meeting(NamedTuple):
    """A joust on the way to the title."""

    rivals: Sequence[int]  # who may be met, by their places among those who remain
    days: int  # rest days before it, not counting today


class Outlook:
    """The meetings as arrays, with an entry for each rival who is weighed."""

    def __init__(self, meetings: Sequence[Meeting]) -> None:
        self.meetings = meetings
        weighed = [
            (rival, min(days, MOST_DAYS), number)
            for number, (rivals, days) in enumerate(meetings[:MOST_ROUNDS])
            for rival in rivals[:: ceil(len(rivals) / MOST_RIVALS)]
        ]
        if len(meetings[0].rivals) == 1:  # twice: as they are expected to ride, and as they are
            weighed.insert(0, weighed[0])
        self.places, self.days, rounds = np.transpose(weighed)
        met = np.eye(rounds[-1] + 1)[rounds]
        met[0] *= TRUST if len(meetings[0].rivals) == 1 else 1
        self.shares = met / met.sum(axis=0)  # [rival, round]: the chance of meeting them there


def bracket_of(tournament: KingdomTournament) -> Bracket:
    fixtures, gone = tournament.schedule.rounds[-1], tournament.withdrawn
    if not gone:
        return tuple([1 if one.winner else 2 for one in fixtures])
    remaining, holder = set(tournament.remaining()), tournament.schedule.holder
    return tuple(len(remaining.intersection(map(holder, one.pair))) for one in fixtures)


def road(house: House, bracket: Bracket, place: int) -> list[Meeting]:
    """The winners of neighbouring fixtures meet, so a fixture's number halves with each round."""
    fixtures = [at for at, count in enumerate(bracket) for _ in range(count)]
    ours, meetings, days = fixtures[place], [], 0
    ahead, jousts = bracket[:ours].count(2), bracket.count(2)
    for later in range(len(bracket).bit_length()):
        size = len(bracket) >> later
        if later:
            ahead, jousts = ours >> later, size
        daily = 1 if size == 2 and not house.half_finals_share_a_day else house.jousts_a_day
        met = [at for at, its in enumerate(fixtures) if (its ^ ours).bit_length() == later]
        if rivals := [at for at in met if at != place]:
            meetings.append(Meeting(rivals, days + ahead // daily))
        days += ceil(jousts / daily)
    return meetings or [Meeting([place], 0)]


@lru_cache(maxsize=8192)
def outlook_at(house: House, bracket: Bracket, place: int) -> Outlook:
    return Outlook(road(house, bracket, place))
