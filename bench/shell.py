"""One question from a shell: our whole command beside a peer's whole script, in one run.

We read the sheets from a file. OpenSpiel's script is handed their numbers, and Storm's its model.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from bench import fields
from bench.peers import pendragon

PAIRS = 7

OPEN_SPIEL = """
import pickle, runpy, sys
print(runpy.run_path(sys.argv[1])["best_play"](*pickle.load(open("pair", "rb"))))
"""
STORM = """
import stormpy
program = stormpy.parse_prism_program("pair")
(goal,) = stormpy.parse_properties("P=? [F won=1]", program)
model = stormpy.build_model(program, [goal])
result = stormpy.model_checking(model, goal, only_initial_states=True)
print(result.get_value(model.initial_states[0]))
"""


def for_open_spiel(*knights):
    def plain(knight):
        tables = {
            name: {key: SimpleNamespace(**dict(one)) for key, one in getattr(house, name).items()}
            for name in ("stances", "woods", "tips", "armours", "steeds")
        }
        own = ("balance", "build", "eye", "muscle", "armour", "steed")
        return SimpleNamespace(
            house=SimpleNamespace(**tables),
            lances=[tuple(lance) for lance in knight.lances],
            **{name: getattr(knight, name) for name in own},
        )

    house = knights[0].house
    return pickle.dumps(list(map(plain, knights)))


def for_storm(*knights):
    return pendragon.program([knight.numbers for knight in knights], "joust").encode()


def timed(folder, *arguments, **variables):
    began = time.perf_counter()
    command, variables = [sys.executable, *map(str, arguments)], os.environ | variables
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    return time.perf_counter() - began, done.stdout


def race(folder, make, prepare, *script):
    """Median seconds of each, and the largest difference between their answers."""
    Path(folder, "sheets").write_text(fields.text(make, 8), "utf-8")
    knights, runs = fields.sheets(make, 8), []
    for at in (0, *range(PAIRS)):  # the first is a warm-up
        pair = knights[at : at + 2]
        Path(folder, "pair").write_bytes(prepare(*pair))
        names = (knight.name for knight in pair)
        ours, odds = timed(folder, "-m", "tiltyard", "odds", "sheets", *names, "--format=json")
        theirs, win = timed(folder, "-c", *script)
        runs.append((ours, theirs, abs(json.loads(odds)["win"][0][1] - float(win))))
    ours, theirs, apart = zip(*runs[1:], strict=True)
    return median(ours), median(theirs), max(apart)


def main():
    model = Path(__file__).parent / "peers" / "kingdom.py"
    races = (
        ("OpenSpiel", fields.kingdom, for_open_spiel, OPEN_SPIEL, model),
        ("Storm", fields.pendragon, for_storm, STORM),
    )
    with tempfile.TemporaryDirectory() as folder:
        for peer, make, *rest in races:
            ours, theirs, apart = race(folder, make, *rest)
            print(
                f"{make.__name__} odds A B: {ours:.2f} s, {peer} {theirs:.2f} s, "
                f"{theirs / ours:.2f}x; answers {apart:.0e} apart"
            )
            if apart > 1e-5:
                raise SystemExit(f"{peer} gives other answers")
        for make in (fields.kingdom, fields.pendragon, fields.spearfall):
            name = make.__name__
            Path(folder, "sheets").write_text(fields.text(make, 8), "utf-8")
            for command in (("demo", "--rules", name), ("odds", "sheets")):
                empty = tempfile.mkdtemp(dir=folder)
                took, _ = timed(folder, "-m", "tiltyard", *command, NUMBA_CACHE_DIR=empty)
                compiled = "compiled" if any(Path(empty).rglob("*.nbi")) else "nothing compiled"
                print(f"{name}'s first {command[0]} after installing: {took:.2f} s, {compiled}")


if __name__ == "__main__":
    main()
