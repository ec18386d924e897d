"""Hosting 121 knights: the commands on the first and the last turn, and the calls beneath them."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tiltyard
from tiltyard.host import new_save, verify
from tiltyard.render.bracket import bracket_png

KNIGHTS = 121
RUNS = 5


def field() -> tiltyard.Validation:
    body = "Balance: 1\nBuild: 1\nEye: 2\nMuscle: 1\nWealth: 2\nLances: 3x Teak\nArmor: Hide Armor"
    sheets = (f"Name: Knight {number}\n{body}\nHorse: War" for number in range(KNIGHTS))
    return tiltyard.validate_text("\n\n".join(sheets))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(save: Path, name: str, *arguments: str) -> tuple[float, float]:
    """The time on the clock and the CPU time of one whole command, run on a copy of the save."""
    copy = shutil.copy(save, save.with_name("copy.db"))
    with Path(copy).open("ab") as file:
        os.fsync(file.fileno())  # or the command would pay for writing out the copy
    line = [sys.executable, "-m", "tiltyard", name, str(copy), *arguments]
    before = os.times()
    clock = seconds(lambda: subprocess.run(line, check=True, capture_output=True))
    return clock, sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, first, last = (Path(folder, f"{name}.db") for name in ("save", "first", "last"))
        with new_save(path, field(), seed=1) as save:
            host = save.tournament()
            shutil.copy(path, first)
            orders, turns = [], []
            while not (view := host.view()).champion:
                shutil.copy(path, last)
                batch = "\n".join(f"{name}: as usual" for name in view.called)
                if view.turn == 2:
                    orders = [
                        seconds(partial(host.order, name, "train Eye")) for name in view.called
                    ]
                elif batch:
                    host.orders(batch)
                turns.append(seconds(host.advance))
            calls = {
                "enter one order (median)": sorted(orders)[len(orders) // 2],
                "advance (median)": sorted(turns)[len(turns) // 2],
                "the whole story": seconds(view.story),
                "export": seconds(view.export),
                "export and verify": seconds(lambda: verify(view.export())),
                "the bracket as PNG": seconds(lambda: bracket_png(view.tournament, view.name)),
            }
        size = path.stat().st_size / 1e6
        print(f"Hosting {KNIGHTS} knights: {len(turns)} turns, and a save of {size:.1f} MB")
        print(f"Whole commands, best of {RUNS}, in seconds on the clock (and of CPU)")
        for arguments in (["status"], ["advance", "--force"]):
            runs = [[command(one, *arguments) for one in (first, last)] for _ in range(RUNS)]
            early, late = (
                [min(times) for times in zip(*one, strict=True)] for one in zip(*runs, strict=True)
            )
            print(
                f"  {arguments[0]:8} first turn {early[0]:.2f} ({early[1]:.2f})"
                f"   last turn {late[0]:.2f} ({late[1]:.2f})   ratio {late[0] / early[0]:.2f}"
            )
        print("From Python, in milliseconds")
        for name, taken in calls.items():
            print(f"  {name:26} {taken * 1000:7.1f}")


if __name__ == "__main__":
    main()
