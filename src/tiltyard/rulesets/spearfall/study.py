"""Spearfall's balance: the equilibrium over approach and stance, for a fighter and their twin."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np

from tiltyard.lab.findings import Findings, Measure, Pick, endings, equilibrium, largest_first
from tiltyard.lab.workers import Workers
from tiltyard.rulesets.spearfall.fight import Fight
from tiltyard.rulesets.spearfall.fighter import APPROACH, STANCE, Fighter
from tiltyard.rulesets.spearfall.house import House
from tiltyard.solver import solve

RUNNERS_UP = 4  # who are tried for the title


def even_fighter(house: House) -> Fighter:
    """As good at one approach as at another, so that only the rules tell them apart."""
    return Fighter(
        name="an even fighter (AC 15, attack +5, initiative +2, Con save +2, every skill +3)",
        house=house,
        ac=15,
        attack=5,
        initiative=2,
        con_save=2,
        skills=dict.fromkeys(house.approaches, 3),
    )


def _wins(pairs: list[tuple[Fighter, Fighter]]) -> list[float]:
    return [solve(Fight(first, second, first.house)).win for first, second in pairs]


def findings(
    label: str, house: House, workers: Workers, lances: int, fighter: Fighter | None
) -> Findings:
    fighter = (fighter or even_fighter(house)).on_fixed_orders()
    choices = list(product(house.approaches, house.stances))
    twins = [
        replace(fighter, house=house, orders=fighter.orders | {APPROACH: approach, STANCE: stance})
        for approach, stance in choices
    ]
    pairs = list(combinations(twins, 2))
    tasks = [pairs[at : at + 24] for at in range(0, len(pairs), 24)]
    edges = np.zeros((len(twins), len(twins)))
    solved = workers.map("Solving pairs", _wins, tasks)
    edges[np.triu_indices(len(twins), 1)] = [win - 0.5 for some in solved for win in some]
    wins = 0.5 + edges - edges.T
    used = equilibrium(wins)
    against = (wins[:, list(used)] @ list(used.values())).reshape(len(house.approaches), -1)
    meetings = [
        (used[row] * used[column], solve(Fight(twins[row], twins[column], house)))
        for row, column in product(used, repeat=2)
    ]
    names = [f"{approach}, {stance}" for approach, stance in choices]
    ranked = np.argsort(-against.ravel().round(9), kind="stable").tolist()
    meaning = "Its chance against the mix. At 50% the choice is as good as any."

    def measure(title: str, labels: list[str], values: list[float]) -> Measure:
        return Measure(title, meaning, largest_first(dict(zip(labels, values, strict=True))))

    approaches, stances = list(house.approaches), list(house.stances)
    return Findings(
        label,
        f"All {len(choices)} pairs of approach and stance, each kept for a whole fight, when "
        f"{fighter.name} meets their twin.",
        [
            Pick(names[at], share, f"{APPROACH}: {choices[at][0]}\n{STANCE}: {choices[at][1]}")
            for at, share in used.items()
        ],
        wins[np.ix_(list(used), list(used))].tolist(),
        float(against.max()),
        {
            "Approaches": [x for x in approaches if x not in {choices[at][0] for at in used}],
            "Stances": [x for x in stances if x not in {choices[at][1] for at in used}],
        },
        {
            "approaches": measure(
                "Each approach, in its best stance", approaches, against.max(1).tolist()
            ),
            "stances": measure(
                "Each stance, with its best approach", stances, against.max(0).tolist()
            ),
            "endings": endings(meetings),
        },
        {
            approach: dict(zip(stances, row, strict=True))
            for approach, row in zip(approaches, against.tolist(), strict=True)
        },
        entrants={names[at]: twins[at] for at in (*used, *ranked[: len(used) + RUNNERS_UP])},
    )
