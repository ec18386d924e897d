"""A balance study of any game, from the numbers and the choices on its form."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from tiltyard import rulesets
from tiltyard.api.sheets import example_sheets
from tiltyard.engine import HouseRules
from tiltyard.errors import Refused
from tiltyard.lab.findings import GAIN, Findings, Measure, Pick, endings, equilibrium, largest_first
from tiltyard.lab.variations import MOST_SHEETS, Values, Variations
from tiltyard.lab.workers import Workers
from tiltyard.sheets import Sheet
from tiltyard.solver import Solution, solve
from tiltyard.solver.matrix import Floats
from tiltyard.text import listing, plural

NOTICEABLE = 5e-5  # the least change in a chance that is listed
RACED = 2  # of the runners-up, and of the numbers that add most


def findings(
    label: str, house: HouseRules, workers: Workers, lances: int, fighter: Sheet | None
) -> Findings:
    variations = Variations(fighter or _middling(house, workers), house)
    if not (found := variations.all()):
        raise Refused(f"{variations.sheet.name}'s sheet is not legal under {label}; study another")
    choices, sheets = zip(*found[:MOST_SHEETS], strict=True)
    names = [_named(values) or variations.sheet.name for values in choices]
    used, columns = _mix(sheets, workers)
    shares, mix = list(used.values()), [sheets[at] for at in used]
    against = np.transpose([columns[at] for at in used]) @ shares

    measures: dict[str, Measure] = {}
    worse: list[str] = []
    for field in choices[0]:
        best: dict[str, float] = {}
        for values, win in zip(choices, against.tolist(), strict=True):
            name = _named({field: values[field]})
            best[name] = max(win, best.get(name, 0.0))
        meaning = "Its chance against the mix. At 50% the choice is as good as any."
        measures[field] = Measure(f"The best sheet, by its {field}", meaning, largest_first(best))
        worse += [name for name, win in sorted(best.items()) if win < 0.5 - NOTICEABLE]

    usual = choices[next(iter(used))]
    raised = {
        number: sheet
        for number in variations.numbers
        if (sheet := variations.read(variations.moved(usual, number, 1), lenient=True))
    }
    gains = np.transpose([_wins([*raised.values()], one, workers) for one in mix]) @ shares
    wins = largest_first(dict(zip(raised, gains.tolist(), strict=True)))
    points = {f"{x} +1": win for x, win in wins.items() if abs(win - 0.5) > NOTICEABLE}
    meaning = (
        "The chance against the mix, if its most used sheet is given that for nothing. "
        "Numbers in which one point makes no difference to that sheet are left out."
    )
    measures["points"] = Measure("One more point", meaning, points)
    measures["endings"] = endings(
        [(used[a] * used[b], _solved(sheets[a], sheets[b])) for a, b in product(used, repeat=2)]
    )

    others = [at for at in np.argsort(-against.round(9), kind="stable") if at not in used][:RACED]
    entrants = {names[at]: sheets[at] for at in (*used, *others)}
    entrants |= {f"The most used, with {x}": raised[x[:-3]] for x in list(points)[:RACED]}
    scope = f"{variations.sheet.name}'s sheet"
    if choices[0]:
        count = "the first" if len(found) > MOST_SHEETS else "all"
        scope += f", with {count} {plural(len(sheets), 'way')} to choose {listing(choices[0])}"
    return Findings(
        label,
        f"{scope}, in single matches.",
        [Pick(names[at], share, variations.form.write(sheets[at])) for at, share in used.items()],
        [[float(columns[column][row]) for column in used] for row in used],
        float(against.max()),
        {"Choices": worse},
        {key: measure for key, measure in measures.items() if measure.values},
        entrants=entrants,
    )


def _named(values: Values) -> str:
    return ", ".join(f"{x} {'best play' if one is None else one}" for x, one in values.items())


def _middling(house: HouseRules, workers: Workers) -> Sheet:
    """The game's example that is in the middle, by its chance against the first."""
    sheets = example_sheets(house.rules, lenient=True)
    middle: Sheet = sheets[np.argsort(_wins(sheets, sheets[0], workers))[len(sheets) // 2]]
    return middle


def _mix(sheets: Sequence[Sheet], workers: Workers) -> tuple[dict[int, float], dict[int, Floats]]:
    """The equilibrium, and every sheet's chance against each that was tried for it.

    The best reply to the mix so far is added until none gains, so few pairs need solving.
    """
    columns: dict[int, Floats] = {}
    reply = 0
    while reply not in columns:
        columns[reply] = _wins(sheets, sheets[reply], workers)
        tried, table = list(columns), np.transpose(list(columns.values()))
        mix = equilibrium(table[tried])
        against = table[:, list(mix)] @ list(mix.values())
        reply = int(against.argmax()) if against.max() > 0.5 + GAIN else reply
    return {tried[at]: share for at, share in mix.items()}, columns


def _wins(sheets: Sequence[Sheet], rival: Sheet, workers: Workers) -> Floats:
    return np.array(workers.map("Solving pairs", _win, [(sheet, rival) for sheet in sheets]))


def _win(pair: tuple[Sheet, Sheet]) -> float:
    """From either side, as the rules may favour the first named."""
    return (_solved(*pair).win + 1 - _solved(*pair[::-1]).win) / 2


def _solved(first: Sheet, second: Sheet) -> Solution:
    twin = second.changed(name=f"{first.name} II")
    return solve(rulesets.get(first.house.rules).contest(first, twin, first.house))
