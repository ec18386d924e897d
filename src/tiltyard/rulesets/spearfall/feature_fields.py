"""The lines of a sheet that give 5th-edition features."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.features import (
    ATTACK,
    CON_SAVE,
    EVERY_ROLL,
    INITIATIVE,
    ROLLS,
    AddedDie,
    Features,
)
from tiltyard.sheets import Draft, Field
from tiltyard.text import fold, look_up, quote, whole_number, without_brackets

ADVANTAGE, DISADVANTAGE = "Advantage", "Disadvantage"
ADDED_DIE, REROLL, CRITICAL_FROM = "Added Die", "Reroll Ones", "Critical From"
MAX_ADDED = 4  # dice on one roll

_ALSO = {
    **dict.fromkeys(("attacks", "to hit", "melee attacks"), ATTACK),
    **dict.fromkeys(("Constitution save", "save", "saves", "saving throws", "Con"), CON_SAVE),
    **dict.fromkeys(("Con saves", "Constitution saves", "Constitution saving throws"), CON_SAVE),
    **dict.fromkeys(("everything", "every", "any", "all d20s", "yes"), EVERY_ROLL),
    "init": INITIATIVE,
    "dodges": "Dodge",
    "parries": "Parry",
}
_DIE = re.compile(r"(?i)([-+\u2212\u2013]?) ?\b([0-9]{0,3})d([0-9]{1,3})\b")


def feature_fields(skills: Iterable[str]) -> tuple[Field, ...]:
    rolls = (*ROLLS, *skills, EVERY_ROLL)
    read_rolls = partial(_read_rolls, rolls)
    return (
        Field(ADVANTAGE, read_rolls, ("Advantage On",), repeats=True),
        Field(DISADVANTAGE, read_rolls, ("Disadvantage On",), repeats=True),
        Field(ADDED_DIE, partial(_read_die, rolls), ("Added Dice", "Bonus Die"), repeats=True),
        Field(REROLL, read_rolls, ("Reroll 1s", "Reroll Natural Ones"), repeats=True),
        Field(CRITICAL_FROM, _read_critical, ("Critical Range", "Crit Range", "Crits On")),
    )


def _read_rolls(rolls: tuple[str, ...], text: str) -> tuple[str, ...]:
    """Such as "Initiative and Athletics checks"."""
    text = without_brackets(text).rstrip(".")
    if fold(text) in ("none", "no", "na"):
        return ()
    parts = (
        re.sub(r"(?i)^(?:on|to|for|from) | (?:rolls?|checks?)$", "", part.strip())
        for part in re.split("[,;/&]| and ", text)
    )
    if named := tuple(look_up("roll", part, rolls, _ALSO) for part in parts if part):
        return named
    raise Refused(f'name the rolls, as in "Attack, Con Save", or write "{EVERY_ROLL}"')


def _read_die(rolls: tuple[str, ...], text: str) -> tuple[AddedDie, tuple[str, ...]]:
    """Such as "+1d4 on Attack, Con Save"."""
    if len(found := _DIE.findall(text := without_brackets(text))) != 1:
        raise Refused(f'{quote(text)} must give one die and its rolls, as in "+1d4 on Attack"')
    sign, number, sides = found[0]
    count = whole_number(number or "1", 1, MAX_ADDED)
    die = AddedDie(count if sign in ("", "+") else -count, whole_number(sides, 2, 12))
    return die, _read_rolls(rolls, _DIE.sub("", text).strip(" :"))


def _read_critical(text: str) -> int:
    """Such as "19", "19-20" or "19+"."""
    ending = r"(?:\+|(?:, 19,?)? ?(?:[-\u2013,/]|or|to|and) ?20)?\.?$"
    return whole_number(re.sub(ending, "", without_brackets(text), count=1), 18, 20)


def features_of(draft: Draft) -> Features:
    def rolls(field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(x for line in draft.values.get(field, ()) for x in line))

    added = tuple(one for one in draft.values.get(ADDED_DIE, ()) if one[1])
    for roll in {roll for _, named in added for roll in named}:
        if sum(abs(die.number) for die, on in added if {roll, EVERY_ROLL} & {*on}) > MAX_ADDED:
            draft.error(ADDED_DIE, f"one roll may have at most {MAX_ADDED} added dice")
            break
    critical_from = draft.values.get(CRITICAL_FROM, 20)
    return Features(rolls(ADVANTAGE), rolls(DISADVANTAGE), added, rolls(REROLL), critical_from)


def feature_entries(features: Features) -> Iterator[tuple[str, object]]:
    named = {
        ADVANTAGE: features.advantage,
        DISADVANTAGE: features.disadvantage,
        REROLL: features.rerolls,
    }
    yield from ((field, ", ".join(rolls)) for field, rolls in named.items() if rolls)
    yield from ((ADDED_DIE, f"{die} on {', '.join(rolls)}") for die, rolls in features.added)
    if features.critical_from < 20:
        yield CRITICAL_FROM, features.critical_from
