"""The whole `best-build --for joust` command, against what OpenSpiel would take joust by joust."""

import json
import tempfile
from pathlib import Path
from statistics import fmean

import tiltyard
from bench import fields
from bench.peers import kingdom, timed
from bench.running import run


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


def main():
    race(2)


if __name__ == "__main__":
    main()
