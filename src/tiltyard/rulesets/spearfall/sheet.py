"""A fighter's sheet: its fields, their ranges, and the teammates' lines."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall.fighter import (
    COACH,
    DEFENCE,
    NOBODY,
    RALLY,
    Fighter,
    Teammate,
)
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.orders import NOT_NAMES, checked_name, standing_orders
from tiltyard.sheets import Draft, Field, Form, number
from tiltyard.text import fold, quote, whole_number

BONUS_RANGE = (-100, 100)
MAX_AC = 200
MAX_TEAM = 100

_NUMBER = r"[-+\u2212\u2013]? ?[0-9]+"
_SKILL = re.compile(rf"([^0-9]+?)[ :=]*({_NUMBER})|({_NUMBER}) ?([^0-9]+)")


class FighterForm(Form[Fighter]):
    noun = "Fighter"
    plain_best = (DEFENCE, RALLY, COACH)
    headings = ("Stats", "Skills", "Team", "Teammates", "Orders", "Standing Orders")

    def __init__(self, house: House) -> None:
        super().__init__(house)
        self.fields = (
            number("AC", 0, MAX_AC, "Armour Class", "Armor Class", required=True),
            number("Attack", *BONUS_RANGE, "Attack Bonus", "To Hit", required=True),
            number("Initiative", *BONUS_RANGE, "Init", "Initiative Bonus", required=True),
            number("Con Save", *BONUS_RANGE, "Constitution Save", required=True),
            *(number(skill, *BONUS_RANGE) for skill in house.approaches),
            Field(
                "Teammate",
                self._read_teammate,
                ("Teammates", "Team Member"),
                repeats=True,
                listed_under=("Team", "Teammates"),
            ),
        )
        self.orders = standing_orders(house)
        skills = "|".join(map(re.escape, house.approaches))
        self._end_of_name = re.compile(rf"(?i)[,;:(]|(?: -)? (?=(?:{skills})[ :=]*{_NUMBER})|$")

    def build(self, draft: Draft, **common: Any) -> Fighter:
        values = draft.values
        team = tuple(filter(None, values.get("Teammate", ())))
        names = [mate.name.casefold() for mate in team]
        if len(team) > MAX_TEAM:
            draft.error("Teammate", f"there are {len(team):,} teammates; the limit is {MAX_TEAM}")
        elif twins := [mate.name for mate in team if names.count(mate.name.casefold()) > 1]:
            draft.error("Teammate", f"two teammates are called {twins[0]}; give each one line")
        return Fighter(
            **common,
            ac=values.get("AC", 0),
            attack=values.get("Attack", 0),
            initiative=values.get("Initiative", 0),
            con_save=values.get("Con Save", 0),
            skills={skill: values[skill] for skill in self.house.approaches if skill in values},
            team=team,
        )

    def entries(self, sheet: Fighter) -> Iterable[tuple[str, object]]:
        yield "AC", sheet.ac
        bonuses = {"Attack": sheet.attack, "Initiative": sheet.initiative}
        for name, bonus in (bonuses | {"Con Save": sheet.con_save} | sheet.skills).items():
            yield name, f"{bonus:+}"
        for mate in sheet.team:
            yield "Teammate", ", ".join((mate.name, *_skills(mate)))

    def check_orders(self, sheet: Fighter) -> None:
        sheet.full_orders(self.house.crowd_skill)

    def options(self, sheet: Fighter, order: Field) -> Mapping[str, str]:
        if order.name not in (RALLY, COACH) or not sheet.team:
            return order.options
        job = "works the crowd" if order.name == RALLY else "coaches your approach"
        return {NOBODY: f"no one {job}"} | {
            mate.name: "; ".join((job, *_skills(mate))) for mate in sheet.team
        }

    def _read_teammate(self, text: str) -> Teammate | None:
        """Such as "Oda, Performance +5, Insight +3"."""
        name, *rest = (part.strip(" .") for part in self._end_of_name.split(text, maxsplit=1))
        if not any(rest) and NOT_NAMES.get(fold(name)) == NOBODY:
            return None
        if fold(name) in NOT_NAMES or re.search(r"(\+| -) ?[0-9]", name):
            raise Refused(f'{quote(name)} is no name; write as in "Oda, Performance +5"')
        skills: dict[str, int] = {}
        listed = " ".join(re.sub("[()]", " ", "".join(rest)).split())
        for part in re.split(r"[,;/]| and |(?<=[0-9]) (?=[^0-9,;/]+[0-9])", listed):
            if not (part := part.strip()):
                continue
            if not (found := _SKILL.fullmatch(part)):
                raise Refused(
                    f'{quote(part)} is not a skill with its bonus, such as "Insight +3"; '
                    "each teammate has a line of their own"
                )
            skill = self.house.skill(found[1] or found[4])
            if skill in skills:
                raise Refused(f"{name} has {skill} twice; keep one")
            skills[skill] = whole_number(found[2] or found[3], *BONUS_RANGE)
        return Teammate(checked_name(name), skills)


def _skills(mate: Teammate) -> list[str]:
    return [f"{skill} {bonus:+}" for skill, bonus in mate.skills.items()]
