"""Tournaments a second on one core, after a warm-up on another field."""

import time

import tiltyard
from bench import fields
from tiltyard.lab.forecast import forecast


def rate(play, times):
    began = time.process_time()
    play(times)
    return times / (time.process_time() - began)


def main():
    for name, make, times in (
        ("Kingdom", fields.kingdom, 500),
        ("Pendragon", fields.pendragon, 500),
    ):
        forecast(fields.sheets(make, 8, seed=0), 100, seed=0)
        field = fields.sheets(make, 8)
        sampled = rate(lambda n, field=field: forecast(field, n, seed=1), times)
        played = rate(lambda n, field=field: [tiltyard.play(field, seed=x) for x in range(n)], 50)
        print(f"{name}, eight knights: forecast {sampled:.0f} a second, play {played:.0f}")


if __name__ == "__main__":
    main()
