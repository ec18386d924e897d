"""The fight, phase by phase."""

import re
from collections.abc import Hashable, Mapping
from functools import cache, partial

from tiltyard.dice import D20, Counter, Dice, Roll
from tiltyard.engine import Choices, Contest, Position, Question, Verdict
from tiltyard.errors import Refused
from tiltyard.rulesets.spearfall import events
from tiltyard.rulesets.spearfall.corner import Corner, corner_of
from tiltyard.rulesets.spearfall.features import higher, roll_d20
from tiltyard.rulesets.spearfall.fighter import (
    COUNTERATTACK,
    NOBODY,
    STANCE,
    Fighter,
)
from tiltyard.rulesets.spearfall.house import House
from tiltyard.rulesets.spearfall.likeness import hubs, likeness
from tiltyard.rulesets.spearfall.questions import ordered, question
from tiltyard.rulesets.spearfall.readings import CRITICAL_HIT, DODGED, HIT, MISS, PARRIED
from tiltyard.rulesets.spearfall.state import (
    CHEERING,
    FAVOURS,
    NEUTRAL,
    Blow,
    Coaching,
    Footing,
    Phase,
    Ring,
)
from tiltyard.text import look_up, plural, quote, whole_number


@cache
def _afresh(phase: Phase, first: int, second: int) -> Ring:
    """A phase before the approach, when nothing is left in force but each side's favour."""
    return Ring(phase, (Footing(first), Footing(second)))


