"""A tourney: one field through a programme of events, with its wounds and its honours."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

import pydantic

from tiltyard.dice import Dice
from tiltyard.engine import (
    Contest,
    Fixture,
    Gauntlet,
    Knockout,
    Pair,
    Position,
    Question,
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
    pairings: list[str | None] | None = None  # the GM's, in place of a draw
    honours: dict[str, Honours] = pydantic.Field(default_factory=dict)

    @property
    def event(self) -> EventName:
        return self.house.events[len(self.earlier)]

    @property
    def carries_over(self) -> bool:
        wounding = self.event in COMBATS and self.house.wounds_carry_over
        return wounding or self.event == "melee" or len(self.house.events) > 1

    # The programme

    def open(self, dice: Dice, places: Sequence[str | None] | None = None) -> None:
        knights = list(self.sheets.values())
        check_entry(knights, self.house, self.house.events)
        if "melee" in self.house.events and all(
            same_team(k.team, knights[0].team) for k in knights
        ):
            raise Refused(f"a melee needs two teams or more, and all are in {knights[0].team}")
        self.pairings = None if places is None else list(places)
        self.honours = {name: Honours([]) for name in self.sheets}
        for knight in knights if dice.recording else ():
            needs = (x for event in self.house.events for x in knight.needs(self.house, event))
            shown = tuple((name, knight.numbers[name]) for name in dict.fromkeys(needs))
            team = knight.team if "melee" in self.house.events else ""
            dice.tell(events.Presented(knight.name, knight.player, team, shown))
        self._open_event(dice)

    def _field(self) -> list[str]:
        return [name for name in self.sheets if name not in self.withdrawn]

    def _open_event(self, dice: Dice) -> None:
        dice.tell(events.EventOpened(self.event, title(self.event)))
        names, places = self._field(), self.pairings
        if places and self.withdrawn:
            places = [name for name in places if name in names]
        if self.event == "melee":
            self.schedule = Melee([*names], teams={name: self.sheets[name].team for name in names})
        else:
            self.schedule = draw(self.house.field, names, dice, places)
        self.call(dice)

    def call(self, dice: Dice) -> None:
        resting: list[str] = []
        if isinstance(self.schedule, Melee):
            resting = self.schedule.wave(dice, [name for name in self.sheets if self.unfit(name)])
        super().call(dice)
        if resting:
            dice.tell(events.Rested(tuple(resting)))

    def finish(self, dice: Dice) -> None:
        """End the event, and open the next or call the roll of honour."""
        winner = self.schedule.leader(self.withdrawn)
        places = placings(self.schedule, self.withdrawn)
        for name, honours in self.honours.items():
            honours.places.append(places.get(name))
        if isinstance(self.schedule, Melee):
            self._end_melee(self.schedule, winner, dice)
        elif len(self.house.events) > 1:
            dice.tell(events.EventWon(title(self.event), winner))
        if self._goes_on():
            self.earlier.append(self.schedule)
            self._open_event(dice)
            return
        self.champion = winner if len(self.house.events) == 1 else self._ranked()[0]
        if not dice.recording:
            return
        dice.tell(Posted(self._roll_of_honour()))
        if darlings := favourites(self.honours):
            cheers = self.honours[darlings[0]]
            dice.tell(events.Favoured(tuple(darlings), cheers.criticals, cheers.successes))
        dice.tell(Crowned(self.champion))

    def _goes_on(self) -> bool:
        """Whether there is another event, and a field for it."""
        if (
            self.house.field == "gauntlet"
            and (self.pairings or [*self.sheets])[0] in self.withdrawn
        ):
            return False
        return len(self.earlier) + 1 < len(self.house.events) and len(self._field()) > 1

    def _end_melee(self, melee: Melee, winner: str, dice: Dice) -> None:
        dice.tell(events.FieldHeld(melee.team(winner), tuple(melee.remaining())))
        if not self.house.wounds_carry_over:
            for name, wounds in melee.wounds.items():
                self._set_wounds(name, max(self.sheets[name].wounds - wounds, 0))

    # Matches

    def contest(self, pair: Pair, plans: Plans | None = None) -> Contest[Knight, House, Any]:
        first, second = (self.entrant(name, plans or {}) for name in pair)
        return contest_for(first, second, _terms(self.house, self.event))

    def settle(self, pair: Pair, end: Position, dice: Dice) -> None:
        super().settle(pair, end, dice)
        if not isinstance(end.state, Fight):
            return
        for name, grade, wounds in zip(pair, end.state.showmanship, end.counts, strict=True):
            self.honours[name].criticals += grade == CRITICAL
            self.honours[name].successes += grade == SUCCESS
            if isinstance(self.schedule, Melee):
                self.schedule.wounds[name] += wounds - self.sheets[name].wounds
            if self.house.wounds_carry_over or self.event == "melee":
                self._set_wounds(name, wounds)

    def _set_wounds(self, name: str, wounds: int) -> None:
        if wounds != self.sheets[name].wounds:
            self.sheets[name] = self.sheets[name].changed(wounds=wounds)

    def unfit(self, name: str) -> str | None:
        unconscious = self.sheets[name].is_unconscious(self.house)
        return super().unfit(name) or ("lies unconscious" if unconscious else None)

    def substitute(self, name: str, sheet: Knight) -> None:
        check_entry([sheet], self.house, self.house.events[len(self.earlier) :])
        super().substitute(name, sheet)
        new = sheet.name
        for schedule in self.earlier:
            schedule.rename(name, new)
        self.honours = {new if old == name else old: one for old, one in self.honours.items()}
        self.pairings = self.pairings and [new if old == name else old for old in self.pairings]
        if isinstance(self.schedule, Melee) and new in self.schedule.teams:
            self.schedule.teams[new] = sheet.team

    # Orders

    def called(self) -> list[str]:
        """A game of skill has no choices, and the unconscious make none."""
        fighters = super().called() if self.event in COMBATS else []
        return [name for name in fighters if not self.unfit(name)]

    def menu(self, name: str) -> list[Question]:
        return super().menu(name) if self.event in COMBATS else []

    # How it stands

    def _named(self, event: EventName, stage: str) -> str:
        return f"{title(event)}: {stage}" if len(self.house.events) > 1 else stage

    def stage(self) -> str:
        return self._named(self.event, super().stage() if self.schedule.rounds else "Unopposed")

    def remaining(self) -> list[str]:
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
            (name, f"{one.hit_points - one.wounds} of {one.hit_points}", self.unfit(name) or "")
            for name, one in self.sheets.items()
            if one.wounds and one.has_hit_points
        )
        if hurt:
            boards.append(Table("The wounded", ("Name", "Hit points", "State"), hurt))
        if self.earlier or self.champion:
            boards.append(self._roll_of_honour())
        return boards

    def _ranked(self) -> list[str]:
        def rank(name: str) -> Any:
            honours = self.honours[name].rank(self.house)
            return name != self.champion, name in self.withdrawn, honours

        return sorted(self.honours, key=rank)

    def _roll_of_honour(self) -> Table:
        return roll_of_honour({name: self.honours[name] for name in self._ranked()}, self.house)
