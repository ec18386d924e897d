"""Stance plans that can be given as orders, and what each is worth against one opponent."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from tiltyard.api.odds import percent
from tiltyard.engine import Position
from tiltyard.rulesets.kingdom.joust import Joust, Tilt
from tiltyard.rulesets.kingdom.knight import Knight
from tiltyard.rulesets.kingdom.plan import (
    AHEAD,
    BEHIND,
    STANCES,
    Case,
    Plan,
    gives_stances,
    situation,
)
from tiltyard.rulesets.kingdom.plan_words import plain_words
from tiltyard.solver import solve
from tiltyard.solver.clash import ClashSolution
from tiltyard.text import plural

Grid = tuple[str, ...]  # a stance for each `situation`
Worth = Callable[[Grid], float]

LEAST_GAIN = 0.0002  # for less than this a plan is left shorter
WORTH_A_RISK = 0.005  # what playing to habits must gain, to be offered


@dataclass(frozen=True)
class StancePlan:
    order: str  # as a player would give it: in a joust under way, this bout's stance alone
    plan: str  # for every bout
    against_best: float  # if the opponent knows the plan, and answers it best
    against_habits: float | None  # if they ride each stance as often as they have so far
    reason: str
    against_orders: float | None = None  # if their sheet has stances, and they keep to them


def stance_plans(joust: Joust, tilt: Tilt, habits: Mapping[str, int]) -> list[StancePlan]:
    """For the first knight: the safest plan found, and then any that gains by the foe's habits.

    If the foe's sheet has stances, the answer to them comes first.
    """
    (knight, foe), house = joust.sheets, joust.house

    def against(rival: Knight, grid: Grid) -> float:
        planned = knight.with_orders({STANCES: _spelt(grid)})
        return solve(Joust(planned, rival, house), Position(tilt, (0, 0))).win

    against_best = partial(against, foe.public())
    against_orders = partial(against, foe) if gives_stances(foe.orders) else None
    safe = _climb(joust, tilt, against_best)
    habits = {stance: habits[stance] for stance in house.stances if habits.get(stance)}
    against_habits = _against_habits(joust, tilt, habits) if habits else None

    def priced(grid: Grid, reason: str) -> StancePlan:
        habitual = against_habits(grid) if against_habits else None
        plan = plain_words(house, _spelt(grid))
        order = grid[situation(tilt.bout, tilt.lead)] if tilt.bout else plan
        ordered = against_orders(grid) if against_orders else None
        return StancePlan(order, plan, against_best(grid), habitual, reason, ordered)

    plans = [
        priced(safe, _why(joust, tilt, safe, against_best, f"even if {foe.name} guesses the plan"))
    ]
    if against_orders:
        answer = _climb(joust, tilt, against_orders)
        if against_orders(answer) > against_orders(safe) + LEAST_GAIN:
            premise = f"if {foe.name} follows those orders"
            plans.insert(0, priced(answer, _why(joust, tilt, answer, against_orders, premise)))
    if against_habits:
        bold = _climb(joust, tilt, against_habits)
        if (gain := against_habits(bold) - against_habits(safe)) >= WORTH_A_RISK:
            usual, loss = (
                max(habits, key=habits.__getitem__),
                against_best(safe) - against_best(bold),
            )
            reason = (
                f"{foe.name} has ridden {usual} in {habits[usual]} of "
                f"{plural(sum(habits.values()), 'bout')}, and counting on such habits gains "
                f"{100 * gain:.1f} points at a risk of {100 * max(loss, 0):.1f}."
            )
            plans.append(priced(bold, reason))
    return plans


def _why(joust: Joust, tilt: Tilt, grid: Grid, worth: Worth, premise: str) -> str:
    """`premise` says what `worth` takes the foe to do."""
    now = situation(tilt.bout, tilt.lead)
    others = {
        stance: worth(_with(grid, [now], stance))
        for stance in joust.house.stances
        if stance != grid[now]
    }
    effect = joust.rules.question.options[grid[now]]
    ride = f"Ride {grid[now]}{f' ({effect})' * bool(effect)} in bout {tilt.bout + 1}"
    if not others:
        return f"{ride}, since there is no other stance."
    second = max(others, key=others.__getitem__)
    return (
        f"{ride}: {premise} it keeps {percent(worth(grid))}, "
        f"where the next best, {second}, would keep {percent(others[second])}."
    )


def _with(grid: Grid, places: list[int], stance: str) -> Grid:
    return tuple(stance if at in places else old for at, old in enumerate(grid))


def _climb(joust: Joust, tilt: Tilt, worth: Worth) -> Grid:
    """Changes a plan for as long as that gains. Broad changes come first, to keep it short."""
    stances, bouts = joust.house.stances, range(tilt.bout, joust.house.bouts)
    grid = max(((stance,) * 3 * joust.house.bouts for stance in stances), key=worth)
    changes = [
        *([situation(bout, lead) for bout in bouts if bout] for lead in (1, -1)),
        *([situation(bout, lead) for lead in (0, 1, -1)] for bout in reversed(bouts)),
        *([situation(bout, lead)] for bout in reversed(bouts) if bout for lead in (0, 1, -1)),
    ]
    best, before = worth(grid), None
    while grid != before:
        before = grid
        for places, stance in product(changes, stances):
            changed = _with(grid, places, stance)
            if changed != grid and (win := worth(changed)) > best + LEAST_GAIN:
                grid, best = changed, win
    return grid


def _spelt(grid: Grid) -> str:
    by_bout, cases = list(grid[::3]), []
    bouts = len(by_bout)
    for lead, score in ((1, AHEAD), (-1, BEHIND)):
        ridden = {bout: grid[situation(bout, lead)] for bout in range(1, bouts)}
        differs = defaultdict(set)
        for bout, stance in ridden.items():
            if stance != by_bout[bout]:
                differs[stance].add(bout + 1)
        always = len(set(ridden.values())) == 1
        cases += [
            Case(stance, score, bouts=frozenset(() if always else when))
            for stance, when in differs.items()
        ]
    while len(by_bout) > 1 and by_bout[-1] == by_bout[-2]:
        by_bout.pop()
    return Plan(tuple(by_bout), tuple(cases)).spelling(bouts)


def _against_habits(joust: Joust, tilt: Tilt, habits: Mapping[str, int]) -> Worth:
    """A plan's exact chance if the foe draws each stance by lot, as often as it was ridden."""
    solution, stances = ClashSolution(joust, tilt), list(joust.rules.stances)
    shape, count = solution.shape, len(stances)
    shares = np.array([habits.get(stance, 0) for stance in stances]) / sum(habits.values())
    struck = solution.struck.reshape(*solution.struck.shape[:-1], count, count)
    # By the lances that each has broken, our stance, our blow and theirs.
    blows = np.einsum("abxst,abyst,t->absxy", struck[:, :, 0], struck[:, :, 1], shares)
    endings = np.zeros(int(shape.tosses[:, 0].max()) + 1)
    for ending, verdict, chance in shape.tosses:
        endings[int(ending)] += chance * (1 - shape.verdicts[int(verdict)].winner)
    by_bout = defaultdict(list)
    for state, at in shape.places.items():
        by_bout[state.bout].append((at, *state.broken, situation(state.bout, state.lead)))
    last_first = [np.array(by_bout[bout]).T for bout in sorted(by_bout, reverse=True)]

    def worth(grid: Grid) -> float:
        ridden = np.array([stances.index(stance) for stance in grid])
        wins = np.concatenate((endings, np.zeros(len(shape.places))))
        for states, ours, theirs, situations in last_first:
            chances = blows[ours, theirs, ridden[situations]]
            wins[len(endings) + states] = (chances * wins[shape.after[states]]).sum(axis=(1, 2))
        return float(wins[-1])  # the start is the last state

    return worth
