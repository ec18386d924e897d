"""The standard Spearfall fight, with no teammates, as an Icepool die stepped 150 times."""

from functools import cache

import icepool
from icepool import d20

STEPS = 150
APPROACH, INITIATIVE, ATTACK, OVER = range(4)
FAILED, MADE, NATURAL = range(3)


def stepped(*fighters):
    """A state is (phase, the side that attacks or has won, points, favours, approaches)."""
    house, orders = fighters[0].house, [one.orders for one in fighters]

    @cache
    def effect(side, result, name):
        approach = getattr(house.approaches[orders[side]["Approach"]], name) * (result != FAILED)
        stance = getattr(house.stances[orders[side]["Stance"]], name)
        return stance + (0 if result == NATURAL and name == "initiative" else approach)

    @cache
    def approach(side, favour):
        skill = orders[side]["Approach"]

        def read(die):
            made = die == 20 or die + fighters[side].skill(skill) + favour >= 13
            return made + (die == 20), min(favour + (made and skill == "Performance"), 1)

        return d20.map(read).simplify()

    @cache
    def initiative(favours, results):
        first, second = (
            (d20.highest(2) if results[x] == NATURAL else d20)
            + fighters[x].initiative
            + favours[x]
            + effect(x, results[x], "initiative")
            + effect(1 - x, results[1 - x], "enemy_initiative")
            for x in (0, 1)
        )
        sides = {1: 0, 0: icepool.Die([0, 1]), -1: 1}
        return (first - second).sign().map(sides).simplify()

    @cache
    def attack(side, favours, results):
        foe, order = fighters[1 - side], orders[1 - side]
        bonus = [fighters[x].attack + favours[x] + effect(x, results[x], "hit") for x in (0, 1)]
        dodge = d20.highest(2) if effect(1 - side, FAILED, "dodge_advantage") else d20
        dodge += max(foe.skill("Acrobatics"), foe.skill("Athletics")) + favours[1 - side]
        defences = {"parry": d20 + bonus[1 - side] + 2, "dodge": dodge}

        def read(die):
            total = die + bonus[side]
            if die == 20:
                return "critical"
            if die == 1 or total < foe.ac + effect(1 - side, results[1 - side], "ac"):
                return "counter" if order["Counterattack"] == "yes" else "parry"
            way = order["Defence"]
            if way == "best":
                way = max(defences, key=lambda way: defences[way].probability(">", total))
            return "hit" if way == "none" else (defences[way] > total).if_else(way, "hit")

        return d20.map(read).simplify()

    def struck(how, side, points, favours, results):
        if how in ("counter", "parry"):
            phase = (ATTACK, 1 - side) if how == "counter" else (INITIATIVE, 0)
            return (*phase, points, favours, results)
        if how == "dodge":
            return APPROACH, 0, points, favours, ()
        won = (OVER, side, (), (), ())
        if points[side] == 2:
            return won
        points = tuple(points[x] + (x == side) for x in (0, 1))
        favours = tuple(min(favours[x] + 1, 1) if x == side else min(favours[x], 0) for x in (0, 1))
        state = (APPROACH, 0, points, favours, ())
        saved = d20 + fighters[1 - side].con_save + favours[1 - side] >= 13
        return state if how == "hit" else saved.if_else(state, won)

    @cache
    def step(state):
        phase, side, points, favours, results = state
        if phase == OVER:
            return state
        if phase == APPROACH:
            return icepool.map(
                lambda a, b: (INITIATIVE, 0, points, (a[1], b[1]), (a[0], b[0])),
                *(approach(x, favours[x]) for x in (0, 1)),
                star=False,
            )
        if phase == INITIATIVE:
            return initiative(favours, results).map(lambda x: (ATTACK, x, *state[2:]))
        return attack(side, favours, results).map(lambda how: struck(how, *state[1:]))

    end = icepool.Die([(APPROACH, 0, (0, 0), (0, 0), ())]).map(step, repeat=STEPS, star=False)
    won, lost = (end.probability((OVER, side, (), (), ())) for side in (0, 1))
    return float(won / (won + lost))
