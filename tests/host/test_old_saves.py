"""Saves that earlier versions made must open, go on and verify."""

import gzip
import json

import pytest
from host.hosted import RULES, play, words
from host.old_saves import FOLDER

from tiltyard.host import GM, open_save, verify
from tiltyard.record.entry import FORMAT


@pytest.mark.parametrize("stage", ["half-played", "finished"])
@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_an_old_save(tmp_path, format, rules, stage):
    def stored(suffix):
        path = FOLDER / f"format-{format}" / f"{rules}-{stage}.{suffix}.gz"
        return gzip.decompress(path.read_bytes())

    then = json.loads(stored("json"))
    assert verify(then["record"]).replayed == (stage == "finished")
    (tmp_path / "save.db").write_bytes(stored("db"))
    with open_save(tmp_path / "save.db") as save:
        host = save.tournament()
        view = host.view(GM)
        assert then["status"].items() <= view.to_json().items()
        assert view.export()["entries"] == then["record"]["entries"]
        assert "too soon" in words(view.story())
        assert all(view.replay(at).steps for at in view.replays)
        if view.champion:
            host.undo(2)
        host.configure(pace="match")
        assert verify(play(host).export()).replayed
