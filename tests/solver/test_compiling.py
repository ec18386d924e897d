"""When kernels are compiled, and where compiled code is kept."""

import json
import os
import runpy
import subprocess
import sys
import tempfile

import pytest

import tiltyard
from tiltyard.solver import compiling, machine_code

KERNEL = """
from tiltyard.solver.compiling import compiled
STEP = int(open(__file__.replace("kernel", "step")).read())

@compiled()
def more(number):
    return number + STEP
"""

ONE_QUESTION = """
import json, sys, tiltyard
odds = [tiltyard.odds(*tiltyard.example_sheets(x)[:2]) for x in ("kingdom", "pendragon")]
tiltyard.field_odds(tiltyard.example_sheets("spearfall")[:4])
print(json.dumps([[one.to_json() for one in odds], "numba" in sys.modules]))
"""


@pytest.fixture(autouse=True)
def forget_cache_folders():
    yield
    machine_code._cache_for.cache_clear()


def more(folder, step):
    """From a function whose own file stays as it is, as another file changes."""
    (folder / "kernel.py").write_text(KERNEL)
    (folder / "step.py").write_text(str(step))
    compiling._digest.cache_clear()
    machine_code._cache_for.cache_clear()
    return runpy.run_path(str(folder / "kernel.py"), run_name=__name__)["more"]


def test_a_change_in_another_file_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_code, "_cache_places", lambda: [tmp_path])
    old = more(tmp_path, 1)
    assert (old(0), (new := more(tmp_path, 2))(0)) == (1, 2)
    assert old.dispatcher.stats.cache_path != new.dispatcher.stats.cache_path


def test_it_runs_with_nowhere_to_write(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_code, "_cache_places", lambda: [tmp_path / "step.py" / "no folder"])
    kernel = more(tmp_path, 1)
    assert (kernel(0), kernel.dispatcher.stats.cache_path) == (1, None)


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs users and modes")
def test_a_temporary_folder_serves_only_if_it_is_private(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    own = tmp_path / f"tiltyard-{os.getuid()}"
    assert own in machine_code._cache_places()
    own.chmod(0o777)
    assert own not in machine_code._cache_places()


def test_kernels_run_plain_until_the_allowance_is_spent(monkeypatch):
    monkeypatch.setattr(compiling, "_allowance", compiling.Allowance(10))
    monkeypatch.setattr(machine_code, "jit", lambda *_: lambda size: "compiled")
    kernel, other = (compiling.compiled(steps=int)(lambda size: "plain") for _ in range(2))
    assert [kernel(4), kernel(4), kernel(4), other(1)] == ["plain"] * 2 + ["compiled"] * 2


def numbers(odds):
    endings = [chance for how in sorted(odds["endings"]) for chance in odds["endings"][how]]
    return [odds["win"][0][1], *endings, *(x for mix in odds["mixes"] for x in mix.values())]


def test_one_question_needs_no_numba_and_has_the_same_answer():
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", ONE_QUESTION])
    answers, imported = json.loads(printed)
    assert not imported
    compiling.always_compile()
    for rules, plain in zip(("kingdom", "pendragon"), answers, strict=True):
        odds = tiltyard.odds(*tiltyard.example_sheets(rules)[:2]).to_json()
        assert numbers(plain) == pytest.approx(numbers(odds), abs=1e-12, rel=0)
