"""The joust."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tiltyard.dice import NO_DICE, Dice, Modifiers, Pool, Roll, total
from tiltyard.engine import Choices, Clash, ClashRules, Position, Question, Verdict, judges_coin
from tiltyard.errors import Refused
from tiltyard.rulesets.kingdom.events import BoutBegan, Struck
from tiltyard.rulesets.kingdom.gear import effects
from tiltyard.rulesets.kingdom.house import House
from tiltyard.rulesets.kingdom.knight import Knight, Numbers, Rider, Sources, armoury, rider, summed
from tiltyard.rulesets.kingdom.plan import (
    BEST,
    PLAN_FIELDS,
    Fact,
    Plan,
    plan_in,
    plan_of,
    situation,
)
from tiltyard.text import look_up, plural, quote, whole_number

UNSEATING, POINTS, LANCES, MAIDEN = "unseating", "points", "lances", "maiden"
BOTH_FELL_POINTS, BOTH_FELL_LANCE = "both fell, points", "both fell, lance"


class Tilt(NamedTuple):
    """Where a joust stands between bouts."""

    bout: int = 0  # bouts ridden
    lead: int = 0  # the first knight's points less the second's
    broken: tuple[int, int] = (0, 0)
    scored: tuple[bool, bool] = (False, False)  # whether each has any points


class Shape(NamedTuple):
    lances: tuple[int, int]
    favoured: int | None  # the side with a maiden, if the other has none
    # Plans that ask more than the bout and who leads. Each has tables of its own.
    plans: tuple[Plan | None, Plan | None] = (None, None)
    minds_scoring: bool = False  # if not, `scored` is left as it is, and the tables stay small


class Blow(NamedTuple):
    hit: bool = False
    broke: bool = False
    unseats: bool = False


class Strike(NamedTuple):
    """Three comparisons: what the striker brings to each, and what it must exceed."""

    aim: Modifiers
    guard: Modifiers
    strain: Modifiers
    endurance: Modifiers
    force: Modifiers
    seat: Modifiers


def _times(factor: int, modifiers: Modifiers) -> Modifiers:
    if factor == 1 or not modifiers:
        return modifiers
    note = "" if factor == -1 else f" (x{factor})"
    return tuple((source + note, factor * value) for source, value in modifiers if factor)


class Lists(ClashRules):
    """The rules of a bout."""

    def __init__(self, house: House) -> None:
        self.house = house
        self.armoury = armoury(house)
        self.stances = {name: numbers for name, (_, numbers) in self.armoury.stances.items()}
        self.question = Question(
            "Stance", {name: effects(it) for name, it in house.stances.items()}
        )
        self.best = plan_of(house, None, None, None)  # the plan of one who gives no orders
        self.direct = (*range(len(self.stances)), -1)  # where the situation is the stance itself
        self.aim_die, self.guard_die = Pool(1, house.aim_die), Pool(1, house.guard_die)
        self.unseating_die = Pool(1, house.unseating_die)
        self.spans = (
            range(1 - house.aim_die, house.guard_die + 1),
            range(2),
            range(-house.unseating_die, 1),
        )

    def strike_of(self, striker: Rider, target: Rider) -> Strike:
        return Strike(
            aim=striker.eye + _times(self.house.exposure_per_build, target.build),
            guard=target.balance,
            strain=striker.strain + target.protection,
            endurance=striker.endurance,
            force=striker.muscle + _times(-1, target.protection),
            seat=_times(self.house.seat_per_build, target.build) + target.seat,
        )

    def strike(self, dice: Dice, who: str, foe: str, strike: Strike) -> Blow:
        aim = Roll(who, "to hit", self.aim_die, strike.aim)
        guard = Roll(foe, "to keep balance", self.guard_die, strike.guard, style="answer")
        if dice.higher(aim, guard) != 0:
            return Blow()
        strained = dice.beats(Roll(who, "lance strain", NO_DICE, strike.strain, strike.endurance))
        broke = strained and not dice.heads(who, "tails breaks the lance")
        unseats = dice.beats(Roll(who, "to unseat", self.unseating_die, strike.force, strike.seat))
        return Blow(True, broke, unseats)

    def points(self, blow: Blow) -> int:
        return self.house.broken_hit_points if blow.broke else self.house.hit_points * blow.hit

    def judge(self, dice: Dice, shape: Shape, state: Tilt, blows: Sequence[Blow]) -> Tilt | Verdict:
        first, second = blows
        lead = state.lead + self.points(first) - self.points(second)
        broken = (state.broken[0] + first.broke, state.broken[1] + second.broke)
        scored = state.scored
        if shape.minds_scoring:
            scored = (scored[0] or self.points(first) > 0, scored[1] or self.points(second) > 0)
        after = Tilt(state.bout + 1, lead, broken, scored)
        none_left = (broken[0] == shape.lances[0], broken[1] == shape.lances[1])
        if first.unseats != second.unseats:
            return Verdict(int(second.unseats), UNSEATING, after)
        if first.unseats:
            if lead:
                return Verdict(int(lead < 0), BOTH_FELL_POINTS, after)
            by_bout = self.house.without_a_lance == "broke in this bout"
            lanceless = (first.broke, second.broke) if by_bout else none_left
            if lanceless[0] != lanceless[1]:
                return Verdict(int(lanceless[0]), BOTH_FELL_LANCE, after)
        elif after.bout < self.house.bouts and not any(none_left):
            return after
        elif lead:
            return Verdict(
                int(lead < 0), POINTS if after.bout == self.house.bouts else LANCES, after
            )
        if shape.favoured is not None:
            return Verdict(shape.favoured, MAIDEN, after)
        return judges_coin(dice, after)

    # The same rules on bare numbers, for the solver's tables.

    def margins(self, striker: Sequence[int], target: Sequence[int]) -> Numbers:
        strike = self.strike_of(*(rider((("", tuple(side)),)) for side in (striker, target)))
        return tuple(total(a) - total(b) for a, b in zip(strike[::2], strike[1::2], strict=True))

    def blow(self, dice: Dice, margins: Sequence[int]) -> Blow:
        aim, strain, force = ((("", margin),) for margin in margins)
        return self.strike(dice, "", "", Strike(aim, (), strain, (), force, ()))

    def posture(self, state: Tilt, side: int) -> int:
        return state.broken[side]

    def situation(self, shape: Shape, state: Tilt, side: int) -> int:
        lead = -state.lead if side else state.lead
        if not (plan := shape.plans[side]):
            return situation(state.bout, lead)
        facts = []
        for one in (0, 1):
            last = shape.lances[one] - state.broken[one] == 1
            facts += [
                Fact("last lance", one != side, last),
                Fact("broken", one != side, state.broken[one] > 0),
                Fact("scored", one != side, state.scored[one]),
            ]
        return [*self.stances, BEST].index(plan.stance(state.bout + 1, lead, facts))


@lru_cache(maxsize=16)
def lists(house: House) -> Lists:
    return Lists(house)


class Joust(Clash[Knight, House, Tilt]):
    title = "Joust"
    rules: Lists
    shape: Shape

    def __init__(self, first: Knight, second: Knight, house: House) -> None:
        super().__init__(first, second, house)
        if not (first.lances and second.lances):
            raise Refused(f"{(second if first.lances else first).name} has no lance to joust with")
        self.rules = lists(house)
        enough = house.bouts + 1  # with this many, one is always left
        lances = (min(len(first.lances), enough), min(len(second.lances), enough))
        favoured = None if bool(first.maiden) == bool(second.maiden) else int(not first.maiden)
        self.shape = Shape(lances, favoured)
        if first.orders or second.orders:
            ours, theirs = plan_in(first.orders), plan_in(second.orders)
            if (ours.cases or theirs.cases) and not (ours.is_plain and theirs.is_plain):
                plans = (None if ours.is_plain else ours, None if theirs.is_plain else theirs)
                facts = {fact.what for case in ours.cases + theirs.cases for fact in case.facts}
                self.shape = Shape(lances, favoured, plans, "scored" in facts)

    def start(self) -> Tilt:
        return Tilt()

    def ask(self, state: Tilt, side: int) -> Question:
        return self.rules.question

    def standing(self, state: Tilt, side: int) -> str | None:
        place = self.plan(side)[self.rules.situation(self.shape, state, side)]
        return None if place < 0 else list(self.rules.stances)[place]

    def step(self, state: Tilt, choices: Choices, dice: Dice) -> Tilt | Verdict:
        stances = (str(choices[0]), str(choices[1]))
        dice.tell(lambda: BoutBegan(state.bout + 1, *self.names, *stances))
        sources = [self.sources(side, state.broken[side], stances[side]) for side in (0, 1)]
        blows = [self.strike(dice, side, sources[side], sources[1 - side]) for side in (0, 1)]
        # In play it is always kept, since plans are secret and may change between bouts.
        shape = Shape(self.shape.lances, self.shape.favoured, minds_scoring=True)
        return self.rules.judge(dice, shape, state, blows)

    def tabled(self, state: Tilt) -> Tilt:
        return state if self.shape.minds_scoring else Tilt(*state[:3])

    def strike(self, dice: Dice, side: int, ours: Sources, theirs: Sources) -> Blow:
        who, foe = self.names[side], self.names[1 - side]
        strike = self.rules.strike_of(rider(ours), rider(theirs, "their "))
        # The foe rolls their own guard, so there it is not "theirs".
        strike = strike._replace(guard=rider(theirs).balance)
        blow = dice.part(self.rules.strike, who, foe, strike)
        points = self.rules.points(blow)
        dice.count(side, points, lambda *_: Struck(who, foe, *blow, points))
        return blow

    def sources(self, side: int, lance: int, stance: str) -> Sources:
        knight, armoury = self.sheets[side], self.rules.armoury
        own, *gear = armoury.body(knight)
        return (own, armoury.stances[stance], *armoury.lance(knight.lances[lance]), *gear)

    def score(self, state: Tilt, side: int, count: int) -> str:
        left = len(self.sheets[side].lances) - state.broken[side]
        return f"{plural(count, 'point')}, {plural(left, 'lance')}"

    def postures(self, side: int) -> list[Numbers]:
        knight, armoury = self.sheets[side], self.rules.armoury
        body = armoury.body(knight)
        return [summed(body + armoury.lance(one)) for one in knight.lances[: self.house.bouts]]

    def plan(self, side: int) -> tuple[int, ...]:
        if self.shape.plans[side]:
            return self.rules.direct
        orders = self.sheets[side].orders
        return plan_of(self.house, *map(orders.get, PLAN_FIELDS)) if orders else self.rules.best

    def place(self, facts: Mapping[str, str]) -> Position:
        """From bout=3, points=2-4 and broken=0-1."""
        if not facts:
            return super().place(facts)
        known = {"bout": "1", "points": "0-0", "broken": "0-0"}
        known |= {look_up("part of a position", name, known): text for name, text in facts.items()}
        bout = whole_number(known["bout"], 1, self.house.bouts) - 1
        points, broken = _both(known["points"]), _both(known["broken"])
        for side, name in enumerate(self.names):
            whole = range(bout - broken[side] + 1)
            from_broken = broken[side] * self.house.broken_hit_points
            if broken[side] >= len(self.sheets[side].lances):
                raise Refused(f"{name} would have no lance left, and the joust would be over")
            if points[side] not in (from_broken + hits * self.house.hit_points for hits in whole):
                raise Refused(
                    f"{name} can't have {plural(points[side], 'point')} and "
                    f"{plural(broken[side], 'broken lance')} before bout {bout + 1}"
                )
        return Position(
            Tilt(bout, points[0] - points[1], broken, (points[0] > 0, points[1] > 0)), points, bout
        )


def _both(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\s*([0-9]{1,3})\s*[-:]\s*([0-9]{1,3})\s*", text):
        return int(found[1]), int(found[2])
    raise Refused(f"can't read {quote(text)}; write a number for each knight, like 2-0")
