"""A tourney: one field through a programme of events, with its wounds and its honours."""

import re
from collections.abc import Collection, Mapping, Sequence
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
from tiltyard.engine.schedule import Rounds
from tiltyard.engine.tournament import Plans
from tiltyard.errors import Refused
from tiltyard.rulesets.pendragon import events
from tiltyard.rulesets.pendragon.checks import CRITICAL, SUCCESS
from tiltyard.rulesets.pendragon.contests import contest_for
from tiltyard.rulesets.pendragon.duel import Fight
from tiltyard.rulesets.pendragon.honours import Honours, favourites, placings, roll_of_honour, title
from tiltyard.rulesets.pendragon.house import COMBATS, EventName, Glory, House
from tiltyard.rulesets.pendragon.knight import GLORY, Knight, check_entry, enters, lacking, unready
from tiltyard.rulesets.pendragon.melee import Melee, same_team
from tiltyard.text import listing, quote

AnySchedule = Annotated[
    Knockout | RoundRobin | Gauntlet | Melee, pydantic.Field(discriminator="kind")
]


@lru_cache(maxsize=64)
def _terms(house: House, event: EventName) -> House:
    return house.changed({"event": event})


class Tourney(Tournament[Knight, House]):
    """A turn is a round of the event under way, or a wave of the melee."""

    schedule: AnySchedule = pydantic.Field(default_factory=lambda: Knockout([]))  # type: ignore[assignment]
    prizes = '"50 Glory"'
    carries = ("glory", "wounds")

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
        self._check(knights, self.house.events)
        for event in self.house.events:
            self._check_field(event)
        self.pairings = None if places is None else list(places)
        self.honours = {entrant: Honours([]) for entrant in self.sheets}
        for knight in knights:
            dice.tell(partial(self._presented, knight))
        self._open_event(dice)

    def _check(self, knights: Sequence[Knight], events: Sequence[EventName]) -> None:
        if faults := [
            f"{x.name}: {why}" for x in knights for why in unready(x, self.house, events)
        ]:
            raise Refused(*faults)

    def _check_field(self, event: EventName) -> None:
        knights = [one for one in self.sheets.values() if enters(one, self.house, event)]
        if len(knights) < 2 and len(self.house.events) > 1:
            absent = [one for one in self.sheets.values() if one not in knights]
            causes = [
                f"{x.name}: {why}" for x in absent for why in lacking(x, self.house, (event,))
            ]
            raise Refused(f"the {event} needs two entrants, and has {len(knights)}", *causes[:8])
        if event == "melee" and all(same_team(one.team, knights[0].team) for one in knights):
            raise Refused(f"a melee needs two teams or more, and all are in {knights[0].team}")

    def _presented(self, knight: Knight) -> events.Presented:
        held = [event for event in self.house.events if enters(knight, self.house, event)]
        needs = (x for event in held for x in knight.needs(self.house, event))
        shown = tuple((skill, knight.numbers[skill]) for skill in dict.fromkeys(needs))
        return events.Presented(knight.name, knight.player, knight.team * ("melee" in held), shown)

    def _field(self) -> list[Id]:
        return [entrant for entrant in self.sheets if entrant not in self.withdrawn]

    def _entry_list(self) -> list[Id]:
        if len(self.house.events) == 1 or self.edition == 1:
            return self._field()
        fit = (one for one in self._field() if not self.unfit(one))
        listed = [one for one in fit if enters(self.sheets[one], self.house, self.event)]
        has_challenger = (
            self.house.field != "gauntlet" or self.event == "melee" or self._challenger() in listed
        )
        return listed if len(listed) > 1 and has_challenger else []

    def _challenger(self) -> Id | None:
        return (self.pairings or [*self.sheets])[0]

    def _open_event(self, dice: Dice) -> None:
        names = self.names(self._entry_list())
        places: Sequence[Id | None] | None = self.pairings
        if not names:
            dice.tell(events.NotHeld(title(self.event)))
            self.schedule, self.pairs = Knockout([]), []
            return self.finish(dice)
        dice.tell(events.EventOpened(self.event, title(self.event)))
        if len(names) < len(self._field()):
            dice.tell(events.Listed(title(self.event), tuple(names.values())))
        if places and names.keys() != set(filter(None, places)):
            places = [one for one in places if one in names] + [x for x in names if x not in places]
        if self.event == "melee":
            self.schedule = Melee([*names], teams={one: self.sheets[one].team for one in names})
        else:
            self.schedule = self.draw(names, dice, places)
        return self.call(dice)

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
        held = bool(self.schedule.entrants)
        winner = self.schedule.leader(self.withdrawn) if held else ""
        places = placings(self.schedule, self.withdrawn)
        for entrant, honours in self.honours.items():
            honours.places.append(places.get(entrant))
        if isinstance(self.schedule, Melee):
            self._end_melee(self.schedule, winner, dice)
        elif held and len(self.house.events) > 1:
            dice.tell(events.EventWon(title(self.event), self.name(winner)))
        if self._goes_on():
            if held and self.house.glory != Glory():
                dice.tell(lambda: Posted(self._roll_of_honour()))
            self.earlier.append(self.schedule)
            self._open_event(dice)
            return
        self.champion = winner if len(self.house.events) == 1 else self._ranked()[0]
        dice.tell(lambda: Posted(self._roll_of_honour()))
        if darlings := favourites(self.honours):
            cheers = self.honours[darlings[0]]
            names = tuple(map(self.name, darlings))
            dice.tell(events.Favoured(names, cheers.criticals, cheers.successes))
        if to_copy := self._to_copy_back():
            dice.tell(Posted(to_copy))
        dice.tell(Crowned(self.name(self.champion)))

    def _goes_on(self) -> bool:
        """Whether there is another event, and a field for it."""
        if self.house.field == "gauntlet" and self._challenger() in self.withdrawn:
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
        self._check([sheet], self.house.events[len(self.earlier) :])
        if entrant in self.schedule.entrants:
            check_entry([sheet], self.house, (self.event,))
        super().correct(entrant, sheet)
        if isinstance(self.schedule, Melee) and entrant in self.schedule.entrants:
            self.schedule.teams[entrant] = sheet.team

    def admit(self, entrant: Id, sheet: Knight, dice: Dice) -> None:
        """In a programme, one who finds no bye in this event joins the next."""
        self._check([sheet], self.house.events[len(self.earlier) :])
        self.honours[entrant] = Honours([None] * len(self.earlier))
        dice.tell(self._presented(sheet))
        try:
            check_entry([sheet], self.house, (self.event,))
            if enters(sheet, self.house, self.event) or len(self.house.events) == 1:
                super().admit(entrant, sheet, dice)
        except Refused:
            later = self.house.events[len(self.earlier) + 1 :]
            if not any(enters(sheet, self.house, event) for event in later):
                raise

    def amend(self, house: House) -> None:
        begun = len(self.earlier) + 1
        if house.events[:begun] != self.house.events[:begun]:
            raise Refused(f"the events so far are {listing(self.house.events[:begun])}; they stay")
        super().amend(house)
        fighting = [
            self.sheets[one] for one in self.schedule.remaining() if one not in self.withdrawn
        ]
        check_entry(fighting, house, (self.event,))
        for event in house.events[begun:]:
            self._check_field(event)

    def gift(self, words: str) -> tuple[Mapping[str, Any], Mapping[str, str]]:
        if not (found := re.fullmatch(r"(?i)\+?([0-9,]{1,9}) ?glory", words)):
            raise Refused(
                f"can't read {quote(words)}; give such as {self.prizes}, or correct the sheet"
            )
        return {}, {GLORY: found[1]}

    def for_a_sequel(self, entrant: Id, entered: Knight, carry: Collection[str]) -> Knight:
        knight = self.sheets[entrant]
        glory = knight.glory + self.honours[entrant].glory(self.house)
        return knight.changed(
            glory=glory * ("glory" in carry), wounds=knight.wounds * ("wounds" in carry)
        )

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

    def team_of(self, entrant: Id) -> str:
        return self.sheets[entrant].team

    def schedules(self) -> list[tuple[str, Rounds]]:
        if len(self.house.events) == 1:
            return super().schedules()
        held = zip(self.house.events, [*self.earlier, self.schedule], strict=False)
        return [(title(event), schedule) for event, schedule in held if schedule.rounds]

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

    def _to_copy_back(self) -> Table | None:
        """What the tourney leaves on each character's own sheet."""
        rows: list[tuple[str, ...]] = []
        for entrant, knight in self.sheets.items():
            if (won := self.honours[entrant].glory(self.house)) or knight.wounds or knight.glory:
                left = (
                    f"{knight.hit_points - knight.wounds} of {knight.hit_points}"
                    if knight.has_hit_points
                    else ""
                )
                rows.append(
                    (knight.name, f"+{won:,}", f"{knight.glory + won:,}", str(knight.wounds), left)
                )
        head: tuple[str, ...] = (
            "Name",
            "Glory won",
            "With prizes and earlier tourneys",
            "Wounds",
            "Hit points",
        )
        if not any(knight.glory for knight in self.sheets.values()):
            head, rows = (*head[:2], *head[3:]), [(*row[:2], *row[3:]) for row in rows]
        return Table("To copy back to the sheets", head, tuple(rows)) if rows else None

    def _ranked(self) -> list[Id]:
        def rank(entrant: Id) -> Any:
            honours = self.honours[entrant].rank(self.house)
            return entrant != self.champion, entrant in self.withdrawn, honours

        return sorted(self.honours, key=rank)

    def _roll_of_honour(self) -> Table:
        ranked = {self.name(one): self.honours[one] for one in self._ranked()}
        return roll_of_honour(ranked, self.house)
