"""`best-build`: for a joust against OpenSpiel's time, and for the title against a longer search."""

import json
import tempfile
import time
from operator import sub
from pathlib import Path
from statistics import fmean

import tiltyard
from bench import fields
from bench.bots import mean_and_margin
from bench.peers import kingdom, timed
from bench.running import run
from tiltyard.lab.contender import Trial
from tiltyard.lab.race import USUAL_MATCHES

UNTUNED = ((3, 31), (3, 32), (7, 33))  # the sizes and seeds of fields that nothing was tuned to
JUDGED = range(1500)  # new tournaments, in which both searches' best builds ride


def race(lances):
    with tempfile.TemporaryDirectory() as folder:
        drawn = Path(folder, "field.txt")
        drawn.write_text(fields.text(fields.kingdom, 8, seed=7), "utf-8")
        run(
            "best-build", drawn, "--for", "joust", "--lances", 1
        )  # so that the kernels are compiled
        for name, file in (("posted", fields.POST), ("random", drawn)):
            options = ("--lenient", "--for", "joust", "--lances", lances, "--format", "json")
            seconds, memory, output = run("best-build", file, *options)
            found, field = json.loads(output), tiltyard.read_sheets(file, lenient=True)
            (best,) = tiltyard.validate_text(found["builds"][0]["sheet"]).sheets()
            wins, _ = timed(kingdom.best_play, [(best, foe) for foe in field])
            if abs(fmean(wins) - found["builds"][0]["win"]) > 1e-6:
                raise SystemExit("OpenSpiel gives the best build another chance")
            others = fields.sheets(fields.kingdom, 80, seed=8)
            others = [knight for knight in others if len(knight.lances) == min(lances, 3)][:3]
            _, each = timed(kingdom.best_play, [(one, foe) for one in others for foe in field])
            jousts = found["searched"] * len(field)
            print(
                f"{lances} lances, {name} field: {found['searched']:,} builds in {seconds:.1f} s "
                f"and {memory / 1e6:.0f} MB; OpenSpiel at {each * 1e3:.0f} ms for each of "
                f"{jousts:,} jousts: {each * jousts / seconds:,.0f}x",
                flush=True,
            )


def for_the_title(count, seed):
    """How much more of the titles the best build of a search ten times as long takes."""
    field = fields.sheets(fields.kingdom, count, seed)
    began = time.process_time()
    usual = tiltyard.best_build(field).builds[0]
    seconds = time.process_time() - began
    longer = tiltyard.best_build(field, times=10 * USUAL_MATCHES // 7, seed=1).builds[0]
    ours, theirs = (Trial(field, seed=2)((one.knight, JUDGED)) for one in (usual, longer))
    gain, margin = mean_and_margin(list(map(sub, theirs, ours)))
    print(
        f"Against {count}, seed {seed}: {usual.summary} takes {fmean(ours):.1%}, "
        f"found in {seconds:.0f} CPU s; "
        f"ten times as long finds {longer.summary}, {100 * gain:+.1f} +- {100 * margin:.1f} points",
        flush=True,
    )


def main():
    race(2)
    for count, seed in UNTUNED:
        for_the_title(count, seed)


if __name__ == "__main__":
    main()
