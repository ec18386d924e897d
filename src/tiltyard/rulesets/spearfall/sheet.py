"""A fighter's sheet: its fields, their ranges, and the teammates' lines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall import fifth_edition, stat_blocks, team
from tiltyard.rulesets.spearfall.feature_fields import feature_entries, feature_fields, features_of
from tiltyard.rulesets.spearfall.fighter import (
    ABLEST,
    COACH,
    DEFENCE,
    LINEUP,
    NOBODY,
    RALLY,
    Fighter,
    Teammate,
    default_orders,
)
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.orders import NOT_NAMES, checked_name, standing_orders
from tiltyard.sheets import Draft, Field, Form, Imported, draft_of, number
from tiltyard.text import fold, quote, whole_number

BONUS_RANGE = (-100, 100)
MAX_AC = 200
MAX_TEAM = 100

_ATTACKS = ("Attack Bonus", "To Hit", "Atk", "Melee Attack", "Attack Roll")
_CON_SAVES = [f"{con} {save}" for con in ("Con", "Constitution") for save in stat_blocks.SAVES]
_NUMBER = r"[-+\u2212\u2013]? ?[0-9]+"
_SKILL = re.compile(rf"([^0-9]+?)[ :=]*({_NUMBER})|({_NUMBER}) ?([^0-9]+)")


class FighterForm(Form[Fighter]):
    noun = "Fighter"
    plain_best = (DEFENCE, RALLY, COACH)
    files = "A 5e stat block, a Foundry VTT actor export, or JSON from 5e-database or Open5e."
    headings = ("Stats", "Team", "Teammates", "Orders", "Standing Orders", *stat_blocks.HEADINGS)
    sources = fifth_edition.SOURCES
    of_no_use = stat_blocks.OF_NO_USE
    asides = stat_blocks.ASIDES
    epithets = stat_blocks.BACKGROUNDS
    gear_columns = ("damage", "damagetype", "range")
    rewordings = stat_blocks.REWORDINGS
    runs_on = stat_blocks.RUNS_ON
    below_name = stat_blocks.CREATURE
    has_signs = True

    def __init__(self, house: House) -> None:
        super().__init__(house)
        self.gathered_by = "Team" if house.teams else ""
        self.fields = (
            Field("Team", _read_team, ("Team Name", "Party", "Party Name")),
            number("AC", 0, MAX_AC, "Armour Class", "Armor Class", "Total AC", required=True),
            number("Attack", *BONUS_RANGE, *_ATTACKS, required=True),
            number("Initiative", *BONUS_RANGE, "Init", "Ini", "Initiative Bonus", required=True),
            number("Con Save", *BONUS_RANGE, *_CON_SAVES, required=True),
            *(number(skill, *BONUS_RANGE, *_short_for(skill)) for skill in house.approaches),
            *feature_fields(house.approaches),
            Field(
                "Teammate",
                self._read_teammates,
                ("Teammates", "Team Member"),
                repeats=True,
                listed_under=("Team", "Teammates"),
            ),
        )
        self.orders, self.default_orders = standing_orders(house), default_orders(house)
        skills = "|".join(map(re.escape, house.approaches))
        self._end_of_name = rf"(?i)[,;:(]|(?: -)? (?=(?:{skills})[ :=]*{_NUMBER})|$"

    def spot(self, text: str, section: str) -> tuple[list[tuple[str, str]], str]:
        return stat_blocks.spot(text, section)

    def marks_title(self, text: str, following: str) -> bool:
        return bool(
            re.search(stat_blocks.SUBTITLE, text) or re.search(stat_blocks.SUBTITLE, following[:60])
        )

    def name_in(self, sentence: str) -> str | None:
        found = re.match(stat_blocks.NAME_AND_KIND, sentence)
        return found[1] if found and not re.match(stat_blocks.SUBTITLE, sentence) else None

    def reworded(self, post: str) -> str:
        return super().reworded(stat_blocks.without_stars(post))

    def imported(self, data: dict[str, Any]) -> Imported | None:
        from tiltyard.rulesets.spearfall import foundry, monsters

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
        if members := self._members(draft):
            return Fighter(**common, members=members)
        mates = tuple(mate for line in values.get("Teammate", ()) for mate in line)
        names = [mate.name.casefold() for mate in mates]
        if len(mates) > MAX_TEAM:
            draft.error("Teammate", f"there are {len(mates):,} teammates; the limit is {MAX_TEAM}")
        elif twins := [mate.name for mate in mates if names.count(mate.name.casefold()) > 1]:
            draft.error("Teammate", f"two teammates are called {twins[0]}; give each one line")
        return Fighter(
            **common,
            ac=values.get("AC", 0),
            attack=values.get("Attack", 0),
            initiative=values.get("Initiative", 0),
            con_save=values.get("Con Save", 0),
            skills={skill: values[skill] for skill in self.house.approaches if skill in values},
            team=mates,
            features=features_of(draft),
            team_name=values.get("Team", ""),
        )

    # A team's sheet has each member's lines, as in "Maud's AC", so that the GM can correct them.

    def entrants(self, sheets: Sequence[Fighter]) -> Sequence[Fighter]:
        return team.entrants(sheets) if self.house.teams else sheets

    def as_posted(self, sheet: Fighter) -> Sequence[Fighter]:
        return team.separated(sheet)

    def field_for(self, label: str, value: str) -> Field | None:
        owner, rest = team.owner_and_label(label)
        if not (owner and (one := self.find(rest))):
            return super().field_for(label, value)
        if not self.house.teams:
            raise Refused("teams can't be switched off once teams have entered")
        return replace(one, name=team.owned(owner, one.name), aliases=())

    def _members(self, draft: Draft) -> tuple[Fighter, ...]:
        drafts: dict[str, Draft] = {}
        for label, value in draft.values.items():
            owner, name = team.owner_and_label(label)
            if owner and self.find(name) not in self.orders:
                drafts.setdefault(owner, draft_of([], self, draft.lenient)).values[name] = value
        members = []
        for owner, own in drafts.items():
            name, player = own.values.get("Name", (owner, ""))
            members.append(self.build(own, name=owner, player=player, house=self.house))
            draft.errors += own.errors
            if any(one.required and one.name not in own.values for one in self.fields):
                draft.error(0, f"no member is called {quote(owner)}; write the name in full")
            elif name != owner:
                draft.error(0, "a member's name can't change; enter the team again")
        if members and (stray := [one.name for one in self.fields if one.name in draft.values]):
            example = team.owned(members[0].name, stray[0])
            draft.error(0, f'{stray[0]} is each member\'s own; write such as "{example}"')
        return tuple(members)

    def spelt(self, orders: Mapping[str, str]) -> dict[str, str]:
        spelt = {}
        for label, text in orders.items():
            owner, name = team.owner_and_label(label)
            for order, value in super().spelt({name: text}).items():
                spelt[team.owned(owner, order) if owner else order] = value
        return spelt

    def entries(self, sheet: Fighter) -> Iterable[tuple[str, object]]:
        for member in sheet.members:
            lines = self.labelled(member)[not member.player :]
            yield from ((team.owned(member.name, label), value) for label, value in lines)
        if sheet.members:
            return
        if sheet.team_name:
            yield "Team", sheet.team_name
        yield "AC", sheet.ac
        bonuses = {"Attack": sheet.attack, "Initiative": sheet.initiative}
        for name, bonus in (bonuses | {"Con Save": sheet.con_save} | sheet.skills).items():
            yield name, f"{bonus:+}"
        yield from feature_entries(sheet.features)
        for mate in sheet.team:
            yield "Teammate", ", ".join((mate.name, *_skills(mate)))

    def check_orders(self, sheet: Fighter) -> None:
        if not self.house.teams or not (sheet.members or sheet.team_name):
            sheet.full_orders(self.house)
        if self.house.teams and not sheet.team_name:  # a member's wait for the whole team
            team.check_orders(sheet)

    def options(self, sheet: Fighter, order: Field) -> Mapping[str, str]:
        if order.name == LINEUP:
            firsts = {one.name: "fights first" for one in team.members_of(sheet)}
            return firsts | {ABLEST: "whoever gives the best chance, in each fight"}
        mates = team.helpers(sheet).values() if sheet.members else sheet.team
        owner, name = team.owner_and_label(order.name)
        if name not in (RALLY, COACH) or not mates:
            return order.options
        job = "works the crowd" if name == RALLY else "coaches your approach"
        return {NOBODY: f"no one {job}"} | {
            mate.name: "; ".join((job, *_skills(mate))) for mate in mates if mate.name != owner
        }

    def _read_teammates(self, text: str) -> list[Teammate]:
        """One, or several as in "Oda (Performance +5), Bix (Insight +3)"."""
        each = re.split(r"(?<=[0-9]\))(?:[,;]|,? and) (?=[^()+0-9]+\([^\W\d])", text)
        return list(filter(None, map(self._read_teammate, each)))

    def _read_teammate(self, text: str) -> Teammate | None:
        """Such as "Oda, Performance +5, Insight +3"."""
        name, *rest = (part.strip(" .") for part in re.split(self._end_of_name, text, maxsplit=1))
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


def _short_for(skill: str) -> list[str]:
    """Three letters will do, unless they begin an ability or another skill too."""
    names = (*fifth_edition.ABILITIES, *fifth_edition.SKILLS)
    is_plain = [name for name in names if name.startswith(skill[:3])] == [skill]
    return [skill[:length] for length in range(3 if is_plain else 4, 7)]


def _read_team(text: str) -> str:
    """The same word heads a list of teammates."""
    if not text or re.search(r"(\+| -) ?[0-9]", text):
        raise Refused(f"{quote(text)} is no name for a team; put each teammate on a Teammate line")
    return "" if fold(text) in ("none", "na") else checked_name(text.rstrip(".,;"))


def _skills(mate: Teammate) -> list[str]:
    return [f"{skill} {bonus:+}" for skill, bonus in mate.skills.items()]