class Fight(Contest[Fighter, House, Ring]):
    title = "Fight"
    keeps_solution = True

    def __init__(
        self, first: Fighter, second: Fighter, house: House, teams: tuple[str, str] = ("", "")
    ) -> None:
        super().__init__(first, second, house)
        self.corners = (corner_of(first, house, teams[0]), corner_of(second, house, teams[1]))
        self.attack_of = cache(Corner.attack)
        self.counters = (Counter(0, house.points_to_win),) * 2
        self.tie_breaks = [Roll(one.entrant, "initiative tie-break", D20) for one in self.corners]
        self.first_phase: Phase = "crowd" if first.team or second.team else "approach"

    def on_orders(self) -> "Fight":
        if any(self.free) or self.sheets[0].plays_best or self.sheets[1].plays_best:
            return self
        return _OnOrders(*self.sheets, self.house)

    def ask(self, state: Ring, side: int) -> Question | None:
        return question(self.corners[side], state, side)

    def standing(self, state: Ring, side: int) -> str | None:
        return None if self.sheets[side].plays_best else ordered(self.corners[side], state, side)

    def hubs(self, state: Ring) -> tuple[Ring, ...]:
        return hubs(state)

    def likeness(self, state: Ring) -> Hashable:
        return likeness(self.corners, state)

    def start(self) -> Ring:
        return _afresh(self.first_phase, NEUTRAL, NEUTRAL)

    def opening(self, dice: Dice) -> Ring:
        first, second = (tuple(mate.name for mate in one.team) for one in self.sheets)
        goal = plural(self.house.points_to_win, "point")
        dice.tell(events.Squared(*self.names, goal, (first, second)))
        return self.start()

    def is_pass(self, state: Ring) -> bool:
        return state.phase == "attack"

    def heading(self, position: Position) -> str:
        opens = position.state.phase == self.first_phase
        return f"Exchange {sum(position.counts) + 1}" if opens else ""

    def step(self, state: Ring, choices: Choices, dice: Dice) -> Ring | Verdict:
        """A side that was not asked follows its standing orders."""
        return _PHASES[state.phase](self, state, choices, dice)

    # Before blows are struck

    def _crowd(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        favours = [footing.favour for footing in state.footings]
        for side, corner in enumerate(self.corners):
            if (teammate := choices[side] or ordered(corner, state, side)) != NOBODY:
                favours[side] = dice.shared(corner.rally, teammate, favours[side])
        return _afresh("coaching", *favours)

    def _coaching(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        coaching = [Coaching(), Coaching()]
        for side, corner in enumerate(self.corners):
            if (lesson := choices[side] or ordered(corner, state, side)) != NOBODY:
                coaching[side] = dice.shared(corner.coach, *lesson.split(": "))
        return Ring("approach", state.footings, coaching=(coaching[0], coaching[1]))

    def _approach(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        corners, footings, coaching = self.corners, state.footings, state.coaching
        first, inspired = dice.shared(corners[0].approach, choices[0], coaching[0], footings[0])
        second, also = dice.shared(corners[1].approach, choices[1], coaching[1], footings[1])
        return Ring("stance", (first, second), (inspired, also))

    def _stance(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        footings = []
        for corner, choice, footing in zip(self.corners, choices, state.footings, strict=True):
            stance = choice or corner.orders[STANCE]
            footings.append(Footing(footing.favour, footing.approach, stance))
            dice.tell(partial(self._stance_taken, corner.name, stance))
        return Ring("initiative", (footings[0], footings[1]), state.inspired)

    def _stance_taken(self, fighter: str, stance: str) -> events.StanceTaken:
        return events.StanceTaken(stance, fighter, str(self.house.stances[stance]))

    def _initiative(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        return self._seize(state, self._quicker(state, dice), dice)

    def _quicker(self, state: Ring, dice: Dice) -> int | None:
        (first, second), inspired = state.footings, state.inspired
        ours, theirs = self.corners
        rolls = (
            ours.initiative_roll(first, inspired[0], second),
            theirs.initiative_roll(second, inspired[1], first),
        )
        return higher(dice, rolls, (ours.on_initiative, theirs.on_initiative))

    def _tie(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        return self._seize(state, dice.higher(*self.tie_breaks), dice)

    def _seize(self, state: Ring, winner: int | None, dice: Dice) -> Ring:
        if winner is None:
            dice.tell(events.Tied())
            return Ring("tie", state.footings, state.inspired)
        dice.tell(lambda: events.Seized(self.names[winner], self.names[1 - winner]))
        return Ring("attack", state.footings, state.inspired, winner)

    # The exchange of blows

    def _attack(self, state: Ring, choices: Choices, dice: Dice) -> Ring | Verdict:
        side, footings = state.striker, state.footings
        striker, target = self.corners[side], self.corners[1 - side]
        roll, read = self.attack_of(striker, footings[side], target, footings[1 - side])
        blow = roll_d20(dice, roll, striker.on_attack, read)
        dice.tell(lambda: events.Swung(blow.word, striker.name, target.name))
        if blow.total is not None:
            return state._replace(phase="defence", blow=blow)
        if blow.word == MISS:
            return state._replace(phase="counter")
        return self._land(state, blow, dice)

    def _defence(self, state: Ring, choices: Choices, dice: Dice) -> Ring | Verdict:
        side = 1 - state.striker
        blow = self.corners[side].defend(dice, choices[side], state.footings[side], state.blow)
        return self._land(state, blow, dice)

    def _counter(self, state: Ring, choices: Choices, dice: Dice) -> Ring:
        side = 1 - state.striker
        answer = choices[side] or self.corners[side].orders[COUNTERATTACK]
        dice.tell(lambda: events.Countered(answer, self.names[side], self.names[1 - side]))
        if answer == "yes":
            return Ring("attack", state.footings, state.inspired, side)
        return Ring("initiative", state.footings, state.inspired)

    def _land(self, state: Ring, blow: Blow, dice: Dice) -> Ring | Verdict:
        """What comes of a hit, once any defence has been tried."""
        if blow.word == PARRIED:
            return Ring("initiative", state.footings, state.inspired)
        favours = (state.footings[0].favour, state.footings[1].favour)
        if blow.word == DODGED:
            return _afresh("approach", *favours)
        return self._hit(dice, state.striker, favours, blow.word == CRITICAL_HIT)

    def _hit(
        self, dice: Dice, side: int, favours: tuple[int, int], critical: bool
    ) -> Ring | Verdict:
        return dice.part(self._score, side, favours, critical)

    def _score(
        self, dice: Dice, side: int, favours: tuple[int, int], critical: bool
    ) -> Ring | Verdict:
        striker, struck = self.corners[side], self.corners[1 - side]
        won = dice.count(side, 1, lambda _, __, now: events.Landed(striker.name, struck.name, now))
        raised, theirs = striker.sway(dice, favours[side], 1), favours[1 - side]
        if theirs == CHEERING:
            theirs = struck.sway(dice, theirs, -1)
        after = _afresh(self.first_phase, *((theirs, raised) if side else (raised, theirs)))
        if won:
            return Verdict(side, "points", after)
        if critical and not dice.shared(struck.stays_up, theirs):
            return Verdict(side, "knockout", after)
        return after

    # How it stands

    def score(self, state: Ring, side: int, count: int) -> str:
        return f"{plural(count, 'point')}, crowd {FAVOURS[state.footings[side].favour]}"

    def place(self, facts: Mapping[str, str]) -> Position:
        """The start of an exchange, from points=2-1 and favour=cheering-neutral."""
        both = {"points": "0-0", "favour": "neutral-neutral"}
        for typed, text in facts.items():
            name = look_up("part of a position", typed, both, {"favor": "favour"})
            if len(re.split("[-,:]", text)) != 2:
                raise Refused(f"{name} is {quote(text)}; give both sides', as in {both[name]}")
            both[name] = text
        points, favours = (re.split("[-,:]", text) for text in both.values())
        levels = {word: favour for favour, word in FAVOURS.items()}
        crowd = (levels[look_up("favour", word, levels)] for word in favours)
        first, second = (whole_number(one, 0, self.house.points_to_win - 1) for one in points)
        return Position(_afresh(self.first_phase, *crowd), (first, second))


class _OnOrders(Fight):
    """The same fight in fewer positions, for odds: nobody is asked, and nothing is told."""

    def ask(self, state: Ring, side: int) -> None:
        return None

    def step(self, state: Ring, choices: Choices, dice: Dice) -> Ring | Verdict:
        phase, footings, inspired, side, blow, _ = state
        match phase:
            case "attack":
                striker, target = self.corners[side], self.corners[1 - side]
                roll, read = self.attack_of(striker, footings[side], target, footings[1 - side])
                blow = dice.shared(target.meet, roll, striker.on_attack, read, footings[1 - side])
                if blow.word == MISS:
                    return self._counter(state, choices, dice)
                return self._land(state, blow, dice)
            case "initiative":
                if (quicker := self._quicker(state, dice)) is None:
                    quicker = int(dice.heads("", ""))  # bare d20s until they differ are a coin
                return Ring("attack", footings, inspired, quicker)
            case "approach":
                return self._stance(self._approach(state, choices, dice), choices, dice)
            case "score":
                favours = footings[0].favour, footings[1].favour
                return self._score(dice, side, favours, blow.word == CRITICAL_HIT)
        return super().step(state, choices, dice)

    def _hit(self, dice: Dice, side: int, favours: tuple[int, int], critical: bool) -> Ring:
        return _scoring(side, favours, critical)


@cache
def _scoring(side: int, favours: tuple[int, int], critical: bool) -> Ring:
    """One position for a hit, whatever stances it was struck from."""
    blow = Blow(CRITICAL_HIT if critical else HIT)
    return _afresh("score", *favours)._replace(striker=side, blow=blow)


_PHASES = {
    "crowd": Fight._crowd,
    "coaching": Fight._coaching,
    "approach": Fight._approach,
    "stance": Fight._stance,
    "initiative": Fight._initiative,
    "tie": Fight._tie,
    "attack": Fight._attack,
    "defence": Fight._defence,
    "counter": Fight._counter,
}
