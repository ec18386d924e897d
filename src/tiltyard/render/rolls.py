"""A roll in words: its dice, and each modifier with its source."""

from tiltyard.dice import Modifiers, Pool, Rolled, total
from tiltyard.engine.story import itemised


def describe(rolled: Rolled, answer: Rolled | None = None) -> str:
    """Such as "Aldo, to hit: d10 7 + Eye 2 = 9 against 8 (Bram: d6 5 + Balance 3)"."""
    roll = rolled.roll
    if roll.style == "under":
        skill = _sum(roll.modifiers).removeprefix(f"{roll.what} ")
        working = f"{_dice(rolled)} against {skill}"
    else:
        working = itemised(roll.modifiers, _dice(rolled))
        if sum(value != 0 for _, value in roll.modifiers) > (not roll.pool.number):
            working += f" = {rolled.total}"
    if answer:
        theirs = itemised(answer.roll.modifiers, _dice(answer))
        working += f" against {answer.total} ({answer.roll.who}: {theirs})"
    elif roll.against:
        working += f" against {_sum(roll.against)}"
    outcome = (answer or rolled).outcome
    if outcome in ("miss", "failure") and roll.against and rolled.total >= total(roll.against):
        outcome += ", on a natural 1" if outcome == "miss" else ", as it must be higher"
    label = f"{roll.who}, {roll.what}" if roll.who else roll.what[:1].upper() + roll.what[1:]
    return f"{label}: {working}{f': {outcome}' if outcome else ''}"


def faces_in_words(pool: Pool, faces: tuple[int, ...]) -> str:
    return ("heads", "tails")[faces[0] - 1] if pool.keep == "coin" else " ".join(map(str, faces))


def _dice(rolled: Rolled) -> str:
    pool, faces = rolled.roll.pool, faces_in_words(rolled.roll.pool, rolled.faces)
    if pool.keep == "coin":
        text = faces
    elif pool.keep != "sum":
        text = f"d{pool.sides} {rolled.die} ({pool.keep} of {faces})"
    elif len(rolled.faces) > 1:
        text = f"{pool} {rolled.die} ({faces})"
    else:
        text = f"{pool} {faces}" if pool.number else ""
    return text + " (by hand)" * rolled.by_hand


def _sum(modifiers: Modifiers) -> str:
    if sum(value != 0 for _, value in modifiers) > 1:
        return f"{total(modifiers)} ({itemised(modifiers)})"
    return " ".join(map(str, max(modifiers, key=lambda one: abs(one[1]), default=(0,)))).strip()
