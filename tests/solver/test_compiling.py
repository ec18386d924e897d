"""Where compiled code is kept."""

import os
import runpy
import tempfile

import pytest

from tiltyard.solver import compiling

KERNEL = """
from tiltyard.solver.compiling import compiled
STEP = int(open(__file__.replace("kernel", "step")).read())

@compiled()
def more(number):
    return number + STEP
"""


def more(folder, step):
    """From a function whose own file stays as it is, as another file changes."""
    (folder / "kernel.py").write_text(KERNEL)
    (folder / "step.py").write_text(str(step))
    compiling._cache_for.cache_clear()
    return runpy.run_path(str(folder / "kernel.py"), run_name=__name__)["more"]


def test_a_change_in_another_file_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "_cache_places", lambda: [tmp_path])
    old = more(tmp_path, 1)
    assert (old(0), (new := more(tmp_path, 2))(0)) == (1, 2)
    assert old.stats.cache_path != new.stats.cache_path


def test_it_runs_with_nowhere_to_write(tmp_path, monkeypatch):
    monkeypatch.setattr(compiling, "_cache_places", lambda: [tmp_path / "step.py" / "no folder"])
    kernel = more(tmp_path, 1)
    assert (kernel(0), kernel.stats.cache_path) == (1, None)


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs users and modes")
def test_a_temporary_folder_serves_only_if_it_is_private(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    own = tmp_path / f"tiltyard-{os.getuid()}"
    assert own in compiling._cache_places()
    own.chmod(0o777)
    assert own not in compiling._cache_places()
