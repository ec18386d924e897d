"""Runs every part but `bench.three_lances`."""

import importlib
import platform
import time

from tiltyard.lab.workers import cores

PARTS = ("peers", "shell", "search", "forecast", "bots", "commands", "hosting", "load")

if __name__ == "__main__":
    print(f"{platform.platform()}, {cores()} cores, Python {platform.python_version()}")
    for part in PARTS:
        print(f"\n== {part}", flush=True)
        began = time.perf_counter()
        importlib.import_module(f"bench.{part}").main()
        print(f"({time.perf_counter() - began:.0f} s)")
