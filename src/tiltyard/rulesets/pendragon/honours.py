"""Placings, Glory and the roll of honour."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, zip_longest

from tiltyard.engine import Gauntlet, Id, Knockout, RoundRobin, Table
from tiltyard.engine.schedule import Rounds
from tiltyard.rulesets.pendragon.house import EventName, House
from tiltyard.rulesets.pendragon.melee import Melee
from tiltyard.text import plural


def title(event: str) -> str:
    return "Grand melee" if event == "melee" else event.title()


def placings(schedule: Rounds, withdrawn: Sequence[Id]) -> dict[Id, int]:
    """Places in a finished event. Those who went out together share one, as does a team."""
    if isinstance(schedule, Melee):
        teams = _by_merit(schedule.lasted())
        return {name: teams[schedule.team(name)] for name in schedule.entrants}
    if isinstance(schedule, Gauntlet):
        return {schedule.entrants[0]: 2} | {schedule.leader(): 1}
    if isinstance(schedule, RoundRobin):
        ranked = sorted((row[0] for row in schedule.standings()), key=withdrawn.__contains__)
        return {name: place for place, name in enumerate(ranked, 1)}
    wins = Counter(schedule.winners([one for fixtures in schedule.rounds for one in fixtures]))
    third = (
        schedule.winners([schedule.third])
        if isinstance(schedule, Knockout) and schedule.third
        else []
    )
    return _by_merit({name: 2 * wins[name] + (name in third) for name in schedule.entrants})


def _by_merit(merits: Mapping[str, int]) -> dict[str, int]:
    return {name: 1 + sum(other > merits[name] for other in merits.values()) for name in merits}


@dataclass
class Honours:
    """What one entrant has earned."""

    places: list[int | None]  # in each finished event
    criticals: int = 0  # of Tourney checks
    successes: int = 0

    def glory(self, house: House) -> int:
        events = zip(house.events, self.places, strict=False)
        return sum(award(house, event, place) for event, place in events if place)

    def rank(self, house: House) -> tuple[int, list[int], int, int]:
        """Lowest is best: most Glory, then most firsts, seconds and so on, then the crowd."""
        places = sorted(place or 10**6 for place in self.places)
        return -self.glory(house), places, -self.criticals, -self.successes


def award(house: House, event: EventName, place: int) -> int:
    awards: tuple[int, ...] = getattr(house.glory, event)
    return awards[place - 1] if place <= len(awards) else 0


def cheers(criticals: int, successes: int) -> str:
    """Such as "1 critical, 2 successes"."""
    words = (plural(criticals, "critical"), f"{successes} success{'es' * (successes > 1)}")
    return ", ".join(compress(words, (criticals, successes)))


def favourites(honours: Mapping[str, Honours]) -> list[str]:
    """The crowd's: most criticals, then most successes. Nobody, if nobody has pleased it."""
    checks = {name: (one.criticals, one.successes) for name, one in honours.items()}
    most = max(checks.values())
    return [name for name in checks if checks[name] == most != (0, 0)]


def roll_of_honour(ranked: Mapping[str, Honours], house: House) -> Table:
    held = house.events[: len(next(iter(ranked.values())).places)]
    columns = [
        (title(event), [_ordinal(one.places[at]) for one in ranked.values()])
        for at, event in enumerate(held)
    ]
    if any(glory := [one.glory(house) for one in ranked.values()]):
        columns.append(("Glory", [f"{amount:,}" for amount in glory]))
    if favourites(ranked):
        shown = [cheers(one.criticals, one.successes) for one in ranked.values()]
        columns.append(("Tourney checks", shown))
    pairs = zip_longest(ranked.values(), [*ranked.values()][1:])
    if len(held) > 1 and any(ties := [_tie_break(one, below, house) for one, below in pairs]):
        columns.append(("Ahead of the next on", ties))
    rows = zip(ranked, *(cells for _, cells in columns), strict=True)
    return Table("Roll of honour", ("Name", *(head for head, _ in columns)), tuple(rows))


def _tie_break(one: Honours, below: Honours | None, house: House) -> str:
    """What parts two who have the same Glory."""
    if not below or one.glory(house) != below.glory(house):
        return ""
    own, theirs = one.rank(house), below.rank(house)
    if own > theirs:
        return "the other's withdrawal"
    if own[1] != theirs[1]:
        return "placings"
    return "Tourney checks" if own != theirs else "the earlier sheet"


def _ordinal(place: int | None) -> str:
    if place is None:
        return ""
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place}{ending or 'th'}"
