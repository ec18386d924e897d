"""The GM's guide, run as it is written."""

import random
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tiltyard.cli import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(autouse=True)
def steady_dice_in_a_new_folder(tmp_path, monkeypatch):
    luck = random.Random(1)
    monkeypatch.setattr("secrets.token_hex", lambda size: luck.randbytes(size).hex())
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("page", "fewest"), [("hosting", 30), ("inventing", 12)])
def test_the_guide(page, fewest):
    guide = (DOCS / f"{page}.md").read_text("utf-8")
    script = "".join(re.findall(r"```console\n(.*?)```", guide, re.DOTALL))
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", script, re.MULTILINE)
    assert len(steps) == script.count("$ ") > fewest
    for command, shown in steps:
        command, _, file = command.partition(" > ")
        program, *arguments = shlex.split(command)
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
            continue
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == ("error:" in shown), f"{command}\n{result.output}"
        if file:
            Path(file).write_text(result.stdout, "utf-8")
        pieces = (re.escape(piece.strip()) for piece in re.split(r"\.\.\.|\n", shown))
        assert re.search(".*?".join(filter(None, pieces)), result.output, re.DOTALL), result.output
    (program,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    exec(program, {})
