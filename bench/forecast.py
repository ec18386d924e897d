"""Forecasts of eight: the whole command, how often its intervals hold, and tournaments a second."""

import json
import resource
import tempfile
import time
from pathlib import Path
from statistics import fmean

import tiltyard
from bench import fields
from bench.running import run
from tiltyard.lab.forecast import forecast

TIMES, PLAYS, FIELDS = 2000, 100, range(1, 4)
RUNS, EACH = 30, 200  # forecasts whose intervals are checked, and the tournaments in each


def timed(work, *args, **options):
    began = time.process_time()
    result = work(*args, **options)
    return result, time.process_time() - began


def plays(field):
    for seed in range(PLAYS):
        tiltyard.play(field, seed=seed)


def worth(estimates):
    """How many separate tournaments, with their winners counted, would give these intervals."""
    spreads = sum(((one.high - one.low) / (2 * 1.96)) ** 2 for one in estimates)
    return sum(one.chance * (1 - one.chance) for one in estimates) / spreads


def whole_command():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "knights.txt")
        file.write_text(tiltyard.write_sheets(tiltyard.example_sheets("kingdom")[:8]), "utf-8")
        run("forecast", file, "--times", 50)  # so that the kernels are compiled
        for seed in FIELDS:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            options = ("--within", 0.01, "--seed", seed, "--format", "json")
            seconds, _, output = run("forecast", file, *options)
            used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            times = json.loads(output)["times"]
            print(f"--within 0.01: {seconds:.1f} s, {used:.1f} CPU s, {times} tournaments")


def coverage():
    """Each forecast's intervals, against the mean of all the other forecasts."""
    field = tiltyard.example_sheets("kingdom")[:8]
    runs = [forecast(field, EACH, seed=seed).estimates for seed in range(RUNS)]
    for stage in runs[0]:
        held = [
            one.low <= fmean(x[stage][at].chance for x in runs if x is not told) <= one.high
            for told in runs
            for at, one in enumerate(told[stage])
        ]
        print(f"{stage}: {fmean(held):.1%} of {len(held)} intervals hold", flush=True)


def main():
    whole_command()
    coverage()
    for name, make in (("Kingdom", fields.kingdom), ("Pendragon", fields.pendragon)):
        _, seconds = timed(forecast, fields.sheets(make, 8, seed=0), TIMES, seed=0)
        print(f"{name}, the warm-up, loading included: {TIMES / seconds:,.0f} a second")
        for seed in FIELDS:
            field = fields.sheets(make, 8, seed)
            told, seconds = timed(forecast, field, TIMES, seed=seed)
            worths = (f"{x} {worth(some) / TIMES:.1f}" for x, some in told.estimates.items())
            print(
                f"{name}, field {seed}: forecast {TIMES / seconds:,.0f} a second,",
                f"play {PLAYS / timed(plays, field)[1]:.0f};",
                f"each is worth, in counted ones: {', '.join(worths)}",
            )


if __name__ == "__main__":
    main()
