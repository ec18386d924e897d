"""Adds this format's saves to tests/data/saves. Run it once for each format; it overwrites none."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import tiltyard
from tiltyard import rulesets
from tiltyard.host import GM, new_save
from tiltyard.record.entry import FORMAT

FOLDER = Path(__file__).parents[1] / "data" / "saves"
CHANGES = {"kingdom": "ducats+=50", "pendragon": "Wounds=3", "spearfall": "AC+=1"}
HOUSE = {"pendragon": {"programme": ["archery", "duel", "melee"]}}


def half_play(path, rules):
    """It uses most kinds of act, and stops in mid-match with an order in."""
    from host.hosted import play, some_order

    text = rulesets.get(rules).examples
    field = tiltyard.validate_text(text, rules, lenient=True, **HOUSE.get(rules, {}))
    save = new_save(path, field, seed=2027, as_listed=True)
    host = save.tournament()
    first, second, *_, last = host.view().ids
    host.correct(last, [CHANGES[rules]], "a slip")
    host.modify(first, host.view().roll_names(first)[0], 1, "a fine speech")
    host.set_standing_orders(second, "none")
    play(host, 1)
    host.undo(reopen=True, reason="too soon")
    host.advance(force=True, dice="3")
    host.withdraw(host.view().tournament.remaining()[-1], "called away")
    host.configure(pace="choice")
    while not play(host, 1).under_way:
        assert not host.view().champion
    view = host.view()
    host.order(view.called[0], some_order(view, view.called[0]))
    host.unseal()
    return save


def keep(save, path, name):
    view = save.tournament().view(GM)
    facts = {"status": view.to_json(), "record": view.export()}
    for suffix, data in (("db", path.read_bytes()), ("json", json.dumps(facts).encode())):
        with (FOLDER / f"format-{FORMAT}" / f"{name}.{suffix}.gz").open("xb") as file:
            file.write(gzip.compress(data, mtime=0))


def main():
    (FOLDER / f"format-{FORMAT}").mkdir(parents=True)
    for rules in CHANGES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "save.db")
            with half_play(path, rules) as save:
                keep(save, path, f"{rules}-half-played")
                host = save.tournament()
                host.configure(pace="match")
                while not host.view().champion:
                    host.advance(force=True)
                keep(save, path, f"{rules}-finished")


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    main()
