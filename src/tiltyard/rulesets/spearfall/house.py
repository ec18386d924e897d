"""Spearfall's approaches and stances, and every number that a GM may change."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from tiltyard.engine import HouseRules, Settings, switch
from tiltyard.text import fold, look_up, unknown

Bonus = Annotated[int, Field(ge=-20, le=20)]
Title = Annotated[str, StringConstraints(pattern=r"^\p{L}[\p{L} '-]{0,29}$")]

_SHEET_FIELDS = "name ac attack initiative consave teammate approach stance defence rally coach"


class Effects(Settings):
    """What an approach or a stance adds until the next approach phase."""

    initiative: Bonus = 0
    ac: Bonus = 0
    hit: Bonus = 0
    enemy_initiative: Bonus = 0
    dodge_advantage: bool = False

    def terms(self) -> list[str]:
        numbers = {
            "initiative": self.initiative,
            "enemy initiative": self.enemy_initiative,
            "AC": self.ac,
            "to hit": self.hit,
        }
        terms = [f"{value:+} {what}" for what, value in numbers.items() if value]
        return terms + ["advantage on dodges"] * self.dodge_advantage

    def __str__(self) -> str:
        return ", ".join(self.terms()) or "no modifiers"


class Approach(Effects):
    raises_favour: bool = False

    @property
    def lasts(self) -> bool:
        """Whether anything is left of it once the approach phase is over."""
        return bool(super().terms())

    def terms(self) -> list[str]:
        return super().terms() + ["raises favour"] * self.raises_favour


class House(HouseRules):
    rules = "spearfall"

    points_to_win: int = switch(3, "Points that win a fight.", 1, 100)
    teams: bool = switch(False, "Entrants are teams: the sheets that share a Team.")
    fights_per_tie: int = switch(3, "With teams, the most fights in a tie. An odd number.", 1, 9)
    criticals_can_be_defended: bool = switch(False, "A dodge or parry may stop a critical hit.")
    critical_from: int = switch(20, "The lowest natural attack roll that is a critical hit.", 2, 20)
    crowd_dc: int = switch(13, "DC of a teammate who works the crowd.", 0, 100)
    coaching_dc: int = switch(13, "DC of a teammate who coaches.", 0, 100)
    approach_dc: int = switch(13, "DC of an approach.", 0, 100)
    knockout_dc: int = switch(13, "DC of the Constitution save after a critical hit.", 0, 100)
    cheering_bonus: int = switch(1, "What a cheering crowd adds to a fighter's rolls.", 0, 20)
    booing_penalty: int = switch(1, "What a booing crowd takes from them.", 0, 20)
    coaching_bonus: int = switch(2, "What successful coaching adds to the approach.", 0, 20)
    parry_bonus: int = switch(2, "What a parry adds to the attack bonus.", -20, 20)
    crowd_skill: str = switch("Performance", "The skill that works the crowd.")
    dodge_skills: Annotated[tuple[str, ...], Field(min_length=1)] = switch(
        ("Acrobatics", "Athletics"), "A dodge uses the best of these skills."
    )
    approaches: Annotated[dict[Title, Approach], Field(max_length=20)] = switch(
        {
            "Athletics": {"initiative": 2, "ac": 2},
            "Insight": {"initiative": 2, "hit": 2},
            "Perception": {"ac": 2, "hit": 2},
            "Deception": {"enemy_initiative": -2, "hit": 2},
            "Performance": {"raises_favour": True},
            "Intimidation": {"enemy_initiative": -2, "ac": 2},
            "Acrobatics": {"initiative": 2, "ac": 2},
        },
        "Each approach skill and what success gives: initiative, ac, hit, enemy_initiative, "
        "dodge_advantage, raises_favour.",
    )
    stances: Annotated[dict[Title, Effects], Field(min_length=1, max_length=20)] = switch(
        {
            "Aggressive": {"initiative": 2, "ac": -2},
            "Wild": {"initiative": 2, "hit": -2},
            "Counter": {"initiative": -2, "hit": 2},
            "Defensive": {"initiative": -2, "ac": 2},
            "Acrobatic": {"initiative": -2, "dodge_advantage": True},
            "Balanced": {},
        },
        "Each stance and what it gives: initiative, ac, hit, enemy_initiative, dodge_advantage.",
    )

    def skill(self, name: str) -> str:
        """A skill's proper spelling."""
        return look_up("skill", name, self.approaches)

    @model_validator(mode="after")
    def _a_tie_has_a_winner(self) -> Self:
        if self.fights_per_tie % 2 == 0:
            raise ValueError("fights_per_tie must be odd, so that a tie has a winner")
        return self

    @model_validator(mode="after")
    def _skills_fit_a_sheet(self) -> Self:
        needs = {"crowd_skill": (self.crowd_skill,), "dodge_skills": self.dodge_skills}
        for rule, skills in needs.items():
            for name in skills:
                if fold(name) not in map(fold, self.approaches):
                    cause = unknown("skill", name, self.approaches)
                    raise ValueError(f"{rule} must be among the approaches: {cause}")
        for name in self.approaches:
            if fold(name) in _SHEET_FIELDS.split():
                raise ValueError(f"{name} is a field of the sheet; give the approach another name")
        return self
