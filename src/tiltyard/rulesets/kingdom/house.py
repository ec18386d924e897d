"""Kingdom's switches, numbers and catalogue."""

import tomllib
from importlib.resources import files
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from tiltyard.engine import HouseRules, Settings, switch

_CATALOGUE = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))

Bonus = Annotated[int, Field(ge=-100, le=100)]
Name = Annotated[str, Field(pattern=r"^\w[\w '-]{0,39}$")]  # so that it can stand in an order


class Traits(Settings):
    """What something adds to a rider."""

    balance: Bonus = 0
    build: Bonus = 0
    eye: Bonus = 0
    muscle: Bonus = 0
    protection: Bonus = 0
    endurance: Bonus = 0
    seat: Bonus = 0  # against the unseating roll


class Item(Traits):
    price: int = Field(ge=0, le=1_000_000)
    dwarven: bool = False


Catalogue = Annotated[dict[Name, Item], Field(max_length=100)]


class House(HouseRules):
    rules = "kingdom"

    field: Literal["knockout"] = switch("knockout", "Kingdom is always a knockout.")
    third_place: bool = switch(False, "Kingdom has no joust for third place.")

    stat_points: int = switch(7, "Points to spend on the six stats.", 0, 100)
    stat_cap: int = switch(3, "The most that a stat may be on a new sheet.", 0, 100)
    purse: int = switch(750, "Ducats for starting equipment.", 0, 1_000_000)
    ducats_per_wealth: int = switch(250, "More ducats for each point of Wealth.", 0, 1_000_000)

    bouts: int = switch(5, "The most bouts in a joust.", 1, 12)
    aim_die: int = switch(10, "Sides of the striker's die to hit.", 1, 30)
    guard_die: int = switch(6, "Sides of the die that it must beat.", 1, 30)
    unseating_die: int = switch(6, "Sides of the die to unseat.", 1, 30)
    hit_points: int = switch(2, "Points for a hit.", 0, 10)
    broken_hit_points: int = switch(1, "Points for a hit that breaks the lance.", 0, 10)
    exposure_per_build: int = switch(1, "What a point of Build adds to the foe's aim.", 0, 10)
    seat_per_build: int = switch(2, "What a point of Build adds against unseating.", 0, 10)
    lance_strain: Literal["total", "without the tip", "bare stat"] = switch(
        "total", "Which Muscle strains a lance."
    )
    without_a_lance: Literal["broke in this bout", "none left"] = switch(
        "broke in this bout", "Who counts as lanceless when both fall on equal points."
    )

    jousts_a_day: int = switch(2, "The most jousts in one day.", 1, 64)
    half_finals_share_a_day: bool = switch(False, "Ride both half-finals on the same day.")
    crowd: int = switch(3, "Base crowd, and base dice of a bet, before the half-finals.", 0, 100)
    half_final_crowd: int = switch(5, "The same in a half-final.", 0, 100)
    final_crowd: int = switch(10, "The same in the final.", 0, 100)
    bets_start_at_3d10: bool = switch(False, "Bets keep the early rounds' base dice throughout.")
    bet_die: int = switch(10, "Sides of the dice of a bet.", 1, 100)
    renown_for_a_win: int = switch(1, "Renown for winning a joust.", 0, 10)

    maidens: int = switch(4, "How many maidens come.", 0, 16)
    maiden_die: int = switch(6, "Sides of a suitor's die.", 2, 100)
    maiden_per_renown: int = switch(2, "What a point of Renown adds to that die.", 0, 100)
    maidens_all_choose_at: int = switch(4, "Knights left when free maidens must choose.", 0, 121)
    maiden_multiplier: int = switch(3, "A maiden multiplies her knight's winnings by this.", 1, 100)

    training: int = switch(1, "What a day's training adds to a stat.", 0, 10)
    courting: int = switch(4, "What a day's courting adds to a maiden's next roll.", 0, 100)
    sharing_multiplier: int = switch(2, "Time with the crowd multiplies winnings by this.", 1, 100)
    blessing: int = switch(2, "What the services add to a stat for one joust.", 0, 10)
    resale_percent: int = switch(50, "What an item sells for, of its list price.", 0, 100)

    events: bool = switch(True, "Toss for an event each day.")
    event_days: int = switch(3, "The most days that an event lasts.", 1, 100)
    poison: int = switch(1, "Eye and Balance lost to Alcohol Poisoning.", 0, 10)
    dwarven_discount: int = switch(20, "Per cent off items marked dwarven.", 0, 100)
    elven_discount: int = switch(20, "Per cent off woods.", 0, 100)
    stampede_multiplier: int = switch(2, "A stampede multiplies steeds' prices by this.", 1, 100)
    dignitaries: int = switch(4, "What Foreign Dignitaries add to the crowd.", 0, 100)

    homelands: tuple[Name, ...] = switch(_CATALOGUE["homelands"], "One knight from each at most.")
    maiden_names: tuple[Name, ...] = switch(_CATALOGUE["maiden_names"], "What maidens are called.")
    stances: Annotated[dict[Name, Traits], Field(max_length=8)] = switch(
        _CATALOGUE["stances"], "The stances. The first is the neutral one."
    )
    woods: Catalogue = switch(
        _CATALOGUE["woods"],
        "Lance woods. Any item has a price, and may have balance, build, eye, muscle, protection,"
        " endurance, seat (against unseating) and dwarven (the caravan discounts it).",
    )
    tips: Catalogue = switch(_CATALOGUE["tips"], "Lance tips.")
    armours: Catalogue = switch(_CATALOGUE["armours"], "Armours.")
    steeds: Catalogue = switch(_CATALOGUE["steeds"], "Steeds.")
    artifacts: Catalogue = switch(_CATALOGUE["artifacts"], "Magical items.")

    def purse_of(self, wealth: int) -> int:
        return self.purse + self.ducats_per_wealth * wealth

    @field_validator("third_place")
    @classmethod
    def _no_third_place(cls, wanted: bool) -> bool:
        if wanted:
            raise ValueError("Kingdom has no joust for third place")
        return wanted

    @model_validator(mode="after")
    def _enough_for_the_maidens(self) -> Self:
        for name, names in (("homelands", self.homelands), ("maiden_names", self.maiden_names)):
            if len(set(names)) < max(len(names), self.maidens, 1):
                raise ValueError(f"{name} needs a different name for each maiden, and none twice")
        return self
