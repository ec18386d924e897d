"""Which positions play alike, so that best play is worked out once for them all.

Many approaches and stances add up to the same few numbers, and a roll minds only its own.
"""

from collections.abc import Hashable

from tiltyard.rulesets.spearfall.corner import Corner
from tiltyard.rulesets.spearfall.readings import CRITICAL_FAILURE
from tiltyard.rulesets.spearfall.state import Footing, Ring


def hubs(state: Ring) -> tuple[Ring, ...]:
    """Once stances are taken, play goes between initiative and each side's attack."""
    if not state.footings[0].stance:
        return (state,)
    footings, inspired = state.footings, state.inspired
    return (
        Ring("initiative", footings, inspired),
        Ring("attack", footings, inspired, 0),
        Ring("attack", footings, inspired, 1),
    )


def likeness(corners: tuple[Corner, Corner], state: Ring) -> Hashable:
    phase, footings, inspired, striker, blow, coaching = state
    target = 1 - striker
    match phase:
        case "attack":
            ours = corners[striker].numbers(footings[striker], False)
            theirs = corners[target].numbers(footings[target], False)
            return phase, striker, ours.attack, theirs.guard
        case "initiative":
            first = corners[0].numbers(footings[0], inspired[0])
            second = corners[1].numbers(footings[1], inspired[1])
            return phase, first.initiative, second.initiative, first.lead - second.lead
        case "defence" if blow.total is not None:
            dodge = corners[target].chance_to_stop("dodge", footings[target], blow.total)
            parry = corners[target].chance_to_stop("parry", footings[target], blow.total)
            return phase, striker, footings[0].favour, footings[1].favour, blow.word, dodge, parry
        case "tie" | "counter":
            return phase, striker
        case "stance":
            return phase, *map(_in_each_stance, corners, footings, inspired)
        case "approach":  # after a coach's natural 1, it is all one which approach was named
            return phase, footings, *(one.result == CRITICAL_FAILURE or one for one in coaching)
    return state


def _in_each_stance(corner: Corner, footing: Footing, inspired: bool) -> Hashable:
    footings = (Footing(footing.favour, footing.approach, one) for one in corner.house.stances)
    return tuple(corner.numbers(one, inspired) for one in footings)
