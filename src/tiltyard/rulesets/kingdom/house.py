"""Kingdom's switches, numbers and catalogue."""

import tomllib
from collections.abc import Mapping
from functools import cached_property
from importlib.resources import files
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from tiltyard.engine import HouseRules, switch
from tiltyard.engine.house import as_list, merge
from tiltyard.rulesets.kingdom.entries import Happening, Item, Name, Traits
from tiltyard.text import fold

__all__ = ["CATALOGUE", "House", "Item", "Traits"]

CATALOGUE = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))

Catalogue = Annotated[dict[Name, Item], Field(max_length=100)]
Names = Annotated[tuple[Name, ...], BeforeValidator(as_list)]


_NO_EVENT = Happening.model_construct()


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
    event_days: int = switch(3, "The most days that an event lasts, unless it has its own.", 1, 100)
    poison: int = switch(1, "Eye and Balance lost to Alcohol Poisoning.", 0, 10)
    dwarven_discount: int = switch(20, "Per cent off items marked dwarven.", 0, 100)
    elven_discount: int = switch(20, "Per cent off woods.", 0, 100)
    stampede_multiplier: int = switch(2, "A stampede multiplies steeds' prices by this.", 1, 100)
    dignitaries: int = switch(4, "What Foreign Dignitaries add to the crowd.", 0, 100)

    homelands: tuple[Name, ...] = switch(CATALOGUE["homelands"], "One knight from each at most.")
    maiden_names: tuple[Name, ...] = switch(CATALOGUE["maiden_names"], "What maidens are called.")
    named_maidens: Names = switch((), "The first maidens' full names, in the order they come.")
    stances: Annotated[dict[Name, Traits], Field(max_length=8)] = switch(
        CATALOGUE["stances"], "The stances. The first is the neutral one."
    )
    woods: Catalogue = switch(
        CATALOGUE["woods"],
        "Lance woods. Any item has a price, and may have balance, build, eye, muscle, protection,"
        " endurance, seat (against unseating) and dwarven (the caravan discounts it).",
    )
    tips: Catalogue = switch(CATALOGUE["tips"], "Lance tips.")
    armours: Catalogue = switch(CATALOGUE["armours"], "Armours.")
    steeds: Catalogue = switch(CATALOGUE["steeds"], "Steeds.")
    artifacts: Catalogue = switch(
        CATALOGUE["artifacts"], "Magical items. A one_off is neither for sale nor a maiden's gift."
    )
    day_events: Annotated[dict[Name, Happening], Field(max_length=100)] = switch(
        CATALOGUE["day_events"],
        "Events. Any may have an item's modifiers and poisons (for all, or after some actions),"
        " bars (actions), percent_off and times_price (by kind of ware), on_sale, crowd, days,"
        " gm_only (never drawn by lot) and words.",
    )

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """`events` is a switch, so a table under that name can only mean `day_events`."""
        if isinstance(table := changes.get("events"), Mapping):
            changes = merge({**changes, "events": None}, {"day_events": table})
        return super().changed(changes)

    @cached_property
    def event_lots(self) -> tuple[str, ...]:
        """The events that a day's toss may begin."""
        return tuple(x for x, one in self.day_events.items() if self.events and not one.gm_only)

    def happening(self, event: str | None) -> Happening:
        return self.day_events[event] if event else _NO_EVENT

    def amount(self, given: int | str) -> int:
        """An event's number, for which it may name a house rule."""
        return given if isinstance(given, int) else int(getattr(self, given))

    def common_artifacts(self) -> list[str]:
        return [name for name, item in self.artifacts.items() if not item.one_off]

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
        if len(set(map(fold, self.named_maidens))) < len(self.named_maidens):
            raise ValueError("named_maidens gives a name twice")
        if (named := len(self.named_maidens)) > self.maidens:
            raise ValueError(f"{named} maidens are named and {self.maidens} come; raise maidens")
        return self

    @model_validator(mode="after")
    def _fit_to_ride_with(self) -> Self:
        for name in ("stances", "woods", "armours", "steeds"):
            if not getattr(self, name):
                raise ValueError(f"nobody can joust without {name}; keep or add at least one")
        for catalogue in (self.woods, self.tips, self.armours, self.steeds):
            for name in (name for name, item in catalogue.items() if item.one_off):
                raise ValueError(f"{name} is no magical item, so it can't be a one_off")
        return self
