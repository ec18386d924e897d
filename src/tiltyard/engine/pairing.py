"""Making the draw: by lot, as listed, or seeded."""

from collections.abc import Mapping, Sequence

from tiltyard.dice import Dice
from tiltyard.engine.schedule import Gauntlet, Id, Knockout, RoundRobin, Schedule
from tiltyard.errors import Refused


def draw(
    kind: str, names: Mapping[Id, str], dice: Dice, places: Sequence[Id | None] | None = None
) -> Schedule:
    """Pair a field by lot, or in the order of `places`, where None is a bye."""
    if places is not None and sorted(filter(None, places)) != sorted(names):
        raise Refused("the pairings must name every entrant once")
    if kind == "gauntlet":
        return Gauntlet(list(filter(None, places or names)))
    if places is None:
        urn, places = {name: entrant for entrant, name in names.items()}, []
        while urn:
            places.append(urn.pop(dice.pick("", f"lot for place {len(places) + 1}", list(urn))))
    if kind == "round robin":
        return RoundRobin(list(filter(None, places)))
    return Knockout(_with_byes(places))


def _with_byes(places: Sequence[str | None]) -> list[str | None]:
    entrants = sum(name is not None for name in places)
    ties = 1 << max((entrants - 1).bit_length() - 1, 0)
    byes = 2 * ties - entrants
    if not byes and None not in places:
        return list(places)
    if None in places:
        pairs = zip(places[::2], places[1::2], strict=False)
        if len(places) != 2 * ties or (None, None) in pairs:
            raise Refused(f"a field of {entrants} has {byes} byes, each beside an entrant")
        return list(places)
    # Reversing the bits of a count spreads the byes evenly over the bracket.
    spread = sorted(range(ties), key=lambda tie: f"{tie:08b}"[::-1])
    lone, names = set(spread[:byes]), iter(places)
    return [
        name for tie in range(ties) for name in (next(names), None if tie in lone else next(names))
    ]


def seeded(ranking: Sequence[Id]) -> list[Id | None]:
    """Places in which the best meet last, and have any byes."""
    seeds = [0]
    while len(seeds) < len(ranking):
        seeds = [seed for high in seeds for seed in (high, 2 * len(seeds) - 1 - high)]
    return [ranking[seed] if seed < len(ranking) else None for seed in seeds]
