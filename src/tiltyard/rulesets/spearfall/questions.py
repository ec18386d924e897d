"""What a side is asked in each phase, and what its standing orders answer."""

from tiltyard.engine import Question
from tiltyard.rulesets.spearfall.corner import Corner
from tiltyard.rulesets.spearfall.fighter import (
    APPROACH,
    COACH,
    COUNTERATTACK,
    NOBODY,
    RALLY,
    STANCE,
)
from tiltyard.rulesets.spearfall.state import Ring

_COUNTER = {"yes": "strike back at once", "no": "go back to initiative"}


def question(corner: Corner, state: Ring, side: int) -> Question | None:
    fighter, house = corner.fighter, corner.house
    match state.phase:
        case "crowd" if fighter.team:
            skill = corner.crowd_skill
            stakes = f"against DC {house.crowd_dc}: success raises your favour, failure lowers it"
            team = {mate.name: f"{skill} {mate.skill(skill):+} {stakes}" for mate in fighter.team}
            return Question(RALLY, {NOBODY: "leave the crowd as it is"} | team)
        case "coaching" if fighter.team:
            lessons = {
                f"{mate.name}: {skill}": f"coaches at {mate.skill(skill):+}"
                for mate in fighter.team
                for skill in house.approaches
            }
            alone = "choose your own approach; with a coach you take theirs"
            return Question(COACH, {NOBODY: alone} | lessons)
        case "approach" if not state.coaching[side].approach:
            approaches = {
                skill: f"roll at {fighter.skill(skill):+} against DC {house.approach_dc}: {gives}"
                for skill, gives in house.approaches.items()
            }
            return Question(APPROACH, approaches)
        case "stance":
            return Question(STANCE, {name: str(gives) for name, gives in house.stances.items()})
        case "defence" if side != state.striker and (attack := state.blow.total) is not None:
            defences = {
                defence: f"{corner.chance_to_stop(defence, state.footings[side], attack):.0%} "
                f"to stop it, and go back to {phase}"
                for defence, phase in (("dodge", "the approach"), ("parry", "initiative"))
            }
            return Question(f"Defence against {attack}", defences | {"none": "take the hit"})
        case "counter" if side != state.striker:
            return Question(COUNTERATTACK, _COUNTER)
    return None


def ordered(corner: Corner, state: Ring, side: int) -> str:
    orders = corner.orders
    match state.phase:
        case "crowd":
            return orders[RALLY]
        case "coaching":
            return NOBODY if orders[COACH] == NOBODY else f"{orders[COACH]}: {orders[APPROACH]}"
        case "approach":
            return orders[APPROACH]
        case "stance":
            return orders[STANCE]
        case "defence" if state.blow.total is not None:
            return corner.ordered_defence(state.footings[side], state.blow.total)
    return orders[COUNTERATTACK]
