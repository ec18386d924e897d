"""A tourney: one field through a programme of events, with its wounds and its honours."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Annotated, Any

import pydantic

from tiltyard.dice import Dice
from tiltyard.engine import (
    Contest,
    Fixture,
    Gauntlet,
    Id,
    Knockout,
    MenuItem,
    NewId,
    Pair,
    Position,
    RoundRobin,
    Table,
    Tournament,
)
from tiltyard.engine.events import Crowned, Posted
from tiltyard.engine.schedule import draw
from tiltyard.engine.tournament import Plans
from tiltyard.errors import Refused
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import CRITICAL, SUCCESS
from tiltyard.rulesets.pendragon.contests import contest_for
from tiltyard.rulesets.pendragon.duel import Fight
from tiltyard.rulesets.pendragon.honours import Honours, favourites, placings, roll_of_honour, title
from tiltyard.rulesets.pendragon.house import COMBATS, EventName, House
from tiltyard.rulesets.pendragon.knight import Knight, check_entry
from tiltyard.rulesets.pendragon.melee import Melee, same_team

AnySchedule = Annotated[
    Knockout | RoundRobin | Gauntlet | Melee, pydantic.Field(discriminator="kind")
]


@lru_cache(maxsize=64)
def _terms(house: House, event: EventName) -> House:
    return house.changed({"event": event})


class Tourney(Tournament[Knight, House]):
    """A turn is a round of the event under way, or a wave of the melee."""

    schedule: AnySchedule = pydantic.Field(default_factory=lambda: Knockout([]))  # type: ignore[assignment]
    earlier: list[AnySchedule] = pydantic.Field(default_factory=list)  # the events before this
    pairings: list[Id | None] | None = None  # the GM's, in place of a draw
    honours: dict[Id, Honours] = pydantic.Field(default_factory=dict)

    @property
    def event(self) -> EventName:
        return self.house.events[len(self.earlier)]

    @property
    def carries_over(self) -> bool:
        wounding = self.event in COMBATS and self.house.wounds_carry_over
        return wounding or self.event == "melee" or len(self.house.events) > 1

    # The programme

    def open(self, dice: Dice, places: Sequence[Id | None] | None = None) -> None:
        knights = list(self.sheets.values())
        check_entry(knights, self.house, self.house.events)
        if "melee" in self.house.events and all(
            same_team(k.team, knights[0].team) for k in knights
        ):
            raise Refused(f"a melee needs two teams or more, and all are in {knights[0].team}")
        self.pairings = None if places is None else list(places)
        self.honours = {entrant: Honours([]) for entrant in self.sheets}
        for knight in knights:
            dice.tell(partial(self._presented, knight))
        self._open_event(dice)

    def _presented(self, knight: Knight) -> events.Presented:
        needs = (x for event in self.house.events for x in knight.needs(self.house, event))
        shown = tuple((skill, knight.numbers[skill]) for skill in dict.fromkeys(needs))
        team = knight.team if "melee" in self.house.events else ""
        return events.Presented(knight.name, knight.player, team, shown)

    def _field(self) -> list[Id]:
        return [entrant for entrant in self.sheets if entrant not in self.withdrawn]

    def _open_event(self, dice: Dice) -> None:
        dice.tell(events.EventOpened(self.event, title(self.event)))
        names, places = self.names(self._field()), self.pairings
        if places and any(one in self.withdrawn for one in places):
            places = [entrant for entrant in places if entrant in names]
        if self.event == "melee":
            self.schedule = Melee(
                [*names], teams={entrant: self.sheets[entrant].team for entrant in names}
            )
        else:
            self.schedule = draw(self.house.field, names, dice, places)
        self.call(dice)

    def call(self, dice: Dice) -> None:
        resting: list[Id] = []
        if isinstance(self.schedule, Melee):
            unfit = [entrant for entrant in self.sheets if self.unfit(entrant)]
            resting = self.schedule.wave(dice, self.names(), unfit)
        super().call(dice)
        if resting:
            dice.tell(events.Rested(tuple(map(self.name, resting))))

    def finish(self, dice: Dice) -> None:
        """End the event, and open the next or call the roll of honour."""
        winner = self.schedule.leader(self.withdrawn)
        places = placings(self.schedule, self.withdrawn)
        for entrant, honours in self.honours.items():
            honours.places.append(places.get(entrant))
        if isinstance(self.schedule, Melee):
            self._end_melee(self.schedule, winner, dice)
        elif len(self.house.events) > 1:
            dice.tell(events.EventWon(title(self.event), self.name(winner)))
        if self._goes_on():
            self.earlier.append(self.schedule)
            self._open_event(dice)
            return
        self.champion = winner if len(self.house.events) == 1 else self._ranked()[0]
        dice.tell(lambda: Posted(self._roll_of_honour()))
        if darlings := favourites(self.honours):
            cheers = self.honours[darlings[0]]
            names = tuple(map(self.name, darlings))
            dice.tell(events.Favoured(names, cheers.criticals, cheers.successes))
        dice.tell(Crowned(self.name(self.champion)))

    def _goes_on(self) -> bool:
        """Whether there is another event, and a field for it."""
        if (
            self.house.field == "gauntlet"
            and (self.pairings or [*self.sheets])[0] in self.withdrawn
        ):
            return False
        return len(self.earlier) + 1 < len(self.house.events) and len(self._field()) > 1

    def _end_melee(self, melee: Melee, winner: Id, dice: Dice) -> None:
        dice.tell(events.FieldHeld(melee.team(winner), tuple(map(self.name, melee.remaining()))))
        if not self.house.wounds_carry_over:
            for entrant, wounds in melee.wounds.items():
                self._set_wounds(entrant, max(self.sheets[entrant].wounds - wounds, 0))

    # Matches

    def contest(self, pair: Pair, plans: Plans | None = None) -> Contest[Knight, House, Any]:
        first, second = (self.planned(entrant, plans or {}) for entrant in pair)
        return contest_for(first, second, _terms(self.house, self.event))

    def settle(self, pair: Pair, end: Position, dice: Dice) -> None:
        super().settle(pair, end, dice)
        if not isinstance(end.state, Fight):
            return
        for entrant, grade, wounds in zip(pair, end.state.showmanship, end.counts, strict=True):
            self.honours[entrant].criticals += grade == CRITICAL
            self.honours[entrant].successes += grade == SUCCESS
            if isinstance(self.schedule, Melee):
                self.schedule.wounds[entrant] += wounds - self.sheets[entrant].wounds
            if self.house.wounds_carry_over or self.event == "melee":
                self._set_wounds(entrant, wounds)

    def _set_wounds(self, entrant: Id, wounds: int) -> None:
        if wounds != self.sheets[entrant].wounds:
            self.sheets[entrant] = self.sheets[entrant].changed(wounds=wounds)

    def unfit(self, entrant: Id) -> str | None:
        unconscious = self.sheets[entrant].is_unconscious(self.house)
        return super().unfit(entrant) or ("lies unconscious" if unconscious else None)

    def correct(self, entrant: Id, sheet: Knight) -> None:
        check_entry([sheet], self.house, self.house.events[len(self.earlier) :])
        super().correct(entrant, sheet)
        if isinstance(self.schedule, Melee) and entrant in self.schedule.entrants:
            self.schedule.teams[entrant] = sheet.team

    def substitute(self, old: Id, new: Id) -> None:
        super().substitute(old, new)
        self.honours[new] = Honours([None] * len(self.earlier))
        self.pairings = self.pairings and [new if one == old else one for one in self.pairings]

    def change_ids(self, new: NewId) -> None:
        self.earlier = [schedule.with_ids(new) for schedule in self.earlier]
        self.honours = {new(entrant): one for entrant, one in self.honours.items()}
        self.pairings = self.pairings and [one and new(one) for one in self.pairings]
        super().change_ids(new)

    # Orders

    def called(self) -> list[Id]:
        """A game of skill has no choices, and the unconscious make none."""
        fighters = super().called() if self.event in COMBATS else []
        return [entrant for entrant in fighters if not self.unfit(entrant)]

    def menu(self, entrant: Id) -> list[MenuItem]:
        return super().menu(entrant) if self.event in COMBATS else []

    # How it stands

    def _named(self, event: EventName, stage: str) -> str:
        return f"{title(event)}: {stage}" if len(self.house.events) > 1 else stage

    def stage(self) -> str:
        return self._named(self.event, super().stage() if self.schedule.rounds else "Unopposed")

    def remaining(self) -> list[Id]:
        """In a programme the whole field has a part until the end."""
        return self._field() if len(self.house.events) > 1 else super().remaining()

    def fixtures(self) -> list[Fixture]:
        if len(self.house.events) == 1:
            return super().fixtures()
        return [
            replace(one, round=self._named(event, one.round))
            for event, schedule in zip(
                self.house.events, [*self.earlier, self.schedule], strict=False
            )
            for one in schedule.fixtures()
        ]

    def boards(self) -> list[Table]:
        boards = super().boards()
        hurt = tuple(
            (
                one.name,
                f"{one.hit_points - one.wounds} of {one.hit_points}",
                self.unfit(entrant) or "",
            )
            for entrant, one in self.sheets.items()
            if one.wounds and one.has_hit_points
        )
        if hurt:
            boards.append(Table("The wounded", ("Name", "Hit points", "State"), hurt))
        if self.earlier or self.champion:
            boards.append(self._roll_of_honour())
        return boards

    def _ranked(self) -> list[Id]:
        def rank(entrant: Id) -> Any:
            honours = self.honours[entrant].rank(self.house)
            return entrant != self.champion, entrant in self.withdrawn, honours

        return sorted(self.honours, key=rank)

    def _roll_of_honour(self) -> Table:
        ranked = {self.name(one): self.honours[one] for one in self._ranked()}
        return roll_of_honour(ranked, self.house)
