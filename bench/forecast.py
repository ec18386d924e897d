"""Tournaments of eight a second on one core, on fields that are new after a warm-up."""

import time

import tiltyard
from bench import fields
from tiltyard.lab.forecast import forecast

TIMES, PLAYS, FIELDS = 10_000, 200, range(1, 4)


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


def main():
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
