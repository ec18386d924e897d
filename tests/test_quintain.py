"""The example rule set, found through its entry point as an installed package is."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "quintain"


def write_dist_info(site):
    """What an install writes of the example's pyproject.toml."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]
    name, version = project["name"], project["version"]
    info = site / f"{name}-{version}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    lines = []
    for group, points in project["entry-points"].items():
        lines += [f"[{group}]", *(f"{point} = {target}" for point, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))


def test_once_installed_it_conforms_and_gets_the_commands_and_pages(tmp_path):
    """In another process, so that no other test sees a fourth game."""
    write_dist_info(tmp_path)
    files = ["tests/test_conformance.py", "examples/quintain/test_quintain.py"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *files, "-k", "quintain", "-v"],
        cwd=ROOT,
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, EXAMPLE, ROOT / "src")))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for file in files:
        assert any(f"{file}::" in line and "PASSED" in line for line in done.stdout.splitlines())
