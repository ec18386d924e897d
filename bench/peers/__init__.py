"""One `tiltyard.odds` call against each peer, on pairs that are new to both, after a warm-up.

The peers' models are written apart from the rule sets, so equal answers check both.
"""

import gc
import time
from functools import partial

import tiltyard
from bench import fields
from bench.peers import best_play, kingdom, pendragon, spearfall
from tiltyard.solver.compiling import always_compile

WARM_UP = 60  # pairs; enough to meet each count of lances

RACES = (
    ("Kingdom, best play", "OpenSpiel", kingdom.best_play, fields.kingdom, {}, {}, 60, 1e-6),
    (
        "Kingdom, fixed stances",
        "Icepool",
        kingdom.fixed_stances,
        fields.kingdom,
        {"orders": True},
        {},
        500,
        1e-9,
    ),
    (
        "Pendragon joust",
        "Storm",
        pendragon.storm,
        fields.pendragon,
        {},
        {"event": "joust"},
        30,
        1e-5,
    ),
    ("Pendragon duel", "Storm", pendragon.storm, fields.pendragon, {}, {"event": "duel"}, 30, 1e-5),
    (
        "Spearfall, standing orders",
        "Icepool",
        spearfall.stepped,
        fields.spearfall,
        {},
        {},
        12,
        1e-4,
    ),
    (
        "Spearfall, small, best play",
        "OpenSpiel",
        best_play.open_spiel,
        fields.spearfall,
        {},
        {},
        4,
        1e-6,
    ),
)


def win(first, second, **terms):
    return tiltyard.odds(first, second, **terms).win


def timed(solve, pairs):
    gc.collect()  # or one side would pay for the garbage of all that ran before
    began = time.process_time()
    answers = [solve(*pair) for pair in pairs]
    return answers, (time.process_time() - began) / len(pairs)


def pairs_of(make, count, seed, **options):
    sheets = fields.sheets(make, 2 * count, seed, **options)
    return list(zip(sheets[::2], sheets[1::2], strict=True))


def main():
    always_compile()  # or the first pairs would be timed as plain Python
    print(
        f"{'Mean CPU time for a pair':28}{'ours':>10}  {'peer':>20}{'ratio':>8}  largest difference"
    )
    for work, peer, model, make, options, terms, count, tolerance in RACES:
        ours = best_play.ours if model is best_play.open_spiel else partial(win, **terms)
        theirs, warm_up = partial(model, **terms), pairs_of(make, WARM_UP, 0, **options)
        timed(ours, warm_up)
        timed(theirs, warm_up[: max(count // 8, 1)])
        pairs = pairs_of(make, count, 1, **options)
        (mine, we_took), (others, they_took) = timed(ours, pairs), timed(theirs, pairs)
        apart = max(abs(a - b) for a, b in zip(mine, others, strict=True))
        print(
            f"{work:28}{we_took * 1e3:7.3f} ms  {peer:>9}{they_took * 1e3:8.2f} ms"
            f"{they_took / we_took:7.0f}x  {apart:.0e} in {count} pairs",
            flush=True,
        )
        if apart > tolerance:
            raise SystemExit(f"{peer} gives other answers")
    mean, longest = best_play.whole_fights(pairs_of(fields.spearfall, 4, 1))
    print(f"{'Spearfall, whole, best play':28}{mean:8.2f} s  (the longest took {longest:.2f} s)")
