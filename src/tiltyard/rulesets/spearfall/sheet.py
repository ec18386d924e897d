"""A fighter's sheet: its fields, their ranges, and the teammates' lines."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall import fifth_edition, foundry, monsters, stat_blocks
from tiltyard.rulesets.spearfall.fighter import (
    COACH,
    DEFAULT_ORDERS,
    DEFENCE,
    NOBODY,
    RALLY,
    Fighter,
    Teammate,
)
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.orders import NOT_NAMES, checked_name, standing_orders
from tiltyard.sheets import Draft, Field, Form, Imported, number
from tiltyard.text import fold, quote, whole_number

BONUS_RANGE = (-100, 100)
MAX_AC = 200
MAX_TEAM = 100

_CON_SAVES = [f"{con} {save}" for con in ("Con", "Constitution") for save in stat_blocks.SAVES]
_NUMBER = r"[-+\u2212\u2013]? ?[0-9]+"
_SKILL = re.compile(rf"([^0-9]+?)[ :=]*({_NUMBER})|({_NUMBER}) ?([^0-9]+)")


class FighterForm(Form[Fighter]):
    noun = "Fighter"
    default_orders = DEFAULT_ORDERS
    plain_best = (DEFENCE, RALLY, COACH)
    files = "A 5e stat block, a Foundry VTT actor export, or JSON from 5e-database or Open5e."
    headings = (
        "Stats",
        "Skills",
        "Team",
        "Teammates",
        "Orders",
        "Standing Orders",
        *stat_blocks.HEADINGS,
    )
    sources = fifth_edition.SOURCES
    of_no_use = f"team|{stat_blocks.OF_NO_USE}"
    asides = stat_blocks.ASIDES
    has_signs = True

    def __init__(self, house: House) -> None:
        super().__init__(house)
        self.fields = (
            number("AC", 0, MAX_AC, "Armour Class", "Armor Class", required=True),
            number(
                "Attack",
                *BONUS_RANGE,
                "Attack Bonus",
                "To Hit",
                "Atk",
                "Melee Attack",
                "Attack Roll",
                required=True,
            ),
            number("Initiative", *BONUS_RANGE, "Init", "Initiative Bonus", required=True),
            number("Con Save", *BONUS_RANGE, *_CON_SAVES, required=True),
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

    def spot(self, text: str, section: str) -> tuple[list[tuple[str, str]], str]:
        return stat_blocks.spot(text, section)

    def marks_title(self, text: str, following: str) -> bool:
        return bool(
            stat_blocks.SUBTITLE.search(text) or stat_blocks.SUBTITLE.search(following[:60])
        )

    def runs_on(self, text: str) -> bool:
        return bool(stat_blocks.RUNS_ON.search(text))

    def imported(self, data: dict[str, Any]) -> Imported | None:
        try:
            if foundry.is_actor(data):
                return foundry.read_actor(data, self.house.approaches)
            return monsters.read_monster(data) if monsters.is_monster(data) else None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # The file is anyone's, and any value in it may be missing or of the wrong type.
            name = quote(str(data.get("name", "a character")))
            raise Refused(f"the export of {name} is damaged; export it again") from None

    def complete(self, draft: Draft) -> None:
        fifth_edition.work_out(draft, self.house.approaches)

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
