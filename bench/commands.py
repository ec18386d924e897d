"""The commands that need no host, at the usual size and at ten times that, start-up included."""

import tempfile
from pathlib import Path

from bench import fields
from bench.running import run

PAIR = "Entrant_1 Entrant_2"
COMMANDS = (
    ("--help", None),
    ("roll 6d6", "roll 60d6"),
    ("house-rules", None),
    ("demo --seed 1", None),
    ("validate kingdom8", "validate kingdom80"),
    ("sheets kingdom8", "sheets kingdom80"),
    (f"match kingdom8 {PAIR}", f"match kingdom80 {PAIR}"),
    (f"match kingdom8 {PAIR} --times 1000", f"match kingdom8 {PAIR} --times 10000"),
    *(
        (f"play {x}8 --seed 1", f"play {x}80 --seed 1")
        for x in ("kingdom", "pendragon", "spearfall")
    ),
    *((f"odds {x}8 {PAIR}", f"odds {x}80 {PAIR}") for x in ("kingdom", "pendragon", "spearfall")),
    *((f"odds {x}8", f"odds {x}80") for x in ("kingdom", "pendragon", "spearfall")),
    ("odds kingdom8 --png odds.png", "odds kingdom80 --png odds.png"),
    (f"advise spearfall8 {PAIR}", None),
    ("counsel kingdom8.save Entrant_1", "counsel kingdom80.save Entrant_1"),
    ("best-build kingdom8 --for joust", "best-build kingdom80 --for joust"),
    *(
        (f"forecast {x}8 --times 50", f"forecast {x}80 --times 50")
        for x in ("pendragon", "spearfall")
    ),
    ("forecast kingdom8", "forecast kingdom80"),
    ("study --rules spearfall", None),
)


def main():
    with tempfile.TemporaryDirectory() as folder:

        def seconds(command):
            return run(*(word.replace("_", " ") for word in command.split()), folder=folder)[0]

        for size in (8, 80):
            for make in (fields.kingdom, fields.pendragon, fields.spearfall):
                Path(folder, f"{make.__name__}{size}").write_text(fields.text(make, size), "utf-8")
            seconds(f"new kingdom{size}.save kingdom{size} --seed 1")
        for warm_up in ("play kingdom8", f"odds pendragon8 {PAIR} --png odds.png"):
            seconds(warm_up)
        print(f"{'Seconds, for 8 entrants':52}{'usual':>7}{'x10':>7}")
        for usual, large in COMMANDS:
            times = "".join(f"{seconds(one):7.2f}" for one in (usual, large) if one)
            print(f"{usual.replace(PAIR, 'A B').replace('Entrant_1', 'A'):52}{times}", flush=True)


if __name__ == "__main__":
    main()
