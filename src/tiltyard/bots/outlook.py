"""What lies ahead of a Kingdom knight, from what everyone can see."""

from typing import NamedTuple

from tiltyard.rulesets.kingdom.tournament import KingdomTournament

SAMPLE = 3


class Road(NamedTuple):
    foes: list[str]  # the next opponent, or those who may turn out to be
    others: list[str]  # the rest of the field
    later: int  # rounds after the next joust


def road(tournament: KingdomTournament, name: str, remaining: list[str]) -> Road:
    fixtures = tournament.schedule.rounds[-1]
    at = 0
    while name not in fixtures[at].sides:
        at += 1
    through = bool(fixtures[at].winner) and len(fixtures) > 1
    foes = [foe for foe in fixtures[at ^ through].sides if foe != name and foe in remaining]
    others = [other for other in remaining if other != name and other not in foes]
    return Road(foes or others or [name], others, len(fixtures).bit_length() - 1 - through)


def few(rivals: list[str]) -> list[str]:
    """Some from all over the list, to stand for the rest."""
    if len(rivals) <= SAMPLE:
        return rivals
    return [rivals[at * len(rivals) // SAMPLE] for at in range(SAMPLE)]
