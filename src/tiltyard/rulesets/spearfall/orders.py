"""A fighter's standing orders, as fields of the sheet."""

import re

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.fighter import (
    ABLEST,
    APPROACH,
    COACH,
    COUNTERATTACK,
    DEFENCE,
    LINEUP,
    NOBODY,
    RALLY,
    STANCE,
    TACTICS,
)
from tiltyard.rulesets.spearfall.house import House
from tiltyard.sheets import Field, choice, yes_or_no
from tiltyard.sheets.fields import MAX_NAME
from tiltyard.sheets.words import is_sentence
from tiltyard.text import fold, quote, without_brackets

DEFENCES = {
    "best": "whichever is likelier to stop the hit; a parry if they are equal",
    "dodge": "a dodge that works goes back to the approach",
    "parry": "a parry that works goes back to initiative",
    "none": "take every hit",
}

PLAYS = {
    "orders": "follow the other standing orders",
    "best": "make every choice as well as it can be made, in place of the other orders",
}

_BETWEEN_NAMES = re.compile(r"(?i),? (?:and )?then |,? and |, ?| -?> ")

NOT_NAMES = dict.fromkeys(("", "nobody", "noone", "none", "no", "na", "false"), NOBODY)
NOT_NAMES |= dict.fromkeys(("best", "yes", "true"), ABLEST)


def standing_orders(house: House) -> tuple[Field, ...]:
    approaches = {name: str(effects) for name, effects in house.approaches.items()}
    stances = {name: str(effects) for name, effects in house.stances.items()}
    return (
        *[Field(LINEUP, _read_lineup, ("Fighting Order",))] * house.teams,
        choice(APPROACH, approaches),
        choice(STANCE, stances, also={f"{name} Stance": name for name in stances}),
        choice(DEFENCE, DEFENCES, "Defense"),
        yes_or_no(COUNTERATTACK, "strike back after a miss", "go back to initiative"),
        Field(RALLY, _read_helper),
        Field(COACH, _read_helper),
        choice(TACTICS, PLAYS, also={"best play": "best"}),
    )


def _read_lineup(text: str) -> str:
    """Such as "Maud, Tam, then Oda"."""
    names = _BETWEEN_NAMES.split(without_brackets(text).rstrip(".,;"))
    if not all(names):
        raise Refused('name the fighters in their order, as in "Maud, Tam, Oda"')
    return ABLEST if fold(text) == ABLEST else ", ".join(map(checked_name, names))


def _read_helper(text: str) -> str:
    name = without_brackets(text).rstrip(".,;")
    return NOT_NAMES.get(fold(name)) or checked_name(name)


def checked_name(name: str) -> str:
    if len(name) > MAX_NAME or is_sentence(name):
        raise Refused(f"{quote(name)} is too long for a name; the limit is {MAX_NAME} characters")
    return name
